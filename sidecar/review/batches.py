"""Decisions for a whole group. One review asks for it, and the role carries it out, also across a crash."""

from sidecar.events.requests import Undo
from sidecar.events.wire import Published
from sidecar.review import order
from sidecar.review.decisions import SWEEP, Decisions, Received
from sidecar.review.item import Item, short_hash
from sidecar.review.superseding import by_undo, digest
from sidecar.review.view import View

KIND = "batch"


class Batch(Published):
    """One decision on many items, and how far it has come."""

    lead: str
    """The item that the reviewer read."""
    work: Received | None
    """The review, until every item has it."""
    others: int
    """How many other items it covers; once it is done, how many it settled."""
    settled: int = 0
    undone_by: str | None = None
    returned: int = 0
    """How many items an undo has sent back to their queue."""
    expires: float = 0
    """When the role looks at it next: at once while there is work, and then to forget it."""

    @property
    def done(self) -> bool:
        return self.expires > 0


def batch_name(item_id: str, mark: str) -> str:
    return short_hash(item_id, mark)


def stored_batch(view: View, name: str | None) -> Batch | None:
    return view.read(Batch, KIND, name) if name else None


class Batches:
    """Applies and undoes batches, a slice at a time. `kept` is for how many seconds one can be undone."""

    def __init__(self, decisions: Decisions, kept: float) -> None:
        self._decisions, self._view, self._kept = decisions, decisions.view, kept

    def decide(self, item: Item, received: Received, now: float) -> None:
        """The other items follow only if the review stands on its own item."""
        review = received.review
        if review.as_of is None:
            received.review = review = review.model_copy(update={"as_of": now})
        others = self._members(item, received)
        name = batch_name(item.id, digest(review)) if others else None
        if self._decisions.decide(item, received, now, name) and name:
            self._advance(name, Batch(lead=item.id, work=received, others=len(others)), now)

    def undo(self, undo: Undo, now: float) -> bool:
        """False if there is no such batch."""
        batch = stored_batch(self._view, undo.id)
        if batch is not None and batch.undone_by is None:
            batch.undone_by, batch.work, batch.others, batch.expires = undo.reviewer, None, batch.settled, 0
            self._advance(undo.id, batch, now)
        return batch is not None

    def sweep(self, now: float) -> None:
        for name, body in self._view.expired(KIND, now, 10):
            if (batch := Batch.model_validate_json(body)).done:
                self._decisions.changelog.put(KIND, name, None)
            else:
                self._advance(name, batch, now)

    def _members(self, lead: Item, received: Received) -> list[str]:
        review = received.review
        held = set(review.leave)
        alike = order.alike(self._view, lead, review.scope or "item", review.as_of or 0)
        return [other for other in alike if other not in held]

    def _advance(self, name: str, batch: Batch, now: float) -> None:
        step = self._take_back if batch.undone_by else self._settle
        if step(name, batch, now) < SWEEP:
            batch.work, batch.others, batch.expires = None, batch.settled, now + self._kept
        self._decisions.changelog.put(KIND, name, batch.to_bytes())

    def _settle(self, name: str, batch: Batch, now: float) -> int:
        lead, work = self._view.item(batch.lead), batch.work
        if lead is None or work is None:
            return 0
        unread = {"bulk": True, "override": False, "id": None, "replaces": None, "scope": None}
        members = self._members(lead, work)[:SWEEP]
        for other in members:
            review = work.review.model_copy(update={**unread, "verdict_id": other, "leave": []})
            received = Received(review=review, source=work.source, sent=work.sent)
            batch.settled += self._decisions.decide(self._view.items("id = ?", other)[0], received, now, name)
        return len(members)

    def _take_back(self, name: str, batch: Batch, now: float) -> int:
        items = self._view.items("batch = ? LIMIT ?", name, SWEEP)
        for item in items:
            item.batch = None
            batch.returned += self._send_back(item, batch.undone_by or "", now)
            self._decisions.save(item)
        return len(items)

    def _send_back(self, item: Item, reviewer: str, now: float) -> bool:
        """The finding stands again, in a verdict with an item of its own."""
        if (content := self._view.content(item.id)) is None:
            return False
        # If the rest of its chain found more, that item gives way, unless someone has decided it.
        following = self._view.item(item.superseded_by or "") if item.escalated_again else None
        if item.escalated_again and (following is None or following.settled is not None):
            return False
        self._decisions.dismissals.withdraw(item)
        restored = by_undo(item, content, now)
        if following:
            following.superseded_by = restored.verdict.id
            self._decisions.close(following, "replaced", now)
        self._decisions.supersede(item, restored, now)
        item.status, item.settled, item.undone_by = "undone", now, reviewer
        item.label, item.escalated_again = None, True
        self._decisions.happened["undone"] += 1
        return True
