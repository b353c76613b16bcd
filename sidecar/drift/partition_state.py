"""The streams of one partition of the signals topic."""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from sidecar.drift.allowance import DAY
from sidecar.drift.event_order import EventOrder, Held, Progress
from sidecar.drift.sampling import mark_of
from sidecar.drift.stream import Plan, Stream
from sidecar.events.drift import DriftAlert, Measured, Signals
from sidecar.events.wire import Published
from sidecar.horizon import Horizon

HORIZON = 50_000
"""An event counts once if its copy lies within this many events and other records of it."""
IDLE_SECONDS = 30 * DAY
_QUIET_SECONDS = 7 * DAY
_LANDMARK_EVERY = 1000


@dataclass
class Snapshot:
    """A stream as it is stored."""

    offset: int
    """Of the latest record that changed the stream."""
    written: float
    """That record's time in Kafka, in seconds."""
    stream: Stream
    by: list[str] | None = None
    """The `drift.by` that gave the stream its name, if known."""
    schema_version: Literal[1] = 1

    def gives_way(self, by: list[str] | None, now: float) -> bool:
        """To a stream named under `by`, when there is no room for both."""
        quiet, learned = now - self.written, any(signal.armed for signal in self.stream.track.watches)
        if by is None or self.by == by:
            return quiet > (_QUIET_SECONDS if learned else DAY)
        # A live stream learns its `by` from its next event.
        return self.by is not None or not learned or quiet > DAY or self.stream.name.count("/") >= len(by)


SNAPSHOT = TypeAdapter(Snapshot)


class Resume(Published):
    """Where a partition's next owner reads from, to bring the snapshots up to the committed offset."""

    first_needed: int | None = None
    """The first offset that some stream's snapshot may lack."""
    read_from: int | None = None
    """The records from here to there only show which events were held, and which are copies."""
    progress: Progress = Progress()
    """As it was at `first_needed`."""
    partitions: int | None = None
    """How many the signals topic had."""


@dataclass
class Room:
    """Keeps a monitor to its numbers of streams, over all its partitions. A dead stream gives way to a live one."""

    streams: int
    semantic: int
    states: list["PartitionState"] = field(default_factory=list)

    def for_stream(self, by: list[str] | None, now: float) -> bool:
        while sum(len(state.streams) for state in self.states) >= self.streams:
            quietest = [(state, next(iter(state.streams))) for state in self.states if state.streams]
            if (dead := _dead(quietest, by, now)) is None:
                return False
            dead[0].drop(dead[1])
        return True

    def for_meaning(self, by: list[str] | None, now: float) -> bool:
        holders = [(state, name) for state in self.states for name in state.semantic]
        if len(holders) < self.semantic:
            return True
        if dead := _dead(holders, by, now):
            state, name = dead
            state.streams[name].stream.meaning = None
            del state.semantic[name]
        return dead is not None


def _dead(
    streams: list[tuple["PartitionState", str]], by: list[str] | None, now: float
) -> tuple["PartitionState", str] | None:
    return next(((state, name) for state, name in streams if state.streams[name].gives_way(by, now)), None)


