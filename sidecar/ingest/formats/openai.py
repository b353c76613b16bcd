"""Chat messages, in any provider's form: a conversation a line, or a message a line."""

from collections.abc import Iterator
from typing import Any

from sidecar.errors import InputError
from sidecar.events.dialects import pydantic_ai, read_message, request_messages, response_messages
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.reader import LogReader, Turn, is_commentary
from sidecar.ingest.values import as_object, first, parse

_TIMES = ("time", "timestamp", "created_at", "created", "create_time")
_CONVERSATIONS = ("conversation_id", "conversation", "session_id", "thread_id")
_SHARED = ("agent", "model", "tenant", "metadata")
_NOT_CONTENT = ("text", "message", "value")


class OpenAIMessages(LogReader):
    """Reads chat messages, and makes events of the assistant's."""

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        return "messages" in row or isinstance(row.get("contents"), list) or _is_message(row)

    def take(self, row: dict[str, Any]) -> Iterator[Turn]:
        if "messages" in row or "contents" in row:
            yield from self._conversation(row)
        elif "role" in row or _is_message(row):
            talk = self.resume(first(row, *_CONVERSATIONS))
            self._share(talk, row)
            self.retrieved(talk, row.get("sources"))
            id = None if "kwargs" in row else first(row, "id", "message_id")
            self._message(talk, row, id or f"row-{self.position}")
        else:
            raise InputError("neither `messages` nor `role`")

    def _conversation(self, row: dict[str, Any]) -> Iterator[Turn]:
        messages = request_messages({**row, "messages": _column(row.get("messages"))})
        if messages is None:
            raise InputError("messages: not a list")
        # A log of requests has the reply beside the messages.
        messages = [*messages, *(response_messages(row.get("response")) or ())]
        # Turn ids come from the row, since several rows may belong to one conversation.
        talk = self.begin(first(row, "id"))
        talk.shared["conversation"] = first(row, *_CONVERSATIONS)
        self._share(talk, row)
        for index, message in enumerate(messages):
            if index == len(messages) - 1:
                self.retrieved(talk, row.get("sources"))
            try:
                self._message(talk, as_object(message), None)
            except InputError as error:
                self.skip(f"messages.{index - bool(row.get('system'))}.{error}", fault=True)
            yield from self.ready()
        self.end(talk)
        if not talk.turns:
            self.skip("a conversation without a reply")

    def _share(self, talk: Conversation, row: dict[str, Any]) -> None:
        talk.shared.update({name: row[name] for name in _SHARED if row.get(name) is not None})
        talk.shared["time"] = self.time(first(row, *_TIMES))
        if tools := first(row, "tools", "functions") or as_object(row.get("toolConfig")).get("tools"):
            talk.offer(tools)

    def _message(self, talk: Conversation, message: dict[str, Any], id: Any) -> None:
        time = None if message is self.row else first(message, *_TIMES)
        if isinstance(message.get("tool_calls"), str):
            message = {**message, "tool_calls": _column(message["tool_calls"] or None)}
        said = read_message(message)
        if (
            said.role
            and "role" in message
            and first(message, "content", "parts") is None
            and first(message, *_NOT_CONTENT)
        ):
            raise InputError("content: required; the message has its text under another name")
        if "tool_call" in said.unknown:
            raise InputError("tool_calls: a call names no tool")
        model = first(message, "model", "model_name")
        self.message(talk, said, step=is_commentary(message), id=id, model=model, time=time)


def _is_message(row: dict[str, Any]) -> bool:
    if "role" in row:
        return any(key in row for key in ("content", "parts", "tool_calls"))
    if pydantic_ai.role_of(row):
        return True
    # LangChain's messages, and the items of OpenAI's Responses API.
    return (
        "type" in row
        and (said := read_message(row)).role is not None
        and bool(said.text or said.calls or said.results or "summary" in row)
    )


def _column(value: Any) -> Any:
    """A database's export writes a JSON column as text."""
    return parse(value) if isinstance(value, str) else value
