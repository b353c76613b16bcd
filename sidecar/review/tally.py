"""Counts of verdicts and spend by the minute, hour and day, for the overview."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import Field

from sidecar.events import Usage, Verdict
from sidecar.events.wire import MAX_NAME, Published, Wire
from sidecar.review.failure_rate import Counts, verdict_counts
from sidecar.review.plausible import FAR_FUTURE, plausible
from sidecar.review.settings import DAY
from sidecar.review.spend import Spend
from sidecar.review.view import Changelog, View
from sidecar.telemetry.metrics import OTHER

NumberT = TypeVar("NumberT", int, float)
Grain = Literal["minute", "hour", "day"]

SECONDS: dict[Grain, int] = {"minute": 60, "hour": 3600, "day": DAY}
KEPT: dict[Grain, int] = {"minute": 2 * 3600, "hour": 2 * DAY, "day": 31 * DAY}
MAX_NAMES = 100
"""Of agents, stages, judges or causes in one bucket. The rest, and overlong ones, count as `(other)`."""
INSPECT = "(Inspect)"
"""Stands for a stage, in the spend of the console's Inspect page."""
REPLACES = "sidecar-replaces"
"""The header of a replay's verdict. It holds a `Counted`."""


class Counted(Wire):
    """How an event's earlier verdict was counted, so that a replay's can be counted in its place."""

    outcome: str
    cause: str | None
    time: float = Field(ge=0, le=FAR_FUTURE)
    failures: dict[str, float] = Field(default_factory=dict)
    """For the failure report: when each of the event's failures was counted, by its key."""


class Bucket(Published):
    """The counts of one minute, hour or day, as they are stored."""

    start: int = 0
    expires: float = 0
    outcomes: dict[str, int] = Field(default_factory=dict)
    causes: dict[str, int] = Field(default_factory=dict)
    agents: dict[str, Counts] = Field(default_factory=dict)
    """What each agent's failure rate and savings are estimated from."""
    stages: dict[str, Spend] = Field(default_factory=dict)
    judges: dict[str, Spend] = Field(default_factory=dict)
    dead_letters: int = 0
    lag: int | None = None
    """The most events that were waiting to be verified."""

    def absorb(self, other: "Bucket") -> None:
        add(self.outcomes, other.outcomes)
        add(self.causes, other.causes)
        for agent, counts in other.agents.items():
            add(self.of_agent(agent), counts)
        _spend(self.stages, other.stages)
        _spend(self.judges, other.judges)
        self.dead_letters += other.dead_letters
        if other.lag is not None:
            self.lag = max(self.lag or 0, other.lag)

    def of_agent(self, agent: str) -> Counts:
        return self.agents.setdefault(_bounded(agent, self.agents), {})


class Tally:
    """Adds each verdict to its buckets, and stores those that have changed."""

    def __init__(self, changelog: Changelog) -> None:
        self._changelog = changelog
        self._fresh: dict[int, Bucket] = {}
        self._examples: dict[object, Verdict] = {}
        self._copies: Counter[object] = Counter()

    def count(self, fields: dict[str, Any], value: bytes, replaces: bytes | None = None) -> None:
        """Validating every verdict would double the role's cost, so free ones are counted by their kind."""
        if replaces:
            verdict, old = (
                plausible(Verdict.model_validate_json(value)),
                Counted.model_validate_json(replaces),
            )
            self._add(verdict, 1)
            self._outcome(old, -1)
            self._outcome(_counted(verdict), 1)
            return
        if (
            fields["usage"]["calls"]
            or fields.get("supersedes")
            or b'"saved_usd"' in value
            or b'"sample"' in value
        ):
            self._add(plausible(Verdict.model_validate_json(value)), 1)
            return
        minute = fields["time"][:16]
        kind = (
            minute,
            bool(fields.get("unchecked")),
            fields["agent"],
            fields.get("scope"),
            fields["outcome"],
            fields.get("cause"),
            fields.get("probability"),
        )
        if kind not in self._examples:
            self._examples[kind] = plausible(Verdict.model_validate_json(value))
        self._copies[kind] += 1

    def lagging(self, events: int, now: float) -> None:
        self._bucket(now).absorb(Bucket(lag=events))

    def dead_letter(self, time: float) -> None:
        self._bucket(time).dead_letters += 1

    def inspected(self, judge: str, usage: Usage, time: float) -> None:
        _spend(self._bucket(time).stages, {INSPECT: usage})
        _spend(self._bucket(time).judges, {judge: usage})

    def save(self) -> None:
        for kind, example in self._examples.items():
            self._add(example, self._copies[kind])
        for fresh in self._fresh.values():
            for grain, seconds in SECONDS.items():
                start = fresh.start // seconds * seconds
                stored = self._changelog.view.record(grain, _name(start))
                bucket = Bucket.model_validate_json(stored) if stored else Bucket(start=start)
                bucket.expires = start + KEPT[grain]
                bucket.absorb(fresh)
                # What a replay takes back may have been in a bucket that has expired.
                bucket.outcomes, bucket.causes = +Counter(bucket.outcomes), +Counter(bucket.causes)
                if (value := bucket.to_bytes()) != stored:
                    self._changelog.put(grain, _name(start), value)
        self._fresh, self._examples, self._copies = {}, {}, Counter()

    def prune(self, now: float) -> None:
        for grain in KEPT:
            for name, _ in self._changelog.view.expired(grain, now, 1000):
                self._changelog.put(grain, name, None)

    def _add(self, verdict: Verdict, times: int) -> None:
        bucket = self._bucket(verdict.time.timestamp())
        if verdict.supersedes is None and verdict.scope == "turn":
            self._outcome(_counted(verdict), times)
        add(bucket.of_agent(verdict.agent), verdict_counts(verdict), times)
        for result in verdict.stages:
            if result.usage.calls:
                _spend(bucket.stages, {result.stage: Spend.of_stage(result)})
                _spend(bucket.judges, result.judges or {})

    def _outcome(self, counted: Counted, times: int) -> None:
        bucket = self._bucket(counted.time)
        add(bucket.outcomes, {counted.outcome: times})
        add(bucket.causes, {counted.cause: times} if counted.cause else {})

    def _bucket(self, time: float) -> Bucket:
        start = int(time // 60 * 60)
        if start not in self._fresh:
            self._fresh[start] = Bucket(start=start)
        return self._fresh[start]


def buckets(view: View, grain: Grain, since: int) -> list[Bucket]:
    return [Bucket.model_validate_json(body) for _, body in view.records(grain, _name(since))]


def add(total: dict[str, NumberT], more: Mapping[str, NumberT], times: int = 1) -> None:
    for name, amount in more.items():
        name = _bounded(name, total)
        total[name] = total.get(name, 0) + amount * times


def _counted(verdict: Verdict) -> Counted:
    return Counted(outcome=verdict.outcome, cause=verdict.cause, time=verdict.time.timestamp())


def _spend(total: dict[str, Spend], more: Mapping[str, Usage]) -> None:
    for name, usage in more.items():
        name = _bounded(name, total)
        total[name] = Spend.of(total[name], usage) if name in total else Spend.of(usage)


def _bounded(name: str, known: Mapping[str, object]) -> str:
    return name if name in known or (len(known) < MAX_NAMES and len(name.encode()) <= MAX_NAME) else OTHER


def _name(start: int) -> str:
    return f"{start:012}"
