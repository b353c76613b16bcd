"""An OTLP request as Kafka records: one for each trace, as `partition_traces_by_id` writes them."""

import base64
from collections.abc import Callable, Iterator
from typing import Any

from google.protobuf import json_format
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
from pydantic_core import to_json

from sidecar.errors import InputError
from sidecar.ingest.otlp.wire import hex_id, parse_json, parse_proto
from sidecar.ingest.values import objects

_ID_SIZES = {"traceId": 16, "spanId": 8, "parentSpanId": 8}


def parse_batch(body: bytes, format: str) -> TracesData:
    if format == "otlp_proto":
        return parse_proto(body)
    batch = parse_json(body)
    _rewrite_ids(batch, lambda id, size: base64.b64encode(bytes.fromhex(hex_id(id, size))).decode())
    try:
        json_format.ParseDict(batch, message := TracesData(), ignore_unknown_fields=True)
    except (json_format.Error, TypeError, ValueError):
        raise InputError("not OTLP traces in JSON: a field has the wrong type") from None
    return message


def encode(batch: TracesData, format: str) -> bytes:
    if format == "otlp_proto":
        return bytes(batch.SerializeToString())
    fields = json_format.MessageToDict(batch, use_integers_for_enums=True)
    _rewrite_ids(fields, lambda id, _: base64.b64decode(id).hex())
    return to_json(fields)


def by_trace(batch: TracesData, format: str, limit: int) -> Iterator[tuple[bytes, bytes | None]]:
    """Each record's key and value. A trace over `limit` is split, and None stands for one span over it."""
    traces: dict[bytes, list[tuple[Any, Any, Any]]] = {}
    for group in batch.resource_spans:
        for scoped in group.scope_spans:
            for span in scoped.spans:
                traces.setdefault(span.trace_id[:16], []).append((group, scoped, span))
    for trace_id, spans in traces.items():
        for value in _fitted(spans, format, limit):
            yield trace_id.hex().encode(), value


def _fitted(spans: list[tuple[Any, Any, Any]], format: str, limit: int) -> Iterator[bytes | None]:
    batch, last = TracesData(), None
    for group, scoped, span in spans:
        if scoped is not last:
            copy, last = (
                batch.resource_spans.add(resource=group.resource, schema_url=group.schema_url),
                scoped,
            )
            into = copy.scope_spans.add(scope=scoped.scope, schema_url=scoped.schema_url)
        into.spans.append(span)
    if len(value := encode(batch, format)) <= limit:
        yield value
    elif len(spans) == 1:
        yield None
    else:
        yield from _fitted(spans[: len(spans) // 2], format, limit)
        yield from _fitted(spans[len(spans) // 2 :], format, limit)


def _rewrite_ids(batch: dict[str, Any], rewrite: Callable[[Any, int], str]) -> None:
    for group in objects(batch.get("resourceSpans")):
        for scoped in objects(group.get("scopeSpans")):
            for span in objects(scoped.get("spans")):
                for holder in (span, *objects(span.get("links"))):
                    holder.update(
                        {
                            name: rewrite(holder[name], size)
                            for name, size in _ID_SIZES.items()
                            if name in holder
                        }
                    )
