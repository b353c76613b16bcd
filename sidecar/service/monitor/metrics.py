"""The monitor's Prometheus metrics."""

from collections.abc import Iterator

from prometheus_client import Counter
from prometheus_client.core import GaugeMetricFamily, Metric

from sidecar.drift.status import StreamStatus
from sidecar.telemetry.metrics import OTHER, REGISTRY

MOST_STREAMS = 200
"""Streams with series of their own, about 70 each. Further streams' alerts are counted under `(other)`."""

PASSED_OVER = Counter(
    "sidecar_drift_passed_over", "Signal records that did not count.", ["reason"], registry=REGISTRY
)
_ALERTS = Counter("sidecar_drift_alerts", "Drift alerts.", ["stream", "signal"], registry=REGISTRY)
_SIGNAL = ["stream", "signal", "chain"]


class _Streams:
    def __init__(self) -> None:
        self._shown: dict[str, StreamStatus] = {}
        self._states: dict[str, str] = {}

    def show(self, status: StreamStatus) -> None:
        self._states[status.stream] = status.state
        if status.stream in self._shown or len(self._shown) < MOST_STREAMS:
            self._shown[status.stream] = status
            for signal in status.signals:
                # A counter that first appears at 1 shows no increase.
                _ALERTS.labels(status.stream, signal.signal)

    def hide(self, stream: str) -> None:
        self._states.pop(stream, None)
        if self._shown.pop(stream, None):
            _ALERTS.remove_by_labels({"stream": stream})

    def alerted(self, stream: str, signal: str) -> None:
        _ALERTS.labels(stream if stream in self._shown else OTHER, signal).inc()

    def collect(self) -> Iterator[Metric]:
        streams = GaugeMetricFamily("sidecar_drift_streams", "Streams watched, by state.", labels=["state"])
        events = GaugeMetricFamily(
            "sidecar_drift_events", "Events that a stream has seen.", labels=["stream"]
        )
        drifting = GaugeMetricFamily(
            "sidecar_drift_active", "1 from an alert until the signal returns or is accepted.", labels=_SIGNAL
        )
        by_category = [*_SIGNAL, "category"]
        window = GaugeMetricFamily(
            "sidecar_drift_window", "A signal over the rolling window.", labels=by_category
        )
        reference = GaugeMetricFamily("sidecar_drift_reference", "A signal's normal.", labels=by_category)
        states = list(self._states.values())
        for state in ("learning", "steady", "drifting", "recurring"):
            streams.add_metric([state], states.count(state))
        for status in list(self._shown.values()):
            events.add_metric([status.stream], status.events)
            active = {}
            for signal in status.signals:
                labels = status.stream, signal.signal, signal.chain or ""
                active[labels] = signal.state == "drifting"
                for family, value in ((window, signal.window), (reference, signal.reference)):
                    if value is not None:
                        family.add_metric([*labels, signal.category or ""], value)
            for labels, is_active in active.items():
                drifting.add_metric(labels, is_active)
        yield from (streams, events, drifting, window, reference)


STREAMS = _Streams()
REGISTRY.register(STREAMS)
