"""How the outcomes of stages make the outcome of a verdict."""

from collections.abc import Iterable

from sidecar.events import StageResult
from sidecar.events.verdict import Outcome

DISMISSED = "dismissed"
"""The key in `details` of a pass that only says that the stage's finding was wrong."""

_RANK = {"fail": 5, "error": 4, "uncertain": 3, "pass": 2, "skipped": 1, "not_applicable": 0}

OUTCOMES: dict[str, Outcome] = {
    "fail": "fail",
    "error": "unverified",
    "uncertain": "uncertain",
    "pass": "pass",
    "not_applicable": "unverified",
    "skipped": "unverified",
}


def deciding(results: Iterable[StageResult]) -> StageResult:
    """The first of the gravest results, or the last that passed."""
    gravest, rank = None, -1
    for result in results:
        if (its := _RANK[result.outcome]) > rank or its == rank == _RANK["pass"]:
            gravest, rank = result, its
    assert gravest is not None
    return gravest


def cause(result: StageResult) -> str:
    """Why the verdict that this result decides is `unverified`, as one word."""
    if result.outcome == "error":
        return str(result.details.get("code", "error"))
    return "unchecked" if result.outcome == "skipped" else "not_applicable"


def vouches(result: StageResult) -> bool:
    """Whether the result is the stage's own word on the whole event."""
    return result.details.keys().isdisjoint(("unchecked", DISMISSED))
