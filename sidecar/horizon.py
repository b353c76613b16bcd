"""Knows a redelivered record, in bounded memory."""

from collections import deque
from collections.abc import Hashable


class Horizon:
    """Remembers the marks, such as hashes of ids, at the last `length` places. Use only one of its two methods."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._latest: dict[Hashable, int] = {}
        self._order: deque[Hashable] = deque()
        self._added = 0

    def add(self, mark: Hashable) -> bool:
        """False for a repeat, which takes no place. So the horizon can be rebuilt from what was kept."""
        if mark in self._latest:
            return False
        self._added += 1
        self.repeats(mark, self._added)
        return True

    def repeats(self, mark: Hashable, offset: int) -> bool:
        """A repeat takes its place too. So the horizon can be rebuilt from the last `length` offsets of a partition."""
        latest, order, length = self._latest, self._order, self._length
        earlier = latest.get(mark)
        latest[mark] = offset
        order.append(mark)
        if len(order) > length and latest.get(oldest := order.popleft(), offset) <= offset - length:
            del latest[oldest]
        return earlier is not None and offset - earlier < length
