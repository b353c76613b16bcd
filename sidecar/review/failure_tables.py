"""The view's tables for the failure report. They index records and items, and hold no text of their own."""

import sqlite3
from datetime import datetime
from typing import Any

from pydantic_core import to_json

COUNTS = "failure"
EXAMPLES = "failure-example"
BY_REASON = "\t"
"""Comes before the stage, in the key of failures that have no kind. A kind is printable, so none begins so."""

# A label and a decision are two items, and may be about one failure.
_LATEST_STANDS = """
UPDATE second_opinions SET stands = NOT stands WHERE subject = {row}.subject AND stands != (
    id = (SELECT id FROM second_opinions WHERE subject = {row}.subject ORDER BY settled DESC, id LIMIT 1)
)"""
SCHEMA = f"""
CREATE TABLE failures (
    day, agent, kind, tenant, first, last, total, hours, name, PRIMARY KEY (day, agent, kind, name)
) WITHOUT ROWID;
CREATE UNIQUE INDEX failures_by_name ON failures (name);
CREATE INDEX failures_seen ON failures (agent, kind, tenant, first, last);
CREATE TABLE examples (name PRIMARY KEY, of, agent, kind, tenant, time, event_id, conversation, turns) WITHOUT ROWID;
CREATE INDEX examples_of_counts ON examples (of);
CREATE INDEX examples_of_kind ON examples (agent, kind, time, tenant, of);
CREATE INDEX examples_by_time ON examples (time);
CREATE TABLE second_opinions (id PRIMARY KEY, subject, settled, agent, kind, time, tenant, overturned, stands);
CREATE INDEX second_opinions_on ON second_opinions (subject, settled);
CREATE INDEX second_opinions_of_kind ON second_opinions (agent, kind, time, tenant, overturned, stands) WHERE stands;
CREATE TRIGGER opinion_added AFTER INSERT ON second_opinions BEGIN {_LATEST_STANDS.format(row="new")}; END;
CREATE TRIGGER opinion_removed AFTER DELETE ON second_opinions BEGIN {_LATEST_STANDS.format(row="old")}; END;
"""
_DECIDED = ("approved", "rejected", "dismissed", "labelled")


def failure_key(outcome: str, failure_kind: str | None, decided_by: str | None) -> str | None:
    """What a verdict is counted under. None for one that found nothing."""
    if failure_kind:
        return failure_kind
    return f"{BY_REASON}{decided_by or ''}" if outcome in ("fail", "uncertain") else None


def index(db: sqlite3.Connection, kind: str, name: str, fields: dict[str, Any] | None) -> None:
    """Follows one record of the state topic."""
    if kind == COUNTS:
        _replace(db, "failures", "name", name, fields and _counts(name, fields))
    elif kind == EXAMPLES:
        _replace(db, "examples", "name", name, fields and _example(name, fields))
    elif kind == "item":
        _replace(db, "second_opinions", "id", name, fields and _opinion(name, fields))


def _replace(db: sqlite3.Connection, table: str, column: str, name: str, row: Any) -> None:
    if row:
        db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    else:
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", (name,))


def _counts(name: str, fields: dict[str, Any]) -> tuple[Any, ...]:
    copied = (fields[each] for each in ("day", "agent", "kind", "tenant", "first", "last"))
    return *copied, sum(fields["hours"]), to_json(fields["hours"]).decode(), name


def _example(name: str, fields: dict[str, Any]) -> tuple[Any, ...]:
    copied = (fields[each] for each in ("of", "agent", "kind", "tenant", "time", "event_id", "conversation"))
    return name, *copied, to_json(fields["turns"]).decode()


def _opinion(name: str, item: dict[str, Any]) -> tuple[Any, ...] | None:
    verdict = item["verdict"]
    kind = failure_key(verdict["outcome"], verdict.get("failure_kind"), verdict["decided_by"])
    if kind is None or item["status"] not in _DECIDED:
        return None
    overturned = item["label"] == "approve" if item["status"] == "labelled" else item["status"] != "rejected"
    subject = to_json(
        [kind, *(verdict[each] for each in ("tenant", "agent", "event_id", "attempt", "source"))]
    )
    time = datetime.fromisoformat(verdict["time"]).timestamp()
    tenant = verdict["tenant"] or ""
    return name, subject, item["settled"], verdict["agent"], kind, time, tenant, overturned, True
