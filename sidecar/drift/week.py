"""When a signal was away from normal in the last two weeks."""

from dataclasses import dataclass

from sidecar.drift.allowance import DAY
from sidecar.drift.arrays import Array

WEEK = 7 * DAY
_WEEKS = 2
"""One is not enough: a weekly release may well break the same thing twice."""
_SLACK = 3 * 3600
_MOST_SPELLS = 8


@dataclass(slots=True)
class Spell:
    """A span of time in which a signal was away from normal."""

    start: float
    end: float
    shifts: Array
    """How far each of the signal's rates was from normal, as an angle."""


def with_spell(spells: list[Spell], spell: Spell) -> list[Spell]:
    oldest = spell.end - _WEEKS * WEEK - _SLACK
    return [*(earlier for earlier in spells if earlier.end >= oldest), spell][-_MOST_SPELLS:]


def weekly_shift(spells: list[Spell], row: int, side: int, now: float) -> float:
    """How far to one side a rate went at this time of the week, in each of the last weeks."""

    def at(time: float) -> float:
        during = (spell for spell in spells if spell.start - _SLACK <= time <= spell.end + _SLACK)
        return max([0.0, *(float(spell.shifts[row]) * side for spell in during)])

    return min(at(now - weeks * WEEK) for weeks in range(1, _WEEKS + 1))
