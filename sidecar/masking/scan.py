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
_last: tuple[str, set[int]] = ("", set())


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


def candidates(text: str) -> set[int]:
    """As `triggered`. Stages ask about the same text one after another, and share one pass."""
    global _last
    last = _last
    if last[0] is text:
        return last[1]
    fired = triggered(text.encode("utf-8", "surrogatepass"))
    _last = (text, fired)
    return fired


def secrets(text: str) -> list[Hit]:
    return _find(text, len(_SECRET)) if candidates(text) else []


def personal(text: str) -> list[Hit]:
    """Leaves out what is part of a secret, such as the digits in a token."""
    return [hit for hit in everything(text) if hit.kind in PERSONAL]


def everything(text: str) -> list[Hit]:
    return _find(text, len(DETECTORS)) if candidates(text) else []


def _find(text: str, count: int) -> list[Hit]:
    """What the first `count` detectors find."""
    fired = candidates(text)
    if _FOLD not in fired:
        if not any(number < count for number in fired):
            return []
        if "\\" not in text:
            return merged(_run(text, fired, count))
    folded = folding.Folded(text)
    if folded.text == text:
        return merged(_run(text, fired, count))
    hits = []
    for hit in _run(folded.text, triggered(folded.text.encode("utf-8", "surrogatepass")), count):
        hits.append(Hit(hit.kind, *folded.span(hit.start, hit.end), hit.value, hit.sure))
    # What looks like an escape in a password may be the password.
    return merged(hits + _run(text, fired, len(_SECRET)))


def _run(text: str, fired: set[int], count: int) -> list[Hit]:
    return [hit for number in sorted(fired) if number < count for hit in DETECTORS[number].find(text)]
