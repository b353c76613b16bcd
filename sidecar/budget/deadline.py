"""An event's allowance of time, which stands still while the event waits in a queue."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager


class Deadline:
    """Ends an event's work once its time is used up. Time spent in `queued` does not count."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self._since: float | None = None
        self._queued = 0
        self._timeouts: set[asyncio.Timeout] = set()

    @property
    def expired(self) -> bool:
        """True while work that ran out of time is being cancelled."""
        return any(timeout.expired() for timeout in self._timeouts)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` when the time is used up. Work side by side is charged once."""
        async with asyncio.timeout(None) as timeout:
            self._timeouts.add(timeout)
            self._update()
            try:
                yield
            finally:
                self._timeouts.discard(timeout)
                self._update()

    @contextmanager
    def queued(self) -> Iterator[None]:
        self._queued += 1
        self._update()
        try:
            yield
        finally:
            self._queued -= 1
            self._update()

    def _update(self) -> None:
        now = asyncio.get_running_loop().time()
        if self._since is not None:
            self._left -= now - self._since
        self._since = now if self._timeouts and not self._queued else None
        for timeout in self._timeouts:
            if not timeout.expired():
                timeout.reschedule(None if self._since is None else now + self._left)
