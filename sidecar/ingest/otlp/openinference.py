"""OpenInference's conventions."""

from typing import Any

from sidecar.events.dialects import Said, as_text
from sidecar.ingest.otlp import replies
from sidecar.ingest.otlp.attributes import Attributes, listed, loose
from sidecar.ingest.otlp.content import Content, Kind
from sidecar.ingest.otlp.wire import Span
from sidecar.ingest.values import as_object, first
from sidecar.telemetry.names import SPAN_KIND

_KINDS: dict[str, Kind] = {
    "LLM": "model", "AGENT": "agent", "CHAIN": "chain", "TOOL": "tool", "RETRIEVER": "retrieval",
}  # fmt: skip
_OF_A_MODEL = ("llm.output_messages.", "llm.input_messages.", "llm.choices.", "llm.token_count.")


def read(attributes: Attributes, span: Span) -> Content | None:
    kind = _kind(attributes)
    if kind is None:
        return None
    content, values = Content(kind, result=attributes.values.get("output.value")), attributes.values
    if kind == "tool":
        content.name, content.call_id = attributes.get("tool.name"), attributes.get("tool.id", "tool_call.id")
        content.arguments = loose(attributes.get("input.value"))
    elif kind == "retrieval":
        content.arguments, content.documents = attributes.get("input.value"), _documents(attributes)
    elif kind != "chain":
        if kind == "agent":
            content.name = attributes.get("graph.node.name", "graph.node.id")
        content.inputs, content.outputs = _inputs(attributes, kind), _outputs(attributes, kind)
        tools = [
            attributes.parsed("llm.tools", tool.get("tool.json_schema"))
            for tool in listed(values, "llm.tools")
        ]
        content.tools = [tool for tool in tools if tool] or None
    if kind != "chain":
        _notice_cuts(attributes, content)
    return content


def _kind(attributes: Attributes) -> Kind | None:
    if kind := attributes.get(SPAN_KIND):
        return _KINDS.get(str(kind).upper())
    # The kind may be one of the attributes that were dropped.
    if attributes.any_under(_OF_A_MODEL):
        return "model"
    return "retrieval" if attributes.any_under("retrieval.documents.") else None


def _documents(attributes: Attributes) -> list[tuple[Any, str]] | None:
    """An empty list leaves no attribute behind, so a span without documents found none, unless it hid them."""
    if found := listed(attributes.values, "retrieval.documents"):
        return [(each.get("document.id"), as_text(each.get("document.content"))) for each in found]
    if returned := loose(attributes.get("retrieval.documents", "output.value")):
        return replies.documents(returned)
    return None if attributes.hidden else []


def _inputs(attributes: Attributes, kind: Kind) -> list[Said]:
    if found := listed(attributes.values, "llm.input_messages"):
        return replies.messages([_message(item, "user") for item in found])
    if found := listed(attributes.values, "llm.prompts"):
        return [Said("user", as_text(item.get("prompt.text"))) for item in found]
    value = _value(attributes, "input")
    # An agent's JSON is a framework's state, and not what was said.
    return replies.request(value) if isinstance(value, str) or kind == "model" else []


def _outputs(attributes: Attributes, kind: Kind) -> list[Said]:
    if found := listed(attributes.values, "llm.output_messages"):
        # Without `n`, these are the items of one response, or the pieces of one stream.
        asked = as_object(loose(attributes.get("llm.invocation_parameters")))
        several = kind == "agent" or first(asked, "n", "candidate_count") not in (None, 1)
        return replies.replies([_message(item, "assistant") for item in found], several)
    if found := listed(attributes.values, "llm.choices"):
        return [Said("assistant", as_text(item.get("completion.text"))) for item in found]
    value = _value(attributes, "output")
    if isinstance(value, str):
        whole = replies.response(loose(value)) if kind == "model" else []
        return whole or replies.replies([replies.reply(value)])
    return replies.response(value) if kind == "model" else []


def _value(attributes: Attributes, side: str) -> Any:
    """Agno calls plain text JSON too. JSON that is cut off gives nothing."""
    value = attributes.get(f"{side}.value")
    if not _is_json(attributes, side):
        return value
    parsed = loose(value)
    return None if parsed is value else parsed


def _message(item: dict[str, Any], role: str) -> dict[str, Any]:
    parts = [
        {"type": "image", "data": ""} if kind == "image" else part.get("message_content.text")
        for part in listed(item, "message.contents")
        if (kind := part.get("message_content.type")) != "reasoning"
    ]
    if (text := item.get("message.content")) and text not in parts:
        parts.insert(0, text)
    calls = [
        {
            "id": made.get("tool_call.id"),
            "name": made.get("tool_call.function.name"),
            "arguments": made.get("tool_call.function.arguments"),
        }
        for made in listed(item, "message.tool_calls")
    ]
    if name := item.get("message.function_call_name"):
        calls.append({"name": name, "arguments": item.get("message.function_call_arguments_json")})
    role = item.get("message.role") or role
    # Anthropic's tool results come with the role `user`.
    if not calls and ((answers := item.get("message.tool_call_id")) or role == "tool"):
        text = "\n".join(part for part in parts if isinstance(part, str))
        return {"role": "tool", "content": text, "tool_call_id": answers}
    return {"role": role, "content": parts, "tool_calls": calls}


def _is_json(attributes: Attributes, side: str) -> bool:
    text = attributes.get(f"{side}.value")
    begins = isinstance(text, str) and text.lstrip().startswith(("{", "["))
    return begins and attributes.get(f"{side}.mime_type") == "application/json"


def _notice_cuts(attributes: Attributes, content: Content) -> None:
    """Plain text shows no cut. But an SDK cuts all values at one length, which a broken JSON value gives away."""
    for side, name in (("input", "input.value"), ("output", "output.value")):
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
