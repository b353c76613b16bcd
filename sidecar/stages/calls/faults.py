"""What the checks of calls find, and the result that it makes."""

from collections.abc import Sequence
from typing import NamedTuple

from sidecar.events import Finding, StageResult
from sidecar.stages.rules.parts import MAX_FINDINGS
from sidecar.text.reports import Report


class Fault(NamedTuple):
    """A finding, with the words for it."""

    finding: Finding
    reason: str
    proven: bool = True


def result_of(faults: Sequence[Fault]) -> StageResult:
    """`fail` if any fault is proven, and otherwise `uncertain`."""
    faults = sorted(faults, key=lambda fault: not fault.proven)
    first = faults[0]
    more = f", and {len(faults) - 1} more" if len(faults) > 1 else ""
    return StageResult(
        outcome="fail" if first.proven else "uncertain",
        score=0.0 if first.proven else 0.5,
        reason=f"{first.reason}{more}.",
        findings=[fault.finding for fault in faults[:MAX_FINDINGS]],
        details={"reasons": [f"{fault.reason}." for fault in faults[:MAX_FINDINGS]]} if more else {},
    )


def at_report(kind: str, path: str, report: Report, subject: str) -> Finding:
    return Finding(kind=kind, path=path, start=report.start, end=report.end, subject=subject)
