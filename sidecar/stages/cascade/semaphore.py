"""Keeps a cascade's routing close behind its last stage's answers.

On a backlog, thousands of events would otherwise be routed before the first answer came: all to the last
stage while it learns, and by a stale threshold after its promise has broken.
"""

import asyncio
from collections.abc import Callable


class PerLoopSemaphore:
    def __init__(self) -> None:
        self._by_loop: dict[asyncio.AbstractEventLoop, asyncio.Semaphore] = {}

    def here(self, most: Callable[[], int]) -> asyncio.Semaphore:
        """A semaphore belongs to one event loop, and a `Verifier` may be used from several."""
        loop = asyncio.get_running_loop()
        if (turns := self._by_loop.get(loop)) is None:
            turns = asyncio.Semaphore(most())
            open_ones = {other: its for other, its in list(self._by_loop.items()) if not other.is_closed()}
            self._by_loop = open_ones | {loop: turns}
        return turns
