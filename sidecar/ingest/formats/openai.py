"""OpenAI's chat messages: a conversation a line, or a message a line."""

from collections.abc import Iterator
from typing import Any

from sidecar.errors import InputError
from sidecar.events.reading import result_text, role_named
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.content import read_call, read_content
from sidecar.ingest.formats.reader import LogReader, Turn
from sidecar.ingest.values import as_object, first, parse

_TIMES = ("time", "timestamp", "created_at", "created", "create_time")
_CONVERSATIONS = ("conversation_id", "conversation", "session_id", "thread_id")
_SHARED = ("agent", "model", "tenant", "metadata")
_NOT_CONTENT = ("parts", "text", "message", "value")


class OpenAIMessages(LogReader):
    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        return "messages" in row or ("role" in row and ("content" in row or "tool_calls" in row))

    def take(self, row: dict[str, Any]) -> Iterator[Turn]:
        if "messages" in row:
            yield from self._conversation(row)
        elif "role" in row:
            talk = self.resume(first(row, *_CONVERSATIONS))
            self._share(talk, row)
            self._sources(talk, row)
            self._message(talk, row, first(row, "id", "message_id") or f"row-{self.position}")
        else:
            raise InputError("neither `messages` nor `role`")

    def _conversation(self, row: dict[str, Any]) -> Iterator[Turn]:
        messages = _column(row["messages"])
        if not isinstance(messages, list):
            raise InputError("messages: not a list")
        # Turn ids come from the row, since several rows may belong to one conversation.
        talk = self.begin(first(row, "id"))
        talk.shared["conversation"] = first(row, *_CONVERSATIONS)
        self._share(talk, row)
        talk.hear("system", read_content(row.get("system")).text)
        for index, message in enumerate(messages):
            if index == len(messages) - 1:
                self._sources(talk, row)
            try:
                self._message(talk, as_object(message), None)
            except InputError as error:
                self.skip(f"messages.{index}.{error}", fault=True)
            yield from self.ready()
        self.end(talk)
        if not talk.turns:
            self.skip("a conversation without a reply")

    def _share(self, talk: Conversation, row: dict[str, Any]) -> None:
        talk.shared.update({name: row[name] for name in _SHARED if row.get(name) is not None})
        talk.shared["time"] = self.time(first(row, *_TIMES))
        if tools := first(row, "tools", "functions"):
            talk.offer(tools)

    def _sources(self, talk: Conversation, row: dict[str, Any]) -> None:
        if row.get("sources") is not None:
            talk.retrieved()
        for source in _items(row.get("sources")):
            fields = as_object(source)
            if not isinstance(text := fields.get("text", source), str):
                # Without its evidence the turn would pass, with nothing to ground it in.
                raise InputError("sources: each must be text, or have `text`")
            talk.source(fields.get("id"), text)

    def _message(self, talk: Conversation, message: dict[str, Any], id: Any) -> None:
        role = role_named(message.get("role"))
        if role is None:
            raise InputError("role: not system, developer, user, assistant, tool or function")
        if message.get("content") is None and first(message, *_NOT_CONTENT):
            raise InputError("content: required; the message has its text under another name")
        if role == "tool":
            talk.result(message.get("tool_call_id"), result_text(message.get("content")))
            return
        text, calls, results = read_content(message.get("content") or message.get("refusal"))
        # Calls that were answered inside this message came before its text. The others follow it.
        answered = {str(call_id) for call_id, _ in results}
        for call in calls:
            if str(call[0]) in answered:
                self.call(talk, *call)
        for result in results:
            talk.result(*result)
        if role != "assistant":
            talk.hear(role, text)
            return
        time = None if message is self.row else first(message, *_TIMES)
        self.reply(talk, text, id=id, model=message.get("model"), time=time)
        for call in calls:
            if str(call[0]) not in answered:
                self.call(talk, *call)
        listed = _column(message.get("tool_calls") or message.get("function_call") or None)
        if not (text.strip() or calls or listed):
            self.skip("an empty reply")
        for made in _items(listed):
            self.call(talk, *read_call(made))


def _column(value: Any) -> Any:
    """A database's export writes a JSON column as text."""
    return parse(value) if isinstance(value, str) else value


def _items(value: Any) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item]
