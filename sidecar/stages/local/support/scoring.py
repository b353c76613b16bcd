"""Has the model read an output's claims, the most suspect first, and stops at the one that settles the outcome."""

from typing import NamedTuple

from sidecar.models.batching import Queued
from sidecar.models.nli import Inference, Nli
from sidecar.stages.local.support.cases import Case
from sidecar.stages.local.support.combination import all_signals, fitted

_UNREAD = Inference(entailment=0.5, contradiction=0.5)


class Scored(NamedTuple):
    """A claim, with the chance that it is supported."""

    case: Case
    score: float
    contradicted: bool = False


async def score(
    cases: list[Case], nli: Nli, english: bool, stop_below: float, queued: Queued
) -> list[Scored]:
    """The cases that were scored, in their order: all of them, unless one is below `stop_below`."""
    fit = fitted()
    probe = fit.probe if english and nli.weights == fit.model_weights else None
    combination = fit.with_probe if probe else fit.with_words if english else fit.model_only
    scored = {at: Scored(case, case.ceiling) for at, case in enumerate(cases) if case.premise is None}
    pairs = {at: (case.premise, case.statement.text) for at, case in enumerate(cases) if case.premise}
    suspicion = {at: combination.doubt(all_signals(cases[at].signals, _UNREAD), len(cases)) for at in pairs}
    for done, at in enumerate(sorted(pairs, key=lambda at: -suspicion[at])):
        [inference] = await nli.infer([pairs[at]], queued, probe, ahead=done > 0)
        chance = combination.score(all_signals(cases[at].signals, inference), len(cases))
        scored[at] = Scored(
            cases[at], min(round(chance, 4), cases[at].ceiling), inference.contradiction > 0.5
        )
        if scored[at].score < stop_below:
            break
    return [scored[at] for at in sorted(scored)]
