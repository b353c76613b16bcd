"""One reading of an event for every stage: its text, its conversation and its evidence."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from sidecar.events import dialects
from sidecar.events.dialects import Call, Role, Said
from sidecar.events.dialects import as_text as as_text
from sidecar.events.dialects import result_text as result_text
from sidecar.events.dialects import role_named as role_named
from sidecar.events.output import AgentOutput, Tool, ToolCall
from sidecar.events.output_tools import is_output_tool

DROPPED = "earlier_messages_dropped"
"""The key in `metadata` under which a reader counts what it left out of a long history."""


class Message(NamedTuple):
    """Something said before the output. A tool's result, or an attached document, is a message of its own."""

    role: Role
    text: str
    path: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None
    """For a tool's message, the call that it answers."""
    is_error: bool | None = None
    document: bool = False
    """True for an attached or retrieved document. Its role is `tool`, as the words are not the user's."""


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
    """A text that may support a claim."""

    id: str
    text: str
    path: str
    kind: Literal["source", "tool", "system", "user"]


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


class _History(NamedTuple):
    said: list[Said]
    messages: list[Message]
    exchanges: list[Exchange]


def messages(event: AgentOutput) -> list[Message]:
    """The conversation before the output, from plain text or from any provider's messages."""
    return list(_history(event).messages)


def exchanges(event: AgentOutput) -> list[Exchange]:
    """Every call of the conversation, in order. A result with no id answers the oldest open call.

    An output tool's calls are left out: they are what the agent said, and not what it did.
    """
    history = _history(event)
    found = list(history.exchanges)
    # Some producers send the turn's calls in both places.
    both = {each.call.id: index for index, each in enumerate(found) if each.call.id and each.this_turn}
    for index, call in enumerate(event.tool_calls):
        if is_output_tool(call.name, call.result, event.tools):
            continue
        path = f"/tool_calls/{index}"
        result, place = (None, None) if call.result is None else (result_text(call.result), f"{path}/result")
        own = Exchange(call, path, result, place, call.is_error, len(history.messages), True)
        twin = both.pop(call.id or "", None)
        if twin is None or not _is_same(found[twin], own):
            found.append(own)
        elif result is None:
            found[twin] = found[twin]._replace(call=call, path=path)
        else:
            found[twin] = own._replace(position=found[twin].position)
    return found


def _is_same(earlier: Exchange, own: Exchange) -> bool:
    return (earlier.call.name, earlier.call.arguments) == (own.call.name, own.call.arguments)


def _history(event: AgentOutput) -> _History:
    said = event.history()
    history: _History | None = event.remembered("_reading")
    if history is None or history.said is not said:
        history = _read(said, event)
        object.__setattr__(event, "_reading", history)
    return history


def _read(history: list[Said], event: AgentOutput) -> _History:
    pairs = dialects.paired(history) if any(said.calls for said in history) else []
    # An earlier typed answer is what the agent said, and the framework's reply to it is no evidence.
    typed = [pair for pair in pairs if is_output_tool(pair[0].name, pair[1] and pair[1].text, event.tools)]
    left_out = {part.path for call, result, _ in typed for part in (call, result) if part}
    answered = {result.path: call.id for call, result, _ in pairs if result}
    answered_within = {
        call.path for call, result, at in pairs if result and result.path.startswith(f"/input/{at}/")
    }
    found: list[Message] = []
    placed: dict[str, tuple[ToolCall, int]] = {}

    def say(role: Role, text: str, path: str, calls: list[Call]) -> None:
        made = tuple(ToolCall.of_valid({"id": c.id, "name": c.name, "arguments": c.arguments}) for c in calls)
        placed.update((call.path, (each, len(found))) for call, each in zip(calls, made, strict=True))
        if text or made:
            found.append(Message(role, text, path, made))

    instructed: set[str] = set()
    for said in history:
        for instruction in said.instructions:
            if instruction.text not in instructed:
                instructed.add(instruction.text)
                say("system", instruction.text, instruction.path, [])
        # Text of an unknown role counts as the assistant's, so that it is never evidence.
        role = said.role or "assistant"
        if not (said.calls or said.results or said.documents):
            if said.text:
                found.append(Message(role, said.text, said.path))
            continue
        calls = [call for call in said.calls if call.path not in left_out]
        # Calls that were answered inside a message came before its text.
        if before := [call for call in calls if call.path in answered_within]:
            say("assistant", "", said.path, before)
        found += (
            Message("tool", each.text, each.path, (), each.id or answered.get(each.path), each.is_error)
            for each in said.results
            if each.path not in left_out
        )
        found += (Message("tool", each.text, each.path, document=True) for each in said.documents)
        say(role, said.text, said.path, [call for call in calls if call.path not in answered_within])
        found += (Message(role, as_text(c.arguments), c.path) for c in said.calls if c.path in left_out)

    asked = next((index for index in reversed(range(len(found))) if found[index].role == "user"), -1)
    made = []
    for call, result, _ in pairs:
        if call.path in placed:
            each, position = placed[call.path]
            text, place, failed = (result.text, result.path, result.is_error) if result else (None,) * 3
            made.append(Exchange(each, call.path, text, place, failed, position, position > asked))
    return _History(history, found, made)


def offered(event: AgentOutput) -> dict[str, Tool]:
    """The tools on offer, by the names that their calls have. The name "" stands for tools of unknown names."""
    tools = event.tools or ()
    called = {dialects.CALLED_AS[tool.name]: tool for tool in tools if tool.name in dialects.CALLED_AS}
    return called | {tool.name: tool for tool in tools}


def last_request(event: AgentOutput) -> str:
    """What the user said last."""
    if not isinstance(event.input, list):
        return event.input or ""
    # From the end, so that a long conversation costs no more than a short one.
    for raw in reversed(event.input):
        if raw.get("role") not in ("assistant", "tool"):
            said = dialects.read_message(raw)
            if said.role == "user" and said.text:
                return said.text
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
            text = result_text(call.result)
            found.append(Evidence(f"call-{index + 1}", text, f"/tool_calls/{index}/result", "tool"))
    for index, message in enumerate(messages(event)):
        if message.document:
            found.append(Evidence(f"document-{index + 1}", message.text, message.path, "source"))
        elif message.role != "assistant":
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
