"""Calls and results in OpenAI's form, in which readers write the history of the events that they make."""

from typing import Any

from sidecar.events.dialects import as_text


def listed_call(id: str | None, name: str, arguments: Any) -> dict[str, Any]:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": as_text(arguments)}}


def tool_message(id: str | None, text: str, is_error: bool | None) -> dict[str, Any]:
    message = {"role": "tool", "tool_call_id": id, "content": text}
    return {**message, "is_error": True} if is_error else message
