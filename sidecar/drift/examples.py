"""Picks the events that show a change: some from before it, and some from after."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from sidecar.drift.arrays import Array, with_columns
from sidecar.drift.catalogue import Kind
from sidecar.events.drift import Example
from sidecar.events.verdict import Position

_EXAMPLES = 5
_SAMPLE = 16


class Seen(NamedTuple):
    """An event's place in its stream, and where to find it."""

    position: int
    weight: float
    event_id: str
    verdict_id: str = ""
    verdict_time: int | None = None
    source: tuple[str, int, int] | None = None


@dataclass
class Past:
    """Two small samples of earlier events, a reference apart, so that one is from before any recent change."""

    seen: str = "[]"
    """As JSON, which takes a quarter of the memory."""
    values: Array | None = None
    """A row for each of `seen`, and a column for each signal."""
    age: int = 0
    """The blocks' events since the later sample was taken."""

    def offer(self, seen: list[Seen], values: Array, events: int, reference: int) -> None:
        """Takes the recent events at the end of a block of `events`."""
        self.age += events
        if self.values is None or len(self.values) < _SAMPLE:
            kept, self.values = list[Seen](), values[-_SAMPLE:].copy()
        elif self.age >= reference:
            kept, self.age = self._events()[-_SAMPLE:], 0
            self.values = np.vstack([self.values[-_SAMPLE:], values[-_SAMPLE:]])
        else:
            return
        self.seen = json.dumps(kept + seen[-_SAMPLE:], separators=(",", ":"))

    def examples(self, column: int, kind: Kind, row: int, inside: bool, onset: int) -> list[Seen]:
        """Events from before `onset`. What was rare may be missing from the samples, and then any will do."""
        if self.values is None:
            return []
        seen, values, before = self._events(), self.values[:, column], range(onset)
        return clearest(seen, values, kind, row, inside, before) or clearest(
            seen, values, kind, row, not inside, before
        )

    def keep(self, columns: Array, added: int) -> None:
        if self.values is not None:
            self.values = with_columns(self.values, columns, added)

    def forget(self, column: int) -> None:
        if self.values is not None:
            self.values[:, column] = np.nan

    def _events(self) -> list[Seen]:
        return [Seen(*items) for items in json.loads(self.seen)]


def clearest(
    seen: list[Seen], values: Array, kind: Kind, row: int, inside: bool, positions: range
) -> list[Seen]:
    """Events at these positions whose values lie `inside` a signal's range number `row`, or else outside it."""
    low, high = kind.ranges[row]
    fitting = (values == values) & (((values >= low) & (values < high)) == inside)
    showing = [at for at in np.flatnonzero(fitting) if seen[at].position in positions]
    if kind.form == "amount":
        showing.sort(key=lambda at: values[at], reverse=inside)
    return [seen[at] for at in showing[:_EXAMPLES]]


def references(examples: list[Seen]) -> list[Example]:
    """Events of a file have no verdict to refer to."""
    return [_reference(seen) for seen in examples if seen.verdict_id]


def _reference(seen: Seen) -> Example:
    source = seen.source and Position(topic=seen.source[0], partition=seen.source[1], offset=seen.source[2])
    time = as_datetime(seen.verdict_time)
    return Example(event_id=seen.event_id, verdict_id=seen.verdict_id, verdict_time=time, source=source)


def as_datetime(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(max(seconds, 0), UTC)
