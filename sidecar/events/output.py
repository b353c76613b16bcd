"""The event that agents publish."""

import contextlib
from hashlib import sha256
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import from_json, to_json

from sidecar.events.wire import Name, Time, Wire, null_means

MAX_NESTING = 64
MAX_SOURCES = 1000
MAX_TOOL_CALLS = 1000
MAX_CANDIDATES = 64


_WRAPPERS = ("function", "custom", "functionCall", "function_call", "toolUse")
_ARGUMENTS = ("arguments", "input", "args", "parameters")
_NOT_ARGUMENTS = {
    *_WRAPPERS,
    *_ARGUMENTS,
    "id",
    "call_id",
    "toolUseId",
    "index",
    "type",
    "status",
    "name",
    "result",
    "is_error",
}


class Source(Wire):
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
        if not isinstance(call, dict):
            return call
        call = _unwrapped(call)
        arguments = next((call[key] for key in _ARGUMENTS if call.get(key) is not None), None)
        if arguments is None:
            # Arguments under a name that we do not know must still be checked, not dropped unseen.
            arguments = {key: value for key, value in call.items() if key not in _NOT_ARGUMENTS} or None
        if isinstance(arguments, str) and call.get("type") in ("custom", "custom_tool_call"):
            # OpenAI's custom tools take free text, which is not malformed JSON.
            arguments = {"input": arguments}
        elif isinstance(arguments, str):
            with contextlib.suppress(ValueError):
                arguments = from_json(arguments.strip() or "{}", allow_inf_nan=False)
        return {**call, "arguments": arguments}


class Tool(Wire):
    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None
    annotations: dict[str, Any] | None = None
    """MCP's hints, such as `readOnlyHint`."""

    @model_validator(mode="before")
    @classmethod
    def _from_any_provider(cls, tool: Any) -> Any:
        if isinstance(tool, str):
            return {"name": tool}
        if not isinstance(tool, dict):
            return tool
        tool = _unwrapped(tool)
        # A provider's built-in tool, such as web search, has a type and no name.
        return {"name": tool.get("type"), "parameters": tool.get("input_schema"), **tool}


class Candidate(Wire):
    id: Name
    output: Any


def _unwrapped(item: dict[str, Any]) -> dict[str, Any]:
    for wrapper in _WRAPPERS:
        if isinstance(inner := item.get(wrapper), dict):
            return {**item, **inner}
    return item


def _source_list(sources: Any) -> Any:
    if sources is None:
        return []
    return [sources] if isinstance(sources, str | dict) else sources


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
        nested = [item for item in level if isinstance(item, dict | list | tuple | Wire)]
        if not nested:
            return False
        level = [child for item in nested for child in _children(item)]
    return True


def _children(item: Any) -> Any:
    if isinstance(item, Wire):
        return vars(item).values()
    return item.values() if isinstance(item, dict) else item


class AgentOutput(Wire):
    """One thing an agent said or did. It needs `output`, `candidates` or `tool_calls`."""

    id: Name | None = None
    agent: Annotated[Name, null_means(lambda: "default")] = "default"
    model: Name | None = None
    tenant: Name | None = None
    conversation: Name | None = None
    time: Time | None = None
    metadata: Annotated[dict[str, Any], null_means(dict)] = Field(default_factory=dict)
    input: str | list[dict[str, Any]] | None = None
    output: Any = None
    sources: Annotated[list[str | Source], Field(max_length=MAX_SOURCES), BeforeValidator(_source_list)] = (
        Field(default_factory=list)
    )
    tool_calls: Annotated[list[ToolCall], Field(max_length=MAX_TOOL_CALLS), null_means(list)] = Field(
        default_factory=list
    )
    tools: list[Tool] | None = None
    candidates: Annotated[list[Candidate], Field(max_length=MAX_CANDIDATES), null_means(list)] = Field(
        default_factory=list
    )
    logprobs: Annotated[
        list[Annotated[float, Field(allow_inf_nan=False)]] | None, BeforeValidator(_numbers)
    ] = None
    attempt: Annotated[int, Field(ge=1, le=1_000_000), null_means(lambda: 1)] = 1
    incomplete: Name | None = None
    """Why part of the content is missing, as when a span was cut. Such an event is `unverified`."""
    end: Annotated[bool, null_means(lambda: False)] = False
    """True on a conversation's last turn."""

    @model_validator(mode="after")
    def _has_content_within_limits(self) -> Self:
        if self.output is None and not (self.tool_calls or self.candidates or self.incomplete):
            raise ValueError("output: required, unless there are candidates or tool_calls")
        fields = self.__dict__
        for name in ("output", "input", "metadata", "tool_calls", "tools", "candidates"):
            value = fields[name]
            if value and type(value) is not str and _too_deep(value):
                raise ValueError(f"{name}: nested deeper than {MAX_NESTING} levels")
        return self

    def digest(self) -> bytes:
        """A hash of the content: everything that a stage may read, and no routing field."""
        content = (
            self.input, self.output, self.sources, self.tool_calls, self.tools, self.candidates, self.logprobs
        )  # fmt: skip
        return sha256(to_json(content)).digest()
