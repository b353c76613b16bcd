"""Whether two windows of a file differ, by shuffling whole conversations between them."""

from typing import NamedTuple

import numpy as np

from sidecar.drift.arrays import Array
from sidecar.drift.detectors import Floats

_MOST_BUNDLES = 100
_FIRST_SHUFFLES, _ALL_SHUFFLES = 400, 20_000
_FEW = 4


class Sample(NamedTuple):
    """The values of one signal in one window."""

    values: Floats
    """A row for each turn: one number, a one-hot label, or an embedding."""
    units: Array
    """Turns with one number here move together."""


class Difference(NamedTuple):
    """How far apart two windows are, and how likely that is by chance."""

    p_value: float
    seen: float
    """The squared distance between the two means."""
    chance: float
    """The same, on average over the shuffles."""


def bundle(sample: Sample, most: int = _MOST_BUNDLES) -> tuple[Floats, Floats]:
    """Sums and sizes. Bundling conversations bounds the cost, and keeps the test exact."""
    index = np.unique(sample.units, return_inverse=True)[1] % most
    columns = sample.values.reshape(len(index), -1).T
    return np.stack([np.bincount(index, column) for column in columns], axis=1), np.bincount(index).astype(
        np.float64
    )


def difference(first: Sample, second: Sample) -> Difference:
    """Seeded, so a file always gives the same result."""
    (sums, sizes), (other_sums, other_sizes) = bundle(first), bundle(second)
    chosen = np.arange(len(sizes) + len(other_sizes)) < len(sizes)
    sums, sizes = np.concatenate([sums, other_sums]), np.concatenate([sizes, other_sizes])
    centred = sums - np.outer(sizes, sums.sum(axis=0) / sizes.sum())

    def distances(firsts: Array) -> Floats:
        size = firsts @ sizes
        squares: Floats = ((firsts @ centred) ** 2).sum(axis=1) * (1 / size + 1 / (sizes.sum() - size)) ** 2
        return squares

    seen, chance = distances(chosen[None])[0], np.random.default_rng(0)
    for shuffles in (_FIRST_SHUFFLES, _ALL_SHUFFLES):
        shuffled = distances(chance.permuted(np.tile(chosen, (shuffles, 1)), axis=1))
        as_far = int((shuffled >= seen * (1 - 1e-9) - 1e-15).sum())
        if as_far > _FEW:
            break
    return Difference((as_far + 1) / (shuffles + 1), float(seen), float(shuffled.mean()))
