"""The verdicts within the horizon, by which a redelivery is known."""

from collections import deque


class Recent:
    """Keeps 64-bit hashes, under the process's own random key, since the ids would take twice the memory."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._order: deque[int] = deque()
        self._known: set[int] = set()

    def add(self, verdict_id: str) -> bool:
        """False if it is known already."""
        if (mark := hash(verdict_id)) in self._known:
            return False
        self._known.add(mark)
        self._order.append(mark)
        if len(self._order) > self._most:
            self._known.remove(self._order.popleft())
        return True
