"""Notices when a threshold passes more failures than it may.

The last stage sees every failure at or below the threshold, and a known random share of those above it.
While the promise holds, that bounds the chance that a failure it sees is one from above. Against this bound
runs a mixture of Shiryaev-Roberts statistics, which takes `ALARM` failures on average to a false alarm.
"""

from collections.abc import Sequence

ALARM = 20_000
# How far the share of failures above the threshold has moved, from what is allowed toward all of them.
_SHIFTS = (0.1, 0.3, 0.85)
START = (0.0,) * len(_SHIFTS)


def update(sums: Sequence[float], above: bool, passable: float, slice: float) -> tuple[float, ...]:
    def chance(share: float) -> float:
        seen_above = share * slice / (share * slice + 1 - share)
        return seen_above if above else 1 - seen_above

    return tuple(
        (total + 1) * chance(passable + shift * (1 - passable)) / chance(passable)
        for total, shift in zip(sums, _SHIFTS, strict=True)
    )


def alarmed(sums: Sequence[float]) -> bool:
    return sum(sums) / len(sums) >= ALARM
