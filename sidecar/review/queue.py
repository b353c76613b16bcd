"""What happens to escalations and reviews. One process at a time runs this, so the first decision stands."""

from collections import Counter
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sidecar.errors import InputError
from sidecar.events import Escalation, Position, Review
from sidecar.events.wire import Published, Wire
from sidecar.review import overflow
from sidecar.review.dismissals import KIND, Dismissals
from sidecar.review.item import Decision, Effect, Item, Status
from sidecar.review.settings import ReviewSettings
from sidecar.review.superseding import STATUS, Superseding, by_due_time, by_expiry, by_review, digest
from sidecar.review.view import Changelog, TenantQueue

MAX_REVIEW_BYTES = 256 * 1024
MAX_DECISIONS = 20
SWEEP = 1000
"""The most items that one sweep touches in each way, so that it never holds up the role."""

Admission = Literal["queued", "known", "full", "dropped"]


class Unusable(NamedTuple):
    """A review that becomes a dead letter."""

    source: Position
    reason: str
    value: bytes


class Received(Wire):
    review: Review
    source: Position
    sent: float = 0
    """The time of its record."""


class Early(Published):
    """Reviews of a verdict that is not in the queue, or not yet."""

    expires: float
    reviews: list[Received]


class ReviewQueue:
    """Changes the state through `changelog`, and leaves the verdicts and dead letters to publish in `outbox`."""

    def __init__(self, settings: ReviewSettings, changelog: Changelog, limit: int = 2**20) -> None:
        """`limit` is the size of the largest record that the state topic takes."""
        self._limit = limit
        self._max_review_bytes = min(MAX_REVIEW_BYTES, limit // 3)
        self._settings = settings
        self._changelog = changelog
        self._view = changelog.view
        self.dismissals = Dismissals(changelog)
        self.outbox: list[Superseding | Unusable] = []
        self.happened: Counter[str] = Counter()
        """For metrics. The caller empties it, like the outbox."""

    def escalated(
        self, escalation: Escalation, value: bytes, source: Position, traceparent: str | None, now: float
    ) -> None:
        """Raises InputError for one that cannot be stored."""
        # While some wait on the topic, newcomers wait behind them.
        behind = self._view.counts["overflow"] > 0
        if self._admit(escalation, value, traceparent, now, behind) == "full":
            overflow.leave(self._changelog, source)
            self.happened["overflowed"] += 1

    def readmit(self, escalation: Escalation, value: bytes, traceparent: str | None, now: float) -> Admission:
        """For one from the overflow. No due time accepts it: a flood must not be a way to get outputs through."""
        if self._settings.queue(escalation.queue).on_due == "accept":
            escalation = escalation.model_copy(update={"due": None})
        return self._admit(escalation, value, traceparent, now, behind=False)

    def expire(self, escalation: Escalation, traceparent: str | None, now: float) -> None:
        """Settles one from the overflow that retention is about to remove. A review can still override that."""
        item = Item.of(escalation, 0, traceparent, now)
        item.has_content = False
        if item.verdict.action != "escalate" or self._settings.queue(item.queue).on_due == "drop":
            self._close(item, "dropped", now)
        else:
            self._supersede(item, by_expiry(item, now), now, dismisses=False)
            self._close(item, "overdue", now)
        self.happened["overflow_settled"] += 1

    def _admit(
        self, escalation: Escalation, value: bytes, traceparent: str | None, now: float, behind: bool
    ) -> Admission:
        verdict = escalation.verdict
        if self._view.one("SELECT 1 FROM items WHERE id = ?", verdict.id):
            return "known"
        early, queue = self._view.record("early", verdict.id), self._settings.queue(escalation.queue)
        if queue.on_due == "accept" and escalation.due:
            # Nobody could see it while the role was down or behind, so that time does not count.
            due = max(escalation.due, datetime.fromtimestamp(now + (queue.due or 0), UTC))
            escalation = escalation.model_copy(update={"due": due})
        item = Item.of(escalation, len(value), traceparent, now)
        # Its decisions have yet to be added.
        if len(body := item.to_bytes()) > self._limit // 2:
            raise InputError("Even without its text, the verdict is too large for the review state topic.")
        if early is None:
            only_a_sample = escalation.sample_probability is not None and verdict.action != "escalate"
            if only_a_sample and self._view.counts["samples"] > self._settings.max_pending // 10:
                self.happened["sample_dropped"] += 1
                return "dropped"
            if not self._fits(TenantQueue(escalation.queue, verdict.tenant or ""), behind):
                return "full"
        self._changelog.put("content", item.id, value)
        self._changelog.put("item", item.id, body)
        self.happened["queued"] += 1
        if early is not None:
            self._changelog.put("early", item.id, None)
            for received in Early.model_validate_json(early).reviews:
                self._decide(item, received, now)
        return "queued"

    def has_room(self) -> bool:
        return self._within(1.0)

    def reviewed(self, review: Review, source: Position, sent: float, now: float) -> None:
        received, item = Received(review=review, source=source, sent=sent), self._view.item(review.verdict_id)
        if len(value := review.to_bytes()) > self._max_review_bytes:
            self.refuse(source, f"The review is over {self._max_review_bytes // 1024} KB.", value)
        elif item is None:
            self._hold(received, now)
        else:
            self._decide(item, received, now)

    def refuse(self, source: Position, reason: str, value: bytes) -> None:
        self.outbox.append(Unusable(source, reason, value))
        self.happened["unusable"] += 1

    def replaced(self, verdict_id: str, by: str, now: float) -> None:
        """A replay has checked the event again, so the old verdict needs no decision, unless as a sample."""
        for item in self._view.items("id = ? AND settled IS NULL AND drawn IS NULL", verdict_id):
            item.superseded_by = by
            self._close(item, "replaced", now)

    def sweep(self, now: float, heard: float) -> None:
        """Every record published before `heard` has been handled.

        Deadlines go by that clock, so a review sent in time wins even if the role was down.
        """
        self._act_on_due(now, heard)
        if not self._view.counts["overflow"]:
            self._give_up_on_early(heard)
        self._prune(now)

    def _fits(self, tenant_queue: TenantQueue, behind: bool) -> bool:
        if not behind and self.has_room():
            return True
        # One tenant's flood must not shut out the rest.
        load = self._view.tenant_queues.get(tenant_queue)
        return (load.pending if load else 0) < self._settings.max_pending // 100 and self._within(1.1)

    def _within(self, factor: float, kind: str = "pending") -> bool:
        return (
            self._view.counts[kind] < int(self._settings.max_pending * factor)
            and self._view.sizes[kind] < self._settings.max_pending_mb * 2**20 * factor
        )

    def _decide(self, item: Item, received: Received, now: float) -> None:
        review, standing = received.review, item.standing
        mark = digest(review)
        if earlier := next((made for made in item.decisions if made.digest == mark), None):
            if review.override and earlier is not standing:
                # A redelivery must not undo a newer decision, and a change of mind must not vanish.
                reason = "The override repeats one that no longer stands. To make it again, give it a new id."
                self.refuse(received.source, reason, review.to_bytes())
            else:
                self.happened["repeated"] += 1
            return
        if review.bulk and review.decision == "approve" and review.corrected_output is None:
            # Nobody read it, so nobody vouches for what the later stages would have found.
            review = review.model_copy(update={"decision": "dismiss"})
        effect = self._effect(item, received)
        self.happened[effect] += 1
        if len(item.decisions) >= MAX_DECISIONS:
            item.decisions.remove(next(made for made in item.decisions[1:] if made is not standing))
        item.decisions.append(
            Decision(
                time=now,
                reviewer=review.reviewer,
                decision=review.decision,
                effect=effect,
                bulk=review.bulk,
                corrected=review.corrected_output is not None,
                digest=mark,
                sent=received.sent,
            )
        )
        if effect == "late":
            self._save(item)
            return
        self.dismissals.withdraw(item)
        self._supersede(item, by_review(item, review, now), now, dismisses=review.decision == "dismiss")
        has_text = review.note or review.corrected_output is not None
        if item.has_content and (has_text or standing):
            self._changelog.put("answer", item.id, review.to_bytes() if has_text else None)
        item.label = None if review.bulk else "reject" if review.decision == "reject" else "approve"
        self._close(item, STATUS[review.decision], now)

    def _effect(self, item: Item, received: Received) -> Effect:
        if item.superseded_by is None:
            return "first"
        standing, review = item.standing, received.review
        # Reviews of one verdict can lie in different partitions, and so be read out of order.
        # One that names the standing verdict came after it, whatever its sender's clock says.
        overtaken = (
            standing is not None
            and standing.effect == "override"
            and received.sent < standing.sent
            and item.superseded_by not in (review.verdict_id, review.id)
        )
        # If the verdict that followed has an item too, only that item may supersede it.
        moved_on = item.escalated_again or (
            item.status == "replaced" and self._view.item(item.superseded_by) is not None
        )
        return "override" if review.override and not overtaken and not moved_on else "late"

    def _hold(self, received: Received, now: float) -> None:
        review = received.review
        body = self._view.record("early", review.verdict_id)
        early = Early.model_validate_json(body) if body else Early(expires=0, reviews=[])
        if early.reviews and early.reviews[-1].review == review:
            self.happened["repeated"] += 1
            return
        early.expires = now + self._settings.unmatched
        early.reviews.append(received)
        value = early.to_bytes()
        if (
            len(early.reviews) > MAX_DECISIONS
            or len(value) > 2 * self._max_review_bytes
            or not self._within(1, "early")
        ):
            self.refuse(
                received.source, "Too many reviews are waiting for their verdicts.", review.to_bytes()
            )
        else:
            self._changelog.put("early", review.verdict_id, value)
            self.happened["early"] += 1

    def _act_on_due(self, now: float, heard: float) -> None:
        for queue in {tenant_queue.queue for tenant_queue in self._view.tenant_queues}:
            action = self._settings.queue(queue).on_due
            if action == "wait":
                continue
            for item in self._view.items(
                "queue = ? AND settled IS NULL AND due <= ? LIMIT ?", queue, heard, SWEEP
            ):
                if action == "drop" or item.verdict.action != "escalate":
                    self._close(item, "dropped", now)
                else:
                    self._supersede(item, by_due_time(item, action, now), now, dismisses=action == "accept")
                    self._close(item, "overdue", now)
                self.happened["overdue"] += 1

    def _give_up_on_early(self, heard: float) -> None:
        for verdict_id, body in self._view.expired("early", heard, SWEEP):
            self._changelog.put("early", verdict_id, None)
            for received in Early.model_validate_json(body).reviews:
                reason = "The review names a verdict that was not escalated, or is no longer known."
                self.refuse(received.source, reason, received.review.to_bytes())

    def _prune(self, now: float) -> None:
        surplus = self._view.counts["settled"] - self._settings.max_settled
        done = f"id NOT IN (SELECT name FROM records WHERE kind = '{KIND}')"
        oldest = f"settled IS NOT NULL AND settled <= ? AND {done} ORDER BY settled LIMIT ?"
        forgotten = self._view.items(oldest, now, min(surplus, 5 * SWEEP)) if surplus > 0 else []
        for item in forgotten or self._view.items(oldest, now - self._settings.history, SWEEP):
            self._erase(item)
            self._changelog.put("item", item.id, None)
        for item in self._view.items(f"has_content AND {oldest}", now - self._settings.retention, SWEEP):
            self._erase(item)
            self._save(item)

    def _erase(self, item: Item) -> None:
        if item.has_content:
            item.has_content = False
            self._changelog.put("content", item.id, None)
            if self._view.record("answer", item.id) is not None:
                self._changelog.put("answer", item.id, None)

    def _supersede(self, item: Item, superseding: Superseding, now: float, dismisses: bool) -> None:
        item.superseded_by = superseding.verdict.id
        if not (dismisses and self.dismissals.begin(item, superseding, now)):
            self.outbox.append(superseding)

    def _close(self, item: Item, status: Status, now: float) -> None:
        item.status, item.settled = status, now
        self._save(item)

    def _save(self, item: Item) -> None:
        self._changelog.put("item", item.id, item.to_bytes())