class PartitionState:
    """Takes a partition's records, and returns alerts.

    Streams are saved in turn, each with its offset. Reading on from `resume` makes up the difference.
    """

    def __init__(self, plan: Plan, room: Room, resume: Resume | None = None) -> None:
        self.streams: dict[str, Snapshot] = {}
        """The one that has been quiet longest comes first."""
        self.semantic: dict[str, None] = {}
        self.unsaved: dict[str, tuple[float, Resume]] = {}
        """The time and the place of each stream's first change since it was saved, oldest first."""
        self.unshown: dict[str, None] = {}
        self.dropped: set[str] = set()
        self.passed: Counter[str] = Counter()
        """What did not count, by reason."""
        self.error: Exception | None = None
        """These four are for the caller to act on and clear."""
        self._plan, self._room, self._start = plan, room, resume or Resume()
        self._order = EventOrder(self.passed, self._start.progress)
        self._recent, self._place = Horizon(HORIZON), 0
        self._landmarks: deque[tuple[int, int]] = deque()
        self._offset, self._written = self._start.first_needed or 0, 0.0
        self._before: tuple[Progress, int | None] = self._start.progress, self._start.read_from
        self._changed: set[str] = set()
        room.states.append(self)

    def close(self) -> None:
        self._room.states.remove(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Call it for the earliest `written` first."""
        name = snapshot.stream.name
        self.streams[name], self.unshown[name] = snapshot, None
        self.dropped.discard(name)
        if snapshot.stream.meaning:
            self.semantic[name] = None

    def drop(self, name: str) -> None:
        for names in (self.streams, self.semantic, self.unsaved, self.unshown):
            names.pop(name, None)
        self.dropped.add(name)

    def take(self, record: Signals, offset: int, written: float) -> list[DriftAlert]:
        """Also for a record that an earlier owner has committed, whose alerts are then to be left out."""
        self._offset, self._written = offset, written
        self._before, self._changed = (self._order.progress, self._read_from()), set()
        if not self._landmarks or self._place - self._landmarks[-1][0] >= _LANDMARK_EVERY:
            self._landmarks.append((self._place, offset))
        # Until then `progress` is ahead of the records, and the snapshots hold all that they caused.
        needed = offset >= (self._start.first_needed or 0)
        due: list[tuple[Signals, Measured | None]] = []
        if record.kind == "progress":
            self._place += 1
            held = self._order.advance(record, written) if needed else []
            due = [(each.record, each.event) for each in held]
        elif record.kind == "events":
            due = self._hold(record)
        elif record.kind == "checks":
            self._place += 1
            due = [] if self._order.fill(mark_of(record.id), record.checks) else [(record, None)]
        elif not self._repeats(mark_of(record.id, record.kind)):
            due = [(record, None)]
        alerts = [alert for each in due for alert in self._give(*each)] if needed else []
        self._offset = offset + 1
        return alerts

    def reset(self, name: str) -> None:
        """State that has failed once is half updated, and would fail on every later record."""
        snapshot = self.streams[name]
        snapshot.stream = Stream(name, snapshot.stream.position)
        self.semantic.pop(name, None)

    def save(self, name: str) -> bytes:
        self.unsaved.pop(name, None)
        return SNAPSHOT.dump_json(self.streams[name])

    def resume(self) -> Resume:
        if self.unsaved:
            return next(iter(self.unsaved.values()))[1]
        first_needed = max(self._offset, self._start.first_needed or 0)
        return Resume(first_needed=first_needed, read_from=self._read_from(), progress=self._order.progress)

    def idle(self, now: float) -> list[str]:
        return [name for name, snapshot in self.streams.items() if snapshot.written < now - IDLE_SECONDS]

    def _hold(self, record: Signals) -> list[tuple[Signals, Measured | None]]:
        """Returns what is due at once."""
        events, record = record.events, record.model_copy(update={"events": []})
        new, due = [], list[tuple[Signals, Measured | None]]()
        for event in events:
            if not self._repeats(mark := mark_of(event.id)):
                new.append(Held(event, record, mark, self._place))
            elif event.checks is not None and not self._order.fill(mark, event.checks):
                # It may have waited for its verdict when it was first read.
                copy = {"kind": "checks", "id": event.id, "basis": event.basis, "checks": event.checks}
                due.append((record.model_copy(update=copy), None))
        return [(record, held.event) for held in self._order.add(new)] + due

    def _repeats(self, mark: int) -> bool:
        """Depends only on the last `HORIZON` places, so it needs no stored state."""
        self._place += 1
        if repeats := self._recent.repeats(mark, self._place):
            self.passed["duplicate"] += 1
        return repeats

    def _read_from(self) -> int | None:
        first, landmarks = self._order.first_place or self._place, self._landmarks
        while len(landmarks) > 1 and landmarks[1][0] < first - HORIZON:
            landmarks.popleft()
        return landmarks[0][1] if landmarks else self._offset

    def _give(self, record: Signals, event: Measured | None) -> list[DriftAlert]:
        if (snapshot := self._snapshot_for(record)) is None:
            return []
        try:
            if event:
                return snapshot.stream.take_event(event, record, self._plan)
            return snapshot.stream.take(record, self._plan)
        except Exception as error:
            self.reset(record.stream)
            self.passed["error"] += 1
            self.error = error
            return []

    def _snapshot_for(self, record: Signals) -> Snapshot | None:
        """Noted as changed. None if the record does not count, or is already in the snapshot."""
        name, offset, written = record.stream, self._offset, self._written
        if (snapshot := self.streams.get(name)) is None:
            if record.kind in ("checks", "accept"):
                self.passed["unknown_stream"] += 1
                return None
            if not self._room.for_stream(record.by, written):
                self.passed["too_many_streams"] += 1
                return None
            self.restore(snapshot := Snapshot(offset, written, Stream(name)))
        elif name in self._changed:
            return snapshot
        elif offset <= snapshot.offset:
            return None
        snapshot.offset, snapshot.written, snapshot.by = offset, written, record.by or snapshot.by
        self.streams[name], self.unshown[name] = self.streams.pop(name), None
        self._changed.add(name)
        if name not in self.unsaved:
            progress, read_from = self._before
            self.unsaved[name] = written, Resume(first_needed=offset, read_from=read_from, progress=progress)
        if record.kind == "meaning" and name not in self.semantic:
            if not self._room.for_meaning(snapshot.by, written):
                self.passed["too_many_semantic_streams"] += 1
                return None
            self.semantic[name] = None
        return snapshot
