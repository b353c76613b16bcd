"""Holds the events that wait for a judge, a model or a slow stage, out of the way of those that do not."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from math import inf
from sys import intern
from typing import NamedTuple

from sidecar.chain.chain import Chain
from sidecar.chain.engine import Job
from sidecar.kafka.commit_group import CommitGroup, InFlight
from sidecar.kafka.deferred import Deferral, offset_and_part, place_of
from sidecar.kafka.records import Outgoing, Partition
from sidecar.kafka.settings import KafkaSettings
from sidecar.kafka.window import Window
from sidecar.service.draining import cancel_unpaid
from sidecar.service.verify.fair_queue import FairQueue

HELD_SECONDS = 0.4
"""A wait that is shorter than this is not worth reading a record twice."""
_TICK_SECONDS = 0.05
# With more unfinished records than this, a commit's metadata might not have room for all the gaps.
_CROWDED = 256
_STALLED_WRITE_SECONDS = 2
LOCAL_MODELS = {"entailment", "similarity"}
_FOR_EACH_MODEL_THREAD = 16


class Origin(NamedTuple):
    """The partition that an event came from. Its `window` is replaced if the topic is made anew."""

    commit_group: CommitGroup
    partition: Partition
    window: Window

    @classmethod
    def of(cls, in_flight: InFlight) -> "Origin":
        return cls(in_flight.commit_group, in_flight.partition, in_flight.window)

    @property
    def stale(self) -> bool:
        return self.commit_group.windows[self.partition] is not self.window


@dataclass(slots=True, eq=False)
class Waiting:
    """One event. Once it is deferred it holds no record, and until it runs no job either."""

    origin: Origin
    place: int
    size: int
    queue: str
    job: Job | None = None
    in_flight: InFlight | None = None


Verify = Callable[[Waiting], Awaitable[list[Outgoing]]]
"""Gives what is to be published for an event. It reads the job again, if there is none."""


def width(chain: Chain) -> int | None:
    """Enough events to keep the chain's judges or models busy, and so few that a newcomer finds a short queue there."""
    if calls := chain.resources.judges.concurrency(chain.plan):
        return calls + calls // 2 + 1
    return _FOR_EACH_MODEL_THREAD * chain.resources.models.threads if chain.kinds & LOCAL_MODELS else None


class Backlog:
    """Starts events as the `FairQueue` allows. One that would keep its place in the window for long is deferred.

    A consumer gives up all its partitions together, so `wind_down` and `close` are for every commit group.
    """

    def __init__(
        self,
        settings: KafkaSettings,
        chains: Iterable[Chain],
        verify: Verify,
        widths: Callable[[Chain], int | None] = width,
    ) -> None:
        # The last quarter of the window is for events that need not wait.
        most, most_bytes = (
            max(settings.max_in_flight * 3 // 4, 1),
            max(settings.max_in_flight_bytes * 3 // 4, 1),
        )
        self._queue = FairQueue[Waiting](
            {chain.name: widths(chain) or most for chain in chains}, most, most_bytes
        )
        self._most_deferred, self._verify = settings.max_deferred, verify
        self._held: dict[Waiting, float] = {}
        self._running: dict[Waiting, asyncio.Task[None]] = {}
        self._origins: dict[Window, Origin] = {}
        self._commit_groups: list[CommitGroup] = []
        self._timer: asyncio.Task[None] | None = None
        self._stalled = False

    def open(self, commit_group: CommitGroup) -> None:
        """Takes on what earlier owners deferred."""
        self._timer = self._timer or commit_group.spawn(self._keep_time())
        self._commit_groups.append(commit_group)
        for partition, window in commit_group.windows.items():
            origin = Origin(commit_group, partition, window)
            for place, size, queue in window.take_inherited():
                self._queue.add(Waiting(origin, place, size, intern(queue)))

    def has_room(self, queue: str) -> bool:
        return self._queue.has_room(queue)

    def add(self, job: Job, in_flight: InFlight, queue: str) -> None:
        in_flight.hold()
        if self._timer is None:
            return
        origin = self._origins.setdefault(in_flight.window, Origin.of(in_flight))
        waiting = Waiting(
            origin, place_of(in_flight.offset, job.part), job.size, intern(queue), job, in_flight
        )
        self._held[waiting] = time.monotonic()
        self._queue.add(waiting)
        if self._queue.first(queue).in_flight is None:
            self._defer(waiting)
        self._start()

    def wind_down(self) -> None:
        """Events that only wait for a judge go to the next owner at once. Those that have paid may finish."""
        if self._timer is None:
            return
        for waiting in [each for each in self._held if self._hinders(each)]:
            self._defer(waiting)
        self._stop()
        cancel_unpaid((task, each.job.run if each.job else None) for each, task in self._running.items())

    def close(self) -> None:
        self._stop()
        for task in self._running.values():
            task.cancel()

    def _stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._held, self._origins, self._commit_groups = None, {}, {}, []
        self._stalled = False
        self._queue.clear()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            due = time.monotonic() - HELD_SECONDS
            for waiting in list(takewhile(lambda each: self._held[each] < due, self._held)):  # noqa: B023
                if waiting not in self._running or self._hinders(waiting):
                    self._defer(waiting)
            late = time.monotonic() - _STALLED_WRITE_SECONDS
            self._stalled = any((each.sending_since or inf) < late for each in self._commit_groups)
            self._start()

    def _hinders(self, waiting: Waiting) -> bool:
        """Whether other verdicts may have to wait for it: those of its record, or all that the commit cannot name."""
        return waiting.origin.window.open > _CROWDED or offset_and_part(waiting.place)[1] > 0

    def _defer(self, waiting: Waiting) -> None:
        """With too many deferred it stays, and so the window fills and Kafka holds the rest."""
        in_flight, running = waiting.in_flight, waiting in self._running
        deferred = self._queue.weight + len(self._running) - len(self._held)
        # A record's deferred events cannot end until it is released, so its others must not wait behind them.
        if in_flight is None or (deferred >= self._most_deferred and not in_flight.defers):
            return
        del self._held[waiting]
        in_flight.defer(Deferral(waiting.place, waiting.size, waiting.queue))
        in_flight.release()
        waiting.in_flight = None
        if running:
            waiting.origin.commit_group.make_room(-1, -waiting.size)
        else:
            waiting.job = None

    def _start(self) -> None:
        """No window holds deferred events back, so while writes stall their verdicts would pile up, paid for."""
        while not self._stalled and (waiting := self._queue.take()):
            commit_group = waiting.origin.commit_group
            if waiting.in_flight is None:
                commit_group.make_room(-1, -waiting.size)
            self._running[waiting] = task = commit_group.spawn(self._run(waiting))
            task.add_done_callback(partial(self._ended, waiting))

    async def _run(self, waiting: Waiting) -> None:
        records = await self._verify(waiting)
        self._held.pop(waiting, None)
        if (in_flight := waiting.in_flight) is None:
            commit_group, partition, window = waiting.origin
            # Until it is noted as deferred, a crash would bring its record back.
            while waiting.place not in window.deferred:  # noqa: ASYNC110
                await asyncio.sleep(_TICK_SECONDS)
            in_flight = InFlight.resuming(commit_group, partition, window, waiting.place, waiting.size)
        for record in records:
            in_flight.publish(record)
        in_flight.release()

    def _ended(self, waiting: Waiting, task: asyncio.Task[None]) -> None:
        del self._running[waiting]
        self._queue.done(waiting)
        if not task.cancelled():
            self._start()
