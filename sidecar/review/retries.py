"""The clock of retry requests. One is answered by a later verdict on a later attempt of its event.

Producers do use an event id again, in other conversations and over time. So each request has a clock of its own,
and an answer ends only one request for each earlier attempt: the latest in its own conversation.
"""

from typing import NamedTuple

from pydantic import Field

from sidecar.events import RetryWait, Verdict
from sidecar.events.wire import Published, Wire
from sidecar.review.item import short_hash
from sidecar.review.settings import ReviewSettings
from sidecar.review.view import Changelog

HORIZON = 3600
"""How long an answer and an ended wait are remembered, so that a wait that is read late does not start."""


class Attempt(Wire):
    """Which attempt at an event got a verdict, and when."""

    number: int
    time: float
    """Of its verdict."""

    @classmethod
    def of(cls, verdict: Verdict) -> "Attempt":
        return cls(number=verdict.attempt, time=verdict.time.timestamp())

    def answers(self, asked: "Attempt") -> bool:
        return self.number > asked.number and self.time >= asked.time


class Mark(Published):
    """Under `EVENT/CONVERSATION`, the latest answer. Under `EVENT/CONVERSATION/VERDICT`, a request.

    An ended request has no attempt. Where there is no conversation, or an earlier version made the record,
    the name lacks that part.
    """

    attempt: Attempt | None = None
    traceparent: str | None = None
    expires: float
    ended: list[int] = Field(default_factory=list)
    """For an answer: the attempts for which it has ended a request."""
    drained: bool = False
    """For a request of another service: that service has verified all that it was sent before the due time."""


class Unanswered(NamedTuple):
    """A retry request whose time ran out before its agent answered."""

    name: str
    wait: RetryWait
    traceparent: str | None
    final: bool
    """Whether it must move on now, whatever backlog the service that asked may have."""


class Retries:
    """The retry requests that wait for an answer, and which of them have waited too long."""

    def __init__(self, settings: ReviewSettings, changelog: Changelog) -> None:
        self._settings = settings
        self._changelog = changelog
        self._view = changelog.view

    def asked(self, wait: RetryWait, value: bytes, traceparent: str | None, now: float) -> None:
        verdict, attempt = wait.verdict, Attempt.of(wait.verdict)
        places = dict.fromkeys([_place(verdict), _event(verdict)])
        if any(self._view.record("retry", f"{place}/{verdict.id}") for place in places):
            return
        name = f"{_place(verdict)}/{verdict.id}"
        for place in places:
            answer = self._stored(place)
            if (
                answer
                and answer.attempt
                and answer.attempt.answers(attempt)
                and attempt.number not in answer.ended
            ):
                answer.ended.append(attempt.number)
                self._mark(place, answer)
                self._mark(name, Mark(expires=now + HORIZON))
                return
        self._changelog.put("wait", name, value)
        self._mark(name, Mark(attempt=attempt, traceparent=traceparent, expires=wait.due.timestamp()))

    def answered(self, verdict: Verdict, now: float) -> None:
        """Ends the wait for each earlier attempt, also one that has yet to be read."""
        place, answer = _place(verdict), Attempt.of(verdict)
        asked = [(attempt, name) for name in self._waits(verdict) if (attempt := self._attempt(name))]
        asked.sort(key=lambda each: each[0].time)
        latest = {attempt.number: name for attempt, name in asked if answer.answers(attempt)}
        for name in latest.values():
            self.end(name, now)
        if (earlier := self._attempt(place)) is None or earlier.time <= answer.time:
            self._mark(place, Mark(attempt=answer, expires=now + HORIZON, ended=sorted(latest)))

    def end(self, name: str, now: float) -> bool:
        """True if the wait was open."""
        if self._view.record("wait", name) is None:
            return False
        self._changelog.put("wait", name, None)
        self._mark(name, Mark(expires=now + HORIZON))
        return True

    def unanswered(self, verified: float, limit: int) -> list[Unanswered]:
        """Every event published before `verified` has its verdict, so an answer stuck in a backlog counts.

        A wait is returned again until `end` is called for it.
        """
        crowded = self._view.sizes["wait"] > self._settings.max_pending_mb * 2**20
        found = []
        for name, body in self._view.expired("retry", float("inf") if crowded else verified, limit):
            if (wait := self._view.read(RetryWait, "wait", name)) is None:
                self._changelog.put("retry", name, None)
            else:
                mark = Mark.model_validate_json(body)
                final = crowded or mark.drained
                found.append(Unanswered(name, wait, mark.traceparent, final))
        return found

    def postpone(self, name: str, until: float, drained: bool) -> None:
        """Has `unanswered` return an open wait again once `verified` reaches `until`."""
        if self._view.record("wait", name) is not None and (mark := self._stored(name)):
            self._mark(name, mark.model_copy(update={"expires": until, "drained": drained}))

    def _waits(self, answer: Verdict) -> list[str]:
        """The open requests that it may be an answer to. Either of the two may leave out its conversation."""
        own = self._view.names("wait", under=_place(answer))
        if own or answer.conversation is None:
            return own
        unplaced = [name for name in self._view.names("wait", under=_event(answer)) if name.count("/") == 1]
        return [name for name in unplaced if self._conversation(name) in (None, answer.conversation)]

    def _conversation(self, name: str) -> str | None:
        wait = self._view.read(RetryWait, "wait", name)
        return wait.verdict.conversation if wait else None

    def _stored(self, name: str) -> Mark | None:
        return self._view.read(Mark, "retry", name)

    def _attempt(self, name: str) -> Attempt | None:
        mark = self._stored(name)
        return mark.attempt if mark else None

    def _mark(self, name: str, mark: Mark) -> None:
        self._changelog.put("retry", name, mark.to_bytes())


def _event(verdict: Verdict) -> str:
    return short_hash(verdict.tenant, verdict.agent, verdict.event_id)


def _place(verdict: Verdict) -> str:
    event = _event(verdict)
    return event if verdict.conversation is None else f"{event}/{short_hash(verdict.conversation)}"
