"""The event that agents publish."""

import operator
from collections import Counter
from hashlib import sha256
from typing import Annotated, Any, Self, cast

import orjson
from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import to_json

from sidecar.events import dialects
from sidecar.events.dialects import UNKNOWN_PARTS, Said
from sidecar.events.output_tools import is_output_tool, with_answer
from sidecar.events.wire import Name, Time, Wire, null_means

MAX_NESTING = 64
MAX_SOURCES = 1000
MAX_TOOL_CALLS = 1000
MAX_CANDIDATES = 64

_MAX_UNKNOWN_TYPES = 20
_NESTING_FIELDS = "output", "input", "metadata", "tool_calls", "tools", "candidates"
# Asking whether a value is a pydantic model is slow, so the usual values are ruled out first.
_LEAVES = {str, int, float, bool, type(None)}
_CONTAINERS = (dict, list, tuple, Wire)
_content = operator.itemgetter("input", "output", "sources", "tool_calls", "tools", "candidates", "logprobs")


class Source(Wire):
    """A passage that the agent was given."""

    id: str | None = None
    text: str


class ToolCall(Wire):
    """Arguments sent as JSON text are parsed. If they do not parse, they stay text."""

    id: str | None = None
    name: str
    arguments: Any = None
    result: Any = None
    is_error: bool | None = None
    """True where the tool, or the span that recorded it, said that the call failed."""

    @model_validator(mode="before")
    @classmethod
    def _from_any_provider(cls, call: Any) -> Any:
        return dialects.call_fields(call) if isinstance(call, dict) else call


class Tool(Wire):
    """A tool on offer. `parameters` is the JSON Schema of its arguments."""

    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None
    annotations: dict[str, Any] | None = None
    """MCP's hints, such as `readOnlyHint`."""
    unreadable: bool = Field(default=False, exclude_if=operator.not_)
    """True if its name or its schema is in a form that is not known, so that no call can be said to fit."""
    schema_key: str | None = Field(default=None, exclude_if=operator.not_)
    """The key that held `parameters`, such as MCP's `inputSchema`."""

    @model_validator(mode="before")
    @classmethod
    def _from_any_provider(cls, tool: Any) -> Any:
        if isinstance(tool, str):
            return {"name": tool}
        return dialects.tool_fields(tool) if isinstance(tool, dict) else tool


class Candidate(Wire):
    """One of several answers, for `rank`."""

    id: Name
    output: Any


class _NotGiven(list[Any]):
    """The `sources` of an event that has no such field. A stage iterates it like any empty list."""


def not_given(sources: Any) -> bool:
    return sources is None or (type(sources) is _NotGiven and not sources)


