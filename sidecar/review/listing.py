"""The queues and their items, as the API returns them."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from pydantic_core import from_json, to_json

from sidecar.events import AgentOutput, Escalation, Review, Verdict
from sidecar.events.reading import as_text
from sidecar.events.verdict import Outcome
from sidecar.events.wire import Time, Wire
from sidecar.review import order, overflow
from sidecar.review.claims import Claims
from sidecar.review.item import Decision, Item, Status
from sidecar.review.order import Selection
from sidecar.review.settings import ReviewSettings
from sidecar.review.view import View

EXCERPT = 200


class Queue(Wire):
    """A review queue, and how much waits in it."""

    name: str
    priority: int
    pending: int
    groups: int
    overdue: int


class Queues(Wire):
    """All the queues that a reviewer may see, with their totals."""

    pending: int
    overflow: int | None
    """Escalations that wait on their topic for room. Null for someone limited to tenants."""
    queues: list[Queue]


class Summary(Wire):
    """An item, as a row in a list."""

    id: str
    """The escalated verdict's id."""
    event_id: str
    agent: str
    tenant: str | None
    queue: str
    outcome: Outcome
    decided_by: str | None
    reason: str
    excerpt: str
    arrived: Time
    due: Time | None
    sample_probability: float | None
    status: Status
    settled: Time | None
    reviewer: str | None
    claimed_by: str | None
    group: str
    group_size: int | None = None
    """The group's pending items, where groups are listed."""


class Detail(Summary):
    """An item with its verdict, its event and the decisions made on it."""

    verdict: Verdict
    """Once the content is gone, it has no reasons, findings or details."""
    event: AgentOutput | None
    has_content: bool
    identical: int
    """Other pending items with the same task, output and evidence."""
    similar: int
    """Other pending items in its group."""
    as_of: float
    """Send it with a decision, so that items that came later are left out of its scope."""
    decisions: list[Decision]
    note: str | None
    corrected_output: Any
    superseded_by: str | None


