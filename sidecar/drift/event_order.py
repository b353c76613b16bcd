"""Puts events back in the order in which they were written, whichever partition was read first.

Partitions are read a slice at a time, and by different replicas. If each holds other tenants, the order of reading
is a series of runs, and every run looks like drift.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from math import inf

from sidecar.drift.sampling import in_sample
from sidecar.events.drift import Measured, Signals

MOST_HELD = 25_000
_OPENING_SECONDS = 2
"""After one replica has begun to read, the others have this long to name their partitions."""
_SILENT_SECONDS = 120
"""By then a dead replica's partitions have another owner, so a silent one is no longer an input."""


@dataclass(frozen=True)
class Progress:
    """All that `EventOrder` needs stored. The events that it holds are read again from the topic."""

    inputs: dict[str, tuple[float, float]] = field(default_factory=dict)
    """For each input partition that is waited for: the time up to which it is read, and when that was said."""
    opened: float = 0
    released: float = 0
    """Events from before this time are no longer held."""
    latest: float = 0
    """The time of the latest event."""
    halvings: int = 0
    thinned_until: float | None = None
    """Events up to this time, or all, are a sample that has been halved `halvings` times."""


@dataclass(slots=True)
class Held:
    """An event with the record that it came in. `mark` is a hash of its id, and `place` counts arrivals."""

    event: Measured
    record: Signals
    mark: int
    place: int


class EventOrder:
    """Holds each event until every input partition has been read up to its time.

    Past `MOST_HELD`, it keeps a sample by hash. The events that the slow partitions bring later are sampled alike,
    so the mix at any time stays what it was.
    """

    def __init__(self, passed: Counter[str], progress: Progress | None = None) -> None:
        self.progress = progress or Progress()
        self._passed = passed
        self._held: dict[int, Held] = {}

    @property
    def first_place(self) -> int | None:
        return next(iter(self._held.values())).place if self._held else None

    def add(self, events: list[Held]) -> list[Held]:
        """Returns those that come too late to be put in order."""
        released = self.progress.released
        late = [held for held in events if held.event.written < released]
        self._keep([held for held in events if held.event.written >= released] if late else events)
        latest = max((held.event.written for held in events), default=0)
        if latest > self.progress.latest:
            self.progress = replace(self.progress, latest=latest)
        while len(self._held) > MOST_HELD:
            self.progress = replace(self.progress, halvings=self.progress.halvings + 1, thinned_until=None)
            everything, self._held = list(self._held.values()), {}
            self._keep(everything)
        return late

    def fill(self, mark: int, checks: dict[str, float]) -> bool:
        """Gives an event what its chain found. False if it is not held."""
        if (held := self._held.get(mark)) and held.event.checks is None:
            held.event = held.event._replace(checks=checks)
        return held is not None

    def advance(self, record: Signals, now: float) -> list[Held]:
        """Takes a `progress` record that was written at `now`, and returns the events that are due, in order."""
        before = self.progress
        inputs, opened = dict(before.inputs), before.opened
        # Partitions that keep waking up must not hold the events for ever.
        if record.opened and abs(now - opened) > 5 * _OPENING_SECONDS:
            opened = now
        for name, until in record.read.items():
            if until is None:
                inputs.pop(name, None)
            else:
                inputs[name] = max(until, inputs.get(name, (0, 0))[0]), now
        released, halvings, thinned_until = before.released, before.halvings, before.thinned_until
        if not inputs or abs(now - opened) >= _OPENING_SECONDS:
            inputs = {name: said for name, said in inputs.items() if said[1] > now - _SILENT_SECONDS}
            released = max(
                released, min((until for until, _ in inputs.values()), default=before.latest + 0.001)
            )
        due = self._before(released) if released > before.released else []
        if halvings and thinned_until is None and len(self._held) < MOST_HELD // 8:
            thinned_until = before.latest
        if thinned_until is not None and thinned_until < released:
            halvings, thinned_until = 0, None
        self.progress = Progress(inputs, opened, released, before.latest, halvings, thinned_until)
        return due

    def _keep(self, events: list[Held]) -> None:
        if halvings := self.progress.halvings:
            until = inf if self.progress.thinned_until is None else self.progress.thinned_until
            kept = [held for held in events if in_sample(held.mark, halvings) or held.event.written > until]
            self._passed["backlog"] += len(events) - len(kept)
            events = kept
        self._held.update((held.mark, held) for held in events)

    def _before(self, time: float) -> list[Held]:
        """A producer stamps many events with one millisecond. Each partition's are spread evenly over it."""
        runs: dict[tuple[float, str, str, int], list[Held]] = {}
        halvings: dict[str, int] = {}
        for held in self._held.values():
            if held.record.halvings > halvings.get(held.record.stream, 0):
                halvings[held.record.stream] = held.record.halvings
            if held.event.written < time:
                source = held.record.source
                origin = (source.topic, source.partition) if source else ("", 0)
                runs.setdefault((held.event.written, held.record.stream, *origin), []).append(held)
        placed = [
            (key[0], (rank + 0.5) / len(run), held.mark)
            for key, run in runs.items()
            for rank, held in enumerate(run)
        ]
        due = [self._held.pop(mark) for _, _, mark in sorted(placed)]
        # Where one partition sent only a sample of a stream, the others must not outweigh it.
        return [held for held in due if in_sample(held.mark, halvings.get(held.record.stream, 0))]
