"""One pass over a reply for its phrases and its Markdown."""

import threading
from functools import cache
from typing import Any

import hyperscan

from sidecar.text.phrases import PHRASES

MARKS = ("refusal", "hedging", "apology", "lists", "headings", "code")

_MARKDOWN = {
    "lists": r"(?:^|\n)[ \t]*(?:[-*+]|•|\d\d?[.)])[ \t]+\S",
    "headings": r"(?:^|\n)(?:#{1,6} \S|\*\*[^*\n]+\*\*:?\r?\n)",
    "code": r"```",
}
_threads = threading.local()


def marks(text: str, language: str | None) -> dict[int, int]:
    """The byte at which each kind of mark first ends, by its index in `MARKS`.

    `language` is in `PHRASES`, or None to try them all.
    """
    scanners: dict[Any, Any] = _threads.__dict__
    if language not in scanners:
        # Hyperscan's scratch space serves one thread at a time.
        database = _database(language)
        scanners[language] = database, hyperscan.Scratch(database)
    database, scratch = scanners[language]
    found: dict[int, int] = {}
    database.scan(text.encode(errors="replace"), _note, 0, found, scratch)
    return found


def _note(mark: int, _start: int, end: int, _flags: int, found: dict[int, int]) -> None:
    found[mark] = end


@cache
def _database(language: str | None) -> Any:
    listed = [(MARKS.index(kind), pattern) for kind, pattern in _MARKDOWN.items()]
    for phrases in [PHRASES[language]] if language else PHRASES.values():
        listed += [
            (MARKS.index(kind), each) for kind, patterns in phrases._asdict().items() for each in patterns
        ]
    database = hyperscan.Database()
    database.compile(
        expressions=[pattern.replace("'", "(?:'|’)").encode() for _, pattern in listed],
        ids=[index for index, _ in listed],
        flags=hyperscan.HS_FLAG_CASELESS | hyperscan.HS_FLAG_SINGLEMATCH,
    )
    return database
