"""Gathers conversations from events that come in any order, where there is no Kafka to read them back from."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json, to_json

from sidecar.chain.chain import Chain
from sidecar.chain.conversation import job_of_events
from sidecar.chain.engine import Job
from sidecar.conversations.settings import ConversationSettings
from sidecar.events import AgentOutput


class Gathering:
    """Keeps the events in a temporary file, so that memory holds one conversation at a time."""

    def __init__(self, limits: ConversationSettings) -> None:
        self._limits = limits
        self._chains: dict[str, Chain] = {}
        self._database = sqlite3.connect("")
        self._database.executescript(
            "CREATE TABLE conversations (key UNIQUE); CREATE TABLE events (conversation, event, note);"
            "CREATE INDEX of_conversation ON events (conversation)"
        )

    def add(self, chain: Chain, event: AgentOutput, note: Any = None) -> None:
        """`note` is any JSON, such as a label."""
        self._chains[chain.name] = chain
        key = to_json((chain.name, event.tenant, event.agent, event.conversation))
        self._database.execute("INSERT OR IGNORE INTO conversations VALUES (?)", (key,))
        self._database.execute(
            "INSERT INTO events SELECT rowid, ?, ? FROM conversations WHERE key = ?",
            (event.to_bytes(), to_json(note), key),
        )

    def jobs(self) -> Iterator[tuple[Job, list[Any]]]:
        """Each conversation's job and its events' notes, in the order that they began. Call it once."""
        query = "SELECT {} FROM events WHERE conversation = ? ORDER BY rowid".format
        for number, key in self._database.execute("SELECT rowid, key FROM conversations ORDER BY rowid"):
            rows = self._database.execute(query("event"), (number,))
            events = (AgentOutput.model_validate_json(value) for (value,) in rows)
            job = job_of_events(self._chains[from_json(key)[0]], events, self._limits)
            yield job, [from_json(note) for (note,) in self._database.execute(query("note"), (number,))]
        self._database.close()
