"""What a verdict's entries leave open: the stages that did not look, and the objections that stand."""

from collections.abc import Iterable, Sequence

from sidecar.events.verdict import StageResult

_PASS = vars(StageResult(outcome="pass", score=1.0))
_result = StageResult.of_all


def passed(reason: str) -> StageResult:
    """A rule's pass. Most events get several, and to validate one takes as long as most rules do."""
    fields = _PASS.copy()
    fields["reason"], fields["findings"], fields["details"] = reason, [], {}
    return _result(fields)


def left_unchecked(result: StageResult) -> bool:
    """A stage that could check only a part says why in `details["unchecked"]`."""
    return result.outcome in ("skipped", "error") or "unchecked" in result.details


def unchecked(entries: Iterable[StageResult]) -> list[StageResult]:
    """The chain's own stages that left something unlooked at. A stage answers for those nested in it."""
    return [entry for entry in entries if entry.parent is None and left_unchecked(entry)]


def objections(entries: Sequence[StageResult]) -> list[StageResult]:
    """The failures and doubts that stand. A nested one does if the stage that was to weigh it could not."""
    heard = {None, *(entry.stage for entry in entries if entry.outcome == "error")}
    return [entry for entry in entries if entry.outcome in ("fail", "uncertain") and entry.parent in heard]
