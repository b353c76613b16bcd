"""Tool calls and their results."""

import contextlib
from typing import Any

from pydantic_core import from_json

from sidecar.events.dialects.content import converse_result_text, reports_error, result_text
from sidecar.events.dialects.said import Call, Result, answered, as_name, as_object, as_text, first, key_of

_WRAPPERS = ("function", "custom", "functionCall", "function_call", "toolUse")
_ARGUMENTS = ("arguments", "input", "args", "parameters")
_NOT_ARGUMENTS = {
    *_WRAPPERS, *_ARGUMENTS, "id", "call_id", "toolUseId", "index", "type", "status", "name", "result",
    "is_error",
}  # fmt: skip
_CALL_IDS = ("call_id", "toolCallId", "toolUseId", "tool_use_id", "tool_call_id", "id")
_CALLS = frozenset({
    "function", "custom", "tool_use", "server_tool_use", "mcp_tool_use", "tool-call", "tool-invocation",
    "dynamic-tool", "tool_call_chunk", "server_tool_call_chunk", "mcp_approval_request", "program",
    "functionCall", "toolUse", "toolCall", "executableCode", "executable_code",
})  # fmt: skip
_RESULTS = frozenset({
    "tool-result", "tool-error", "tool_call_response", "server_tool_call_response", "program_output",
    "tool_search_output", "toolResult", "functionResponse", "function_response", "toolResponse",
    "tool_response", "codeExecutionResult", "code_execution_result",
})  # fmt: skip
# What the tools that a provider runs itself have in place of arguments, and of a separate result.
_BUILT_IN_ARGUMENTS = ("action", "actions", "operation", "queries", "code", "revised_prompt")
_BUILT_IN_RESULTS = ("output", "outputs", "results", "result", "errorText", "error")
_VERCEL_OUTPUTS = ("text", "json", "content", "error-text", "error-json", "execution-denied")
_GEMINIS_CODE = "code_execution"
_FAILED = ("error", "failed", "output-error", "output-denied", "OUTCOME_FAILED", "OUTCOME_DEADLINE_EXCEEDED")


def is_call(kind: str, part: dict[str, Any]) -> bool:
    if kind in _CALLS or kind.endswith("_call"):
        return True
    # The AI SDK's UI messages put the tool's name in the type.
    return kind.startswith("tool-") and "toolCallId" in part and "state" in part


def is_result(kind: str) -> bool:
    return kind in _RESULTS or kind.endswith(("tool_result", "_call_output"))


def unwrapped(item: dict[str, Any]) -> dict[str, Any]:
    for wrapper in _WRAPPERS:
        if isinstance(inner := item.get(wrapper), dict):
            return {**item, **inner}
    return item


def call_fields(given: dict[str, Any]) -> dict[str, Any]:
    """An item of an event's `tool_calls`, under the names of `ToolCall`."""
    call = unwrapped(given)
    kind = as_text(call.get("type"))
    if call.get("name") is None or kind == "mcp_call":
        made, result = read_call(kind, call, "")
        return answered(made, result) if made else call
    failed = call.get("is_error")
    if failed is None:
        failed = reports_error(call.get("result")) or has_failed(call)
    return {**call, "arguments": _arguments(kind, call), "is_error": failed}


def _arguments(kind: str, call: dict[str, Any]) -> Any:
    key = key_of(call, *_ARGUMENTS)
    if key is None:
        # Arguments under a name that we do not know must still be checked, not dropped unseen.
        return {name: value for name, value in call.items() if name not in _NOT_ARGUMENTS} or None
    arguments = call[key]
    if isinstance(arguments, str) and kind in ("custom", "custom_tool_call"):
        # OpenAI's custom tools take free text, which is not malformed JSON.
        return {"input": arguments}
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError):
            return from_json(arguments.strip() or "{}", allow_inf_nan=False)
    return arguments


def read_call(kind: str, part: dict[str, Any], path: str) -> tuple[Call | None, Result | None]:
    """The call, or None if it names no tool; and its result, where the same part holds that."""
    call = unwrapped(as_object(part.get("toolInvocation")) or part)
    name = first(call, "name", "toolName", "tool_name") or _built_in_name(kind, call)
    if not isinstance(name, str | int):
        return None, None
    id = as_name(first(call, *_CALL_IDS))
    if key_of(call, *_ARGUMENTS):
        arguments = _arguments(kind, call)
    elif key := key_of(call, *_BUILT_IN_ARGUMENTS, "server_tool_call", "rawInput"):
        arguments = call[key] if isinstance(call[key], dict) else {key: call[key]}
    elif "name" in call:
        arguments = _arguments(kind, {key: value for key, value in call.items() if value is not None})
    else:
        arguments = None
    made = Call(id, str(name), arguments, path)
    # The error of an invalid call is the parser's, and no tool's.
    key = None if kind == "invalid_tool_call" else key_of(call, *_BUILT_IN_RESULTS)
    if key is None:
        return made, Result(id, "", path, True, made.name) if has_failed(call) else None
    text = "[image]" if kind == "image_generation_call" and key == "result" else result_text(call[key])
    failed = key.startswith("error") or has_failed(call) or reports_error(call[key])
    return made, Result(id, text, f"{path}/{key}" if key in part else path, failed, made.name)


def _built_in_name(kind: str, call: dict[str, Any]) -> str | None:
    if kind in ("executableCode", "executable_code"):
        return _GEMINIS_CODE
    if kind.startswith("tool-") and "state" in call and kind != "tool-invocation":
        return kind.removeprefix("tool-")
    if kind in ("toolCall", "tool_call"):
        return as_text(first(call, "toolType", "tool_type")).lower() or None
    if kind == "program" or (kind.endswith("_call") and not kind.endswith(("function_call", "tool_call"))):
        return kind.removesuffix("_call")
    return None


def read_result(kind: str, part: dict[str, Any], path: str) -> Result:
    key = key_of(
        part, "output", "content", "response", "result", "error", "tools", "server_tool_call_response"
    )
    value: Any = part[key] if key else None
    failed = key == "error" or has_failed(part) or reports_error(part)
    form = as_text(as_object(value).get("type"))
    if kind == "tool-result" and form in _VERCEL_OUTPUTS:
        failed = failed or form.startswith(("error", "execution"))
        value = first(value, "value", "reason")
    elif form.endswith("_error") or (key == "response" and as_object(value).get("error")):
        failed = True  # Anthropic's server tools, and Gemini's convention
    elif form in ("computer_screenshot", "web_fetch_result"):
        value = [value.get("content", value)]
    text = converse_result_text(value) if kind == "toolResult" else result_text(value)
    id, name = as_name(first(part, *_CALL_IDS)), as_name(first(part, "name", "toolName", "tool_name"))
    if kind in ("codeExecutionResult", "code_execution_result"):
        name = _GEMINIS_CODE  # or it would answer the oldest open call of any tool
    return Result(
        id, text, f"{path}/{key}" if key else path, failed or reports_error(value) or _denies(part), name
    )


def has_failed(fields: dict[str, Any]) -> bool | None:
    return first(fields, "status", "state", "outcome") in _FAILED or None


def _denies(part: dict[str, Any]) -> bool | None:
    """False where the result says in so many words that it is no error."""
    said_so = reports_error(part) is False or first(part, "status", "outcome") in ("success", "OUTCOME_OK")
    return False if said_so else None
