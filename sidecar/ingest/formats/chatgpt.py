"""ChatGPT's data export."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from sidecar.errors import InputError
from sidecar.events.reading import as_text, role_named
from sidecar.events.times import read_time
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.branches import branch
from sidecar.ingest.formats.reader import Reader, Turn
from sidecar.ingest.values import as_object, first, objects, parse

# U+E200 and U+E201 enclose a reference. The other marks stand around text that is shown.
# Only brackets with a dagger or bare numbers are citations: Chinese and Japanese use them for headings.
_CITATION = re.compile(
    r" ?\ue200([^\ue200\ue201]*)\ue201| ?【(?:[^【】†]*†[^【】]*|\d+:\d+)】|[\ue200-\ue206]"
)
_ENTITY = re.compile(r'entity\ue202\[\s*"[^"]*"\s*,\s*"([^"]*)"')
_REASONING = ("thoughts", "reasoning_recap")
_CONTEXT = ("user_editable_context", "model_editable_context")


class ChatGPT(Reader):
    """Reads the conversations of a ChatGPT export, each of which is a tree of messages."""

    _last_call = ""
    """A tool's message names no call: it answers the one before it."""

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        return isinstance(row.get("mapping"), dict) and "output" not in row

    def take(self, row: dict[str, Any]) -> Iterator[Turn]:
        mapping = row.get("mapping")
        if not isinstance(mapping, dict):
            raise InputError("mapping: required in a ChatGPT conversation")
        nodes = {key: as_object(node) for key, node in mapping.items()}
        shown = branch({key: node.get("parent") for key, node in nodes.items()}, _leaf(row, nodes))
        talk = self.begin(first(row, "conversation_id", "id"))
        talk.shared["time"] = self.time(row.get("create_time"))
        for key in shown:
            if message := as_object(nodes.pop(key).get("message")):
                self._message(talk, key, message)
            yield from self.ready()
        self.end(talk)
        for node in nodes.values():
            if _role(as_object(node.get("message"))) == "assistant":
                self.skip("a reply on a branch that was edited or regenerated")
        if not talk.turns:
            self.skip("a conversation without a reply")

    def _message(self, talk: Conversation, key: str, message: dict[str, Any]) -> None:
        role, content = _role(message), as_object(message.get("content"))
        metadata, kind = as_object(message.get("metadata")), content.get("content_type")
        for group in objects(metadata.get("search_result_groups")):
            for entry in objects(group.get("entries")):
                lines = (as_text(entry.get("title")), as_text(entry.get("snippet")))
                talk.source(entry.get("url"), "\n".join(filter(None, lines)))
        text = _text(content)
        if kind == "tether_quote":
            talk.source(content.get("url"), text)
        elif role == "tool":
            talk.result(self._last_call, text)
        elif kind in _CONTEXT or role == "system":
            notes = as_object(metadata.get("user_context_message_data")).values()
            given = (text, content.get("user_profile"), content.get("user_instructions"))
            talk.hear("system", "\n".join(filter(None, map(as_text, given if any(given) else notes))))
        elif role == "assistant" and message.get("recipient") not in (None, "all"):
            self._last_call = key
            self.call(talk, key, message["recipient"], _arguments(text))
        elif metadata.get("is_visually_hidden_from_conversation"):
            self.skip("a hidden message")
        elif role == "user":
            talk.hear("user", text)
        elif kind in _REASONING or message.get("channel") == "analysis":
            self.skip("the model's reasoning")
        elif role == "assistant" and not text.strip():
            self.skip("an empty reply")
        elif role == "assistant":
            model = metadata.get("model_slug") or self.row.get("default_model_slug")
            self.reply(
                talk, _uncited(text), id=message.get("id"), model=model, time=message.get("create_time")
            )
        else:
            self.skip("author.role: not system, user, assistant or tool", fault=True)


def _role(message: dict[str, Any]) -> Any:
    return role_named(as_object(message.get("author")).get("role"))


def _leaf(row: dict[str, Any], nodes: dict[str, dict[str, Any]]) -> str | None:
    """`current_node`, or without one the end of the branch that was written to last."""
    current = row.get("current_node")
    if isinstance(current, str) and current in nodes:
        return current
    parents = {str(node.get("parent")) for node in nodes.values()}

    def recency(key: str) -> tuple[bool, float]:
        message, seconds = as_object(nodes[key].get("message")), 0.0
        with contextlib.suppress(InputError):
            time = read_time(message.get("create_time"))
            seconds = time.timestamp() if time else 0.0
        return bool(message), seconds

    return max(reversed([key for key in nodes if key not in parents] or nodes), key=recency, default=None)


def _text(content: dict[str, Any]) -> str:
    parts = content.get("parts")
    if not isinstance(parts, list):
        return as_text(first(content, "parts", "text", "result"))
    # An object is an image or a file, or speech with its transcript in `text`.
    texts = [_part_text(part) if isinstance(part, dict) else part for part in parts]
    return "\n".join([as_text(text) for text in texts if text])


def _part_text(part: dict[str, Any]) -> Any:
    # A recording needs no placeholder, as its transcript stands beside it.
    return part.get("text") or ("[image]" if part.get("content_type") == "image_asset_pointer" else None)


def _arguments(text: str) -> Any:
    """Most of ChatGPT's tools take code or a query, which is not malformed JSON."""
    with contextlib.suppress(InputError):
        if isinstance(parsed := parse(text), dict):
            return parsed
    return {"input": text}


def _uncited(text: str) -> str:
    return text if text.isascii() else _CITATION.sub(_shown, text)


def _shown(mark: re.Match[str]) -> str:
    """A reference to a named thing is displayed as its name."""
    entity = _ENTITY.match(mark[1] or "")
    return " " * mark[0].startswith(" ") + entity[1] if entity else ""
