"""Rolling statistics of a stream's signals, for metrics and the console."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator
from river import stats

_PANES = 4
_HISTORY = 24


def _restored(saved: Any) -> Any:
    mean = stats.Mean()
    mean.update(saved[1], saved[0])
    return mean


Mean = Annotated[Any, PlainValidator(_restored), PlainSerializer(lambda mean: (mean.n, mean.get()))]


@dataclass
class Pane:
    events: int = 0
    means: dict[str, Mean] = field(default_factory=dict)
    labels: dict[str, dict[str, int]] = field(default_factory=dict)

    def add(self, signal: str, total: float, count: float) -> None:
        if signal not in self.means:
            self.means[signal] = stats.Mean()
        self.means[signal].update(total / count, count)

    def count(self, signal: str, labels: list[str], counts: list[float]) -> None:
        tally = self.labels.setdefault(signal, {})
        for label, count in zip(labels, counts, strict=False):
            tally[label] = tally.get(label, 0) + int(count)


@dataclass
class Window:
    """Rolls on a quarter at a time, so its memory does not grow with its size."""

    panes: list[Pane] = field(default_factory=lambda: [Pane()])
    history: dict[str, list[float]] = field(default_factory=dict)
    """The means of the latest panes."""

    def pane(self, events: int, size: int) -> Pane:
        """Where the next `events` go."""
        last = self.panes[-1]
        if last.events * _PANES >= size:
            for signal, mean in last.means.items():
                self.history[signal] = [*self.history.get(signal, [])[1 - _HISTORY :], round(mean.get(), 4)]
            self.panes = [*self.panes[1 - _PANES :], Pane()]
        self.panes[-1].events += events
        return self.panes[-1]

    def mean(self, signal: str) -> tuple[float | None, int]:
        """With the number of events for which the signal is known."""
        whole = stats.Mean()
        for pane in self.panes:
            if signal in pane.means:
                whole += pane.means[signal]
        return whole.get() if whole.n else None, int(whole.n)

    def labels(self, signal: str) -> Counter[str]:
        return sum((Counter(pane.labels.get(signal)) for pane in self.panes), Counter())
