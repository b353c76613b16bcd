"""What a review does to its item."""

from collections import Counter
from typing import NamedTuple

from sidecar.events import Position, Review
from sidecar.events.wire import Wire
from sidecar.masking import mask_secrets
from sidecar.review.dismissals import Dismissals
from sidecar.review.item import Decision, Effect, Item, Status
from sidecar.review.superseding import STATUS, Superseding, by_review, digest
from sidecar.review.view import Changelog, View

MAX_DECISIONS = 20
SWEEP = 1000
"""The most items that one sweep touches in each way, so that it never holds up the role."""


class Unusable(NamedTuple):
    """A review that becomes a dead letter."""

    source: Position
    reason: str
    value: bytes


class Received(Wire):
    """A review, and the record that brought it."""

    review: Review
    source: Position
    sent: float = 0
    """The time of its record."""


class Decisions:
    """Settles items through `changelog`, and leaves the verdicts and dead letters to publish in `outbox`."""

    def __init__(self, changelog: Changelog) -> None:
        self.changelog = changelog
        self.view = changelog.view
        self.dismissals = Dismissals(changelog)
        self.outbox: list[Superseding | Unusable] = []
        self.happened: Counter[str] = Counter()
        """For metrics. The caller empties it, like the outbox."""

    def refuse(self, source: Position, reason: str, value: bytes) -> None:
        self.outbox.append(Unusable(source, reason, value))
        self.happened["unusable"] += 1

    def decide(self, item: Item, received: Received, now: float, batch: str | None = None) -> bool:
        """True if the review is new, and stands."""
        review, standing = received.review, item.standing
        mark = digest(review)
        if earlier := next((made for made in item.decisions if made.digest == mark), None):
            if review.override and earlier is not standing:
                # A redelivery must not undo a newer decision, and a change of mind must not vanish.
                reason = "The override repeats one that no longer stands. To make it again, give it a new id."
                self.refuse(received.source, reason, review.to_bytes())
            else:
                self.happened["repeated"] += 1
            return False
        if (review.bulk or batch) and review.decision == "approve" and review.corrected_output is None:
            # Nobody vouches for what the later stages would have found in each of them.
            review = review.model_copy(update={"decision": "dismiss"})
        effect = self._effect(item, received)
        self.happened[effect] += 1
        made = Decision.of(review, mark, effect, received.sent, now)
        self.record(item, made, review)
        if effect == "late":
            self.save(item)
            return False
        self.dismissals.withdraw(item)
        self.supersede(item, by_review(item, review, now), now, dismisses=review.decision == "dismiss")
        item.label = None if review.bulk else "reject" if review.decision == "reject" else "approve"
        item.batch, item.stopped_later = batch, False
        self.close(item, STATUS[review.decision], now)
        return True

    def record(self, item: Item, made: Decision, review: Review) -> None:
        """Adds to the item's history. The words of the standing decision are `answer/ID`, the rest beneath it."""
        standing = item.standing
        if len(item.decisions) >= MAX_DECISIONS:
            oldest = next(each for each in item.decisions[1:] if each is not standing)
            item.decisions.remove(oldest)
            self._answer(f"{item.id}/{oldest.digest}", None)
        item.decisions.append(made)
        words = None
        if item.has_content and (review.note or review.corrected_output is not None):
            # A correction holds the secrets that it kept, and reviewers see none.
            kept = {"corrected_output": mask_secrets(review.corrected_output), "leave": []}
            words = review.model_copy(update=kept).to_bytes()
        if made.effect == "late":
            self._answer(f"{item.id}/{made.digest}", words)
            return
        if standing:
            self._answer(f"{item.id}/{standing.digest}", self.view.record("answer", item.id))
        self._answer(item.id, words)

    def supersede(self, item: Item, superseding: Superseding, now: float, dismisses: bool = False) -> None:
        item.superseded_by = superseding.verdict.id
        if not (dismisses and self.dismissals.begin(item, superseding, now)):
            self.outbox.append(superseding)

    def drop_content(self, item: Item) -> None:
        if item.has_content:
            item.has_content = False
            self.changelog.put("content", item.id, None)
            for name in (item.id, *self.view.names("answer", under=item.id)):
                self._answer(name, None)

    def close(self, item: Item, status: Status, now: float) -> None:
        item.status, item.settled = status, now
        self.save(item)

    def save(self, item: Item) -> None:
        self.changelog.put("item", item.id, item.to_bytes())

    def _effect(self, item: Item, received: Received) -> Effect:
        if item.status == "labelled":
            return "late"
        if item.superseded_by is None:
            return "first"
        standing, review = item.standing, received.review
        if review.replaces is not None:
            overtaken = review.replaces != item.superseded_by
        else:
            # Reviews of one verdict can lie in different partitions, and so be read out of order.
            # One that names the standing verdict came after it, whatever its sender's clock says.
            overtaken = (
                standing is not None
                and standing.effect == "override"
                and received.sent < standing.sent
                and item.superseded_by not in (review.verdict_id, review.id)
            )
        return "override" if review.override and not overtaken and not moved_on(self.view, item) else "late"

    def _answer(self, name: str, words: bytes | None) -> None:
        if words is not None or self.view.record("answer", name) is not None:
            self.changelog.put("answer", name, words)


def moved_on(view: View, item: Item) -> bool:
    """If the verdict that followed has an item too, only that item may supersede it."""
    return item.escalated_again or (
        item.status == "replaced" and view.item(item.superseded_by or "") is not None
    )


def answer(view: View, item: Item, made: Decision) -> Review | None:
    """The review with the note and correction of a decision, while the item's content is kept."""
    return view.read(Review, "answer", item.id if made is item.standing else f"{item.id}/{made.digest}")
