"""What a message holds, whichever vendor's form it came in."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json

Role = Literal["system", "user", "assistant", "tool"]

UNKNOWN_PARTS = "unknown_parts"
"""The key in an event's `metadata` that counts the parts of unknown type, by type."""


class Call(NamedTuple):
    """A call of a tool. `path`, here and below, is a JSON Pointer into the value that was read."""

    id: str | None
    name: str
    arguments: Any
    path: str = ""


class Result(NamedTuple):
    """A tool's answer to the call with this `id`. Gemini names the tool instead."""

    id: str | None
    text: str
    path: str = ""
    is_error: bool | None = None
    name: str | None = None


class Document(NamedTuple):
    """Text that was attached to a message, or retrieved for it. It is evidence, and nobody's words."""

    id: str | None
    text: str
    path: str = ""


@dataclass(slots=True)
class Said:
    """One message. `role` is None if it names none that is known."""

    role: Role | None = None
    text: str = ""
    """What a reader of the conversation sees, with placeholders for media, and without reasoning."""
    path: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """The type of each part that is not known. Its content is in `text`."""
    instructions: tuple[Document, ...] = ()
    """System prompts that came inside a message of another role. They may come again with each request."""


def answered(call: Call, result: Result | None) -> dict[str, Any]:
    """A call and its result, under the names of `ToolCall`."""
    answer = {"result": result.text, "is_error": result.is_error} if result else {}
    return {"id": call.id, "name": call.name, "arguments": call.arguments, **answer}


def as_text(value: Any) -> str:
    """Text as it is, nothing as the empty string, and any other value as JSON."""
    if value is None:
        return ""
    return value if isinstance(value, str) else to_json(value).decode()


def as_name(value: Any) -> str | None:
    return None if value is None else as_text(value) or None


def as_object(value: Any) -> dict[str, Any]:
    """For optional parts of a format, where null or absent means empty."""
    return value if isinstance(value, dict) else {}


def key_of(fields: dict[str, Any], *names: str) -> str | None:
    """The first of the names whose field is not null. SDKs write null for every field that is not set."""
    for name in names:
        if name in fields and fields[name] is not None:
            return name
    return None


def first(fields: dict[str, Any], *names: str) -> Any:
    """The first of the named fields that is neither absent, null nor empty text."""
    for name in names:
        if name in fields and (value := fields[name]) is not None and value != "":
            return value
    return None
