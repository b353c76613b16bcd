"""OTLP's two encodings of a batch of spans, or of the log events that hold their messages."""

import base64
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from google.protobuf.message import DecodeError
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from sidecar.errors import InputError
from sidecar.ingest.values import as_object, objects, parse

Batch = TypeVar("Batch", TracesData, LogsData)

_HEX = re.compile(r"[0-9a-fA-F]*")
_ERROR = (2, "STATUS_CODE_ERROR")
GEN_AI = "gen_ai."


class Event(NamedTuple):
    """A span's event, or a log record. `fields` are its attributes and its body."""

    name: str
    time: int
    fields: dict[str, Any]


class Span(NamedTuple):
    """Ids are lower-case hex, and empty where missing or malformed. `end` is in nanoseconds."""

    trace_id: str
    span_id: str
    parent_id: str
    name: str
    end: int
    attributes: dict[str, Any]
    resource: dict[str, Any]
    scope: str
    dropped_attributes: bool
    failed: bool
    events: tuple[Event, ...] = ()
    """Only those of the GenAI conventions."""
    error: str = ""
    logged: bool = False
    """True if this is not the span itself, but log events that were written inside it."""


def read_spans(value: bytes, format: str) -> list[Span]:
    if format == "otlp_proto":
        batch = parse_proto(value)
        return list(_from_proto(batch) if isinstance(batch, TracesData) else _by_span(_proto_logs(batch)))
    try:
        fields = parse_json(value)
        return [*_from_json(fields), *(_by_span(_json_logs(fields)) if "resourceLogs" in fields else ())]
    except (ValueError, TypeError, OverflowError):
        raise InputError("not OTLP JSON: a time or an integer is not a number") from None


def parse_proto(value: bytes) -> TracesData | LogsData:
    """Protobuf names no type. But a span has an id where a log record has a time, which tells them apart."""
    traces = _decoded(TracesData, value)
    groups = traces.resource_spans if traces else ()
    if traces and any(span.trace_id for group in groups for each in group.scope_spans for span in each.spans):
        return traces
    logs = _decoded(LogsData, value)
    if logs and any(record.time_unix_nano or record.observed_time_unix_nano for *_, record in records(logs)):
        return logs
    # Other bytes can pass as a message of unknown fields alone.
    if traces is None or (value and not groups):
        hint = ": it looks like JSON, so the format may be otlp_json" if value.lstrip()[:1] == b"{" else ""
        raise InputError(f"not OTLP traces in protobuf{hint}")
    return traces


def _decoded(kind: type[Batch], value: bytes) -> Batch | None:
    try:
        batch: Batch = kind.FromString(value)
    except DecodeError:
        return None
    return batch


def records(logs: LogsData) -> Iterator[tuple[Any, Any, Any]]:
    """Each log record, after its resource's group and its scope's."""
    for group in logs.resource_logs:
        for scoped in group.scope_logs:
            for record in scoped.log_records:
                yield group, scoped, record


def event_name(record: Any) -> str:
    """Older SDKs give a log record's name as an attribute."""
    named = (pair.value.string_value for pair in record.attributes if pair.key == "event.name")
    return str(record.event_name or next(named, ""))


def parse_json(value: bytes) -> dict[str, Any]:
    try:
        batch = parse(value)
    except InputError as error:
        hint = "; it looks like protobuf, so the format may be otlp_proto" if value[:1] == b"\n" else ""
        raise InputError(f"{error}{hint}") from None
    groups = as_object(batch).get("resourceSpans", as_object(batch).get("resourceLogs"))
    if not isinstance(batch, dict) or (batch and not isinstance(groups, list)):
        raise InputError("not OTLP traces in JSON: resourceSpans is missing")
    return batch


def hex_id(text: Any, size: int) -> str:
    """OTLP says hex. Protobuf's own JSON writer gives base64, which its length tells apart."""
    if not isinstance(text, str):
        return ""
    try:
        is_hex = len(text) == 2 * size and _HEX.fullmatch(text)
        return _id(bytes.fromhex(text) if is_hex else base64.b64decode(text, validate=True), size)
    except ValueError:
        return ""


def _id(raw: bytes, size: int) -> str:
    return raw.hex() if len(raw) == size and any(raw) else ""


def _from_proto(batch: TracesData) -> Iterator[Span]:
    for group in batch.resource_spans:
        resource = _proto_pairs(group.resource.attributes)
        for scoped in group.scope_spans:
            scope = scoped.scope.name
            for span in scoped.spans:
                yield Span(
                    _id(span.trace_id, 16),
                    _id(span.span_id, 8),
                    _id(span.parent_span_id, 8),
                    span.name,
                    span.end_time_unix_nano,
                    _proto_pairs(span.attributes),
                    resource,
                    scope,
                    span.dropped_attributes_count > 0,
                    (status := span.status).code in _ERROR,
                    _proto_events(events) if (events := span.events) else (),
                    status.message,
                )


