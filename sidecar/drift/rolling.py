"""Rolling statistics of a stream's signals, for metrics and the console."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator
from river import stats

from sidecar.drift.arrays import Array

_PANES = 4
_HISTORY = 24


def _restored(saved: Any) -> Any:
    mean = stats.Mean()
    if saved[1]:
        mean.update(*saved)
    return mean


Mean = Annotated[Any, PlainValidator(_restored), PlainSerializer(lambda mean: (mean.get(), mean.n))]


@dataclass
class RollingStats:
    """Rolls on a quarter, or pane, at a time, so its memory does not grow with its size."""

    events: int = 0
    means: dict[str, Mean] = field(default_factory=dict)
    """Both of the open pane."""
    closed: dict[str, Array] = field(default_factory=dict)
    """The mean and the count of each of the latest panes."""
    counts: list[dict[str, dict[str, int]]] = field(default_factory=lambda: [{}])
    """By pane, signal and label."""

    def advance(self, events: int, size: int) -> None:
        """Call it before adding the values of `events`."""
        if self.events * _PANES >= size:
            for signal, mean in self.means.items():
                earlier = self.closed[signal][1 - _HISTORY :].tolist() if signal in self.closed else []
                self.closed[signal] = np.array([*earlier, (mean.get(), mean.n)], np.float32)
            self.events, self.means = 0, {signal: stats.Mean() for signal in self.means}
            self.counts = [*self.counts[1 - _PANES :], {}]
        self.events += events

    def add(self, signal: str, total: float, count: float) -> None:
        if signal not in self.means:
            self.means[signal] = stats.Mean()
        self.means[signal].update(total / count, count)

    def count(self, signal: str, labels: list[str], counts: list[float]) -> None:
        tally = self.counts[-1].setdefault(signal, {})
        for label, count in zip(labels, counts, strict=False):
            tally[label] = tally.get(label, 0) + int(count)

    def keep(self, signals: set[str]) -> None:
        for signal in self.means.keys() - signals:
            del self.means[signal]
            self.closed.pop(signal, None)

    def mean(self, signal: str) -> tuple[float | None, int]:
        """With the number of events for which the signal is known."""
        whole = stats.Mean()
        for mean, count in self._panes(signal)[1 - _PANES :]:
            if count:
                whole.update(mean, count)
        if signal in self.means and self.means[signal].n:
            whole += self.means[signal]
        return round(whole.get(), 6) if whole.n else None, int(whole.n)

    def history(self, signal: str) -> list[float]:
        return [round(mean, 4) for mean, count in self._panes(signal) if count]

    def labels(self, signal: str) -> Counter[str]:
        return sum((Counter(pane.get(signal)) for pane in self.counts), Counter())

    def _panes(self, signal: str) -> list[list[float]]:
        return self.closed[signal].tolist() if signal in self.closed else []
