"""The `monitor` role. Alerts, state and offsets commit in one transaction, so a restart repeats nothing."""

import contextlib
import time
from collections.abc import Iterator
from itertools import islice
from math import inf

from sidecar.drift.partition_state import HORIZON, PartitionState, Resume, Room
from sidecar.drift.settings import DriftSettings
from sidecar.drift.status import STATUS_KEY, StreamStatus
from sidecar.drift.stream import Plan
from sidecar.event_loop import TimeSlice
from sidecar.events.drift import Signals
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.service.monitor import metrics
from sidecar.service.monitor.stored import Stored, read_stored
from sidecar.telemetry.logs import log

_SAVE_AFTER_SECONDS = 10
_SAVES, _LAST_SAVES, _STATUSES = 12, 1000, 24
"""The most that one member writes in an interval, over all its partitions."""
_SWEEP_SECONDS = _WARN_SECONDS = 3600
_MOVED = b'{"moved":true}'
"""In place of a status that is now under another key. A tombstone would say that the stream is gone."""

_Entry = tuple[str, str, bytes | None]
"""The kind, the stream and the value of a record of the state topic."""


class _Owned:
    """A partition that this member owns."""

    def __init__(self, stored: Stored, state: PartitionState) -> None:
        self.stored, self.state = stored, state
        self.alerted: list[tuple[str, str]] = []
        self.leaving = False
        self.swept = time.monotonic()


