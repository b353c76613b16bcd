"""Thresholds that keep a promise of recall, from the scores of a random sample of failures.

If the top share `q` of failures score above some value, the number in a sample of `n` that do is binomial.
So the sample's (k+1)-th highest score lets through more than `q` with probability P(Binomial(n, q) <= k),
whatever the scores' distribution. Refits follow a fixed schedule, whose errors add up to 5%.
"""

from functools import lru_cache
from math import ceil, exp, log1p
from typing import NamedTuple

ERROR = 0.05
LAST_DOUBLING = 4
"""The sample doubles this many times. Each later refit takes a fresh one of that size."""

_FIRST_ERROR = 0.04
_FIRST_MISSES = 4


class Fit(NamedTuple):
    """A point at which the threshold is set anew from the failures seen so far."""

    failures: int
    """The size of the sample that it waits for."""
    misses: int
    """How many of them may score above the threshold."""


@lru_cache(maxsize=256)
def fit(number: int, passable: float) -> Fit:
    """The fit with this number, from 0, for a threshold that may pass a share `passable` of failures."""
    # Sizes just large enough for their count of misses waste none of the error.
    misses = (_FIRST_MISSES + 1) * 2 ** min(number, LAST_DOUBLING) - 1
    error = (ERROR - _FIRST_ERROR) / (number * (number + 1)) if number else _FIRST_ERROR
    failures = ceil(misses / passable)
    while binomial_cdf(misses, failures, passable) > error:
        failures += 1 + failures // 500
    return Fit(failures, misses)


def binomial_cdf(most: int, trials: int, chance: float) -> float:
    term = total = exp(trials * log1p(-chance))
    for count in range(most):
        term *= (trials - count) / (count + 1) * chance / (1 - chance)
        total += term
    return total
