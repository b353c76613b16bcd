"""The time that conversations go by. A backlog anywhere on their way holds it back."""

import contextlib
import time
from collections.abc import Collection, Mapping
from math import inf
from typing import Self

from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition
from sidecar.service.conversations.role import MARKING
from sidecar.service.shared.progress import Progress

_NEW_PARTITIONS_SECONDS = 10


class Clock:
    """Tells up to what moment every event on the input topics has been marked on the turns topic."""

    def __init__(self, cluster: Cluster, inputs: Collection[str], turns: str) -> None:
        self._cluster, self._inputs, self._turns = cluster, inputs, turns
        self._stack = contextlib.AsyncExitStack()
        self._opened = -inf
        self._marked = Progress()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def read(self) -> tuple[float, Mapping[Partition, int]]:
        """A moment, and offsets of the turns topic before which lie all turns that were published by then."""
        now = time.time()
        if time.monotonic() - self._opened > _NEW_PARTITIONS_SECONDS:
            await self._connect()
        # In this order: the marks of what is committed were published before.
        commits = await self._admin.commits(self._cluster.group(MARKING))
        ends = await self._reader.offsets("latest")
        inputs = {partition: end for partition, end in ends.items() if partition.topic != self._turns}
        self._marked.update({partition: commit.offset for partition, commit in commits.items()}, inputs, now)
        return self._marked.time, ends

    async def _connect(self) -> None:
        """Not for each reading: that would be several logins a second, which hosted brokers limit."""
        await self._stack.aclose()
        reader = Reader(self._cluster, [*self._inputs, self._turns], "latest")
        self._reader = await self._stack.enter_async_context(reader)
        self._admin = await self._stack.enter_async_context(self._cluster.admin())
        self._opened = time.monotonic()