class Monitoring(Worker):
    """Feeds each partition's signals to its streams, and stores their state beside the offsets."""

    def __init__(self, settings: DriftSettings, cluster: Cluster) -> None:
        self._cluster = cluster
        self._plan = Plan(settings)
        self._room = Room(settings.max_streams, settings.max_semantic_streams)
        self._alerts, self._state = self._cluster.name(topics.DRIFT), self._cluster.name(topics.MONITOR_STATE)
        self._owned: dict[CommitGroup, _Owned] = {}
        self._warned = -inf

    async def open(self, commit_group: CommitGroup) -> None:
        (partition,) = commit_group.partitions
        stored = await read_stored(self._cluster, Partition(*partition))
        committed, resume = commit_group.windows[partition].next_offset, stored.resume
        if resume.first_needed is None:
            resume = resume.model_copy(update={"first_needed": committed})
        elif resume.first_needed > committed:
            # The topic was made anew, or the group's offsets were reset.
            resume = Resume(first_needed=committed)
        state = PartitionState(self._plan, self._room, resume)
        self._owned[commit_group] = _Owned(stored, state)
        for snapshot in sorted(stored.snapshots.values(), key=lambda snapshot: snapshot.written):
            snapshot.offset = min(snapshot.offset, committed - 1)
            state.restore(snapshot)
        stored.snapshots.clear()
        if committed:
            first = (resume.first_needed or 0) - HORIZON if resume.read_from is None else resume.read_from
            await self._catch_up(state, partition, max(first, 0), committed)

    def handle(self, record: Record, in_flight: InFlight) -> None:
        owned = self._owned[in_flight.commit_group]
        try:
            signals = Signals.model_validate_json(record.value or b"")
        except ValueError:
            owned.state.passed["unreadable"] += 1
            return
        for alert in owned.state.take(signals, record.offset, record.timestamp / 1000):
            in_flight.publish(Outgoing(self._alerts, alert.stream.encode(), alert.to_bytes()))
            owned.alerted.append((alert.stream, alert.signal))

    def checkpoint(self, commit_group: CommitGroup) -> Iterator[Outgoing]:
        """A little at a time, so that ten thousand busy streams stall neither the loop nor the broker."""
        owned = self._owned[commit_group]
        self._report(owned.state)
        for kind, name, value in (*self._removals(owned), *self._snapshots(owned), *self._statuses(owned)):
            record = Outgoing(self._state, owned.stored.key(kind, name), value, partition=owned.stored.home)
            if record.size() <= self._cluster.limit(self._state):
                yield record
            else:
                log.error(
                    "a stream's state is over the topic's max.message.bytes, and is not saved",
                    topic=self._state,
                )
        for stream, signal in owned.alerted:
            metrics.STREAMS.alerted(stream, signal)
            log.warning("drift", stream=stream, signal=signal)
        owned.alerted.clear()

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._owned[commit_group].leaving = True

    def close(self, commit_group: CommitGroup) -> None:
        if owned := self._owned.pop(commit_group, None):
            owned.state.close()
            for name in (*owned.state.streams, *owned.state.dropped):
                metrics.STREAMS.hide(name)

    def _removals(self, owned: _Owned) -> Iterator[_Entry]:
        state = owned.state
        if time.monotonic() - owned.swept > _SWEEP_SECONDS:
            owned.swept = time.monotonic()
            for name in state.idle(time.time()):
                state.drop(name)
        while state.dropped:
            yield "stream", (name := state.dropped.pop()), None
            if owned.stored.receives(name):
                metrics.STREAMS.hide(name)
                yield STATUS_KEY, name, None

    def _snapshots(self, owned: _Owned) -> Iterator[_Entry]:
        state, stored, due = owned.state, owned.stored, time.time() - _SAVE_AFTER_SECONDS
        oldest = islice(state.unsaved.items(), self._part(_LAST_SAVES if owned.leaving else _SAVES))
        names = {name for name, (since, _) in oldest if owned.leaving or not due < since <= time.time()}
        for name in names | (stored.adopted & state.streams.keys()):
            yield "stream", name, state.save(name)
        stored.adopted.clear()
        if stored.resume != (resume := state.resume().model_copy(update={"partitions": stored.partitions})):
            stored.resume = resume
            yield "resume", "", resume.to_bytes()

    def _statuses(self, owned: _Owned) -> Iterator[_Entry]:
        state = owned.state
        alerted = {stream for stream, _ in owned.alerted if stream in state.streams}
        for name in {*islice(state.unshown, self._part(_STATUSES)), *alerted}:
            state.unshown.pop(name, None)
            if owned.stored.receives(name):
                metrics.STREAMS.show(status := _status(state, name))
                yield STATUS_KEY, name, status.to_bytes()
            else:
                yield STATUS_KEY, name, _MOVED

    def _report(self, state: PartitionState) -> None:
        if state.error:
            log.error(
                "a record of signals could not be used, so its stream learns again", exc_info=state.error
            )
        if state.passed["too_many_streams"] and time.monotonic() - self._warned > _WARN_SECONDS:
            self._warned = time.monotonic()
            log.warning(
                "new streams are not watched for drift: raise drift.max_streams, or shorten drift.by",
                max_streams=self._room.streams,
            )
        for reason, count in state.passed.items():
            metrics.PASSED_OVER.labels(reason).inc(count)
        state.passed.clear()
        state.error = None

    def _part(self, most: int) -> int:
        return max(most // len(self._owned), 1)

    async def _catch_up(
        self, state: PartitionState, partition: Partition, first: int, committed: int
    ) -> None:
        time_slice = TimeSlice()
        async with Reader(self._cluster, [partition.topic], {partition: first}) as reader:
            async for records in reader.until({partition: committed}):
                for record in records:
                    with contextlib.suppress(ValueError):
                        signals = Signals.model_validate_json(record.value or b"")
                        state.take(signals, record.offset, record.timestamp / 1000)
                    await time_slice.give_way()
        # Whatever was wrong with a record was reported when it was first read.
        state.passed.clear()
        state.error = None


def _status(state: PartitionState, name: str) -> StreamStatus:
    """An error here would restart the role, which would restore the same state and fail again."""
    try:
        return state.streams[name].stream.status()
    except Exception as error:
        log.error("a stream's state cannot be used, so it learns its normal again", exc_info=error)
        state.reset(name)
        return state.streams[name].stream.status()
