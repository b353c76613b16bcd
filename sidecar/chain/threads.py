"""Threads for sync stages, apart from the event loop's own, on which name look-ups depend."""

import asyncio
import contextvars
import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

T = TypeVar("T")

FOR_A_TENANT = 32
FOR_A_STAGE = 128
_IN_ALL = 1024


class _Threads:
    """A thread cannot be stopped. So that one which hangs takes none from others, each stage and tenant has a share."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_IN_ALL, thread_name_prefix="sidecar-stage")
        self._lock = threading.Lock()
        self._running: dict[Hashable, Counter[str | None]] = {}
        self._waiting: dict[Hashable, dict[str | None, deque[Callable[[], None]]]] = {}

    def submit(self, stage: Hashable, tenant: str | None, work: Callable[[], None]) -> None:
        with self._lock:
            self._waiting.setdefault(stage, {}).setdefault(tenant, deque()).append(work)
            self._running.setdefault(stage, Counter())
            if taken := self._take(stage):
                self._pool.submit(self._work, stage, taken)

    def withdraw(self, stage: Hashable, tenant: str | None, work: Callable[[], None]) -> None:
        with self._lock:
            if work in (line := self._waiting.get(stage, {}).get(tenant, deque())):
                line.remove(work)
                if not line:
                    del self._waiting[stage][tenant]

    def _work(self, stage: Hashable, taken: tuple[str | None, Callable[[], None]] | None) -> None:
        while taken:
            tenant, work = taken
            work()
            with self._lock:
                running = self._running[stage]
                running -= Counter([tenant])
                if not (taken := self._take(stage)) and not running:
                    del self._running[stage], self._waiting[stage]

    def _take(self, stage: Hashable) -> tuple[str | None, Callable[[], None]] | None:
        running, waiting = self._running[stage], self._waiting[stage]
        for tenant in waiting if running.total() < FOR_A_STAGE else ():
            if running[tenant] < FOR_A_TENANT:
                line = waiting.pop(tenant)
                work = line.popleft()
                if line:
                    waiting[tenant] = line
                running[tenant] += 1
                return tenant, work
        return None


_THREADS = _Threads()


async def run(
    work: Callable[[], T],
    queued: AbstractContextManager[None],
    stage: Hashable = None,
    tenant: str | None = None,
) -> T:
    """The wait for a free thread is spent inside `queued`."""
    started: Future[None] = Future()
    result: Future[T] = Future()
    context = contextvars.copy_context()

    def announced() -> None:
        if started.set_running_or_notify_cancel() and result.set_running_or_notify_cancel():
            started.set_result(None)
            try:
                result.set_result(context.run(work))
            except BaseException as error:
                result.set_exception(error)

    _THREADS.submit(stage, tenant, announced)
    try:
        with queued:
            await asyncio.wrap_future(started)
    except asyncio.CancelledError:
        _THREADS.withdraw(stage, tenant, announced)
        raise
    return await asyncio.wrap_future(result)
