"""What the verdict and dead-letter topics say of each input record, in a temporary file and not in memory."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic_core import to_json

from sidecar.events import NO_USAGE, AgentOutput, DeadLetter, Position, Usage, Verdict
from sidecar.events.wire import Time, Wire
from sidecar.kafka.records import Partition, Record
from sidecar.review.failure_tables import failure_key
from sidecar.review.tally import REPLACES, Counted
from sidecar.service.decoding.verdicts import verdict_as, verdict_of

LASTING = ("not_applicable", "unchecked", "no_evidence", "incomplete", "too_long")
"""Causes of `unverified` that the same chain would meet again."""

_SCHEMA = """
CREATE TABLE verdicts (
    id TEXT PRIMARY KEY, outcome, action, cause, decided_by, chain_version, supersedes, time, taken, counted,
    failure
) WITHOUT ROWID;
CREATE TABLE retries (event, attempt, time, PRIMARY KEY (event, attempt, time)) WITHOUT ROWID;
CREATE INDEX successors ON verdicts (supersedes) WHERE supersedes IS NOT NULL;
CREATE TABLE sources (
    topic, part, place, event_id, id TEXT, PRIMARY KEY (topic, part, place, event_id, id)
) WITHOUT ROWID;
CREATE TABLE conversations (whose PRIMARY KEY, turns, time, verdict);
CREATE TABLE of_conversations (
    id TEXT PRIMARY KEY, outcome, action, cause, decided_by, chain_version, supersedes, time, taken
) WITHOUT ROWID;
CREATE TABLE reviewed (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE wanted (topic, part, place, PRIMARY KEY (topic, part, place)) WITHOUT ROWID;
"""
_FIELDS = "id, outcome, action, cause, decided_by, chain_version, supersedes, time, taken"


class _Brief(Wire):
    """Little more of a verdict than replay needs, which is much quicker to read."""

    id: str
    event_id: str
    agent: str = ""
    tenant: str | None = None
    attempt: int = 1
    scope: str = "turn"
    source: Position | None = None
    outcome: str
    action: str
    cause: str | None = None
    decided_by: str | None = None
    failure_kind: str | None = None
    chain: str | None = None
    chain_version: str | None = None
    supersedes: str | None = None
    time: Time
    usage: Usage = NO_USAGE


class Standing(NamedTuple):
    """A verdict in brief: as a rule, one that nothing supersedes."""

    id: str
    outcome: str
    action: str
    cause: str | None
    decided_by: str | None
    chain_version: str | None
    supersedes: str | None
    time: float
    taken: bool

    @property
    def by_a_person(self) -> bool:
        return self.decided_by == "review" and self.cause is None


def _follows_a_review(record: Record) -> bool:
    """After a dismissal another stage decides, and the review is one of the entries."""
    verdict = verdict_of(record)
    return verdict is not None and "review" in (
        verdict.decided_by,
        *(entry.stage for entry in verdict.stages),
    )


class History:
    """Tells which verdict stands for an input record, and which records a replay wants."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self.costs: dict[tuple[str | None, str | None], tuple[int, Usage]] = {}
        """By chain and version: how many events it checked, and what they used."""

    def close(self) -> None:
        self._database.close()

    def add_verdicts(self, records: Iterable[Record]) -> None:
        verdicts, sources, retries = [], [], []
        for record in records:
            if (v := verdict_as(record, _Brief)) is None:
                continue
            time = v.time.timestamp()
            names = v.id, v.outcome, v.action, v.cause, v.decided_by, v.chain_version, v.supersedes
            if v.supersedes and _follows_a_review(record):
                self._database.execute("INSERT OR IGNORE INTO reviewed VALUES (?)", (v.id,))
            if v.scope == "conversation":
                self._add_conversation(record)
                self._database.execute(
                    "INSERT OR IGNORE INTO of_conversations VALUES (?,?,?,?,?,?,?,?,0)", (*names, time)
                )
            else:
                counted = not v.supersedes or REPLACES in dict(record.headers)
                failure = (
                    None if v.decided_by == "review" else failure_key(v.outcome, v.failure_kind, v.decided_by)
                )
                verdicts.append((*names, time, counted, failure))
            if v.attempt > 1 and not v.supersedes:
                retries.append((to_json((v.tenant, v.agent, v.event_id)), v.attempt, time))
            if v.source:
                sources.append((v.source.topic, v.source.partition, v.source.offset, v.event_id, v.id))
            if v.outcome in ("pass", "fail", "uncertain") and not v.supersedes:
                count, usage = self.costs.get((v.chain, v.chain_version), (0, NO_USAGE))
                self.costs[v.chain, v.chain_version] = count + 1, usage + v.usage if v.usage.calls else usage
        # Of verdicts with one id, the first stands.
        self._database.executemany("INSERT OR IGNORE INTO verdicts VALUES (?,?,?,?,?,?,?,?,0,?,?)", verdicts)
        self._database.executemany("INSERT OR IGNORE INTO sources VALUES (?,?,?,?,?)", sources)
        self._database.executemany("INSERT OR IGNORE INTO retries VALUES (?,?,?)", retries)

    def _add_conversation(self, record: Record) -> None:
        """The latest verdict stands. A review of one that the conversation has outgrown does not."""
        if (v := verdict_of(record)) and v.coverage:
            turns = len(v.coverage.turns) + v.coverage.left_out
            self._database.execute(
                "INSERT INTO conversations VALUES (?1, ?2, ?3, ?4) ON CONFLICT (whose) DO "
                "UPDATE SET turns = ?2, time = ?3, verdict = ?4 WHERE (?2, ?3) > (turns, time)",
                (to_json((v.tenant, v.agent, v.event_id, v.chain)), turns, v.time.timestamp(), v.to_bytes()),
            )

    def conversations(self) -> Iterator[tuple[Verdict, Standing]]:
        """The verdict that stands for each."""
        for time, value in self._database.execute("SELECT time, verdict FROM conversations"):
            v = Verdict.model_validate_json(value)
            names = v.id, v.outcome, v.action, v.cause, v.decided_by, v.chain_version, v.supersedes
            yield v, Standing(*names, time, False)

    def was_retried(self, event: AgentOutput, verdict: Standing) -> bool:
        """Whether a later attempt has answered it. Producers use ids again, so an earlier answer is none."""
        query = "SELECT 1 FROM retries WHERE event = ? AND attempt > ? AND (time >= ? OR ?)"
        # A replay's verdict is later than the retry that answered the verdict before it.
        values = (
            to_json((event.tenant, event.agent, event.id)),
            event.attempt,
            verdict.time,
            bool(verdict.supersedes),
        )
        return self._database.execute(query, values).fetchone() is not None

    def want_dead_letters(self, records: Iterable[Record]) -> None:
        """Call it after `add_verdicts`: a record that has a verdict by now is dead no longer."""
        for record in records:
            try:
                source = DeadLetter.model_validate_json(record.value or b"").source
            except ValueError:
                continue
            self._database.execute(
                "INSERT OR IGNORE INTO wanted SELECT ?1, ?2, ?3 WHERE NOT EXISTS "
                "(SELECT 1 FROM sources WHERE topic = ?1 AND part = ?2 AND place = ?3)",
                (source.topic, source.partition, source.offset),
            )

    def want_unverified(self) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO wanted SELECT topic, part, place FROM sources JOIN verdicts v USING (id) "
            "WHERE outcome = 'unverified' AND NOT EXISTS (SELECT 1 FROM verdicts WHERE supersedes = v.id)"
        )

    def unverified_outside(self, topics: Collection[str], since: float, until: float) -> int:
        """How many verdicts of that time stand as `unverified` with no record on `topics` to replay."""
        (count,) = self._database.execute(
            "SELECT count(*) FROM verdicts v WHERE outcome = 'unverified' AND time >= ? AND time < ? "
            "AND NOT EXISTS (SELECT 1 FROM verdicts WHERE supersedes = v.id) "
            f"AND id NOT IN (SELECT id FROM sources WHERE topic IN ({','.join('?' * len(topics))}))",
            (since, until, *topics),
        ).fetchone()
        return int(count)

    def wanted(self, partition: Partition, start: int, end: int) -> tuple[int, int, int]:
        """How many records in this range are wanted, and the narrowest range that holds them."""
        count, first, last = self._database.execute(
            "SELECT count(*), min(place), max(place) FROM wanted "
            "WHERE topic = ? AND part = ? AND place >= ? AND place < ?",
            (*partition, start, end),
        ).fetchone()
        return (count, first, last + 1) if count else (0, end, end)

    def among(self, records: Sequence[Record]) -> list[Record]:
        """The wanted ones of a batch from one partition."""
        rows = self._database.execute(
            "SELECT place FROM wanted WHERE topic = ? AND part = ? AND place BETWEEN ? AND ?",
            (records[0].topic, records[0].partition, records[0].offset, records[-1].offset),
        )
        offsets = {offset for (offset,) in rows}
        return [record for record in records if record.offset in offsets]

    def standing(self, record: Record, event_id: str) -> list[Standing]:
        """The latest first. An event has several if it was delivered again to a changed chain."""
        # UNION drops repeats, so this ends even if verdicts supersede each other in a ring.
        rows = self._database.execute(
            "WITH RECURSIVE line (id) AS ("
            "SELECT id FROM sources WHERE topic = ? AND part = ? AND place = ? AND event_id = ? "
            "UNION SELECT later.id FROM line JOIN verdicts later ON later.supersedes = line.id) "
            f"SELECT {_FIELDS} FROM line JOIN verdicts v USING (id) "
            "WHERE NOT EXISTS (SELECT 1 FROM verdicts WHERE supersedes = v.id) ORDER BY time DESC",
            (record.topic, record.partition, record.offset, event_id),
        )
        return [Standing(*row) for row in rows]

    def counted(self, verdict: Standing) -> Counted | None:
        """The verdict of this line that the overview counts: the first, or a replay's, and never a review's."""
        line = self._database.execute(
            "WITH RECURSIVE line (id) AS (SELECT ? UNION "
            "SELECT supersedes FROM line JOIN verdicts USING (id) WHERE NOT counted) "
            "SELECT outcome, cause, time, counted, failure FROM line JOIN verdicts USING (id) ORDER BY time DESC",
            (verdict.id,),
        ).fetchall()
        # A failure was counted when it first appeared, which may have been after a dismissal.
        failures = {failure: time for _, _, time, _, failure in line if failure}
        for outcome, cause, time, counted, _ in line:
            if counted:
                return Counted(outcome=outcome, cause=cause, time=time, failures=failures)
        return None

    def of_the_chain(self, verdict: Standing) -> Standing:
        """What the chain itself last said in this line, before any review or a retry's time-out took its place."""
        seen = {verdict.id}
        while (earlier := self._by_id(verdict.supersedes)) and earlier.id not in seen:
            reviewed, replayed = self._database.execute(
                "SELECT ?1 IN reviewed, EXISTS (SELECT 1 FROM verdicts WHERE id = ?1 AND counted)",
                (verdict.id,),
            ).fetchone()
            if not reviewed and (replayed or earlier.action != "retry"):
                break
            seen.add((verdict := earlier).id)
        return verdict

    def _by_id(self, id: str | None) -> Standing | None:
        tables = "verdicts", "of_conversations"
        query = " UNION ".join(f"SELECT {_FIELDS} FROM {table} WHERE id = ?1" for table in tables)
        row = self._database.execute(query, (id,)).fetchone() if id else None
        return Standing(*row) if row else None

    def take(self, verdict: Standing) -> None:
        """So that an event which its producer sent twice is paid for once."""
        self._database.execute("UPDATE verdicts SET taken = 1 WHERE id = ?", (verdict.id,))
