"""OpenTelemetry's GenAI conventions: attributes, events, and the numbered attributes that older SDKs write."""

from collections.abc import Iterator, Sequence
from typing import Any

from sidecar.events.dialects import Said, as_text
from sidecar.ingest.otlp import replies
from sidecar.ingest.otlp.attributes import Attributes, listed, loose
from sidecar.ingest.otlp.content import Content, Kind
from sidecar.ingest.otlp.wire import Event, Span
from sidecar.ingest.values import as_object, first, objects

CHOICE = "gen_ai.choice"
_KINDS: dict[str, Kind | None] = {
    "chat": "model", "generate_content": "model", "text_completion": "model",
    "invoke_agent": "agent", "invoke_workflow": "agent", "agent": "agent", "workflow": "chain",
    "execute_tool": "tool", "tool": "tool", "retrieval": "retrieval", "vector_db_retrieve": "retrieval",
    "embeddings": None, "embedding": None, "create_agent": None, "execute_event_loop_cycle": None,
}  # fmt: skip
_OF_A_MODEL = (
    "gen_ai.output.", "gen_ai.input.", "gen_ai.completion", "gen_ai.prompt.0", "gen_ai.request.model",
    "gen_ai.response.", "gen_ai.usage.",
)  # fmt: skip
_BLOCK_KEYS = (
    "text",
    "json",
    "toolUse",
    "toolResult",
    "reasoningContent",
    "image",
    "document",
    "citationsContent",
)
_BLOCKS = tuple(f'[{{"{key}": ' for key in _BLOCK_KEYS)


def is_message(event: Event) -> bool:
    """Whether the event is one message. Other events hold attributes, as a span does."""
    return event.name == CHOICE or event.name.endswith(".message")


def read(attributes: Attributes, span: Span) -> Content | None:
    kind = _kind(attributes, span.events)
    if kind is None:
        return None
    content = Content(kind, result=attributes.get("traceloop.entity.output", "final_result"))
    given, chosen = _from_events(attributes, span.events) if span.events else ([], [])
    if kind == "tool":
        _tool(attributes, content, given, chosen)
    elif kind == "retrieval":
        found = attributes.structured("gen_ai.retrieval.documents")
        content.documents = replies.documents(loose(content.result) if found is None else found)
        asked = as_object(loose(attributes.get("traceloop.entity.input")))
        content.arguments = attributes.get("gen_ai.retrieval.query.text") or asked.get("query")
    elif kind != "chain":
        _exchange(attributes, content, given, chosen)
    return content


def _kind(attributes: Attributes, events: Sequence[Event]) -> Kind | None:
    operation = str(attributes.get("gen_ai.operation.name", "llm.request.type", "traceloop.span.kind"))
    if operation in _KINDS:
        return _KINDS[operation]
    # The operation may be one of the attributes that were dropped.
    if attributes.any_under(_OF_A_MODEL) or any(map(is_message, events)):
        return "model"
    if "gen_ai.retrieval.documents" in attributes.values:
        return "retrieval"
    return "tool" if "gen_ai.tool.call.result" in attributes.values else None


def _from_events(attributes: Attributes, events: Sequence[Event]) -> tuple[list[Any], list[Any]]:
    """The messages that went in, and the choices that came out."""
    given, chosen = [], []
    for event in filter(is_message, events):
        fields = attributes.shown(event.fields)
        fields = fields | as_object(attributes.parsed(event.name, fields.get("gen_ai.event.content")))
        if event.name != CHOICE:
            role = fields.get("role") or event.name.split(".")[1]
            content, calls = (
                _blocks(attributes, event, fields.get("content")),
                loose(fields.get("tool_calls")),
            )
            given.append(
                {"role": role, "content": content, "tool_calls": calls, "tool_call_id": fields.get("id")}
            )
        elif isinstance(message := fields.get("message"), dict):
            chosen.append(
                replies.reply(message.get("content"), message.get("tool_calls") or fields.get("tool_calls"))
            )
        elif message is not None:
            chosen.append(replies.reply(_blocks(attributes, event, message)))
    return given, chosen


