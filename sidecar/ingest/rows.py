"""The rows of a file, one at a time: lines of JSON, the items of an array, one object, or a table's rows."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple

from sidecar.errors import InputError
from sidecar.ingest import tables
from sidecar.ingest.values import parse

TABLES = (".csv", ".tsv")

_CHUNK = 1 << 20
_SPACE = re.compile(r"[\s\ufeff]*")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_BLANK = " \t\r\n\0\ufeff\xa0\x1a"
_STARTS_ARRAY = re.compile(r'\[\s*(?:[{\["\]]|$)')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_LONGEST_TOKEN = 16


class UnknownShapeError(InputError):
    """A good file, of no format that we read."""


class Row(NamedTuple):
    """`value` is an InputError for a row that cannot be read. `array` counts the arrays up to this row's."""

    place: str
    value: Any
    array: int = 0


def rows(stream: io.BufferedReader, limit: int, name: str = "") -> Iterator[Row]:
    """Memory is bounded by the longest row, which may have `limit` characters."""
    encoding = json.detect_encoding(stream.peek(4)[:4])
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    try:
        blank, start = 0, text.readline(_CHUNK)
        while start and not start.strip(_BLANK):
            blank, start = blank + 1, text.readline(_CHUNK)
        if _STARTS_ARRAY.match(start.lstrip(_BLANK)):
            yield from _Arrays(text, start, limit).rows()
        else:
            yield from _table_or_lines(_lines(text, start, limit), blank, limit, name)
    except UnicodeError:
        raise InputError(f"not {encoding.upper()} text throughout") from None


def _table_or_lines(lines: Iterator[str | None], before: int, limit: int, name: str) -> Iterator[Row]:
    head: list[str | None] = []
    for line in lines:
        head.append(line)
        if line is None or line.lstrip(_BLANK).startswith("{") or len(head) > tables.HEADER_WITHIN:
            break
        if header := tables.find_header(line):
            for number, value in tables.table_rows(header, _whole(lines, limit), before + len(head), limit):
                yield Row(f"line {number}", value)
            return
    if head and name.lower().endswith(TABLES) and not (head[0] or "{").lstrip(_BLANK).startswith("{"):
        raise UnknownShapeError(tables.NO_HEADER)
    yield from _line_rows(chain(head, lines), before, limit)


def _whole(lines: Iterator[str | None], limit: int) -> Iterator[str]:
    """Past a line that was not read, there is no telling where a table's next row begins."""
    for line in lines:
        if line is None:
            raise InputError(f"{_too_long(limit)}; the rest of the table was not read")
        yield line


def _too_long(limit: int) -> InputError:
    return InputError(f"longer than the {limit:,} characters of ingest.max_row_chars")


def _lines(text: IO[str], start: str, limit: int) -> Iterator[str | None]:
    """None stands for a line past the limit, which is never held whole."""
    line = start if start.endswith("\n") else start + text.readline(limit)
    while line:
        if len(line) <= limit:
            yield line
        else:
            while line and not line.endswith("\n"):
                line = text.readline(_CHUNK)
            yield None
        line = text.readline(limit + 1)


def _line_rows(lines: Iterator[str | None], before: int, limit: int) -> Iterator[Row]:
    """An indented object runs on until the next line that starts an object."""
    held = io.StringIO()
    began = 0
    for number, line in enumerate(lines, before + 1):
        if began:
            if line is not None and not line.startswith(("{", "\ufeff")):
                if held.tell() <= limit:
                    held.write(line)
                continue
            yield _held_row(began, held, limit)
            began, held = 0, io.StringIO()
        if line is None:
            yield Row(f"line {number}", _too_long(limit))
        elif body := line.strip(_BLANK):
            try:
                value = parse(body.removesuffix(","))
            except InputError as error:
                if body.startswith("{") and body.endswith(("{", "[", ",")):
                    began = number
                    held.write(line.lstrip(_BLANK))
                    continue
                value = error
            yield Row(f"line {number}", value)
    if began:
        yield _held_row(began, held, limit)


def _held_row(number: int, held: io.StringIO, limit: int) -> Row:
    if held.tell() > limit:
        return Row(f"line {number}", _too_long(limit))
    try:
        return Row(f"line {number}", parse(held.getvalue().rstrip(_BLANK).removesuffix(",")))
    except InputError as error:
        return Row(f"the object at line {number}", error)


class _Arrays:
    """Reads items with the standard decoder over a sliding buffer.

    A streaming parser such as ijson cannot limit one item's size, and stops for good at one bad byte.
    """

    def __init__(self, text: IO[str], start: str, limit: int) -> None:
        self._text, self._buffer, self._at, self._limit = text, start, 0, limit
        self._decode = json.JSONDecoder().raw_decode

    def rows(self) -> Iterator[Row]:
        item = array = 0
        try:
            while mark := self._next(_SPACE):
                if mark != "[":
                    raise InputError("not valid JSON: there is text after the array")
                self._at += 1
                array += 1
                while self._next(_BETWEEN_ITEMS) != "]":
                    yield Row(f"item {item + 1}", self._item(), array)
                    item += 1
                self._at += 1
        except InputError as error:
            yield Row(f"item {item + 1} and all after it", error, array)

    def _more(self) -> bool:
        # Doubling keeps the retries on one long item linear.
        left = self._buffer[self._at :]
        more = self._text.read(max(_CHUNK, min(len(left), self._limit + 1 - len(left))))
        self._buffer, self._at = left + more, 0
        return bool(more)

    def _next(self, gap: re.Pattern[str]) -> str:
        while True:
            found = gap.match(self._buffer, self._at)
            self._at = found.end() if found else self._at
            if self._at < len(self._buffer) or not self._more():
                return self._buffer[self._at : self._at + 1]

    def _item(self) -> Any:
        while True:
            try:
                value, end = self._decode(self._buffer, self._at)
                break
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _LONGEST_TOKEN
                if not cut:
                    raise InputError(f"not valid JSON: {error.msg.removesuffix(' at').lower()}") from None
            except (ValueError, RecursionError):
                raise InputError("nested too deeply, or holds a number of thousands of digits") from None
            if len(self._buffer) - self._at > self._limit:
                raise _too_long(self._limit)
            if not self._more():
                raise InputError("the file is cut off before the array ends")
        source, self._at = self._buffer[self._at : end], end
        if len(source) > self._limit:
            return _too_long(self._limit)
        try:
            # This decoder lets surrogates through, and no writer downstream can encode them.
            if not source.isascii():
                source.encode()
            return parse(source) if _SURROGATE.search(source) else value
        except UnicodeError:
            return InputError("not UTF-8 text")
        except InputError as error:
            return error
