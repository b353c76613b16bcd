"""Calls that are made again to no effect."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from sidecar.events import ToolCall
from sidecar.events.reading import Exchange, as_text
from sidecar.stages.calls.activity import Activity
from sidecar.stages.calls.failures import parsed

# Two errors that differ only in a time or a request's id are the same error.
_VOLATILE = re.compile(r"[\da-f-]{8,}|\d+[:.][\d:.]+|\d+m?s\b")
_WAITING = re.compile(r"pending|queued|running|in.?progress|processing|waiting", re.IGNORECASE)


class Repeat(NamedTuple):
    """A call, and how often it has been made with nothing changing in between."""

    exchange: Exchange
    times: int
    failing: bool


def identity(call: ToolCall) -> tuple[str, str]:
    """The same for calls that differ only in the order of their keys, or in white space within a line."""
    return call.name, json.dumps(_tidied(from_json(to_json(call.arguments or {}))), sort_keys=True)


def _tidied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    # Over several lines it may be code, whose indentation counts.
    return " ".join(value.split()) if isinstance(value, str) and "\n" not in value.strip() else value


def repeats(activity: Activity, calls: Sequence[Exchange]) -> Iterator[Repeat]:
    """Counts each of `calls`. A new result starts its count again, and a new change starts every count."""
    counts: dict[tuple[str, str], tuple[int, str]] = {}
    seen: set[tuple[str, str]] = set()
    for exchange in calls:
        key, failing = identity(exchange.call), activity.failed(exchange)
        if key not in seen and not failing:
            changes = activity.effect(exchange).changes
            if changes or (changes is None and exchange.result is not None):
                counts.clear()
        seen.add(key)
        result = "".join(as_text(parsed(exchange.result or "")).split())
        if failing:
            result = _VOLATILE.sub("", result)
        times, before = counts.get(key, (0, ""))
        times = 1 if result and before and result != before else times + 1
        counts[key] = (times, result or before)
        yield Repeat(exchange, times, failing)


def is_waiting(exchange: Exchange) -> bool:
    """Whether the result is the short answer of a job that has not finished."""
    return (
        exchange.result is not None and len(exchange.result) < 200 and bool(_WAITING.search(exchange.result))
    )