def _blocks(attributes: Attributes, event: Event, content: Any) -> Any:
    """Strands writes Bedrock's blocks as JSON text, where the conventions have the text itself."""
    is_blocks = isinstance(content, str) and content.startswith(_BLOCKS)
    return attributes.parsed(event.name, content) if is_blocks else content


def _tool(attributes: Attributes, content: Content, given: list[Any], chosen: list[Any]) -> None:
    content.name = attributes.get("gen_ai.tool.name", "traceloop.entity.name")
    content.call_id = attributes.get(
        "gen_ai.tool.call.id", "traceloop.association.properties.lc_tool_call_id"
    )
    arguments = attributes.get("gen_ai.tool.call.arguments", "tool_arguments", "traceloop.entity.input")
    content.arguments = loose(given[0]["content"] if given else arguments)
    if "input_str" in as_object(content.arguments):
        content.arguments = content.arguments.get("inputs")  # OpenLLMetry around LangChain
    result = attributes.values.get(
        "gen_ai.tool.call.result", attributes.get("tool_response") or content.result
    )
    content.result = chosen[0]["content"] if chosen else result


def _exchange(attributes: Attributes, content: Content, given: list[Any], chosen: list[Any]) -> None:
    name = "gen_ai.system_instructions"
    if (written := attributes.get(name)) and (instructions := attributes.text_or_structured(name, written)):
        parts = instructions if isinstance(instructions, list) else written
        content.inputs = replies.messages([{"role": "system", "content": parts}])
    given = (
        _list(attributes, "gen_ai.input.messages")
        or given
        or [*_numbered(attributes, "gen_ai.prompt", "user")]
    )
    content.inputs += replies.messages(given) or replies.request(loose(attributes.get("gen_ai.prompt")))
    said = _list(attributes, "gen_ai.output.messages") or chosen
    said = said or [*_numbered(attributes, "gen_ai.completion", "assistant")]
    # An agent's messages are its whole run, and so are never the pieces of one reply.
    several = content.kind == "agent" or attributes.get("gen_ai.request.choice.count") not in (None, 1)
    content.outputs = replies.replies(said, several or None) or _whole(attributes.get("gen_ai.completion"))
    if any(part.keys() == {"type"} for each in said for part in objects(each.get("parts"))):
        attributes.hidden.append("gen_ai.output.messages")
    content.tools = attributes.structured("gen_ai.tool.definitions") or _functions(attributes)


def _whole(completion: Any) -> list[Said]:
    if not completion:
        return []
    return replies.response(loose(completion)) or replies.replies([replies.reply(as_text(completion))])


def _list(attributes: Attributes, name: str) -> list[dict[str, Any]]:
    value = attributes.structured(name)
    found = []
    for item in filter(None, value if isinstance(value, list) else [value]):
        if isinstance(item, dict) or isinstance(item := attributes.parsed(name, item), dict):
            found.append({"role": "assistant", "content": "", **item})
        else:
            attributes.cut = attributes.cut or name
    return found


def _numbered(attributes: Attributes, prefix: str, role: str) -> Iterator[dict[str, Any]]:
    for item in listed(attributes.values, prefix):
        calls = [
            {
                "id": made.get("id"),
                "name": first(made, "name", "function.name"),
                "arguments": first(made, "arguments", "function.arguments"),
            }
            for made in listed(item, "tool_calls")
        ]
        if name := item.get("function_call.name"):
            calls.append({"name": name, "arguments": item.get("function_call.arguments")})
        yield {
            "role": item.get("role") or role,
            "content": replies.parts_in(first(item, "content", "refusal")),
            "tool_calls": calls,
            "tool_call_id": item.get("tool_call_id"),
        }


def _functions(attributes: Attributes) -> list[dict[str, Any]] | None:
    """OpenLLMetry's numbered tools. Around Anthropic and LangChain, the schema has another key."""
    tools = []
    for item in listed(attributes.values, "llm.request.functions"):
        schema = attributes.parsed(
            "llm.request.functions", first(item, "parameters", "input_schema", "arguments")
        )
        tools.append({"name": item.get("name"), "description": item.get("description"), "parameters": schema})
    return tools or None
