"""How shadow chains compare with the live ones: where they disagree, who was right, and what each costs."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

from pydantic import Field
from pydantic_core import to_json
from xxhash import xxh3_128_digest

from sidecar.evaluation.flagging import flags, was_cut_short
from sidecar.events import NO_USAGE, Position, Usage, Verdict
from sidecar.events.wire import Time, Wire

KEPT_SECONDS = 30 * 86_400
_PAIRING_SECONDS = 2 * 86_400
_HOUR = 3600
_LIVE = ""

_SCHEMA = """
CREATE TABLE sides (event, chain, time, side, PRIMARY KEY (event, chain)) WITHOUT ROWID;
CREATE INDEX sides_by_time ON sides (time);
CREATE TABLE counts (
    hour, chain, version, tenant, agent, flagged, events, live_calls, live_usd, shadow_calls, shadow_usd,
    PRIMARY KEY (hour, chain, version, tenant, agent, flagged)
) WITHOUT ROWID;
CREATE TABLE differences (event, chain, version, tenant, agent, hour, time, flagged, difference);
CREATE INDEX differences_by_event ON differences (event);
CREATE INDEX differences_by_time ON differences (chain, version, time);
"""
# A cost that is unknown is NULL, and makes the sum NULL.
_COUNT = """
INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET events = events + 1,
    live_calls = live_calls + excluded.live_calls, live_usd = live_usd + excluded.live_usd,
    shadow_calls = shadow_calls + excluded.shadow_calls, shadow_usd = shadow_usd + excluded.shadow_usd
"""
_WANTED = """
hour >= :hour AND agent = coalesce(:agent, agent)
AND (:tenants IS NULL OR tenant IN (SELECT value FROM json_each(:tenants)))
"""

Flagged = Literal["neither", "both", "live", "shadow", "not_compared"]


class Side(Wire):
    """What one chain made of an event. It holds none of the event's text."""

    event_id: str
    agent: str
    tenant: str | None = None
    attempt: int = 1
    source: Position | None = None
    time: Time
    chain: str | None = None
    chain_version: str | None = None
    outcome: str
    action: str
    cause: str | None = None
    failure_kind: str | None = None
    usage: Usage = NO_USAGE
    scope: str = "turn"
    supersedes: str | None = None

    @property
    def has_looked(self) -> bool:
        return self.outcome != "skipped" and not was_cut_short(self.outcome, self.cause)


class Difference(Wire):
    """An event that only one of the two chains flagged."""

    live: Side
    shadow: Side
    sided_with: Literal["live", "shadow"] | None = None
    """By a person's decision or label, if there is one."""


class Disagreements(Wire):
    """The events that only one chain flagged, and whom reviewers sided with on those that they saw."""

    events: int = 0
    for_live: int = 0
    for_shadow: int = 0


class Trial(Wire):
    """One version of a shadow chain, against whichever live chain took each event."""

    chain: str
    version: str
    compared: int = 0
    not_compared: int = 0
    """One of the two did not check these, for sampling, a budget or a fault."""
    both_flagged: int = 0
    only_live: Disagreements = Field(default_factory=Disagreements)
    only_shadow: Disagreements = Field(default_factory=Disagreements)
    live_usage: Usage = NO_USAGE
    """Calls and cost on the compared events, as is `shadow_usage`."""
    shadow_usage: Usage = NO_USAGE
    examples: list[Difference] = Field(default_factory=list)
    """The latest first."""

    def only(self, flagged: str) -> Disagreements:
        return self.only_live if flagged == "live" else self.only_shadow


def event_key(verdict: Side | Verdict) -> bytes:
    return xxh3_128_digest(
        to_json((verdict.tenant, verdict.agent, verdict.event_id, verdict.attempt, verdict.source))
    )


