"""The verdict that takes the place of an escalated one."""

from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from sidecar.events import NO_USAGE, AgentOutput, Escalation, Review, StageResult, Verdict
from sidecar.events.results import unchecked
from sidecar.events.verdict import verdict_id
from sidecar.masking import scrub
from sidecar.review.item import Choice, Item, Status, short_hash

REVIEW = "review"
STATUS: dict[Choice, Status] = {"approve": "approved", "reject": "rejected", "dismiss": "dismissed"}
_NOTE_IN_REASON = 500


class Superseding(NamedTuple):
    """A verdict to publish, with its record's key and trace."""

    verdict: Verdict
    key: bytes | None
    traceparent: str | None
    event: AgentOutput | None = None
    """For one that is escalated."""


def digest(review: Review) -> str:
    """The same for every delivery of one review."""
    said = review.decision, review.reviewer, review.note, review.corrected_output
    return short_hash(*said, review.override and (review.id or True), *filter(None, [review.scope]))


def by_review(item: Item, review: Review, now: float) -> Superseding:
    approved = review.decision != "reject"
    corrected = review.corrected_output is not None
    verb = "Corrected" if corrected and not approved else STATUS[review.decision].capitalize()
    # Masked before it is cut, or half a secret would pass for plain text.
    note = " ".join(scrub(review.note or "").split())[:_NOTE_IN_REASON]
    reason = f"{verb} in review: {note}" if note else f"{verb} in review."
    result = StageResult(
        stage=REVIEW,
        outcome="pass" if approved else "fail",
        reason=reason,
        details={
            "reviewer": review.reviewer,
            "override": item.superseded_by is not None,
            "bulk": review.bulk,
        },
    )
    return _superseding(
        item,
        digest(review),
        now,
        outcome=result.outcome,
        action="repair" if corrected else "accept" if approved else "reject",
        reason=reason,
        cause=None,
        failure_kind=None if approved else item.verdict.failure_kind,
        stages=[result],
        repaired_output=review.corrected_output,
    )


def by_due_time(item: Item, action: Literal["accept", "reject"], now: float) -> Superseding:
    """The outcome stays what the chain found, since nobody looked."""
    reason = f"Nobody reviewed it in time, and its queue is set to {action}."
    return _superseding(item, action, now, action=action, reason=reason, cause="overdue", stages=[])


def by_expiry(item: Item, now: float) -> Superseding:
    """It never accepts: a flood must not be a way to get outputs through."""
    reason = "Nobody reviewed it: the review queue was full for as long as Kafka keeps escalations."
    return _superseding(item, "expired", now, action="reject", reason=reason, cause="expired", stages=[])


def by_erasure(item: Item, now: float) -> Superseding:
    reason = "Its content was erased before it was settled."
    return _superseding(item, "erased", now, action="reject", reason=reason, cause="erased", stages=[])


def by_undo(item: Item, content: Escalation, now: float) -> Superseding:
    """The escalated verdict once more. What it spent and saved stays on the first, so that sums are right."""
    stages = [
        result.model_copy(
            update={
                "usage": NO_USAGE,
                "judges": None,
                "details": {name: value for name, value in result.details.items() if name != "saved_usd"},
            }
        )
        for result in content.verdict.stages
    ]
    standing = item.superseded_by or item.id
    verdict = _after(
        content.verdict, standing, "undone", now, action="escalate", queue=item.queue, stages=stages
    )
    return Superseding(verdict, item.key, item.traceparent, content.event)


def escalated_instead(retried: Verdict, now: float) -> Verdict:
    """For an unanswered retry request whose policy cannot be followed."""
    return _after(retried, retried.id, "", now, action="escalate", queue="default", stages=[])


def _superseding(item: Item, content: str, now: float, **fields: Any) -> Superseding:
    standing = item.superseded_by or item.id
    verdict = _after(
        item.verdict,
        standing,
        content,
        now,
        decided_by=REVIEW,
        queue=None,
        unchecked=_unchecked(item),
        **fields,
    )
    return Superseding(verdict, item.key, item.traceparent)


def _unchecked(item: Item) -> list[str]:
    """An older verdict has no such field, but its entries tell."""
    return item.verdict.unchecked or [entry.stage for entry in unchecked(item.verdict.stages)]


def _after(old: Verdict, supersedes: str, content: str, now: float, **fields: Any) -> Verdict:
    new_id = verdict_id(
        old.tenant, old.agent, old.event_id, old.attempt, content.encode(), old.chain_version, supersedes
    )
    return old.model_copy(
        update={
            "id": new_id,
            "time": datetime.fromtimestamp(now, UTC),
            "supersedes": supersedes,
            "usage": NO_USAGE,
            **fields,
        }
    )
