"""From a finished record to a committed offset: publish, confirm, and only then commit."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Coroutine, Iterable
from typing import Any, Protocol, Self

from sidecar.kafka.deferred import Deferral, Log, Recovery, offset_and_part
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.kafka.window import Commit, Window
from sidecar.kafka.writer import Writer


class PausePartition(Exception):
    """From `Worker.handle`: the record stays on the topic, and its partition rests until `CommitGroup.resume`."""


class Worker:
    """What a role does with records. After any error its commit groups are closed, and opened again from Kafka."""

    publishes = True
    """If not, its writer is never started: Kafka refuses an idempotent producer that may write to no topic."""

    async def open(self, commit_group: CommitGroup) -> None:
        """Before a commit group's first record, with earlier owners fenced: the time to restore state."""

    def handle(self, record: Record, in_flight: InFlight) -> None:
        """Called in offset order. The record is finished on return, unless it is held."""

    def gathered(self, commit_group: CommitGroup) -> Iterable[Outgoing]:
        """What sums up the records handled since the last call. It leaves before any of them is committed."""
        return ()

    def checkpoint(self, commit_group: CommitGroup) -> Iterable[Outgoing]:
        """State to store with the records finished so far. Called at every interval of a transactional commit group."""
        return ()

    def committed(self, commit_group: CommitGroup) -> None:
        """All that was published up to the last `checkpoint` is now durable."""

    def wind_down(self, commit_group: CommitGroup) -> None:
        """The commit group is about to be handed over: finish what was begun, and begin nothing more."""

    def problem(self) -> str | None:
        """What keeps the role from working, for /readyz."""
        return None

    def close(self, commit_group: CommitGroup) -> None:
        """The commit group is gone. Drop its state: not all of it may have been committed."""


class Owner(Protocol):
    """The consumer, as its commit groups see it."""

    group: str
    deferred_topic: str
    worker: Worker

    async def commit(self, offsets: dict[Partition, Commit]) -> bool: ...
    def freed(self, records: int, size: int) -> None: ...
    def resume(self, partitions: Iterable[Partition]) -> None: ...
    def fail(self, error: BaseException) -> None: ...


