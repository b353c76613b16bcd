"""How far in time each input partition has been read, which the monitor needs to put events in order."""

from collections.abc import Collection
from dataclasses import dataclass

_ON_ITS_WAY_SECONDS = 1
"""A producer stamps a record a moment before it can be read."""
_MOST_AHEAD_SECONDS = 60


@dataclass(slots=True)
class PartitionClock:
    """Follows the timestamps of one partition's records, and never runs backward."""

    time: float = 0
    busy: bool = True
    """A record has been read since the last `tick`, or is known to wait."""

    def stamp(self, written: float, now: float) -> float:
        """The time by which a record is ordered. One from next year must not take its whole backlog with it."""
        if written < now + _MOST_AHEAD_SECONDS:
            self.busy = True
            if written > self.time:
                self.time = written
        return self.time


def tick(clocks: Collection[PartitionClock], now: float) -> None:
    """Moves quiet partitions on. None passes a busy one: while that is read, they may not have been fetched."""
    limit = min([now - _ON_ITS_WAY_SECONDS, *(clock.time for clock in clocks if clock.busy)])
    for clock in clocks:
        clock.time, clock.busy = max(clock.time, limit), False
