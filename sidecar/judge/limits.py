"""How many calls a judge gets at once, and how many in a minute."""

import asyncio
from collections import deque

from sidecar.budget.deadline import Deadline


class Slots:
    """A first-come semaphore that narrows when the judge rate-limits, and widens as it answers."""

    def __init__(self, most: int, within: "Slots | None" = None) -> None:
        """It is never wider than the slots that it lies `within`."""
        self._most, self._within = most, within or self
        self._width = float(most)
        self._taken = 0
        self._queue: deque[asyncio.Future[None]] = deque()

    @property
    def idle(self) -> bool:
        return not self._taken

    @property
    def _has_room(self) -> bool:
        return self._taken < int(min(self._width, self._within._width))

    def take(self) -> bool:
        free = not self._queue and self._has_room
        self._taken += free
        return free

    async def wait(self, deadline: Deadline) -> None:
        if self.take():
            return
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        try:
            with deadline.queued():
                await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.give_back()
            raise

    def give_back(self) -> None:
        self._taken -= 1
        while self._queue and self._has_room:
            turn = self._queue.popleft()
            if not turn.done():
                self._taken += 1
                turn.set_result(None)

    def narrow(self) -> None:
        self._width = max(1.0, min(self._width, self._taken) / 2)

    def shave(self) -> None:
        self._width = max(1.0, self._width - 2)

    def widen(self) -> None:
        self._width = min(self._most, self._width + 0.5)


class Seat:
    """One call's claim to a slot, which it can leave while it waits for something else."""

    def __init__(self, slots: Slots, deadline: Deadline) -> None:
        self._slots, self._deadline = slots, deadline
        self._taken = False

    async def take(self) -> None:
        if not self._taken:
            await self._slots.wait(self._deadline)
            self._taken = True

    def leave(self) -> None:
        if self._taken:
            self._taken = False
            self._slots.give_back()


class Rate:
    """A token bucket that holds one second's worth, since providers enforce a minute's limit in slices."""

    def __init__(self, per_minute: float) -> None:
        self._per_second = per_minute / 60
        self._clear_at = float("-inf")

    def delay(self, now: float) -> float:
        """How long until more may be taken. One large call may overdraw, and those after it wait."""
        return max(0.0, self._clear_at - now)

    def take(self, amount: float, now: float) -> None:
        """A negative amount gives back what was reserved and not used."""
        self._clear_at = max(self._clear_at, now - 1.0) + amount / self._per_second
