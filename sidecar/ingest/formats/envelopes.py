"""An agent's log of envelopes: `{type: "response_item", payload, timestamp}`."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from sidecar.errors import InputError
from sidecar.events.dialects import as_text, read_message
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.reader import LogReader, Skipped, is_commentary
from sidecar.ingest.settings import IngestSettings
from sidecar.ingest.values import as_object, first

_KINDS = ("response_item", "session_meta", "event_msg", "turn_context")
_ECHOES = {"user_message": "user", "agent_message": "assistant"}
_MAX_UNPAIRED = 1000


class Envelopes(LogReader):
    """Reads a session log as Codex writes it, with one item in each line's `payload`."""

    def __init__(self, settings: IngestSettings, on_skip: Callable[[Skipped], None]) -> None:
        super().__init__(settings, on_skip)
        self._session: Any = None
        self._unpaired: Counter[int] = Counter()

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        return row.get("type") in _KINDS and isinstance(row.get("payload"), dict)

    def take(self, row: dict[str, Any]) -> None:
        kind, payload = row.get("type"), row.get("payload")
        if not isinstance(kind, str):
            raise InputError("type: required on each line of an agent's log")
        if kind not in _KINDS:
            if "content" in as_object(payload) and "role" in as_object(payload):
                raise InputError("type: not response_item, though the line holds a message")
            return self.skip("a bookkeeping line")
        if not isinstance(payload, dict):
            raise InputError("payload: not an object")
        if kind == "session_meta":
            self._session = first(payload, "id") or f"row-{self.position}"
            self._unpaired.clear()
        talk = self.resume(self._session)
        if kind == "session_meta":
            base = payload.get("base_instructions") or payload.get("instructions")
            return talk.hear("system", as_text(as_object(base).get("text", base)))
        if kind == "turn_context":
            return talk.shared.update(model=payload.get("model") or talk.shared.get("model"))
        if kind == "event_msg" and str(payload.get("type")) not in _ECHOES:
            return self.skip("a bookkeeping line")
        if row.get("timestamp") and self.repeats((talk.name, str(row["timestamp"]), as_text(payload))):
            return None
        talk.shared["time"] = self.time(row.get("timestamp"))
        if kind == "event_msg":
            return self._message(talk, _ECHOES[payload["type"]], as_text(payload.get("message")), echo=True)
        return self._item(talk, payload)

    def _item(self, talk: Conversation, item: dict[str, Any]) -> None:
        kind = str(item.get("type", "message"))
        said = read_message(item)
        if kind == "message" or "role" in item:
            if said.role is None or said.role == "tool":
                raise InputError("payload.role: not system, developer, user or assistant")
            talk.take(said)
            self._message(talk, said.role, said.text, echo=False)
        elif not (said.calls or said.results):
            self.skip("the model's reasoning" if kind == "reasoning" else "a bookkeeping line")
        for call in said.calls:
            self.call(talk, call.id or f"row-{self.position}", call.name, call.arguments)
        if "role" not in item and said.results:
            talk.take(said)

    def _message(self, talk: Conversation, role: str, text: str, *, echo: bool) -> None:
        """A message is logged as an item and as an event, in either order, or as one of them only."""
        key, sign = hash((role, text.strip())), -1 if echo else 1
        paired = self._unpaired[key] * sign < 0
        self._unpaired[key] += sign
        if not self._unpaired[key]:
            del self._unpaired[key]
        elif len(self._unpaired) > _MAX_UNPAIRED:
            del self._unpaired[next(iter(self._unpaired))]
        if paired:
            self.skip("a message that was logged twice")
        elif role == "assistant":
            self.reply(talk, text, step=is_commentary(self.row["payload"]))
        else:
            talk.hear(role, text)
