"""Keeps the comparison of shadow and live chains current."""

import asyncio
import time
from datetime import UTC, datetime
from functools import cached_property

from sidecar.evaluation.comparison import KEPT_SECONDS, Comparison, Side
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition
from sidecar.service.decoding.verdicts import verdict_as

_PAUSE_SECONDS = 15
# How long before a trial's first verdict the live verdict on the same event may have come.
_LEAD_SECONDS = 3600
_SLICE = 100


class ShadowBoard:
    """It reads live verdicts only from the time at which shadow verdicts begin."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._reading = asyncio.Lock()
        self._next: dict[Partition, int] = {}
        self._began: float | None = None

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison()

    async def follow(self) -> None:
        """Runs until cancelled, so that a request finds little left to read."""
        while True:
            await self.catch_up()
            await asyncio.sleep(_PAUSE_SECONDS)

    async def catch_up(self) -> None:
        async with self._reading:
            await self._read(topics.SHADOW_VERDICTS, time.time() - KEPT_SECONDS)
            if self._began is not None:
                await self._read(topics.VERDICTS, self._began - _LEAD_SECONDS)
            self.comparison.expire(time.time())

    async def _read(self, topic: topics.Topic, since: float) -> None:
        shadow, start = topic is topics.SHADOW_VERDICTS, datetime.fromtimestamp(since, UTC)
        async with Reader(self._cluster, [self._cluster.name(topic)], start, wait_ms=20) as reader:
            ends = await reader.offsets("latest")
            # An offset beyond the end is of a topic that has been made anew.
            reader.seek({part: at for part, at in self._next.items() if at <= ends.get(part, -1)})
            async for records in reader.until(ends):
                for number, record in enumerate(records, 1):
                    if side := verdict_as(record, Side):
                        self.comparison.add(side, shadow)
                        if shadow:
                            self._began = min(self._began or time.time(), side.time.timestamp())
                    self._next[Partition(record.topic, record.partition)] = record.offset + 1
                    if number % _SLICE == 0:
                        await asyncio.sleep(0)
