"""Gets the verdicts of `/v1/verify` onto their topics, also when Kafka comes back only later."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Sequence
from itertools import islice

from prometheus_client import Counter, Gauge

from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.records import Outgoing
from sidecar.service.status import Status
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY

MOST_BYTES = 64 * 2**20
_CALLER_SECONDS = 2
_PAUSE_SECONDS = 1
_BATCH = 200

_WAITING = Gauge("sidecar_unrecorded", "Verdicts of /v1/verify that wait for Kafka.", registry=REGISTRY)
_LOST = Counter("sidecar_unrecorded_lost", "Verdicts of /v1/verify that Kafka never got.", registry=REGISTRY)


class Recorder:
    """What Kafka does not take at once waits in memory, in order, up to `MOST_BYTES`."""

    def __init__(self, cluster: Cluster, status: Status) -> None:
        self._cluster, self._status = cluster, status
        self._backlog: deque[Sequence[Outgoing]] = deque()
        self._bytes = 0

    async def record(self, records: Sequence[Outgoing], seconds: float) -> bool:
        """Takes one verdict's records. True if Kafka acknowledged them within `seconds`."""
        # With a backlog there is an outage, which must not slow down every call.
        if not self._backlog and await self._sent(records, min(seconds, _CALLER_SECONDS)):
            return True
        if self._bytes + (size := _size(records)) > MOST_BYTES:
            _LOST.inc()
        else:
            self._backlog.append(records)
            self._bytes += size
            _WAITING.set(len(self._backlog))
        return False

    async def catch_up(self) -> None:
        """Runs until it is cancelled, and then tries once more."""
        try:
            while True:
                await asyncio.sleep(_PAUSE_SECONDS)
                await self._flush(None)
        finally:
            await self._flush(_CALLER_SECONDS)
            if self._backlog:
                _LOST.inc(len(self._backlog))
                log.error("verdicts of /v1/verify were never recorded", count=len(self._backlog))

    async def _flush(self, seconds: float | None) -> None:
        while batch := list(islice(self._backlog, _BATCH)):
            if not await self._sent([record for records in batch for record in records], seconds):
                return
            for _ in batch:
                self._bytes -= _size(self._backlog.popleft())
            _WAITING.set(len(self._backlog))

    async def _sent(self, records: Sequence[Outgoing], seconds: float | None) -> bool:
        if not self._status.connected.is_set():
            return False
        # One that a topic cannot take would hold up all behind it for good.
        fitting = [record for record in records if record.size() <= self._cluster.limit(record.topic)]
        with contextlib.suppress(TimeoutError, BrokerError):
            async with asyncio.timeout(seconds):
                await self._cluster.publish(*fitting)
            if len(fitting) < len(records):
                log.error("a record of /v1/verify is too large for its topic, and is not recorded")
            return True
        return False


def _size(records: Sequence[Outgoing]) -> int:
    return sum(record.size() for record in records)