class InFlight:
    """One record in flight. Its offset is committed once it is released and all it published is confirmed."""

    __slots__ = (
        "_deferrals", "_holds", "_outgoing", "_resumes", "commit_group", "offset", "partition", "size", "timestamp",
        "window",
    )  # fmt: skip

    def __init__(
        self, commit_group: CommitGroup, partition: Partition, offset: int, size: int, timestamp: int = 0
    ) -> None:
        self.commit_group = commit_group
        self.partition = partition
        self.window = commit_group.windows[partition]
        self.offset = offset
        self.size = size
        self._holds = 1
        self.timestamp = timestamp
        self._outgoing: list[Outgoing] = []
        self._deferrals: list[Deferral] | None = None
        self._resumes: int | None = None

    @classmethod
    def resuming(
        cls, commit_group: CommitGroup, partition: Partition, window: Window, place: int, size: int
    ) -> Self:
        """Stands for work in `window.deferred`, which is finished when this is released. Take its room first."""
        in_flight = cls(commit_group, partition, offset_and_part(place)[0], size)
        in_flight.window, in_flight._resumes = window, place
        return in_flight

    def defer(self, deferral: Deferral) -> None:
        """The record then leaves the window when it is released, but the commit stays behind until `resuming`."""
        if self._deferrals is None:
            self._deferrals = []
        self._deferrals.append(deferral)

    @property
    def defers(self) -> bool:
        return self._deferrals is not None

    def publish(self, record: Outgoing) -> None:
        """It leaves when the record is released. It must fit in `Cluster.limit`."""
        self._outgoing.append(record)

    def hold(self) -> None:
        self._holds += 1

    def release(self) -> None:
        self._holds -= 1
        if not self._holds:
            self.commit_group.finish(self)

    def park(self) -> None:
        """Frees its place in the window, for a wait that has a bound of its own. `unpark` before `release`."""
        self.commit_group.make_room(1, self.size)

    def unpark(self) -> None:
        self.commit_group.make_room(-1, -self.size)

    def flush(self) -> None:
        """Lets what is published so far leave now, where delivery is at least once."""
        if not self.commit_group.transactional:
            for record in self._outgoing:
                self.commit_group.publish(record)
            self._outgoing.clear()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Holds the record until `work` ends. If that is cancelled, the record is left for the next owner."""
        self.hold()
        return self.commit_group.spawn(work, self)


class CommitGroup:
    """Partitions that commit together, with their windows and their writer."""

    def __init__(self, owner: Owner, writer: Writer, transactional: bool, interval: float) -> None:
        self.windows: dict[Partition, Window] = {}
        self.writer = writer
        self.transactional = transactional
        self.sending_since: float | None = None
        self._owner = owner
        self._interval = interval
        self._finished: list[InFlight] = []
        self._loose: list[Outgoing] = []
        self._committed: dict[Partition, Commit] = {}
        self._work: set[asyncio.Task[None]] = set()
        self._loops: list[asyncio.Task[None]] = []
        self._wake = asyncio.Event()
        self._hurried = asyncio.Event()
        self._closing = False

    @property
    def partitions(self) -> list[Partition]:
        return list(self.windows)

    def add(
        self,
        partition: Partition,
        committed: Commit | None,
        topic_id: str = "",
        recovery: Recovery | None = None,
    ) -> None:
        self.windows[partition] = window = Window(committed, topic_id, recovery)
        self._committed[partition] = committed or window.commit()

    def start_again(self, partition: Partition, topic_id: str) -> None:
        """The partition's offsets now hold other records. Those in flight finish, but move no offset."""
        self.windows[partition] = Window(None, topic_id)

    def publish(self, record: Outgoing) -> None:
        """For what no record caused, such as a timer."""
        self._loose.append(record)
        self._wake.set()

    def make_room(self, records: int, size: int) -> None:
        """In the window. Negative numbers take room."""
        self._owner.freed(records, size)

    def resume(self) -> None:
        """Reads on from the records that were `PausePartition`."""
        self._owner.resume(self.windows)

    def hurry(self) -> None:
        """Commits without waiting out the interval, as when the window is full."""
        if self.transactional and (self._finished or self._loose):
            self._hurried.set()

    def finish(self, in_flight: InFlight) -> None:
        if not self._finished:
            self._wake.set()
        self._finished.append(in_flight)

    def spawn(self, work: Coroutine[Any, Any, None], in_flight: InFlight | None = None) -> asyncio.Task[None]:
        """Work that ends with the commit group."""

        def ended(task: asyncio.Task[None]) -> None:
            self._work.discard(task)
            if task.cancelled():
                return
            if error := task.exception():
                self._owner.fail(error)
            elif in_flight:
                in_flight.release()

        task = asyncio.create_task(work)
        self._work.add(task)
        task.add_done_callback(ended)
        return task

    def start(self) -> None:
        for loop in [self._transact()] if self.transactional else [self._deliver(), self._commit()]:
            self._loops.append(task := asyncio.create_task(loop))
            task.add_done_callback(self._report)

    async def drain(self, seconds: float) -> None:
        """Lets work finish for up to `seconds`, and commits all that did."""
        self._owner.worker.wind_down(self)
        deadline = time.monotonic() + seconds
        while self._work and time.monotonic() < deadline:
            await asyncio.wait(self._work, timeout=deadline - time.monotonic())
        await _cancel(self._work)
        self._closing = True
        self._hurried.set()
        self._wake.set()
        await asyncio.gather(*self._loops)

    async def abandon(self) -> None:
        await _cancel([*self._work, *self._loops])

    def _report(self, loop: asyncio.Task[None]) -> None:
        if not loop.cancelled() and (error := loop.exception()):
            self._owner.fail(error)

    async def _deliver(self) -> None:
        while self._finished or self._loose or not self._closing:
            if not (self._finished or self._loose):
                self._wake.clear()
                await self._wake.wait()
            finished_records, self._finished = self._finished, []
            self.sending_since = time.monotonic()
            await self.writer.send(
                self._take_outgoing(finished_records) + self._note_deferred(finished_records)
            )
            self._confirm(finished_records)
            # Not sooner: with no transaction, the note could arrive and the verdict be lost.
            self._loose += self._note_resumed(finished_records)

    async def _commit(self) -> None:
        last = False
        while not last:
            if last := await self._rest(self._interval):
                await asyncio.wait(self._loops[:1])
            offsets = self._changed(
                {partition: window.commit() for partition, window in self.windows.items()}
            )
            if offsets and await self._owner.commit(offsets):
                self._committed.update(offsets)

    async def _transact(self) -> None:
        worker, last, took = self._owner.worker, False, 0.0
        while not last:
            last = await self._rest(self._interval - took)
            self.sending_since = began = time.monotonic()
            # No await from here to the transaction: outputs, state and offsets describe one moment.
            finished_records, offsets = self._take_committable()
            state = list(worker.checkpoint(self))
            outgoing = self._take_outgoing(finished_records) + state
            if outgoing or offsets:
                async with self.writer.transaction(self._owner.group, offsets):
                    await self.writer.send(outgoing)
                self._committed.update(offsets)
            self._confirm(finished_records)
            worker.committed(self)
            took = time.monotonic() - began

    async def _rest(self, seconds: float) -> bool:
        """True when the commit group is closing."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._hurried.wait(), max(seconds, 0.001))
        self._hurried.clear()
        return self._closing

    def _take_committable(self) -> tuple[list[InFlight], dict[Partition, Commit]]:
        """A record whose offset finds no room in the metadata waits: a restart would publish it again."""
        finished: defaultdict[Window, set[int]] = defaultdict(set)
        for in_flight in self._finished:
            if in_flight._resumes is None:
                finished[in_flight.window].add(in_flight.offset)
        offsets = {}
        for partition, window in self.windows.items():
            offsets[partition] = window.commit(finished[window])
            if not offsets[partition].whole:
                finished[window] = window.leading(finished[window])
                offsets[partition] = window.commit(finished[window])
        finished_records, held_back = list[InFlight](), list[InFlight]()
        for each in self._finished:
            leaves = each._resumes is not None or each.offset in finished[each.window]
            (finished_records if leaves else held_back).append(each)
        self._finished = held_back
        if notes := self._note_deferred(finished_records) + self._note_resumed(finished_records):
            self._loose += notes
            offsets = {
                partition: window.commit(finished[window]) for partition, window in self.windows.items()
            }
        return finished_records, self._changed(offsets)

    def _note_deferred(self, finished_records: list[InFlight]) -> list[Outgoing]:
        by_log: defaultdict[Log, list[Deferral]] = defaultdict(list)
        now = int(time.time() * 1000)
        for in_flight in finished_records:
            if in_flight._deferrals:
                by_log[self._log(in_flight)] += in_flight._deferrals
                for deferral in in_flight._deferrals:
                    in_flight.window.deferred.add(deferral.place, now)
        return [note for log, deferrals in by_log.items() for note in log.deferred(deferrals, now)]

    def _note_resumed(self, finished_records: list[InFlight]) -> list[Outgoing]:
        by_log: defaultdict[Log, list[int]] = defaultdict(list)
        for in_flight in finished_records:
            if in_flight._resumes is not None:
                by_log[self._log(in_flight)].append(in_flight._resumes)
                in_flight.window.deferred.remove(in_flight._resumes)
        return [note for log, places in by_log.items() for note in log.finished(places)]

    def _log(self, in_flight: InFlight) -> Log:
        return Log(
            self._owner.deferred_topic, self._owner.group, in_flight.partition, in_flight.window.topic_id
        )

    def _take_outgoing(self, finished_records: list[InFlight]) -> list[Outgoing]:
        outgoing, self._loose = self._loose, []
        outgoing += self._owner.worker.gathered(self)
        for in_flight in finished_records:
            outgoing += in_flight._outgoing
        return outgoing

    def _confirm(self, finished_records: list[InFlight]) -> None:
        self.sending_since, size = None, 0
        for in_flight in finished_records:
            if in_flight._resumes is None:
                in_flight.window.finish(in_flight.offset)
            size += in_flight.size
        self._owner.freed(len(finished_records), size)

    def _changed(self, offsets: dict[Partition, Commit]) -> dict[Partition, Commit]:
        return {
            partition: commit for partition, commit in offsets.items() if commit != self._committed[partition]
        }


async def _cancel(tasks: Iterable[asyncio.Task[None]]) -> None:
    waiting = list(tasks)
    for task in waiting:
        task.cancel()
    if waiting:
        await asyncio.wait(waiting, timeout=5)
