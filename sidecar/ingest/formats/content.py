"""The content of a chat message: text, or a list of OpenAI's or Anthropic's parts."""

from typing import Any, NamedTuple

from pydantic import ValidationError

from sidecar.errors import InputError
from sidecar.events.output import ToolCall
from sidecar.events.reading import as_text, result_text
from sidecar.events.wire import explain

_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")
_HIDDEN = ("thinking", "redacted_thinking", "reasoning", "reasoning_text", "summary_text")


class Content(NamedTuple):
    """`calls` are (id, name, arguments), and `results` are (id, text)."""

    text: str
    calls: tuple[tuple[Any, Any, Any], ...] = ()
    results: tuple[tuple[Any, str], ...] = ()


def read_content(content: Any, separator: str = "\n") -> Content:
    if isinstance(content, dict) and isinstance(content.get("type"), str) and "text" in content:
        content = [content]
    if not isinstance(content, list):
        return Content(as_text(content))
    texts, calls, results = [], [], []
    for part in content:
        kind = part.get("type") if isinstance(part, dict) else None
        if not isinstance(part, dict):
            texts.append(as_text(part))
        elif kind in _CALLS:
            calls.append((part.get("id"), part.get("name"), part.get("input")))
        elif isinstance(kind, str) and kind.endswith("tool_result"):
            results.append((part.get("tool_use_id"), result_text(part.get("content"))))
        elif kind not in _HIDDEN:
            text = part.get("text", part.get("refusal", part if kind is None else None))
            texts.append(as_text(text.get("value", text) if isinstance(text, dict) else text))
    return Content(separator.join(filter(None, texts)), tuple(calls), tuple(results))


def read_call(made: Any) -> tuple[Any, Any, Any]:
    """A call in any provider's form, as `Content.calls` has it. An event's own calls are read the same way."""
    try:
        call = ToolCall.model_validate(made)
    except ValidationError as error:
        raise InputError(f"tool_calls: {explain(error)}") from None
    return call.id, call.name, call.arguments
