"""Gathers work from many events into batches, and runs them on the inference threads."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

Queued = Callable[[], AbstractContextManager[None]]
"""Entered while a caller waits its turn: a stage passes `context.queued`."""


@dataclass(slots=True)
class _Job:
    items: Sequence[Any]
    taken: int = 0
    results: dict[int, Any] = field(default_factory=dict)
    started: Future[None] = field(default_factory=Future)
    done: Future[list[Any]] = field(default_factory=Future)


class Batcher(Generic[ItemT, ResultT]):
    """First come, first served. It never waits to fill a batch: batches grow when the threads are busy.

    It belongs to no event loop, so any number of loops and threads may share it.
    """

    def __init__(
        self, run: Callable[[list[ItemT]], Sequence[ResultT]], pool: Executor, workers: int, size: int
    ) -> None:
        self._run = run
        self._pool = pool
        self._idle = workers
        self._size = size
        self._jobs: deque[_Job] = deque()
        self._lock = threading.Lock()

    async def __call__(
        self, items: Sequence[ItemT], queued: Queued = nullcontext, ahead: bool = False
    ) -> list[ResultT]:
        """`ahead` is for a caller's follow-up, which has already waited its turn."""
        job = self._submit(items, ahead)
        try:
            with queued():
                await asyncio.wrap_future(job.started)
            return await asyncio.wrap_future(job.done)
        finally:
            job.done.cancel()

    def now(self, items: Sequence[ItemT]) -> list[ResultT]:
        """Blocks. Not for the event loop, nor for an inference thread."""
        job = self._submit(items)
        try:
            return job.done.result()
        finally:
            job.done.cancel()

    def _submit(self, items: Sequence[ItemT], ahead: bool = False) -> _Job:
        job = _Job(items)
        if not items:
            job.started.set_result(None)
            job.done.set_result([])
            return job
        with self._lock:
            self._jobs.insert(0 if ahead else len(self._jobs), job)
            woken = min(self._idle, len(items))
            self._idle -= woken
        for _ in range(woken):
            self._pool.submit(self._work)
        return job

    def _work(self) -> None:
        batch = self._take()
        if not batch:
            return
        self._attempt(batch)
        # One batch a turn, so that a backlog for one model does not starve the others in the pool.
        with suppress(RuntimeError):  # The interpreter is exiting.
            self._pool.submit(self._work)

    def _take(self) -> list[tuple[_Job, int]]:
        batch: list[tuple[_Job, int]] = []
        with self._lock:
            while self._jobs and len(batch) < self._size:
                job = self._jobs[0]
                if job.done.done() or job.taken == len(job.items):
                    self._jobs.popleft()
                else:
                    batch.append((job, job.taken))
                    job.taken += 1
            if not batch:
                self._idle += 1
        for job, index in batch:
            if index == 0:
                with suppress(InvalidStateError):
                    job.started.set_result(None)
        return batch

    def _attempt(self, batch: list[tuple[_Job, int]]) -> None:
        try:
            results = list(zip(batch, self._run([job.items[index] for job, index in batch]), strict=True))
        except Exception as error:
            if len(batch) == 1:
                with suppress(InvalidStateError):
                    batch[0][0].done.set_exception(error)
            else:  # One event's text must not fail its neighbours.
                for entry in batch:
                    self._attempt([entry])
            return
        for (job, index), result in results:
            with self._lock:
                job.results[index] = result
                finished = len(job.results) == len(job.items)
            if finished:
                with suppress(InvalidStateError):
                    job.done.set_result([job.results[index] for index in range(len(job.items))])
