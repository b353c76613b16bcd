"""Turns a claim's signals into its chance of being supported. `benchmarks.fit_entailment` fits the weights."""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

import numpy as np
from pydantic import BaseModel

from sidecar.models.nli import Inference, Probe
from sidecar.models.recent import digest

_SUREST = 0.999
_MOST_ALLOWED_FOR = 12


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


def all_signals(cheap: Mapping[str, float], inference: Inference) -> dict[str, float]:
    return {
        **cheap,
        "entailment": log_odds(inference.entailment),
        "contradiction": log_odds(inference.contradiction),
        "probe": inference.probed,
    }


def allowance(claims: int) -> float:
    """The worst of many sound claims looks worse than the worst of few. Capped, so padding hides nothing."""
    return 0.5 * math.log(min(claims, _MOST_ALLOWED_FOR))


class Combination(BaseModel):
    """A logistic model of one claim's doubt, and the line that maps an output's worst doubt to log-odds."""

    weights: dict[str, float]
    slope: float
    intercept: float

    def doubt(self, signals: Mapping[str, float], claims: int) -> float:
        return sum(weight * signals[name] for name, weight in self.weights.items()) - allowance(claims)

    def chance(self, doubt: float) -> float:
        return 1 / (1 + math.exp(min(50.0, self.slope * doubt + self.intercept)))

    def score(self, signals: Mapping[str, float], claims: int) -> float:
        return self.chance(self.doubt(signals, claims))


class Fitted(BaseModel):
    """All that weights.json holds."""

    version: Literal[1] = 1
    model_weights: str
    """The hash of the one model whose token states the probe can read."""
    with_probe: Combination
    with_words: Combination
    """For any other model, on English."""
    model_only: Combination
    """For other languages, where the word signals do not hold."""
    probe_bias: float
    probe_weights: list[float]

    @cached_property
    def probe(self) -> Probe:
        name = digest(self.model_dump_json()).hex()
        return Probe(name, np.array(self.probe_weights, np.float32), self.probe_bias)


@cache
def fitted() -> Fitted:
    return Fitted.model_validate_json(files(__package__).joinpath("weights.json").read_bytes())
