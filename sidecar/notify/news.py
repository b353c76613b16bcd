"""Decides what in verdicts and drift alerts is news."""

from collections.abc import Iterator
from math import isfinite

from sidecar.events import DriftAlert
from sidecar.events.wire import Name, Time, Wire
from sidecar.notify.digest import EXAMPLES, Example, Notice
from sidecar.notify.failures import FailureWatch
from sidecar.notify.settings import Event

News = tuple[Event, Notice]

_LONGEST = 300
_CAUSES: dict[str | None, Event] = {
    "budget": "budget",
    "judge_unavailable": "judge",
    "judge_misconfigured": "judge",
    "judge_refused": "judge",
    "bad_reply": "judge",
}


class VerdictFacts(Wire):
    """All that is read of a verdict. Its reasons may quote the agent, so they are not among the fields."""

    id: Name
    event_id: Name
    agent: Name
    tenant: Name | None = None
    time: Time
    outcome: str
    action: str
    cause: Name | None = None
    decided_by: str | None = None
    queue: str | None = None
    supersedes: str | None = None
    scope: Name = "turn"
    failure_kind: str | None = None


def of_verdict(verdict: VerdictFacts, failures: FailureWatch, time: float) -> Iterator[News]:
    def notice(kind: str, **about: str | None) -> Notice:
        example = Example(event_id=verdict.event_id, verdict_id=verdict.id)
        names = _names(agent=verdict.agent, **about)
        return Notice(type=kind, about=names, first=time, last=time, examples=[example])

    if verdict.action == "escalate":
        why = verdict.failure_kind or verdict.cause or verdict.decided_by
        queue = verdict.queue or "default"
        yield "escalation", notice("escalated", tenant=verdict.tenant, queue=queue, why=why)
    # A verdict that supersedes another is about an event which has been counted.
    if verdict.supersedes or verdict.outcome == "skipped":
        return
    if event := _CAUSES.get(verdict.cause):
        yield event, notice("unverified", tenant=verdict.tenant, cause=verdict.cause)
    kind = verdict.failure_kind and verdict.failure_kind[:_LONGEST]
    if found := failures.count(verdict.agent, verdict.scope, kind, verdict.time.timestamp()):
        failure = notice(found[0], failure_kind=kind)
        failure.facts = found[1]
        yield "new_failure", failure


def of_drift(alert: DriftAlert, time: float) -> Iterator[News]:
    if not (isfinite(alert.before) and isfinite(alert.after)):
        raise ValueError("JSON can store only finite numbers")
    notice = Notice(
        type="drifted",
        about=_names(stream=alert.stream, signal=alert.signal),
        facts={"summary": alert.summary[:_LONGEST], "before": alert.before, "after": alert.after},
        first=time,
        last=time,
        examples=[Example(event_id=event_id[:512]) for event_id in alert.examples[:EXAMPLES]],
    )
    yield "drift", notice


def _names(**names: str | None) -> dict[str, str]:
    return {role: name[:_LONGEST] for role, name in names.items() if name is not None}
