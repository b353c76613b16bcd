"""The `review` role. Its state, its verdicts and its offsets commit in one transaction."""

import asyncio
import sqlite3
from collections.abc import Callable

from sidecar.chain.engine import Engine
from sidecar.config import Config
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.review.view import View
from sidecar.service.review import metrics
from sidecar.service.review.leadership import Leadership
from sidecar.service.review.reading import apply_state

_KEEP_SECONDS = 600
"""Far less than the day for which Kafka keeps the tombstones that a kept view has yet to read."""


class Reviewing(Worker):
    """Every rebalance ends a `Leadership`. The next one reads on in the same view, if all of that was committed."""

    def __init__(
        self, config: Config, cluster: Cluster, engine: Callable[[], Engine], stopping: asyncio.Event
    ) -> None:
        self._config, self._cluster, self._engine, self._stopping = config, cluster, engine, stopping
        self._leadership: Leadership | None = None
        self._view: View | None = None
        self._read_to = 0
        """The view holds every state record before this offset. To read a later one again does no harm."""
        self._expiry: asyncio.TimerHandle | None = None

    async def open(self, commit_group: CommitGroup) -> None:
        cluster = self._cluster
        if self._expiry:
            self._expiry.cancel()
        self._view = view = self._view or View()
        state = Partition(cluster.name(topics.REVIEW_STATE), 0)
        async with Reader(cluster, [state.topic], {state: self._read_to}) as reader:
            async for records in reader.until():
                self._restore(view, records)
                await asyncio.sleep(0)
        self._leadership = Leadership(self._config, cluster, self._engine, commit_group, view, self._read_to)
        self._ticking = commit_group.spawn(self._leadership.tick())

    def _restore(self, view: View, records: list[Record]) -> None:
        try:
            for record in records:
                apply_state(view, record)
                self._read_to = record.offset + 1
            view.checkpoint()
        except sqlite3.Error:
            # It has no journal, so after a failed write, as on a full disk, none of it can be trusted.
            self._forget()
            raise

    def handle(self, record: Record, in_flight: InFlight) -> None:
        if self._leadership:
            self._leadership.handle(record)

    def checkpoint(self, commit_group: CommitGroup) -> list[Outgoing]:
        return self._leadership.checkpoint() if self._leadership else []

    def committed(self, commit_group: CommitGroup) -> None:
        if self._leadership:
            self._leadership.committed()

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._ticking.cancel()

    def close(self, commit_group: CommitGroup) -> None:
        leadership, self._leadership = self._leadership, None
        metrics.clear()
        if self._expiry:
            self._expiry.cancel()
        if self._stopping.is_set() or (leadership and not leadership.all_committed):
            self._forget()
            return
        if leadership:
            self._read_to = leadership.read_to
        self._expiry = asyncio.get_running_loop().call_later(_KEEP_SECONDS, self._forget)

    def _forget(self) -> None:
        if self._view:
            self._view.close()
        self._view, self._read_to = None, 0
