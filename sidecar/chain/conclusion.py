"""What a run's results say about the event, as the fields of its verdict."""

from typing import Any

from sidecar import masking
from sidecar.chain.failure_kind import failure_kind
from sidecar.chain.outcome import OUTCOMES, cause
from sidecar.chain.run import Run
from sidecar.events import StageResult
from sidecar.events.reading import evidence_dropped
from sidecar.events.results import objections, unchecked
from sidecar.events.turns import WHOLE


def conclusion(run: Run, result: StageResult) -> dict[str, Any]:
    """`result` is the deciding one. Only a pass gets its action here: any other comes from a policy."""
    entries, incomplete, outcome = run.entries, run.event.incomplete, OUTCOMES[result.outcome]
    if shares := run.chain.shares:
        for entry in entries:
            if entry.stage in shares and entry.outcome != "skipped":
                entry.details = {**entry.details, "sample": shares[entry.stage]}
    if WHOLE in run.event.metadata and evidence_dropped(run.event):
        for entry in entries:
            if entry.outcome not in ("skipped", "error"):
                entry.details = {"unchecked": "Part of the conversation was left out.", **entry.details}
    left = unchecked(entries)
    fields: dict[str, Any] = {
        "outcome": outcome,
        "decided_by": result.stage,
        "unchecked": [entry.stage for entry in left] if left else [],
    }
    if outcome == "pass" and not incomplete:
        reason = (
            len(entries) == 1 and result.reason
        ) or f"Every stage that {'ran' if left else 'applied'} passed."
        fields["action"], fields["reason"] = "accept", reason + not_checked(left) if left else reason
        return fields
    reason = result.reason or f"The stage {result.stage} gave {result.outcome}."
    objection: StageResult | None = result
    if incomplete and outcome != "fail":
        reason = f"The event is incomplete: {masking.scrub(incomplete)}"
        fields |= {"outcome": "unverified", "cause": "incomplete", "decided_by": None}
    elif outcome == "unverified":
        fields["cause"] = cause(result)
        if result.outcome == "skipped":
            reason = f"No stage ran.{not_checked(left)}"
        elif result.outcome == "not_applicable":
            reason = f"No stage applied. {result.reason}".strip()
    elif outcome == "uncertain":
        reason += not_checked(left)
    if fields["outcome"] == "unverified" and (objection := next(iter(objections(entries)), None)):
        reason = f"{reason.rstrip('.')}. A doubt of {objection.stage} stands: {objection.reason}"
    kind = objection and failure_kind(objection, judged=objection.stage not in run.chain.free)
    return {**fields, "reason": reason, "failure_kind": kind}


def not_checked(left: list[StageResult]) -> str:
    """Sentences to add to a reason."""
    return "".join(
        f" Not checked by {entry.stage}: {str(entry.details.get('unchecked') or entry.reason).rstrip('.')}."
        for entry in left
    )
