"""The clocks that the `review` role's deadlines go by. A backlog holds them back."""

import contextlib
import time
from collections.abc import Collection
from typing import Self

from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup
from sidecar.kafka.reader import Place, Reader
from sidecar.kafka.records import Partition
from sidecar.kafka.window import Commit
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
        self._commit_seconds = 3 * cluster.settings.commit_seconds
        self._input_ends: dict[Partition, int] | None = None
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
        # What has only just come has had no time to be committed, so the commits are read after the ends.
        if self._input_ends is not None and now - self._asked_verify >= self._commit_seconds:
            ends, self._input_ends = self._input_ends, None
            await self._read_verify(ends)
        if self._input_ends is None and now - self._asked_verify >= (1 if retries_waiting else _LAG_SECONDS):
            self._asked_verify = now
            self._input_ends = await self._offsets(self._inputs, "latest")
        ends = await self._ends([*self._commit_group.partitions, self._state])
        self.state_end = ends.pop(self._state, 0)
        handled = {partition: window.next_offset for partition, window in self._commit_group.windows.items()}
        self.heard.update(handled, ends, now)
        self.verified.update(handled, ends, self._checked.time)

    async def _read_verify(self, ends: dict[Partition, int]) -> None:
        commits = await self._cluster.commits("verify")
        read = [partition for partition in commits if partition.topic in self._inputs]
        starts = await self._offsets(self._inputs, "earliest", read)
        if not commits and self._cluster.settings.start == "latest":
            starts = ends
        # Work begins at the first record that is left, also where the group has no commit yet.
        firsts = {part: Commit(starts.get(part, 0), "") for part in ends}
        firsts |= {part: commits[part] for part in ends if part in commits and commits[part] >= firsts[part]}
        self.lag = sum(firsts[part].unfinished_before(end) for part, end in ends.items())
        if ends.keys() >= set(read):
            committed = {part: commits[part].offset for part in read}
            self._checked.update(committed, {part: ends[part] for part in read}, self._asked_verify)

    async def _ends(self, partitions: list[Partition]) -> dict[Partition, int]:
        ends = await self._offsets({partition.topic for partition in partitions}, "latest", partitions)
        return {partition: ends[partition] for partition in partitions if partition in ends}

    async def _offsets(
        self, names: Collection[str], place: Place, needed: Collection[Partition] = ()
    ) -> dict[Partition, int]:
        """Of all these topics' partitions. The reader is made anew to learn of a partition that was added."""
        known = self._reader.partitions if self._reader else []
        lacking = set(names) - {partition.topic for partition in known} or set(needed) - set(known)
        if self._reader is None or lacking:
            self._reader = None
            await self._stack.aclose()
            wanted = {*names, *(partition.topic for partition in known)}
            self._reader = await self._stack.enter_async_context(Reader(self._cluster, wanted, "latest"))
        offsets = await self._reader.offsets(place)
        return {partition: offset for partition, offset in offsets.items() if partition.topic in names}
