"""The numbers in one piece of evidence that an agent might calculate with."""

from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from sidecar.text.figures import Figure, figures

LARGEST = 1e13
"""Past this, a float no longer holds the cents."""
_LONGEST_JSON = 100_000
_LONGEST_PROSE = 8_000
_LONGEST_REMEMBERED = 600


class Operands(NamedTuple):
    """The numbers of one piece of evidence, sorted by the part that they could play in a sum."""

    amounts: list[float]
    rates: list[float]
    """Percentages, as shares of one."""
    columns: list[list[float]]
    """The values of one field over a list of records, such as the prices of an order's items."""
    lengths: list[tuple[str, int]]
    """Each list's key, and how many entries it has."""
    in_cents: list[float]
    """What the whole amounts of money come to if they count cents, as payment services' do."""


def operands(text: str) -> Operands:
    """Long prose gives those of its start. Among all its numbers, any result would be a coincidence."""
    found = Operands([], [], [], [], [])
    if text.lstrip().startswith(("{", "[")) and len(text) <= _LONGEST_JSON:
        try:
            _walk(from_json(text), "", found)
        except ValueError:
            pass
        else:
            return found
    for line in text[:_LONGEST_PROSE].split("\n"):
        stated = (_remembered if len(line) <= _LONGEST_REMEMBERED else _of_line)(line)
        found.amounts.extend(stated.amounts)
        found.rates.extend(stated.rates)
    return found


def operands_among(stated: list[Figure]) -> Operands:
    numbers = [(figure.unit, value) for figure in stated if (value := size(figure))]
    amounts = [value for unit, value in numbers if unit != "percent"]
    return Operands(amounts, [value / 100 for unit, value in numbers if unit == "percent"], [], [], [])


def size(figure: Figure) -> float | None:
    """A number's value in its first reading. None for other figures, and for digits too long to be a quantity."""
    if figure.kind != "number" or not figure.values[0].replace(".", "", 1).isdigit():
        return None
    if figure.unit is None and figure.text.isdigit() and len(figure.text) > 6:
        return None
    value = float(figure.values[0])
    return value if value < LARGEST else None


def _of_line(line: str) -> Operands:
    return operands_among(figures(line))


_remembered = lru_cache(maxsize=1024)(_of_line)


@lru_cache(maxsize=1024)
def _counts_cents(key: str) -> bool:
    return key.lower().endswith(("cents", "pence", "minor")) or key.startswith(("amount", "unit_amount"))


def _walk(value: Any, key: str, found: Operands) -> dict[str, float]:
    """Collects what is in a JSON value, and returns its own numbers by their paths."""
    if isinstance(value, dict):
        own: dict[str, float] = {}
        for name, item in value.items():
            # Most values are plain strings. One with a point may be an amount, as in "12.50".
            if not isinstance(item, str) or "." in item:
                for path, number in _walk(item, name, found).items():
                    own[f"{name}/{path}"] = number
        return own
    if isinstance(value, list):
        columns = defaultdict(list)
        for item in value:
            for path, number in _walk(item, key, found).items():
                columns[path].append(number)
        found.columns.extend(columns.values())
        found.lengths.append((key, len(value)))
        return {}
    if isinstance(value, str):
        digits = value.lstrip("$€£-")
        value = float(digits) if digits.replace(".", "", 1).isdecimal() and "." in digits else None
    if isinstance(value, bool) or value is None or not 0 < abs(value) < LARGEST:
        return {}
    found.amounts.append(abs(value))
    if isinstance(value, int) and _counts_cents(key):
        found.in_cents.append(abs(value) / 100)
    if any(word in key.lower() for word in ("rate", "percent", "pct")):
        found.rates.append(abs(value) if abs(value) < 1 else abs(value) / 100)
    return {"": abs(value)}
