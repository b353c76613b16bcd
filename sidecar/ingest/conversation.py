"""Turns from the messages of one conversation, whatever format they came in."""

from collections import deque
from itertools import chain
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sidecar.errors import InputError
from sidecar.events.dialects import Said, tool_list
from sidecar.events.output import MAX_SOURCES, MAX_TOOL_CALLS, AgentOutput, Tool
from sidecar.events.output_tools import is_output_tool
from sidecar.events.reading import DROPPED, as_text
from sidecar.events.wire import explain
from sidecar.ingest.history import listed_call, tool_message
from sidecar.ingest.settings import IngestSettings
from sidecar.ingest.values import to_event

_TOOLS = TypeAdapter(list[Tool], config={"defer_build": True})
_MAX_INSTRUCTIONS = 8
# What a message costs to hold beside its text, in characters' worth.
_OVERHEAD = 300


class Conversation:
    """A turn is a visible reply, the tool calls that led to it, and the messages before those.

    Earlier messages are kept in OpenAI's form, within a window, and shared between turns. So a turn costs the
    same however long its conversation has run.
    """

    def __init__(self, name: str, settings: IngestSettings) -> None:
        self.name = name
        self.shared: dict[str, Any] = {}
        """Fields that every turn from now on gets, such as `agent` and `model`."""
        self._settings = settings
        self._tools: list[Tool] | None = None
        self._instructions: list[dict[str, Any]] = []
        self._history: deque[dict[str, Any]] = deque()
        self._sizes: deque[int] = deque()
        self._chars = self._waiting_chars = self._dropped = self.turns = 0
        self._calls: list[dict[str, Any]] = []
        self._unanswered: list[dict[str, Any]] = []
        self._sources: list[dict[str, Any]] = []
        self._retrieved = False
        self._unknown: list[str] = []

    @property
    def size(self) -> int:
        """About how much memory it holds."""
        return self._chars + self._waiting_chars + _OVERHEAD * (len(self._history) + len(self._calls) + 8)

    @property
    def full(self) -> bool:
        """Whether one more call would be too many for one event."""
        return len(self._calls) >= MAX_TOOL_CALLS

    @property
    def has_typed_answer(self) -> bool:
        """Whether the latest call was of an output tool."""
        return any(
            is_output_tool(as_text(call["name"]), call.get("result"), self._tools)
            for call in self._calls[-1:]
        )

    def offer(self, tools: Any) -> None:
        try:
            self._tools = _TOOLS.validate_python(tool_list(tools))
        except ValidationError as error:
            raise InputError(f"tools: {explain(error)}") from None

    def hear(self, role: str, text: str) -> None:
        """A system or user message."""
        if not text or text.isspace():
            return
        message = {"role": role, "content": text}
        if role == "system" and not self._history and len(self._instructions) < _MAX_INSTRUCTIONS:
            self._instructions.append(message)
            self._waiting_chars += len(text)
        else:
            self._remember(message, len(text))

    def call(self, id: Any, name: Any, arguments: Any) -> None:
        call = {"id": id, "name": name, "arguments": arguments}
        self._calls.append(call)
        self._unanswered.append(call)

    def result(self, id: Any, value: Any, is_error: bool | None = None, name: str | None = None) -> None:
        """Answers the call with this id, or without ids the oldest open one of this name. Else it stands alone."""
        fitting = [call for call in self._unanswered if id is None or call["id"] in (None, id)]
        if call := next((call for call in fitting if call["name"] == name), fitting[0] if fitting else None):
            self._unanswered = [other for other in self._unanswered if other is not call]
            call.update(result=value, is_error=is_error)
            self._waiting_chars += len(as_text(value))
        elif text := as_text(value):
            self._remember(tool_message(as_text(id), text, is_error), len(text))

    def take(self, said: Said) -> None:
        """What a message holds beside its text and its calls."""
        for each in said.instructions:
            if {"role": "system", "content": each.text} not in chain(self._instructions, self._history):
                self.hear("system", each.text)
        for result in said.results:
            self.result(result.id, result.text, result.is_error, result.name)
        for document in said.documents:
            self.source(document.id, document.text)
        self._unknown += said.unknown

    def retrieved(self) -> None:
        """Says that the next turn looked for sources, though it may have found none."""
        self._retrieved = True

    def source(self, id: Any, text: Any) -> None:
        if not isinstance(text, str) or not text.strip():
            return
        if len(self._sources) < MAX_SOURCES:
            self._sources.append({"id": id if isinstance(id, str) else None, "text": text})
        else:
            self._remember({"role": "tool", "content": text}, len(text))

    def turn(self, text: str | None, fields: dict[str, Any]) -> AgentOutput | None:
        """The event for a reply. With no text, the event for any calls that no reply followed."""
        if text is None and not self._calls:
            return None
        self.turns += 1
        row: dict[str, Any] = {"id": f"{self.name}-{self.turns}", "conversation": self.name, "output": text}
        for given in (self.shared, fields):
            row.update({name: value for name, value in given.items() if value is not None})
        if self._calls:
            row.update(tool_calls=self._calls, tools=self._tools if self.has_typed_answer else None)
        if self._sources or self._retrieved:
            row["sources"] = self._sources
        try:
            event = to_event(row)
            # Set past validation, which would copy the whole history for every turn.
            vars(event).update(input=[*self._instructions, *self._history] or None, tools=self._tools)
            if self._dropped:
                event.metadata[DROPPED] = self._dropped
            if self._unknown:
                event.name_unknown(self._unknown)
            return event
        finally:
            self._close_turn(text)

    def _close_turn(self, text: str | None) -> None:
        self._retrieved, self._unknown = False, []
        for source in self._sources:
            self._remember({"role": "tool", "content": source["text"]}, len(source["text"]))
        for call in self._calls:
            id, arguments = as_text(call["id"]), as_text(call["arguments"])
            listed = [listed_call(id, as_text(call["name"]), arguments)]
            self._remember({"role": "assistant", "content": None, "tool_calls": listed}, len(arguments))
            if "result" in call:
                result = as_text(call["result"])
                self._remember(tool_message(id, result, call["is_error"]), len(result))
        if text:
            self._remember({"role": "assistant", "content": text}, len(text))
        if self._calls or self._sources:
            self._calls, self._unanswered, self._sources = [], [], []
            self._waiting_chars = sum(len(message["content"]) for message in self._instructions)

    def _remember(self, message: dict[str, Any], size: int) -> None:
        history, limits = self._history, self._settings
        history.append(message)
        self._sizes.append(size)
        self._chars += size
        while len(history) > limits.history_messages or (
            self._chars > limits.history_chars and len(history) > 1
        ):
            history.popleft()
            self._chars -= self._sizes.popleft()
            self._dropped += 1
