"""Counts failures by the hour, tenant, agent and kind, and keeps a few of each day's as examples."""

import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from pydantic import Field
from xxhash import xxh3_64_hexdigest

from sidecar.events import Verdict
from sidecar.events.wire import MAX_NAME, Published, Time, Wire
from sidecar.masking import scrub
from sidecar.review.decisions import SWEEP
from sidecar.review.erasures import is_forgotten
from sidecar.review.failure_tables import BY_REASON, COUNTS, EXAMPLES, failure_key
from sidecar.review.item import short_hash
from sidecar.review.settings import DAY
from sidecar.review.superseding import REVIEW
from sidecar.review.tally import Counted
from sidecar.review.view import Changelog, View
from sidecar.telemetry.metrics import OTHER

HOUR = 3600
LONGEST_PERIOD = 30 * DAY
_KEPT = 2 * LONGEST_PERIOD + 2 * DAY
"""A period is compared with the one before it."""
MAX_OF_TENANT = 2000
"""Pairs of agent and kind that one tenant has in a day. The rest count as `(other)`."""
MAX_OF_DAY = 10_000
"""Such pairs of all tenants together. The rest count under their agent and kind, without their tenant."""
MAX_EXAMPLES_OF_DAY = 5000
"""Beyond these, a pair gets one example."""
_EXAMPLES_OF_KIND, _EXAMPLES_BY_REASON = 3, 100
_REASON = 400
_MAX_EXAMPLE_BYTES = 100_000
_BEGAN, _CONVERSATION = "failures-began", "failed-conversation"
_MAX_CONVERSATIONS = 200_000


class Key(NamedTuple):
    """What one record counts. No tenant is the empty string, and None stands for those that found no room."""

    day: int
    tenant: str | None
    agent: str
    kind: str

    @property
    def name(self) -> str:
        return short_hash(*self)


class DayCounts(Published):
    """One day's failures of one tenant, agent and kind, as they are stored."""

    day: int
    tenant: str | None
    agent: str
    kind: str
    first: float
    """Handed on from day to day, so that it outlasts the counts."""
    last: float
    hours: list[int]
    expires: float


class StoredExample(Published):
    """One failure, drawn at random. Its reason is the only text that the report keeps."""

    of: str
    """The name of the counts that it stands for."""
    agent: str
    kind: str
    tenant: str
    time: float
    verdict_id: str
    event_id: str
    conversation: str | None
    turns: list[str]
    """For a verdict on a conversation, so that erasing one of its events erases it too."""
    reason: str
    expires: float


class _Conversation(Published):
    """When each of a conversation's failures was counted."""

    failures: dict[str, float]
    expires: float


class _Began(Published):
    time: float


class _Names(Wire):
    """As much of a verdict as counting needs. Only examples are read whole."""

    id: str
    agent: str
    tenant: str | None = None
    time: Time
    kind: str = Field(max_length=4 * MAX_NAME)


class _Failure(NamedTuple):
    draw: str
    """Random, but the same in any order of arrival. The lowest become the examples."""
    time: float
    value: bytes


