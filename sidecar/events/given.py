"""Makes an event of what a Python caller gives."""

import os
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from sidecar.errors import InputError
from sidecar.events.output import AgentOutput, not_given
from sidecar.events.times import with_time_read
from sidecar.events.wire import explain

Given = AgentOutput | Mapping[str, Any] | None


def as_event(given: Given, fields: Mapping[str, Any]) -> AgentOutput:
    """It goes through JSON, so that stages see what they would see from Kafka, and not an object's surface."""
    if unknown := fields.keys() - AgentOutput.model_fields.keys():
        raise TypeError(
            f"an event has no field {min(unknown)!r}; it has {', '.join(AgentOutput.model_fields)}"
        )
    if not isinstance(given, AgentOutput | Mapping | None):
        raise TypeError("give an AgentOutput, a dict, or keywords such as output=")
    values = {**(vars(given.as_given()) if isinstance(given, AgentOutput) else given or {}), **fields}
    if not_given(values.get("sources")):
        values["sources"] = None
    if values.get("id") is None:
        values["id"] = os.urandom(16).hex()
    try:
        return AgentOutput.model_validate_json(to_json(with_time_read(values)))
    except ValidationError as error:
        raise InputError(explain(error)) from None
    except ValueError as error:
        cause = "holds text that is not valid Unicode" if "surrogate" in str(error) else "is not JSON"
        name = next(name for name, value in values.items() if not _is_json(value))
        raise InputError(f"{name}: {cause}") from None


def _is_json(value: Any) -> bool:
    try:
        to_json(value)
    except ValueError:
        return False
    return True
