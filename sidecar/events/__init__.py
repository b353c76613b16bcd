"""The wire models."""

from sidecar.events.dead_letter import DeadLetter
from sidecar.events.drift import DriftAlert
from sidecar.events.followups import Escalation, RetryRequest, RetryWait, Review
from sidecar.events.output import AgentOutput, Candidate, Source, Tool, ToolCall
from sidecar.events.verdict import NO_USAGE, Finding, Position, StageResult, Usage, Verdict

__all__ = [
    "NO_USAGE",
    "AgentOutput",
    "Candidate",
    "DeadLetter",
    "DriftAlert",
    "Escalation",
    "Finding",
    "Position",
    "RetryRequest",
    "RetryWait",
    "Review",
    "Source",
    "StageResult",
    "Tool",
    "ToolCall",
    "Usage",
    "Verdict",
]
