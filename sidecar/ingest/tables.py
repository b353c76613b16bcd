"""The rows of a CSV or TSV file, as spreadsheets, databases and pandas save them."""

import ast
import csv
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args

from pydantic_core import to_json

from sidecar.errors import InputError
from sidecar.ingest.settings import EventField
from sidecar.ingest.values import parse

HEADER_WITHIN = 20
"""How many lines may come before the header, for a title or notes."""
NO_HEADER = (
    "no header row names the answer's column: it needs `output`, or `response` or `answer` beside a "
    "question's column, or `role` and `content`"
)

_ANSWERS = {"output", "actual_output", "actualoutput", "tool_calls", "candidates", "messages", "turns"}
_QUESTIONS = {"input", "user_input", "question"}
_STRUCTURED = {
    "metadata",
    "tool_calls",
    "tools",
    "candidates",
    "logprobs",
    "messages",
    "turns",
    "tools_called",
}
_PASSAGES = {"sources", "retrieved_contexts", "contexts", "retrieval_context", "context"}
# A column headed "End" mostly holds a time.
_KNOWN = {
    *get_args(EventField), *_ANSWERS, *_QUESTIONS, *_STRUCTURED, *_PASSAGES, "response", "answer", "role",
    "content", "conversation_id", "session_id", "thread_id", "tool_call_id", "timestamp", "created_at",
} - {"end"}  # fmt: skip
_TOTAL = re.compile(r"(grand )?(total|sum|summe|gesamt|average|mean)s?:?", re.IGNORECASE)
_METADATA = re.compile(r"^metadata\.", re.IGNORECASE)
# NumPy writes no commas between an array's strings, which Python would join into one.
_STRING = re.compile(r"""('(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?)(\s++(?=['"]))?""", re.DOTALL)
_FIGURE = re.compile(r"[\d\s.,%-]*")
_UNDECODED = re.compile("[\udc80-\udcff]")
_BLANK = " \t\n\0\ufeff\xa0\x1a"


class Header(NamedTuple):
    """The row that names a table's columns."""

    delimiter: str
    columns: list[str]


def find_header(line: str) -> Header | None:
    """The line as a header, if it names an answer's column. The delimiter is the one that gives most names."""
    if len(line) > csv.field_size_limit():
        return None
    found = [Header(mark, _columns(_cells(line, mark))) for mark in "\t,;|"]
    best = max(found, key=lambda header: len(_KNOWN.intersection(header.columns)))
    names = set(best.columns)
    answers = names & _ANSWERS or (names & _QUESTIONS and names & {"response", "answer"})
    return best if answers or names >= {"role", "content"} else None


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.lstrip("\ufeff")], delimiter=delimiter, skipinitialspace=True), [])


def _columns(cells: list[str]) -> list[str]:
    """Known names in any case and spacing. Others, such as a column of labels, stay as they are written."""
    names = [cell.strip(_BLANK) for cell in cells]
    plain = [re.sub(r"[\s-]+", "_", name.lower()) for name in names]
    return [
        known if known in _KNOWN else _METADATA.sub("metadata.", name)
        for name, known in zip(names, plain, strict=True)
    ]


def table_rows(header: Header, lines: Iterable[str], before: int, limit: int) -> Iterator[tuple[int, Any]]:
    """Each row's first line, and its fields or an InputError. `before` lines came before `lines`."""
    named = [name for name in header.columns if name in _KNOWN]
    if twice := next((name for name in named if named.count(name) > 1), None):
        yield before, InputError(f"two columns are named `{twice}`")
        return
    reader = csv.reader(
        lines, delimiter=header.delimiter, skipinitialspace=header.delimiter != "\t", strict=True
    )
    while True:
        number = before + reader.line_num + 1
        try:
            cells = _next_row(reader, limit)
            if cells is None:
                return
            if any(cell.strip(_BLANK) for cell in cells) and not _repeats(header, cells):
                yield number, _fields(header.columns, cells)
        except InputError as error:
            yield number, error


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined have their header again."""
    return len(cells[0]) <= len(header.columns[0]) + 8 and _columns(cells) == header.columns


def _next_row(reader: Iterator[list[str]], limit: int) -> list[str] | None:
    # The limit belongs to the whole process, which may be someone else's.
    usual = csv.field_size_limit(limit)
    try:
        return next(reader, None)
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"a cell is longer than the {limit:,} characters of ingest.max_row_chars"
            ) from None
        raise InputError(
            'a quoted cell is not closed, or holds a quotation mark that is not doubled ("")'
        ) from None
    finally:
        csv.field_size_limit(usual)


def _fields(columns: list[str], cells: list[str]) -> dict[str, Any]:
    if any(not cell.isascii() and _UNDECODED.search(cell) for cell in cells):
        raise InputError('not UTF-8 text: save the file as "CSV UTF-8"')
    unnamed = [cell for name, cell in zip(columns[1:], cells[1:], strict=False) if not name]
    if any(cell.strip(_BLANK) for cell in (*unnamed, *cells[len(columns) :])):
        raise InputError("more cells than the header has names: a cell that holds the delimiter needs quotes")
    if _TOTAL.fullmatch(cells[0]) and all(_FIGURE.fullmatch(cell) for cell in cells[1:]) and "" in cells:
        raise InputError("a row of totals, which is no event: remove it")
    fields: dict[str, Any] = {}
    for name, cell in zip(columns, cells, strict=False):
        if name in ("output", "response", "answer", "actual_output", "content"):
            fields[name] = cell.strip(_BLANK)
        elif name and (text := cell.strip(_BLANK)):
            fields[name] = _value(name, text)
    # An empty cell is a blank answer, unless the row has its content in another column.
    if fields.get("output") == "" and fields.keys() & {"tool_calls", "candidates", "messages"}:
        del fields["output"]
    flat = {name.removeprefix("metadata."): fields[name] for name in fields if name.startswith("metadata.")}
    if flat and isinstance(fields.setdefault("metadata", {}), dict):
        fields["metadata"].update(flat)
    return fields


def _value(name: str, text: str) -> Any:
    if name in _STRUCTURED:
        if (value := _structure(text)) is None:
            raise InputError(f"{name}: the cell is not JSON")
        return value
    # A passage or a question may itself begin with a bracket, or be JSON.
    if name in _PASSAGES or name in _QUESTIONS:
        value = _structure(text)
        if isinstance(value, list) and all(_is_item(name, item) for item in value):
            return value
    return text


def _is_item(name: str, item: Any) -> bool:
    if name in _PASSAGES:
        return isinstance(item, str) or (isinstance(item, dict) and bool(item.keys() & {"text", "context"}))
    return isinstance(item, dict) and bool(item.keys() & {"role", "type", "parts"})


def _structure(text: str) -> Any:
    """JSON, or a Python literal as pandas writes a list. None if it is neither."""
    if not text.startswith(("[", "{")):
        return None
    try:
        return parse(text)
    except InputError:
        pass
    try:
        literal = _STRING.sub(lambda found: f"{found[1]}," if found[2] else found[1], text)
        return parse(to_json(ast.literal_eval(literal)))
    except (InputError, ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
