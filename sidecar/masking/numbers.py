"""Cards, social security numbers and phones: all are runs of digits, told apart by shape and context."""

import re
from collections.abc import Iterator
from functools import cache

from sidecar.masking.context import label
from sidecar.masking.hits import Detector, Hit, compiled
from sidecar.masking.phones import phones

_RUN = r"[+(0-9](?:(?<=[0-9])|\+?\(?[0-9])(?:[ \t.()/-]{0,3}+[0-9]++)*+"

_BRANDS = (
    r"4(?:\d{12}|\d{15}|\d{18})"  # Visa
    r"|(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4])\d{12}"  # Mastercard, Mir
    r"|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?"  # American Express, Diners Club
    r"|35\d{14}|(?:2131|1800)\d{11}"  # JCB
    r"|(?:6[02-5]|8[12])\d{14}|62\d{15,17}"  # Discover, UnionPay, RuPay
    r"|(?:5018|5020|5038|5893|6304|6759|676[1-3])\d{8,15}"  # Maestro
)
# Such as Troy, Napas, Uzcard and UATP. Too many ids have these shapes, so they must be called a card.
_OTHER_SCHEMES = r"(?:[2-6]\d|06)\d{10,17}|[7-9]\d{15,18}|1\d{14}"
# The sizes of the groups in which cards are printed, longest first.
_LAYOUTS = (
    (4, 4, 4, 4, 3), (4, 4, 4, 4), (4, 4, 4, 3), (4, 6, 5), (4, 4, 4, 2), (4, 6, 4), (4, 4, 4, 1), (4, 4, 5),
    (4, 4, 4),
)  # fmt: skip
_DATE_OR_YEARS = r"\d{4}-\d\d-\d\d(?: \d\d)?|(?:19|20)\d\d ?- ?(?:19|20)\d\d"
_WHOLE_PART = r"""(?:(?<![\w,])0|(?<=[ (=:~≈$€;|"'])[+-]?\d{1,6}(?:\.\d{3})*),\Z"""
_SSN_BY_NAME = r"(?<![0-9])(?<![0-9][.-])\d{3}( ?[ .-]? ?)\d\d\1\d{4}(?![0-9]|[.-][0-9])"
_SSN_BY_SHAPE = (
    r"(?<![\w/-])(?<![0-9]\.)\d{3}(?:-\d\d-|(?<![0-9] \d{3}) \d\d (?!\d{4} [0-9]))\d{4}(?!\w|[.-][0-9])"
)


def _find(text: str) -> Iterator[Hit]:
    for run in compiled(_RUN).finditer(text):
        start, end = run.span()
        if end - start < 7 or compiled(_DATE_OR_YEARS).fullmatch(run[0]):
            continue
        named = label(text, start, end)
        if named != "card" and _is_fraction(text, start, end):
            continue
        taken = list(_cards(text, start, end, named)) or list(_ssns(text, start, end, named))
        yield from taken
        for hit in taken:
            yield from phones(text, start, hit.start, None)
            start = hit.end
        yield from phones(text, start, end, None if taken else named)


def _is_fraction(text: str, start: int, end: int) -> bool:
    """Whether digits follow a decimal comma. In a row of CSV, other commas or the line's start are near."""
    return (
        text[start - 1 : start] == ","
        and text[start:end].rstrip(".").isdigit()
        and compiled(_WHOLE_PART).search(text, max(0, start - 16), start) is not None
        and not compiled(r",\S").match(text, end)
    )


def _cards(text: str, start: int, end: int, named: str | None) -> Iterator[Hit]:
    if end - start < 12 or (text[start] == "+" and named != "card"):
        return
    groups = list(compiled(r"[0-9]+").finditer(text, start, end))
    sizes = tuple(len(group[0]) for group in groups)
    index, after_card = 0, 0
    while index < len(groups):
        counts = [len(layout) for layout in _LAYOUTS if sizes[index : index + len(layout)] == layout]
        # A row of four-digit numbers holds a valid checksum every ten places or so.
        if index > after_card and sizes[index - 1] == 4 and named != "card":
            counts = []
        if 12 <= sizes[index] <= 19:
            counts = [1]
        elif index == 0 and named == "card" and len(groups) <= 19:
            counts.append(len(groups))
        for count in counts:
            if hit := _card(text, groups[index : index + count], named):
                yield hit
                index += count - 1
                after_card = index + 1
                break
        index += 1


