"""Spans in OTLP's encodings, written from the specification and not with the code under test."""

import base64
import copy
import json

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from sidecar.ingest.otlp.assembly import Traces
from sidecar.ingest.otlp.wire import read_spans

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


def event(name, **fields):
    return {"name": name, "attributes": pairs(fields)}


def logged(number, name, body, time=1, attributes=None):
    """A log record that was written inside the span of this number."""
    ids = {"traceId": TRACE, "spanId": f"{number:016x}", "observedTimeUnixNano": str(time)}
    return {**ids, "eventName": name, "body": any_value(body), "attributes": pairs(attributes or {})}


def logs(*records, format="otlp_proto", scope="app"):
    return _request(
        ExportLogsServiceRequest, ("resourceLogs", "scopeLogs", "logRecords"), records, format, scope
    )


def batch(*spans, format="otlp_proto", scope="app"):
    return _request(ExportTraceServiceRequest, ("resourceSpans", "scopeSpans", "spans"), spans, format, scope)


def _request(kind, keys, items, format, scope):
    items = copy.deepcopy(list(items))
    resource = {"attributes": pairs({"service.name": "shop"})}
    request = {keys[0]: [{"resource": resource, keys[1]: [{"scope": {"name": scope}, keys[2]: items}]}]}
    if format == "otlp_json":
        return json.dumps(request).encode()
    for each in items:
        for name in each.keys() & {"traceId", "spanId", "parentSpanId"}:
            each[name] = base64.b64encode(bytes.fromhex(each[name])).decode()
    return ParseDict(request, kind()).SerializeToString()


def events_in(*records, format="otlp_proto"):
    """The events of some records, once all of them have been read."""
    traces = Traces(10**7)
    answers = [answer for record in records for answer in traces.take(read_spans(record, format)).answers]
    return [traces.event(answer)[0] for answer in answers if not traces.passes_over(answer)]


def events(*spans, format="otlp_proto"):
    return events_in(batch(*spans, format=format), format=format)
