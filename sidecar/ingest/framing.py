"""How a schema registry's serializers say which schema a record was written with."""

from collections.abc import Iterable
from uuid import UUID

from sidecar.errors import InputError

SchemaId = int | UUID

_HEADER = "__value_schema_id"


def split(value: bytes, headers: Iterable[tuple[str, bytes | None]]) -> tuple[SchemaId, bytes]:
    """The schema's id, from a header or else from the front of the value, and the payload."""
    for name, header in headers:
        if name == _HEADER and header:
            return _id(header)[0], value
    return _id(value)


def _id(data: bytes) -> tuple[SchemaId, bytes]:
    if len(data) >= 5 and data[0] == 0:
        return int.from_bytes(data[1:5]), data[5:]
    if len(data) >= 17 and data[0] == 1:
        return UUID(bytes=data[1:17]), data[17:]
    raise InputError("the record has no schema id: it was not written by a schema registry's serializer")
