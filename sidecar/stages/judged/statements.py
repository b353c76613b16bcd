"""An output's claims as a judge is shown them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sidecar.events import AgentOutput, Finding
from sidecar.events.reading import pointer
from sidecar.stages.assertions import assertions

# Numbers in which an output speaks of itself or points at a source. No source could bear them out.
_ABOUT_ITSELF = re.compile(
    r"(?i)(?<![a-z])(?:confidence|probability|relevance|score|rank|index|step|start|end|offset|page|token"
    r"|citation|source|ref|reference|id)s?(?:/\d+)*$"
)


class Claim(NamedTuple):
    text: str
    """From a JSON output, it begins with its key: that gives a value its meaning, and lets masking know it."""
    place: Finding


def statements(event: AgentOutput, within: str) -> list[Claim]:
    """The output's sentences under the pointer `within`; and where there are some, its numbers too."""
    root = f"/output{within}"
    found = [
        Claim(_keyed(each.path, each.text), each.finding("claim"))
        for each in assertions(event, within)
        if not (each.path.endswith("/type") and each.text in ("text", "output_text"))
    ]
    return found and found + [
        Claim(_keyed(path, number), Finding(kind="claim", path=path))
        for path, number in _numbers(event.output, "/output")
        if f"{path}/".startswith(f"{root}/") and not _ABOUT_ITSELF.search(path)
    ]


def _keyed(path: str, value: object) -> str:
    return str(value) if path == "/output" else f"{path.removeprefix('/output/')}: {value}"


def _numbers(value: Any, path: str) -> Iterator[tuple[str, int | float]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(item, pointer(path, key))
    elif type(value) in (int, float):
        yield path, value
