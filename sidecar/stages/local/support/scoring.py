"""Has the model read an output's claims, the most suspect first, and stops once the outcome is settled."""

from typing import NamedTuple

from sidecar.models.batching import Queued
from sidecar.models.nli import Inference, Nli
from sidecar.stages.local.support.cases import Case
from sidecar.stages.local.support.combination import all_signals, fitted

_UNREAD = Inference(entailment=0.5, contradiction=0.5)
# With the probe, reading a claim added less doubt than this for nine claims in ten of the tuning groups.
_MOST_ADDED = 3.5


class Scored(NamedTuple):
    """A claim, with the chance that it is supported."""

    case: Case
    score: float
    contradicted: bool = False


class Stops(NamedTuple):
    """The scores below which an output is in doubt, and fails. With zeros, every claim is read."""

    doubt: float = 0.0
    failure: float = 0.0


async def score(cases: list[Case], nli: Nli, english: bool, stops: Stops, queued: Queued) -> list[Scored]:
    """The cases that were scored, in their order: all of them, unless one is below `stops.doubt`."""
    fit = fitted()
    probe = fit.probe if english and nli.weights == fit.model_weights else None
    combination = fit.with_probe if probe else fit.with_words if english else fit.model_only
    scored = {at: Scored(case, case.ceiling) for at, case in enumerate(cases) if case.premise is None}
    pairs = {at: (case.premise, case.statement.text) for at, case in enumerate(cases) if case.premise}
    suspicion = {at: combination.doubt(all_signals(cases[at].signals, _UNREAD), len(cases)) for at in pairs}
    worst = 1.0
    for done, at in enumerate(sorted(pairs, key=lambda at: -suspicion[at])):
        lowest_likely = combination.chance(suspicion[at] + _MOST_ADDED) if probe else 0.0
        if worst < stops.failure or worst < min(stops.doubt, lowest_likely):
            break
        [inference] = await nli.infer([pairs[at]], queued, probe, ahead=done > 0)
        chance = combination.score(all_signals(cases[at].signals, inference), len(cases))
        scored[at] = Scored(
            cases[at], min(round(chance, 4), cases[at].ceiling), inference.contradiction > 0.5
        )
        worst = min(worst, scored[at].score)
    return [scored[at] for at in sorted(scored)]
