"""Whose events reach a cascade's last stage. Its promise rests on a slice that is really checked."""

from collections import OrderedDict

from sidecar.events import AgentOutput, StageResult

_MOST_OWNERS = 50_000
_THE_EVENTS_FAULT = ("no_evidence", "too_long")
_MOST_PACED = 100
"""Pacing thins out the slice and the doubts alike, which does no harm until it lets next to nothing by."""


class Reach:
    """Budgets run out for one tenant or agent at a time, so each must have had an answer of its own."""

    def __init__(self) -> None:
        self._paced_since_answer: OrderedDict[tuple[str | None, str], int] = OrderedDict()

    def watched(self, event: AgentOutput) -> bool:
        return (event.tenant, event.agent) in self._paced_since_answer

    def note(self, event: AgentOutput, last: StageResult) -> bool:
        """Takes the last stage's result. True if the event's owner was watched, and is no longer."""
        owner = event.tenant, event.agent
        if last.outcome in ("not_applicable", "skipped") or last.details.get("code") in _THE_EVENTS_FAULT:
            return False
        paced = self._paced_since_answer.pop(owner, None)
        if last.outcome != "error":
            self._paced_since_answer[owner] = 0
            if len(self._paced_since_answer) > _MOST_OWNERS:
                self._paced_since_answer.popitem(last=False)
        elif paced is not None and paced < _MOST_PACED and last.details.get("code") == "paced":
            self._paced_since_answer[owner] = paced + 1
        return paced is not None and not self.watched(event)
