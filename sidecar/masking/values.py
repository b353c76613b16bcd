"""Finds and replaces hits anywhere in a JSON value: in strings, numbers and keys."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, repeat
from typing import Any

from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

from sidecar.events import Finding
from sidecar.events.reading import pointer
from sidecar.masking import scan
from sidecar.masking.hits import Finder, Hit
from sidecar.masking.labels import labels

Replace = Callable[[Hit], str]
Label = str | list[str]
"""What says what a value is: its key, or for the rows of a table the headings."""


class _Command(str):
    """The words before one argument of a command that is given as a list."""


_LABEL_LENGTH = 40
_COMMAND_LENGTH = 240
_OPTION = re.compile(r"--?[A-Za-z]").match
_HEADINGS = ("columns", "headers", "header", "fields")
_ROWS = ("rows", "data", "values")
# These keys say nothing of their value, so the key above them stays its label: {"phone": {"number": ...}}.
_NEUTRAL_KEYS = frozenset({"number", "value", "values", "primary", "secondary", "home", "work"})
_NAMING_KEYS = ("name", "Name", "key", "Key")


def is_clean(value: Any) -> bool:
    """True if one pass over the whole value rules out every hit. False promises nothing."""
    if type(value) is str:
        return scan.reading(value) is None
    try:
        return not scan.triggered(to_json(value))
    except PydanticSerializationError:
        return False


def has_no_secret(value: Any) -> bool:
    """Like `is_clean`, for secrets alone. Ids and amounts, which most records hold, do not make it false."""
    if type(value) is str:
        return not scan.secrets(value)
    try:
        return not scan.may_hold_secrets(to_json(value))
    except PydanticSerializationError:
        return False


def locate(value: Any, path: str, find: Finder, screen: bool = True) -> Iterator[tuple[Finding, Hit]]:
    """Each hit with its place. One in a number has no offsets. `screen` first asks `is_clean`.

    A pointer spells out keys, so a hit in or beneath a key that must be masked points at the object above.
    """
    return iter(()) if screen and is_clean(value) else _locate(value, path, find, "", True)


def safe_pointer(path: str, keys: Iterable[str | int]) -> str:
    """The pointer through `keys`, stopping short of any that must be masked."""
    for key in keys:
        if isinstance(key, str) and scan.everything(key):
            break
        path = pointer(path, key)
    return path


def rewrite(value: Any, find: Finder, replace: Replace, label: Label = "") -> Any:
    """A copy with each hit replaced. A number that holds one becomes text."""
    if isinstance(value, dict):
        copy: dict[Any, Any] = {}
        for key, item in value.items():
            name = rewrite(key, find, replace)
            # Keys that were different stay different.
            while name != key and (name in copy or name in value):
                name = f"{name}#{len(copy)}"
            copy[name] = rewrite(item, find, replace, _label(key, value, label))
        return copy
    if isinstance(value, list | tuple):
        return [rewrite(item, find, replace, its) for item, its in _items(value, label)]
    if value is None or isinstance(value, bool):
        return value
    if not isinstance(value, str | int | float):
        return rewrite(as_json_value(value), find, replace, label)
    text = _text(value)
    hits = _hits(text, find, label)
    if not hits:
        return value
    parts: list[str] = []
    position = 0
    for hit in hits:
        parts += (text[position : hit.start], replace(hit))
        position = hit.end
    return "".join(parts) + text[position:]


def _locate(value: Any, path: str, find: Finder, label: Label, exact: bool) -> Iterator[tuple[Finding, Hit]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _locate(key, path, find, "", False)
            named = exact and not scan.everything(str(key))
            yield from _locate(
                item, pointer(path, key) if named else path, find, _label(key, value, label), named
            )
    elif isinstance(value, list | tuple):
        for index, (item, its) in enumerate(_items(value, label)):
            yield from _locate(item, f"{path}/{index}" if exact else path, find, its, exact)
    elif isinstance(value, str | int | float):
        for hit in _hits(_text(value), find, label):
            if exact and isinstance(value, str):
                yield Finding(kind=hit.kind, path=path, start=hit.start, end=hit.end), hit
            else:
                yield Finding(kind=hit.kind, path=path), hit
    elif value is not None:
        yield from _locate(as_json_value(value), path, find, label, exact)


def _hits(text: str, find: Finder, label: Label) -> Sequence[Hit]:
    """Reads a value after its key, which may be all that says what it is: {"ssn": "536904399"}."""
    if not label or not isinstance(label, str):
        return find(text)
    # Three quotes, so that one inside the value does not end it.
    before = label if isinstance(label, _Command) else f'{label}: """'
    shift = len(before)
    return [
        Hit(hit.kind, max(hit.start - shift, 0), hit.end - shift, hit.value, hit.sure)
        for hit in find(before + text)
        if hit.end > shift
    ]


def _items(items: Sequence[Any], label: Label) -> Iterable[tuple[Any, Label]]:
    """Each item of a list with its label: a column's heading, the start of a command, or the list's own."""
    its: Iterable[Label] = repeat(label)
    if isinstance(label, list):
        if items and not isinstance(items[0], list | tuple):
            its = chain((name[-_LABEL_LENGTH:] for name in label), repeat(""))
    elif len(items) > 1 and (inner := _labels_within(items, label)) and not _names_a_credential(label):
        its = inner
    return zip(items, its, strict=False)


def _labels_within(items: Sequence[Any], label: str) -> Iterable[Label] | None:
    if _is_heading(items[0]):
        return chain([label], repeat(list(items[0])))
    if not _is_row_of_text(items):
        return None
    if any(map(_OPTION, items[1:])):
        said = accumulate(items, lambda before, item: f"{before}{item} "[-_COMMAND_LENGTH:], initial="")
        return (
            _Command(before) if _OPTION(previous) or _OPTION(item) else label
            for item, previous, before in zip(items, ("", *items), said, strict=False)
        )
    return None


def _is_heading(row: Any) -> bool:
    return _is_row_of_text(row) and any(_names_a_credential(name[-_LABEL_LENGTH:]) for name in row)


def _names_a_credential(name: str) -> bool:
    return any(labels(name))


def _is_row_of_text(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) > 1 and all(type(item) is str for item in value)


def _label(key: Any, beside: dict[Any, Any], above: Label) -> Label:
    if key in _ROWS and (heading := next(filter(_is_heading, map(beside.get, _HEADINGS)), None)):
        return list(heading)
    if not isinstance(above, str):
        above = ""
    if above.lower().endswith(("cookie", "cookies")) and key not in ("value", "Value"):
        return f"cookie {str(key)[-_LABEL_LENGTH:]}"
    if key in ("value", "Value"):
        # Environments, headers and tags come as pairs: {"name": "API_KEY", "value": ...}.
        name = next((beside[each] for each in _NAMING_KEYS if isinstance(beside.get(each), str)), None)
        if name:
            return f"{above} {name}"[-_LABEL_LENGTH:]
    return above if above and key in _NEUTRAL_KEYS else str(key)[-_LABEL_LENGTH:]


def _text(value: str | int | float) -> str:
    if isinstance(value, str):
        return value
    # A spreadsheet or a data frame turns a card number into a float.
    return str(int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e19 else value)


def as_json_value(value: Any) -> Any:
    """In the library, an output may be any object: a model, a dataclass, bytes."""
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    return to_jsonable_python(value, fallback=str)
