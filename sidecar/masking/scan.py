"""One Hyperscan pass says which detectors are worth running on a text. On most texts, none is."""

import threading
from functools import cache
from typing import Any

from sidecar.masking import addresses, credentials, folding, keys, numbers
from sidecar.masking.hits import PERSONAL, Hit, merged

_SECRET = (*keys.DETECTORS, *credentials.DETECTORS)
DETECTORS = (*_SECRET, *addresses.DETECTORS, *numbers.DETECTORS)
_FOLD = len(DETECTORS)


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


class _Reading:
    """One text, and what has been worked out about it so far."""

    __slots__ = ("_folded", "_found", "fired", "text")

    def __init__(self, text: str, fired: set[int]) -> None:
        self.text, self.fired = text, fired
        self._found: dict[int, list[Hit]] = {}
        self._folded: tuple[folding.Folded, _Reading] | None = None

    def hits(self, count: int) -> list[Hit]:
        """What the first `count` detectors find."""
        if _FOLD not in self.fired:
            if not any(number < count for number in self.fired):
                return []
            if "\\" not in self.text:
                return merged(self._as_written(count))
        if self._folded is None:
            folded = folding.Folded(self.text)
            self._folded = folded, _Reading(folded.text, _fired(folded.text))
        folded, plain = self._folded
        if plain.text == self.text:
            return merged(self._as_written(count))
        hits = [
            Hit(hit.kind, *folded.span(hit.start, hit.end), hit.value, hit.sure)
            for hit in plain._as_written(count)
        ]
        # What looks like an escape in a password may be the password.
        return merged(hits + self._as_written(len(_SECRET)))

    def _as_written(self, count: int) -> list[Hit]:
        numbers = sorted(number for number in self.fired if number < count)
        for number in numbers:
            if number not in self._found:
                self._found[number] = list(DETECTORS[number].find(self.text))
        return [hit for number in numbers for hit in self._found[number]]


_last: tuple[str, _Reading | None] = ("", None)


def reading(text: str) -> _Reading | None:
    """None for a text that triggers nothing. Stages ask about the same text in turn, and share the work."""
    global _last
    last = _last
    if last[0] is not text:
        fired = _fired(text)
        _last = last = (text, _Reading(text, fired) if fired else None)
    return last[1]


def secrets(text: str) -> list[Hit]:
    return read.hits(len(_SECRET)) if (read := reading(text)) else []


def personal(text: str) -> list[Hit]:
    """Leaves out what is part of a secret, such as the digits in a token."""
    return [hit for hit in everything(text) if hit.kind in PERSONAL]


def everything(text: str) -> list[Hit]:
    return read.hits(len(DETECTORS)) if (read := reading(text)) else []


def _fired(text: str) -> set[int]:
    return triggered(text.encode("utf-8", "surrogatepass"))
