"""A file's turns as columns of signals. Memory grows by about 200 bytes a turn, whatever the turns' length."""

import sys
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
MOST_TURNS = 2_000_000

_UNKNOWN = [nan] * len(NUMBERS)
_LONGEST_ID = 512


class Turns(NamedTuple):
    """One stream, in time order."""

    stream: str
    places: Array
    """Each turn's number in the file."""
    ids: Array
    times: Floats | None
    conversations: Array
    """A hash, or for a turn without a conversation, a negative number of its own."""
    numbers: Floats
    """A column for each of `NUMBERS`. NaN is unknown."""
    labels: dict[str, Array]


class Columns:
    def __init__(self, by: Sequence[str], sample: int) -> None:
        self.count = 0
        self._by, self._sample = by, sample
        self._streams: dict[str, int] = {}
        self._ids: list[str] = []
        self._labels: list[str | None] = []
        self._numbers, self._times, self._owners = array("f"), array("d"), array("q")
        self._texts: dict[int, tuple[int, dict[str, str]]] = {}
        self._bar = 2**32

    def add(self, event: AgentOutput) -> None:
        place = self.count
        if place >= MOST_TURNS:
            raise InputError(f"There are over {MOST_TURNS:,} turns. Inspect a part of them.")
        self.count += 1
        values, labels = measure(event)
        conversation = conversation_of(event)
        stream = self._streams.setdefault(stream_name(self._by, event), len(self._streams))
        self._ids.append((event.id or "")[:_LONGEST_ID])
        self._numbers.extend(map(values.get, NUMBERS, _UNKNOWN))
        self._labels += [label and sys.intern(label) for label in map(labels.get, LABELS)]
        self._times.append(event.time.timestamp() if event.time else nan)
        self._owners.extend((stream, -1 - place if conversation is None else conversation))
        # The turns with the lowest hashes are an even sample, however long the file turns out to be.
        if (draw := xxh32_intdigest(place.to_bytes(4))) < self._bar:
            self._texts[place] = draw, sides(event)
            if len(self._texts) >= 2 * self._sample:
                self._thin()

    def texts(self) -> dict[int, dict[str, str]]:
        """The sampled turns' input and output, by place."""
        self._thin()
        return {place: texts for place, (_, texts) in self._texts.items()}

    def streams(self, most: int) -> tuple[list[Turns], int]:
        """The largest streams, and the number of all."""
        streams, conversations = np.frombuffer(self._owners, np.int64).reshape(-1, 2).T
        numbers = np.frombuffer(self._numbers, np.float32).reshape(-1, len(NUMBERS))
        ids, labels = np.array(self._ids, object), np.array(self._labels, object).reshape(-1, len(LABELS))
        names, found = list(self._streams), []
        for stream in np.argsort(-np.bincount(streams), kind="stable")[:most]:
            places = np.flatnonzero(streams == stream)
            if (times := _filled(np.frombuffer(self._times)[places])) is not None:
                order = np.argsort(times, kind="stable")
                places, times = places[order], times[order]
            by_name = dict(zip(LABELS, labels[places].T, strict=True))
            found.append(
                Turns(
                    names[stream], places, ids[places], times, conversations[places], numbers[places], by_name
                )
            )
        return found, len(names)

    def conversations(self) -> int:
        return len(np.unique(np.frombuffer(self._owners, np.int64)[1::2]))

    def _thin(self) -> None:
        if len(self._texts) > self._sample:
            self._bar = sorted(draw for draw, _ in self._texts.values())[self._sample]
            self._texts = {place: kept for place, kept in self._texts.items() if kept[0] < self._bar}


def _filled(times: Floats) -> Floats | None:
    """A turn without a time stays beside the one before it in the file."""
    timed = ~np.isnan(times)
    if not timed.any():
        return None
    latest = np.maximum.accumulate(np.where(timed, np.arange(len(times)), timed.argmax()))
    filled: Floats = np.clip(times[latest], 0, 2e11)
    return filled
