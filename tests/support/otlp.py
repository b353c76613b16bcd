"""Spans in OTLP's encodings, written from the specification and not with the code under test."""

import base64
import copy
import json

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

TRACE = "5b8efff798038103d269b633813fc60c"
ROOT = "00000000000000aa"


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(item) for item in value]}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def pairs(values):
    return [{"key": key, "value": any_value(value)} for key, value in values.items()]


def span(number, attributes, trace=TRACE, **more):
    """Spans end in the order of their numbers."""
    ids = {"traceId": trace, "spanId": f"{number:016x}", "parentSpanId": ROOT}
    end = str(1_740_823_200_000_000_000 + number)
    return {**ids, "name": "step", "endTimeUnixNano": end, "attributes": pairs(attributes), **more}


def said(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def chat(number, answer="It costs 40 euros.", attributes=None, **more):
    content = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "m",
        "gen_ai.input.messages": json.dumps([said("user", "How much?")]),
        "gen_ai.output.messages": json.dumps([said("assistant", answer)]),
    }
    return span(number, content | (attributes or {}), **more)


def retrieval(number, *texts, **more):
    documents = {f"retrieval.documents.{n}.document.content": text for n, text in enumerate(texts)}
    return span(number, {"openinference.span.kind": "RETRIEVER", **documents}, **more)


def batch(*spans, format="otlp_proto", scope="app"):
    spans = copy.deepcopy(list(spans))
    resource = {"attributes": pairs({"service.name": "shop"})}
    request = {
        "resourceSpans": [{"resource": resource, "scopeSpans": [{"scope": {"name": scope}, "spans": spans}]}]
    }
    if format == "otlp_json":
        return json.dumps(request).encode()
    for each in spans:
        for name in ("traceId", "spanId", "parentSpanId"):
            each[name] = base64.b64encode(bytes.fromhex(each[name])).decode()
    return ParseDict(request, ExportTraceServiceRequest()).SerializeToString()
