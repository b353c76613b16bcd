"""What a signal was like at each time of day, on the last few days."""

from dataclasses import dataclass, field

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
    earlier: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    """Each slot of the day as it stood before its latest day joined it. One day alone makes no cycle."""

    def __post_init__(self) -> None:
        if not self.earlier.size:
            self.earlier = self.tallies[:_SLOTS].copy()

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
                self.earlier[slot % _SLOTS] = self.tallies[slot % _SLOTS]
                self.tallies[slot % _SLOTS] = self.tallies[slot % _SLOTS] * _KEPT_EACH_DAY + waiting
                waiting[:] = 0

    def usual_shift(self, row: int, normal: float, side: int, start: float, end: float) -> float:
        """How far to one side of `normal` a rate is known to go, about these hours. Both are angles."""
        last = slot_of(end)
        slots = np.arange(max(slot_of(start) - 1, last - _LAG), last + 2) % _SLOTS
        profiles = self.tallies[:_SLOTS], self.earlier
        return min(_shift(profile[:, row], profile[:, -1], slots, normal, side) for profile in profiles)


def _shift(all_hits: Array, all_weight: Array, slots: Array, normal: float, side: int) -> float:
    # Each slot alone for a short peak; with the next, and all together, for a thin stream.
    hits, weight = (
        np.concatenate([each[slots], each[slots[1:]] + each[slots[:-1]], [each[slots[1:-1]].sum()]])
        for each in (all_hits, all_weight)
    )
    shifts = (angle(hits / np.maximum(weight, 1e-9)) - normal) * side
    usual = float(shifts.max(initial=0, where=shifts * np.sqrt(weight) >= _ERRORS))
    # A shift at every hour was an incident, and no cycle.
    known = all_weight > 0
    comes_back = ((angle(all_hits[known] / all_weight[known]) - normal) * side < usual / 2).any()
    return usual if comes_back else 0
