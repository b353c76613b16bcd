"""Shares what cascades learn between replicas, through the learning topic."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from sidecar.chain.context import Resources
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.service.shared.ordered_log import parsed, taking_part
from sidecar.stages.cascade.learning import Learning, Revision, SharedLearning


@contextlib.asynccontextmanager
async def attach(cluster: Cluster, resources: Resources, publish: bool = True) -> AsyncIterator[None]:
    """Without `publish`, cascades start from what is known and keep what they learn to themselves."""
    learning = SharedLearning()
    partition, learner = Partition(cluster.name(topics.LEARNING), 0), _Learner(cluster, learning)
    async with Reader(cluster, [partition.topic]) as reader:
        end = await reader.offsets("latest")
        async for records in reader.until(end):
            for record in records:
                learner.read(record)
    if publish:
        resources.shared[Learning] = learning
        async with taking_part(cluster, partition, end[partition], learner):
            yield
    else:
        resources.shared[Learning] = private = Learning()
        private.calibrations = learning.calibrations
        yield


class _Learner:
    def __init__(self, cluster: Cluster, learning: SharedLearning) -> None:
        # Never set for an observation: at each tick, one revision takes in all that came since the last.
        self.wake = asyncio.Event()
        self.write_off = learning.write_off
        self._cluster = cluster
        self._learning = learning
        self._alerts: list[Outgoing] = []

    @property
    def settled(self) -> bool:
        return self._learning.settled

    def propose(self, closing: bool) -> list[Outgoing]:
        topic = self._cluster.name(topics.LEARNING)
        alerts, self._alerts = self._alerts, []
        return alerts + [
            Outgoing(topic, new.key.encode(), new.to_bytes()) for new in self._learning.propose()
        ]

    def read(self, record: Record) -> None:
        revision = parsed(record, Revision) if record.value else None
        if revision and (alert := self._learning.read(revision)):
            self._alerts.append(
                Outgoing(self._cluster.name(topics.DRIFT), alert.stream.encode(), alert.to_bytes())
            )
