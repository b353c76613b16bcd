"""An OTLP request as Kafka records: one for each trace, as `partition_traces_by_id` writes them."""

import base64
from collections.abc import Callable, Iterator
from typing import Any

from google.protobuf import json_format
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
from pydantic_core import to_json

from sidecar.errors import InputError
from sidecar.ingest.otlp.wire import GEN_AI, event_name, hex_id, parse_json, parse_proto, records
from sidecar.ingest.values import first, objects

_ID_SIZES = {"traceId": 16, "spanId": 8, "parentSpanId": 8}
_FIELDS = {
    TracesData: ("resource_spans", "scope_spans", "spans"),
    LogsData: ("resource_logs", "scope_logs", "log_records"),
}
_Item = tuple[Any, Any, Any]


def parse_batch(body: bytes, format: str) -> TracesData | LogsData:
    if format == "otlp_proto":
        return parse_proto(body)
    batch = parse_json(body)
    _rewrite_ids(batch, lambda id, size: base64.b64encode(bytes.fromhex(hex_id(id, size))).decode())
    message = LogsData() if "resourceLogs" in batch else TracesData()
    try:
        json_format.ParseDict(batch, message, ignore_unknown_fields=True)
    except (json_format.Error, TypeError, ValueError):
        raise InputError("not OTLP traces in JSON: a field has the wrong type") from None
    return message


def encode(batch: TracesData | LogsData, format: str) -> bytes:
    if format == "otlp_proto":
        return bytes(batch.SerializeToString())
    fields = json_format.MessageToDict(batch, use_integers_for_enums=True)
    _rewrite_ids(fields, lambda id, _: base64.b64decode(id).hex())
    return to_json(fields)


def by_trace(batch: TracesData | LogsData, format: str, limit: int) -> Iterator[tuple[bytes, bytes | None]]:
    """Each record's key and value. A trace over `limit` is split, and None stands for one span over it.

    Of log records, only the GenAI conventions' are kept.
    """
    if isinstance(batch, LogsData):
        items = [item for item in records(batch) if event_name(item[2]).startswith(GEN_AI)]
    else:
        groups = batch.resource_spans
        items = [(group, each, span) for group in groups for each in group.scope_spans for span in each.spans]
    traces: dict[bytes, list[_Item]] = {}
    for item in items:
        traces.setdefault(item[2].trace_id[:16], []).append(item)
    for trace_id, own in traces.items():
        for value in _fitted(type(batch), own, format, limit):
            yield trace_id.hex().encode(), value


def _fitted(kind: Any, items: list[_Item], format: str, limit: int) -> Iterator[bytes | None]:
    batch, last = kind(), None
    # Both kinds of batch nest the same way, under other names.
    groups, scopes, leaves = _FIELDS[kind]
    for group, scoped, item in items:
        if scoped is not last:
            copy = getattr(batch, groups).add(resource=group.resource, schema_url=group.schema_url)
            into, last = getattr(copy, scopes).add(scope=scoped.scope, schema_url=scoped.schema_url), scoped
        getattr(into, leaves).append(item)
    if len(value := encode(batch, format)) <= limit:
        yield value
    elif len(items) == 1:
        yield None
    else:
        yield from _fitted(kind, items[: len(items) // 2], format, limit)
        yield from _fitted(kind, items[len(items) // 2 :], format, limit)


def _rewrite_ids(batch: dict[str, Any], rewrite: Callable[[Any, int], str]) -> None:
    for group in objects(first(batch, "resourceSpans", "resourceLogs")):
        for scoped in objects(first(group, "scopeSpans", "scopeLogs")):
            for item in objects(first(scoped, "spans", "logRecords")):
                for holder in (item, *objects(item.get("links"))):
                    for name in _ID_SIZES.keys() & holder.keys():
                        holder[name] = rewrite(holder[name], _ID_SIZES[name])
