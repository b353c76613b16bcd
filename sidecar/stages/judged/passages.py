"""Showing a judge each retrieved passage once.

In a trace, a passage is in the retriever's span, in the tool's JSON, and often in the prompt as well.
"""

import json
import re
from collections.abc import Sequence

POINTER = re.compile(r"\(the text of source \d+\)")

_SHORTEST = 80
"""A shorter passage costs little, and may be part of another text by chance."""
_MOST = 100
"""Each is looked for in all other text, so only the longest are. That keeps the work linear."""


class Passages:
    """An event's sources, numbered from 1. A copy of one in any other text gives way to a pointer."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        numbers: dict[str, int] = {}
        for number, text in enumerate(texts, 1):
            if len(text.strip()) >= _SHORTEST:
                numbers.setdefault(text.strip(), number)
        longest = sorted(numbers, key=len, reverse=True)[:_MOST]
        self._copies = [(spelling, numbers[text]) for text in longest for spelling in _spellings(text)]

    def shown(self) -> list[str]:
        """The sources themselves, of which one may wrap or repeat another."""
        return [self.once(text, own=number) for number, text in enumerate(self._texts, 1)]

    def once(self, text: str, own: int | None = None) -> str:
        for spelling, number in self._copies:
            if number != own:
                text = text.replace(spelling, f"(the text of source {number})")
        return text


def _spellings(text: str) -> list[str]:
    """As it is, in JSON, in JSON within JSON, and as Python prints it."""
    escaped = [json.dumps(text, ensure_ascii=ascii)[1:-1] for ascii in (False, True)]
    twice = [json.dumps(each, ensure_ascii=False)[1:-1] for each in escaped]
    return list(dict.fromkeys([text, *escaped, *twice, repr(text)[1:-1]]))
