"""The stream that `codex exec --json` prints. It holds the agent's side only, and never the prompt."""

from collections.abc import Callable
from typing import Any

from sidecar.errors import InputError
from sidecar.events.dialects import as_text, result_text
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.reader import LogReader, Skipped
from sidecar.ingest.settings import IngestSettings
from sidecar.ingest.values import as_object, first

_ITEMS = ("item.started", "item.updated", "item.completed")
_NOT_SHOWN = {"reasoning": "the model's reasoning", "todo_list": "a bookkeeping line"}
_NOT_ARGUMENTS = {"id", "type", "status", "aggregated_output", "exit_code", "result", "error"}
_MAX_BEGUN = 1000


class CodexExec(LogReader):
    """Commands, file changes, searches and any other item are calls, named by the item's type."""

    def __init__(self, settings: IngestSettings, on_skip: Callable[[Skipped], None]) -> None:
        super().__init__(settings, on_skip)
        self._thread: Any = None
        self._begun: dict[str, dict[str, Any]] = {}

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        kind = row.get("type")
        return kind == "thread.started" or (kind in _ITEMS and isinstance(row.get("item"), dict))

    def take(self, row: dict[str, Any]) -> None:
        kind, item = row.get("type"), row.get("item")
        if not isinstance(kind, str):
            raise InputError("type: required on each line of an agent's log")
        if kind in ("thread.started", "turn.completed", "turn.failed"):
            self._end_turn()
            if kind == "thread.started":
                self._thread = first(row, "thread_id") or f"row-{self.position}"
        elif kind not in _ITEMS:
            if item is not None:
                raise InputError("type: not item.completed, though the line holds an item")
            self.skip("a bookkeeping line")
        elif not isinstance(as_object(item).get("type"), str):
            raise InputError("item: an object with a `type` is required")
        elif kind == "item.completed":
            self._begun.pop(as_text(row["item"].get("id")), None)
            self._item(self.resume(self._thread), row["item"])
        else:
            self._begun[as_text(row["item"].get("id"))] = row["item"]
            if len(self._begun) > _MAX_BEGUN:
                self._end_turn()

    def _item(self, talk: Conversation, item: dict[str, Any]) -> None:
        kind = item["type"]
        if kind == "agent_message":
            if not isinstance(item.get("text"), str):
                raise InputError("item.text: required in an agent's message")
            return self.reply(talk, item["text"])
        if kind in _NOT_SHOWN or kind == "error":
            return self.skip(_NOT_SHOWN.get(kind, "a notice from the agent's program, not from its model"))
        id, failed = (
            item.get("id"),
            item.get("status") in ("failed", "declined") or bool(item.get("exit_code")),
        )
        if kind == "mcp_tool_call":
            self.call(talk, id, item.get("tool"), item.get("arguments"))
        else:
            self.call(talk, id, kind, {key: item[key] for key in item if key not in _NOT_ARGUMENTS})
        if item.get("status") not in (None, "in_progress"):
            answer = item.get("aggregated_output", first(item, "result", "error", "status"))
            talk.result(id, result_text(answer), failed)
        return None

    def _end_turn(self) -> None:
        """A command that was begun and never finished was still run."""
        talk, begun, self._begun = self.resume(self._thread), self._begun, {}
        for item in begun.values():
            if item["type"] != "agent_message" or item.get("text"):
                self._item(talk, item)
        self.end(talk)

    def finish(self) -> None:
        self._end_turn()
        super().finish()
