"""The numbers, dates, times, ids, links and quotations in a text, and whether other texts hold them too."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import unquote

from sidecar.text.numerals import IN_WORDS, LOOSE_WORDS, SCALES, from_digits, from_words, plain

Kind = Literal["number", "date", "time", "id", "link", "quotation"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:]\d{2,3}\b)"
_YEAR = r"[12]\d{3}(?!\d)"
_MERIDIEM = r"[ ]?[ap](?:\.m\b\.?|m\b)"
# Letters beside digits that make no id: "USD5", "mid-1990s", "5km", "3rd", "16GB".
_QUANTITY = r"(?:usd|eur|gbp|rs|mid-|pre-|post-|top-|under-|over-)\d|\d++(?-i:[a-z]{1,8}|[A-Za-z]{1,3})\b"
_ID = (
    r"(?=(?:[a-z]++[_-]){0,4}[a-z]*+\d)(?=\d*+_?[a-z])"  # it has a digit and a letter
    r"[a-z0-9]++(?:_[a-z0-9]++|[.-](?=[a-z]*+\d|[a-z]++[_-]\d)[a-z0-9]++)*+"
)

_FIGURE = re.compile(
    rf"""(?<![a-z0-9])(?:
      (?P<link>(?:https?://|www\.)[^\s<>"'`\]\\]++)
    | (?P<email>[\w.+-]{{1,64}}+@[a-z0-9-]++(?:\.[a-z0-9-]++)++)
    | (?P<date>{_YEAR}(?:[-/.]\d\d?[-/.]\d\d?(?!\d)(?:T(?=\d))?|年\d\d?月(?:\d\d?日)?)
        | \d\d?(?:/\d\d?/(?:{_YEAR}|\d\d\b)|[-.]\d\d?[-.]{_YEAR})
        | {_DAY}(?:\ of\ |[ -]){_MONTH}(?:\.?,?[ -]{_YEAR})?
        | {_MONTH}\.?,?\ (?:(?:of\ )?{_YEAR}|(?:the\ )?{_DAY}(?:,?\ {_YEAR})?))
    | (?P<grouped>[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}
        | \(\d{{3}}\)\ ?\d{{3}}[ .-]\d{{4}}|\d++(?:-\d++){{2,}}+(?![a-z])|\d++(?:\.\d{{1,2}}\b){{2,}}+))
    | (?:(?<![a-z0-9])|(?<=\dT))(?P<time>(?:2[0-4]|[01]?\d)
        (?::[0-5]?\d(?!\d)(?::[0-5]\d(?:\.\d+)?)?Z?(?:{_MERIDIEM})?
        | (?:\.[0-5]\d)?{_MERIDIEM}))
    | (?<![a-z0-9])(?:
      (?P<id>(?!{_QUANTITY}){_ID})
    | (?P<words>{IN_WORDS})(?P<words_percent>\ per\ ?cent)?)
    | (?P<number>\d{{1,3}}(?:[ '’]\d{{3}}(?!\d))++(?:[.,]\d{{1,2}}(?!\d))?
        | \d++(?:,\d{{2,3}}(?=,\d{{3}})|[.,]\d{{3}}(?!\d)){{0,8}}+(?:\.\d++|(?<!,\d)(?<!,\d\d),\d\d?(?!,?\d))?
        | (?<![\w.])\.\d++)
      (?P<exponent>e[+-]?\d\d?\b)?
      (?:[ -]?(?P<scale>(?:dozen|hundred|thousand|lakh|crore|[mb]illion|trillion|[mbt]n)\b|[万亿億])
        | (?P<letter>[kmb])\b)?
      (?P<percent>\ ?(?:%|per\ ?cent))?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Numbers that only lay out an answer: list markers, citations, "step 2" and "in 50 words".
_LAYOUT = re.compile(
    r"^[ \t#*>(-]{0,12}\d{1,2}[.)](?![\d.])|\[\^?\d{1,3}(?:[,-] ?\d{1,3}){0,20}\]"
    r"|\b(?:passage|source|document|step|option)s? \d\d?(?:(?:,|,? and| &|-) ?\d\d?){0,8}\b"
    r"|(?<=[a-z][.?!]) {1,2}\d\d?\.(?= [a-z])|\b(?:in|within) \d{2,3} words\b",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`"  # code, whose quotation marks are syntax
    r'|(?<!\w)"([^"\n]*)"|“([^“”\n]*)”|„([^„“\n]*)“|«([^«»\n]*)»|「([^「」\n]*)」',
    re.DOTALL,
)
_SHORTEST_QUOTATION = 3
_MOST_QUOTATIONS = 256


class Figure(NamedTuple):
    kind: Kind
    start: int
    end: int
    text: str
    values: tuple[str, ...]
    """Each thing it may mean, in one spelling: `1299`, `2027-01-15`, `?-01-15`, `15:30`."""


def figures(text: str) -> list[Figure]:
    """What a text states, in order. A figure inside a quotation is listed too."""
    text = _in_ascii_digits(text)
    stated = _LAYOUT.sub(lambda layout: " " * len(layout[0]), text)
    found = [figure for figure in _figures(stated) if figure.text.lower() != "one"]
    return sorted([*found, *_quotations(text)], key=lambda figure: figure.start)


class Known:
    """The figures in some evidence. Ask with `figure in known`."""

    def __init__(self, texts: Iterable[str]) -> None:
        # JSON text spells its line breaks, and `\n12` would read as an id.
        self._text = _in_ascii_digits("\n".join(texts)).replace("\\n", "\n")
        self._searches = 0

    def __contains__(self, figure: Figure) -> bool:
        if figure.kind == "quotation":
            # Each is a search through all the evidence. Past a limit, the rest count as not found.
            self._searches += len(figure.values)
            return self._searches <= _MOST_QUOTATIONS and all(part in self._words for part in figure.values)
        if not self._values.isdisjoint(figure.values):
            return True
        if figure.kind == "date":
            # The evidence may give the day in one place and the year in another.
            return any(
                f"!{value[4:]}" in self._values and value[:4] in self._values for value in figure.values
            )
        if figure.kind == "number" and " " in figure.text and figure.text.replace(" ", "").isdigit():
            return self._values.issuperset(figure.text.split())
        return False

    @cached_property
    def _words(self) -> str:
        return _wording(self._text)

    @cached_property
    def _values(self) -> set[str]:
        text = self._text.lower()
        values: set[str] = set()
        for figure in _figures(self._text):
            values.update(figure.values, _implied(figure))
        values.update(LOOSE_WORDS[word] for word in LOOSE_WORDS.keys() & re.findall(r"[a-z]+", text))
        # An id or a link may be written with other separators, or with none.
        values.update(map("".join, re.findall(r"(?<![a-z])([a-z]++) (\d++)", text)))
        values.update(re.findall(r"(?<![a-z0-9])(?:[a-z]++\d|\d++[a-z])[a-z0-9]*+", text))
        values.update(map(_bare, re.findall(r"(?<!\d)\d++(?:[ ()-]{1,2}+\d{2,}+){1,5}+", text)))
        for link in re.findall(r"(?<![\w.-])[\w-]++(?:\.[\w-]++)++(?:/[^\s<>\"'`\]\\]*+)?", self._text):
            values.update((_link(_trimmed(link)), _link(link.partition("/")[0])))
        return values


def _figures(text: str) -> Iterator[Figure]:
    for match in _FIGURE.finditer(text):
        written = match[0]
        kind: Kind
        if match["link"]:
            written = _trimmed(written)
            kind, values = "link", [_link(written)]
        elif match["date"]:
            written = written.rstrip("T") if written[0].isdigit() and written[-2].isdigit() else written
            kind, values = "date", _dates(written)
        elif match["time"]:
            kind, values = "time", _times(written)
        elif match["number"] or match["words"]:
            kind, values = "number", _numbers(match)
        else:
            kind, values = "id", [written.lower() if match["email"] else _bare(written)]
        yield Figure(
            kind,
            match.start(),
            match.start() + len(written),
            written,
            tuple(dict.fromkeys(values or [_bare(written)])),
        )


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
    if figure.kind != "number" or " " in figure.text:
        yield from (
            plain(value)
            for part in re.findall(r"\d+(?:\.\d+)?", figure.text)
            for value in from_digits(part)[:1]
        )
    elif "," in figure.text and not re.search(r",\d{3}", figure.text):
        yield from figure.text.split(",")


def _numbers(match: re.Match[str]) -> list[str]:
    values = [Decimal(from_words(match["words"]))] if match["words"] else from_digits(match["number"])
    if match["exponent"]:
        values = [value.scaleb(int(match["exponent"][1:])) for value in values]
    if match["scale"]:
        values = [value * SCALES[match["scale"].lower()] for value in values]
    elif match["letter"]:
        # "5m" is also five metres.
        values += [value * SCALES[match["letter"].lower()] for value in values]
    if match["percent"] or match["words_percent"]:
        values += [value / 100 for value in values]
    return [plain(value) for value in values]


def _dates(written: str) -> list[str]:
    numbers = re.findall(r"\d+", written)
    year = next((number for number in numbers if len(number) == 4), "?")
    small = [int(number) for number in numbers if len(number) < 4]
    if name := re.search(_MONTH, written, re.IGNORECASE):
        readings = [(_MONTHS.index(name[0][:3].lower()) + 1, small[0] if small else 0)]
    elif numbers[0] == year:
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
            parts = [_wording(part) for part in re.split(r"\.\.\.|…|\[[^\[\]]*\]", quoted)]
            if sum(len(part.split()) for part in parts) >= _SHORTEST_QUOTATION:
                yield Figure(
                    "quotation", *match.span(match.lastindex), quoted, tuple(filter(str.strip, parts))
                )


def _wording(text: str) -> str:
    """The words alone. Each Chinese or Japanese character counts as one."""
    text = unicodedata.normalize("NFKC", text).casefold()
    words = re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text)
    return f" {' '.join(words)} "


def _trimmed(link: str) -> str:
    link = link.rstrip(".,;:!?*_”’。")
    return link.rstrip(").,") if link.count(")") > link.count("(") else link


def _link(written: str) -> str:
    host, slash, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", written).partition("#")[0].partition("/")
    return f"{host.lower()}{slash}{unquote(path)}".rstrip("/")


def _bare(written: str) -> str:
    """An id without its separators. A dot stays, or version 1.21.0 would be 12.1.0."""
    if re.fullmatch(r"\(?\d{3}\)?[ .]?\d{3}\.\d{4}", written):
        written = written.replace(".", "")
    return re.sub(r"^v(?=\d+\.)|[^a-z0-9.]", "", written.lower())


def _in_ascii_digits(text: str) -> str:
    """Keeps offsets. Also makes plain the spaces and hyphens that typesetters put inside numbers."""
    if text.isascii():
        return text
    text = re.sub(r"(?![0-9])\d", lambda digit: str(unicodedata.decimal(digit[0])), text)
    return re.sub("[\u2010-\u2013\u2212]", "-", re.sub("[\xa0\u2009\u202f]", " ", text))
