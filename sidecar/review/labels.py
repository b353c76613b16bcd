"""People's labels: those given to any event, and the export of all of them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from sidecar.events import AgentOutput, Escalation, Review
from sidecar.events.requests import Label
from sidecar.masking.made_up import with_made_up_secrets
from sidecar.review.decisions import Decisions, answer
from sidecar.review.item import Decision, Item, short_hash
from sidecar.review.order import Selection
from sidecar.review.view import View

QUEUE = "labels"
_PREFIX = "label."
# Of a label and a decision on one verdict, the later counts. A random sample always does, or it would be none.
_OUTDATED = f"""
    drawn IS NULL AND EXISTS (
        SELECT 1 FROM items AS later
        WHERE later.id IN ('{_PREFIX}' || items.id, substr(items.id, {len(_PREFIX) + 1}))
        AND later.label IS NOT NULL AND later.settled > items.settled
    )
"""


def label_id(verdict_id: str) -> str:
    """A label is an item of its own, so that it never settles an escalation or counts as a random sample."""
    return _PREFIX + verdict_id


def label_mark(label: Label) -> str:
    return short_hash(label.id)


def add_label(decisions: Decisions, label: Label, now: float) -> None:
    subject = label.subject.model_copy(update={"queue": QUEUE, "due": None, "sample_probability": None})
    name, mark = label_id(subject.verdict.id), label_mark(label)
    if (item := decisions.view.item(name)) is None:
        item = Item.of(subject, 0, None, now)
        item.verdict.id = name
    elif any(made.digest == mark for made in item.decisions):
        return
    item.has_content, item.label = True, "approve" if label.label == "pass" else "reject"
    review = Review(verdict_id=name, decision=item.label, reviewer=label.reviewer, note=label.note)
    decisions.changelog.put("content", name, subject.to_bytes())
    decisions.record(
        item, Decision.of(review, mark, "override" if item.decisions else "first", now, now), review
    )
    decisions.close(item, "labelled", now)
    decisions.happened["labelled"] += 1


def labelled(view: View, selection: Selection, bulk: bool) -> Iterator[list[Item]]:
    """Pages of the items that people decided, oldest first. The view may change between pages."""
    clause, values = selection.settled()
    query = f"""
        {clause} AND NOT erased AND NOT ({_OUTDATED}) AND (settled, id) > (?, ?) ORDER BY settled, id LIMIT 100
    """
    after: tuple[float | None, str] = 0.0, ""
    while items := view.items(query, *values, *after):
        after = items[-1].settled, items[-1].id
        standing = (item for item in items if item.standing and not (item.undone_by or item.stopped_later))
        yield [item for item in standing if bulk or item.label]


def export_line(view: View, item: Item, fetched: AgentOutput | None = None) -> dict[str, Any]:
    """The event's own fields come first, so the file is also input for `sidecar verify`.

    `fetched` is the event, where it was too large to be stored.
    """
    made, verdict, content = item.standing, item.verdict, view.content(item.id)
    assert made is not None
    words = answer(view, item, made)
    fields: dict[str, Any] = {}
    made_up: list[str] = []
    if content and (event := content.event or fetched):
        fields, made_up = _reproducible(event, content)
    return {
        **fields,
        "schema_version": 1,
        "id": verdict.event_id,
        "agent": verdict.agent,
        "tenant": verdict.tenant,
        "scope": verdict.scope,
        "label": "fail" if made.decision == "reject" else "pass",
        "decision": made.decision,
        "reviewer": made.reviewer,
        "reviewed_at": datetime.fromtimestamp(made.time, UTC),
        "note": words.note if words else None,
        "corrected_output": words.corrected_output if words else None,
        "bulk": made.bulk,
        "made_up": made_up,
        "sample_probability": item.sample_probability,
        "queue": item.queue,
        "verdict_id": item.id.removeprefix(_PREFIX) if item.status == "labelled" else item.id,
        "outcome": verdict.outcome,
        "chain": verdict.chain,
        "chain_version": verdict.chain_version,
        "stages": [
            each.model_dump(include={"stage", "parent", "outcome", "score"}) for each in verdict.stages
        ],
    }


def _reproducible(event: AgentOutput, content: Escalation) -> tuple[dict[str, Any], list[str]]:
    found = [finding for result in content.verdict.stages for finding in result.findings]
    return with_made_up_secrets(event.model_dump(mode="json", exclude_defaults=True), content.masked + found)
