import asyncio
import contextlib
import json
import uuid
from types import SimpleNamespace

import pytest

from sidecar.kafka.commit_group import PausePartition
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.settings import KafkaSettings
from sidecar.kafka.window import Commit
from sidecar.telemetry.metrics import REGISTRY
from tests.support.broker import PARTITION, Holding, OnePartition, until


@pytest.fixture
def broker(monkeypatch):
    broker = OnePartition()
    monkeypatch.setattr("sidecar.kafka.member.KafkaConsumer", lambda *_, **__: broker)
    monkeypatch.setattr("sidecar.kafka.member._WATCH_SECONDS", 0.002)
    return broker


@contextlib.asynccontextmanager
async def running(broker, worker=None, **settings):
    cluster = SimpleNamespace(
        settings=KafkaSettings(commit_seconds=0.001, drain_seconds=0, **settings),
        arguments={},
        group=str,
        name=str,
        writer=lambda _: broker,
    )
    consumer = Consumer(cluster, uuid.uuid4().hex, [PARTITION.topic], worker or Holding(), "at_least_once")
    task = asyncio.create_task(consumer.run())
    try:
        yield consumer, consumer.worker
    finally:
        consumer.stop()
        await task


def values(count, prefix="r"):
    return [f"{prefix}{number}".encode() for number in range(count)]


def removed(consumer, cause):
    labels = {"role": consumer.role, "topic": PARTITION.topic, "cause": cause}
    return REGISTRY.get_sample_value("sidecar_records_removed_total", labels)


async def polled(broker):
    polls = broker.polls
    await until(lambda: broker.polls > polls + 1)


@pytest.mark.parametrize("limit", [{"max_in_flight": 3}, {"max_in_flight_bytes": 5}])
async def test_a_full_window_admits_nothing_and_still_polls(broker, limit):
    broker.log = values(9)
    async with running(broker, **limit) as (consumer, worker):
        await until(lambda: worker.held)
        await polled(broker)
        assert (worker.seen, consumer.in_flight, consumer.lag()) == (values(3), 3, {PARTITION: 9})
        worker.release(b"r1")
        await until(lambda: len(worker.seen) == 4)


async def test_the_next_owner_gets_only_what_was_unfinished(broker):
    broker.log = values(4)
    async with running(broker) as (_, worker):
        await until(lambda: len(worker.held) == 4)
        worker.release(b"r0", b"r2")
    broker.log.append(b"new")
    async with running(broker) as (_, worker):
        await until(lambda: b"new" in worker.seen)
    assert worker.seen == [b"r1", b"r3", b"new"]


async def test_a_rebalance_commits_what_is_finished_before_the_partition_goes(broker):
    broker.log = values(2)
    async with running(broker) as (consumer, worker):
        await until(lambda: len(worker.held) == 2)
        worker.release(b"r0")
        await consumer._member.on_partitions_revoked({PARTITION})
        assert (broker.stored.offset, worker.closed, consumer.in_flight) == (1, 1, 0)
        assert consumer.problem() == "joining its consumer group"


async def test_a_refused_commit_is_made_again(broker):
    broker.log, broker.refuses_commits = values(1), True
    async with running(broker) as (_, worker):
        await until(lambda: worker.held)
        worker.release()
        await until(lambda: broker.refused)
        broker.refuses_commits = False
        await until(lambda: broker.stored)
    assert (broker.stored.offset, worker.seen) == (1, values(1))


async def test_after_a_failed_write_the_role_starts_again_from_its_commit(broker):
    broker.log, broker.error = values(1), OSError()
    async with running(broker) as (_, worker):
        await until(lambda: worker.held)
        worker.release()
        await until(lambda: len(worker.seen) == 2)
    assert (broker.published, broker.stored) == ([], None)


async def test_a_paused_record_comes_again_and_holds_back_the_commit(broker):
    class Pausing(Holding):
        commit_group = None

        def handle(self, record, in_flight):
            if not self.commit_group:
                self.commit_group = in_flight.commit_group
                raise PausePartition
            super().handle(record, in_flight)

    broker.log = values(2)
    async with running(broker, Pausing()) as (_, worker):
        await until(lambda: worker.commit_group)
        await polled(broker)
        assert (worker.seen, broker.stored) == ([], None)
        worker.commit_group.resume()
        await until(lambda: worker.seen == values(2))


async def test_transaction_markers_are_committed_past_and_are_no_loss(broker):
    broker.log = [None, None]
    async with running(broker) as (consumer, _):
        await until(lambda: broker.stored and broker.stored.offset == 2)
    assert removed(consumer, "retention") is None


async def test_records_that_retention_removed_unread_are_counted_and_logged(broker, caplog):
    broker.log, broker.first, broker.stored = values(12), 10, Commit(2, '{"v":1,"runs":[1,3]}')
    async with running(broker) as (consumer, worker):
        await until(lambda: worker.seen == [b"r10", b"r11"])
        worker.release()
    assert (removed(consumer, "retention"), broker.stored.offset) == (5, 12)
    [error] = [json.loads(line.message) for line in caplog.records if line.levelname == "ERROR"]
    assert (error["count"], error["cause"], error["partition"]) == (5, "retention", 0)


async def test_a_new_group_has_lost_nothing_to_retention(broker):
    broker.log, broker.first = values(3), 2
    async with running(broker) as (consumer, worker):
        await until(lambda: worker.seen == [b"r2"])
    assert removed(consumer, "retention") is None


@pytest.mark.parametrize("count", [1, 9])
async def test_a_topic_made_anew_behind_a_full_window_is_read_from_its_start(broker, count):
    broker.log = values(5)
    async with running(broker, max_in_flight=2) as (consumer, worker):
        await until(lambda: len(worker.held) == 2)
        await polled(broker)
        broker.log, broker.topic_id = values(count, "new"), "cluster/two"
        await until(lambda: removed(consumer, "recreated"))
        await until(lambda: worker.release() or len(broker.published) == 2 + count)
    assert broker.published == values(2) + values(count, "new")
    assert (removed(consumer, "recreated"), broker.stored.offset) == (3, count)


@pytest.mark.parametrize(
    ("committed_on", "first"), [("cluster/old", 0), ("cluster/one", 2), ("mirrored/old", 2), ("", 2)]
)
async def test_a_commit_counts_unless_it_is_for_an_earlier_topic_of_that_name(broker, committed_on, first):
    broker.log, broker.stored = values(3), Commit(2, json.dumps({"v": 1, "runs": [], "topic": committed_on}))
    async with running(broker) as (_, worker):
        await until(lambda: b"r2" in worker.seen)
    assert worker.seen == values(3)[first:]


async def test_a_log_that_was_cut_back_is_read_again(broker):
    broker.log, broker.stored = values(2), Commit(7, '{"v":1,"runs":[1,1]}')
    async with running(broker) as (consumer, worker):
        await until(lambda: worker.seen == values(2))
    assert removed(consumer, "truncated") == 0
