"""`sidecar verify --estimate`: a month's cost, escalations and cores, projected from a sample."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

from rich.console import Console
from rich.table import Table

from sidecar.events import Verdict
from sidecar.review.failure_rate import wilson
from sidecar.service.history import LASTING

MONTH_SECONDS = 30 * 86_400
_Z = 1.96
# These events would cost as little in production. Any other unverified one was cut short.
_TYPICAL = (None, "sampled_out", "no_chain", "bad_reply", *LASTING)


@dataclass
class _Mean:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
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


class _Share(_Mean):
    def interval(self) -> tuple[float, float]:
        """A sample with no escalation does not show that there will be none."""
        return wilson(self.mean, self.count)


class Estimate:
    """Make it once the chains are loaded: it measures this process's CPU time from then on."""

    def __init__(self, rate: float, cpu_clock: Callable[[], float] = time.process_time) -> None:
        self._rate = rate
        self._cpu_clock = cpu_clock
        self._began = cpu_clock()
        self._usd, self._tokens, self._calls, self._escalations = _Mean(), _Mean(), _Mean(), _Share()
        self._cut_short: Counter[str | None] = Counter()
        self._learning = False

    def add(self, verdict: Verdict) -> None:
        if verdict.cause not in _TYPICAL:
            self._cut_short[verdict.cause] += 1
            return
        usage = verdict.usage
        if usage.cost_usd is not None:
            self._usd.add(usage.cost_usd)
        self._tokens.add(usage.input_tokens + usage.output_tokens)
        self._calls.add(usage.calls)
        self._escalations.add(verdict.action == "escalate")
        self._learning |= any(entry.details.get("why") == "learning" for entry in verdict.stages)

    def show(self, console: Console) -> None:
        cpu, events = self._cpu_clock() - self._began, self._calls.count
        notes = []
        if events:
            console.print(
                f"A month of 30 days at {self._rate:g} events a second, from a sample of {events:,}:"
            )
            console.print(self._table(cpu / (events + self._cut_short.total())))
        if self._cut_short:
            causes = ", ".join(f"{count:,} {cause}" for cause, count in self._cut_short.most_common())
            notes.append(f"Left out, since they were not fully checked: {causes}.")
        if self._usd.count < events:
            notes.append("A judge has no price: set judges.NAME.price to see the cost.")
        if self._learning:
            notes.append(
                "A cascade was still learning in this sample. It will cost less once it has learned."
            )
        if 0 < events < 200:
            notes.append("The sample is small: the first calls' set-up inflates the cores.")
        for note in notes:
            console.print(note, markup=False, highlight=False)

    def _table(self, cpu_seconds: float) -> Table:
        month = self._rate * MONTH_SECONDS
        table = Table("", "Per event", "Per month", "95% interval", box=None, pad_edge=False)
        for column in table.columns[1:]:
            column.justify = "right"

        def row(name: str, mean: _Mean, each: str, monthly: str = "{:,.0f}") -> None:
            interval = " to ".join(monthly.format(end * month) for end in mean.interval() or ())
            table.add_row(name, each.format(mean.mean), monthly.format(mean.mean * month), interval)

        table.add_row("Events", "", f"{month:,.0f}", "")
        if self._usd.count < self._calls.count:
            table.add_row("Judge cost", "unknown", "unknown", "")
        else:
            row("Judge cost", self._usd, "${:.6f}", "${:,.2f}")
        row("Judge calls", self._calls, "{:.3f}")
        row("Tokens", self._tokens, "{:,.0f}")
        row("Escalations", self._escalations, "{:.2%}")
        table.add_row("Cores", f"{cpu_seconds * 1000:,.2f} ms", f"{cpu_seconds * self._rate:,.2f}", "")
        return table
