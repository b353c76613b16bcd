"""What a cascade has learned, and how an answer of its last stage changes that."""

from typing import NamedTuple

from pydantic import Field

from sidecar.events.wire import Wire
from sidecar.stages.cascade import bound, combine, watch
from sidecar.stages.cascade.combine import Scores

NEVER = -1.0
"""The score of an event that no threshold passes."""

_TRAINING_FAILURES = 30
_TRAINING_PASSES = 200
_EXAMPLES = 5
_MOST_PASSABLE = 0.9


class Promise(NamedTuple):
    """The share of failures that a cascade must catch, and the share of events that it spot-checks."""

    recall: float
    slice: float

    @property
    def passable(self) -> float:
        """The share of failures that may score above the threshold. The slice still catches some of them."""
        return min(_MOST_PASSABLE, (1 - self.recall) / (1 - self.slice))


class Observation(NamedTuple):
    """The last stage's answer on one event, beside what the cheap tiers made of it."""

    epoch: int
    event_id: str
    scores: Scores | None
    """None when the cheap tiers could not have passed it."""
    failed: bool
    sliced: bool
    blind: bool
    """It went to the last stage whatever its scores, so it is a fair sample."""


class Fallback(Wire):
    """Why a cascade gave up its threshold, and went back to asking its last stage."""

    failures: int
    """How many the last stage found under the threshold that was given up."""
    recall: float
    """An estimate over the failures that raised the alarm."""
    examples: list[str]


class Calibration(Wire):
    """A cascade's threshold for passing events cheaply, and the evidence behind it."""

    epoch: int = 0
    """How often it has fallen back, and started afresh."""
    fallback: Fallback | None = None
    threshold: float | None = None
    """Scores above it pass. None until the evidence suffices."""
    fits: int = 0
    failures: int = 0
    """The size of the sample for the next fit."""
    highest: list[float] = Field(default_factory=list)
    """That sample's highest scores, in falling order."""
    weights: tuple[float, ...] | None = None
    training_passes: list[Scores] = Field(default_factory=list)
    training_failures: list[Scores] = Field(default_factory=list)
    sums: tuple[float, ...] = watch.START
    watched: int = 0
    missed: list[tuple[int, str]] = Field(default_factory=list)
    """The latest failures in the slice that would have passed: `watched` at the time, and the event's id."""

    def score(self, scores: Scores | None) -> float | None:
        """None while it has yet to learn how to combine them."""
        if scores is None:
            return NEVER
        if len(scores) == 1:
            return scores[0]
        return None if self.weights is None else combine.combined(self.weights, scores)

    def needs(self, seen: Observation) -> bool:
        training = self.score(seen.scores) is None and len(self.training_passes) < _TRAINING_PASSES
        return seen.epoch == self.epoch and (seen.failed or training)

    def after(self, seen: Observation, promise: Promise, tiers: int) -> "Calibration":
        if not self.needs(seen):
            return self
        score = self.score(seen.scores)
        if score is None or (tiers > 1 and self.weights is None):
            return self._trained(seen)
        calibration = self._watching(seen, score, promise)
        return (
            calibration._sampled(score, promise)
            if seen.blind and calibration.epoch == self.epoch
            else calibration
        )

    def _trained(self, seen: Observation) -> "Calibration":
        """The weights are then frozen, and the threshold comes from failures that they were not fitted to."""
        if seen.scores is None:
            return self
        if not seen.failed:
            return self.model_copy(update={"training_passes": [*self.training_passes, seen.scores]})
        failures = [*self.training_failures, seen.scores]
        if len(failures) < _TRAINING_FAILURES:
            return self.model_copy(update={"training_failures": failures})
        weights = combine.train(self.training_passes, failures)
        return self.model_copy(update={"weights": weights, "training_passes": [], "training_failures": []})

    def _sampled(self, score: float, promise: Promise) -> "Calibration":
        kept = bound.fit(bound.LAST_DOUBLING, promise.passable).misses + 1
        highest = sorted([*self.highest, score], reverse=True)[:kept]
        changes: dict[str, object] = {"failures": self.failures + 1, "highest": highest}
        fit = bound.fit(self.fits, promise.passable)
        if self.failures + 1 >= fit.failures:
            changes |= {"threshold": highest[fit.misses], "fits": self.fits + 1}
            if self.fits >= bound.LAST_DOUBLING:
                changes |= {"failures": 0, "highest": []}
        return self.model_copy(update=changes)

    def _watching(self, seen: Observation, score: float, promise: Promise) -> "Calibration":
        # Outside the slice, a failure above the threshold was sent on before that was set.
        if self.threshold is None or (score > self.threshold and not seen.sliced):
            return self
        above, watched = score > self.threshold, self.watched + 1
        sums = watch.update(self.sums, above, promise.passable, promise.slice)
        missed = [*self.missed, (watched, seen.event_id)][-_EXAMPLES:] if above else self.missed
        if not (above and watch.alarmed(sums)):
            return self.model_copy(update={"sums": sums, "watched": watched, "missed": missed})
        recent = missed[-3:]
        found = watched - recent[0][0] + 1
        recall = found / (found - len(recent) + len(recent) / promise.slice)
        fallback = Fallback(failures=watched, recall=round(recall, 3), examples=[id for _, id in missed])
        return Calibration(epoch=self.epoch + 1, fallback=fallback)
