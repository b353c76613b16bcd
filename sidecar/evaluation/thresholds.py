"""The threshold of a stage at which its chain keeps a wanted recall, also on rows that it was not chosen from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, inf, log
from typing import NamedTuple

import yaml

from sidecar.chain.chain import Chain
from sidecar.chain.groups import Group, Preset
from sidecar.chain.stage import Stage
from sidecar.evaluation.cases import Case, heaviest
from sidecar.evaluation.flagging import flags, was_cut_short
from sidecar.evaluation.shares import Observation, Share
from sidecar.events import StageResult

USUAL_RECALL = 0.9
# The promise is for the next rows, which vary as much as these do. That widens the margin of a 95% bound by the
# root of 2, which makes it a 99% bound. Half of that error is kept back, as the next rows may be fewer.
_ERROR = 0.005
_STEPS = 10_000


class Scored(NamedTuple):
    """A threshold above `score` flags the case. That is -inf if any would, and inf if none would."""

    case: Case
    score: float


def at(rows: Sequence[Scored], threshold: float, good: bool | None) -> Share:
    """The share of the good rows, the bad ones or all that the threshold flags."""
    observations = (
        Observation(score < threshold, case.weight, case.cluster)
        for case, score in rows
        if good in (None, case.good)
    )
    return Share(observations, heaviest([case for case, _ in rows]))


def lowest_threshold(rows: Sequence[Scored], wanted: float) -> float | None:
    """None if no threshold up to 1 is sure to have that recall."""
    above = {floor(round(score * _STEPS, 6)) + 1 for case, score in rows if not case.good and 0 <= score < 1}
    candidates = [step / _STEPS for step in sorted({0, *above})]
    found = bisect_left(candidates, True, key=lambda each: at(rows, each, False).at_least(_ERROR) >= wanted)
    return candidates[found] if found < len(candidates) else None


def least_bad_rows(wanted: float) -> float:
    """So many of equal weight, all caught, are just enough."""
    return inf if wanted >= 1 else ceil(log(_ERROR) / log(wanted)) if wanted > 0 else 1


@dataclass(frozen=True)
class Tunable:
    """A stage with a `threshold`. `written` is what the config names: the stage, or the preset that it is in."""

    chain: Chain
    label: str
    stage: Stage
    written: Stage

    @property
    def threshold(self) -> float:
        return float(self.stage.threshold)  # type: ignore[attr-defined]

    @property
    def strictest(self) -> Stage | None:
        """The stage that has to score the rows again, where this one stops looking once its threshold is met."""
        return self.stage.model_copy(update={"threshold": 1.0}) if self.stage.kind == "similarity" else None

    def result(self, case: Case) -> StageResult | None:
        return next((e for e in case.verdict.stages if e.stage == self.label and e.parent is None), None)

    def scored(self, case: Case, again: StageResult | None = None) -> Scored:
        """The other stages stay as they are. One that a failure kept from running is taken to pass."""
        verdict, own = case.verdict, self.result(case)
        if was_cut_short(verdict.outcome, verdict.cause):
            return Scored(case, -inf if case.good else inf)
        objecting = ("fail",) if self._accepts_doubt else ("fail", "uncertain")
        others = [e for e in verdict.stages if e is not own and e.parent is None and e.outcome in objecting]
        result = again or own
        if own is None or result is None or result.score is None or result.outcome == "not_applicable":
            return Scored(case, -inf if flags(verdict.outcome, verdict.action) else inf)
        for_another_reason = own.outcome in objecting and (own.score or 0) >= self.threshold
        return Scored(case, -inf if others or for_another_reason else result.score)

    def line(self, threshold: float) -> str:
        """For the chain's `stages`, with the options that the stage already has."""
        options = self.written.model_dump(mode="json", exclude_unset=True) | {"threshold": threshold}
        fail_below = getattr(self.written, "fail_below", None)
        if fail_below is not None and (fail_below > threshold or self._accepts_doubt):
            options["fail_below"] = threshold
        flow = yaml.safe_dump(options, default_flow_style=True, sort_keys=False, width=2**30)
        return f"- {self.written.kind}: {flow.strip()}"

    @property
    def _accepts_doubt(self) -> bool:
        return self.chain.policies["uncertain"][0].move == "accept"


def tunables(chain: Chain) -> Iterator[Tunable]:
    """Not the tiers of a cascade, which learns its own threshold."""

    def among(stages: Sequence[Stage], preset: Stage | None) -> Iterator[Tunable]:
        for stage in stages:
            if isinstance(stage, Group):
                yield from among(stage.nested(), stage if isinstance(stage, Preset) else preset)
            elif hasattr(stage, "threshold") and hasattr(written := preset or stage, "threshold"):
                yield Tunable(chain, chain.step(stage).label, stage, written)

    return among(chain.settings.stages, None)
