"""The names and addresses of one event, found once and then masked wherever they are written."""

import threading
from collections.abc import Sequence
from typing import Any

from sidecar.events import AgentOutput
from sidecar.events.reading import strings
from sidecar.masking.hits import Finder, Hit
from sidecar.masking.values import as_json_value, rewrite

_SHORTEST_PART = 3


class Names:
    """A model knows a name by its context, and would miss it in a claim cut from its sentence, or in a reason."""

    def __init__(self, event: AgentOutput, finders: Sequence[Finder]) -> None:
        self._event, self._finders = event, finders
        self._kinds: dict[str, str] = {}
        self._pattern: Any = None
        self._reading = threading.Lock()

    def find(self, text: str) -> list[Hit]:
        """The first call runs the model over the event, so make it from a thread."""
        with self._reading:
            if self._pattern is None:
                self._pattern = self._read()
        matches = self._pattern.finditer(text) if self._kinds else ()
        return [Hit(self._kinds[match[0]], match.start(), match.end(), match[0]) for match in matches]

    def scrub(self, value: Any) -> Any:
        """Any JSON value, with `[NAME]` or `[ADDRESS]` for each."""
        return rewrite(value, self.find, lambda hit: f"[{hit.kind.upper()}]")

    def _read(self) -> Any:
        import regex

        event = self._event
        content = as_json_value(
            [event.input, event.output, event.sources, event.tool_calls, event.candidates]
        )
        for text in dict.fromkeys(text for _, text in strings(content, "")):
            for hit in (hit for find in self._finders for hit in find(text)):
                written = text[hit.start : hit.end]
                # Someone who was named in full is then called by the first or the last name alone.
                parts = written.removesuffix("'s").split() if hit.kind == "name" else []
                named = [part for part in parts if len(part) >= _SHORTEST_PART and part[0].isupper()]
                self._kinds |= dict.fromkeys([written, *named], hit.kind)
        # In JSON text, a line may end in `\n` just before a name.
        whole_words = r"(?:(?<!\p{Latin})|(?<=\\[nrt]))\L<names>(?!\p{Latin})"
        return regex.compile(whole_words, names=list(self._kinds), cache_pattern=False)
