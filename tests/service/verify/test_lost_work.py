"""What Kafka does behind the service's back, and records that would not fit in memory."""

import asyncio
import time
from unittest.mock import AsyncMock

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewPartitions

from sidecar.config import load
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.internals import KafkaConsumer
from sidecar.kafka.reader import Reader
from sidecar.kafka.start import start_if_new
from sidecar.telemetry.metrics import REGISTRY
from tests.support.broker import until
from tests.support.keys import openai_key
from tests.support.service import wait_for

MIB = 2**20


def events(*names):
    return [{"id": name, "output": "Fine."} for name in names]


def verified(site, count):
    return sorted(verdict["event_id"] for verdict in site.read("verdicts", count))


def removed(site, cause):
    labels = {"role": "verify", "topic": site.input, "cause": cause}
    return REGISTRY.get_sample_value("sidecar_records_removed_total", labels)


def test_latest_skips_only_what_came_before_the_group_and_removed_records_are_counted(site):
    site.create()
    site.send(*events("history"))
    with site.running(kafka={"start": "latest"}):
        pass
    site.send(*events("removed", "also removed", "retained"))
    site.admin.create_partitions([NewPartitions(site.input, 2)])[site.input].result(30)
    wait_for(lambda: len(site.admin.list_topics(site.input, timeout=30).topics[site.input].partitions) == 2)
    # A new producer, which knows of the new partition.
    site.send(*events("on a new partition"), partition=1, codec="gzip")
    [done] = site.admin.delete_records([TopicPartition(site.input, 0, 3)]).values()
    done.result(30)
    with site.running(kafka={"start": "latest"}):
        assert verified(site, 2) == ["on a new partition", "retained"]
    assert removed(site, "retention") == 2


async def test_a_topic_added_to_a_group_is_read_whole_and_its_old_records_are_history(site):
    config, names = load(site.config(kafka={"start": "latest"})), [site.input, site.topic("added")]
    cluster = Cluster(config.kafka, config.topics)
    for count, name in enumerate(names, 1):
        site.create(name)
        site.send(*events("a", "b"), topic=name)
        await start_if_new(cluster, "verify", names[:count])
    commits = await cluster.commits("verify")
    first, added = (commits[name, 0] for name in names)
    assert (first.offset, added.offset, added.history.end) == (2, 0, 2)


def test_a_topic_added_in_a_rolling_update_has_its_history_too(site):
    site.create()
    site.create("added")
    site.send({"output": openai_key()}, topic="added", timestamp=1_000_000)
    chains = {"main": {"stages": ["secrets"], "on_fail": "retry(1) -> reject"}}
    both = {"input": [site.input, site.topic("added")]}
    with site.running(chains=chains), site.running(chains=chains, topics=both):
        assert site.read("verdicts", 1)[0]["action"] == "reject"


def test_a_replica_that_starts_late_does_not_move_a_group_that_is_at_work(site, monkeypatch):
    site.create()
    site.send({"output": "60"})
    config = load(site.config(kafka={"start": "latest"}))
    cluster = Cluster(config.kafka, config.topics)
    # As if it had looked just before the other's first commit.
    monkeypatch.setattr(cluster, "committed", AsyncMock(return_value={}))
    stages = [{"predicate": {"function": "tests.support.stages:sleeps"}}]
    with site.running(chains={"main": {"stages": stages}}, kafka={"drain_seconds": 0}):
        asyncio.run(start_if_new(cluster, "verify", [site.input]))
        assert site.committed().offset == 0


async def test_no_more_is_fetched_while_enough_bytes_wait(site):
    site.create(partitions=3, max_message_bytes=str(4 * MIB))
    for partition in range(3):
        site.send(bytes(2 * MIB), partition=partition)
    client, records = (
        KafkaConsumer(16 * MIB, MIB, bootstrap_servers=site.bootstrap, auto_offset_reset="earliest"),
        [],
    )
    client.subscribe([site.input])
    await client.start()
    try:
        await until(lambda: client._fetcher._records)
        await asyncio.sleep(0.5)
        assert len(client._fetcher._records) == 1
        while len(records) < 3:
            records += (await client.take(seconds=1, most=9)).values()
    finally:
        await client.close()


async def test_fetched_partitions_take_turns(site):
    site.create(partitions=2)
    for partition in range(2):
        site.send(*[b"record"] * 50, partition=partition)
    client = KafkaConsumer(MIB, bootstrap_servers=site.bootstrap, auto_offset_reset="earliest")
    client.subscribe([site.input])
    await client.start()
    try:
        await until(lambda: len(client._fetcher._records) == 2)
        taken = [partition for _ in range(2) for _, partition in await client.take(seconds=1, most=1)]
    finally:
        await client.close()
    assert sorted(taken) == [0, 1]


def test_a_topic_that_is_made_again_is_read_from_its_start(site):
    site.create()
    site.send(*events("old"))
    with site.running(kafka={"max_in_flight": 1}):
        wait_for(lambda: site.committed().offset == 1)
        site.admin.delete_topics([site.input])[site.input].result(30)
        time.sleep(2)
        # This would be refused if the service's requests had made the broker create it.
        site.create()
        site.send(*events("new 0", "new 1", "new 2"), codec="gzip")
        wait_for(lambda: set(verified(site, 0)) == {"old", "new 0", "new 1", "new 2"})
    assert removed(site, "recreated") is not None


def test_a_record_that_unpacks_to_too_much_is_a_dead_letter_and_the_next_is_verified(site):
    site.create()
    site.send(b"a" * (17 * MIB), *events("next"), codec="zstd")
    with site.running(dead_letters={"whole_record": True}):
        assert verified(site, 1) == ["next"]
        [letter] = site.read("dead-letters", 1)
    assert (letter["source"]["offset"], letter["record"]) == (0, None)
    assert "17,825,8" in letter["reason"]
    assert "ingest.max_record_bytes" in letter["reason"]


@pytest.mark.parametrize(("ingest", "unpacked"), [({}, False), ({"max_record_bytes": 18 * MIB}, True)])
async def test_a_poll_is_bounded_in_bytes_and_the_limit_on_records_can_be_raised(site, ingest, unpacked):
    site.create()
    site.send(*[b"a" * (5 * MIB)] * 6, b"b" * (17 * MIB), codec="zstd")
    config = load(site.config(ingest=ingest))
    async with Reader(Cluster(config.kafka, config.topics), [site.input]) as reader:
        polls = [records async for records in reader.until()]
    assert max(map(len, polls)) <= 2
    assert [record.offset for records in polls for record in records] == list(range(7))
    assert polls[-1][-1].value.startswith(b"b") == unpacked