def _proto_events(events: Any) -> tuple[Event, ...]:
    return tuple(
        Event(event.name, event.time_unix_nano, _proto_pairs(event.attributes))
        for event in events
        if event.name.startswith(GEN_AI)
    )


def _proto_logs(batch: LogsData) -> Iterator[Span]:
    for group, scoped, record in records(batch):
        if (name := event_name(record)).startswith(GEN_AI):
            fields = _proto_pairs(record.attributes) | _body(_proto_value(record.body))
            yield _logged(
                (_id(record.trace_id, 16), _id(record.span_id, 8)),
                Event(name, record.time_unix_nano or record.observed_time_unix_nano, fields),
                _proto_pairs(group.resource.attributes),
                scoped.scope.name,
            )


def _json_logs(batch: dict[str, Any]) -> Iterator[Span]:
    for group in objects(batch.get("resourceLogs")):
        resource = _json_pairs(as_object(group.get("resource")).get("attributes"))
        for scoped in objects(group.get("scopeLogs")):
            for record in objects(scoped.get("logRecords")):
                fields = _json_pairs(record.get("attributes"))
                if (name := str(record.get("eventName") or fields.get("event.name"))).startswith(GEN_AI):
                    time = _time(record.get("timeUnixNano")) or _time(record.get("observedTimeUnixNano"))
                    yield _logged(
                        (hex_id(record.get("traceId"), 16), hex_id(record.get("spanId"), 8)),
                        Event(name, time, fields | _body(_json_value(record.get("body")))),
                        resource,
                        str(as_object(scoped.get("scope")).get("name", "")),
                    )


def _body(value: Any) -> dict[str, Any]:
    """A body in JSON text goes under the attribute that the conventions once had for it."""
    return {"gen_ai.event.content": value} if isinstance(value, str) else as_object(value)


def _logged(ids: tuple[str, str], event: Event, resource: dict[str, Any], scope: str) -> Span:
    return Span(*ids, "", event.name, event.time, {}, resource, scope, False, False, (event,), logged=True)


def _by_span(logged: Iterable[Span]) -> Iterator[Span]:
    """Joins the records of each span. Outside any span, a call's records end with its reply."""
    groups: dict[tuple[str, str, int], list[Span]] = {}
    calls = 0
    for each in logged:
        groups.setdefault((each.trace_id, each.span_id, 0 if each.span_id else calls), []).append(each)
        if not each.span_id and not each.name.endswith(".message"):
            calls += 1
    for group in groups.values():
        yield group[-1]._replace(events=tuple(each.events[0] for each in group))


def _time(value: Any) -> int:
    return int(value or 0) % 2**64


def _proto_pairs(pairs: Any) -> dict[str, Any]:
    return {pair.key: (value := pair.value).string_value or _proto_value(value) for pair in pairs}


def _proto_value(value: Any) -> Any:
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [_proto_value(item) for item in value.array_value.values]
    if kind == "kvlist_value":
        return _proto_pairs(value.kvlist_value.values)
    return None if kind in (None, "bytes_value") else getattr(value, kind)


def _from_json(batch: dict[str, Any]) -> Iterator[Span]:
    for group in objects(batch.get("resourceSpans")):
        resource = _json_pairs(as_object(group.get("resource")).get("attributes"))
        for scoped in objects(group.get("scopeSpans")):
            scope = str(as_object(scoped.get("scope")).get("name", ""))
            for span in objects(scoped.get("spans")):
                yield Span(
                    hex_id(span.get("traceId"), 16),
                    hex_id(span.get("spanId"), 8),
                    hex_id(span.get("parentSpanId"), 8),
                    str(span.get("name", "")),
                    _time(span.get("endTimeUnixNano")),
                    _json_pairs(span.get("attributes")),
                    resource,
                    scope,
                    int(span.get("droppedAttributesCount") or 0) > 0,
                    (status := as_object(span.get("status"))).get("code") in _ERROR,
                    _json_events(span["events"]) if "events" in span else (),
                    str(status.get("message") or ""),
                )


def _json_events(events: Any) -> tuple[Event, ...]:
    return tuple(
        Event(name, _time(event.get("timeUnixNano")), _json_pairs(event.get("attributes")))
        for event in objects(events)
        if (name := str(event.get("name"))).startswith(GEN_AI)
    )


def _json_pairs(pairs: Any) -> dict[str, Any]:
    return {str(pair.get("key")): _json_value(pair.get("value")) for pair in objects(pairs)}


def _json_value(value: Any) -> Any:
    if not isinstance(value, dict):
        return None
    if "stringValue" in value:
        return value["stringValue"]
    if "arrayValue" in value:
        return [_json_value(item) for item in objects(as_object(value["arrayValue"]).get("values"))]
    if "kvlistValue" in value:
        return _json_pairs(as_object(value["kvlistValue"]).get("values"))
    return int(value["intValue"]) if "intValue" in value else value.get("doubleValue", value.get("boolValue"))
