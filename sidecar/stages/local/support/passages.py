"""Cuts a source, prose or JSON, into passages that a language model can read."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pydantic_core import from_json

from sidecar.stages.local.support.words import terms
from sidecar.text.known import Known
from sidecar.text.language import language
from sidecar.text.sentences import sentences

LONGEST = 450
_RECORD_LENGTH = 220
_PROSE_LENGTH = 120
_KEY_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_+")
_SWITCHES = {"yes": True, "true": True, "no": False, "false": False, "none": False}


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of a source, short enough for the model, with the terms by which it is found."""

    text: str
    terms: tuple[str, ...]
    structured: bool


@dataclass(frozen=True, slots=True)
class Switch:
    """A field that says yes or no, or is null and so says neither."""

    key: str
    value: bool | None


@dataclass(frozen=True, slots=True)
class Reading:
    """All that is worked out from one source alone, and so can serve every event that repeats it."""

    size: int
    passages: list[Passage]
    switches: list[Switch]
    figures: Known
    language: str | None


def read(source: str) -> Reading:
    try:
        value = from_json(source) if source.lstrip()[:1] in ("{", "[") else source
    except (ValueError, TypeError):
        value = source
    switches: list[Switch] = []
    pieces = _prose(value) if isinstance(value, str) else _structure(value, "", "", switches)
    passages = [Passage(text, tuple(terms(text)), structured) for text, structured in pieces]
    prose = " ".join(islice((passage.text for passage in passages if not passage.structured), 20))
    return Reading(len(source), passages, switches, Known([source]), language(prose))


def _prose(text: str) -> Iterator[tuple[str, bool]]:
    for sentence in sentences(text):
        yield from ((piece, False) for piece in _fitted(sentence.text))


def _fitted(text: str) -> list[str]:
    if len(text) <= LONGEST:
        return [text]
    count = -(-len(text) // (LONGEST - 50))
    return textwrap.wrap(text, len(text) // count + 50, break_on_hyphens=False)


def _structure(value: Any, key: str, owner: str, switches: list[Switch]) -> Iterator[tuple[str, bool]]:
    """An object's short fields stay together, and nested objects name the list item that they belong to.

    Otherwise one record's price could support a claim about another record.
    """
    if isinstance(value, str) and len(value) > _PROSE_LENGTH:
        yield from _prose(value)
    elif _is_short(value):
        yield from _record(", ".join(filter(None, (owner, key))), [spoken(value)])
    elif isinstance(value, list):
        for item in value:
            yield from _structure(item, key, _identity(item) or owner, switches)
    else:
        keys_by_value: dict[str, list[str]] = {}
        nested = []
        for raw, item in value.items():
            name = key_words(raw)
            if not _is_short(item):
                nested.append((name, item))
                continue
            state = _SWITCHES.get(item.lower(), item) if isinstance(item, str) else item
            if state is None or isinstance(state, bool):
                switches.append(Switch(name, state))
            keys_by_value.setdefault(spoken(item), []).append(name)
        fields = [f"{name}: {said}" for said, names in keys_by_value.items() for name in _grouped(names)]
        heading = ", ".join(filter(None, (owner if owner not in fields else "", key)))
        yield from _record(heading, fields)
        for name, item in nested:
            yield from _structure(item, name[:80], owner, switches)


def _grouped(names: list[str]) -> Iterator[str]:
    return (", ".join(names[at : at + 8]) for at in range(0, len(names), 8))


def _is_short(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) <= 12 and all(not isinstance(item, list) and _is_short(item) for item in value)
    return len(value) <= _PROSE_LENGTH if isinstance(value, str) else not isinstance(value, dict)


def key_words(key: str) -> str:
    return _KEY_BREAK.sub(" ", key).strip()


def spoken(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(spoken, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "unknown" if value is None else str(value)


def _identity(item: Any) -> str:
    """A list item's first short field, which is nearly always its id or name."""
    for key, value in item.items() if isinstance(item, dict) else ():
        if isinstance(value, str | int) and not isinstance(value, bool) and len(key) + len(str(value)) <= 80:
            return f"{key_words(key)}: {value}"
    return ""


def _record(heading: str, fields: list[str]) -> Iterator[tuple[str, bool]]:
    lines: list[str] = []
    for item in fields:
        if lines and len(lines[-1]) + len(item) <= _RECORD_LENGTH:
            lines[-1] += f"; {item}"
        else:
            lines.append(item)
    for piece in (piece for line in lines for piece in _fitted(line)):
        yield (f"{heading} - {piece}." if heading else f"{piece}."), True
