"""The numbers, dates, times, ids, links and quotations in a text."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple
from urllib.parse import unquote

from sidecar.text.layout import with_cells_apart, without_markers
from sidecar.text.months import AMBIGUOUS_MONTH, ENGLISH_MONTH, OTHER_MONTH, month_named
from sidecar.text.numerals import IN_WORDS, SCALE, SCALES, SIGNS, from_digits, from_signs, from_words, plain

Kind = Literal["number", "date", "time", "id", "link", "quotation"]

_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er|o)?\b(?![.,:]\d{2,3}\b)"
_YEAR = r"[12]\d{3}(?!\d)"
# Before these, 千 is "kilo" and 百 starts "per cent".
_SIGN = rf"[{''.join(SIGNS)}](?![米克瓦卡分])"
_MERIDIEM = r"[ ]?[ap](?:\.m\b\.?|m\b)"
# Letters beside digits that make no id: "USD5", "mid-1990s", "5km", "3rd", "16GB".
_QUANTITY = r"(?:usd|eur|gbp|rs|mid-|pre-|post-|top-|under-|over-)\d|\d++(?-i:[a-z]{1,8}|[A-Za-z]{1,3})\b"
_ID = (
    r"(?=(?:[a-z]++[_-]){0,4}[a-z]*+\d)(?=\d*+_?[a-z])"  # it has a digit and a letter
    r"[a-z0-9]++(?:_[a-z0-9]++|[.-](?=[a-z]*+\d|[a-z]++[_-]\d)[a-z0-9]++)*+"
)

_FIGURE = re.compile(
    rf"""(?=[^\s*,:])(?:(?<![a-z0-9])(?:
      (?P<link>(?:https?://|www\.)[^\s<>"'`\]\\]++)
    | (?P<email>[\w.+-]{{1,64}}+@[a-z0-9-]++(?:\.[a-z0-9-]++)++)
    | (?P<date>(?=\d)(?:
          {_YEAR}(?:[-/.]\d\d?[-/.]\d\d?(?!\d)(?:T(?=\d))?|\ ?[年년]\ ?\d\d?\ ?[月월](?:\ ?\d\d?\ ?[日号일])?)
        | \d\d?(?:/\d\d?/(?:{_YEAR}|\d\d\b)|[-.]\d\d?[-.]{_YEAR}|\ ?[月월]\ ?\d\d?\ ?[日号일])
        | {_DAY}(?:\ of\ |[ -]|\.\ (?=[a-z]++\.?\ {_YEAR})){ENGLISH_MONTH}(?:(?:\.?,?[ -]|\.?\ de\ ){_YEAR})?
        | {_DAY}(?:\.?[º°]|\.|-?го)?(?:\ de\ |[ -])
          (?:{OTHER_MONTH}(?:\.?,?(?:\ del?\ |[ -]){_YEAR})?|{AMBIGUOUS_MONTH}\.?(?:\ de\ |[ -]){_YEAR}))
        | (?=[a-z]{{3,9}}+\.?,?\ (?:\d|of|the))
          {ENGLISH_MONTH}\.?,?\ (?:(?:of\ )?{_YEAR}|(?:the\ )?{_DAY}(?:,?\ {_YEAR})?)
        | (?u:(?<!\w)(?=[^\W\d]{{3,10}}+\ (?:del?\ )?[12])){OTHER_MONTH}\ (?:del?\ )?{_YEAR})
    | (?P<grouped>[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}
        | \(\d{{3}}\)\ ?\d{{3}}[ .-]\d{{4}}|\d++(?:-\d++){{2,}}+(?![a-z])|\d++(?:\.\d{{1,2}}\b){{2,}}+))
    | (?:(?<![a-z0-9])|(?<=\dT))(?P<time>(?:2[0-4]|[01]?\d)
        (?::[0-5]?\d(?!\d)(?::[0-5]\d(?:\.\d+)?)?Z?(?:{_MERIDIEM})?
        | (?:\.[0-5]\d)?{_MERIDIEM}))
    | (?<![a-z0-9])(?:
      (?P<id>(?!{_QUANTITY}){_ID})
    | (?P<words>{IN_WORDS})(?P<words_percent>\ per\ ?cent)?)
    | (?P<number>\d{{1,3}}(?:[ '’]\d{{3}}(?!\d))++(?:[.,]\d{{1,2}}(?!\d))?
        | \d++(?:,\d{{2,3}}(?=,\d{{3}})|[.,]\d{{3}}(?!\d)){{0,8}}+(?:\.\d++|(?<!,\d{{3}}),\d++(?!,\d))?
        | (?<![\w.])\.\d++)
      (?P<exponent>e[+-]?\d\d?\b)?
      (?:[ -]?(?P<scale>(?u:(?:{SCALE})\b))
        | (?P<signs>\ ?(?:{_SIGN}){{1,3}}(?:\ ?(?:\d,\d{{3}}|\d{{1,4}})(?:{_SIGN}){{1,2}}){{0,6}}(?:\d{{1,4}}(?!\d))?)
        | (?P<letter>[kmb])\b)?
      (?P<percent>\ ?(?:%|p(?:er|or|our)\ ?ci?ent(?:o\b)?|prozent|процент|パーセント|퍼센트))?)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_CURRENCY_BEFORE = re.compile(r"(?:[$€£¥₹₽₩]|\b(?:usd|eur|gbp|chf|jpy|cny|inr)) ?-?\Z", re.IGNORECASE)
_CURRENCY_AFTER = re.compile(
    r" ?(?:[$€£₽](?!\d)|[元円원]|руб|(?:usd|eur|gbp|chf|jpy|cny|inr|dollars?|dólares|euros?|reais)\b)",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`"  # code, whose quotation marks are syntax
    r'|(?<!\w)"([^"\n]*)"|“([^“”\n]*)”|„([^„“\n]*)“|«([^«»\n]*)»|「([^「」\n]*)」',
    re.DOTALL,
)
_SHORTEST_QUOTATION = 3
_NEAR = 80
_ASCII = bytes(range(128))
_TYPESET = dict.fromkeys("\xa0\u2009\u202f", " ") | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")


class Figure(NamedTuple):
    """A number, date, time, id, link or quotation, and its place in a text."""

    kind: Kind
    start: int
    end: int
    text: str
    values: tuple[str, ...]
    """Each thing it may mean, in one spelling: `1299`, `2027-01-15`, `?-01-15`, `15:30`."""
    unit: Literal["money", "percent"] | None = None


def figures(text: str, *, prose: bool = True) -> list[Figure]:
    """What a text states, in order. Data, such as JSON, is not `prose`: it has no markers or quotations."""
    text = in_ascii_digits(text)
    stated = with_cells_apart(without_markers(text) if prose else text)
    found = [figure for figure in scan(stated) if figure.text.lower() != "one"]
    return sorted([*found, *_quotations(text)], key=lambda figure: figure.start) if prose else found


def scan(text: str) -> Iterator[Figure]:
    """The figures of a text whose digits are ASCII and whose cells are apart. None spans a line or a `"`."""
    for match in _FIGURE.finditer(text):
        written = match[0]
        kind: Kind
        unit = None
        if match["link"]:
            written = trimmed(written)
            kind, values = "link", [address(written)]
        elif match["date"]:
            written = written.rstrip("T") if written[0].isdigit() and written[-2].isdigit() else written
            kind, values = "date", _dates(written)
        elif match["time"]:
            kind, values = "time", _times(written)
        elif match["number"] or match["words"]:
            kind, values, unit = "number", _numbers(match), _unit(match)
        else:
            kind, values = "id", [written.lower() if match["email"] else bare(written)]
        yield Figure(
            kind,
            match.start(),
            match.start() + len(written),
            written,
            tuple(dict.fromkeys(values or [bare(written)])),
            unit,
        )


def _unit(match: re.Match[str]) -> Literal["money", "percent"] | None:
    if match["percent"] or match["words_percent"]:
        return "percent"
    before = _CURRENCY_BEFORE.search(match.string, max(0, match.start() - 5), match.start())
    return "money" if before or _CURRENCY_AFTER.match(match.string, match.end()) else None


def _numbers(match: re.Match[str]) -> list[str]:
    if match["words"]:
        values = [Decimal(from_words(match["words"]))]
    else:
        values = from_digits(match["number"], _around(match) if "," in match["number"] else "")
    if match["exponent"]:
        values = [value.scaleb(int(match["exponent"][1:])) for value in values]
    if match["scale"]:
        values = [value * SCALES.get(match["scale"].lower(), 1) for value in values]
    elif match["signs"]:
        values = [from_signs(value, match["signs"]) for value in values]
    elif match["letter"]:
        # "5m" is also five metres.
        values += [value * SCALES[match["letter"].lower()] for value in values]
    if match["percent"] or match["words_percent"]:
        values += [value / 100 for value in values]
    return [plain(value) for value in values]


def _around(match: re.Match[str]) -> str:
    """The words near a figure, within its line and its string."""
    before = match.string[max(0, match.start() - _NEAR) : match.start()]
    after = match.string[match.start() : match.end() + _NEAR]
    return re.split(r'["\n]', before)[-1] + re.split(r'["\n]', after)[0]


def _dates(written: str) -> list[str]:
    numbers = re.findall(r"\d+", written)
    year = next((number for number in numbers if len(number) == 4), "?")
    small = [int(number) for number in numbers if len(number) < 4]
    if month := month_named(written):
        readings = [(month, small[0] if small else 0)]
    elif numbers[0] == year or len(numbers) == 2:
        readings = [(small[0], small[1] if len(small) > 1 else 0)]
    else:
        readings = [(small[0], small[1]), (small[1], small[0])]
        year = year if year != "?" else f"{'20' if small[2] < 70 else '19'}{small[2]:02}"
    return [
        f"{year}-{month:02}-{f'{day:02}' if day else '?'}"
        for month, day in readings
        if month <= 12 and day <= 31
    ]


def _times(written: str) -> list[str]:
    hour, minute = [*re.findall(r"\d+", written), "00"][:2]
    if meridiem := re.search(r"[ap]", written.lower()):
        hours = [int(hour) % 12 + 12 * (meridiem[0] == "p")]
    elif hour[0] != "0" and int(hour) <= 12 and len(minute) == 2 and written.count(":") == 1:
        hours = [int(hour) % 12, int(hour) % 12 + 12]
    else:
        hours = [int(hour) % 24]
    return [f"{each:02}:{int(minute):02}" for each in hours]


def _quotations(text: str) -> Iterator[Figure]:
    for match in _QUOTED.finditer(text):
        if match.lastindex:
            quoted = match[match.lastindex]
            # An ellipsis or an editor's brackets mark where words were left out or changed.
            parts = [wording(part) for part in re.split(r"\.\.\.|…|\[[^\[\]]*\]", quoted)]
            if sum(len(part.split()) for part in parts) >= _SHORTEST_QUOTATION:
                yield Figure(
                    "quotation", *match.span(match.lastindex), quoted, tuple(filter(str.strip, parts))
                )


def wording(text: str) -> str:
    """The words alone. Each Chinese or Japanese character counts as one."""
    text = unicodedata.normalize("NFKC", text).casefold()
    words = re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text)
    return f" {' '.join(words)} "


def trimmed(link: str) -> str:
    """A link without the punctuation that follows it."""
    link = link.rstrip(".,;:!?*_”’。")
    return link.rstrip(").,") if link.count(")") > link.count("(") else link


def address(written: str) -> str:
    """A link without scheme, `www.`, fragment or final slash."""
    host, slash, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", written).partition("#")[0].partition("/")
    return f"{host.lower()}{slash}{unquote(path)}".rstrip("/")


def bare(written: str) -> str:
    """An id without its separators. A dot stays, or version 1.21.0 would be 12.1.0."""
    if re.fullmatch(r"\(?\d{3}\)?[ .]?\d{3}\.\d{4}", written):
        written = written.replace(".", "")
    return re.sub(r"^v(?=\d+\.)|[^a-z0-9.]", "", written.lower())


def in_ascii_digits(text: str) -> str:
    """Keeps offsets. Also makes plain the spaces and hyphens that typesetters put inside numbers."""
    if text.isascii():
        return text
    for character in set(text.encode("utf-8", "ignore").translate(None, _ASCII).decode()):
        if character.isdecimal():
            text = text.replace(character, str(unicodedata.decimal(character)))
        elif character in _TYPESET:
            text = text.replace(character, _TYPESET[character])
    return text
