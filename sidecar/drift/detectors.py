"""Sequential tests of many rates at once.

Each rate has a band around its reference, and bets that it has left the band upward or downward by a small, a medium
and a large step. A bet is a Shiryaev-Roberts e-detector (Shin, Ramdas and Rinaldo, "E-detectors"): it stakes its part
of the false-alarm allowance on every block and multiplies its wealth by the block's likelihood ratio. While the rate
stays in the band, wealth does not grow in expectation, so the expected number of times that it reaches 1 is at most the
sum of the stakes.

Rates are compared as angles, 2 asin(√p). An angle's standard error is 1/√n at any rate, and the difference of two is
Cohen's h.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecar.drift.arrays import Array

Floats = NDArray[np.floating[Any]]

_SIDES = np.array([1, -1]).reshape(2, 1, 1)
_STEPS = np.array([1.0, 1.8, 4.2]).reshape(1, 3, 1)
_BETS = (2, 3)
_ERRORS = 1.65
_EDGE = 0.02
_LOG_LIMIT = 50
# No signal has this many bets, so below it none can have a wealth of 1 in all.
_WORTH_A_LOOK = 1 / 128

REFERENCE, HELD, FRESH, SLOT = range(4)


def angle(rate: Any) -> Any:
    return 2 * np.arcsin(np.sqrt(np.clip(rate, 0, 1)))


def _rate(angles: Floats) -> Floats:
    return np.sin(np.clip(angles, _EDGE, np.pi - _EDGE) / 2) ** 2


@dataclass
class Level:
    """A signal over a stretch of events."""

    hits: list[float]
    """The weight of the values in each of its ranges."""
    weight: float
    total: float

    @property
    def mean(self) -> float:
        return self.total / self.weight

    def angles(self) -> Floats:
        angles: Floats = angle(np.array(self.hits) / self.weight)
        return angles


class Lead(NamedTuple):
    """The bet that has won most, and the stretch over which it won."""

    row: int
    rising: bool
    hits: float
    weight: float
    total: float
    events: float
    seconds: float


def _empty(*shape: int) -> Array:
    return np.zeros((*shape, 0), np.float32)


@dataclass
class Detectors:
    """The last axis of every array is the rates. A signal owns a slice of it."""

    tallies: Array = field(default_factory=lambda: _empty(4, 3))
    """Hits, weight and total: of the reference, of events held back from it, of the newest, and of these hours."""
    wealth: Array = field(default_factory=lambda: _empty(*_BETS))
    lead: Array = field(default_factory=lambda: _empty(*_BETS))
    """A CUSUM of each bet. It last stood at 0 about when the change began."""
    stretch: Array = field(default_factory=lambda: _empty(5, *_BETS))
    """Hits, weight, total, events and seconds since then."""
    odds: Array = field(default_factory=lambda: _empty(3, *_BETS))
    """Each bet's log ratio per hit and per weight, and its part of the allowance."""

    def keep(self, rows: NDArray[np.bool_], added: int) -> None:
        """Drops the other rates, and appends `added` new ones."""
        for name, array in vars(self).items():
            new = np.zeros((*array.shape[:-1], added), np.float32)
            setattr(self, name, np.ascontiguousarray(np.concatenate([array[..., rows], new], axis=-1)))

    def update(self, block: Floats, allowance: Floats) -> bool:
        """Takes the five sums of `stretch` for one block. False if no signal can have reached its threshold."""
        self.tallies[FRESH:] += block[:3]
        per_hit, per_weight, stake = self.odds
        gain = per_hit * block[0] + per_weight * block[1]
        self.stretch *= self.lead > 0
        self.stretch += block[:, None, None]
        self.lead += gain
        np.maximum(self.lead, 0, out=self.lead)
        self.wealth += stake * allowance
        self.wealth *= np.exp(np.minimum(gain, _LOG_LIMIT))
        return bool(self.wealth.max() > _WORTH_A_LOOK)

    def winner(self, rows: slice) -> Lead | None:
        """Once a signal's bets together have reached 1. They then start again."""
        wealth = self.wealth[..., rows]
        if wealth.sum() < 1:
            return None
        side, step, row = map(int, np.unravel_index(wealth.argmax(), wealth.shape))
        lead = Lead(row, side == 0, *self.stretch[:, side, step, rows.start + row].tolist())
        self.wealth[..., rows] = self.lead[..., rows] = 0
        return lead

    def level(self, rows: slice, stage: int = REFERENCE) -> Level:
        hits, weight, total = self.tallies[stage, :, rows].tolist()
        return Level(hits, weight[0], total[0])

    def restart(self, rows: slice, reference: Level | None = None) -> None:
        """Forgets everything. No bet is made until `aim`."""
        for array in (self.tallies[:SLOT], self.wealth, self.lead, self.stretch, self.odds):
            array[..., rows] = 0
        if reference:
            hits, weight, total = self.tallies[REFERENCE, :, rows]
            hits[:], weight[:], total[:] = reference.hits, reference.weight, reference.total

    def advance(self, rows: slice, absorb: bool) -> None:
        """The newest events are held, and those held until now may join the reference."""
        tallies = self.tallies[..., rows]
        if absorb:
            tallies[REFERENCE] += tallies[HELD]
        tallies[HELD], tallies[FRESH] = tallies[FRESH], 0

    def aim(self, rows: slice, min_shift: float, rising: float, share: float) -> None:
        """Sets a signal's bets from its reference. Together they stake `share` of the allowance."""
        hits, weight, _ = self.tallies[REFERENCE, :, rows].astype(np.float64)
        error = _ERRORS / np.sqrt(weight[0])
        # One more event against each side, or a rate never seen would have too narrow a band.
        centre = angle((hits + (_SIDES > 0)) / (weight + 1))
        edge = centre + _SIDES * max(error, min_shift / 3)
        # A bet loses up to half its step beyond the band: below `min_shift`, or 3.3 standard errors.
        null, bet = _rate(edge), _rate(edge + _SIDES * _STEPS * max(min_shift * 4 / 3, 2 * error))
        per_weight = np.log((1 - bet) / (1 - null))
        stake = (bet != null) * np.where(_SIDES > 0, rising, 1 - rising)
        stake *= share / (stake.sum() or 1)
        self.odds[..., rows] = np.log(bet / null) - per_weight, per_weight, stake
