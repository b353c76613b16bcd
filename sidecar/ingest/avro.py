"""Avro records as JSON values."""

import io
from collections.abc import Iterable
from datetime import date, time
from typing import Any

import fastavro
from fastavro import _read_py

from sidecar.errors import InputError


class AvroSchema:
    """`references` are the schemas that it names, each after those that it names in turn."""

    def __init__(self, schema: Any, references: Iterable[Any] = ()) -> None:
        named: dict[str, Any] = {}
        try:
            for reference in references:
                fastavro.parse_schema(reference, named)
            self._schema = fastavro.parse_schema(schema, named)
        except Exception as error:
            raise InputError(f"the record's schema is not valid Avro ({type(error).__name__})") from None
        shape = _Shape(named)
        shape.is_empty(self._schema)
        # The compiled reader has no recursion limit, so a deep enough record would crash the process.
        self._read = _read_py.schemaless_reader if shape.recursive else fastavro.schemaless_reader

    def read(self, payload: bytes) -> Any:
        stream = io.BytesIO(payload)
        try:
            value = _plain(self._read(stream, self._schema))
        except RecursionError:
            raise InputError("the Avro record is nested too deeply") from None
        except Exception:
            raise InputError("the record does not fit its Avro schema") from None
        if stream.tell() != len(payload):
            raise InputError("the record is longer than its Avro schema accounts for")
        return value


class _Shape:
    """Finds what would let a small record take unbounded stack or memory."""

    def __init__(self, named: dict[str, Any]) -> None:
        self.recursive = False
        self._named = named
        self._empty: dict[str, bool | None] = {}

    def is_empty(self, schema: Any) -> bool:
        """Whether a value of this type takes no bytes."""
        if isinstance(schema, str):
            return self.is_empty(self._named[schema]) if schema in self._named else schema == "null"
        if isinstance(schema, list):
            for branch in schema:
                self.is_empty(branch)
            return False
        kind = schema["type"]
        if kind in ("record", "error"):
            return self._record_is_empty(schema)
        if kind == "array" and self.is_empty(schema["items"]):
            raise InputError("the record's schema has an array of empty items, whose length nothing bounds")
        if kind == "map":
            self.is_empty(schema["values"])
        return bool(kind == "null" or (kind == "fixed" and schema["size"] == 0))

    def _record_is_empty(self, schema: dict[str, Any]) -> bool:
        name = schema["name"]
        if name not in self._empty:
            self._empty[name] = None
            empty = [self.is_empty(field["type"]) for field in schema["fields"]]
            self._empty[name] = all(empty)
        self.recursive |= self._empty[name] is None
        return bool(self._empty[name])


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.isoformat() if isinstance(value, date | time) else str(value)
