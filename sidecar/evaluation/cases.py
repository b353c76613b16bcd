"""Labelled rows, each with what the chain made of it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sidecar.errors import InputError
from sidecar.evaluation.flagging import flags, was_cut_short
from sidecar.evaluation.shares import Observation, Share
from sidecar.events import AgentOutput, Verdict
from sidecar.review.settings import SAMPLE_QUEUE

_LEAST_PROBABILITY = 1e-12


def is_right(verdict: Verdict, good: bool) -> bool:
    """A row that was cut short is wrong whatever its label, so that an outage passes no gate."""
    return (
        not was_cut_short(verdict.outcome, verdict.cause) and flags(verdict.outcome, verdict.action) != good
    )


@dataclass(slots=True)
class Case:
    """`weight` is how many events it stands for. Cases of one `cluster` are not independent evidence."""

    place: str
    good: bool
    verdict: Verdict
    weight: float = 1.0
    cluster: Hashable = None

    @classmethod
    def of(cls, place: str, good: bool, verdict: Verdict, event: AgentOutput, row: Mapping[str, Any]) -> Self:
        sources = tuple(each if isinstance(each, str) else each.text for each in event.sources)
        cluster = str(row.get("group") or "") or event.conversation or (hash(sources) if sources else None)
        return cls(place, good, verdict, _weight(place, row), cluster)

    @property
    def right(self) -> bool:
        return is_right(self.verdict, self.good)


def heaviest(cases: Sequence[Case]) -> float:
    return max((case.weight for case in cases), default=1.0)


def recall(cases: Sequence[Case]) -> Share:
    """Of the bad outputs, those that the chain flags."""
    return Share((Observation(c.right, c.weight, c.cluster) for c in cases if not c.good), heaviest(cases))


def false_alarms(cases: Sequence[Case]) -> Share:
    """Of the good outputs, those that the chain flags."""
    return Share((Observation(not c.right, c.weight, c.cluster) for c in cases if c.good), heaviest(cases))


def _weight(place: str, row: Mapping[str, Any]) -> float:
    given = row.get("sample_probability")
    if given is None or given == "":
        return 1.0
    try:
        probability = float(given)
    except (TypeError, ValueError):
        probability = 0.0
    if not _LEAST_PROBABILITY <= probability <= 1:
        raise InputError(f"{place}: sample_probability must be a number above 0 and at most 1.")
    # One that was drawn and also escalated would have reached a reviewer anyway.
    return 1 / probability if (row.get("queue") or SAMPLE_QUEUE) == SAMPLE_QUEUE else 1.0
