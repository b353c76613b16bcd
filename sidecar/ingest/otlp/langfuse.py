"""The Langfuse SDK's `langfuse.observation.*` attributes."""

import contextlib
from typing import Any

from sidecar.errors import InputError
from sidecar.events.dialects import as_text
from sidecar.ingest.otlp import replies
from sidecar.ingest.otlp.attributes import Attributes, loose
from sidecar.ingest.otlp.content import Content, Kind
from sidecar.ingest.otlp.wire import Span
from sidecar.ingest.values import as_object, objects, parse

_KINDS: dict[str, Kind] = {
    "generation": "model", "agent": "agent", "tool": "tool", "retriever": "retrieval", "chain": "chain",
    "span": "chain",
}  # fmt: skip
_INPUT, _OUTPUT = "langfuse.observation.input", "langfuse.observation.output"


def read(attributes: Attributes, span: Span) -> Content | None:
    kind = _KINDS.get(str(attributes.get("langfuse.observation.type")).lower())
    if kind is None:
        return None
    output = attributes.values.get(_OUTPUT)
    content = Content(kind, span.name if kind in ("agent", "tool") else None, result=output)
    if kind == "chain":
        return content
    given = _arguments(attributes.text_or_structured(_INPUT, attributes.get(_INPUT)))
    if kind in ("tool", "retrieval"):
        content.arguments = given
        content.documents = replies.documents(loose(output)) if kind == "retrieval" else None
        return content
    if kind == "model":
        for side in (_INPUT, _OUTPUT):
            if as_text(attributes.get(side)).startswith(('{"role"', '{"tools"', '{"messages"')):
                attributes.structured(side)  # to notice a cut
        given = _without_tools(given, content)
    content.inputs = replies.request(given)
    content.outputs = replies.response(loose(output))
    # What an agent returns as JSON is its state, and not what was said.
    if output and not content.outputs and not attributes.cut and (kind == "model" or loose(output) is output):
        content.outputs = replies.replies([replies.reply(as_text(output))])
    return content


def metadata_value(value: Any) -> Any:
    """Some versions write every value as JSON, text included."""
    if isinstance(value, str) and value.startswith('"'):
        with contextlib.suppress(InputError):
            return parse(value)
    return value


def _arguments(given: Any) -> Any:
    """`@observe` records a function's `args` and `kwargs`."""
    if as_object(given).keys() != {"args", "kwargs"} or not isinstance(given["args"], list):
        return given
    if not given["args"]:
        return given["kwargs"]
    return given["args"][0] if len(given["args"]) == 1 and not given["kwargs"] else None


def _without_tools(given: Any, content: Content) -> Any:
    """Around LangChain, the tools on offer are written as messages of the role `tool`."""
    if isinstance(given, dict):
        content.tools = given.get("tools") or given.get("functions") or None
        return given
    offered = [each for each in objects(given) if "function" in as_object(each.get("content"))]
    content.tools = [each["content"] for each in offered] or None
    return [each for each in given if each not in offered] if offered else given
