"""Gathers the events whose chains wait for nothing, to finish a few of them at a time."""

import asyncio
from collections.abc import Callable

from sidecar.chain.engine import Job
from sidecar.event_loop import LARGE_BYTES
from sidecar.kafka.commit_group import InFlight

Batch = list[tuple[Job, InFlight]]

_MOST = 32


class QuickEvents:
    """The code for one event outgrows a CPU's caches, so it is quicker to take each step for many events in a row.

    None waits for a batch to fill: `finish` gets what there is as soon as the event loop turns.
    """

    def __init__(self, finish: Callable[[Batch], None]) -> None:
        self._finish = finish
        self._batch: Batch = []
        self._bytes = 0

    def add(self, job: Job, in_flight: InFlight) -> None:
        if not self._batch:
            asyncio.get_running_loop().call_soon(self.flush)
        in_flight.hold()
        self._batch.append((job, in_flight))
        self._bytes += job.size
        if len(self._batch) == _MOST or self._bytes > LARGE_BYTES:
            self.flush()

    def flush(self) -> None:
        batch, self._batch, self._bytes = self._batch, [], 0
        self._finish(batch)
        for _, in_flight in batch:
            in_flight.release()
