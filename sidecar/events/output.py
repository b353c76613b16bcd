"""The event that agents publish."""

import contextlib
from hashlib import sha256
from typing import Annotated, Any, Self, cast

from pydantic import BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator
from pydantic_core import from_json, to_json

from sidecar.events.output_tools import is_output_tool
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


class _NotGiven(list[Any]):
    """The `sources` of an event that has no such field. A stage iterates it like any empty list."""


def not_given(sources: Any) -> bool:
    return sources is None or (type(sources) is _NotGiven and not sources)


def _source_list(sources: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    if not_given(sources):
        return _NotGiven()
    return validate([sources] if isinstance(sources, str | dict) else sources)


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
    sources: Annotated[list[str | Source], Field(max_length=MAX_SOURCES), WrapValidator(_source_list)] = (
        Field(default=cast("list[str | Source]", None), validate_default=True, exclude_if=not_given)
    )
    """An empty list says that retrieval found nothing. Leave the field out if nothing was looked up."""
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
    def _settled(self) -> Self:
        fields, given = self.__dict__, self.__pydantic_fields_set__
        if "incomplete" in given and not self.sources and given == _FIELDS_OF_VERSION_1:
            fields["sources"] = _NotGiven()
        if self.tool_calls and (call := self.output_call):
            fields["output"] = _with_answer(self.output, call.arguments)
        return self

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
        output, calls, tools = self.output, self.tool_calls, self.tools
        if calls and (call := self.output_call):
            output = _without_answer(output, call.arguments)
        content = (self.input, output, self.sources, calls, tools, self.candidates, self.logprobs)
        return sha256(to_json(content, exclude=_NOT_HASHED if calls or tools else None)).digest()


# A whole event as it was written before `end` existed, when `sources: []` stood for no sources.
_FIELDS_OF_VERSION_1 = {
    "id", "agent", "model", "tenant", "conversation", "time", "metadata", "input", "output", "sources",
    "tool_calls", "tools", "candidates", "logprobs", "attempt", "incomplete",
}  # fmt: skip
_NOT_HASHED: Any = {3: {"__all__": {"is_error"}}, 4: {"__all__": {"annotations"}}}


def _with_answer(output: Any, answer: Any) -> Any:
    """The output of a reply that called an output tool. Text beside the call is checked too."""
    if output is None or (isinstance(output, str) and not output.strip()):
        return output if answer is None else answer
    if not isinstance(output, str) or answer is None or _repeats(output, answer):
        return output
    return {"text": output, "result": answer}


def _without_answer(output: Any, answer: Any) -> Any:
    if output == answer:
        return None
    if isinstance(output, dict) and output.keys() == {"text", "result"} and output["result"] == answer:
        return output["text"]
    return output


def _repeats(text: str, answer: Any) -> bool:
    with contextlib.suppress(ValueError):
        if from_json(text) == answer:
            return True
    return text == answer or (isinstance(answer, dict) and list(answer.values()) == [text])
