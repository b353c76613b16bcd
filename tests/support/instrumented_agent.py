"""An agent that knows nothing of the sidecar: the openai client under real instrumentation.

Run as `python -m tests.support.instrumented_agent MODEL_URL TRACES_URL`. It makes one trace with each
instrumentation, of a retrieval, a call to a tool and an answer, and prints the traces' ids.
"""

import json
import os
import sys

from openai import OpenAI
from openinference.instrumentation import OITracer, TraceConfig
from openinference.instrumentation.openai import OpenAIInstrumentor as OpenInference
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor as OpenTelemetry
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

TOOLS = [{"type": "function", "function": {"name": "stock", "parameters": {"type": "object"}}}]


def answer(client, tracer):
    with tracer.start_as_current_span("retrieve", openinference_span_kind="retriever") as span:
        span.set_attribute("retrieval.documents.0.document.content", "The lamp costs 47 euros.")
    messages = [{"role": "user", "content": "What does the lamp cost?"}]
    asked = (
        client.chat.completions.create(model="scripted", messages=messages, tools=TOOLS).choices[0].message
    )
    result = {"role": "tool", "tool_call_id": asked.tool_calls[0].id, "content": "There are 312 in stock."}
    messages += [asked.model_dump(exclude_none=True), result]
    client.chat.completions.create(model="scripted", messages=messages, tools=TOOLS)


def main(model_url, traces_url):
    os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = "gen_ai_latest_experimental"
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "span_only"
    traces = {}
    for name, instrumentor in (("opentelemetry", OpenTelemetry()), ("openinference", OpenInference())):
        provider = TracerProvider(resource=Resource.create({"service.name": name}))
        # One span a request, so that an answer and its sources come in different records.
        provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(traces_url)))
        instrumentor.instrument(tracer_provider=provider)
        tracer = OITracer(provider.get_tracer("shop"), TraceConfig())
        with tracer.start_as_current_span("request", openinference_span_kind="chain") as span:
            answer(OpenAI(base_url=model_url, api_key="none"), tracer)
        instrumentor.uninstrument()
        provider.shutdown()
        traces[name] = f"{span.get_span_context().trace_id:032x}"
    print(json.dumps(traces))


if __name__ == "__main__":
    main(*sys.argv[1:])
