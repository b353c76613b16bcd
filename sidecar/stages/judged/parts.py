"""Dividing text that is too long for a judge, so that all of it is read."""

import math
import re
from collections.abc import Collection, Mapping
from itertools import product

from sidecar.errors import CheckError
from sidecar.judge.request import MAX_PARTS

MIN_PIECE = 128
_HEADING = "(part {} of {})\n"
_HEADING_SIZE = len(_HEADING.format(MAX_PARTS, MAX_PARTS))

# Best first. A space between digits is no break: half a card number would escape a judge's `mask`.
_BREAKS = [re.compile(pattern) for pattern in (r"\n", r"[.!?] |[。！？]", r"(?<![\d)]) |[,;，]")]


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


class TooManyParts(CheckError):
    """The text is so long that reading it in parts would take too many calls."""

    def __init__(self) -> None:
        super().__init__(
            f"The text does not fit the judge's context in {MAX_PARTS} parts. "
            "Use a judge with a longer context, or set its context_tokens.",
            "too_long",
        )


def split(text: str, limit: int) -> list[str]:
    """Pieces of at most `limit` bytes. They overlap a little, so that a sentence at a break is seen whole."""
    if size(text) <= limit:
        return [text]
    if limit < MIN_PIECE:
        raise TooManyParts
    pieces: list[str] = []
    start = 0
    while len(pieces) < MAX_PARTS:
        fitting = len(text[start : start + limit].encode(errors="replace")[:limit].decode(errors="ignore"))
        if start + fitting == len(text):
            return [*pieces, text[start:]]
        end = max(_breaks(text, start + fitting * 3 // 4, start + fitting), default=start + fitting)
        pieces.append(text[start:end])
        start = min(_breaks(text, end - fitting // 10, end - 1), default=end)
    raise TooManyParts


def divide(fields: Mapping[str, str], room: int, whole: Collection[str] = ()) -> list[dict[str, str]]:
    """Sets of fields that each fit `room`, in which each piece of a field meets each piece of the others."""
    sizes = {name: size(text) for name, text in fields.items()}
    if sum(sizes.values()) <= room:
        return [dict(fields)]
    pieces = {name: [text] for name, text in fields.items()}
    room -= sum(sizes.pop(name, 0) for name in whole)
    if room <= 0:
        raise TooManyParts
    for index, name in enumerate(sorted(sizes, key=sizes.__getitem__)):
        share = room // (len(sizes) - index)
        if sizes[name] > share:
            cut = split(fields[name], share - _HEADING_SIZE)
            pieces[name] = [_HEADING.format(n, len(cut)) + piece for n, piece in enumerate(cut, 1)]
        room -= min(sizes[name], share)
    if math.prod(map(len, pieces.values())) > MAX_PARTS:
        raise TooManyParts
    return [dict(zip(pieces, texts, strict=True)) for texts in product(*pieces.values())]


def _breaks(text: str, start: int, end: int) -> list[int]:
    for pattern in _BREAKS:
        if found := [match.end() for match in pattern.finditer(text, start, end)]:
            return found
    return []
