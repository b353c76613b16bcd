"""The clock of retry requests. One is answered by a later verdict on a later attempt of its event.

Producers do use an event id again, so each request has a clock of its own, and an answer has a time.
"""

from typing import NamedTuple

from sidecar.events import RetryWait, Verdict
from sidecar.events.wire import Published, Wire
from sidecar.review.item import short_hash
from sidecar.review.settings import ReviewSettings
from sidecar.review.view import Changelog

HORIZON = 3600
"""How long an answer and an ended wait are remembered, so that a wait that is read late does not start."""


class Attempt(Wire):
    number: int
    time: float
    """Of its verdict."""

    @classmethod
    def of(cls, verdict: Verdict) -> "Attempt":
        return cls(number=verdict.attempt, time=verdict.time.timestamp())

    def answers(self, asked: "Attempt") -> bool:
        return self.number > asked.number and self.time >= asked.time


class Mark(Published):
    """Under an event's name, its latest answer. Under `EVENT/VERDICT`, a request; an ended one has no attempt."""

    attempt: Attempt | None = None
    traceparent: str | None = None
    expires: float


class Unanswered(NamedTuple):
    name: str
    wait: RetryWait
    traceparent: str | None


class Retries:
    def __init__(self, settings: ReviewSettings, changelog: Changelog) -> None:
        self._settings = settings
        self._changelog = changelog
        self._view = changelog.view

    def asked(self, wait: RetryWait, value: bytes, traceparent: str | None, now: float) -> None:
        event, attempt = _event(wait.verdict), Attempt.of(wait.verdict)
        name = f"{event}/{wait.verdict.id}"
        if self._view.record("retry", name) is not None:
            return
        if (answer := self._attempt(event)) and answer.answers(attempt):
            self._mark(name, Mark(expires=now + HORIZON))
        else:
            self._changelog.put("wait", name, value)
            self._mark(name, Mark(attempt=attempt, traceparent=traceparent, expires=wait.due.timestamp()))

    def answered(self, verdict: Verdict, now: float) -> None:
        """Ends the waits for earlier attempts, also one that has yet to be read."""
        event, answer = _event(verdict), Attempt.of(verdict)
        if (latest := self._attempt(event)) is None or latest.time <= answer.time:
            self._mark(event, Mark(attempt=answer, expires=now + HORIZON))
        for name in self._view.names("wait", under=event):
            if (asked := self._attempt(name)) and answer.answers(asked):
                self.end(name, now)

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
            if (wait := self._view.record("wait", name)) is None:
                self._changelog.put("retry", name, None)
            else:
                traceparent = Mark.model_validate_json(body).traceparent
                found.append(Unanswered(name, RetryWait.model_validate_json(wait), traceparent))
        return found

    def _attempt(self, name: str) -> Attempt | None:
        body = self._view.record("retry", name)
        return None if body is None else Mark.model_validate_json(body).attempt

    def _mark(self, name: str, mark: Mark) -> None:
        self._changelog.put("retry", name, mark.to_bytes())


def _event(verdict: Verdict) -> str:
    return short_hash(verdict.tenant, verdict.agent, verdict.event_id)
