"""The id of a record that cannot be read as an event."""

import json
import re
from contextlib import suppress
from itertools import islice

from sidecar.events.wire import MAX_NAME

# A string may be cut off, and one common fault is a printed Python dict.
_STRING = r""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?"""
_TOKEN = re.compile(rf"""["']id["']\s*+:\s*+(?P<id>{_STRING}|\d++)|{_STRING}|[{{}}]""", re.DOTALL)
_MOST_TOKENS = 200_000


def probable_id(text: str) -> str | None:
    """The `id` of the outermost object, even if the JSON is broken. A CloudEvent's `data` may have its own."""
    found: dict[int, str] = {}
    depth, wanted = 0, 2 if '"specversion"' in text else 1
    for token in islice(_TOKEN.finditer(text), _MOST_TOKENS):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token["id"]:
            found.setdefault(depth, token["id"])
            if depth == wanted:
                break
    if (written := found.get(wanted) or found.get(1)) is None:
        return None
    name = written.strip("'\"")
    with suppress(ValueError):
        name = str(json.loads(written)).encode(errors="replace").decode()
    return name if 0 < len(name) <= MAX_NAME else None
