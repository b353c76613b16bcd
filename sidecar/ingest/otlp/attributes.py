"""Reading a span's attributes, while noting any that were cut short."""

from typing import Any

from sidecar.errors import InputError
from sidecar.ingest.values import first, parse

# OpenInference writes this in place of what its settings hide.
_REDACTED = "__REDACTED__"


class Attributes:
    def __init__(self, values: dict[str, Any]) -> None:
        self.values = {key: value for key, value in values.items() if value != _REDACTED}
        self.cut: str | None = None
        """The name of an attribute that is not whole."""

    def get(self, *names: str) -> Any:
        return first(self.values, *names)

    def structured(self, name: str) -> Any:
        """A value that SDKs write either as a structure or as JSON text."""
        return self.parsed(name, self.values.get(name))

    def parsed(self, name: str, value: Any) -> Any:
        if not isinstance(value, str) or not value:
            return value
        try:
            return parse(value)
        except InputError:
            self.cut = self.cut or name
            return None


def listed(values: dict[str, Any], prefix: str) -> list[dict[str, Any]]:
    """The items of a list flattened to `prefix.N.key`, in the order of N."""
    items: dict[int, dict[str, Any]] = {}
    prefix += "."
    for key, value in values.items():
        if key.startswith(prefix):
            index, _, rest = key[len(prefix) :].partition(".")
            if index.isdecimal() and len(index) < 10:
                items.setdefault(int(index), {})[rest] = value
    return [items[index] for index in sorted(items)]
