"""Reading a span's attributes, while noting any that were cut short."""

import contextlib
from functools import partial
from itertools import repeat
from typing import Any

from sidecar.errors import InputError
from sidecar.ingest.values import first, parse

# OpenInference and Strands write these in place of what their settings hide.
_REDACTED = ("__REDACTED__", "[REDACTED]")


class Attributes:
    """A span's attributes, without those that its SDK hid."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.hidden: list[str] = []
        """The names of the attributes that were hidden."""
        self.cut: str | None = None
        """The name of an attribute that is not whole."""
        self.values = self.shown(values)
        self.get = partial(first, self.values)
        """The value of the first of the named attributes that has one."""

    def shown(self, values: dict[str, Any]) -> dict[str, Any]:
        for value in values.values():
            if value in _REDACTED:
                self.hidden += [key for key, value in values.items() if value in _REDACTED]
                return {key: value for key, value in values.items() if value not in _REDACTED}
        return values

    def any_under(self, prefixes: str | tuple[str, ...]) -> bool:
        return any(map(str.startswith, self.values, repeat(prefixes)))

    def structured(self, name: str) -> Any:
        """A value that SDKs write either as a structure or as JSON text."""
        return self.parsed(name, self.values[name]) if name in self.values else None

    def text_or_structured(self, name: str, value: Any) -> Any:
        """A value that may also be plain text. Only one that begins as a list of objects can be seen as cut."""
        if isinstance(value, str) and value.lstrip().startswith(("[{", "[ {", "[\n")):
            return self.parsed(name, value)
        return loose(value)

    def parsed(self, name: str, value: Any) -> Any:
        if not isinstance(value, str) or not value:
            return value
        try:
            return parse(value)
        except InputError:
            self.cut = self.cut or name
            return None


def loose(value: Any) -> Any:
    """The structure in a value that may be JSON text, or may be plain text that only looks like it."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with contextlib.suppress(InputError):
            return parse(value)
    return value


def listed(values: dict[str, Any], prefix: str) -> list[dict[str, Any]]:
    """The items of a list flattened to `prefix.N.key`, in the order of N."""
    items: dict[int, dict[str, Any]] = {}
    prefix += "."
    for key, value in values.items():
        if key.startswith(prefix):
            index, _, rest = key[len(prefix) :].partition(".")
            if index.isdecimal() and len(index) < 10:
                items.setdefault(int(index), {})[rest] = value
    return [items[index] for index in sorted(items)] if items else []