class Listing:
    """Answers questions about the queues from the review state, as of one moment."""

    def __init__(self, view: View, claims: Claims, settings: ReviewSettings, now: float) -> None:
        self._view, self._claims, self._settings, self._now = view, claims, settings, now

    def queues(self, selection: Selection, with_overflow: bool) -> Queues:
        pending: Counter[str] = Counter()
        groups: Counter[str] = Counter()
        for tenant_queue, load in selection.tenant_queues(self._view).items():
            pending[tenant_queue.queue] += load.pending
            groups[tenant_queue.queue] += load.groups
        tenants, values = _of_tenants(selection)
        overdue = f"SELECT count(*) FROM items WHERE queue = ? AND settled IS NULL AND due <= ? AND {tenants}"
        queues = [
            Queue(
                name=name,
                priority=self._settings.queue(name).priority,
                pending=pending[name],
                groups=groups[name],
                overdue=self._view.one(overdue, name, self._now, *values),
            )
            for name in {*pending, *self._settings.queues}
        ]
        return Queues(
            pending=pending.total(),
            overflow=overflow.waiting(self._view) if with_overflow else None,
            queues=sorted(queues, key=lambda queue: (-queue.priority, queue.name)),
        )

    def groups(self, selection: Selection, offset: int, limit: int) -> list[Summary]:
        """Each group's oldest item, in the order of work."""
        page = islice(order.groups(self._view, self._settings, selection), offset, offset + limit)
        firsts = [(next(order.members(self._view, group.id)), group.pending) for group in page]
        return [self.summary(self._item(first), size) for first, size in firsts]

    def pending(self, selection: Selection, group: str | None, offset: int, limit: int) -> list[Summary]:
        if group is None:
            groups: Iterator[str] = (each.id for each in order.groups(self._view, self._settings, selection))
        else:
            tenant = self._view.one("SELECT tenant FROM groups WHERE grp = ?", group)
            groups = iter([group] if selection.covers(tenant) else [])
        ids = (item_id for each in groups for item_id in order.members(self._view, each))
        return [self.summary(self._item(item_id)) for item_id in islice(ids, offset, offset + limit)]

    def settled(self, selection: Selection, offset: int, limit: int) -> list[Summary]:
        """The latest first."""
        clause, values = _settled_in(selection)
        items = self._view.items(f"{clause} ORDER BY settled DESC LIMIT ? OFFSET ?", *values, limit, offset)
        return [self.summary(item) for item in items]

    def of_event(self, wanted: str, selection: Selection) -> list[Summary]:
        """By event id or verdict id."""
        tenants, values = _of_tenants(selection)
        items = self._view.items(f"(event_id = ? OR id = ?) AND {tenants} LIMIT 20", wanted, wanted, *values)
        return [self.summary(item) for item in items]

    def summary(self, item: Item, group_size: int | None = None) -> Summary:
        content = from_json(self._view.record("content", item.id) or b"{}")
        event = content.get("event") or {}
        shown = next(
            (event[part] for part in ("output", "tool_calls", "candidates") if event.get(part)), None
        )
        verdict, holder = item.verdict, self._claims.holder(item.id, self._now)
        return Summary(
            id=item.id,
            event_id=verdict.event_id,
            agent=verdict.agent,
            tenant=verdict.tenant,
            queue=item.queue,
            outcome=verdict.outcome,
            decided_by=verdict.decided_by,
            reason=content.get("verdict", {}).get("reason", "")[: 2 * EXCERPT],
            excerpt=as_text(shown)[:EXCERPT],
            arrived=datetime.fromtimestamp(item.arrived, UTC),
            due=_time(item.due),
            sample_probability=item.sample_probability,
            status=item.status,
            settled=_time(item.settled),
            reviewer=item.standing.reviewer if item.standing else None,
            claimed_by=holder.reviewer if holder and item.settled is None else None,
            group=item.group,
            group_size=group_size,
        )

    def detail(self, item: Item) -> Detail:
        escalation, answer = self._content(item)
        return Detail(
            **dict(self.summary(item)),
            verdict=escalation.verdict if escalation else item.verdict,
            event=escalation.event if escalation else None,
            has_content=escalation is not None,
            identical=order.count_alike(self._view, item, "identical", self._now),
            similar=order.count_alike(self._view, item, "group", self._now),
            as_of=self._now,
            decisions=item.decisions,
            note=answer.note if answer else None,
            corrected_output=answer.corrected_output if answer else None,
            superseded_by=item.superseded_by,
        )

    def labels(self, selection: Selection, bulk: bool) -> Iterator[list[dict[str, Any]]]:
        """Pages of people's decisions, oldest first. The view may change between pages."""
        clause, values = _settled_in(selection)
        query = f"{clause} AND (settled, id) > (?, ?) ORDER BY settled, id LIMIT 100"
        after: tuple[float | None, str] = 0.0, ""
        while items := self._view.items(query, *values, *after):
            after = items[-1].settled, items[-1].id
            yield [
                self._label(item, made)
                for item in items
                if (made := item.standing) and (bulk or not made.bulk)
            ]

    def _label(self, item: Item, made: Decision) -> dict[str, Any]:
        """The event's own fields come first, so the file is also input for `sidecar verify`."""
        escalation, answer = self._content(item)
        event = escalation.event if escalation else None
        verdict = item.verdict
        return {
            **(event.model_dump(mode="json", exclude_defaults=True) if event else {}),
            "schema_version": 1,
            "id": verdict.event_id,
            "agent": verdict.agent,
            "tenant": verdict.tenant,
            "label": "fail" if made.decision == "reject" else "pass",
            "decision": made.decision,
            "reviewer": made.reviewer,
            "reviewed_at": datetime.fromtimestamp(made.time, UTC),
            "note": answer.note if answer else None,
            "corrected_output": answer.corrected_output if answer else None,
            "bulk": made.bulk,
            "sample_probability": item.sample_probability,
            "queue": item.queue,
            "verdict_id": item.id,
            "outcome": verdict.outcome,
            "chain": verdict.chain,
            "chain_version": verdict.chain_version,
            "stages": [
                each.model_dump(include={"stage", "parent", "outcome", "score"}) for each in verdict.stages
            ],
        }

    def _content(self, item: Item) -> tuple[Escalation | None, Review | None]:
        content, answer = self._view.record("content", item.id), self._view.record("answer", item.id)
        return (
            Escalation.model_validate_json(content) if content else None,
            Review.model_validate_json(answer) if answer else None,
        )

    def _item(self, item_id: str) -> Item:
        return self._view.items("id = ?", item_id)[0]


def _time(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def _of_tenants(selection: Selection) -> tuple[str, tuple[str, ...]]:
    if selection.tenants is None:
        return "1", ()
    return "tenant IN (SELECT value FROM json_each(?))", (to_json(list(selection.tenants)).decode(),)


def _settled_in(selection: Selection) -> tuple[str, tuple[str | None, ...]]:
    tenants, values = _of_tenants(selection)
    return f"settled IS NOT NULL AND queue = coalesce(?, queue) AND {tenants}", (selection.queue, *values)