class Failures:
    """Takes each verdict once, and stores the counts that have changed. `retention` is that of examples."""

    def __init__(self, changelog: Changelog, retention: float) -> None:
        self._changelog, self._view, self._retention = changelog, changelog.view, retention
        self._fresh: defaultdict[Key, list[_Failure]] = defaultdict(list)
        self._began = counted_since(self._view)
        self._pairs: dict[int, Counter[str | None]] = {}
        """For each day, how many records each tenant has."""
        self._examples: dict[int, int] = {}

    def count(self, fields: dict[str, Any], value: bytes, replaces: bytes | None = None) -> None:
        kind = failure_key(fields["outcome"], fields.get("failure_kind"), fields.get("decided_by"))
        if self._began is None:
            self._begin(Verdict.model_validate_json(value).time.timestamp())
        if fields.get("scope") == "conversation":
            is_news = self._conversation(Verdict.model_validate_json(value), kind)
        elif replaces:
            self._take_back(
                Verdict.model_validate_json(value), Counted.model_validate_json(replaces).failures
            )
            is_news = True
        else:
            is_news = kind is not None and (not fields.get("supersedes") or self._is_further(fields))
        if kind is None or not is_news:
            return
        names = _Names.model_validate({**fields, "kind": kind})
        time = names.time.timestamp()
        failure = _Failure(xxh3_64_hexdigest(names.id.encode()), time, value)
        self._fresh[_key(time, names.tenant, names.agent, kind)].append(failure)

    def save(self) -> None:
        fresh, self._fresh = self._fresh, defaultdict(list)
        for wanted, failures in fresh.items():
            counts = self._counts(wanted, failures[0].time)
            for failure in failures:
                counts.hours[int(failure.time % DAY // HOUR)] += 1
                counts.first, counts.last = min(counts.first, failure.time), max(counts.last, failure.time)
            self._begin(counts.first)
            name = Key(counts.day, counts.tenant, counts.agent, counts.kind).name
            self._changelog.put(COUNTS, name, counts.to_bytes())
            self._draw(name, counts, failures)

    def prune(self, now: float) -> None:
        self._examples.clear()
        crowded = self._view.counts[_CONVERSATION] > _MAX_CONVERSATIONS
        for kind, until in (COUNTS, now), (EXAMPLES, now), (_CONVERSATION, math.inf if crowded else now):
            for name, _ in self._view.expired(kind, until, SWEEP):
                self._changelog.put(kind, name, None)
        self._pairs = {day: pairs for day, pairs in self._pairs.items() if abs(now - day) < 2 * DAY}

    def _begin(self, time: float) -> None:
        if self._began is None or time < self._began:
            self._began = time
            self._changelog.put(_BEGAN, "", _Began(time=time).to_bytes())

    def _is_further(self, fields: dict[str, Any]) -> bool:
        """Whether the rest of a chain found it after a dismissal. Other successors repeat a counted failure."""
        stages = fields.get("stages")
        if not (stages and stages[-1]["stage"] == REVIEW and "spent" in stages[-1]["details"]):
            return False
        return not any(item.undone_by for item in self._view.items("superseded_by = ?", fields["id"]))

    def _conversation(self, verdict: Verdict, kind: str | None) -> bool:
        """Whether its failure is news. A conversation that goes on is checked again, and may fail as before."""
        name, time = short_hash(verdict.tenant, verdict.agent, verdict.event_id), verdict.time.timestamp()
        known = self._view.read(_Conversation, _CONVERSATION, name)
        earlier = known.failures if known and verdict.supersedes else {}
        failures = dict(earlier)
        saw_all = verdict.outcome != "unverified" and not (verdict.coverage and verdict.coverage.left_out)
        if saw_all and all(each.stage != REVIEW for each in verdict.stages):
            self._take_back(verdict, {old: failures.pop(old) for old in earlier if old != kind})
        if kind:
            failures.setdefault(kind, time)
        if failures or known:
            stored = _Conversation(failures=failures, expires=time + LONGEST_PERIOD)
            self._changelog.put(_CONVERSATION, name, stored.to_bytes() if failures else None)
        return kind not in earlier

    def _take_back(self, successor: Verdict, failures: dict[str, float]) -> None:
        for kind, time in failures.items():
            wanted, hour = _key(time, successor.tenant, successor.agent, kind), int(time % DAY // HOUR)
            if wanted in self._fresh:
                self.save()
            for key in _homes(wanted):
                if (counts := self._stored(key)) and counts.hours[hour]:
                    counts.hours[hour] -= 1
                    self._changelog.put(COUNTS, key.name, counts.to_bytes())
                    query = "SELECT name FROM examples WHERE of = ? AND event_id = ? AND time = ?"
                    if name := self._view.one(query, key.name, successor.event_id, time):
                        self._changelog.put(EXAMPLES, name, None)
                    break

    def _stored(self, key: Key) -> DayCounts | None:
        return self._view.read(DayCounts, COUNTS, key.name)

    def _counts(self, wanted: Key, time: float) -> DayCounts:
        """Those of the most exact key that has a record, or room for one."""
        if wanted.day not in self._pairs:
            query = "SELECT tenant, count(*) FROM failures WHERE day = ? GROUP BY tenant"
            self._pairs[wanted.day] = Counter(dict(self._view.db.execute(query, (wanted.day,))))
        pairs = self._pairs[wanted.day]
        for key in _homes(wanted):
            if counts := self._stored(key):
                return counts
            day_has_room = key.tenant is None or pairs.total() < MAX_OF_DAY
            if day_has_room and (key.kind == OTHER or pairs[key.tenant] < MAX_OF_TENANT):
                break
        pairs[key.tenant] += 1
        query = "SELECT min(first) FROM failures WHERE agent = ? AND kind = ? AND tenant IS ?"
        first = self._view.one(query, key.agent, key.kind, key.tenant) or time
        return DayCounts(**key._asdict(), first=first, last=time, hours=[0] * 24, expires=key.day + _KEPT)

    def _draw(self, of: str, counts: DayCounts, failures: list[_Failure]) -> None:
        day, view = counts.day, self._view
        if day not in self._examples:
            query = "SELECT count(*) FROM examples WHERE time >= ? AND time < ?"
            self._examples[day] = view.one(query, day, day + DAY)
        kept = [name for (name,) in view.db.execute("SELECT name FROM examples WHERE of = ?", (of,))]
        room = _EXAMPLES_BY_REASON if counts.kind.startswith(BY_REASON) else _EXAMPLES_OF_KIND
        room = min(room, max(1, len(kept) + max(0, MAX_EXAMPLES_OF_DAY - self._examples[day])))
        kept.sort()
        for failure in sorted(failures):
            if len(kept) >= room and failure.draw >= kept[-1]:
                break
            example = self._example(of, counts, failure)
            if example is None or len(body := example.to_bytes()) > _MAX_EXAMPLE_BYTES:
                continue
            if len(kept) >= room:
                self._changelog.put(EXAMPLES, kept.pop(), None)
            else:
                self._examples[day] += 1
            self._changelog.put(EXAMPLES, failure.draw, body)
            kept = sorted([*kept, failure.draw])

    def _example(self, of: str, counts: DayCounts, failure: _Failure) -> StoredExample | None:
        try:
            verdict = Verdict.model_validate_json(failure.value)
        except ValueError:
            return None
        if is_forgotten(self._view, verdict):
            return None
        return StoredExample(
            of=of,
            agent=counts.agent,
            kind=counts.kind,
            tenant=verdict.tenant or "",
            time=failure.time,
            verdict_id=verdict.id,
            event_id=verdict.event_id,
            conversation=verdict.conversation,
            turns=[turn.event_id for turn in verdict.coverage.turns] if verdict.coverage else [],
            reason=_reason(verdict),
            expires=failure.time + self._retention,
        )


def counted_since(view: View) -> float | None:
    """The time of the earliest verdict that was counted."""
    began = view.read(_Began, _BEGAN, "")
    return began.time if began else None


def _key(time: float, tenant: str | None, agent: str, kind: str) -> Key:
    whose = None if len(tenant or "") > MAX_NAME else tenant or ""
    return Key(int(time // DAY * DAY), whose, agent if len(agent) <= MAX_NAME else OTHER, kind)


def _homes(key: Key) -> list[Key]:
    """Where a failure may be counted, the most exact first."""
    other = key._replace(agent=OTHER, kind=OTHER)
    return [key, other, key._replace(tenant=None), other._replace(tenant=None)]


def _reason(verdict: Verdict) -> str:
    """The stage's own words, without what the chain adds about unchecked stages and repairs."""
    own = (
        each.reason
        for each in verdict.stages
        if each.stage == verdict.decided_by and each.outcome == verdict.outcome
    )
    # Masked before it is cut, or half a secret would pass for plain text.
    reason = " ".join(scrub(next(own, "") or verdict.reason).split())
    return reason if len(reason) <= _REASON else f"{reason[: _REASON - 1]}…"
