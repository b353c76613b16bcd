"""JSON values and events from text that other programs wrote."""

import re
from datetime import datetime
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from sidecar.errors import InputError
from sidecar.events.dialects.said import as_object as as_object
from sidecar.events.dialects.said import first as first
from sidecar.events.output import MAX_NESTING, AgentOutput
from sidecar.events.wire import Time, explain

# Escaped backslashes and whole pairs are matched too, so that only a lone half fills the group.
_SURROGATE = re.compile(
    r"\\(?:\\|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|(u[dD][89a-fA-F][0-9a-fA-F]{2}))"
)
_EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?")
_SPACED_ZONE = re.compile(r" ([+-]\d\d:?\d\d)(?: [A-Z]{3,5})?$| (?:UTC|GMT)$")
_LAST_EPOCH_SECOND = 2e10


def parse(text: str | bytes) -> Any:
    """One JSON value. Half an emoji, as left by a program that cuts UTF-16, becomes U+FFFD."""
    try:
        return from_json(text, cache_strings="keys")
    except (ValueError, TypeError):
        pass
    try:
        data = text if isinstance(text, bytes) else text.encode()
        mended = _SURROGATE.sub(lambda found: "\ufffd" if found[1] else found[0], data.decode("utf-8-sig"))
        return from_json(mended)
    except UnicodeError:
        raise InputError("not UTF-8 text") from None
    except ValueError as error:
        fault = str(error).replace("at line 1 column", "at column").replace("EOF", "cut off")
    too_deep = fault.startswith("recursion limit")
    raise InputError(f"nested deeper than {MAX_NESTING} levels" if too_deep else f"not valid JSON: {fault}")


def read_time(value: Any) -> datetime | None:
    """ISO 8601, or an epoch in seconds down to nanoseconds. A time without a zone is UTC."""
    if value is None or isinstance(value, datetime):
        return value
    if isinstance(value, str):
        value = value.strip()
        if not value:
            return None
        if _EPOCH.fullmatch(value):
            value = float(value)
        elif " " in value:
            value = _SPACED_ZONE.sub(lambda zone: zone[1] or "Z", value)
    if isinstance(value, int | float) and value < 1e20:
        while value > _LAST_EPOCH_SECOND:
            value /= 1000
    try:
        return _times().validate_python(value)
    except ValidationError:
        raise InputError("time: neither ISO 8601 nor an epoch") from None


@cache
def _times() -> TypeAdapter[datetime]:
    return TypeAdapter(Time)


def to_event(fields: Any) -> AgentOutput:
    if not isinstance(fields, dict):
        raise InputError("not a JSON object")
    if fields.get("time") is not None:
        fields = {**fields, "time": read_time(fields["time"])}
    try:
        return AgentOutput.model_validate(fields)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
