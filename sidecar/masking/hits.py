"""What a detector is, and what it finds."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

PERSONAL = frozenset({"email", "phone", "card", "iban", "ssn", "ip", "name", "address"})
"""Every other kind is a secret."""


class Hit(NamedTuple):
    """A secret or a piece of personal data, and its place in a text."""

    kind: str
    start: int
    end: int
    value: str
    """One spelling for all the ways to write it: a card's digits, an email address in lower case."""
    sure: bool = True
    """False for what is worth masking but too doubtful to fail an event, such as the start of a key."""


Finder = Callable[[str], Sequence[Hit]]
"""Gives hits in order, none overlapping."""


class Detector(NamedTuple):
    """A search for sensitive text, with the cheap patterns that say when it is worth running."""

    triggers: tuple[str, ...]
    """Hyperscan patterns. One must match wherever `find` would find something, also inside JSON text."""
    find: Callable[[str], Iterable[Hit]]
    goes_on: Callable[[str], bool] | None = None
    """Whether an excerpt begins something that may go on for pages, so that the whole text must be read."""


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compiles on first use: most processes never meet most kinds of key."""
    return re.compile(pattern, re.ASCII)


def merged(hits: Iterable[Hit]) -> list[Hit]:
    """Joins hits that overlap, so that masking one leaves no part of another.

    The joined hit is named after a sure hit before a doubtful one, a secret before personal data, and then
    the longest.
    """
    groups: list[tuple[int, int, Hit]] = []
    for hit in sorted(hits, key=lambda hit: hit.start):
        if groups and hit.start < groups[-1][1]:
            start, end, best = groups[-1]
            groups[-1] = (start, max(end, hit.end), max(best, hit, key=_rank))
        else:
            groups.append((hit.start, hit.end, hit))
    return [Hit(best.kind, start, end, best.value, best.sure) for start, end, best in groups]


def _rank(hit: Hit) -> tuple[bool, bool, int]:
    return hit.sure, hit.kind not in PERSONAL, hit.end - hit.start
