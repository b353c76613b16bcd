"""OpenTelemetry's GenAI conventions, and the numbered attributes that older SDKs write."""

from collections.abc import Iterator
from typing import Any

from sidecar.events.reading import as_text, result_text
from sidecar.ingest.otlp.attributes import Attributes, listed
from sidecar.ingest.otlp.content import Content, Kind, call, message
from sidecar.ingest.values import as_object, first, objects

_KINDS: dict[str, Kind | None] = {
    "invoke_agent": "agent", "invoke_workflow": "agent", "execute_tool": "tool", "retrieval": "retrieval",
    "embeddings": None, "embedding": None, "create_agent": None,
}  # fmt: skip
_OF_A_MODEL = (
    "gen_ai.output.", "gen_ai.input.", "gen_ai.completion", "gen_ai.prompt.0", "gen_ai.request.model",
    "gen_ai.response.", "gen_ai.usage.",
)  # fmt: skip
_CALLS = ("tool_call", "server_tool_call")
_RESPONSES = ("tool_call_response", "server_tool_call_response")


def read(attributes: Attributes) -> Content | None:
    kind = _kind(attributes)
    if kind is None:
        return None
    content = Content(kind)
    if kind == "tool":
        name = attributes.get("gen_ai.tool.call.id", "gen_ai.tool.name")
        content.evidence.append((name, result_text(attributes.get("gen_ai.tool.call.result"))))
    elif kind == "retrieval":
        for document in objects(attributes.structured("gen_ai.retrieval.documents")):
            content.evidence.append((document.get("id"), as_text(first(document, "content", "text"))))
    else:
        _exchange(attributes, content)
    return content


def _kind(attributes: Attributes) -> Kind | None:
    operation = str(attributes.get("gen_ai.operation.name", "llm.request.type"))
    if operation in _KINDS:
        return _KINDS[operation]
    if operation in ("chat", "generate_content", "text_completion"):
        return "model"
    # The operation may be one of the attributes that were dropped.
    if any(key.startswith(_OF_A_MODEL) for key in attributes.values):
        return "model"
    if "gen_ai.retrieval.documents" in attributes.values:
        return "retrieval"
    return "tool" if "gen_ai.tool.call.result" in attributes.values else None


def _exchange(attributes: Attributes, content: Content) -> None:
    if instructions := _instructions(attributes):
        content.inputs.append(message("system", instructions))
    for given in _list(attributes, "gen_ai.input.messages"):
        said, responses = _from_parts(given)
        content.inputs += [{**message("tool", text), "tool_call_id": id} for id, text in responses]
        if said["content"] or "tool_calls" in said:
            content.inputs.append(said)
    for given in _list(attributes, "gen_ai.output.messages"):
        said, responses = _from_parts(given)
        content.outputs.append(said)
        content.evidence += responses
    if "gen_ai.input.messages" not in attributes.values:
        content.inputs += _numbered(attributes, "gen_ai.prompt", "user")
    if "gen_ai.output.messages" not in attributes.values:
        content.outputs += _numbered(attributes, "gen_ai.completion", "assistant")
    content.tools = attributes.structured("gen_ai.tool.definitions") or None


def _list(attributes: Attributes, name: str) -> list[dict[str, Any]]:
    value = attributes.structured(name)
    items = [
        attributes.parsed(name, item) for item in (value if isinstance(value, list) else [value]) if item
    ]
    if not all(isinstance(item, dict) for item in items):
        attributes.cut = attributes.cut or name
    return objects(items)


def _instructions(attributes: Attributes) -> str:
    name = "gen_ai.system_instructions"
    value = attributes.get(name)
    if isinstance(value, str) and not value.lstrip().startswith(("[{", "[ ", "[\n", "[]")):
        return value
    return as_text(_from_parts({"parts": attributes.structured(name)})[0]["content"])


def _from_parts(given: dict[str, Any]) -> tuple[dict[str, Any], list[tuple[Any, str]]]:
    """One message, and the tool responses that it held."""
    texts, calls, responses = [], [], []
    parts = first(given, "parts", "content")
    for part in parts if isinstance(parts, list) else [parts]:
        kind = as_object(part).get("type")
        if not isinstance(part, dict):
            texts.append(as_text(part))
        elif kind in _CALLS:
            calls.append(call(part.get("id"), part.get("name"), first(part, "arguments", "server_tool_call")))
        elif kind in _RESPONSES:
            response = first(part, "response", "result", "server_tool_call_response")
            responses.append((part.get("id"), result_text(response)))
        elif kind in ("text", "refusal", None):
            texts.append(as_text(first(part, "content", "text")))
    calls += objects(given.get("tool_calls"))
    return message(given.get("role"), "\n".join(filter(None, texts)), calls), responses


def _numbered(attributes: Attributes, prefix: str, role: str) -> Iterator[dict[str, Any]]:
    for item in listed(attributes.values, prefix):
        calls = [
            call(
                made.get("id"),
                first(made, "name", "function.name"),
                first(made, "arguments", "function.arguments"),
            )
            for made in listed(item, "tool_calls")
        ]
        said = message(item.get("role") or role, as_text(item.get("content")), calls)
        yield {**said, "tool_call_id": item["tool_call_id"]} if "tool_call_id" in item else said
    if whole := attributes.get(prefix):
        yield message(role, as_text(whole))
