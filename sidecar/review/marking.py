"""A text or a JSON value as a reader sees it, and where findings and quotations lie in that."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from sidecar.events import Finding
from sidecar.events.reading import as_text, pointer

_DEEPEST = 40
# Scripts that are written without spaces count character by character.
_WORD = re.compile(r"[^\W_\u0e00-\u0eff\u2e80-\ud7af]+|[^\W_]")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
# Where a judge leaves words out: at an ellipsis, or between the members of a JSON record.
_GAP = re.compile(r'\.{3,}|…|,\s*(?="[^"]{1,80}":)')


class Span(NamedTuple):
    """A stretch of a displayed text. `kind` is a finding's, or None for a quotation. Links lead to `anchor`."""

    start: int
    end: int
    kind: str | None
    anchor: str = ""


class Piece(NamedTuple):
    """A run of text, with the kinds of the findings that cover it, and the anchors that begin at it."""

    text: str
    kinds: tuple[str, ...] = ()
    quoted: bool = False
    anchors: tuple[str, ...] = ()


class _Number(str):
    """A number as it was written, since 1.10 is not to be shown as 1.1."""


class Display:
    """One value as text. JSON is indented, also where it came as a string."""

    def __init__(self, value: Any, path: str) -> None:
        self._path, self._places = path, dict[str, tuple[int, int, bool]]()
        self._written: str | None = None
        if isinstance(value, str) and (parsed := _parsed(value)) is not None:
            self._written, value = value, parsed
        self.structured = not isinstance(value, str)
        self._parts, self._length = list[str](), 0
        if self.structured:
            self._write(value, path, "\n")
        else:
            self._places[path] = 0, len(value), True
        self.text: str = "".join(self._parts) if self.structured else value

    def locate(self, finding: Finding) -> tuple[int, int] | None:
        """None for a finding that is about no part of this text."""
        if finding.path not in self._places:
            return None
        start, end, is_text = self._places[finding.path]
        if self._written is not None and finding.path == self._path and finding.start is not None:
            return self._moved(self._written, finding.start, finding.end) or (start, end)
        if not is_text:
            return start, end
        last = end if finding.end is None else min(start + finding.end, end)
        return start + max(finding.start or 0, 0), last

    def quoted(self, quotation: str) -> list[tuple[int, int]]:
        """Judges do not copy case, punctuation or layout, so only the words are compared."""
        plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", quotation)
        if whole := self._find(plain, 0):
            return [whole]
        found: list[tuple[int, int]] = []
        for stretch in _GAP.split(plain)[:20]:
            if place := self._find(stretch, found[-1][1] if found else 0) or self._find(stretch, 0):
                found.append(place)
        return found

    @cached_property
    def _words(self) -> tuple[str, dict[int, tuple[int, int]], list[tuple[int, int]]]:
        """The words between spaces; by each one's place in that, its index and its start; and their spans."""
        matches = list(_WORD.finditer(self.text))
        words = [match[0].casefold() for match in matches]
        edges = accumulate((len(word) + 1 for word in words), initial=0)
        starts = {
            edge: (index, match.start())
            for index, (edge, match) in enumerate(zip(edges, matches, strict=False))
        }
        return f" {' '.join(words)} ", starts, [match.span() for match in matches]

    def _find(self, stretch: str, after: int) -> tuple[int, int] | None:
        wanted = [word.casefold() for word in _WORD.findall(stretch)]
        joined, starts, spans = self._words
        needle, at = f" {' '.join(wanted)} ", -1
        while wanted and (at := joined.find(needle, at + 1)) >= 0:
            index, start = starts[at]
            if start >= after:
                return start, spans[index + len(wanted) - 1][1]
        return None

    def _moved(self, written: str, start: int, end: int | None) -> tuple[int, int] | None:
        """Where a stretch of the JSON text is, now that it has been indented."""
        stretch, at = written[start:end], -1
        for _ in range(written.count(stretch, 0, start) + 1 if stretch else 0):
            if (at := self.text.find(stretch, at + 1)) < 0:
                break
        return (at, at + len(stretch)) if at >= 0 else next(iter(self.quoted(stretch)), None)

    def _add(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def _write(self, value: Any, path: str, indent: str) -> None:
        start = self._length
        if isinstance(value, str) and not isinstance(value, _Number):
            self._add(f'"{value}"')
            self._places[path] = start + 1, self._length - 1, True
            return
        if isinstance(value, dict | list) and value:
            named, inner = isinstance(value, dict), indent + ("  " if len(indent) < 2 * _DEEPEST else "")
            self._add("{" if named else "[")
            members = value.items() if isinstance(value, dict) else enumerate(value)
            for index, (key, item) in enumerate(members):
                self._add(("," if index else "") + inner + (f'"{key}": ' if named else ""))
                self._write(item, pointer(path, key), inner)
            self._add(indent + ("}" if named else "]"))
        else:
            self._add("null" if value is None else as_text(value))
        self._places[path] = start, self._length, False


def _parsed(text: str) -> Any:
    """None unless it is a JSON object or array that can be shown with nothing lost."""

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("a repeated key")
        return found

    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        value = json.loads(text, object_pairs_hook=members, parse_float=_Number, parse_int=_Number)
        # Half a surrogate pair cannot be sent, and neither can what is nested too deeply to write.
        json.dumps(value, ensure_ascii=False, indent=0).encode()
    except (ValueError, RecursionError):
        return None
    return value


def pieces(text: str, spans: Iterable[Span]) -> Iterator[Piece]:
    """They join up to `text`, however the spans overlap."""
    edges = defaultdict[int, Counter[str | None]](Counter, {0: Counter(), len(text): Counter()})
    anchors = defaultdict[int, list[str]](list)
    for start, end, kind, anchor in spans:
        if start < end:
            edges[start][kind] += 1
            edges[end][kind] -= 1
            anchors[start] += [anchor] if anchor else []
    covering = Counter[str | None]()
    for start, end in pairwise(sorted(edges)):
        covering += edges[start]
        kinds = tuple(sorted(kind for kind in covering if kind is not None))
        yield Piece(text[start:end], kinds, None in covering, tuple(anchors.get(start, ())))
