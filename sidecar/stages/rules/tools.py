"""The `tools` stage."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pydantic import Field
from pydantic_core import from_json, to_json

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, Finding, StageResult, Tool, ToolCall
from sidecar.events.reading import as_text, messages
from sidecar.masking import scrub
from sidecar.stages.rules.json_schema import JsonSchema
from sidecar.stages.rules.parts import MAX_FINDINGS

_Fault = tuple[Finding, str]


class Tools(Stage):
    """Fails a call to a tool that is not on offer, arguments that do not fit, and a call made in a loop."""

    kind = "tools"

    max_repeats: int = Field(default=2, ge=1)
    """How often the same call may be made since the user last spoke, while its result stays the same."""

    @property
    def quick(self) -> bool:
        return True

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        if not event.tool_calls:
            return StageResult(outcome="not_applicable", reason="There are no tool calls.")
        offered = None if event.tools is None else {tool.name: tool for tool in event.tools}
        faults = list(self._loops(event))
        unchecked: CheckError | None = None
        for index, call in enumerate(event.tool_calls):
            try:
                faults += _faults(call, index, offered)
            except CheckError as error:
                unchecked = error
        if faults:
            more = f", and {len(faults) - 1} more" if len(faults) > 1 else ""
            findings = [finding for finding, _ in faults[:MAX_FINDINGS]]
            return StageResult(outcome="fail", score=0.0, reason=f"{faults[0][1]}{more}.", findings=findings)
        if unchecked:
            raise unchecked
        reason = "The tool calls are well formed." if offered is None else "The calls fit the tools on offer."
        return StageResult(outcome="pass", score=1.0, reason=reason)

    def _loops(self, event: AgentOutput) -> Iterator[_Fault]:
        earlier = _earlier_calls(event)
        if len(earlier) + len(event.tool_calls) <= self.max_repeats:
            return
        seen: dict[tuple[str, str], tuple[int, str]] = {}
        for index, call in enumerate(earlier + event.tool_calls, -len(earlier)):
            identity = (call.name, json.dumps(from_json(to_json(call.arguments or {})), sort_keys=True))
            count, before = seen.get(identity, (0, ""))
            result = _result(call)
            # Polling a job, or reading again after a write, gives a new result: that is progress.
            count = 1 if result and before and result != before else count + 1
            seen[identity] = (count, result or before)
            if count > self.max_repeats and index >= 0:
                finding = Finding(kind="loop", path=f"/tool_calls/{index}")
                yield finding, f"The same call to {_named(call)} was made {count} times"


def _earlier_calls(event: AgentOutput) -> list[ToolCall]:
    """Those since the user last spoke: an agent that publishes each step has its loop in `input`."""
    calls: list[ToolCall] = []
    unanswered: deque[int] = deque()
    for message in messages(event):
        if message.role == "user":
            calls.clear()
            unanswered.clear()
        elif message.role == "tool" and unanswered:
            index = unanswered.popleft()
            calls[index] = calls[index].model_copy(update={"result": message.text})
        elif message.calls:
            unanswered = deque(range(len(calls), len(calls) + len(message.calls)))
            calls += message.calls
    # Some producers send the turn's calls in both places.
    own = {call.id for call in event.tool_calls if call.id}
    return [call for call in calls if call.id not in own]


def _result(call: ToolCall) -> str:
    """The same for a value and for that value as JSON text."""
    try:
        return as_text(from_json(call.result) if isinstance(call.result, str) else call.result)
    except ValueError:
        return as_text(call.result)


def _faults(call: ToolCall, index: int, offered: dict[str, Tool] | None) -> Iterator[_Fault]:
    path = f"/tool_calls/{index}"
    if offered is not None and call.name not in offered:
        yield Finding(kind="unknown_tool", path=f"{path}/name"), f"The tool {_named(call)} is not on offer"
        return
    parameters = offered[call.name].parameters if offered else None
    given = {} if call.arguments is None else call.arguments
    if not isinstance(given, dict) and (parameters or {}).get("type") not in ("string", "array"):
        finding = Finding(kind="malformed_arguments", path=f"{path}/arguments")
        yield finding, f"The arguments to {_named(call)} are not a JSON object"
    elif parameters:
        try:
            validator = _validator(to_json(parameters))
        except ValueError as error:
            raise CheckError(
                f"The parameters of {_named(call)} are not a usable JSON Schema: {error}"
            ) from None
        for violation in validator.violations(given):
            finding = Finding(kind="invalid_arguments", path=f"{path}/arguments{violation.path}")
            yield finding, f"The arguments to {_named(call)} do not fit its schema: {violation}"


@lru_cache(maxsize=256)
def _validator(parameters: bytes) -> JsonSchema:
    # Providers do not enforce `format`, and tools are written to expect that.
    return JsonSchema(_standard(from_json(parameters)), formats=False)


def _standard(schema: Any) -> Any:
    """Gemini writes types in capitals, and OpenAPI has `nullable` for a second type."""
    if isinstance(schema, list):
        return [_standard(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: item if key in ("const", "enum") else _standard(item) for key, item in schema.items()}
    if isinstance(name := copy.get("type"), str):
        copy["type"] = [name.lower(), "null"] if copy.get("nullable") is True else name.lower()
    return copy


def _named(call: ToolCall) -> str:
    return to_json(scrub(call.name)[:80]).decode()
