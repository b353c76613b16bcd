"""The `monitor` role. Alerts, state and offsets commit in one transaction, so a restart repeats nothing."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from itertools import islice

from sidecar.drift.partition_state import HORIZON, SNAPSHOT, PartitionState, Passed, Room
from sidecar.drift.settings import DriftSettings
from sidecar.drift.status import STATUS_KEY, StreamStatus
from sidecar.drift.stream import Plan
from sidecar.events.drift import Signals
from sidecar.events.wire import Published
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.service.monitor import metrics
from sidecar.telemetry.logs import log

_SAVE_AFTER_SECONDS = 10
_SAVES, _LAST_SAVES, _STATUSES = 12, 1000, 24
"""The most that one member writes in an interval, over all its partitions."""
_SWEEP_SECONDS = 3600


class Resume(Published):
    """Where a partition's next owner reads from, to bring the snapshots up to the committed offset."""

    first_needed: int | None = None


class _Held:
    """A partition that this member owns."""

    def __init__(self, partition: Partition, state: PartitionState) -> None:
        self.partition, self.state = partition, state
        self.home = 0
        """Its partition of the state topic."""
        self.resume = Resume()
        self.unshown: dict[str, None] = {}
        self.alerted: list[tuple[str, str]] = []
        self.leaving = False
        self.swept = time.monotonic()

    def key(self, kind: str, stream: str = "") -> bytes:
        return f"{kind}/{self.partition.partition}/{stream}".encode()


class Monitoring(Worker):
    """Feeds each partition's signals to its streams, and stores their state beside the offsets."""

    def __init__(self, settings: DriftSettings, cluster: Cluster) -> None:
        self._cluster = cluster
        self._plan = Plan(settings)
        self._room = Room(settings.max_streams, settings.max_semantic_streams)
        self._alerts, self._state = self._cluster.name(topics.DRIFT), self._cluster.name(topics.MONITOR_STATE)
        self._held: dict[CommitGroup, _Held] = {}

    async def open(self, commit_group: CommitGroup) -> None:
        (partition,) = commit_group.partitions
        held = self._held[commit_group] = _Held(partition, PartitionState(self._plan, self._room))
        await self._restore(held)
        if committed := commit_group.windows[partition].next_offset:
            await self._catch_up(held, committed)
        held.unshown = dict.fromkeys(held.state.streams)

    def handle(self, record: Record, in_flight: InFlight) -> None:
        held = self._held[in_flight.commit_group]
        try:
            signals = _signals(record)
            alerts = held.state.take(signals, record.offset, record.timestamp / 1000)
        except Passed as passed:
            metrics.PASSED_OVER.labels(str(passed)).inc()
            return
        except Exception as error:
            log.error(
                "a record of signals could not be used, so its stream learns again",
                offset=record.offset,
                exc_info=error,
            )
            metrics.PASSED_OVER.labels("error").inc()
            return
        held.unshown[signals.stream] = None
        for alert in alerts:
            in_flight.publish(Outgoing(self._alerts, alert.stream.encode(), alert.to_bytes()))
            held.alerted.append((alert.stream, alert.signal))

    def checkpoint(self, commit_group: CommitGroup) -> Iterator[Outgoing]:
        """A little at a time, so that ten thousand busy streams stall neither the loop nor the broker."""
        held = self._held[commit_group]
        state, due = held.state, time.time() - _SAVE_AFTER_SECONDS
        for name, (_, since) in list(
            islice(state.unsaved.items(), self._part(_LAST_SAVES if held.leaving else _SAVES))
        ):
            if held.leaving or not due < since <= time.time():
                yield from self._stored(held, held.key("stream", name), state.save(name))
        if held.resume != (resume := Resume(first_needed=state.first_needed())):
            held.resume = resume
            yield from self._stored(held, held.key("resume"), resume.to_bytes())
        for name in {*islice(held.unshown, self._part(_STATUSES)), *(stream for stream, _ in held.alerted)}:
            held.unshown.pop(name, None)
            status = _status(state, name)
            metrics.STREAMS.show(status)
            yield from self._stored(held, held.key(STATUS_KEY, name), status.to_bytes())
        if time.monotonic() - held.swept > _SWEEP_SECONDS:
            held.swept = time.monotonic()
            for name in state.idle(time.time()):
                self._drop(held, name)
                yield from self._stored(held, held.key("stream", name), None)
                yield from self._stored(held, held.key(STATUS_KEY, name), None)
        for stream, signal in held.alerted:
            metrics.STREAMS.alerted(stream, signal)
            log.warning("drift", stream=stream, signal=signal)
        held.alerted.clear()

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._held[commit_group].leaving = True

    def close(self, commit_group: CommitGroup) -> None:
        if held := self._held.pop(commit_group, None):
            for name in list(held.state.streams):
                self._drop(held, name)

    def _part(self, most: int) -> int:
        return max(most // len(self._held), 1)

    def _drop(self, held: _Held, name: str) -> None:
        held.state.drop(name)
        held.unshown.pop(name, None)
        metrics.STREAMS.hide(name)

    def _stored(self, held: _Held, key: bytes, value: bytes | None) -> Iterator[Outgoing]:
        record = Outgoing(self._state, key, value, partition=held.home)
        if record.size() <= self._cluster.limit(self._state):
            yield record
        else:
            log.error(
                "a stream's state is over the topic's max.message.bytes, and is not saved", topic=self._state
            )

    async def _restore(self, held: _Held) -> None:
        stored: dict[bytes, bytes | None] = {}
        streams, resume = held.key("stream"), held.key("resume")
        async with Reader(self._cluster, [self._state], "latest") as reader:
            held.home = held.partition.partition % len(reader.partitions)
        async with Reader(self._cluster, [self._state], {Partition(self._state, held.home): 0}) as reader:
            async for records in reader.until():
                for record in records:
                    if record.key and record.key.startswith((streams, resume)):
                        stored[record.key] = record.value
        while stored:
            key, value = stored.popitem()
            try:
                if value and key == resume:
                    held.resume = Resume.model_validate_json(value)
                elif value:
                    held.state.restore(SNAPSHOT.validate_json(value))
            except ValueError:
                log.error("a stream's stored state is unreadable, so it learns its normal again")
            await asyncio.sleep(0)

    async def _catch_up(self, held: _Held, committed: int) -> None:
        needed = committed if held.resume.first_needed is None else held.resume.first_needed
        start = {held.partition: max(needed - HORIZON, 0)}
        async with Reader(self._cluster, [held.partition.topic], start) as reader:
            async for records in reader.until({held.partition: committed}):
                for record in records:
                    # Whatever is wrong with a record was reported when it was first read.
                    with contextlib.suppress(Exception):
                        held.state.retake(_signals(record), record.offset, record.timestamp / 1000, needed)
                await asyncio.sleep(0)


def _status(state: PartitionState, name: str) -> StreamStatus:
    """An error here would restart the role, which would restore the same state and fail again."""
    try:
        return state.streams[name].stream.status()
    except Exception as error:
        log.error("a stream's state cannot be used, so it learns its normal again", exc_info=error)
        state.reset(name)
        return state.streams[name].stream.status()


def _signals(record: Record) -> Signals:
    try:
        return Signals.model_validate_json(record.value or b"")
    except ValueError:
        raise Passed("unreadable") from None
