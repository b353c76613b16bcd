"""Puts what a chain found back in the order of the events.

A failed rule ends its chain at once, while other events wait for a judge, perhaps for hours. In the order of
finishing, every backlog would begin with a run of failures.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from sidecar.drift.examples import Seen

MOST_SLOTS = 1000
_PATIENCE_SECONDS = 600
_FEW = 1 / 200
"""Leaving out this share of events, whichever they are, moves no rate by the default `min_shift`."""
_GIVE_UP_SECONDS = 6 * 3600

Slot = tuple[Seen, dict[str, float] | None]


@dataclass
class VerdictOrder:
    """The events of one chain, from the first that has no verdict yet."""

    slots: dict[str, Slot] = field(default_factory=dict)
    """By verdict id. The checks are None until the verdict comes."""
    open: int = 0
    """How many have no verdict."""

    def add(self, seen: Seen, checks: dict[str, float] | None) -> None:
        self.slots[seen.verdict_id] = seen, checks
        self.open += checks is None

    def fill(self, verdict_id: str, checks: dict[str, float]) -> None:
        if (slot := self.slots.get(verdict_id)) and slot[1] is None:
            self.slots[verdict_id] = slot[0], checks
            self.open -= 1

    def halve(self) -> None:
        """Every second event is a fair sample, since its place says nothing of its verdict."""
        self.slots = dict(islice(self.slots.items(), 1, None, 2))
        self.open = sum(checks is None for _, checks in self.slots.values())

    def due(self, now: float) -> Iterator[tuple[Seen, dict[str, float]]]:
        """Removes and yields the events whose turn has come."""
        while self.slots:
            verdict_id, (seen, checks) = next(iter(self.slots.items()))
            if checks is None:
                waited = now - (seen.verdict_time or now)
                if waited < _PATIENCE_SECONDS or self.open > len(self.slots) * _FEW:
                    if waited > _GIVE_UP_SECONDS:
                        # Those that have a verdict are the quick ones, and no fair sample.
                        self.slots, self.open = {}, 0
                    return
                self.open -= 1
            del self.slots[verdict_id]
            if checks:
                yield seen, checks
