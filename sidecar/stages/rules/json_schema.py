"""JSON Schema for `schema` and `tools`: nothing is fetched, and no message quotes the value."""

from __future__ import annotations

from functools import cached_property, reduce
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic_core import to_json, to_jsonable_python

from sidecar.events.reading import pointer
from sidecar.masking import scrub
from sidecar.masking.values import safe_pointer
from sidecar.stages.rules.parts import MAX_FINDINGS

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError, Validator

_LONGEST_RULE = 120
_COMBINATORS = ("allOf", "anyOf", "oneOf")


class Violation(NamedTuple):
    """One way in which a value breaks its schema."""

    path: str
    """A pointer into the value."""
    problem: str
    rule: str | None = None
    """Where in the schema the broken rule stands. Unlike `path`, it holds nothing from the value."""

    def __str__(self) -> str:
        return f"{self.path[:_LONGEST_RULE]} {self.problem}" if self.path else f"it {self.problem}"


class JsonSchema:
    """Making one raises `ValueError`, with one line that says what is wrong with the schema."""

    def __init__(self, schema: Any, formats: bool) -> None:
        self._schema, self._formats = schema, formats
        self._validator = _compiled(schema, formats)
        self.is_valid = self._validator.is_valid

    def violations(self, value: Any) -> list[Violation]:
        try:
            if self.is_valid(value):
                return []
        except ValueError:
            # In the library, an output may be a model or a dataclass, or have keys that are not text.
            value = to_jsonable_python(value, fallback=str)
            if self.is_valid(value):
                return []
        errors = islice(self._explainer.iter_errors(value), MAX_FINDINGS)
        found = [
            Violation(safe_pointer("", error.instance_path), _problem(error), _rule(error))
            for error in errors
        ]
        return found or [Violation("", "breaks a rule of the schema")]

    @cached_property
    def _explainer(self) -> Validator:
        """The library lists why each alternative fails, which takes exponential time in a recursive schema."""
        if b'Ref"' not in (text := to_json(self._schema)) and b'"$ref"' not in text:
            return self._validator
        try:
            return _compiled(_sealed(self._schema), self._formats)
        except ValueError:
            # A reference leads into an alternative, which has moved.
            return _compiled(True, False)


def _sealed(schema: Any) -> Any:
    """The same rules, with each list of subschemas under an `if`, which only asks whether the value fits."""
    if isinstance(schema, list):
        return [_sealed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: item if key in ("const", "enum") else _sealed(item) for key, item in schema.items()}
    lists = [key for key in _COMBINATORS if isinstance(copy.get(key), list)]
    if lists and (lists != ["allOf"] or len(copy["allOf"]) > 1):
        copy["allOf"] = [{"if": {key: copy.pop(key)}, "else": False} for key in lists]
    return copy


def _compiled(schema: Any, formats: bool) -> Validator:
    import jsonschema_rs

    options: dict[str, Any] = {"offline": True, "validate_formats": formats}
    try:
        return jsonschema_rs.validator_for(schema, pattern_options=jsonschema_rs.RegexOptions(), **options)
    except (ValueError, jsonschema_rs.ReferencingError):
        # The linear-time engine has no look-around. The other one gives up after a bounded search.
        bounded = jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000)
        try:
            return jsonschema_rs.validator_for(schema, pattern_options=bounded, **options)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise ValueError(scrub(str(error).partition("\n")[0])[:300]) from None


def _rule(error: ValidationError) -> str:
    missing = [error.kind.as_dict()["property"]] if error.kind.name == "required" else []
    return reduce(pointer, [*error.schema_path, *missing], "")


def _problem(error: ValidationError) -> str:
    """In the schema's own words."""
    keyword, facts = error.kind.name, error.kind.as_dict()
    if keyword == "falseSchema" and error.schema_path[-1:] == ["else"]:
        return "does not have a form that the schema allows"
    if keyword == "required":
        return f"lacks the property {_shown(facts['property'])}"
    if keyword == "type":
        return f"is not of type {' or '.join(facts['types'])}"
    if keyword in ("additionalProperties", "unevaluatedProperties"):
        return "has a property that the schema does not allow"
    rule = next((facts[name] for name in _FROM_THE_SCHEMA if name in facts), None)
    return f"breaks the rule {keyword}" + ("" if rule is None else f": {_shown(rule)}")


_FROM_THE_SCHEMA = ("limit", "options", "expected_value", "pattern", "format", "multiple_of")


def _shown(rule: Any) -> str:
    text = to_json(scrub(rule)).decode()
    return text if len(text) <= _LONGEST_RULE else f"{text[:_LONGEST_RULE]}…"