def _source_list(sources: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    if not_given(sources):
        return _NotGiven()
    return validate([sources] if isinstance(sources, str | dict) else sources)


def _flag(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """A producer may have a field of its own by this name, such as a time, which must not cost it the event."""
    try:
        return validate(given)
    except ValidationError:
        return False


def _message_list(given: Any) -> Any:
    """Takes a provider's whole request, or one message, too."""
    if not isinstance(given, dict):
        return given
    return dialects.request_messages(given) or ([given] if "role" in given else given)


def _numbers(logprobs: Any) -> Any:
    """Takes bare numbers, or OpenAI's `{content: [{token, logprob}]}`."""
    if isinstance(logprobs, dict):
        logprobs = logprobs.get("content")
    if not isinstance(logprobs, list):
        return logprobs
    return [item.get("logprob") if isinstance(item, dict) else item for item in logprobs]


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        nested = [item for item in level if type(item) not in _LEAVES and isinstance(item, _CONTAINERS)]
        if not nested:
            return False
        level = [child for item in nested for child in _children(item)]
    return True


def _children(item: Any) -> Any:
    if isinstance(item, dict):
        return item.values()
    return item if isinstance(item, list | tuple) else vars(item).values()


class AgentOutput(Wire):
    """One thing an agent said or did. It needs `output`, `candidates` or `tool_calls`."""

    # Slots are left behind by every copy, so a masked or changed copy never shows what the original held.
    __slots__ = ("_as_given", "_history", "_reading")

    id: Name | None = None
    agent: Annotated[Name, null_means(lambda: "default")] = "default"
    model: Name | None = None
    tenant: Name | None = None
    conversation: Name | None = None
    time: Time | None = None
    metadata: Annotated[dict[str, Any], null_means(dict)] = Field(default_factory=dict)
    input: Annotated[str | list[dict[str, Any]] | None, BeforeValidator(_message_list)] = None
    output: Any = None
    sources: Annotated[list[str | Source], Field(max_length=MAX_SOURCES), WrapValidator(_source_list)] = (
        Field(default=cast("list[str | Source]", None), validate_default=True, exclude_if=not_given)
    )
    """An empty list says that retrieval found nothing. Leave the field out if nothing was looked up."""
    tool_calls: Annotated[list[ToolCall], Field(max_length=MAX_TOOL_CALLS), null_means(list)] = Field(
        default_factory=list
    )
    tools: Annotated[list[Tool] | None, BeforeValidator(dialects.tool_list)] = None
    candidates: Annotated[list[Candidate], Field(max_length=MAX_CANDIDATES), null_means(list)] = Field(
        default_factory=list
    )
    logprobs: Annotated[
        list[Annotated[float, Field(allow_inf_nan=False)]] | None, BeforeValidator(_numbers)
    ] = None
    attempt: Annotated[int, Field(ge=1, le=1_000_000), null_means(lambda: 1)] = 1
    incomplete: Name | None = None
    """Why part of the content is missing, as when a span was cut. Such an event is `unverified`."""
    end: Annotated[bool, WrapValidator(_flag)] = False
    """True on a conversation's last turn."""

    @model_validator(mode="after")
    def _settled(self) -> Self:
        fields, given = self.__dict__, self.__pydantic_fields_set__
        if self.output is None and not (self.tool_calls or self.candidates or self.incomplete):
            raise ValueError("output: required, unless there are candidates or tool_calls")
        self._require_shallow(_NESTING_FIELDS)
        object.__setattr__(self, "_as_given", None)  # To read an empty slot would raise, which is slow.
        if "incomplete" in given and not self.sources and given == _FIELDS_OF_VERSION_1:
            fields["sources"] = _NotGiven()
        unknown = self._read_output() if self.tool_calls or type(self.output) is not str else []
        if type(self.input) is list and not all(map(_is_plain, self.input)):
            unknown += [kind for said in self.history() for kind in said.unknown]
        if unknown:
            self.name_unknown(unknown)
        return self

    def _require_shallow(self, names: tuple[str, ...]) -> None:
        fields = self.__dict__
        for name in names:
            value = fields[name]
            if value and type(value) is not str and _too_deep(value):
                raise ValueError(f"{name}: nested deeper than {MAX_NESTING} levels")

    def _read_output(self) -> list[str]:
        """Takes a provider's reply apart into text and calls, and makes a typed answer the output."""
        fields, given = self.__dict__, {"output": self.output, "tool_calls": self.tool_calls}
        replies = [dialects.read_message(each) for each in dialects.response_messages(self.output) or ()]
        if replies:
            fields["tool_calls"] = _with_calls(self.tool_calls, replies)
            text = "\n".join(said.text for said in replies if said.text)
            fields["output"] = text or (None if self.tool_calls else "")
            self._require_shallow(("tool_calls",))
        if self.tool_calls and (call := self.output_call):
            fields["output"] = with_answer(self.output, call.arguments)
        if self.output is not given["output"]:
            object.__setattr__(self, "_as_given", (self.output, self.tool_calls, given))
        return [kind for said in replies for kind in said.unknown]

    def name_unknown(self, kinds: list[str]) -> None:
        """Counts parts of unknown type in `metadata`, by type."""
        counted = dict(Counter(kinds).most_common(_MAX_UNKNOWN_TYPES))
        self.metadata = {**self.metadata, UNKNOWN_PARTS: counted | self.unknown_parts}

    @property
    def unknown_parts(self) -> dict[str, int]:
        """How many parts of each unknown type were read as text."""
        return dialects.as_object(self.metadata.get(UNKNOWN_PARTS)) if self.metadata else {}

    def history(self) -> list[Said]:
        """The messages of `input`, read once however many stages ask. Stages use `reading.messages`."""
        if not isinstance(self.input, list):
            return [Said("user", self.input, "/input")] if self.input else []
        read: list[Said]
        given, read = self.remembered("_history") or (None, [])
        if len(read) != len(self.input) or given is not self.input:
            read = [dialects.read_message(each, f"/input/{index}") for index, each in enumerate(self.input)]
            object.__setattr__(self, "_history", (self.input, read))
        return read

    def remembered(self, slot: str) -> Any:
        """What a slot holds, or None. `getattr` would ask pydantic about an empty one, which is slow."""
        try:
            return object.__getattribute__(self, slot)
        except AttributeError:
            return None

    def with_output(self, output: Any) -> Self:
        """A copy with another output. The call that gave a typed answer gets the new one too."""
        calls = self.tool_calls
        if old := self.output_call:
            answer = old.arguments
            if self.output == answer:
                answer = output
            elif dialects.as_object(self.output).get("result") == answer:
                answer = dialects.as_object(output).get("result")
            calls = [old.model_copy(update={"arguments": answer}) if call is old else call for call in calls]
        return self.model_copy(update={"output": output, "tool_calls": calls})

    def as_given(self) -> Self:
        """The event with `output` and `tool_calls` as its producer wrote them, to hash it or send it on."""
        if not (read := self.remembered("_as_given")):
            return self
        output, calls, given = read
        return self.model_copy(update=given) if output is self.output and calls is self.tool_calls else self

    def to_record(self) -> bytes:
        """The value of a record on an input topic."""
        return self.as_given().model_dump_json(exclude_defaults=True).encode()

    @property
    def sources_given(self) -> bool:
        """True also when `sources` is empty, which says that retrieval found nothing."""
        return not not_given(self.sources)

    @property
    def output_call(self) -> ToolCall | None:
        """The last call of an output tool, such as `final_result`. Its arguments are the `output`."""
        for call in reversed(self.tool_calls):
            if is_output_tool(call.name, call.result, self.tools):
                return call
        return None

    def digest(self) -> bytes:
        """A hash of the content, and of no routing field. Audit trails hold it, so it must never change."""
        asked, output, sources, calls, tools, candidates, logprobs = _content(self.as_given().__dict__)
        calls = calls and [_call_as_hashed(call) for call in calls]
        tools = tools and [_tool_as_hashed(tool) for tool in tools]
        content = (asked, output, sources or (), calls, tools, candidates, logprobs)
        # orjson writes text as pydantic does, and sooner. It writes some numbers differently.
        is_text = type(output) is str and type(asked) is not list
        is_text = is_text and not (sources or calls or tools or candidates or logprobs)
        return sha256((orjson.dumps if is_text else to_json)(content)).digest()


# A whole event as it was written before `end` existed, when `sources: []` stood for no sources.
_FIELDS_OF_VERSION_1 = {
    "id", "agent", "model", "tenant", "conversation", "time", "metadata", "input", "output", "sources",
    "tool_calls", "tools", "candidates", "logprobs", "attempt", "incomplete",
}  # fmt: skip


def _call_as_hashed(call: ToolCall) -> dict[str, Any]:
    return {"id": call.id, "name": call.name, "arguments": call.arguments, "result": call.result}


def _tool_as_hashed(tool: Tool) -> dict[str, Any]:
    parameters = None if tool.schema_key else tool.parameters
    return {"name": tool.name, "description": tool.description, "parameters": parameters}


def _is_plain(message: dict[str, Any]) -> bool:
    usual = message.get("role") in ("user", "assistant", "tool", "system")
    return usual and "parts" not in message and not isinstance(message.get("content"), list)


def _with_calls(listed: list[ToolCall], replies: list[Said]) -> list[ToolCall]:
    """The calls that a reply holds, after those that the event lists itself."""
    known = {(call.name, dialects.as_text(call.arguments)) for call in listed}
    calls = list(listed)
    for call, result, _ in dialects.paired(replies):
        if (call.name, dialects.as_text(call.arguments)) not in known:
            calls.append(ToolCall.of_valid(dialects.answered(call, result)))
    if len(calls) > MAX_TOOL_CALLS:
        raise ValueError(f"output: holds more than {MAX_TOOL_CALLS:,} tool calls")
    return calls
