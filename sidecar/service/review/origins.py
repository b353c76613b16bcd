"""How far other services, such as native sidecars, have got with their input topics."""

import asyncio
import time
from collections import defaultdict

from sidecar.events.followups import RetryOrigin
from sidecar.kafka.cluster import BrokerError, BrokerUnreachable, Cluster
from sidecar.kafka.reader import Reader
from sidecar.service.shared.progress import Progress
from sidecar.telemetry.logs import log

_PAUSE_SECONDS = 1


class Origins:
    """Keeps a retry request from timing out while its answer may lie in the backlog of the service that asked."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._progress: defaultdict[str, Progress] = defaultdict(Progress)
        self._asked: dict[str, float] = {}
        self._asking = asyncio.Lock()

    async def drained(self, origin: RetryOrigin, moment: float) -> bool:
        """Whether every event that it was sent before `moment` has a verdict."""
        progress = self._progress[origin.group]
        async with self._asking:
            now = time.time()
            if progress.time < moment and now - self._asked.get(origin.group, 0) >= _PAUSE_SECONDS:
                try:
                    await self._read(origin, progress, now)
                except BrokerUnreachable:
                    raise
                except BrokerError as error:
                    # A missing ACL must not keep findings from their policy for good.
                    message = "cannot see a service's backlog, so its retry requests time out by the clock"
                    log.warning(message, group=origin.group, error=str(error))
                    progress.time = now
                finally:
                    self._asked[origin.group] = time.time()
        return progress.time >= moment

    async def _read(self, origin: RetryOrigin, progress: Progress, now: float) -> None:
        commits = await self._cluster.commits("verify", origin.group)
        handled = {part: commit.offset for part, commit in commits.items() if part.topic in origin.inputs}
        ends = {}
        if handled:
            async with Reader(self._cluster, {part.topic for part in handled}, "latest") as reader:
                ends = await reader.offsets("latest")
        progress.update(handled, {part: end for part, end in ends.items() if part in handled}, now)
