"""The user's own JSON, mapped to an event with JMESPath."""

from collections.abc import Iterator, Mapping
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions

from sidecar.errors import InputError
from sidecar.ingest.settings import EventField


class FieldMap:
    """A field without an expression is read under its own name, so evidence is never dropped unseen."""

    def __init__(self, fields: Mapping[EventField, str]) -> None:
        self._expressions = {name: _compile(name, text) for name, text in fields.items()}

    def apply(self, record: Any) -> dict[str, Any]:
        mapped = dict(record) if isinstance(record, dict) else {}
        for name, expression in self._expressions.items():
            try:
                mapped[name] = expression.search(record)
            except (ValueError, TypeError, ArithmeticError):
                # JMESPath's own message quotes the value.
                raise InputError(f"fields.{name}: the expression met a value of the wrong type") from None
        return mapped


def _compile(name: str, text: str) -> Any:
    try:
        expression = jmespath.compile(text)
    except JMESPathError as error:
        raise ValueError(f"{name}: not JMESPath: {str(error).splitlines()[0].rstrip(':')}") from None
    # JMESPath looks a function up only when it runs, which would turn a typo into dead letters.
    for function in _functions(expression.parsed):
        if function not in Functions.FUNCTION_TABLE:
            raise ValueError(f"{name}: JMESPath has no function {function}()")
    return expression


def _functions(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if node["type"] == "function_expression":
            yield node["value"]
        for child in node["children"]:
            yield from _functions(child)
