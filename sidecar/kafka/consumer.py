"""The one way that a role consumes: a group member with a bounded window of records in flight."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from typing import Literal

from sidecar.kafka.cluster import Cluster, describe
from sidecar.kafka.commit_group import Worker
from sidecar.kafka.member import Member
from sidecar.kafka.records import Partition
from sidecar.kafka.removals import Removals
from sidecar.kafka.start import start_if_new
from sidecar.kafka.window import Commit
from sidecar.telemetry.logs import log

Mode = Literal["at_least_once", "per_partition", "single"]


class Consumer:
    """Runs a worker until stopped, starting again from the last commit after any error.

    `per_partition` and `single` are transactional: outputs, state and offsets commit together. The first has
    a commit group for each partition. The second gives all partitions to one member, as one commit group.
    """

    def __init__(
        self,
        cluster: Cluster,
        role: str,
        topics: Sequence[str],
        worker: Worker,
        mode: Mode,
        interval: float | None = None,
    ) -> None:
        self.cluster = cluster
        self.role = role
        self.topics = topics
        self.worker = worker
        self.mode = mode
        self.group = cluster.group(role)
        self.interval = interval or cluster.settings.commit_seconds
        self.share = 1.0
        """This member's part of the partitions."""
        self.removals = Removals(role)
        # These read the input topics, and so have a rule for their first start.
        self._may_be_new = role in ("verify", "turns", "shadow")
        self.first_commits: dict[Partition, Commit] = {}
        self._member: Member | None = None
        self._error: str | None = None
        self._stopping = asyncio.Event()

    async def run(self) -> None:
        pause = 0.0
        while not self._stopping.is_set():
            began = time.monotonic()
            try:
                if self._may_be_new:
                    self.first_commits = await start_if_new(self.cluster, self.role, self.topics)
                    self._may_be_new = False
                self._member = Member(self, self._stopping)
                await self._member.run()
            except Exception as error:
                self._error = describe(error)
                log.error(
                    "role restarts from its last commit", role=self.role, error=self._error, exc_info=error
                )
            finally:
                self._member = None
            pause = 0.5 if time.monotonic() - began > 30 else min(pause * 2 + 0.5, 10)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), pause)

    def stop(self) -> None:
        """`run` returns once the work in progress is drained and committed."""
        self._stopping.set()

    def problem(self) -> str | None:
        """Why the role cannot work just now."""
        if self._member is None:
            return self._error or "not started"
        return self._member.problem() or self.worker.problem()

    def stuck_seconds(self) -> float:
        """How long the consume loop has not turned. Waiting for the broker or the group does not count."""
        member = self._member
        return time.monotonic() - member.turned if member and member.joined else 0.0

    def lag(self) -> dict[Partition, int]:
        """Records not yet finished, in the partitions that this member holds."""
        return self._member.lag() if self._member else {}

    @property
    def in_flight(self) -> int:
        return self._member.capacity.records if self._member else 0
