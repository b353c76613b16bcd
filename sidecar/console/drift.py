"""What the `monitor` role last said: each stream's windows, and the latest alerts."""

import asyncio
import contextlib
import heapq
from datetime import UTC, datetime

from pydantic import Field

from sidecar.drift.status import StreamStatus, status_of
from sidecar.events import DriftAlert
from sidecar.events.wire import Wire
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Record

MAX_STREAMS, MAX_ALERTS = 20, 50


class DriftState(Wire):
    watched: int = 0
    streams: list[StreamStatus] = Field(default_factory=list)
    """Drifting ones first, and then the busiest."""
    alerts: list[DriftAlert] = Field(default_factory=list)
    """The latest first."""


class DriftBoard:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._streams: dict[str, tuple[bool, int, bytes]] = {}
        self._alerts: dict[tuple[int, int, int], DriftAlert] = {}

    async def follow(self) -> None:
        """Runs until cancelled."""
        alerts = self._cluster.name(topics.DRIFT)
        async with Reader(self._cluster, [alerts, self._cluster.name(topics.MONITOR_STATE)]) as reader:
            while True:
                for record in await reader.poll(most=100):
                    with contextlib.suppress(ValueError):
                        (self._alert if record.topic == alerts else self._status)(record)
                await asyncio.sleep(0)

    def state(self) -> DriftState:
        shown = heapq.nlargest(MAX_STREAMS, self._streams.values())
        return DriftState(
            watched=len(self._streams),
            streams=[StreamStatus.model_validate_json(value) for _, _, value in shown],
            alerts=[self._alerts[place] for place in sorted(self._alerts, reverse=True)],
        )

    def _alert(self, record: Record) -> None:
        alert = DriftAlert.model_validate_json(record.value or b"")
        alert.time = alert.time or datetime.fromtimestamp(record.timestamp / 1000, UTC)
        self._alerts[record.timestamp, record.partition, record.offset] = alert
        if len(self._alerts) > MAX_ALERTS:
            del self._alerts[min(self._alerts)]

    def _status(self, record: Record) -> None:
        """Kept as bytes, which take a tenth of the memory."""
        match status_of(record.key, record.value):
            case str(name), StreamStatus() as status:
                self._streams[name] = status.state == "drifting", status.events, record.value or b""
            case str(name), None:
                self._streams.pop(name, None)
