"""Reads a tool's result or a source as records: JSON objects, or blocks of `name: value` lines."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from sidecar.masking.hits import compiled

# A field whose name has any other word, such as `manager_email` or `courier.phone`, may be someone else's.
_ABOUT_THE_HOLDER = frozenset(
    """
    user customer client member account profile patient guest holder owner subscriber buyer data result results
    record details info attributes properties fields contact contacts billing shipping delivery primary secondary
    default alternate alt backup recovery preferred registered verified personal home work current on file
    id ids no number numbers value username login name first last given family full middle surname firstname
    lastname email emails e mail address addresses address1 address2 street line1 line2 phone phones telephone
    tel mobile cell fax ip zip postcode postal code dob birth date of order booking reservation confirmation
    reference loyalty membership
    """.split()  # noqa: SIM905
)
_FIELD = r"[ \t*-]*+([A-Za-z][\w -]{0,40}+)\**+[:=]\**+ *+([^\n,;|]{1,200}+)"

Record = list[tuple[frozenset[str], str]]
"""The fields that describe one holder: the words of each one's name, and its value in lower case."""


def words(name: str) -> frozenset[str]:
    """The words of `customerEmail`, `customer_email` or `Customer email`."""
    return frozenset(word.lower() for word in compiled(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+").findall(name))


def records(text: str) -> tuple[Record, list[Record]]:
    """The record that the text is as a whole, which may be empty, and the others that it holds."""
    others: list[Record] = []
    try:
        value = from_json(text)
    except ValueError:
        others = [block for part in compiled(r"\n\s*\n").split(text) for block in _blocks(part)]
        return (others[0], []) if len(others) == 1 else ([], others)
    return list(_fields(value, frozenset(), others)), others


def _fields(value: Any, name: frozenset[str], others: list[Record]) -> Iterator[tuple[frozenset[str], str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            if (said := words(key)) and said <= _ABOUT_THE_HOLDER:
                yield from _fields(item, said | (name & {"name"}), others)
            elif isinstance(item, dict | list):
                others.append(list(_fields(item, frozenset(), others)))
    elif isinstance(value, list):
        for item in value:
            # Several objects side by side are several people.
            if len(value) > 1 and isinstance(item, dict | list):
                others.append(list(_fields(item, frozenset(), others)))
            else:
                yield from _fields(item, name, others)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        yield name, str(value).strip().casefold()


def _blocks(text: str) -> Iterator[Record]:
    """A field that comes a second time begins the next record."""
    block: dict[frozenset[str], str] = {}
    for part in compiled(r"[\n,;|]").split(text):
        if (field := compiled(_FIELD).match(part)) and (name := words(field[1])) <= _ABOUT_THE_HOLDER:
            if name in block:
                yield list(block.items())
                block = {}
            block[name] = field[2].strip(" \r.\"'").casefold()
    if block:
        yield list(block.items())
