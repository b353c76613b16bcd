"""JSON Schema for `schema` and `tools`: nothing is fetched, and no message quotes the value."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic_core import to_json, to_jsonable_python

from sidecar.masking import scrub
from sidecar.masking.values import safe_pointer
from sidecar.stages.rules.parts import MAX_FINDINGS

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError, Validator

_LONGEST_RULE = 120


class Violation(NamedTuple):
    path: str
    """A pointer into the value."""
    problem: str

    def __str__(self) -> str:
        return f"{self.path[:_LONGEST_RULE]} {self.problem}" if self.path else f"it {self.problem}"


def compile_schema(schema: Any, formats: bool) -> Validator:
    """Raises `ValueError`, with one line that says what is wrong with the schema."""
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


def violations(validator: Validator, value: Any) -> list[Violation]:
    try:
        if validator.is_valid(value):
            return []
        errors = list(islice(validator.iter_errors(value), MAX_FINDINGS))
    except ValueError:
        # In the library, an output may be a model or a dataclass, or have keys that are not text.
        errors = list(islice(validator.iter_errors(to_jsonable_python(value, fallback=str)), MAX_FINDINGS))
    return [Violation(safe_pointer("", error.instance_path), _problem(error)) for error in errors]


def _problem(error: ValidationError) -> str:
    """In the schema's own words."""
    keyword, facts = error.kind.name, error.kind.as_dict()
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
