"""The `review` role's metrics. Only the active member has the gauges."""

from collections import Counter as Tally

from prometheus_client import Counter, Gauge

from sidecar.review.claims import Claims
from sidecar.review.listing import Listing
from sidecar.review.order import Selection
from sidecar.review.overview import overview
from sidecar.review.settings import ReviewSettings
from sidecar.review.view import View
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY, Labels

_ESTIMATE_SECONDS = 15
_WARN_SECONDS = 60

_HAPPENED = Counter("sidecar_review_events", "What the review role did.", ["kind"], registry=REGISTRY)
_PENDING = Gauge("sidecar_review_pending", "Items that wait for a person.", ["queue"], registry=REGISTRY)
_OVERDUE = Gauge("sidecar_review_overdue", "Pending items past their due time.", ["queue"], registry=REGISTRY)
_OVERFLOW = Gauge(
    "sidecar_review_overflow", "Escalations that wait on their topic for room.", registry=REGISTRY
)
_RATE = Gauge(
    "sidecar_failure_rate",
    "Over 30 days: the chain's own rate (judged), and the true rate with its 95% interval (rate, low, high).",
    ["agent", "estimate"],
    registry=REGISTRY,
)
_SAVED = Gauge("sidecar_saved_usd", "Money not spent, over 30 days.", ["agent", "by"], registry=REGISTRY)

# A series that first appears at 1 shows no increase, so the one to alert on starts at 0.
_HAPPENED.labels("overflow_expired")
_queues = Labels(100)


def count(happened: Tally[str]) -> None:
    while happened:
        kind, times = happened.popitem()
        _HAPPENED.labels(kind).inc(times)


def clear() -> None:
    for gauge in (_PENDING, _OVERDUE, _RATE, _SAVED):
        gauge.clear()
    _OVERFLOW.set(0)


class Gauges:
    """Sets the gauges of queues and failure rates from the review state."""

    def __init__(self, view: View, settings: ReviewSettings) -> None:
        self._view, self._settings = view, settings
        self._estimated = self._warned = 0.0

    def update(self, now: float) -> None:
        queues = Listing(self._view, Claims(), self._settings, now).queues(Selection(), with_overflow=True)
        _PENDING.clear()
        _OVERDUE.clear()
        _PENDING.labels("default")
        for queue in queues.queues:
            _PENDING.labels(_queues(queue.name)).inc(queue.pending)
            _OVERDUE.labels(_queues(queue.name)).inc(queue.overdue)
        _OVERFLOW.set(queues.overflow or 0)
        if queues.overflow and now - self._warned >= _WARN_SECONDS:
            self._warned = now
            log.warning("the review queue is full", pending=queues.pending, overflow=queues.overflow)
        if now - self._estimated >= _ESTIMATE_SECONDS:
            self._estimated = now
            self._estimate(now)

    def _estimate(self, now: float) -> None:
        _RATE.clear()
        _SAVED.clear()
        for agent in overview(self._view, "30d", now).agents:
            for name in ("judged", "rate", "low", "high"):
                if (value := getattr(agent, name)) is not None:
                    _RATE.labels(agent.agent, name).set(value)
            _SAVED.labels(agent.agent, "cascades").set(agent.saved_by_cascades_usd)
            _SAVED.labels(agent.agent, "sampling").set(agent.saved_by_sampling_usd)
