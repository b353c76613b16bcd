"""An agent's log of type-tagged lines: `{type, message: {id, model, content}, timestamp}`."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from sidecar.errors import InputError
from sidecar.events.dialects import Said, as_text, read_content
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.reader import LogReader, Skipped, goes_on
from sidecar.ingest.settings import IngestSettings
from sidecar.ingest.values import as_object, first

_IDLE_LINES = 100
_BOOKKEEPING = ("file-history-snapshot", "queue-operation")


@dataclass
class _Reply:
    """One model response. Its lines share an id, and the results of its calls may come between them."""

    talk: Conversation
    id: Any
    fields: dict[str, Any]
    row: dict[str, Any]
    place: str
    lines: list[Said] = field(default_factory=list)
    position: int = 0
    answered: set[str] = field(default_factory=set)
    """The ids of calls whose results the response itself holds: they came before its text."""


class AgentLog(LogReader):
    """Reads a session log as Claude Code writes it, where one reply may take several lines."""

    def __init__(self, settings: IngestSettings, on_skip: Callable[[Skipped], None]) -> None:
        super().__init__(settings, on_skip)
        self._replies: dict[str, _Reply] = {}

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        # A session that was opened and left has bookkeeping lines only.
        if row.get("type") in _BOOKKEEPING or (row.get("type") == "summary" and "leafUuid" in row):
            return True
        return row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)

    def take(self, row: dict[str, Any]) -> None:
        kind, message = row.get("type"), row.get("message")
        if not isinstance(kind, str):
            raise InputError("type: required on each line of an agent's log")
        if queued := _queued(row):
            kind, message = "user", queued
        if kind not in ("user", "assistant", "system") and "content" in as_object(message):
            raise InputError("type: neither user nor assistant, though the line holds a message")
        if kind not in ("user", "assistant") or row.get("isMeta"):
            return self.skip("a bookkeeping line")
        if not isinstance(message, dict):
            raise InputError("message: not an object")
        if row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return self.skip("a notice from the agent's program, not from its model")
        content, session = read_content(message.get("content"), separator="\n\n"), _session(row)
        # Without any id or time, two equal lines may well be two messages.
        identity = first(row, "uuid") or message.get("id") or row.get("timestamp")
        parts = as_text([content.text, content.calls, content.results])
        if identity and self.repeats((str(session), str(identity), kind, parts)):
            return None
        talk = self.resume(session)
        if kind == "assistant":
            self._assistant(talk, message, content)
        else:
            self._user(talk, content)
        return self._flush_idle(talk)

    def _flush_idle(self, current: Conversation) -> None:
        """Nothing marks a session's end, and its last reply must not wait for the end of the file."""
        if reply := self._replies.pop(current.name, None):
            reply.position, self._replies[current.name] = self.position, reply
        while (
            oldest := next(iter(self._replies.values()), None)
        ) and oldest.position < self.position - _IDLE_LINES:
            self._flush(oldest.talk)

    def _assistant(self, talk: Conversation, message: dict[str, Any], content: Said) -> None:
        reply, id = self._replies.get(talk.name), message.get("id")
        if reply is None or id is None or reply.id != id:
            self._flush(talk)
            talk.shared.update(model=message.get("model"), time=self.time(self.row.get("timestamp")))
            fields = {"id": id or first(self.row, "uuid") or f"row-{self.position}"}
            reply = self._replies[talk.name] = _Reply(talk, id, fields, self.row, self.place)
        if reply.lines and reply.lines[-1].text and content.text.startswith(reply.lines[-1].text):
            reply.lines[-1].text = ""  # a longer snapshot of the same text
        reply.lines.append(content)
        reply.answered.update(str(result.id) for result in content.results)

    def _user(self, talk: Conversation, content: Said) -> None:
        if talk.name in self._replies and not content.text:
            self._replies[talk.name].lines.append(content)
            return
        self._flush(talk)
        talk.take(content)
        self.hear(talk, "user", content.text)

    def _flush(self, talk: Conversation) -> None:
        reply = self._replies.pop(talk.name, None)
        if reply is None:
            return
        current = self.row, self.place
        self.row, self.place = reply.row, reply.place
        self._tools(talk, reply, led_to_it=True)
        step = goes_on(
            [call for line in reply.lines for call in line.calls if str(call.id) not in reply.answered]
        )
        self.reply(
            talk, "\n\n".join(line.text for line in reply.lines if line.text), step=step, **reply.fields
        )
        self._tools(talk, reply, led_to_it=False)
        self.row, self.place = current

    def _tools(self, talk: Conversation, reply: _Reply, *, led_to_it: bool) -> None:
        made = set()
        for line in reply.lines:
            for call in line.calls:
                if (str(call.id) in reply.answered) == led_to_it and (call.id is None or call.id not in made):
                    made.add(call.id)
                    self.call(talk, call.id, call.name, call.arguments)
            results = [result for result in line.results if (str(result.id) in reply.answered) == led_to_it]
            talk.take(replace(line, results=results) if led_to_it else Said(results=results))

    def end(self, talk: Conversation) -> None:
        self._flush(talk)
        super().end(talk)


def _queued(row: dict[str, Any]) -> dict[str, Any] | None:
    """What the user types while the agent works is logged as an attachment, and never as a `user` line."""
    attachment = as_object(row.get("attachment"))
    typed = attachment.get("commandMode", "prompt") == "prompt" and not attachment.get("isMeta")
    return (
        {"content": attachment.get("prompt")}
        if attachment.get("type") == "queued_command" and typed
        else None
    )


def _session(row: dict[str, Any]) -> Any:
    """A sub-agent's lines share the session's id, but are a conversation of their own."""
    session = first(row, "sessionId", "session_id")
    return f"{session}/{row.get('agentId') or 'sidechain'}" if row.get("isSidechain") else session
