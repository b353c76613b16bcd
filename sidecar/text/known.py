"""Whether some evidence holds a figure, however it is spelled there."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from sidecar.text.figures import Figure, address, bare, in_ascii_digits, scan, trimmed, wording
from sidecar.text.layout import with_cells_apart
from sidecar.text.numerals import LOOSE_WORDS, SIGNS, from_digits, plain, words_for

_MOST_QUOTATIONS = 256
_MOST_SEARCHES = 512
_LONGEST_REMEMBERED = 600
_SEPARATORS = b" ,.'()_-"


class Known:
    """The figures in some evidence. Ask with `figure in known`.

    The evidence is cut into pieces that no figure spans. Every spelling of a value leaves a trace, such as
    its digits in order, and only the pieces that hold that trace are read.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        # JSON text spells its line breaks, and `\n12` would read as an id.
        self._text = in_ascii_digits("\n".join(texts)).replace("\\n", "\n")
        self._values: set[str] = set()
        self._searched: set[bytes] = set()
        self._read: set[int] = set()
        self._searches = self._quotations = 0

    def __contains__(self, figure: Figure) -> bool:
        if figure.kind == "quotation":
            # Each is a search through all the evidence. Past a limit, the rest count as not found.
            self._quotations += len(figure.values)
            return self._quotations <= _MOST_QUOTATIONS and all(part in self._words for part in figure.values)
        if any(self._holds(value, _traces(figure, value)) for value in figure.values):
            return True
        if figure.kind == "date":
            # The evidence may give the day in one place and the year in another.
            return any(
                f"!{value[4:]}" in self._values and self._holds(value[:4], _number_traces(value[:4]))
                for value in figure.values
                if value[:4].isdigit()
            )
        parts = figure.text.split(" ")
        if figure.kind == "number" and len(parts) > 1 and all(map(str.isdigit, parts)):
            return all(self._holds(part, _number_traces(part)) for part in parts)
        return False

    def states(self, figure: Figure) -> bool:
        """Whether a number stands in the evidence as a number, and not as part of a date, a time or an id."""
        return any(self._holds(f"={value}", _number_traces(value)) for value in figure.values)

    def _holds(self, value: str, traces: Iterator[str]) -> bool:
        if value in self._values or len(self._read) == len(self._pieces):
            return value in self._values
        for trace in traces:
            if self._searches >= _MOST_SEARCHES or not (wanted := _squeeze(trace)):
                # For an output with this many figures, reading everything once is cheaper.
                for index in range(len(self._pieces)):
                    self._take_in(index)
                return value in self._values
            for index in self._pieces_with(wanted):
                self._take_in(index)
                if value in self._values:
                    return True
        return False

    def _take_in(self, index: int) -> None:
        if index not in self._read:
            self._read.add(index)
            piece = self._pieces[index]
            self._values |= (_remembered if len(piece) <= _LONGEST_REMEMBERED else _values)(piece)

    def _pieces_with(self, trace: bytes) -> Iterator[int]:
        """From the last one back, since a reply mostly speaks of the latest results."""
        if trace in self._searched:
            return
        self._searches += 1
        text = self._squeezed
        end, index = len(text), len(self._pieces) - 1
        while (at := text.rfind(trace, 0, end)) >= 0:
            index -= text.count(b"\n", at, end)
            yield index
            end = text.rfind(b"\n", 0, at) + 1
        self._searched.add(trace)

    @cached_property
    def _lines(self) -> str:
        return with_cells_apart(self._text).replace('"', "\n")

    @cached_property
    def _pieces(self) -> list[str]:
        return self._lines.split("\n")

    @cached_property
    def _squeezed(self) -> bytes:
        return _squeeze(self._lines)

    @cached_property
    def _words(self) -> str:
        return wording(self._text)


def _squeeze(text: str) -> bytes:
    return text.replace("’", "").encode("utf-8", "replace").lower().translate(None, _SEPARATORS)


def _traces(figure: Figure, value: str) -> Iterator[str]:
    """A piece that bears out the value holds at least one of these. The likeliest come first."""
    if figure.kind == "number":
        yield from _number_traces(value)
    elif figure.kind == "link":
        yield value.partition("/")[0]
    elif figure.kind == "date" and value.count("-") == 2:
        year, month, day = value.split("-")
        yield from (year + month, year[2:]) if day == "?" else (month + day, day.lstrip("0"))
    elif figure.kind == "time":
        hour = int(value[:2])
        yield from (value, str(hour % 12 or 12), str(hour), str(hour or 24))
    else:
        yield value


def _number_traces(value: str) -> Iterator[str]:
    digits = value.replace(".", "")
    yield from (digits, digits.strip("0") or "0")
    if len(value) == 4 and value.startswith(("19", "20")):
        yield f"/{value[2:]}"
    if value.isdigit() or value.startswith("0."):
        yield from words_for(value)
        yield from ("dozen", *SIGNS)


def _values(piece: str) -> frozenset[str]:
    """All that a piece bears out. `=` marks a number as such, and `!` a date that has no year."""
    text = piece.lower()
    values: set[str] = set()
    for figure in scan(piece):
        values.update(figure.values, _implied(figure))
    values.update(LOOSE_WORDS[word] for word in LOOSE_WORDS.keys() & re.findall(r"[a-z]+", text))
    # An id or a link may be written with other separators, or with none.
    values.update(map("".join, re.findall(r"(?<![a-z])([a-z]++) (\d++)", text)))
    values.update(re.findall(r"(?<![a-z0-9])(?:[a-z]++\d|\d++[a-z])[a-z0-9]*+", text))
    values.update(map(bare, re.findall(r"(?<!\d)\d++(?:[ ()-]{1,2}+\d{2,}+){1,5}+", text)))
    # A version may be joined to its package, as in "requests-2.32.3".
    values.update(re.findall(r"(?<=[a-z][-@])\d++(?:\.\d++)++", text))
    for link in re.findall(r"(?<![\w.-])[\w-]++(?:\.[\w-]++)++(?:/[^\s<>\"'`\]\\]*+)?", piece):
        values.update((address(trimmed(link)), address(link.partition("/")[0])))
    return frozenset(values)


# Each turn of a conversation brings the same system prompt and results again.
_remembered = lru_cache(maxsize=4096)(_values)


def _implied(figure: Figure) -> Iterator[str]:
    """What else a figure in the evidence bears out: a date its year, a link its site."""
    if figure.kind == "date":
        for value in figure.values:
            if value.count("-") == 2:
                year, month, day = value.split("-")
                yield from (f"?-{month}-{day}", f"{year}-{month}-?", year, day.lstrip("0"))
                if year == "?":
                    yield f"!-{month}-{day}"
    elif figure.kind == "link":
        yield from (figure.values[0].partition("/")[0], figure.values[0].partition("?")[0])
    elif figure.kind == "number":
        yield from (f"={value}" for value in figure.values)
    if figure.kind != "number" or " " in figure.text:
        shape = r"\d+(?:[.,]\d+)*" if figure.kind == "number" else r"\d+(?:\.\d+)?"
        parts = [plain(value) for part in re.findall(shape, figure.text) for value in from_digits(part)[:1]]
        yield from parts
        if figure.kind == "number" and figure.text[-1].isdigit():
            yield from (f"={part}" for part in parts)
