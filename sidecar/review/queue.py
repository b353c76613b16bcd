"""What happens to escalations and reviews. One process at a time runs this, so the first decision stands."""

from datetime import UTC, datetime
from typing import Literal

from sidecar.errors import InputError
from sidecar.events import Escalation, Position, Review
from sidecar.events.requests import Erasure, Request, Undo
from sidecar.events.wire import Published
from sidecar.review import overflow
from sidecar.review.batches import Batches
from sidecar.review.decisions import MAX_DECISIONS, SWEEP, Decisions, Received
from sidecar.review.dismissals import KIND
from sidecar.review.erasures import Erasures, is_forgotten
from sidecar.review.item import Item
from sidecar.review.labels import add_label
from sidecar.review.plausible import plausible
from sidecar.review.settings import ReviewSettings
from sidecar.review.superseding import by_due_time, by_expiry
from sidecar.review.view import Changelog, TenantQueue

MAX_REVIEW_BYTES = 256 * 1024

Admission = Literal["queued", "known", "full", "dropped"]


class Early(Published):
    """Reviews of a verdict that is not in the queue, or not yet."""

    expires: float
    reviews: list[Received]


class ReviewQueue(Decisions):
    """Admits escalations, routes reviews and requests to their items, and keeps the deadlines."""

    def __init__(self, settings: ReviewSettings, changelog: Changelog, limit: int = 2**20) -> None:
        """`limit` is the size of the largest record that the state topic takes."""
        super().__init__(changelog)
        self._limit = limit
        self._max_review_bytes = min(MAX_REVIEW_BYTES, limit // 3)
        self._settings = settings
        self._batches = Batches(self, kept=settings.retention)
        self.erasures = Erasures(self, settings)

    def escalated(
        self, escalation: Escalation, value: bytes, source: Position, traceparent: str | None, now: float
    ) -> None:
        """Raises InputError for one that cannot be stored."""
        # While some wait on the topic, newcomers wait behind them.
        behind = self.view.counts["overflow"] > 0
        if self._admit(escalation, value, traceparent, now, behind) == "full":
            overflow.leave(self.changelog, source)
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
        if is_forgotten(self.view, item.verdict):
            self.erasures.erase(item, now)
        elif item.verdict.action != "escalate" or self._settings.queue(item.queue).on_due == "drop":
            self.close(item, "dropped", now)
        else:
            self.supersede(item, by_expiry(item, now), now)
            self.close(item, "overdue", now)
        self.happened["overflow_settled"] += 1

    def _admit(
        self, escalation: Escalation, value: bytes, traceparent: str | None, now: float, behind: bool
    ) -> Admission:
        verdict = escalation.verdict
        if self.view.one("SELECT 1 FROM items WHERE id = ?", verdict.id):
            return "known"
        early, queue = self.view.read(Early, "early", verdict.id), self._settings.queue(escalation.queue)
        if queue.on_due == "accept" and escalation.due:
            # Nobody could see it while the role was down or behind, so that time does not count.
            due = max(escalation.due, datetime.fromtimestamp(now + (queue.due or 0), UTC))
            escalation = escalation.model_copy(update={"due": due})
        item = Item.of(escalation, len(value), traceparent, now)
        # Its decisions have yet to be added.
        if len(body := item.to_bytes()) > self._limit // 2:
            raise InputError("Even without its text, the verdict is too large for the review state topic.")
        if is_forgotten(self.view, verdict):
            item.has_content = False
            self.erasures.erase(item, now)
            return "queued"
        if early is None:
            only_a_sample = escalation.sample_probability is not None and verdict.action != "escalate"
            if only_a_sample and self.view.counts["samples"] > self._settings.max_pending // 10:
                self.happened["sample_dropped"] += 1
                return "dropped"
            if not self._fits(TenantQueue(escalation.queue, verdict.tenant or ""), behind):
                return "full"
        self.changelog.put("content", item.id, value)
        self.changelog.put("item", item.id, body)
        self.happened["queued"] += 1
        if early is not None:
            self.changelog.put("early", item.id, None)
            for received in early.reviews:
                self._batches.decide(item, received, now)
        return "queued"

    def has_room(self) -> bool:
        return self._within(1.0)

    def reviewed(self, review: Review, source: Position, sent: float, now: float) -> None:
        received, item = Received(review=review, source=source, sent=sent), self.view.item(review.verdict_id)
        if len(value := review.to_bytes()) > self._max_review_bytes:
            self.refuse(source, f"The review is over {self._max_review_bytes // 1024} KB.", value)
        elif item is None:
            self._hold(received, now)
        else:
            self._batches.decide(item, received, now)

    def requested(self, request: Request, now: float) -> None:
        """Raises InputError for one that cannot be carried out."""
        if isinstance(request, Erasure):
            self.erasures.begin(request, now)
        elif isinstance(request, Undo):
            if not self._batches.undo(request, now):
                raise InputError("The undo names no decision for a group that is still known.")
        elif len(request.to_bytes()) > self._limit:
            raise InputError("The labelled event is too large for the review state topic.")
        elif not is_forgotten(self.view, plausible(request.subject.verdict)):
            add_label(self, request, now)

    def replaced(self, verdict_id: str, by: str, now: float) -> None:
        """A replay has checked the event again, so the old verdict needs no decision, unless as a sample."""
        for item in self.view.items("id = ? AND settled IS NULL AND drawn IS NULL", verdict_id):
            item.superseded_by = by
            self.close(item, "replaced", now)

    def sweep(self, now: float, heard: float) -> None:
        """Every record published before `heard` has been handled.

        Deadlines go by that clock, so a review sent in time wins even if the role was down.
        """
        self.erasures.sweep(now)
        self._batches.sweep(now)
        self._act_on_due(now, heard)
        if not self.view.counts["overflow"]:
            self._give_up_on_early(heard)
        self._prune(now)

    def _fits(self, tenant_queue: TenantQueue, behind: bool) -> bool:
        if not behind and self.has_room():
            return True
        # One tenant's flood must not shut out the rest.
        load = self.view.tenant_queues.get(tenant_queue)
        return (load.pending if load else 0) < self._settings.max_pending // 100 and self._within(1.1)

    def _within(self, factor: float, kind: str = "pending") -> bool:
        return (
            self.view.counts[kind] < int(self._settings.max_pending * factor)
            and self.view.sizes[kind] < self._settings.max_pending_mb * 2**20 * factor
        )

    def _hold(self, received: Received, now: float) -> None:
        review = received.review
        early = self.view.read(Early, "early", review.verdict_id) or Early(expires=0, reviews=[])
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
            self.changelog.put("early", review.verdict_id, value)
            self.happened["early"] += 1

    def _act_on_due(self, now: float, heard: float) -> None:
        for queue in {tenant_queue.queue for tenant_queue in self.view.tenant_queues}:
            action = self._settings.queue(queue).on_due
            if action == "wait":
                continue
            for item in self.view.items(
                "queue = ? AND settled IS NULL AND due <= ? LIMIT ?", queue, heard, SWEEP
            ):
                if action == "drop" or item.verdict.action != "escalate":
                    self.close(item, "dropped", now)
                else:
                    self.supersede(item, by_due_time(item, action, now), now, dismisses=action == "accept")
                    self.close(item, "overdue", now)
                self.happened["overdue"] += 1

    def _give_up_on_early(self, heard: float) -> None:
        for verdict_id, body in self.view.expired("early", heard, SWEEP):
            self.changelog.put("early", verdict_id, None)
            for received in Early.model_validate_json(body).reviews:
                reason = "The review names a verdict that was not escalated, or is no longer known."
                self.refuse(received.source, reason, received.review.to_bytes())

    def _prune(self, now: float) -> None:
        surplus = self.view.counts["settled"] - self._settings.max_settled
        done = f"id NOT IN (SELECT name FROM records WHERE kind = '{KIND}')"
        oldest = f"settled IS NOT NULL AND settled <= ? AND {done} ORDER BY settled LIMIT ?"
        forgotten = self.view.items(oldest, now, min(surplus, 5 * SWEEP)) if surplus > 0 else []
        for item in forgotten or self.view.items(oldest, now - self._settings.history, SWEEP):
            self.drop_content(item)
            self.changelog.put("item", item.id, None)
        for item in self.view.items(f"has_content AND {oldest}", now - self._settings.retention, SWEEP):
            self.drop_content(item)
            self.save(item)
