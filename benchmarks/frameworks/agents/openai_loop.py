"""A loop around OpenAI's client, with the instrumentation that INSTRUMENTATION names. The second turn streams."""

import contextlib
import importlib
import json
import os

import openai
import shop
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor

provider, name = shop.tracing(), os.environ["INSTRUMENTATION"]
observed, in_turn = (lambda **_: lambda function: function), contextlib.nullcontext
if name == "langfuse":
    import langfuse.openai

    # Langfuse's own exporter goes to a path that the scripted server ignores.
    langfuse.Langfuse(public_key="local", secret_key="local", base_url=shop.URL, tracer_provider=provider)
    observed, in_turn = langfuse.observe, lambda: langfuse.propagate_attributes(session_id=shop.CONVERSATION)
else:
    logs = LoggerProvider(resource=shop.RESOURCE)
    logs.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter(f"{shop.URL}/logs")))
    importlib.import_module(name).OpenAIInstrumentor().instrument(
        tracer_provider=provider, logger_provider=logs
    )
client, messages = openai.OpenAI(), [{"role": "system", "content": shop.SYSTEM}]


def ask(stream):
    reply = client.chat.completions.create(
        model=shop.MODEL, messages=list(messages), tools=shop.TOOLS, stream=stream
    )
    if stream:
        return {
            "role": "assistant",
            "content": "".join(c.choices[0].delta.content or "" for c in reply if c.choices),
        }
    return reply.choices[0].message.model_dump(exclude_none=True)


@observed(name=shop.AGENT, as_type="agent")
def turn(question):
    with in_turn():
        messages.append({"role": "user", "content": question})
        messages.append(ask(False))
        (call,) = messages[-1]["tool_calls"]
        try:
            result = observed(as_type="tool")(shop.find_order)(**json.loads(call["function"]["arguments"]))
        except LookupError as error:
            result = str(error)
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        messages.append(ask(question == shop.QUESTIONS[1]))
        return messages[-1]["content"]


for question in shop.QUESTIONS:
    with provider.get_tracer("shop").start_as_current_span(
        "request", attributes={"session.id": shop.CONVERSATION}
    ):
        turn(question)
