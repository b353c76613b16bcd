"""Times as other programs write them."""

import contextlib
import re
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sidecar.errors import InputError
from sidecar.events.wire import Time

UNREADABLE_TIME = "unreadable_time"
"""The key in `metadata` that marks an event whose `time` was left out."""

_EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?")
# A spreadsheet's count of days, or 20250314, which would be read as seconds into 1970.
_NO_EPOCH = re.compile(r"\d{1,8}(?:\.\d+)?")
_SPACED_ZONE = re.compile(r" ([+-]\d\d:?\d\d)(?: [A-Z]{3,5})?$| (?:UTC|GMT)$")
# Java and JavaScript's Temporal name the region after the offset, which alone fixes the instant.
_REGION = re.compile(r"(Z|[+-]\d\d:\d\d)(?:\[[^\[\]]+\])+$")
_MAIL_DATE = re.compile(r"[A-Z][a-z]{2}, \d\d? [A-Z][a-z]{2} \d{4} [\d:]+ (?:GMT|UTC|[+-]\d{4})")
_LAST_EPOCH_SECOND = 2e10
_LONGEST = 100


def read_time(value: Any) -> datetime | None:
    """ISO 8601, or an epoch in seconds down to nanoseconds. A time without a zone is UTC."""
    if value is None or isinstance(value, datetime):
        return value
    if isinstance(value, str) and len(value) < _LONGEST:
        value = value.strip()
        if not value:
            return None
        if _NO_EPOCH.fullmatch(value):
            raise InputError("time: too small for an epoch; write it as ISO 8601")
        if _EPOCH.fullmatch(value):
            value = float(value)
        elif value.endswith("]"):
            value = _REGION.sub(r"\1", value)
        elif _MAIL_DATE.fullmatch(value):
            with contextlib.suppress(ValueError):
                value = parsedate_to_datetime(value)
        elif " " in value:
            value = _SPACED_ZONE.sub(lambda zone: zone[1] or "Z", value)
    if isinstance(value, int | float) and value < 1e20:
        while value > _LAST_EPOCH_SECOND:
            value /= 1000
    try:
        return _times().validate_python(value)
    except ValidationError:
        raise InputError("time: neither ISO 8601 nor an epoch") from None


def with_time_read(fields: dict[str, Any]) -> dict[str, Any]:
    """An event's fields. A time that cannot be read is left out, since the content can be verified without."""
    if fields.get("time") is None:
        return fields
    try:
        return {**fields, "time": read_time(fields["time"])}
    except InputError:
        metadata = fields.get("metadata") or {}
        marked = {**metadata, UNREADABLE_TIME: True} if isinstance(metadata, dict) else metadata
        return {**fields, "time": None, "metadata": marked}


@cache
def _times() -> TypeAdapter[datetime]:
    return TypeAdapter(Time)
