"""OpenAI's chat messages: a conversation a line, or a message a line."""

from collections.abc import Iterator
from typing import Any

from sidecar.errors import InputError
from sidecar.events.reading import result_text, role_named
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.content import read_content
from sidecar.ingest.formats.reader import LogReader, Turn
from sidecar.ingest.values import as_object, first, objects, parse

_TIMES = ("time", "timestamp", "created_at", "created", "create_time")
_CONVERSATIONS = ("conversation_id", "conversation", "session_id", "thread_id")
_SHARED = ("agent", "model", "tenant", "metadata")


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
        messages = row["messages"]
        if isinstance(messages, str):  # as a database export writes a JSON column
            messages = parse(messages)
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
        sources = row.get("sources")
        for source in sources if isinstance(sources, list) else [sources]:
            fields = as_object(source)
            talk.source(fields.get("id"), fields.get("text", source))

    def _message(self, talk: Conversation, message: dict[str, Any], id: Any) -> None:
        role = role_named(message.get("role"))
        if role is None:
            raise InputError("role: not system, developer, user, assistant, tool or function")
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
        listed = message.get("tool_calls") or message.get("function_call")
        if not (text.strip() or calls or listed):
            self.skip("an empty reply")
        for made in objects(listed if isinstance(listed, list) else [listed]):
            function = as_object(made.get("function") or made.get("custom")) or made
            self.call(
                talk, made.get("id"), function.get("name"), first(function, "arguments", "input", "args")
            )
