"""JSON values and events from text that other programs wrote."""

import re
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from sidecar.errors import InputError
from sidecar.events.dialects.said import as_object as as_object
from sidecar.events.dialects.said import first as first
from sidecar.events.output import MAX_NESTING, AgentOutput
from sidecar.events.times import with_time_read
from sidecar.events.wire import explain

# Escaped backslashes and whole pairs are matched too, so that only a lone half fills the group.
_SURROGATE = re.compile(
    r"\\(?:\\|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|(u[dD][89a-fA-F][0-9a-fA-F]{2}))"
)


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


def to_event(fields: Any) -> AgentOutput:
    if not isinstance(fields, dict):
        raise InputError("not a JSON object")
    try:
        return AgentOutput.model_validate(with_time_read(fields))
    except ValidationError as error:
        raise InputError(explain(error)) from None


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
