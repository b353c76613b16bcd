"""An escalation as the queue holds it. An item has no agent, judge or reviewer text."""

import re
from hashlib import blake2b
from typing import Literal, Self

from pydantic import ConfigDict, Field
from pydantic_core import to_json

from sidecar.events import Escalation, Review, StageResult, Verdict
from sidecar.events.results import objections
from sidecar.events.wire import Published, Wire
from sidecar.review.failure_rate import stratum
from sidecar.review.plausible import FAR_FUTURE

Status = Literal[
    "pending", "approved", "rejected", "dismissed", "overdue", "dropped", "replaced", "undone", "labelled", "erased"
]  # fmt: skip
Choice = Literal["approve", "reject", "dismiss"]
Effect = Literal["first", "override", "late"]

MAX_METADATA_BYTES = 16 * 1024
"""Items outlast their content by months, and no cap counts their bytes."""


class Decision(Wire):
    """A review that was received. A `late` one came after another, and changed nothing."""

    time: float
    reviewer: str
    decision: Choice
    effect: Effect
    bulk: bool = False
    corrected: bool = False
    digest: str
    sent: float = 0
    """The time of its record."""

    @classmethod
    def of(cls, review: Review, digest: str, effect: Effect, sent: float, now: float) -> Self:
        return cls(
            time=now,
            reviewer=review.reviewer,
            decision=review.decision,
            effect=effect,
            bulk=review.bulk,
            corrected=review.corrected_output is not None,
            digest=digest,
            sent=sent,
        )


class Item(Published):
    """One escalated verdict, and what became of it. Times are seconds since the epoch."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    verdict: Verdict
    """Without its reasons, findings, details and repaired output."""
    queue: str
    arrived: float
    due: float | None = None
    sample_probability: float | None = None
    stratum: str | None = None
    """Its part of the traffic, for the estimate of the true failure rate."""
    group: str
    """Shared by the items of one queue, tenant and agent that have the same faults. If those are unknown, `twins`."""
    twins: str
    """Shared by the items of a group whose task, output and evidence are the same."""
    size: int
    key: bytes | None = None
    traceparent: str | None = None
    status: Status = "pending"
    settled: float | None = None
    decisions: list[Decision] = Field(default_factory=list)
    superseded_by: str | None = None
    """The id of the verdict that stands now."""
    label: Literal["approve", "reject"] | None = None
    """The standing decision, if it was made on this very item. To dismiss counts as to approve."""
    escalated_again: bool = False
    """The rest of its chain found more, so `superseded_by` has an item of its own."""
    stopped_later: bool = False
    """It was dismissed, and the rest of its chain did not pass it. So nobody has said that the output is good."""
    has_content: bool = True
    batch: str | None = None
    """The decision for a group that settled it, while that stands."""
    undone_by: str | None = None
    erased: bool = False
    """Someone asked that it be forgotten, so it is in no export."""

    @classmethod
    def of(cls, escalation: Escalation, size: int, traceparent: str | None, now: float) -> Self:
        verdict, event = escalation.verdict, escalation.event
        sampled = escalation.sample_probability is not None
        group = short_hash(escalation.queue, verdict.tenant, verdict.agent, sampled or _failure(verdict))
        twins = short_hash(group, event.digest().hex() if event else verdict.id)
        metadata = verdict.metadata if len(to_json(verdict.metadata)) <= MAX_METADATA_BYTES else {}
        return cls(
            verdict=without_text(verdict, metadata=metadata),
            queue=escalation.queue,
            arrived=now,
            due=min(max(escalation.due.timestamp(), 0), FAR_FUTURE) if escalation.due else None,
            sample_probability=escalation.sample_probability,
            stratum=stratum(verdict),
            group=group if sampled or _kinds_tell_all(verdict) else twins,
            twins=twins,
            size=size,
            key=escalation.key,
            traceparent=traceparent,
        )

    @property
    def id(self) -> str:
        return self.verdict.id

    @property
    def standing(self) -> Decision | None:
        return next((made for made in reversed(self.decisions) if made.effect != "late"), None)


def short_hash(*parts: object) -> str:
    return blake2b(to_json(parts), digest_size=12).hexdigest()


def without_text(verdict: Verdict, **fields: object) -> Verdict:
    """With no word of an agent, a judge or a reviewer, but for `fields`."""
    stages = [
        StageResult(stage=result.stage, parent=result.parent, outcome=result.outcome, score=result.score)
        for result in verdict.stages
    ]
    bare: dict[str, object] = {"reason": "", "stages": stages, "repaired_output": None, "metadata": {}}
    return verdict.model_copy(update=bare | fields)


def _kinds_tell_all(verdict: Verdict) -> bool:
    """A dismissal clears every objection, so none may lie in a judge's words alone."""
    for result in objections(verdict.stages):
        if not result.findings and result.stage != verdict.failure_kind:
            return False
        # The judge's quotation fitted no one rule of the system prompt, so it may be any.
        if any(each.kind == "broken_rule" and not each.subject for each in result.findings):
            return False
    return verdict.failure_kind is not None


def _failure(verdict: Verdict) -> object:
    """The failure kind names only the gravest finding, and a decision must not settle another unseen."""
    faults = {
        (result.stage, finding.kind, re.sub(r"/\d+", "/*", finding.path), *filter(None, [finding.subject]))
        for result in verdict.stages
        if result.outcome in ("fail", "uncertain")
        for finding in result.findings
    }
    return (
        verdict.chain,
        verdict.outcome,
        verdict.decided_by,
        verdict.cause,
        verdict.failure_kind,
        sorted(faults),
    )
