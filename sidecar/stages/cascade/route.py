"""Whether the cheap tiers of a cascade with `recall` may pass an event."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sidecar.chain.outcome import vouches
from sidecar.events import StageResult
from sidecar.stages.cascade.calibration import Calibration, Observation
from sidecar.stages.cascade.combine import Scores

Why = Literal["safe", "learning", "fallback", "slice", "unwatched", "doubt"]

_WITHOUT_SCORE = {"pass": 1.0, "uncertain": 0.5}


class Route(NamedTuple):
    """Why one event does or does not go on to a cascade's last stage."""

    why: Why
    score: float | None
    scores: Scores | None
    epoch: int
    sliced: bool

    def observation(self, event_id: str, failed: bool) -> Observation:
        return Observation(self.epoch, event_id, self.scores, failed, self.sliced, self.why != "doubt")


def scores_of(results: Sequence[StageResult]) -> Scores | None:
    """None if a tier failed, erred or read only a part, or none applied: no score makes up for that."""
    if any(result.outcome in ("fail", "error") or not vouches(result) for result in results):
        return None
    scores = tuple(
        result.score if result.score is not None and result.outcome in _WITHOUT_SCORE
        else _WITHOUT_SCORE.get(result.outcome)
        for result in results
    )  # fmt: skip
    return None if all(score is None for score in scores) else scores


def route(calibration: Calibration, scores: Scores | None, sliced: bool, watched: bool = True) -> Route:
    score = calibration.score(scores)
    why: Why
    if calibration.threshold is None or score is None:
        why = "fallback" if calibration.epoch else "learning"
    elif sliced:
        why = "slice"
    elif not watched:
        why = "unwatched"
    else:
        why = "safe" if score > calibration.threshold else "doubt"
    return Route(why, score, scores, calibration.epoch, sliced)
