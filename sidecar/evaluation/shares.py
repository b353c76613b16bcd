"""A share of weighted rows, with bounds that stay honest when a few rows stand for many."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from scipy.special import betaincinv


class Observation(NamedTuple):
    """One row: whether it counts toward the share, how many events it stands for, and the rows that it is like."""

    hit: bool
    weight: float = 1.0
    cluster: Hashable = None


class Share:
    """With equal weights and no clusters, its bounds are Clopper and Pearson's.

    Otherwise hits and misses are each taken as a gamma variable, as in Fay and Feuer's interval for weighted
    counts. A bound supposes one more row against it, of the weight `heaviest`: a sparse sample that holds no miss
    does not show that there is none.
    """

    def __init__(self, observations: Iterable[Observation], heaviest: float = 1.0) -> None:
        self._observations = list(observations)
        self._heaviest = heaviest
        self.rows = len(self._observations)
        self.hits = sum(each.hit for each in self._observations)
        total = sum(each.weight for each in self._observations)
        self.value = sum(each.weight for each in self._observations if each.hit) / total if total else None

    def interval(self) -> tuple[float, float]:
        """95%."""
        return self.at_least(0.025), 1 - self._bound(False, 0.025)

    def at_least(self, error: float) -> float:
        return self._bound(True, error)

    def _bound(self, side: bool, error: float) -> float:
        toward = [each.weight for each in self._observations if each.hit == side]
        against = [self._heaviest, *(each.weight for each in self._observations if each.hit != side)]
        if not toward:
            return 0.0
        effect = self._design_effect()
        scale, other = (effect * sum(w * w for w in weights) / sum(weights) for weights in (toward, against))
        beta = float(betaincinv(sum(toward) / scale, sum(against) / other, error))
        return scale * beta / (scale * beta + other * (1 - beta))

    def _design_effect(self) -> float:
        """How much wider the share's variance is, because the rows of a cluster tend to go the same way."""
        clusters, alone = defaultdict[Hashable, float](float), 0.0
        for number, (hit, weight, cluster) in enumerate(self._observations):
            residual = weight * (hit - (self.value or 0.0))
            clusters[(number,) if cluster is None else cluster] += residual
            alone += residual**2
        return max(1.0, sum(total**2 for total in clusters.values()) / alone) if alone else 1.0
