"""How far in time a reader has got, so that no deadline passes only because of lag."""

from collections.abc import Mapping

from sidecar.kafka.records import Partition


class Progress:
    """How far a reader has got: `time` is the latest moment by which every record then published has been handled."""

    def __init__(self) -> None:
        self.time = 0.0
        self._goal: tuple[float, Mapping[Partition, int]] | None = None

    def update(self, handled: Mapping[Partition, int], ends: Mapping[Partition, int], moment: float) -> None:
        """`ends` were read no earlier than `moment`. Both hold the offset after the last record."""
        for goal in (self._goal, (moment, ends)):
            if goal is not None and all(handled.get(part, 0) >= end for part, end in goal[1].items()):
                self.time, self._goal = max(self.time, goal[0]), None
        if self._goal is None and self.time < moment:
            self._goal = moment, ends
