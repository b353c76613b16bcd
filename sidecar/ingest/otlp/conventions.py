"""Reads a span by whichever convention wrote it: its content, and whose it is."""

from typing import Any, NamedTuple

from sidecar.events.dialects import Said, as_text
from sidecar.events.wire import MAX_NAME
from sidecar.ingest.otlp import genai, langfuse, openinference, vercel
from sidecar.ingest.otlp.attributes import Attributes, loose
from sidecar.ingest.otlp.content import Content
from sidecar.ingest.otlp.wire import Span
from sidecar.ingest.values import as_object, first
from sidecar.telemetry import names

_AGENTS = (names.AGENT, "gen_ai.agent.name", "agent.name", "ai.telemetry.functionId")
_CONVERSATIONS = ("gen_ai.conversation.id", "session.id", "langfuse.session.id")
_THREADS = ("session_id", "sessionId", "thread_id", "threadId", "conversation_id", "conversationId")
_MODELS = (
    "gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "langfuse.observation.model.name",
    "ai.model.id",
)  # fmt: skip
_METADATA = (
    "ai.telemetry.metadata.", "traceloop.association.properties.", "langfuse.trace.metadata.",
    "langfuse.observation.metadata.",
)  # fmt: skip
_NAMESPACES = ("gen_ai.", "llm.", "openinference.", "retrieval.", "ai.", "langfuse.", "traceloop.")
_UNNAMED_GRAPH = "LangGraph"


class Reading(NamedTuple):
    """One span, read. `content` is None if it is not about a model, an agent, a tool or a retrieval."""

    content: Content | None
    attributes: Attributes
    metadata: dict[str, Any]
    flaw: str | None
    agent: str | None = None
    conversation: str | None = None
    model: str | None = None


def read(span: Span) -> Reading:
    values = span.attributes
    for event in span.events:
        if span.logged or not genai.is_message(event):
            values = {key: value for key, value in event.fields.items() if "." in key} | values
    attributes = Attributes(values)
    content = _content(span, attributes) if span.events or attributes.any_under(_NAMESPACES) else None
    metadata = _metadata(attributes) if content else {}
    if content and content.kind == "tool":
        content.call_id = content.call_id or metadata.get("lc_tool_call_id")
    return Reading(
        content,
        attributes,
        metadata,
        _flaw(span, attributes) if content else None,
        _agent(span, content, attributes, metadata),
        name(attributes.get(*_CONVERSATIONS) or (first(metadata, *_THREADS) if metadata else None)),
        name(attributes.get(*_MODELS)),
    )


def _content(span: Span, attributes: Attributes) -> Content | None:
    """Some SDKs write two conventions, with the content in only one."""
    content = None
    for convention in (vercel.read, genai.read, openinference.read, langfuse.read):
        if found := convention(attributes, span):
            if found.outputs or found.documents or found.result is not None:
                return found
            content = content or found
    return content


def _metadata(attributes: Attributes) -> dict[str, Any]:
    metadata = dict(as_object(loose(given))) if (given := attributes.get("metadata")) else {}
    for key, value in attributes.values.items():
        # Langfuse copies the graph's mark to every span of the trace, where it would name them all.
        if key.startswith(_METADATA) and key != "langfuse.trace.metadata.ls_integration":
            is_json = key.startswith("langfuse.")
            metadata[key.rpartition(".")[2]] = langfuse.metadata_value(value) if is_json else value
    return metadata


def _flaw(span: Span, attributes: Attributes) -> str | None:
    if span.dropped_attributes:
        return "the span has dropped attributes (raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT)"
    if attributes.cut:
        return f"{attributes.cut} is cut off or is not JSON (raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT)"
    return None


def name(value: Any) -> str | None:
    return None if value is None else as_text(value)[:MAX_NAME] or None


def _agent(
    span: Span, content: Content | None, attributes: Attributes, metadata: dict[str, Any]
) -> str | None:
    named = attributes.get(*_AGENTS) or metadata.get("lc_agent_name")
    if not named and "langgraph_node" in metadata:
        named = attributes.get("traceloop.workflow.name")
    elif not named and metadata.get("ls_integration") == "langgraph":
        named = attributes.get("traceloop.workflow.name") or span.name  # the graph's own span
    elif not named and content and content.kind == "agent":
        named = content.name
    return None if named == _UNNAMED_GRAPH else name(named)


def tenant(span: Span, reading: Reading) -> str | None:
    keys = (names.TENANT, "tenant.id")
    return name(
        reading.attributes.get(*keys) or first(span.resource, *keys) or reading.metadata.get("tenant")
    )


def spoken(span: Span, reading: Reading) -> list[Said]:
    """The choices that say something. With content switched off, SDKs still write roles and the names of calls."""
    content, attributes = reading.content, reading.attributes
    assert content
    outputs = [said for said in content.outputs if said.role != "tool"]
    if not any(map(_has_content, outputs)) and inputs_hidden(content):
        return []
    if found := [said for said in outputs if said.text or said.calls]:
        return found
    # A model that answers a captured question with nothing has failed, unless the span only lacks the answer.
    ended = as_text([value for key, value in attributes.values.items() if "finish" in key.lower()])
    lacking = span.failed or attributes.hidden or reading.flaw or "tool" in ended or "function" in ended
    return outputs[:1] if content.kind == "model" and content.inputs and not lacking else []


def inputs_hidden(content: Content) -> bool:
    return bool(content.inputs) and not any(map(_has_content, content.inputs))


def _has_content(said: Said) -> bool:
    return bool(
        said.text
        or said.documents
        or any(call.arguments is not None for call in said.calls)
        or any(result.text for result in said.results)
    )
