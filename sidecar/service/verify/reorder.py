"""Puts drift signals back in the order in which their events came.

Some events finish at once while the rest wait for a judge: a refusal needs no grounding, and a failed rule ends
its chain. In the order of finishing, every backlog would begin with a run of those, and look like drift.
"""

from collections import deque
from dataclasses import dataclass

from sidecar.kafka.records import Outgoing


@dataclass(slots=True)
class Slot:
    """An event's place in the line, which holds its signals once it has ended."""

    record: Outgoing | None = None
    ended: bool = False
    passed: bool = False
    """The others no longer wait for it."""


class ReorderBuffer:
    """Past `most` turns, the oldest is no longer waited for, so that one hung event cannot hold the rest."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._line: deque[Slot] = deque()

    def take(self) -> Slot:
        self._line.append(slot := Slot())
        return slot

    def end(self, slot: Slot, record: Outgoing | None) -> list[Outgoing]:
        """The records that may leave now."""
        slot.record, slot.ended = record, True
        return self._ready([slot] if slot.passed else [], self._most)

    def give_up(self) -> list[Outgoing]:
        """All that have ended. The others leave when they do."""
        return self._ready([], 0)

    def _ready(self, leaving: list[Slot], most: int) -> list[Outgoing]:
        line = self._line
        while line and (line[0].ended or len(line) > most):
            line[0].passed = True
            leaving.append(line.popleft())
        return [slot.record for slot in leaving if slot.record]
