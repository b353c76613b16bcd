"""The clocks that the `review` role's deadlines go by. A backlog holds them back."""

import contextlib
import time
from collections.abc import Collection
from typing import Self

from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition
from sidecar.service.shared.progress import Progress

_LAG_SECONDS = 5


class Clocks:
    """Tells up to what time the role has read its topics, so that no deadline passes only because of lag."""

    def __init__(self, cluster: Cluster, inputs: Collection[str], commit_group: CommitGroup) -> None:
        self._cluster, self._commit_group = cluster, commit_group
        self._inputs = inputs
        self._state = Partition(cluster.name(topics.REVIEW_STATE), 0)
        self._stack = contextlib.AsyncExitStack()
        self._reader: Reader | None = None
        self._asked_verify = 0.0
        self._checked = Progress()
        self.heard = Progress()
        """Every review and escalation published by then has been handled."""
        self.verified = Progress()
        """Every event published by then has a verdict, and that has been handled."""
        self.lag: int | None = None
        """The events that wait for the `verify` role, when that was read just now."""
        self.state_end = 0
        """The end of the state topic, when it was last read."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def read(self, retries_waiting: bool) -> None:
        now, self.lag = time.time(), None
        if now - self._asked_verify >= (1 if retries_waiting else _LAG_SECONDS):
            self._asked_verify = now
            commits = await self._cluster.commits("verify")
            committed = {
                part: commit.offset for part, commit in commits.items() if part.topic in self._inputs
            }
            ends = await self._ends(list(committed))
            self.lag = sum(commits[part].unfinished_before(end) for part, end in ends.items())
            self._checked.update(committed, ends, now)
        ends = await self._ends([*self._commit_group.partitions, self._state])
        self.state_end = ends.pop(self._state, 0)
        handled = {partition: window.next_offset for partition, window in self._commit_group.windows.items()}
        self.heard.update(handled, ends, now)
        self.verified.update(handled, ends, self._checked.time)

    async def _ends(self, partitions: list[Partition]) -> dict[Partition, int]:
        if not partitions:
            return {}
        if self._reader is None or not set(partitions) <= set(self._reader.partitions):
            known, self._reader = self._reader.partitions if self._reader else [], None
            await self._stack.aclose()
            names = {partition.topic for partition in (*known, *partitions)}
            self._reader = await self._stack.enter_async_context(Reader(self._cluster, names, "latest"))
        ends = await self._reader.offsets("latest")
        return {partition: ends[partition] for partition in partitions if partition in ends}
