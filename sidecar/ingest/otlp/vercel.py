"""The Vercel AI SDK's own `ai.*` attributes."""

from sidecar.ingest.otlp import replies
from sidecar.ingest.otlp.attributes import Attributes, loose
from sidecar.ingest.otlp.content import Content
from sidecar.ingest.otlp.wire import Span
from sidecar.ingest.values import as_object, objects


def read(attributes: Attributes, span: Span) -> Content | None:
    if not isinstance(operation := attributes.values.get("ai.operationId"), str):
        return None
    if operation == "ai.toolCall":
        result = attributes.get("ai.toolCall.result")
        return Content(
            "tool",
            attributes.get("ai.toolCall.name"),
            call_id=attributes.get("ai.toolCall.id"),
            arguments=loose(attributes.get("ai.toolCall.args")),
            result=attributes.parsed("ai.toolCall.result", result),
        )
    if not operation.startswith(("ai.generate", "ai.stream")):
        return None
    content = Content("model" if operation.endswith((".doGenerate", ".doStream")) else "agent")
    asked = as_object(attributes.structured("ai.prompt"))
    given = attributes.structured("ai.prompt.messages") or asked.get("messages") or asked.get("prompt")
    content.inputs = replies.request(given and {"system": asked.get("system"), "model": "", "input": given})
    text = attributes.get("ai.response.text", "ai.response.object", "ai.result.text", "ai.result.object")
    calls = attributes.structured("ai.response.toolCalls") or attributes.structured("ai.result.toolCalls")
    if text or calls or "ai.response.text" in attributes.values:
        content.outputs = replies.replies([replies.reply(text, objects(calls))])
    offered = attributes.get("ai.prompt.tools")
    if isinstance(offered, list):
        offered = [tool for each in offered if (tool := attributes.parsed("ai.prompt.tools", each))]
    content.tools = offered or None
    return content
