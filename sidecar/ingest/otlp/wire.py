"""OTLP's two encodings of a batch of spans."""

import base64
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from sidecar.errors import InputError
from sidecar.ingest.values import as_object, objects, parse

_HEX = re.compile(r"[0-9a-fA-F]*")
_ERROR = (2, "STATUS_CODE_ERROR")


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


def read_spans(value: bytes, format: str) -> list[Span]:
    if format == "otlp_proto":
        return list(_from_proto(parse_proto(value)))
    try:
        return list(_from_json(parse_json(value)))
    except (ValueError, TypeError, OverflowError):
        raise InputError("not OTLP JSON: a time or an integer is not a number") from None


def parse_proto(value: bytes) -> TracesData:
    try:
        batch: TracesData | None = TracesData.FromString(value)
    except DecodeError:
        batch = None
    # Other bytes can pass as a message of unknown fields alone.
    if batch is None or (value and not batch.resource_spans):
        hint = ": it looks like JSON, so the format may be otlp_json" if value.lstrip()[:1] == b"{" else ""
        raise InputError(f"not OTLP traces in protobuf{hint}")
    return batch


def parse_json(value: bytes) -> dict[str, Any]:
    try:
        batch = parse(value)
    except InputError as error:
        hint = "; it looks like protobuf, so the format may be otlp_proto" if value[:1] == b"\n" else ""
        raise InputError(f"{error}{hint}") from None
    if not isinstance(batch, dict) or (batch and not isinstance(batch.get("resourceSpans"), list)):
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
                    span.status.code in _ERROR,
                )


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
                    int(span.get("endTimeUnixNano") or 0) % 2**64,
                    _json_pairs(span.get("attributes")),
                    resource,
                    scope,
                    int(span.get("droppedAttributesCount") or 0) > 0,
                    as_object(span.get("status")).get("code") in _ERROR,
                )


def _json_pairs(pairs: Any) -> dict[str, Any]:
    return {str(pair.get("key")): _json_value(as_object(pair.get("value"))) for pair in objects(pairs)}


def _json_value(value: dict[str, Any]) -> Any:
    if "stringValue" in value:
        return value["stringValue"]
    if "arrayValue" in value:
        return [_json_value(item) for item in objects(as_object(value["arrayValue"]).get("values"))]
    if "kvlistValue" in value:
        return _json_pairs(as_object(value["kvlistValue"]).get("values"))
    return int(value["intValue"]) if "intValue" in value else value.get("doubleValue", value.get("boolValue"))
