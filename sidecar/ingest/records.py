"""One Kafka record to one event."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import ValidationError

from sidecar.errors import InputError
from sidecar.events.output import AgentOutput
from sidecar.ingest import cloudevents, framing
from sidecar.ingest.settings import IngestSettings, InputTopic
from sidecar.ingest.values import parse, to_event

Headers = Sequence[tuple[str, bytes | None]]
Decode = Callable[[bytes, Headers], AgentOutput]


def too_large(size: int, limit: int) -> InputError:
    return InputError(f"the record has {size:,} bytes, over the {limit:,} of ingest.max_record_bytes")


def decoder(
    topic: InputTopic, settings: IngestSettings, unpack: Callable[[bytes, Headers], Any] | None = None
) -> Decode:
    """`decode(value, headers)` raises InputError, with a reason that quotes nothing from the record.

    `unpack` reads a value that is not plain JSON, such as Avro.
    """
    limit = settings.max_record_bytes
    mapped = _mapping(topic)
    if topic.format == "json_schema":
        unpack = _json_schema
    plain = topic.format == "json" and not topic.fields
    validate, mode_of = AgentOutput.model_validate_json, cloudevents.mode_of

    def decode(value: bytes, headers: Headers) -> AgentOutput:
        if len(value) > limit:
            raise too_large(len(value), limit)
        mode = mode_of(headers) if headers else None
        if plain and mode is None:
            try:
                return validate(value)
            except ValidationError:
                pass  # The long way round mends what can be mended, and words the reason.
        if unpack:
            cloud = cloudevents.CloudEvent(cloudevents.attributes_of(headers), unpack(value, headers))
        elif mode == "binary":
            cloud = cloudevents.from_binary(value, headers)
        else:
            record = _json(value)
            if not (mode or (isinstance(record, dict) and "specversion" in record)):
                return to_event(mapped(record))
            cloud = cloudevents.from_structured(record)
        return to_event(cloud.fill(mapped(cloud.data)))

    return decode


def _json(value: bytes) -> Any:
    if value.startswith(b"\0"):
        raise InputError("not JSON: it starts like a schema registry's record, so set the topic's format")
    return parse(value)


def _json_schema(value: bytes, headers: Headers) -> Any:
    """JSON can be read without its schema, and output that breaks the schema is still worth verifying."""
    return parse(framing.split(value, headers)[1])


def _mapping(topic: InputTopic) -> Callable[[Any], Any]:
    if not topic.fields:
        return lambda record: record
    from sidecar.ingest.fields import FieldMap

    return FieldMap(topic.fields).apply
