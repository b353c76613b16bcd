"""The backlog at its bounds, with a writer that the test controls."""

import asyncio
import contextlib
from types import SimpleNamespace

from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.records import Outgoing
from sidecar.kafka.settings import KafkaSettings
from sidecar.service.verify import backlog as module
from sidecar.service.verify.backlog import Backlog
from tests.support.broker import PARTITION, OnePartition, until


class Service:
    """One chain that runs two events at once. None ends before `answering` is set."""

    group, deferred_topic, worker = "group", "deferred", Worker()

    def __init__(self, **settings):
        self.broker, self.answering, self.verified = OnePartition(), asyncio.Event(), 0
        self.commit_group = CommitGroup(self, self.broker, False, 0.001)
        self.commit_group.add(PARTITION, None)
        self.window = self.commit_group.windows[PARTITION]
        chains = [SimpleNamespace(name="main")]
        self.backlog = Backlog(KafkaSettings(**settings), chains, self.verify, lambda _: 2)

    def read(self, offset, parts):
        self.window.admit(offset)
        in_flight = InFlight(self.commit_group, PARTITION, offset, 1)
        for part in parts:
            self.backlog.add(SimpleNamespace(part=part, size=1), in_flight, "main/tenant")
        in_flight.release()

    async def verify(self, waiting):
        await self.answering.wait()
        await asyncio.sleep(0.005)
        self.verified += 1
        return [Outgoing("verdicts", None, b"verdict")]

    async def commit(self, offsets):
        return True

    def freed(self, records, size):
        pass


@contextlib.asynccontextmanager
async def running(**settings):
    service = Service(**settings)
    service.backlog.open(service.commit_group)
    service.commit_group.start()
    try:
        yield service
    finally:
        service.backlog.close()
        await service.commit_group.abandon()


async def test_a_record_with_more_events_than_may_be_deferred_still_ends():
    async with running(max_deferred=12) as service:
        service.read(0, range(1, 41))
        await until(lambda: service.window.deferred)
        service.answering.set()
        await until(lambda: not service.window)
    assert service.broker.published.count(b"verdict") == 40


async def test_no_deferred_event_is_started_while_verdicts_cannot_be_written(monkeypatch):
    monkeypatch.setattr(module, "_STALLED_WRITE_SECONDS", 0)
    async with running() as service:
        for offset in range(300):
            service.read(offset, [0])
        await until(lambda: len(service.window.deferred) >= 298)
        service.broker.acknowledging.clear()
        service.answering.set()
        await until(lambda: service.verified and not service.backlog._running)
        assert service.verified < 300
        service.broker.acknowledging.set()
        monkeypatch.undo()
        await until(lambda: not service.window)
    assert service.broker.published.count(b"verdict") == 300
