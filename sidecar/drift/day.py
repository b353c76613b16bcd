"""What a signal was like at each time of day, on the last few days."""

from dataclasses import dataclass

import numpy as np

from sidecar.drift.arrays import Array
from sidecar.drift.detectors import Level, angle

SLOT_SECONDS = 7200
_SLOTS = 12
_LAG = 3
_KEPT_EACH_DAY = 0.7
_ERRORS = 2.5
LONGEST_CYCLE = (_SLOTS - 3) * SLOT_SECONDS
"""After this long, a change meets its own first hours in the slots ahead."""


def slot_of(time: float) -> int:
    return int(time // SLOT_SECONDS)


@dataclass(slots=True)
class Day:
    """Today's slots join it a few hours late, so that a change cannot vouch for itself."""

    tallies: Array
    """A row for each slot of the day, then for today's latest. The columns are each rate's hits, then the weight."""

    @classmethod
    def blank(cls, rates: int) -> "Day":
        return cls(np.zeros((_SLOTS + _LAG, rates + 1), np.float32))

    def turn(self, ended: int, begun: int, level: Level) -> None:
        """`level` is of the slot that has `ended`."""
        for slot in range(ended - _LAG, ended + 1):
            waiting = self.tallies[_SLOTS + slot % _LAG]
            if slot == ended:
                waiting[:] = *level.hits, level.weight
            if slot < begun - _LAG and waiting[-1]:
                self.tallies[slot % _SLOTS] = self.tallies[slot % _SLOTS] * _KEPT_EACH_DAY + waiting
                waiting[:] = 0

    def usual_shift(self, row: int, normal: float, side: int, start: float, end: float) -> float:
        """How far to one side of `normal` a rate is known to go, about these hours. Both are angles."""
        hits, weight = self.tallies[:_SLOTS, [row, -1]].T
        last = slot_of(end)
        slots = np.arange(max(slot_of(start) - 1, last - _LAG), last + 2) % _SLOTS
        # Each slot alone for a short peak; with the next, and all together, for a thin stream.
        hits, weight = (
            np.concatenate([each[slots], each[slots[1:]] + each[slots[:-1]], [each[slots[1:-1]].sum()]])
            for each in (hits, weight)
        )
        shifts = (angle(hits / np.maximum(weight, 1e-9)) - normal) * side
        usual = float(shifts.max(initial=0, where=shifts * np.sqrt(weight) >= _ERRORS))
        return usual if self._comes_back(row, normal + side * usual / 2, side) else 0

    def _comes_back(self, row: int, halfway: float, side: int) -> bool:
        """A shift at every hour was an incident, and no cycle."""
        hits, weight = self.tallies[:_SLOTS, [row, -1]].T
        return bool(((angle(hits[weight > 0] / weight[weight > 0]) - halfway) * side < 0).any())
