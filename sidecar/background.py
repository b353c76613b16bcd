"""One event loop on a thread of its own, on which sync callers' async work runs."""

import asyncio
import os
import threading
from collections.abc import Awaitable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_loops: dict[int, asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()


def loop() -> asyncio.AbstractEventLoop:
    """A forked child has none of its parent's threads, so there is a loop for each process."""
    with _starting:
        if (pid := os.getpid()) not in _loops:
            _loops[pid] = asyncio.new_event_loop()
            threading.Thread(target=_loops[pid].run_forever, name="sidecar", daemon=True).start()
        return _loops[pid]


def submit(work: Awaitable[T]) -> Future[T]:
    async def awaited() -> T:
        return await work

    return asyncio.run_coroutine_threadsafe(awaited(), loop())


def wait(work: Awaitable[T]) -> T:
    if asyncio._get_running_loop() is loop():
        raise RuntimeError("a sync call from inside an async stage or sink would never return; await instead")
    future = submit(work)
    try:
        return future.result()
    finally:
        future.cancel()