class Comparison:
    """Pairs verdicts in whatever order they come, and counts each pair once. It keeps them in a temporary file."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def add(self, side: Side, shadow: bool) -> None:
        """Only a chain's own verdict on a turn counts, and not what a review or a replay put in its place."""
        if side.supersedes or side.scope != "turn":
            return
        event, chain = event_key(side), side.chain if shadow else _LIVE
        row = event, chain, side.time.timestamp(), side.model_dump_json(exclude_defaults=True)
        if not self._database.execute("INSERT OR IGNORE INTO sides VALUES (?, ?, ?, ?)", row).rowcount:
            return
        others = "SELECT side FROM sides WHERE event = ? AND (chain = ?) = ?"
        for (stored,) in self._database.execute(others, (event, _LIVE, shadow)).fetchall():
            other = Side.model_validate_json(stored)
            self._pair(event, *((other, side) if shadow else (side, other)))

    def expire(self, now: float) -> None:
        self._database.execute("DELETE FROM sides WHERE time < ?", (now - _PAIRING_SECONDS,))
        for table in ("counts", "differences"):
            self._database.execute(f"DELETE FROM {table} WHERE hour < ?", ((now - KEPT_SECONDS) // _HOUR,))

    def trials(
        self,
        since: float,
        decided: Iterable[tuple[Verdict, bool]],
        tenants: Collection[str] | None = None,
        agent: str | None = None,
        examples: int = 20,
    ) -> list[Trial]:
        """`decided` has each verdict that a person saw and whether its output was bad, the latest last."""
        wanted = {
            "hour": since // _HOUR,
            "agent": agent,
            "tenants": None if tenants is None else to_json(list(tenants)).decode(),
        }
        trials: dict[tuple[str, str], Trial] = {}
        for chain, version, flagged, events, *spent in self._database.execute(
            "SELECT chain, version, flagged, sum(events), "
            "sum(live_calls), iif(count(live_usd) = count(*), sum(live_usd), NULL), "
            "sum(shadow_calls), iif(count(shadow_usd) = count(*), sum(shadow_usd), NULL) "
            f"FROM counts WHERE {_WANTED} GROUP BY chain, version, flagged ORDER BY chain, max(hour) DESC",
            wanted,
        ):
            _count(
                trials.setdefault((chain, version), Trial(chain=chain, version=version)),
                flagged,
                events,
                spent,
            )
        bad = {event_key(verdict): is_bad for verdict, is_bad in decided}
        sidings = Counter[tuple[str, str, str, str]]()
        for event, is_bad in bad.items():
            query = f"SELECT chain, version, flagged FROM differences WHERE event = :event AND {_WANTED}"
            for chain, version, flagged in self._database.execute(query, wanted | {"event": event}):
                sidings[chain, version, flagged, _right(flagged, is_bad)] += 1
        for (chain, version), trial in trials.items():
            for flagged in ("live", "shadow"):
                only = trial.only(flagged)
                only.for_live, only.for_shadow = (
                    sidings[chain, version, flagged, s] for s in ("live", "shadow")
                )
            for event, flagged, stored in self._database.execute(
                "SELECT event, flagged, difference FROM differences WHERE chain = :chain AND version = :version "
                f"AND {_WANTED} ORDER BY time DESC LIMIT :most",
                wanted | {"chain": chain, "version": version, "most": examples},
            ):
                trial.examples.append(example := Difference.model_validate_json(stored))
                example.sided_with = _right(flagged, bad[event]) if event in bad else None
        return list(trials.values())

    def _pair(self, event: bytes, live: Side, shadow: Side) -> None:
        flagged, time = _flagged(live, shadow), live.time.timestamp()
        whose = shadow.chain, shadow.chain_version or "", live.tenant or "", live.agent
        spent = live.usage.calls, live.usage.cost_usd, shadow.usage.calls, shadow.usage.cost_usd
        self._database.execute(_COUNT, (time // _HOUR, *whose, flagged, *spent))
        if flagged in ("live", "shadow"):
            difference = Difference(live=live, shadow=shadow).model_dump_json(exclude_defaults=True)
            row = event, *whose, time // _HOUR, time, flagged, difference
            self._database.execute("INSERT INTO differences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def _flagged(live: Side, shadow: Side) -> Flagged:
    if not (live.has_looked and shadow.has_looked):
        return "not_compared"
    if flags(live.outcome, live.action):
        return "both" if flags(shadow.outcome, shadow.action) else "live"
    return "shadow" if flags(shadow.outcome, shadow.action) else "neither"


def _right(flagged: str, is_bad: bool) -> Literal["live", "shadow"]:
    return "live" if (flagged == "live") == is_bad else "shadow"


def _count(trial: Trial, flagged: Flagged, events: int, spent: list[float]) -> None:
    if flagged == "not_compared":
        trial.not_compared += events
        return
    trial.compared += events
    trial.live_usage += Usage(calls=int(spent[0]), cost_usd=spent[1])
    trial.shadow_usage += Usage(calls=int(spent[2]), cost_usd=spent[3])
    if flagged == "both":
        trial.both_flagged += events
    elif flagged != "neither":
        trial.only(flagged).events += events
