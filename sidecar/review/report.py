"""The failures of a period, ranked by agent and kind."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, Self

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from sidecar.errors import InputError
from sidecar.events.wire import Wire
from sidecar.review.failure_tables import BY_REASON, EXAMPLES
from sidecar.review.failures import HOUR, LONGEST_PERIOD, StoredExample, counted_since
from sidecar.review.order import Selection
from sidecar.review.pulse import pulse
from sidecar.review.settings import DAY, Seconds
from sidecar.review.view import View

SHOWN_EXAMPLES = 3
_HOURLY_UP_TO = 2 * DAY
_SECONDS = TypeAdapter(Seconds)

_Pair = tuple[str, str]


class Period(NamedTuple):
    """From a whole hour until now. The period before it has the `length` that was asked for."""

    since: int
    until: float
    length: int

    @classmethod
    def of(cls, written: str, now: float) -> Self:
        """From `7d` or `12h`. Raises InputError."""
        try:
            seconds = _SECONDS.validate_python(written)
        except ValidationError:
            seconds = 0
        if not HOUR <= seconds <= LONGEST_PERIOD:
            raise InputError("The period must be from 1h to 30d, written as in 12h or 7d.")
        return cls(int((now - seconds) // HOUR * HOUR), now, round(seconds / HOUR) * HOUR)

    @property
    def step(self) -> int:
        return HOUR if self.length <= _HOURLY_UP_TO else DAY

    @property
    def steps(self) -> range:
        return range(self.since // self.step * self.step, int(self.until) + 1, self.step)


class Example(Wire):
    """One failure, to be looked up by its `verdict_id`."""

    verdict_id: str
    event_id: str
    tenant: str | None
    time: float
    reason: str

    @classmethod
    def stored(cls, view: View, name: str) -> Self:
        kept = StoredExample.model_validate_json(view.record(EXAMPLES, name) or b"")
        return cls.model_validate({**kept.model_dump(), "tenant": kept.tenant or None})


class Failure(Wire):
    """One agent's failures of one kind."""

    agent: str
    failure_kind: str | None
    """Null where only a judge's reasons tell the failures apart."""
    stage: str | None
    """The stage that gave those reasons."""
    count: int
    steps: list[int]
    """The count in each of the report's steps."""
    previous: int | None
    """The count in the period before. Null if counting had not yet begun then."""
    change: float | None
    """Of the count for each hour, since the period before: 0.5 is half as many again."""
    new: bool
    """First seen in this period, though counting began before it."""
    first_seen: float
    last_seen: float
    reviewed: int
    """How many of them people decided or labelled, alone or with their group."""
    overturned: int
    """How many of those they approved, dismissed or labelled `pass`."""
    overturned_share: float | None
    examples: list[Example]


class Report(Wire):
    """The most frequent failures of a period. Times are seconds since the epoch."""

    since: int
    until: float
    step_seconds: int
    steps: list[int]
    """When each step begins. The first and the last may be only partly in the period."""
    counted_since: float | None
    counted_until: float | None
    """How far the `review` role has read the verdicts."""
    total: int
    kinds: int
    """How many pairs of agent and kind there were, listed or not."""
    incomplete: bool
    """True if tenants were chosen, and on some day there were too many to tell all of them apart."""
    failures: list[Failure]


def report(view: View, selection: Selection, period: Period, agent: str | None, limit: int) -> Report:
    steps = period.steps
    counts: defaultdict[_Pair, list[int]] = defaultdict(lambda: [0] * len(steps))
    for pair, time, count in _counts(view, selection, agent, period.since, period.until, period.step):
        counts[pair][(time - steps.start) // steps.step] += count
    before: defaultdict[_Pair, int] = defaultdict(int)
    for pair, _, count in _counts(
        view, selection, agent, period.since - period.length, period.since - 1, DAY
    ):
        before[pair] += count
    ranked = sorted(counts, key=lambda pair: (-sum(counts[pair]), pair))
    untold = "SELECT 1 FROM failures WHERE day > ? AND tenant IS NULL"
    return Report(
        since=period.since,
        until=period.until,
        step_seconds=period.step,
        steps=list(steps),
        counted_since=counted_since(view),
        counted_until=latest.counted_until if (latest := pulse(view)) else None,
        total=sum(map(sum, counts.values())),
        kinds=len(counts),
        incomplete=selection.tenants is not None and bool(view.one(untold, period.since - DAY)),
        failures=[
            _failure(view, selection, period, pair, counts[pair], before[pair]) for pair in ranked[:limit]
        ],
    )


def _counts(
    view: View, selection: Selection, agent: str | None, since: int, until: float, step: int
) -> Iterator[tuple[_Pair, int, int]]:
    """Each count above zero, with the start of its hour or day. Whole days are added up by the database."""
    tenants, values = selection.of_tenants()
    for day in range(since // DAY * DAY, int(until) + 1, DAY):
        whole = step == DAY and since <= day and day + DAY - HOUR <= until
        query = f"""
            SELECT agent, kind, {"sum(total)" if whole else "group_concat(hours)"} FROM failures
            WHERE day = ? AND (? IS NULL OR agent = ?) AND {tenants} AND total GROUP BY agent, kind
        """
        for name, kind, found in view.db.execute(query, (day, agent, agent, *values)):
            if whole:
                yield (name, kind), day, found
                continue
            hours = map(sum, zip(*from_json(f"[{found}]"), strict=True))
            for start, count in zip(range(day, day + DAY, HOUR), hours, strict=True):
                if count and since <= start <= until:
                    yield (name, kind), start, count


def _failure(
    view: View, selection: Selection, period: Period, pair: _Pair, steps: list[int], previous: int
) -> Failure:
    (agent, kind), count, began = pair, sum(steps), counted_since(view) or 0
    tenants, chosen = selection.of_tenants()
    where, values = f"agent = ? AND kind = ? AND {tenants}", (*pair, *chosen)
    first, last = view.db.execute(
        f"SELECT min(first), max(last) FROM failures WHERE {where}", values
    ).fetchone()
    opinions = (
        f"SELECT count(*), total(overturned) FROM second_opinions WHERE stands AND {where} AND time >= ?"
    )
    reviewed, overturned = view.db.execute(opinions, (*values, max(period.since, began))).fetchone()
    latest = (
        f"SELECT name FROM examples WHERE {where} AND time >= ? ORDER BY time DESC LIMIT {SHOWN_EXAMPLES}"
    )
    comparable, by_reason = began < period.since - period.length + HOUR, kind.startswith(BY_REASON)
    pace = count * period.length / (period.until - period.since)
    return Failure(
        agent=agent,
        failure_kind=None if by_reason else kind,
        stage=kind.removeprefix(BY_REASON) if by_reason else None,
        count=count,
        steps=steps,
        previous=previous if comparable else None,
        change=pace / previous - 1 if comparable and previous else None,
        new=began < period.since <= first,
        first_seen=first,
        last_seen=last,
        reviewed=reviewed,
        overturned=int(overturned),
        overturned_share=overturned / reviewed if reviewed else None,
        examples=[Example.stored(view, name) for (name,) in view.db.execute(latest, (*values, period.since))],
    )
