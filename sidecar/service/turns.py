"""Puts drift signals back in the order in which their events came.

Some events finish at once while the rest wait for a judge: a refusal needs no grounding, and a failed rule ends
its chain. In the order of finishing, every backlog would begin with a run of those, and look like drift.
"""

from collections import deque
from dataclasses import dataclass

from sidecar.kafka.records import Outgoing


@dataclass(slots=True)
class Turn:
    record: Outgoing | None = None
    ended: bool = False
    passed: bool = False
    """The others no longer wait for it."""


class Turns:
    """Past `most` turns, the oldest is no longer waited for, so that one hung event cannot hold the rest."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._line: deque[Turn] = deque()

    def take(self) -> Turn:
        self._line.append(turn := Turn())
        return turn

    def end(self, turn: Turn, record: Outgoing | None) -> list[Outgoing]:
        """The records that may leave now."""
        turn.record, turn.ended = record, True
        return self._ready([turn] if turn.passed else [], self._most)

    def give_up(self) -> list[Outgoing]:
        """All that have ended. The others leave when they do."""
        return self._ready([], 0)

    def _ready(self, leaving: list[Turn], most: int) -> list[Outgoing]:
        line = self._line
        while line and (line[0].ended or len(line) > most):
            line[0].passed = True
            leaving.append(line.popleft())
        return [turn.record for turn in leaving if turn.record]
