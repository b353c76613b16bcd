"""The clock of retry requests. One is answered by any verdict on a later attempt of its event."""

from typing import NamedTuple

from sidecar.events import RetryWait
from sidecar.events.wire import Published
from sidecar.review.item import short_hash
from sidecar.review.settings import ReviewSettings
from sidecar.review.view import Journal

HORIZON = 3600
"""How long an ended wait is remembered, so that a redelivered one does not start again."""


class Attempts(Published):
    over: int = 0
    """Requests to retry this attempt, or an earlier one, need no more waiting."""
    waiting: int | None = None
    """The attempt whose request is open. Then `expires` is when it is due."""
    traceparent: str | None = None
    expires: float = 0


class Unanswered(NamedTuple):
    wait: RetryWait
    traceparent: str | None


class Retries:
    def __init__(self, settings: ReviewSettings, journal: Journal) -> None:
        self._settings = settings
        self._journal = journal
        self._view = journal.view

    def asked(self, wait: RetryWait, value: bytes, traceparent: str | None) -> None:
        verdict = wait.verdict
        name, attempts = self._attempts(verdict.tenant, verdict.agent, verdict.event_id)
        if verdict.attempt <= max(attempts.over, attempts.waiting or 0):
            return
        attempts = Attempts(
            over=verdict.attempt - 1,
            waiting=verdict.attempt,
            traceparent=traceparent,
            expires=wait.due.timestamp(),
        )
        self._journal.put("wait", name, value)
        self._journal.put("retry", name, attempts.to_bytes())

    def ended(self, tenant: str | None, agent: str, event_id: str, attempt: int, now: float) -> bool:
        """Ends the waits up to `attempt`, also one that has yet to be read. True if one was open."""
        name, attempts = self._attempts(tenant, agent, event_id)
        if attempt <= attempts.over:
            return False
        if attempts.waiting is not None:
            self._journal.put("wait", name, None)
        self._journal.put("retry", name, Attempts(over=attempt, expires=now + HORIZON).to_bytes())
        return attempts.waiting is not None

    def unanswered(self, verified: float, limit: int) -> list[Unanswered]:
        """Every event published before `verified` has its verdict, so an answer stuck in a backlog counts.

        A wait is returned again until `ended` is called for it.
        """
        crowded = self._view.sizes["wait"] > self._settings.max_pending_mb * 2**20
        found = []
        for name, body in self._view.expired("retry", float("inf") if crowded else verified, limit):
            attempts = Attempts.model_validate_json(body)
            if (wait := self._view.record("wait", name)) is None:
                self._journal.put("retry", name, None)
            else:
                found.append(Unanswered(RetryWait.model_validate_json(wait), attempts.traceparent))
        return found

    def _attempts(self, tenant: str | None, agent: str, event_id: str) -> tuple[str, Attempts]:
        name = short_hash(tenant, agent, event_id)
        body = self._view.record("retry", name)
        return name, Attempts() if body is None else Attempts.model_validate_json(body)
