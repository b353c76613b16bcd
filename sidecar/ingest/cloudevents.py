"""CloudEvents 1.0 over Kafka, in and out."""

import base64
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json

from sidecar.errors import InputError
from sidecar.ingest.values import as_object, parse

Headers = Iterable[tuple[str, bytes | None]]
Mode = Literal["binary", "structured"]

_STRUCTURED = b"application/cloudevents"
_ROUTING = ("source", "type", "subject")


class CloudEvent(NamedTuple):
    """An envelope's attributes, and the data that it carried."""

    attributes: dict[str, Any]
    data: Any

    def fill(self, fields: Any) -> dict[str, Any]:
        """The event's fields, with the envelope's id and time where the data has none."""
        filled = dict(fields) if isinstance(fields, dict) else {"output": fields}
        for name in ("id", "time"):
            if filled.get(name) is None:
                filled[name] = self.attributes.get(name)
        metadata = filled.get("metadata") or {}
        if isinstance(metadata, dict):
            routing = {f"ce_{name}": self.attributes[name] for name in _ROUTING if name in self.attributes}
            filled["metadata"] = routing | metadata
        return filled


def mode_of(headers: Headers) -> Mode | None:
    mode: Mode | None = None
    for name, value in headers:
        name = name.lower()
        if name == "content-type":
            if value and value.lstrip().lower().startswith(_STRUCTURED):
                return "structured"
        elif name.startswith("ce_"):
            mode = "binary"
    return mode


def attributes_of(headers: Headers) -> dict[str, Any]:
    """What binary mode keeps in headers."""
    texts = {name.lower(): value.decode(errors="replace") for name, value in headers if value}
    attributes = {name[3:]: value for name, value in texts.items() if name.startswith("ce_")}
    return {**attributes, "datacontenttype": texts.get("content-type")}


def from_binary(value: bytes, headers: Headers) -> CloudEvent:
    attributes = attributes_of(headers)
    return CloudEvent(attributes, _data(value, attributes))


def from_structured(envelope: Any) -> CloudEvent:
    if not isinstance(envelope, dict):
        raise InputError("a structured CloudEvent is one JSON object; Kafka has no batch mode")
    if envelope.get("data_base64") is not None:
        try:
            value = base64.b64decode(envelope["data_base64"], validate=True)
        except (ValueError, TypeError):
            raise InputError("data_base64: not base64") from None
        return CloudEvent(envelope, _data(value, envelope))
    data = envelope.get("data")
    if data is None:
        raise InputError("data: required in a structured CloudEvent")
    if isinstance(data, str) and data.lstrip().startswith("{") and not _is_text(envelope):
        # Some SDKs write JSON data as a string. Read as an output, it would hide the event's evidence.
        data = parse(data)
    return CloudEvent(envelope, data)


def traceparent(value: bytes, headers: Headers) -> bytes | None:
    """The distributed tracing extension, for a record that has no `traceparent` header."""
    mode = mode_of(headers)
    if mode is None and b'"specversion"' not in value:
        return None
    try:
        attributes = attributes_of(headers) if mode == "binary" else as_object(parse(value))
    except InputError:
        return None
    return str(attributes.get("traceparent")).encode()


def _is_text(attributes: dict[str, Any]) -> bool:
    kind = str(attributes.get("datacontenttype")).lower()
    return kind.startswith("text/") and "json" not in kind


def _data(value: bytes, attributes: dict[str, Any]) -> Any:
    if not _is_text(attributes):
        return parse(value)
    try:
        return value.decode("utf-8-sig")
    except UnicodeError:
        raise InputError("data: not UTF-8 text") from None


def wrap(
    value: bytes, mode: Mode, *, id: str, kind: str, time: datetime
) -> tuple[bytes, list[tuple[str, bytes]]]:
    """A JSON record as a CloudEvent of type `verdict-sidecar.{kind}.v1`: its value, and headers to add."""
    attributes = {
        "specversion": "1.0",
        "id": id,
        "source": "/verdict-sidecar",
        "type": f"verdict-sidecar.{kind}.v1",
        "time": time.isoformat(),
    }
    if mode == "binary":
        headers = [(f"ce_{name}", text.encode()) for name, text in attributes.items()]
        return value, [*headers, ("content-type", b"application/json")]
    envelope = to_json({**attributes, "datacontenttype": "application/json"})
    return b'%b,"data":%b}' % (envelope[:-1], value), [("content-type", _STRUCTURED + b"+json")]


def unwrap(value: bytes, headers: Headers) -> bytes:
    """The JSON of a record that `wrap` may have been applied to."""
    return to_json(from_structured(parse(value)).data) if mode_of(headers) == "structured" else value
