"""The queues and their items, as the API returns them."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Literal

from pydantic_core import from_json

from sidecar.events import AgentOutput, Verdict
from sidecar.events.reading import as_text
from sidecar.events.verdict import Outcome
from sidecar.events.wire import Time, Wire
from sidecar.review import order, overflow
from sidecar.review.batches import stored_batch
from sidecar.review.claims import Claims
from sidecar.review.corrections import draft
from sidecar.review.decisions import answer, moved_on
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
    failure_kind: str | None
    reason: str
    excerpt: str
    arrived: Time
    due: Time | None
    sample_probability: float | None
    status: Status | Literal["corrected"]
    label: Literal["pass", "fail"] | None = None
    """What a person said of an item that is `labelled`."""
    settled: Time | None
    reviewer: str | None
    claimed_by: str | None
    group: str
    group_size: int | None = None
    """The group's pending items, where groups are listed."""


class Made(Decision):
    """A decision, with its words while the item's content is kept."""

    note: str | None = None
    corrected_output: Any = None


class Progress(Wire):
    """How far a decision for a group has come."""

    others: int
    settled: int
    done: bool


class Detail(Summary):
    """An item with its verdict, its event and the decisions made on it."""

    verdict: Verdict
    """Once the content is gone, it has no reasons, findings or details."""
    event: AgentOutput | None
    has_content: bool
    identical: int
    """Other pending items with the same task, output and evidence, that nobody else holds."""
    similar: int
    """Other pending items in its group, that nobody else holds."""
    as_of: float
    """Send it with a decision, so that items that came later are left out of its scope."""
    decisions: list[Made]
    note: str | None
    corrected_output: Any
    superseded_by: str | None
    """Send it as `replaces` with an override, so that no newer decision is replaced unseen."""
    next_item: str | None = None
    """The item that has taken its place in the queue."""
    batch: Progress | None = None
    """The decision for a group that settled it, while that can be undone."""
    undone_by: str | None = None

    @property
    def draft(self) -> Any:
        """What a correction starts from."""
        if self.corrected_output is not None or self.event is None:
            return self.corrected_output
        return draft(self.event)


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
        tenants, values = selection.of_tenants()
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
        clause, values = selection.settled()
        items = self._view.items(f"{clause} ORDER BY settled DESC LIMIT ? OFFSET ?", *values, limit, offset)
        return [self.summary(item) for item in items]

    def of_event(self, wanted: str, selection: Selection) -> list[Summary]:
        """By event id or verdict id."""
        tenants, values = selection.of_tenants()
        items = self._view.items(f"(event_id = ? OR id = ?) AND {tenants} LIMIT 20", wanted, wanted, *values)
        return [self.summary(item) for item in items]

    def summary(self, item: Item, group_size: int | None = None) -> Summary:
        content = from_json(self._view.record("content", item.id) or b"{}")
        verdict, holder = item.verdict, self._claims.holder(item.id, self._now)
        return Summary(
            id=item.id,
            event_id=verdict.event_id,
            agent=verdict.agent,
            tenant=verdict.tenant,
            queue=item.queue,
            outcome=verdict.outcome,
            decided_by=verdict.decided_by,
            failure_kind=verdict.failure_kind,
            reason=content.get("verdict", {}).get("reason", "")[: 2 * EXCERPT],
            excerpt=_excerpt(content)[:EXCERPT],
            arrived=datetime.fromtimestamp(item.arrived, UTC),
            due=_time(item.due),
            sample_probability=item.sample_probability,
            status=shown_status(item),
            label=("fail" if item.label == "reject" else "pass") if item.status == "labelled" else None,
            settled=_time(item.settled),
            reviewer=item.undone_by or (item.standing.reviewer if item.standing else None),
            claimed_by=holder.reviewer if holder and item.settled is None else None,
            group=item.group,
            group_size=group_size,
        )

    def detail(self, item: Item, reviewer: str = "") -> Detail:
        view, held = self._view, self._claims.of_others(reviewer, self._now)
        content, batch = view.content(item.id), stored_batch(view, item.batch)
        words = answer(view, item, item.standing) if item.standing else None
        as_of = max(order.latest_arrival(view, item), item.arrived)
        return Detail(
            **dict(self.summary(item)),
            verdict=content.verdict if content else item.verdict,
            event=content.event if content else None,
            has_content=content is not None,
            identical=order.count_alike(view, item, "identical", as_of, held),
            similar=order.count_alike(view, item, "group", as_of, held),
            as_of=as_of,
            decisions=[self._made(item, made) for made in item.decisions],
            note=words.note if words else None,
            corrected_output=words.corrected_output if words else None,
            superseded_by=item.superseded_by,
            next_item=item.superseded_by if moved_on(view, item) else None,
            batch=batch and Progress(others=batch.others, settled=batch.settled, done=batch.done),
            undone_by=item.undone_by,
        )

    def _made(self, item: Item, made: Decision) -> Made:
        words = answer(self._view, item, made)
        return Made(**dict(made), **(words.model_dump(include={"note", "corrected_output"}) if words else {}))

    def _item(self, item_id: str) -> Item:
        return self._view.items("id = ?", item_id)[0]


def _time(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def shown_status(item: Item) -> Status | Literal["corrected"]:
    corrected = item.status in ("approved", "rejected") and item.standing and item.standing.corrected
    return "corrected" if corrected else item.status


def _excerpt(content: dict[str, Any]) -> str:
    """The call that a finding is about, or else the reply, or else all calls."""
    event = content.get("event") or {}
    calls = event.get("tool_calls") or []
    stages = content.get("verdict", {}).get("stages", [])
    places = [finding["path"].split("/")[1:3] for stage in stages for finding in stage.get("findings", [])]
    at_fault = [call for index, call in enumerate(calls) if ["tool_calls", str(index)] in places[:1]]
    replies = [event.get("output"), *(each.get("output") for each in event.get("candidates") or [])]
    if not at_fault and (reply := next(filter(None, replies), None)):
        return as_text(reply)
    return "; ".join(_call(call) for call in (at_fault or calls)[:EXCERPT])


def _call(call: dict[str, Any]) -> str:
    given = call.get("arguments")
    if isinstance(given, dict):
        given = ", ".join(f"{name}: {as_text(value)}" for name, value in given.items())
    return f"{call.get('name')}({as_text(given)})"
