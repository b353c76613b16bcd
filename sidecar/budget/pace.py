"""Spreads a budget over its window.

Spend follows a straight line from its first use to the window's end. For each 1% of the cap that it runs
ahead of the line, an event's chance falls by a factor of e. That needs no forecast of the traffic, works
from the shared total alone however many replicas there are, and carries quiet spells forward.
"""

from dataclasses import dataclass
from math import exp

_HEAD_START = 0.02
# The line ends below the cap, since heavy traffic settles some steps above it.
_FINISH = 0.95
_STEP = 0.01
_LEAST = 1e-6


@dataclass(slots=True)
class Pace:
    """Counts what admitted events are about to spend. Without that, a burst is all in before any has paid."""

    cost: float
    """The running mean of a call's cost, which starts as a guess."""
    memory: float
    """Seconds within which an admitted event either spends or never will."""
    _calls: int = 0
    _expected: float = 0.0
    _at: float = 0.0

    def probability(self, cap: int, spent: int, since: float, end: float, now: float) -> float:
        self._expected *= exp(min(0, self._at - now) / self.memory)
        self._at = now
        if not cap:
            return 1.0
        elapsed = min(1, max(0, now - since) / max(end - since, 1e-3))
        ahead = (spent + self._expected) / cap - _HEAD_START - (_FINISH - _HEAD_START) * elapsed
        return max(_LEAST, exp(-max(0, ahead) / _STEP))

    def admit(self, probability: float) -> None:
        self._expected += probability * self.cost

    def settle(self, spent: int) -> None:
        self._expected = max(0, self._expected - self.cost)
        self._calls = min(self._calls + 1, 100)
        self.cost += (spent - self.cost) / self._calls