def _wrapped_cards(text: str) -> Iterator[Hit]:
    """With one line break inside. More would be a column of numbers."""
    for match in compiled(
        r"[0-9](?<![0-9].)(?<![0-9] .)[0-9]{3}(?:(?:[ -]| ?\r?\n)[0-9]{4}){3}(?! ?[0-9]{4})"
    ).finditer(text):
        if match[0].count("\n") == 1:
            groups = list(compiled(r"[0-9]+").finditer(text, *match.span()))
            if hit := _card(text, groups, label(text, *match.span())):
                yield hit


def _card(text: str, groups: list[re.Match[str]], named: str | None) -> Hit | None:
    digits = "".join(group[0] for group in groups)
    start, end = groups[0].start(), groups[-1].end()
    if not compiled(f"{_BRANDS}|{_OTHER_SCHEMES}" if named == "card" else _BRANDS).fullmatch(digits):
        return None
    if len(groups) == 1 and compiled(r"(?<=[0-9]\.)").match(text, start):
        return None
    if named != "card" and (_is_letter(text[start - 1 : start]) or _is_letter(text[end : end + 1])):
        return None
    from stdnum import luhn

    if not luhn.is_valid(digits):
        return None
    # One id in ten passes the checksum, so an unbroken number that is called something else is doubtful.
    in_id = compiled(r"(?<=\w[-/])").match(text, start) is not None
    elsewhere = named == "other" or (len(digits) < 15 and (in_id or named == "phone"))
    doubtful = len(groups) == 1 and named != "card" and elsewhere
    return Hit("card", start, end, digits, not doubtful)


def _ssns(text: str, start: int, end: int, named: str | None) -> Iterator[Hit]:
    if named != "ssn" and (named == "other" or text[start] == "+"):
        return
    for match in compiled(_SSN_BY_NAME if named == "ssn" else _SSN_BY_SHAPE).finditer(text, start, end + 1):
        from stdnum.us import ssn

        digits = compiled(r"\D").sub("", match[0])
        # A number that is called an SSN may be a taxpayer's number, which begins with 9.
        if ssn.is_valid(digits) or (named == "ssn" and ssn.is_valid(f"1{digits[1:]}") and digits[0] == "9"):
            yield Hit("ssn", *match.span(), digits)


def _ibans(text: str) -> Iterator[Hit]:
    from stdnum import iban

    # It looks for the check digits first: a search for letters would stop at every word.
    for match in compiled(r"[0-9](?<=(?<![A-Za-z0-9])([A-Za-z]{2})[0-9])[0-9]").finditer(text):
        length = _bban_length(match[1].upper())
        rest = length and compiled(rf"(?:[ .-]?[A-Za-z0-9]){{{length}}}(?![0-9])").match(text, match.end())
        if rest:
            number = compiled(r"[ .-]").sub("", match[1] + match[0] + rest[0]).upper()
            if iban.is_valid(number, check_country=False):
                yield Hit("iban", match.start(1), rest.end(), number)


@cache
def _bban_length(country: str) -> int:
    """From the IBAN registry, which gives a structure such as `4!a14!n`. 0 for a country without IBANs."""
    from stdnum import numdb

    structure = numdb.get("iban").info(country)[0][1].get("bban", "")
    return sum(map(int, re.findall(r"\d+", structure)))


def _is_letter(character: str) -> bool:
    return character.isascii() and character.isalpha()


DETECTORS = (
    Detector((r"[A-Za-z]{2}\d\d[ .-]?[A-Za-z0-9]{3}",), _ibans),
    Detector((r"\d{4} ?(?:\r|\\+r)?(?:\n|\\+n)\d{4}",), _wrapped_cards),
    Detector((r"\d(?:(?:[ \t.()/-]|\\t)*\d){6}",), _find),
)
