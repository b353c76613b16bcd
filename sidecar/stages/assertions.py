"""What an output asserts, for the stages that check it against evidence."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sidecar.events import AgentOutput, Finding
from sidecar.events.reading import pointer, strings
from sidecar.text.refusal import is_refusal
from sidecar.text.sentences import claims

# Numbers in which an output speaks of itself or points at a source. No source could bear them out.
_ABOUT_ITSELF = re.compile(
    r"(?i)(?:(?:confidence|relevance)(?:_?(?:score|level))?|/(?:index|step)"
    r"|/(?:citation|source|ref|reference)s?(?:_?(?:ids?|index|indices|numbers?))?"
    r"|/(?:citation|source|reference)s?/(?:\d+/)?(?:id|page|start|end|offset|score|rank))(?:/\d+)*$"
)


class Assertion(NamedTuple):
    """A sentence of the output, with the pointer to its string and its place in it."""

    path: str
    start: int
    end: int
    text: str

    def finding(self, kind: str) -> Finding:
        return Finding(kind=kind, path=self.path, start=self.start, end=self.end)


def assertions(event: AgentOutput, within: str = "") -> list[Assertion]:
    """The claims in each string of the output that lies under the pointer `within`. A refusal has none."""
    root = f"/output{within}"
    return [
        Assertion(path, *span)
        for path, text in strings(event.output, "/output")
        if (path == root or path.startswith(f"{root}/")) and not is_refusal(text)
        for span in claims(text)
    ]


def values(event: AgentOutput, within: str = "") -> list[tuple[str, bool | int | float]]:
    """The numbers and flags of the output that lie under the pointer `within`, each with its own pointer."""
    return [
        (path, value)
        for path, value in leaves(event.output)
        if isinstance(value, int | float)
        and f"{path}/".startswith(f"/output{within}/")
        and not about_itself(path)
    ]


def about_itself(path: str) -> bool:
    """Whether the number at this pointer is one such as `confidence`, which says nothing of the world."""
    return bool(_ABOUT_ITSELF.search(path))


def leaves(value: Any, path: str = "/output") -> Iterator[tuple[str, Any]]:
    """Each part of a JSON value that has no parts of its own, with its pointer."""
    if value and isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, pointer(path, key))
    else:
        yield path, value
