"""One Hyperscan pass says which detectors are worth running on a text. On most texts, none is."""

import re
import threading
from functools import cache
from typing import Any, NamedTuple

from sidecar.masking import addresses, commands, credentials, folding, keys, labelled, numbers
from sidecar.masking.hits import PERSONAL, Hit, merged

# In this order, so that a key with a known prefix keeps its provider's name.
_SECRET = (*keys.DETECTORS, *credentials.DETECTORS, *commands.DETECTORS, *labelled.DETECTORS)
DETECTORS = (*_SECRET, *addresses.DETECTORS, *numbers.DETECTORS)
_FOLD = len(DETECTORS)
_GOES_ON = {number: detector.goes_on for number, detector in enumerate(DETECTORS) if detector.goes_on}
_PERSONAL = frozenset(range(len(_SECRET), len(DETECTORS)))

# In characters. A margin holds all the context that a detector reads, unless it says that it `goes_on`.
_BLOCK = 3072
_MARGIN = 384
_SHORT = 64
_LONG = 2 * _BLOCK
_REMEMBERED = 1 << 21
_BREAK = re.compile(r'[ \n。]|",').search

# Hyperscan lets go of the GIL, and each scan under way needs scratch space of its own.
_thread = threading.local()


@cache
def database() -> Any:
    """Compiled on first use, so that a command that scans nothing does not wait for it."""
    import hyperscan

    triggers = [detector.triggers for detector in DETECTORS] + [folding.TRIGGERS]
    numbered = [(number, pattern) for number, patterns in enumerate(triggers) for pattern in patterns]
    compiled = hyperscan.Database()
    compiled.compile(
        expressions=[pattern.encode() for _, pattern in numbered],
        ids=[number for number, _ in numbered],
        flags=hyperscan.HS_FLAG_SINGLEMATCH,
    )
    return compiled


def _note(number: int, _start: int, _end: int, _flags: int, fired: set[int]) -> None:
    fired.add(number)


def triggered(data: bytes) -> set[int]:
    """The detectors that may find something in UTF-8 text or JSON. Empty for most."""
    try:
        compiled, scratch = _thread.scanner
    except AttributeError:
        import hyperscan

        # Kept as a pair: a scratch belongs to one database, and threads that start together may each make one.
        compiled = database()
        scratch = hyperscan.Scratch(compiled)
        _thread.scanner = compiled, scratch
    fired: set[int] = set()
    compiled.scan(data, _note, 0, fired, scratch)
    return fired


def may_hold_secrets(data: bytes) -> bool:
    return not triggered(data) <= _PERSONAL


class _Reading:
    """One text, and what has been worked out about it so far."""

    __slots__ = ("_folded", "_found", "_goes_on", "_hits", "fired", "text")

    def __init__(self, text: str, fired: set[int]) -> None:
        self.text, self.fired = text, fired
        self._found: dict[int, list[Hit]] = {}
        self._hits: dict[int, list[Hit]] = {}
        self._goes_on: bool | None = None
        self._folded: tuple[folding.Folded, _Reading] | None = None

    def hits(self, count: int) -> list[Hit]:
        """What the first `count` detectors find."""
        if count not in self._hits:
            self._hits[count] = merged(self._in_any_spelling(count))
        return self._hits[count].copy()

    def goes_on(self) -> bool:
        """Whether something begins here that may go on for pages."""
        if self._goes_on is None:
            escaped = _FOLD in self.fired or ("\\" in self.text and not self.fired.isdisjoint(_GOES_ON))
            plain = self._plain()[1] if escaped else self
            self._goes_on = any(_GOES_ON[number](plain.text) for number in plain.fired & _GOES_ON.keys())
        return self._goes_on

    def _in_any_spelling(self, count: int) -> list[Hit]:
        if _FOLD not in self.fired:
            if min(self.fired) >= count:
                return []
            if "\\" not in self.text:
                return self._as_written(count)
        folded, plain = self._plain()
        if plain.text == self.text:
            return self._as_written(count)
        hits = [
            Hit(hit.kind, *folded.span(hit.start, hit.end), hit.value, hit.sure)
            for hit in plain._as_written(count)
        ]
        # What looks like an escape in a password may be the password.
        return hits + self._as_written(len(_SECRET))

    def _plain(self) -> tuple[folding.Folded, "_Reading"]:
        if self._folded is None:
            folded = folding.Folded(self.text)
            self._folded = folded, _Reading(folded.text, _fired(folded.text))
        return self._folded

    def _as_written(self, count: int) -> list[Hit]:
        numbers = sorted(number for number in self.fired if number < count)
        for number in numbers:
            if number not in self._found:
                self._found[number] = list(DETECTORS[number].find(self.text))
        return [hit for number in numbers for hit in self._found[number]]


