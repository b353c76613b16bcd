"""The streams of one partition of the signals topic."""

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter
from xxhash import xxh3_64_intdigest

from sidecar.drift.allowance import DAY
from sidecar.drift.stream import Plan, Stream
from sidecar.events.drift import DriftAlert, Signals
from sidecar.horizon import Horizon

HORIZON = 50_000
"""A record counts once if its copy lies within this many offsets of it."""
IDLE_SECONDS = 30 * DAY


@dataclass
class Snapshot:
    offset: int
    """Of the stream's latest record."""
    written: float
    """That record's time in Kafka, in seconds."""
    stream: Stream
    schema_version: Literal[1] = 1


SNAPSHOT = TypeAdapter(Snapshot)


class Passed(Exception):
    """A record that does not count. The message is the reason, fit for a metric label."""


@dataclass
class Room:
    """The streams that a monitor can still take, over all its partitions."""

    streams: int
    semantic: int

    def change(self, stream: Stream, by: int) -> None:
        self.streams += by
        self.semantic += by * (stream.meaning is not None)


class PartitionState:
    """Streams are saved in turn, each with its offset. Reading on from `first_needed` makes up the difference."""

    def __init__(self, plan: Plan, room: Room) -> None:
        self.streams: dict[str, Snapshot] = {}
        self.unsaved: dict[str, tuple[int, float]] = {}
        """The offset and the time of each stream's first change since it was saved, oldest first."""
        self._plan, self._room = plan, room
        self._recent = Horizon(HORIZON)

    def restore(self, snapshot: Snapshot) -> None:
        self.streams[snapshot.stream.name] = snapshot
        self._room.change(snapshot.stream, -1)

    def drop(self, name: str) -> None:
        self._room.change(self.streams.pop(name).stream, 1)
        self.unsaved.pop(name, None)

    def take(self, signals: Signals, offset: int, written: float) -> list[DriftAlert]:
        """Raises `Passed`."""
        if self.repeats(signals, offset):
            raise Passed("duplicate")
        room, snapshot = self._room, self.streams.get(signals.stream)
        if snapshot is None:
            if signals.kind != "event" or room.streams <= 0:
                raise Passed("too_many_streams" if signals.kind == "event" else "unknown_stream")
            self.restore(snapshot := Snapshot(offset, written, Stream(signals.stream)))
        if signals.kind == "meaning" and snapshot.stream.meaning is None:
            if room.semantic <= 0:
                raise Passed("too_many_semantic_streams")
            room.semantic -= 1
        snapshot.offset, snapshot.written = offset, written
        self.unsaved.setdefault(signals.stream, (offset, written))
        try:
            return snapshot.stream.take(signals, self._plan)
        except Exception:
            self.reset(signals.stream)
            raise

    def reset(self, name: str) -> None:
        """State that has failed once is half updated, and would fail on every later record."""
        snapshot = self.streams[name]
        self._room.change(snapshot.stream, 1)
        snapshot.stream = Stream(name, snapshot.stream.position)
        self._room.change(snapshot.stream, -1)

    def retake(self, signals: Signals, offset: int, written: float, first_needed: int) -> None:
        """For a record that an earlier owner has committed, alerts and all. Raises `Passed`."""
        snapshot = self.streams.get(signals.stream)
        if offset < first_needed or (snapshot and offset <= snapshot.offset):
            self.repeats(signals, offset)
        else:
            self.take(signals, offset, written)

    def repeats(self, signals: Signals, offset: int) -> bool:
        """Depends only on the last `HORIZON` offsets, so it needs no stored state."""
        return self._recent.repeats(xxh3_64_intdigest((signals.kind + signals.id).encode()), offset)

    def save(self, name: str) -> bytes:
        self.unsaved.pop(name, None)
        return SNAPSHOT.dump_json(self.streams[name])

    def first_needed(self) -> int | None:
        """The first offset that some stream's snapshot lacks."""
        return next(iter(self.unsaved.values()))[0] if self.unsaved else None

    def idle(self, now: float) -> list[str]:
        return [name for name, snapshot in self.streams.items() if snapshot.written < now - IDLE_SECONDS]
