"""The same two turns for every framework. The second call fails, and the scripted model then invents a price."""

import os

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic import BaseModel

URL = os.environ["SCRIPTED_URL"]
AGENT, CONVERSATION, MODEL = "support", "thread-1", "scripted"
SYSTEM = "You help with orders."
QUESTIONS = ("Where is order 7?", "And order 9?")
RESOURCE = Resource({"service.name": "shop"})
HIDDEN, TYPED = "HIDE_CONTENT" in os.environ, "TYPED" in os.environ
SCHEMA = {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]}
TOOLS = [{"type": "function", "function": {"name": "find_order", "parameters": SCHEMA}}]


class Reply(BaseModel):
    text: str


def find_order(number: int) -> str:
    """Looks up an order."""
    if number != 7:
        raise LookupError("The order book is closed.")
    return "Ships on Monday. Total: 40 euros."


def tracing() -> TracerProvider:
    provider = TracerProvider(resource=RESOURCE)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{URL}/traces")))
    trace.set_tracer_provider(provider)
    return provider
