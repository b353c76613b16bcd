"""A file's turns as columns of signals: about 120 bytes a turn, whatever the turns' length."""

from array import array
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from sidecar.drift.arrays import Array
from sidecar.drift.detectors import Floats
from sidecar.drift.measure import conversation_of, measure, sides, stream_name
from sidecar.errors import InputError
from sidecar.events import AgentOutput

NUMBERS = (
    "length",
    "lines",
    "lists",
    "headings",
    "code",
    "json",
    "refusal",
    "hedging",
    "apology",
    "tool_use",
)
LABELS = ("language", "model", "opening")
MOST_TURNS = 5_000_000


class TurnColumns(NamedTuple):
    """One stream, in time order."""

    stream: str
    columns: "Columns"
    places: Array
    """Each turn's number in the file."""
    times: Floats | None
    conversations: Array
    """A hash, or for a turn without a conversation, a negative number of its own."""


class Columns:
    """Takes turns a few at a time, and gives back their signals as arrays."""

    def __init__(self, by: Sequence[str], sample: int) -> None:
        self.count = 0
        self.names = _Codes({None: 0})
        """Of labels."""
        self._by, self._sample = by, sample
        self._streams = _Codes()
        self._ids, self._id_ends = bytearray(), array("q", [0])
        self._numbers, self._labels, self._times = array("f"), array("i"), array("d")
        self._stream, self._conversation = array("i"), array("q")
        self._texts: dict[int, tuple[int, dict[str, str]]] = {}
        self._bar = 2**32

    def add(self, events: Sequence[AgentOutput]) -> None:
        places = range(self.count, self.count + len(events))
        self.count = places.stop
        if self.count > MOST_TURNS:
            raise InputError(f"There are over {MOST_TURNS:,} turns. Inspect a part of them.")
        measured, codes = list(map(measure, events)), self.names
        self._numbers.fromlist([values.get(name, nan) for values, _ in measured for name in NUMBERS])
        self._labels.fromlist([codes[labels.get(name)] for _, labels in measured for name in LABELS])
        self._times.fromlist([event.time.timestamp() if event.time else nan for event in events])
        self._stream.fromlist([self._streams[stream_name(self._by, event)] for event in events])
        for place, event in zip(places, events, strict=True):
            conversation = conversation_of(event)
            self._conversation.append(-1 - place if conversation is None else conversation)
            self._ids += (event.id or "").encode()
            self._id_ends.append(len(self._ids))
            # The turns with the lowest hashes are an even sample, however long the file turns out to be.
            if (draw := xxh32_intdigest(place.to_bytes(4))) < self._bar:
                self._texts[place] = draw, sides(event)
                if len(self._texts) >= 2 * self._sample:
                    self._thin()

    @property
    def numbers(self) -> Floats:
        """A row for each turn, and a column for each of `NUMBERS`. NaN is unknown."""
        return np.frombuffer(self._numbers, np.float32).reshape(-1, len(NUMBERS))

    @property
    def labels(self) -> Array:
        """The same for `LABELS`, as indexes into `names`. 0 is unknown."""
        return np.frombuffer(self._labels, np.int32).reshape(-1, len(LABELS))

    def id(self, place: int) -> str:
        return self._ids[self._id_ends[place] : self._id_ends[place + 1]].decode()

    def texts(self) -> dict[int, dict[str, str]]:
        """The sampled turns' input and output, by place."""
        self._thin()
        return {place: texts for place, (_, texts) in self._texts.items()}

    def streams(self, most: int) -> tuple[list[TurnColumns], int]:
        """The largest streams, and the number of all."""
        streams, names, found = np.frombuffer(self._stream, np.int32), list(self._streams), []
        for stream in np.argsort(-np.bincount(streams), kind="stable")[:most]:
            places = np.flatnonzero(streams == stream).astype(np.int32)
            if (times := _filled(np.frombuffer(self._times)[places])) is not None:
                places = places[np.argsort(times, kind="stable")]
                times.sort()
            conversations = np.frombuffer(self._conversation, np.int64)[places]
            found.append(TurnColumns(names[stream] or "", self, places, times, conversations))
        return found, len(names)

    def conversations(self) -> int:
        return distinct(np.frombuffer(self._conversation, np.int64))

    def _thin(self) -> None:
        if len(self._texts) > self._sample:
            self._bar = sorted(draw for draw, _ in self._texts.values())[self._sample]
            self._texts = {place: kept for place, kept in self._texts.items() if kept[0] < self._bar}


class _Codes(dict[str | None, int]):
    def __missing__(self, name: str | None) -> int:
        return self.setdefault(name, len(self))


def distinct(values: Array) -> int:
    """`np.unique` builds a hash table, of five times the memory."""
    return int(np.count_nonzero(np.diff(np.sort(values)))) + 1


def _filled(times: Floats) -> Floats | None:
    """A turn without a time stays beside the one before it in the file."""
    timed = ~np.isnan(times)
    if not timed.any():
        return None
    latest = np.maximum.accumulate(
        np.where(timed, np.arange(len(times), dtype=np.int32), int(timed.argmax()))
    )
    filled: Floats = np.clip(times[latest], 0, 2e11, out=times)
    return filled
