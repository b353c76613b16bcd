"""The scores that a verdict or a label stands for. They hold names, and no reason or note, which may quote text."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

import orjson

from sidecar.events import Verdict
from sidecar.events.requests import Label
from sidecar.review.superseding import REVIEW
from sidecar.text.names import printable

_VALUES = {"pass": 1.0, "fail": 0.0, "approved": 1.0, "rejected": 0.0, "corrected": 0.0}
_DECISIONS = ("approved", "rejected", "corrected", "dismissed")
_CARRIED = ("event_id", "agent", "tenant", "chain", "chain_version", "action", "decided_by", "supersedes")
_LONGEST = 256


@dataclass(frozen=True, slots=True)
class Score:
    """What one checker says of one span. A later score with the same `id` takes its place."""

    id: str
    trace_id: str
    span_id: str
    name: str
    label: str
    annotator: Literal["CODE", "LLM", "HUMAN"]
    time: datetime
    explanation: str | None
    metadata: dict[str, Any]

    @property
    def value(self) -> float | None:
        """None for what is neither good nor bad, so that averages leave it out."""
        return _VALUES.get(self.label)


def of_verdict(verdict: Verdict) -> Iterator[Score]:
    """A person's decision stands beside the chain's verdict, so that the two can be compared."""
    for result in verdict.stages:
        if result.stage == REVIEW and "reviewer" in result.details:
            # Only the reason's first word tells a dismissal from an approval.
            word = result.reason.partition(" ")[0].lower()
            label = word if word in _DECISIONS else "approved" if result.outcome == "pass" else "rejected"
            who = {"reviewer": str(result.details["reviewer"]), "bulk": bool(result.details.get("bulk"))}
            yield _score(verdict, REVIEW, label, "HUMAN", verdict.time, None, who)
    if verdict.decided_by != REVIEW and verdict.outcome != "skipped":
        annotator: Literal["CODE", "LLM"] = "LLM" if verdict.usage.calls else "CODE"
        why = verdict.failure_kind or verdict.cause
        yield _score(verdict, "verdict", verdict.outcome, annotator, verdict.time, why, {})


def of_label(label: Label, time: datetime) -> Score:
    return _score(
        label.subject.verdict, "label", label.label, "HUMAN", time, None, {"reviewer": label.reviewer}
    )


def _score(
    verdict: Verdict,
    name: str,
    label: str,
    annotator: Literal["CODE", "LLM", "HUMAN"],
    time: datetime,
    explanation: str | None,
    more: dict[str, Any],
) -> Score:
    name = name if verdict.scope == "turn" else f"conversation_{name}"
    subject = (
        verdict.trace_id,
        verdict.span_id,
        verdict.tenant,
        verdict.agent,
        verdict.event_id,
        verdict.attempt,
    )
    metadata = {"verdict_id": verdict.id, **{field: getattr(verdict, field) for field in _CARRIED}, **more}
    return Score(
        id=sha256(orjson.dumps([name, *map(str, subject)])).hexdigest()[:32],
        trace_id=verdict.trace_id or "",
        span_id=verdict.span_id or "",
        name=name,
        label=label,
        annotator=annotator,
        time=time,
        explanation=explanation and printable(explanation, _LONGEST),
        metadata={
            key: printable(value, _LONGEST) if isinstance(value, str) else value
            for key, value in metadata.items()
            if value is not None
        },
    )
