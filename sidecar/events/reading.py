"""One reading of an event for every stage: its text, its conversation and its evidence."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError
from pydantic_core import to_json

from sidecar.events.output import AgentOutput, ToolCall
from sidecar.events.output_tools import is_output_tool

Role = Literal["system", "user", "assistant", "tool"]

DROPPED = "earlier_messages_dropped"
"""The key in `metadata` under which a reader counts what it left out of a long history."""

_ROLES: dict[str, Role] = {
    "system": "system", "developer": "system", "user": "user", "human": "user",
    "tool": "tool", "function": "tool",
    "assistant": "assistant", "ai": "assistant", "model": "assistant",
    "bot": "assistant", "agent": "assistant",
}  # fmt: skip
_PARTS = ("text", "input_text", "output_text", "knowledge", "image", "input_image", "image_url")


class Message(NamedTuple):
    role: Role
    text: str
    path: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None
    """For a tool's message, the call that it answers."""
    is_error: bool | None = None


class Exchange(NamedTuple):
    """A tool call with its result, from the history or from the event's own `tool_calls`."""

    call: ToolCall
    path: str
    result: str | None
    """None while the call has no answer."""
    result_path: str | None
    is_error: bool | None
    position: int
    """How many of `messages` came before it."""
    this_turn: bool
    """Whether it was made since the user last spoke."""


class Evidence(NamedTuple):
    id: str
    text: str
    path: str
    kind: Literal["source", "tool", "system", "user"]


def as_text(value: Any) -> str:
    """Text as it is, nothing as the empty string, and any other value as JSON."""
    if value is None:
        return ""
    return value if isinstance(value, str) else to_json(value).decode()


def pointer(path: str, key: str | int) -> str:
    """The JSON Pointer to `key` under `path`."""
    return f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"


def strings(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each string in a JSON value, with its pointer."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from strings(item, pointer(path, key))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from strings(item, f"{path}/{index}")


def messages(event: AgentOutput) -> list[Message]:
    """The conversation before the output, from plain text or from OpenAI's or Anthropic's messages."""
    if not event.input:
        return []
    if isinstance(event.input, str):
        return [Message("user", event.input, "/input")]
    return [part for index, raw in enumerate(event.input) for part in _split(raw, f"/input/{index}")]


def exchanges(event: AgentOutput) -> list[Exchange]:
    """Every call of the conversation, in order. A result with no id answers the oldest open call.

    An output tool's calls are left out: they are what the agent said, and not what it did.
    """
    history = messages(event)
    asked = max((index for index, message in enumerate(history) if message.role == "user"), default=-1)
    found: list[Exchange] = []
    waiting: list[int] = []
    for position, message in enumerate(history):
        for call in message.calls:
            waiting.append(len(found))
            found.append(Exchange(call, message.path, None, None, call.is_error, position, position > asked))
        if message.role == "tool" and waiting:
            index = next((i for i in waiting if found[i].call.id == message.call_id), waiting[0])
            waiting.remove(index)
            found[index] = found[index]._replace(
                result=message.text, result_path=message.path, is_error=message.is_error
            )
    for index, call in enumerate(event.tool_calls):
        path = f"/tool_calls/{index}"
        result, place = (None, None) if call.result is None else (as_text(call.result), f"{path}/result")
        found.append(Exchange(call, path, result, place, call.is_error, len(history), True))
    return [each for each in found if not is_output_tool(each.call.name, each.result, event.tools)]


def last_request(event: AgentOutput) -> str:
    """What the user said last."""
    if not isinstance(event.input, list):
        return event.input or ""
    # From the end, so that a long conversation costs no more than a short one.
    for raw in reversed(event.input):
        if _role(raw) == "user" and (text := _visible(raw.get("content"))):
            return text
    return ""


def evidence(event: AgentOutput, prompt: bool = False) -> list[Evidence]:
    """Sources and tool results, and with them the system and user messages. Never assistant text.

    If retrieval or the tools came back empty, or `prompt` says that the passages are in those messages, it is
    the messages alone. See `has_evidence` to tell "nothing was found" from "nothing was given".
    """
    if not (prompt or has_evidence(event)):
        return []
    found = []
    for index, source in enumerate(event.sources):
        name, path = f"source-{index + 1}", f"/sources/{index}"
        if isinstance(source, str):
            found.append(Evidence(name, source, path, "source"))
        else:
            found.append(Evidence(source.id or name, source.text, f"{path}/text", "source"))
    for index, call in enumerate(event.tool_calls):
        if not is_output_tool(call.name, call.result, event.tools):
            text = as_text(call.result)
            found.append(Evidence(f"call-{index + 1}", text, f"/tool_calls/{index}/result", "tool"))
    for index, message in enumerate(messages(event)):
        if message.role != "assistant":
            found.append(Evidence(f"{message.role}-{index + 1}", message.text, message.path, message.role))
    return [item for item in found if item.text.strip()]


def has_evidence(event: AgentOutput) -> bool:
    """Whether the event has a `sources` field or a tool's result, even if they are empty."""
    return (
        event.sources_given
        or any(
            call.result is not None and not is_output_tool(call.name, call.result, event.tools)
            for call in event.tool_calls
        )
        or any(message.role == "tool" for message in messages(event))
    )


def evidence_dropped(event: AgentOutput) -> bool:
    """Whether a reader left out part of a long history, so that a true claim may find no support."""
    return bool(event.metadata.get(DROPPED))


def result_text(content: Any) -> str:
    """A tool's answer, from text, content parts or any other JSON."""
    if not isinstance(content, list) or not content:
        return as_text(content)
    # A tool may answer with a list of rows, which is data and not a list of content parts.
    if not all(isinstance(part, dict) and part.get("type") in _PARTS for part in content):
        return as_text(content)
    return "\n".join(as_text(part["text"]) for part in content if "text" in part)


def role_named(name: Any) -> Role | None:
    return _ROLES.get(str(name).strip().lower())


def _role(raw: dict[str, Any]) -> Role:
    """Text of an unknown role counts as the assistant's, so that it is never evidence."""
    return role_named(raw.get("role")) or "assistant"


def _split(raw: dict[str, Any], path: str) -> Iterator[Message]:
    """Anthropic sends tool results inside user messages; here each is a message of its own."""
    role = _role(raw)
    content = raw.get("content")
    listed = raw.get("tool_calls")
    calls = list(listed) if isinstance(listed, list) else []
    for index, part in enumerate(content if isinstance(content, list) else []):
        if isinstance(part, dict) and part.get("type") == "tool_result":
            text, place = result_text(part.get("content")), f"{path}/content/{index}/content"
            yield Message("tool", text, place, (), part.get("tool_use_id"), part.get("is_error"))
        elif isinstance(part, dict) and part.get("type") == "tool_use":
            calls.append(part)
    text = result_text(content) if role == "tool" else _visible(content)
    if text or calls:
        yield Message(role, text, f"{path}/content", tuple(_readable(calls)), raw.get("tool_call_id"))


def _visible(content: Any) -> str:
    if not isinstance(content, list):
        return as_text(content)
    parts = [part.get("text") if isinstance(part, dict) else part for part in content]
    return "\n".join(part for part in parts if isinstance(part, str))


def _readable(calls: list[Any]) -> Iterator[ToolCall]:
    for call in calls:
        try:
            yield ToolCall.model_validate(call)
        except ValidationError:
            continue
