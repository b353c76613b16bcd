"""The conversations of one partition, in a temporary file, so that their number costs no memory."""

import sqlite3
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from pydantic import Field
from pydantic_core import to_json

from sidecar.conversations.roster import Roster
from sidecar.conversations.settings import ConversationSettings
from sidecar.events.verdict import Coverage
from sidecar.events.wire import Published
from sidecar.service.conversations.marks import TurnMark

AFTER_END_SECONDS = 1.0
"""A producer sends to each partition apart, so an earlier turn may reach Kafka a moment after the last."""
_UNKNOWN_IDLE = 600.0

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -1024;
CREATE TABLE conversations (key BLOB UNIQUE, chain, status, seen, due, busy, state);
CREATE INDEX by_due ON conversations (chain, due) WHERE status != 'closed' AND NOT busy;
CREATE INDEX by_age ON conversations (status, seen);
"""

Status = Literal["open", "evicted", "closed"]


class Conversation(Published):
    """What the state topic holds of one conversation."""

    chain: str
    tenant: str | None = None
    agent: str
    conversation: str
    roster: Roster = Field(default_factory=Roster)
    status: Status = "closed"
    """An `evicted` one gets its verdict without waiting, to make room."""
    seen: float = 0.0
    """When its latest new turn was read from the input."""
    revision: int = 0
    standing: str | None = None
    """The id of its latest verdict."""
    history: bool = True
    """Whether all of its turns were over a day old when the group first started."""
    traceparent: str | None = None

    @property
    def key(self) -> bytes:
        return to_json((self.chain, self.tenant, self.agent, self.conversation))

    @property
    def coverage(self) -> Coverage:
        roster = self.roster
        closed_by = "end" if roster.ended else "max_open" if self.status == "evicted" else "idle"
        return Coverage(turns=roster.turns, left_out=roster.left_out, closed_by=closed_by)


class Caps(NamedTuple):
    """One partition's share of `max_open` and `max_closed`."""

    open: int
    closed: int


class Store:
    """Decides when each conversation is due. `idle` is by chain. Time always comes from the caller."""

    def __init__(self, limits: ConversationSettings, idle: Mapping[str, float], caps: Caps) -> None:
        self._limits, self._idle, self._caps = limits, idle, caps
        self._database = sqlite3.connect("", isolation_level=None)
        self._database.executescript(_SCHEMA)
        self._unsaved: set[bytes] = set()
        self.counts: dict[Status, int] = {"open": 0, "evicted": 0, "closed": 0}
        self.chains: set[str] = set()

    def close(self) -> None:
        self._database.close()

    @property
    def full(self) -> bool:
        """So many wait for their verdict that further turns should stay on the topic."""
        return self.counts["evicted"] >= self._caps.open

    def restore(self, key: bytes, value: bytes | None) -> None:
        conversation = Conversation.model_validate_json(value) if value else None
        self._delete(key)
        if conversation:
            self._write(conversation, None)

    def add(self, mark: TurnMark, now: float) -> None:
        new = Conversation(
            chain=mark.chain, tenant=mark.tenant, agent=mark.agent, conversation=mark.conversation
        )
        known = self._read(new.key)
        conversation, before = known or new, known.status if known else None
        if not conversation.roster.add(mark.turn, self._limits):
            return
        conversation.status, conversation.seen = "open", max(conversation.seen, now)
        conversation.revision += 1
        conversation.history &= mark.history
        conversation.traceparent = mark.traceparent
        self._save(conversation, before)
        while self.counts["open"] > self._caps.open:
            query = "SELECT state FROM conversations WHERE status = 'open' ORDER BY seen LIMIT 1"
            quietest = Conversation.model_validate_json(self._database.execute(query).fetchone()[0])
            quietest.status = "evicted"
            self._save(quietest, "open")

    def take_due(self, chain: str, until: float) -> Conversation | None:
        """One that was due by `until`. It is not given again before `settle` or `put_back`."""
        row = self._database.execute(
            "SELECT rowid, state FROM conversations INDEXED BY by_due "
            "WHERE chain = ? AND due <= ? AND status != 'closed' AND NOT busy ORDER BY due LIMIT 1",
            (chain, until),
        ).fetchone()
        if row is None:
            return None
        self._database.execute("UPDATE conversations SET busy = 1 WHERE rowid = ?", row[:1])
        return Conversation.model_validate_json(row[1])

    def put_back(self, taken: Conversation) -> None:
        self._database.execute("UPDATE conversations SET busy = 0 WHERE key = ?", (taken.key,))

    def settle(self, taken: Conversation, verdict_id: str) -> None:
        """It stays open if it has gone on since it was taken."""
        conversation = self._read(taken.key)
        assert conversation
        before, conversation.standing = conversation.status, verdict_id
        if conversation.revision == taken.revision:
            conversation.status = "closed"
        self._save(conversation, before)
        self.put_back(taken)

    def forget(self, before: float, most: int = 2000) -> None:
        """Drops closed conversations that were last seen before then, or are past the cap."""
        rows = self._database.execute(
            "SELECT key, seen FROM conversations WHERE status = 'closed' ORDER BY seen LIMIT ?", (most,)
        )
        excess, keys = self.counts["closed"] - self._caps.closed, list[bytes]()
        for key, seen in rows:
            if seen >= before and len(keys) >= excess:
                break
            keys.append(key)
        rows.close()
        for key in keys:
            self._delete(key)
        self._unsaved.update(keys)

    def changes(self) -> Iterator[tuple[bytes, bytes | None]]:
        """Since it was last asked."""
        unsaved, self._unsaved = self._unsaved, set()
        return ((key, self._stored(key)) for key in unsaved)

    def _stored(self, key: bytes) -> bytes | None:
        row = self._database.execute("SELECT state FROM conversations WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def _read(self, key: bytes) -> Conversation | None:
        return Conversation.model_validate_json(stored) if (stored := self._stored(key)) else None

    def _delete(self, key: bytes) -> None:
        if row := self._database.execute("SELECT status FROM conversations WHERE key = ?", (key,)).fetchone():
            self._database.execute("DELETE FROM conversations WHERE key = ?", (key,))
            self.counts[row[0]] -= 1

    def _save(self, conversation: Conversation, before: Status | None) -> None:
        self._write(conversation, before)
        self._unsaved.add(conversation.key)

    def _write(self, conversation: Conversation, before: Status | None) -> None:
        wait = self._idle.get(conversation.chain, _UNKNOWN_IDLE)
        if conversation.roster.ended:
            wait = min(wait, AFTER_END_SECONDS)
        due = 0.0 if conversation.status == "evicted" else conversation.seen + wait
        state = conversation.model_dump_json(exclude_none=True).encode()
        self._database.execute(
            "INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, ?5, 0, ?6) "
            "ON CONFLICT (key) DO UPDATE SET status = ?3, seen = ?4, due = ?5, state = ?6",
            (conversation.key, conversation.chain, conversation.status, conversation.seen, due, state),
        )
        self.chains.add(conversation.chain)
        self.counts[conversation.status] += 1
        if before:
            self.counts[before] -= 1
