"""Threads for sync stages, apart from the event loop's own, on which name look-ups depend."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

T = TypeVar("T")

_POOL = ThreadPoolExecutor(32, thread_name_prefix="sidecar-stage")


async def run(work: Callable[[], T], queued: AbstractContextManager[None]) -> T:
    """The wait for a free thread is spent inside `queued`."""
    started: Future[None] = Future()
    context = contextvars.copy_context()

    def announced() -> T:
        if not started.set_running_or_notify_cancel():
            raise asyncio.CancelledError
        started.set_result(None)
        return context.run(work)

    result = _POOL.submit(announced)
    with queued:
        await asyncio.wrap_future(started)
    return await asyncio.wrap_future(result)
