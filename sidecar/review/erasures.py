"""Forgets the content of an event, a conversation or a tenant, also where it has yet to reach the queue."""

import math
from collections.abc import Iterable

from sidecar.events import AgentOutput, Escalation, RetryWait, Verdict
from sidecar.events.requests import Erasure
from sidecar.events.wire import Published
from sidecar.review.decisions import SWEEP, Decisions
from sidecar.review.failure_tables import EXAMPLES
from sidecar.review.item import Item, short_hash, without_text
from sidecar.review.retries import Retries
from sidecar.review.settings import DAY, ReviewSettings
from sidecar.review.superseding import by_erasure
from sidecar.review.view import View

KIND = "erasure"
_OUTLASTS_ESCALATIONS = 31 * DAY


class Forgotten(Published):
    """An erasure, kept so that it also meets what was still on its way."""

    erasure: Erasure
    time: float
    """It covers the verdicts up to then."""
    items: int = 0
    rejected: int = 0
    """Of those items, the ones that still waited for a verdict."""
    expires: float = 0
    """When the role looks at it next: at once while there is work, and then to forget it."""

    @property
    def done(self) -> bool:
        return self.expires > 0


def stored_erasure(view: View, erasure: Erasure) -> Forgotten | None:
    return view.read(Forgotten, KIND, _name(erasure))


def is_forgotten(view: View, verdict: Verdict) -> bool:
    return view.counts[KIND] > 0 and verdict.time.timestamp() <= _latest(view, _names_of(verdict))


def erased_until(view: View, event: AgentOutput) -> float:
    """The time of the latest erasure that names the event, or minus infinity."""
    return _latest(view, _names(event.tenant, event.conversation, [event.id]))


def unless_forgotten(view: View, verdict: Verdict) -> Verdict:
    """Kafka cannot remove one record from the verdicts topic, so its text is left out where it is read."""
    return without_text(verdict, reason="Its content was erased.") if is_forgotten(view, verdict) else verdict


class Erasures:
    """Carries erasures out, a slice at a time."""

    def __init__(self, decisions: Decisions, settings: ReviewSettings) -> None:
        self._decisions, self._view = decisions, decisions.view
        self._retries = Retries(settings, decisions.changelog)
        self._kept = max(settings.history, _OUTLASTS_ESCALATIONS)

    def begin(self, erasure: Erasure, now: float) -> None:
        earlier = stored_erasure(self._view, erasure)
        if earlier is not None and earlier.erasure.id == erasure.id:
            return
        forgotten = Forgotten(erasure=erasure, time=now)
        for name, body in list(self._view.records("wait")):
            if _name(erasure) in _names_of((wait := RetryWait.model_validate_json(body)).verdict):
                self._retries.end(name, now)
                self.end_wait(wait, now)
                forgotten.items, forgotten.rejected = forgotten.items + 1, forgotten.rejected + 1
        self._advance(forgotten, now)

    def sweep(self, now: float) -> None:
        for name, body in self._view.expired(KIND, now, 10):
            if (forgotten := Forgotten.model_validate_json(body)).done:
                self._decisions.changelog.put(KIND, name, None)
            else:
                self._advance(forgotten, now)

    def end_wait(self, wait: RetryWait, now: float) -> None:
        """The policy's next step would bring the event back."""
        item = Item.of(Escalation(verdict=wait.verdict, event=None, key=wait.key), 0, None, now)
        item.verdict.metadata = {}
        self._decisions.supersede(item, by_erasure(item, now), now)

    def erase(self, item: Item, now: float) -> bool:
        """True if it was rejected, since nobody can check it any more and its verdict must not stay open."""
        unfinished = self._decisions.dismissals.withdraw(item)
        self._decisions.drop_content(item)
        if self._view.record("early", item.id) is not None:
            # Its note would otherwise end in a dead letter.
            self._decisions.changelog.put("early", item.id, None)
        item.verdict.metadata, item.erased, item.batch = {}, True, None
        # A random sample, or an example of drift that passed, has its verdict already.
        was_open = item.verdict.action == "escalate" and item.verdict.outcome not in ("pass", "skipped")
        rejected = was_open and (unfinished or item.settled is None)
        if rejected:
            self._decisions.supersede(item, by_erasure(item, now), now)
        if unfinished or item.settled is None:
            item.status, item.settled = "erased", now
        self._decisions.save(item)
        self._decisions.happened["erased"] += 1
        return rejected

    def _advance(self, forgotten: Forgotten, now: float) -> None:
        erasure = forgotten.erasure
        # A verdict on a conversation shows the text of its turns.
        covered = """
            tenant = coalesce(?2, tenant) AND (?3 IS NULL OR conversation = ?3)
            AND (?4 IS NULL OR event_id = ?4 OR ?4 IN (SELECT value FROM json_each(turns))) LIMIT ?5
        """
        names = erasure.tenant, erasure.conversation, erasure.event_id
        items = self._view.items(f"NOT erased AND arrived <= ?1 AND {covered}", forgotten.time, *names, SWEEP)
        examples = self._view.db.execute(
            f"SELECT name FROM examples WHERE {covered}", (None, *names, SWEEP)
        ).fetchall()
        for (name,) in examples:
            self._decisions.changelog.put(EXAMPLES, name, None)
        forgotten.items += len(items)
        forgotten.rejected += sum(self.erase(item, now) for item in items)
        if max(len(items), len(examples)) < SWEEP:
            forgotten.expires = now + self._kept
        self._decisions.changelog.put(KIND, _name(erasure), forgotten.to_bytes())


def _name(erasure: Erasure) -> str:
    return short_hash(erasure.tenant, erasure.conversation, erasure.event_id)


def _latest(view: View, names: set[str]) -> float:
    erasures = (view.read(Forgotten, KIND, name) for name in names)
    return max((found.time for found in erasures if found), default=-math.inf)


def _names_of(verdict: Verdict) -> set[str]:
    turns = [turn.event_id for turn in verdict.coverage.turns] if verdict.coverage else []
    return _names(verdict.tenant, verdict.conversation, [verdict.event_id, *turns])


def _names(tenant: str | None, conversation: str | None, event_ids: Iterable[str | None]) -> set[str]:
    """Of every erasure that would cover these events."""
    things = [(None, None), (conversation, None), *((None, each) for each in event_ids)]
    return {short_hash(whose, *thing) for whose in (None, tenant) for thing in things}
