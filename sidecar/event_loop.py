"""What work may stay on the event loop, and a semaphore for code that several loops run."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LARGE_BYTES = 64 * 1024
"""Work on a larger event gets a thread, or it would keep all others waiting."""
LARGE_FOR_JUDGES = LARGE_BYTES // 8
"""Lower, since text for judges is masked again for each stage and each call."""
_SLICE_SECONDS = 0.02


class TimeSlice:
    """Lets long work share the loop. Work that gave way after every few items would starve beside a busy role."""

    def __init__(self) -> None:
        self._began = time.monotonic()

    async def give_way(self) -> None:
        """Only once the work has had its slice."""
        if time.monotonic() > self._began + _SLICE_SECONDS:
            await asyncio.sleep(0)
            self._began = time.monotonic()


async def by_size(size: int, work: Callable[[], T], large: int = LARGE_BYTES) -> T:
    """Work on much text gets a thread. On a little, the thread would cost more than the work."""
    return await asyncio.to_thread(work) if size > large else work()


class PerLoopSemaphore:
    """An `asyncio.Semaphore` for each event loop, since one belongs to its loop and a `Verifier` may use several."""

    def __init__(self) -> None:
        self._by_loop: dict[asyncio.AbstractEventLoop, asyncio.Semaphore] = {}

    def here(self, most: Callable[[], int]) -> asyncio.Semaphore:
        """The running loop's. `most` gives its size, when it is first made."""
        loop = asyncio.get_running_loop()
        if (semaphore := self._by_loop.get(loop)) is None:
            semaphore = asyncio.Semaphore(most())
            open_ones = {other: its for other, its in list(self._by_loop.items()) if not other.is_closed()}
            self._by_loop = open_ones | {loop: semaphore}
        return semaphore
