"""Simulated streams through a cascade's own routing and learning, with no stages around them."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from sidecar.stages.cascade.calibration import Calibration, Promise
from sidecar.stages.cascade.route import route


def stream(seed, events, failure_rate, *aurocs):
    """Whether each event fails, and its scores: one independent cheap tier for each AUROC."""
    random = np.random.default_rng(seed)
    failed = random.random(events) < failure_rate
    gaps = np.array([2**0.5 * NormalDist().inv_cdf(auroc) for auroc in aurocs])
    odds = random.normal(size=(events, len(gaps))) + np.outer(~failed, gaps) - gaps / 2
    return failed, 1 / (1 + np.exp(-odds))


@dataclass
class Outcome:
    failed: np.ndarray
    passed_cheaply: np.ndarray
    fallbacks: list[int]

    @property
    def recall(self):
        return 1 - (self.failed & self.passed_cheaply).sum() / self.failed.sum()

    @property
    def saved(self):
        return self.passed_cheaply.mean()


def run(failed, scores, recall=0.9, seed=0):
    """`scores` is an array with a row for each event, or a list of what `scores_of` gives."""
    promise, calibration = Promise(recall, 0.05), Calibration()
    sliced = np.random.default_rng([seed, 1]).random(len(failed)) < promise.slice
    rows = list(map(tuple, scores.tolist())) if isinstance(scores, np.ndarray) else scores
    tiers = max(len(row) for row in rows[:1000] if row)
    cheaply, fallbacks = [], []
    for place, (fails, row, in_slice) in enumerate(zip(failed.tolist(), rows, sliced.tolist(), strict=True)):
        way = route(calibration, row, in_slice)
        cheaply.append(way.why == "safe")
        if way.why != "safe" and (fails or tiers > 1):
            calibration = calibration.after(way.observation("", fails), promise, tiers)
            if calibration.epoch > len(fallbacks):
                fallbacks.append(place)
    return Outcome(failed, np.array(cheaply), fallbacks)


def best_saving(failed, score, recall=0.9):
    """The share of events above the lowest threshold that, in hindsight, keeps the recall."""
    highest = np.sort(score[failed])[::-1]
    return (score > highest[int(len(highest) * (1 - recall) + 1e-9)]).mean()