class _Excerpt(NamedTuple):
    """A block of a long text, from `start` to `end`, read with its margins from `offset` on."""

    offset: int
    start: int
    end: int
    reading: _Reading


class _Excerpts:
    """A long text, of which only the blocks that triggered something are read."""

    __slots__ = ("_excerpts",)

    def __init__(self, excerpts: list[_Excerpt]) -> None:
        self._excerpts = excerpts

    def hits(self, count: int) -> list[Hit]:
        """A hit in a margin is left to the block that it is in, which sees all of its context."""
        return merged(
            Hit(hit.kind, offset + hit.start, offset + hit.end, hit.value, hit.sure)
            for offset, start, end, reading in self._excerpts
            for hit in reading.hits(count)
            if start < offset + hit.end and offset + hit.start < end
        )


class _Memory:
    """Recent readings by their text: every turn of a conversation brings the same history again."""

    def __init__(self) -> None:
        self._readings: dict[str, _Reading | None] = {}
        self._size = 0

    def reading(self, text: str, fired: set[int] | None = None) -> _Reading | None:
        if text in (readings := self._readings):
            return readings[text]
        fired = fired or _fired(text)
        new = _Reading(text, fired) if fired else None
        if len(text) <= _REMEMBERED // 16:
            if self._size > _REMEMBERED:
                self.clear()
            # A short text costs more in objects than in characters.
            self._size += len(text) + 256
            self._readings[text] = new
        return new

    def clear(self) -> None:
        self._readings, self._size = {}, 0


memory = _Memory()
_last: tuple[str, _Reading | _Excerpts | None] = ("", None)


def reading(text: str) -> _Reading | _Excerpts | None:
    """None for a text that triggers nothing. Stages ask about the same text in turn, and share the work."""
    global _last
    last = _last
    if last[0] is not text:
        read: _Reading | _Excerpts | None
        if len(text) <= _SHORT:
            # Keys and ids come again and again. Anything longer is ruled out as quickly by a scan.
            read = memory.reading(text)
        elif len(text) <= _LONG:
            fired = triggered(text.encode("utf-8", "surrogatepass"))
            read = memory.reading(text, fired) if fired else None
        else:
            read = _in_blocks(text)
        _last = last = (text, read)
    return last[1]


def _in_blocks(text: str) -> _Reading | _Excerpts | None:
    excerpts = []
    start = offset = 0
    while start < len(text):
        # Each margin ends at a break too, so no word is ever cut.
        last_words = _break(text, start + _BLOCK - 2 * _MARGIN)
        end = _break(text, last_words + _MARGIN)
        excerpt = text[offset : _break(text, end + _MARGIN)]
        if (fired := _fired(excerpt)) and (read := memory.reading(excerpt, fired)):
            if read.goes_on():
                return memory.reading(text)
            excerpts.append(_Excerpt(offset, start, end, read))
        start, offset = end, last_words
    return _Excerpts(excerpts) if excerpts else None


def _break(text: str, place: int) -> int:
    found = _BREAK(text, place)
    return found.end() if found else len(text)


def secrets(text: str) -> list[Hit]:
    return read.hits(len(_SECRET)) if (read := reading(text)) else []


def personal(text: str) -> list[Hit]:
    """Leaves out what is part of a secret, such as the digits in a token."""
    return [hit for hit in everything(text) if hit.kind in PERSONAL]


def everything(text: str) -> list[Hit]:
    return read.hits(len(DETECTORS)) if (read := reading(text)) else []


def _fired(text: str) -> set[int]:
    return triggered(text.encode("utf-8", "surrogatepass"))
