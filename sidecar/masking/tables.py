"""Credentials in a column whose heading is a label: in Markdown, CSV, a terminal, HTML or an SQL `INSERT`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sidecar.masking.hits import Hit, compiled
from sidecar.masking.labels import Kind, Label, labels
from sidecar.masking.shapes import credential, is_code

_Row = list[tuple[int, int]]

# What stands between two cells, the surest first.
_SEPARATORS = (r"[|│]", r"\t", r",(?! )", r";(?! )", r"  +", r", ")
_RULE = r"[\s|+:=│─┼├┤-]+"
_MARKUP = " \t\r*`\"'"
_CELL_ENDS = r"""(?: \(\w{1,16}\))?[*`"']*+(?: ?[|│\t\r\n]|[,;][^ ]|  )"""
_INSERT = r"(?:INTO|into|Into) [^\s(]{1,128}+\s*+\(([^()]{1,2000}+)\)\s*+(?i:values)"
_LONGEST_HEADING = 48


class _Heading(NamedTuple):
    end: int
    separator: str
    width: int
    columns: dict[int, Kind]


def in_columns(text: str, found: Sequence[Label]) -> Iterator[Hit]:
    """`found` are the labels in the text."""
    yield from _in_lines(text, found)
    if "</" in text:
        yield from _in_html(text)
    yield from _in_inserts(text)


def has_heading(text: str) -> bool:
    """Whether a table with a column of credentials may begin in the text."""
    return (
        compiled(r"(?i)</t[hd]>").search(text) is not None
        or any(
            _columns(text, _cells(text, *insert.span(1), ",")) for insert in compiled(_INSERT).finditer(text)
        )
        or any(_headings(text, list(labels(text))))
    )


def _headings(text: str, found: Sequence[Label]) -> Iterator[_Heading]:
    end = 0
    for label in found:
        if label.start < end or not compiled(_CELL_ENDS).match(text, label.end):
            continue
        start, end = text.rfind("\n", 0, label.start) + 1, text.find("\n", label.end)
        if end < 0:
            return
        if separator := next((each for each in _SEPARATORS if compiled(each).search(text, start, end)), None):
            cells = _cells(text, start, end, separator)
            # One name on a line, with a comma after it, is an item of a list.
            is_row = separator == _SEPARATORS[0] or sum(bool(text[a:b].strip()) for a, b in cells) > 1
            if is_row and (columns := _columns(text, cells)):
                yield _Heading(end, separator, len(cells), columns)


def _in_lines(text: str, found: Sequence[Label]) -> Iterator[Hit]:
    position = 0
    for heading in _headings(text, found):
        if heading.end <= position:
            continue
        for line in compiled(r"\n([^\n]*)").finditer(text, heading.end):
            if not compiled(_RULE).fullmatch(line[1]):
                row = _cells(text, *line.span(1), heading.separator)
                if len(row) != heading.width:
                    break
                yield from _hits(text, row, heading.columns)
            position = line.end()


def _in_html(text: str) -> Iterator[Hit]:
    columns: dict[int, Kind] = {}
    row: _Row = []
    for part in compiled(r"(?i)<t[hd]\b[^<>]*+>(?:<\w+>)*+([^<]*+)|</(tr|table)>").finditer(text):
        if not part[2]:
            row.append(part.span(1))
            continue
        yield from _hits(text, row, columns)
        columns, row = (columns or _columns(text, row)) if part[2].lower() == "tr" else {}, []


def _in_inserts(text: str) -> Iterator[Hit]:
    for insert in compiled(_INSERT).finditer(text):
        columns = _columns(text, _cells(text, *insert.span(1), ","))
        position = insert.end()
        while columns and (
            row := compiled(r"[\s,]*+\(((?:'[^']*+'|\([^()]*+\)|[^'()])*+)\)").match(text, position)
        ):
            yield from _hits(text, _cells(text, *row.span(1), ","), columns)
            position = row.end()


def _cells(text: str, start: int, end: int, separator: str) -> _Row:
    cells = []
    for part in compiled(rf""""[^"\n]{{0,512}}+"|(?<!\w)'[^'\n]{{0,512}}+'|({separator})""").finditer(
        text, start, end
    ):
        if part[1]:
            cells.append((start, part.start()))
            start = part.end()
    return [*cells, (start, end)]


def _columns(text: str, heading: _Row) -> dict[int, Kind]:
    """The columns whose heading is a few words that end with a label."""
    columns: dict[int, Kind] = {}
    for index, (start, end) in enumerate(heading):
        name = text[start:end].partition(" (")[0].strip(_MARKUP + "\n")
        if len(name) <= _LONGEST_HEADING and name.count(" ") < 4 and not compiled(r"[=:(.]").search(name):
            columns.update((index, label.kind) for label in labels(name) if label.end == len(name))
    return columns


def _hits(text: str, row: _Row, columns: dict[int, Kind]) -> Iterator[Hit]:
    for index, kind in columns.items():
        if index < len(row):
            cell = text[slice(*row[index])]
            value = cell.strip(_MARKUP + "\n")
            if not is_code(value) and (hit := credential(kind, value, row[index][0] + cell.find(value))):
                yield hit
