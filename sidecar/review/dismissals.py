"""Findings that were cleared, while the rest of their chain has yet to run."""

from typing import NamedTuple

from pydantic import ConfigDict

from sidecar.events import AgentOutput, Verdict
from sidecar.events.results import objections
from sidecar.events.wire import Published
from sidecar.review.item import Item
from sidecar.review.superseding import Superseding
from sidecar.review.view import Changelog, View

KIND = "dismissal"


class Dismissal(Published):
    """Stored under its item's id, in the transaction that settles the item."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    cleared: Verdict
    """The verdict if no other stage objects. Whichever is published takes its `id` and `supersedes`."""
    key: bytes | None = None
    traceparent: str | None = None
    expires: float
    """When it was made, which gives the order of work."""

    def outcome(self, earlier: Verdict, rest: Verdict) -> Verdict:
        """The verdict to publish, given what the rest of the chain made of the event."""
        names = {"id": self.cleared.id, "supersedes": self.cleared.supersedes}
        # A queue that accepts unverified events when they are due must not get them back.
        no_news = earlier.outcome == rest.outcome == "unverified" and not objections(rest.stages)
        if self.cleared.cause == "overdue" and (rest.outcome == "pass" or no_news):
            ran = {"stages": rest.stages, "usage": rest.usage, "unchecked": rest.unchecked, "time": rest.time}
            return self.cleared.model_copy(update=ran)
        return rest.model_copy(update=names)

    def sent_back(self, earlier: Verdict, queue: str, why: str) -> Verdict:
        """For when the rest of the chain cannot run. Nothing may pass unchecked, so a person decides."""
        kept = {name: getattr(earlier, name) for name in ("outcome", "cause", "decided_by", "failure_kind")}
        reason = f"The finding was cleared, but the rest of the chain could not run: {why}"
        return self.cleared.model_copy(
            update={**kept, "action": "escalate", "queue": queue, "reason": reason}
        )


class Pending(NamedTuple):
    """An open dismissal, with what the rest of its chain needs."""

    item: Item
    dismissal: Dismissal
    earlier: Verdict
    event: AgentOutput | None


class Dismissals:
    """The open dismissals. Each outlasts a crash, and ends in the transaction that publishes its verdict."""

    def __init__(self, changelog: Changelog) -> None:
        self._changelog = changelog
        self._view = changelog.view

    def begin(self, item: Item, cleared: Superseding, now: float) -> bool:
        """False if the chain has nothing left to do, so that `cleared` can go out at once."""
        earlier, event = _content(self._view, item)
        ran_whole = earlier.outcome in ("pass", "fail", "uncertain") and not cleared.verdict.unchecked
        if ran_whole and event and not event.incomplete:
            return False
        dismissal = Dismissal(
            cleared=cleared.verdict, key=cleared.key, traceparent=cleared.traceparent, expires=now
        )
        self._changelog.put(KIND, item.id, dismissal.to_bytes())
        return True

    def withdraw(self, item: Item) -> bool:
        """True if one was open. The verdict that it was to supersede was never published."""
        if dismissal := self._open(item.id):
            self._changelog.put(KIND, item.id, None)
            item.superseded_by = dismissal.cleared.supersedes
        return dismissal is not None

    def oldest(self, limit: int) -> list[str]:
        return [name for name, _ in self._view.expired(KIND, float("inf"), limit)]

    def pending(self, item_id: str) -> Pending | None:
        dismissal, item = self._open(item_id), self._view.item(item_id)
        return Pending(item, dismissal, *_content(self._view, item)) if dismissal and item else None

    def end(self, pending: Pending, verdict: Verdict) -> bool:
        """False if an override came meanwhile, and `verdict` is not to be published."""
        item = self._view.item(pending.item.id)
        if item is None or self._open(item.id) != pending.dismissal:
            return False
        self._changelog.put(KIND, item.id, None)
        if verdict.outcome != "pass" or verdict.action == "escalate":
            item.stopped_later, item.escalated_again = verdict.outcome != "pass", verdict.action == "escalate"
            self._changelog.put("item", item.id, item.to_bytes())
        return True

    def _open(self, item_id: str) -> Dismissal | None:
        return self._view.read(Dismissal, KIND, item_id)


def _content(view: View, item: Item) -> tuple[Verdict, AgentOutput | None]:
    content = view.content(item.id)
    return (content.verdict, content.event) if content else (item.verdict, None)
