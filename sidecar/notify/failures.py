"""Notices a failure kind that an agent has not shown before, or shows much more often than it did."""

import json
from math import log, sqrt

from pydantic import Field

from sidecar.events.wire import Published

HOUR, DAY = 3600, 86_400
FORGOTTEN_AFTER = 30 * DAY
MAX_SERIES = 20_000
_BASELINE_HOURS = 24
_LEAST_BASELINE, _LEAST_FAILURES, _LEAST_RISE = 100, 10, 3
_SURPRISE = log(1e6)

Found = tuple[str, dict[str, str | int | float]]
"""A notice's type and its facts."""


class Series(Published):
    """Hourly counts of an agent's verdicts, or of those with one failure kind."""

    hours: dict[int, int] = Field(default_factory=dict)
    last: float = 0.0
    surged: float = 0.0

    def add(self, time: float) -> None:
        hour = int(time // HOUR)
        self.last = max(self.last, time)
        if hour not in self.hours:
            oldest = self.last // HOUR - _BASELINE_HOURS
            self.hours = {kept: count for kept, count in self.hours.items() if kept >= oldest}
        self.hours[hour] = self.hours.get(hour, 0) + 1

    def before(self, hour: int) -> int:
        return sum(count for each, count in self.hours.items() if hour - _BASELINE_HOURS <= each < hour)


class FailureWatch:
    """Compares shares and not counts, so that more traffic is no surge. `changed` names the series to store."""

    def __init__(self) -> None:
        self.series: dict[str, Series] = {}
        """The one that was used longest ago comes first."""
        self.changed: set[str] = set()

    def count(self, agent: str, scope: str, kind: str | None, time: float) -> Found | None:
        """Takes one verdict."""
        verdicts = self._used(agent, scope)
        verdicts.add(time)
        if kind is None:
            return None
        failures = self._used(agent, scope, kind)
        is_new = time - failures.last > FORGOTTEN_AFTER
        failures.add(time)
        return ("new", {}) if is_new else _surge(failures, verdicts, time)

    def _used(self, *names: str) -> Series:
        key = json.dumps(names)
        self.series[key] = series = self.series.pop(key, None) or Series()
        self.changed.add(key)
        if len(self.series) > MAX_SERIES:
            del self.series[oldest := next(iter(self.series))]
            self.changed.add(oldest)
        return series


def _surge(failures: Series, verdicts: Series, time: float) -> Found | None:
    hour = int(time // HOUR)
    seen, of = failures.hours[hour], verdicts.hours[hour]
    if seen < _LEAST_FAILURES or time - failures.surged < DAY:
        return None
    usual, usual_of = failures.before(hour), verdicts.before(hour)
    if usual_of < _LEAST_BASELINE:
        return None
    # The usual share is itself a sample, so it is taken at its upper end.
    expected = of * (usual + 2 * sqrt(usual) + 1) / usual_of
    rose = seen > expected and seen / of >= _LEAST_RISE * usual / usual_of
    # Chernoff's bound on the chance of so many at the usual share.
    if not rose or seen * log(seen / expected) - seen + expected < _SURPRISE:
        return None
    failures.surged = time
    return "surging", {"failures": seen, "verdicts": of, "usual_share": round(usual / usual_of, 6)}
