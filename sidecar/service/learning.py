"""Shares what cascades learn between replicas, through the learning topic."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from sidecar.cascade.learning import Learning, Revision, SharedLearning
from sidecar.kafka import topics
from sidecar.kafka.bus import Bus
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.service.journal import parsed, taking_part
from sidecar.service.runtime import Runtime


@contextlib.asynccontextmanager
async def lend(runtime: Runtime, publish: bool = True) -> AsyncIterator[None]:
    """Without `publish`, cascades start from what is known and keep what they learn to themselves."""
    bus, learning = runtime.bus, SharedLearning()
    partition, learner = Partition(bus.name(topics.LEARNING), 0), _Learner(bus, learning)
    async with Reader(bus, [partition.topic]) as reader:
        end = await reader.offsets("latest")
        async for records in reader.until(end):
            for record in records:
                learner.read(record)
    if publish:
        runtime.resources.shared[Learning] = learning
        async with taking_part(bus, partition, end[partition], learner):
            yield
    else:
        runtime.resources.shared[Learning] = private = Learning()
        private.lessons = learning.lessons
        yield


class _Learner:
    def __init__(self, bus: Bus, learning: SharedLearning) -> None:
        # Never set for an observation: at each tick, one revision takes in all that came since the last.
        self.wake = asyncio.Event()
        self.write_off = learning.write_off
        self._bus = bus
        self._learning = learning
        self._alerts: list[Outgoing] = []

    @property
    def settled(self) -> bool:
        return self._learning.settled

    def propose(self, closing: bool) -> list[Outgoing]:
        topic = self._bus.name(topics.LEARNING)
        alerts, self._alerts = self._alerts, []
        return alerts + [
            Outgoing(topic, new.key.encode(), new.to_bytes()) for new in self._learning.propose()
        ]

    def read(self, record: Record) -> None:
        revision = parsed(record, Revision) if record.value else None
        if revision and (alert := self._learning.read(revision)):
            self._alerts.append(
                Outgoing(self._bus.name(topics.DRIFT), alert.stream.encode(), alert.to_bytes())
            )
