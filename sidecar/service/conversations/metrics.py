"""Conversations are counted apart from turns."""

from prometheus_client import Counter, Gauge

from sidecar.events import Verdict
from sidecar.telemetry.metrics import REGISTRY, VERDICTS, owner

OPEN = Gauge("sidecar_open_conversations", "Conversations that have not ended.", registry=REGISTRY)
_CLOSED = Counter(
    "sidecar_conversation_verdicts",
    "Verdicts on whole conversations.",
    ["chain", "agent", "tenant", "outcome", "action", "closed_by"],
    registry=REGISTRY,
)


def count(verdict: Verdict) -> None:
    closed_by = verdict.coverage.closed_by if verdict.coverage else ""
    whose = owner(verdict.agent, verdict.tenant)
    _CLOSED.labels(verdict.chain or "", *whose, verdict.outcome, verdict.action, closed_by).inc()
    VERDICTS.count_stages(verdict)
