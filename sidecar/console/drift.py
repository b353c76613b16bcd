"""What the `monitor` role last said: each stream's windows, and its alerts as one incident."""

import asyncio
import contextlib
import heapq
from collections import defaultdict
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from pydantic import Field

from sidecar.drift import catalogue, wording
from sidecar.drift.status import StreamStatus, status_of
from sidecar.events import DriftAlert
from sidecar.events.wire import Time, Wire
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Record

MAX_STREAMS, MAX_ALERTS = 20, 50
_MOST_KEPT = 20_000

State = Literal["open", "accepted", "over", "reported"]
"""`over` went back by itself. `reported` is of no stream that the monitor follows, such as a cascade's alert."""
_URGENCY: tuple[State, ...] = ("open", "reported", "accepted", "over")


class DriftState(Wire):
    """The streams that matter most just now, and the latest alerts."""

    watched: int = 0
    drifting: int = 0
    streams: list[StreamStatus] = Field(default_factory=list)
    """Drifting ones first, and then the busiest."""
    alerts: list[DriftAlert] = Field(default_factory=list)
    """The latest first."""


class Change(Wire):
    """One signal of an incident."""

    signal: str
    title: str
    state: State
    alert: DriftAlert | None
    """The latest. Null if the topic no longer has it."""
    accepted: Time | None = None
    learning: bool = False


class Incident(Wire):
    """All that has changed in one stream."""

    stream: str
    state: State
    time: Time | None
    """Of the latest alert."""
    position: int | None
    """Of the latest alert. Send it back with an acceptance."""
    changes: list[Change]
    status: StreamStatus | None


class Incidents(Wire):
    """One page of them: those whose stream is drifting first, and then the latest."""

    total: int
    open: int
    incidents: list[Incident]


class _Status(NamedTuple):
    """Kept as bytes, which take a tenth of the memory."""

    drifting: bool
    events: int
    written: int
    value: bytes


class DriftBoard:
    """Follows the monitor's topics. Of each signal of a stream it keeps the latest alert."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._statuses = defaultdict[str, dict[bytes | None, _Status]](dict)
        """By stream and record key: a stream that has moved to another partition has two."""
        self._alerts: dict[tuple[str, str], tuple[int, bytes]] = {}

    async def follow(self) -> None:
        """Runs until cancelled."""
        alerts = self._cluster.name(topics.DRIFT)
        async with Reader(self._cluster, [alerts, self._cluster.name(topics.MONITOR_STATE)]) as reader:
            while True:
                for record in await reader.poll(most=100):
                    with contextlib.suppress(ValueError):
                        (self.take_alert if record.topic == alerts else self.take_status)(record)
                await asyncio.sleep(0)

    def state(self) -> DriftState:
        latest = list(self._latest().values())
        return DriftState(
            watched=len(latest),
            drifting=sum(status.drifting for status in latest),
            streams=[StreamStatus.model_validate_json(s.value) for s in heapq.nlargest(MAX_STREAMS, latest)],
            alerts=[_alert(*kept) for kept in heapq.nlargest(MAX_ALERTS, self._alerts.values())],
        )

    def alert(self, alert_id: str) -> DriftAlert | None:
        needle = alert_id.encode(errors="replace")
        candidates = (_alert(*kept) for kept in self._alerts.values() if needle in kept[1])
        return next((alert for alert in candidates if alert.id == alert_id), None)

    def incidents(self, offset: int, limit: int, containing: str = "") -> Incidents:
        drifting = {stream for stream, status in self._latest().items() if status.drifting}
        times = dict.fromkeys(drifting, 0)
        for (stream, _), (written, _) in self._alerts.items():
            times[stream] = max(times.get(stream, 0), written)
        streams = [stream for stream in times if containing.casefold() in stream.casefold()]
        streams.sort(key=lambda stream: (stream not in drifting, -times[stream], stream))
        return Incidents(
            total=len(streams),
            open=len(drifting.intersection(streams)),
            incidents=[self.incident(stream) for stream in streams[offset : offset + limit]],
        )

    def incident(self, stream: str) -> Incident:
        """It has no `changes` if the stream has never drifted."""
        kept = max(self._statuses.get(stream, {}).values(), key=lambda each: each.written, default=None)
        status = kept and StreamStatus.model_validate_json(kept.value)
        alerts = {signal: _alert(*each) for (name, signal), each in self._alerts.items() if name == stream}
        drifting = [row.signal for row in status.signals if row.state == "drifting"] if status else []
        changes = [_change(name, alerts.get(name), status) for name in dict.fromkeys([*alerts, *drifting])]
        changes.sort(key=lambda change: _URGENCY.index(change.state))
        return Incident(
            stream=stream,
            state=changes[0].state if changes else "over",
            time=max((alert.time for alert in alerts.values() if alert.time), default=None),
            position=max((alert.position for alert in alerts.values()), default=None),
            changes=changes,
            status=status,
        )

    def take_alert(self, record: Record) -> None:
        alert = DriftAlert.model_validate_json(record.value or b"")
        key = alert.stream, alert.signal
        if record.timestamp >= self._alerts.get(key, (0,))[0]:
            self._alerts.pop(key, None)
            self._alerts[key] = record.timestamp, record.value or b""
        if len(self._alerts) > _MOST_KEPT:
            del self._alerts[next(iter(self._alerts))]

    def take_status(self, record: Record) -> None:
        match status_of(record.key, record.value):
            case str(name), StreamStatus() as status:
                kept = _Status(
                    status.state == "drifting", status.events, record.timestamp, record.value or b""
                )
                self._statuses[name][record.key] = kept
            case str(name), None:
                self._statuses[name].pop(record.key, None)
                if not self._statuses[name]:
                    del self._statuses[name]

    def _latest(self) -> dict[str, _Status]:
        return {name: max(kept.values(), key=lambda s: s.written) for name, kept in self._statuses.items()}


def _alert(written: int, value: bytes) -> DriftAlert:
    alert = DriftAlert.model_validate_json(value)
    alert.time = alert.time or datetime.fromtimestamp(written / 1000, UTC)
    # An alert without examples from before may be in an older version's words, which named groups by number.
    if not alert.summary or (not alert.examples_before and catalogue.kind_of(alert.signal)):
        alert.summary = wording.summary(alert.signal, alert.category, alert.before, alert.after)
    return alert


def _change(signal: str, alert: DriftAlert | None, status: StreamStatus | None) -> Change:
    change = Change(signal=signal, title=catalogue.title(signal), state="reported", alert=alert)
    if status is None:
        return change
    states = {row.state for row in status.signals if row.signal == signal}
    if alert and (acceptance := status.acceptance_of(alert)):
        change.state, change.accepted, change.learning = "accepted", acceptance.time, "learning" in states
    else:
        # A status may be stored a little after its alert.
        unseen = alert is not None and status.events < alert.position
        change.state = "open" if unseen or "drifting" in states else "over"
    return change
