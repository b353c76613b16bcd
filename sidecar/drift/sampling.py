"""Samples by a hash of the id, so that the `verify` and `monitor` roles agree on which events are in a sample."""

from dataclasses import dataclass, field
from math import log2

from xxhash import xxh3_64_intdigest

_PER_SECOND = 500
"""The fewest events of a stream that are still measured, on each partition."""
_EVENTS, _SECONDS = 20_000, 20
_MOST_HALVINGS = 4


def mark_of(id: str, kind: str = "event") -> int:
    return xxh3_64_intdigest((kind + id).encode())


def in_sample(mark: int, halvings: int) -> bool:
    """Each sample holds the smaller ones."""
    return not mark % (1 << halvings)


@dataclass(slots=True)
class Pace:
    """Finds the streams that come so fast on one partition that a sample shows a change within a second or two."""

    since: float = 0
    events: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    fast: dict[str, int] = field(default_factory=dict)

    def halvings(self, stream: str, written: float) -> int:
        """Counts an event, and says how often its stream is to be halved."""
        if self.events >= _EVENTS or written - self.since >= _SECONDS:
            # However short the burst, it has to bring many events of the stream itself.
            least = _PER_SECOND * max(written - self.since, 2)
            self.fast = {
                name: min(int(log2(count / least)), _MOST_HALVINGS)
                for name, count in self.counts.items()
                if count >= 2 * least
            }
            self.since, self.events, self.counts = written, 0, {}
        self.events += 1
        self.counts[stream] = self.counts.get(stream, 0) + 1
        return self.fast.get(stream, 0)
