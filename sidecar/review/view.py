"""The review state topic as a local database.

A key is `kind/name`. `apply` is the only way in, so replaying the topic rebuilds the view.
"""

import sqlite3
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from pydantic_core import from_json, to_json

from sidecar.errors import InputError
from sidecar.events import Escalation
from sidecar.events.wire import Wire
from sidecar.review import failure_tables
from sidecar.review.item import Item

RecordT = TypeVar("RecordT", bound=Wire)

# The view is never opened twice, so it needs no journal. Freed pages are zeroed and given back.
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA secure_delete = ON;
PRAGMA cache_size = -32000;
CREATE TABLE items (
    id TEXT PRIMARY KEY, event_id, agent, tenant, queue, grp, twins, arrived, due, settled,
    superseded_by, has_content, stratum, checked, drawn, label, batch, conversation, turns, erased, body
);
CREATE INDEX items_in_group ON items (grp, arrived, twins, id, settled) WHERE settled IS NULL;
CREATE INDEX items_due ON items (queue, due, tenant, settled) WHERE settled IS NULL AND due IS NOT NULL;
CREATE INDEX items_settled ON items (settled, id, tenant, queue) WHERE settled IS NOT NULL;
CREATE INDEX items_with_content ON items (settled) WHERE settled IS NOT NULL AND has_content;
CREATE INDEX items_superseded ON items (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX items_of_batch ON items (batch) WHERE batch IS NOT NULL;
CREATE INDEX items_of_event ON items (event_id);
CREATE INDEX items_sampled ON items (arrived, agent, stratum, checked, drawn, label)
    WHERE drawn IS NOT NULL AND label IS NOT NULL;
CREATE TABLE groups (grp TEXT PRIMARY KEY, queue, tenant, pending, turn) WITHOUT ROWID;
CREATE INDEX groups_of_tenant ON groups (queue, tenant, turn, pending);
CREATE TABLE records (kind, name, expires, body, PRIMARY KEY (kind, name));
CREATE INDEX records_expiring ON records (kind, expires) WHERE expires IS NOT NULL;
CREATE TABLE blocks (number INTEGER PRIMARY KEY, events, verdicts, places);
"""
_COPIED_AS_PUBLISHED = ("content", "answer", "wait")


class TenantQueue(NamedTuple):
    """One tenant's part of one queue. No tenant is the empty string."""

    queue: str
    tenant: str


@dataclass(slots=True)
class TenantLoad:
    """How much of one tenant's work waits in one queue."""

    turn: float
    """When it was opened or last served. The tenant that has waited longest goes first."""
    pending: int = 0
    groups: int = 0


class Opinion(NamedTuple):
    """What a stage said of an item, and what a person said."""

    stage: str
    outcome: str
    label: str
    sampled: bool


class View:
    """The review state in SQLite, built by applying the state topic's records in order."""

    def __init__(self) -> None:
        # An empty name is a file that SQLite unlinks as it opens it: even a kill leaves no content behind.
        self.db = sqlite3.connect("")
        self.db.executescript(_SCHEMA + failure_tables.SCHEMA)
        self.tenant_queues: dict[TenantQueue, TenantLoad] = {}
        self.opinions: Counter[Opinion] = Counter()
        self.counts: Counter[str] = Counter()
        """Items that are `pending`, `settled` or pending `samples`; other records by kind."""
        self.sizes: Counter[str] = Counter()
        """The bytes of `pending` items, and of other records by kind."""

    def apply(self, key: str, value: bytes | None) -> None:
        kind, _, name = key.partition("/")
        fields = None if value is None or kind in _COPIED_AS_PUBLISHED else from_json(value)
        if fields is not None and fields["schema_version"] > 1:
            raise InputError(
                f"The review state has a {kind!r} record from a newer version; upgrade this one."
            )
        if kind == "item":
            self._apply_item(name, fields, value)
        elif kind == "block":
            self._apply_block(int(name), fields)
        else:
            expires = fields and fields.get("expires")
            self._apply_record(kind, name, expires and float(expires), value)
        failure_tables.index(self.db, kind, name, fields)

    def checkpoint(self) -> None:
        """Gives freed pages back. Call it after a batch."""
        self.db.commit()

    def close(self) -> None:
        self.db.close()

    def size(self) -> int:
        """The bytes that the database takes."""
        pages: int = self.one("PRAGMA page_count") * self.one("PRAGMA page_size")
        return pages

    def one(self, query: str, *values: object) -> Any:
        row = self.db.execute(query, values).fetchone()
        return None if row is None else row[0]

    def items(self, clause: str, *values: object) -> list[Item]:
        rows = self.db.execute(f"SELECT body FROM items WHERE {clause}", values)
        return [Item.model_validate_json(body) for (body,) in rows]

    def item(self, verdict_id: str) -> Item | None:
        """By the id of the escalated verdict, or of the one that review has put in its place.

        A replay's verdict is not this item's, nor is one that was escalated again: its reviews are its own.
        """
        found = self.items("id = ?", verdict_id) or self.items("superseded_by = ?", verdict_id)
        for item in found:
            if item.id == verdict_id or not (item.status == "replaced" or item.escalated_again):
                return item
        return None

    def record(self, kind: str, name: str) -> bytes | None:
        body: bytes | None = self.one("SELECT body FROM records WHERE kind = ? AND name = ?", kind, name)
        return body

    def read(self, model: type[RecordT], kind: str, name: str) -> RecordT | None:
        body = self.record(kind, name)
        return None if body is None else model.model_validate_json(body)

    def content(self, item_id: str) -> Escalation | None:
        return self.read(Escalation, "content", item_id)

    def records(self, kind: str, since: str = "") -> Iterator[tuple[str, bytes]]:
        query = "SELECT name, body FROM records WHERE kind = ? AND name >= ? ORDER BY name"
        return self.db.execute(query, (kind, since))

    def names(self, kind: str, under: str) -> list[str]:
        """Those that begin with `under/`."""
        query = "SELECT name FROM records WHERE kind = ? AND name > ? AND name < ?"
        return [name for (name,) in self.db.execute(query, (kind, f"{under}/", f"{under}0"))]

    def expired(self, kind: str, now: float, limit: int) -> list[tuple[str, bytes]]:
        query = "SELECT name, body FROM records WHERE kind = ? AND expires <= ? ORDER BY expires LIMIT ?"
        return self.db.execute(query, (kind, now, limit)).fetchall()

    def _apply_record(self, kind: str, name: str, expires: float | None, value: bytes | None) -> None:
        old_size = self.one("SELECT length(body) FROM records WHERE kind = ? AND name = ?", kind, name)
        self.counts[kind] += (value is not None) - (old_size is not None)
        self.sizes[kind] += len(value or b"") - (old_size or 0)
        if value is None:
            self.db.execute("DELETE FROM records WHERE kind = ? AND name = ?", (kind, name))
        else:
            self.db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (kind, name, expires, value))

    def _apply_block(self, number: int, block: dict[str, Any] | None) -> None:
        if block is None:
            self.db.execute("DELETE FROM blocks WHERE number = ?", (number,))
        else:
            columns = (b64decode(block[name]) for name in ("events", "verdicts", "places"))
            self.db.execute("REPLACE INTO blocks VALUES (?, ?, ?, ?)", (number, *columns))

    def _apply_item(self, item_id: str, new: dict[str, Any] | None, value: bytes | None) -> None:
        old = self.one("SELECT body FROM items WHERE id = ?", item_id)
        if new is None:
            self.db.execute("DELETE FROM items WHERE id = ?", (item_id,))
        else:
            verdict = new["verdict"]
            # Earlier versions knew no failure kinds, and so put different faults in one group.
            if new["group"] != new["twins"] and not (
                verdict.get("failure_kind") or new["sample_probability"]
            ):
                new["group"] = new["twins"]
                value = to_json(new)
            coverage = verdict.get("coverage")
            turns = to_json([turn["event_id"] for turn in coverage["turns"]]).decode() if coverage else None
            row = (
                item_id, verdict["event_id"], verdict["agent"], verdict["tenant"] or "", new["queue"],
                new["group"], new["twins"], new["arrived"], new["due"], new["settled"], new["superseded_by"],
                new["has_content"], new["stratum"], verdict["probability"], new["sample_probability"],
                new["label"], new.get("batch"), verdict.get("conversation"), turns, new.get("erased", False),
                value,
            )  # fmt: skip
            self.db.execute(f"REPLACE INTO items VALUES ({', '.join('?' * len(row))})", row)
            self._count(new, 1)
        if old is not None:
            self._count(from_json(old), -1, served=new["settled"] if new and new["decisions"] else None)

    def _count(self, item: dict[str, Any], step: int, served: float | None = None) -> None:
        if item["settled"] is not None:
            self.counts["settled"] += step
            for opinion in _opinions(item):
                self.opinions[opinion] += step
            return
        self.counts["pending"] += step
        self.sizes["pending"] += step * item["size"]
        if item["sample_probability"] is not None and item["verdict"]["action"] != "escalate":
            self.counts["samples"] += step
        tenant_queue = TenantQueue(item["queue"], item["verdict"]["tenant"] or "")
        load = self.tenant_queues.setdefault(tenant_queue, TenantLoad(item["arrived"]))
        load.pending += step
        load.turn = max(load.turn, served or 0)
        known = self.db.execute("SELECT pending, turn FROM groups WHERE grp = ?", (item["group"],)).fetchone()
        pending, turn = known or (0, item["arrived"])
        load.groups += (pending + step > 0) - (pending > 0)
        if pending + step:
            row = (item["group"], *tenant_queue, pending + step, max(turn, served or 0))
            self.db.execute("REPLACE INTO groups VALUES (?, ?, ?, ?, ?)", row)
        else:
            self.db.execute("DELETE FROM groups WHERE grp = ?", (item["group"],))
        if not load.pending:
            del self.tenant_queues[tenant_queue]


def _opinions(item: dict[str, Any]) -> Iterable[Opinion]:
    if item["label"] is None or item["status"] == "labelled":
        return ()
    sampled = item["sample_probability"] is not None
    return {
        Opinion(result["stage"], result["outcome"], item["label"], sampled)
        for result in item["verdict"]["stages"]
        if result["outcome"] in ("pass", "fail", "uncertain")
    }


class Changelog:
    """Writes to a view, and remembers the records that the state topic needs to say the same."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.puts = 0
        self._changes: dict[str, bytes | None] = {}

    def put(self, kind: str, name: str, value: bytes | None) -> None:
        key = f"{kind}/{name}"
        # Counted first: a view that a write has failed in, as on a full disk, must not pass for committed.
        self.puts += 1
        self.view.apply(key, value)
        self._changes[key] = value

    def take(self) -> dict[str, bytes | None]:
        self.view.checkpoint()
        changes, self._changes = self._changes, {}
        return changes
