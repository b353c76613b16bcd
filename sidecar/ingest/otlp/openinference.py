"""OpenInference's conventions."""

from typing import Any

from sidecar.events.reading import as_text
from sidecar.ingest.otlp.attributes import Attributes, listed
from sidecar.ingest.otlp.content import Content, Kind, call, message
from sidecar.ingest.values import first
from sidecar.telemetry.names import SPAN_KIND

_KINDS: dict[str, Kind] = {"LLM": "model", "AGENT": "agent", "TOOL": "tool", "RETRIEVER": "retrieval"}
_OF_A_MODEL = ("llm.output_messages.", "llm.input_messages.", "llm.choices.", "llm.token_count.")


def read(attributes: Attributes) -> Content | None:
    kind = _kind(attributes)
    if kind is None:
        return None
    content, values = Content(kind), attributes.values
    if kind == "tool":
        result = as_text(attributes.get("output.value"))
        content.evidence.append((attributes.get("tool.id", "tool.name"), result))
    elif kind == "retrieval":
        for document in listed(values, "retrieval.documents"):
            content.evidence.append((document.get("document.id"), as_text(document.get("document.content"))))
    else:
        content.inputs = _messages(attributes, "llm.input_messages", "llm.prompts", "input", "user")
        content.outputs = _messages(attributes, "llm.output_messages", "llm.choices", "output", "assistant")
        tools = [
            attributes.parsed("llm.tools", tool.get("tool.json_schema"))
            for tool in listed(values, "llm.tools")
        ]
        content.tools = [tool for tool in tools if tool] or None
    _notice_cuts(attributes, content)
    return content


def _kind(attributes: Attributes) -> Kind | None:
    if kind := attributes.get(SPAN_KIND):
        return _KINDS.get(str(kind).upper())
    # The kind may be one of the attributes that were dropped.
    if any(key.startswith(_OF_A_MODEL) for key in attributes.values):
        return "model"
    return "retrieval" if any(key.startswith("retrieval.documents.") for key in attributes.values) else None


def _messages(
    attributes: Attributes, chat: str, completion: str, side: str, role: str
) -> list[dict[str, Any]]:
    if found := listed(attributes.values, chat):
        return [_message(item, role) for item in found]
    if found := listed(attributes.values, completion):
        return [message(role, as_text(first(item, "prompt.text", "completion.text"))) for item in found]
    # As JSON, the value is a provider's whole response or a framework's state, and not what was said.
    text = as_text(attributes.get(f"{side}.value"))
    return [message(role, text)] if text and not _is_json(attributes, side) else []


def _message(item: dict[str, Any], role: str) -> dict[str, Any]:
    parts = [
        part for part in listed(item, "message.contents") if part.get("message_content.type") != "reasoning"
    ]
    texts = [item.get("message.content"), *(part.get("message_content.text") for part in parts)]
    calls = [
        call(
            made.get("tool_call.id"),
            made.get("tool_call.function.name"),
            made.get("tool_call.function.arguments"),
        )
        for made in listed(item, "message.tool_calls")
    ]
    if name := item.get("message.function_call_name"):
        calls.append(call(None, name, item.get("message.function_call_arguments_json")))
    said = message(
        item.get("message.role") or role, "\n".join(dict.fromkeys(as_text(t) for t in texts if t)), calls
    )
    # Anthropic's tool results come with the role `user`.
    answers = item.get("message.tool_call_id")
    return {**said, "role": "tool", "tool_call_id": answers} if answers and not calls else said


def _is_json(attributes: Attributes, side: str) -> bool:
    return bool(attributes.get(f"{side}.mime_type") == "application/json")


def _notice_cuts(attributes: Attributes, content: Content) -> None:
    """Plain text shows no cut. But an SDK cuts all values at one length, which a broken JSON value gives away."""
    for side in ("input", "output"):
        name = f"{side}.value"
        value = attributes.get(name)
        if not isinstance(value, str) or not _is_json(attributes, side):
            continue
        is_content = side == "output" and not content.outputs and content.kind in ("tool", "model")
        if is_content or any(
            isinstance(other, str)
            and len(other) == len(value)
            and key.endswith((".content", ".text", ".arguments"))
            for key, other in attributes.values.items()
        ):
            attributes.parsed(name, value)
