"""How pages write numbers, times and links."""

import json
import re
import time
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from sidecar.review.marking import Display

# Control codes, bidirectional overrides and tag characters: they hide or reorder what a reviewer reads.
_DECEPTIVE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
)
_UNITS = (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1))


def revealed(value: Any) -> Any:
    if type(value) is not str:
        return value
    return _DECEPTIVE.sub(lambda match: f"⟨U+{ord(match[0]):04X}⟩", value)


def verbatim(text: str) -> Markup:
    """Escaped, but not `revealed`: for text that is to be edited and sent back."""
    return Markup.escape(text)


def number(value: float) -> str:
    return f"{value:,.0f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def money(usd: float | None) -> str:
    if usd is None:
        return "no price"
    if usd == 0 or abs(usd) >= 0.1:
        return f"${usd:,.2f}"
    return f"${float(f'{usd:.2g}'):.10f}".rstrip("0")


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    return f"{100 * share:.2g}%" if 0 < share < 0.01 else f"{100 * share:.1f}".removesuffix(".0") + "%"


def milliseconds(value: float) -> str:
    if value >= 1000:
        return f"{value / 1000:.1f} s"
    return f"{value:.0f} ms" if value >= 1 else f"{1000 * value:.0f} µs"


def stamp(moment: datetime | float) -> str:
    return f"{datetime.fromtimestamp(_seconds(moment), UTC):%Y-%m-%d %H:%M:%SZ}"


def relative(moment: datetime | float) -> str:
    ahead = _seconds(moment) - time.time()
    span = next((f"{round(abs(ahead) / size)} {unit}" for unit, size in _UNITS if abs(ahead) >= size), None)
    return "now" if span is None else f"in {span}" if ahead > 0 else f"{span} ago"


def past(moment: datetime) -> bool:
    return moment.timestamp() <= time.time()


def pretty(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


def indented(value: Any) -> str:
    """For reading only: unlike `pretty`, it also indents JSON that came as text, and escapes nothing."""
    return Display(value, "").text


def link(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def _seconds(moment: datetime | float) -> float:
    return moment.timestamp() if isinstance(moment, datetime) else moment


FILTERS = (verbatim, number, plural, money, percent, milliseconds, stamp, relative, pretty, indented)
