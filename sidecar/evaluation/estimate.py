"""A month's cost, escalations and cores, projected from a sample."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

from sidecar.events import Verdict
from sidecar.replay.history import LASTING
from sidecar.review.failure_rate import wilson

MONTH_SECONDS = 30 * 86_400
_Z = 1.96
# These events would cost as little in production. Any other unverified one was cut short.
_TYPICAL = (None, "sampled_out", "no_chain", "bad_reply", *LASTING)


@dataclass
class Mean:
    """A running mean, with its 95% interval."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float, events: int = 1) -> None:
        self.count += events
        self.total += value
        self.squares += value**2

    @property
    def mean(self) -> float:
        return self.total / self.count

    def interval(self) -> tuple[float, float] | None:
        if self.count < 2:
            return None
        spread = _Z * sqrt(max(0, self.squares / self.count - self.mean**2) / (self.count - 1))
        return max(0, self.mean - spread), self.mean + spread


class _Share(Mean):
    def interval(self) -> tuple[float, float]:
        """A sample with no escalation does not show that there will be none."""
        return wilson(min(self.mean, 1), self.count)


class Estimate:
    """Make it once the chains are loaded: it measures this process's CPU time from then on."""

    def __init__(self, rate: float, cpu_clock: Callable[[], float] = time.process_time) -> None:
        self.rate = rate
        self._cpu_clock = cpu_clock
        self._began = cpu_clock()
        self.usd, self.tokens, self.calls, self.escalations = Mean(), Mean(), Mean(), _Share()
        self.cut_short: Counter[str | None] = Counter()
        self.learning = False

    def add(self, verdict: Verdict) -> None:
        if verdict.cause not in _TYPICAL:
            self.cut_short[verdict.cause] += 1
            return
        usage = verdict.usage
        # The rate is of events, so what a conversation uses is spread over those.
        events = 0 if verdict.coverage else 1
        if usage.cost_usd is not None:
            self.usd.add(usage.cost_usd, events)
        self.tokens.add(usage.input_tokens + usage.output_tokens, events)
        self.calls.add(usage.calls, events)
        self.escalations.add(verdict.action == "escalate", events)
        self.learning |= any(entry.details.get("why") == "learning" for entry in verdict.stages)

    def cpu_seconds(self) -> float:
        """For each event so far."""
        return (self._cpu_clock() - self._began) / (self.calls.count + self.cut_short.total())
