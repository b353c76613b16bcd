"""How well each stage tells good outputs from bad ones."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from sidecar.errors import InputError
from sidecar.events import NO_USAGE, StageResult, Usage, Verdict
from sidecar.masking import scrub

GOOD = ("true", "1", "pass", "good", "yes", "correct", "supported", "faithful", "consistent", "approve")
BAD = (
    "false",
    "0",
    "fail",
    "bad",
    "no",
    "incorrect",
    "unsupported",
    "hallucinated",
    "inconsistent",
    "reject",
)

DECISIONS = {"pass": 1.0, "uncertain": 0.5, "fail": 0.0}
"""The score of a stage that gives none."""


def is_good(label: Any) -> bool | None:
    """None for a row left unlabelled."""
    word = "" if label is None else str(label).strip().lower()
    word = {"1.0": "1", "0.0": "0"}.get(word, word)
    if word and word not in GOOD + BAD:
        raise InputError(
            f"The label {scrub(str(label))[:40]!r} is not known. A good output is one of: {', '.join(GOOD)}. "
            f"A bad one is one of: {', '.join(BAD)}."
        )
    return word in GOOD if word else None


def auroc(good: Counter[float], bad: Counter[float]) -> float | None:
    """The chance that a good output scores above a bad one, with a tie as half. It needs some of each."""
    if not (good and bad):
        return None
    above, below = 0.0, 0
    for score in sorted(good.keys() | bad.keys()):
        above += good[score] * (below + bad[score] / 2)
        below += bad[score]
    return above / (good.total() * bad.total())


@dataclass
class StageRecord:
    """What one stage said of good and of bad outputs, and what that cost."""

    outcomes: Counter[tuple[bool, str]] = field(default_factory=Counter)
    scores: dict[bool, Counter[float]] = field(default_factory=lambda: {True: Counter(), False: Counter()})
    usage: Usage = field(default_factory=lambda: NO_USAGE)

    def add(self, good: bool, outcome: str, score: float | None, usage: Usage) -> None:
        self.outcomes[good, outcome if outcome in DECISIONS else "unchecked"] += 1
        self.usage += usage
        if score is not None:
            self.scores[good][score] += 1

    @property
    def auroc(self) -> float | None:
        return auroc(self.scores[True], self.scores[False])


class Scoreboard:
    """A record for each stage, and one for whole verdicts."""

    def __init__(self) -> None:
        self.stages: dict[str, StageRecord] = defaultdict(StageRecord)
        self.overall = StageRecord()
        self.unlabelled = 0

    def add(self, label: Any, verdict: Verdict) -> None:
        good = is_good(label)
        if good is None:
            self.unlabelled += 1
            return
        for result in verdict.stages:
            name = f"{result.parent}/{result.stage}" if result.parent else result.stage
            self.stages[name].add(good, result.outcome, _score(result), result.usage)
        overall = None
        if verdict.outcome in DECISIONS:
            # Stages have scales of their own, so the outcome orders verdicts first, and the lowest score
            # next.
            scores = [_score(result) for result in verdict.stages if result.parent is None]
            lowest = min((score for score in scores if score is not None), default=0.0)
            overall = 4 * DECISIONS[verdict.outcome] + lowest
        self.overall.add(good, verdict.outcome, overall, verdict.usage)


def _score(result: StageResult) -> float | None:
    if result.outcome not in DECISIONS:
        return None
    return DECISIONS[result.outcome] if result.score is None else result.score
