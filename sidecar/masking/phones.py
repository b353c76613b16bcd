"""Phone numbers. The numbering plans are loaded only when a candidate needs them."""

from collections.abc import Iterator, Sequence

from sidecar.masking.hits import Hit, compiled

DEFAULT_REGIONS = ("US", "GB")

_NOT_A_PHONE = (
    r"(?:(?:19|20)\d\d([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2(?:19|20)\d\d)(?:[ (-].*)?"  # a date
    r"|\d+\.\d+(?:[ ()/-].*)?"  # a decimal
    r"|\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?)?"  # an IP address or a version
    r"|(?:\(?(?:1[5-9]|20)\d\d[ ()./-]*)+"  # years
    r"|[1-9]\d{0,2}(?:[ .]\d00)?(?:[ .]000)+|[1-9]\d{0,3}00 ?- ?[1-9]\d{0,3}00"  # round amounts
    r"|97[89](?:-?\d){10}|\d{5}-\d{4}"  # an ISBN, a ZIP+4 code
)
_NORTH_AMERICAN = (
    r"(?<![0-9])(?<![0-9][.-])(?:\+?1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}(?![0-9]|[.-][0-9])"
)
# With nothing to call it a phone, it must at least be written like one.
_DIALLED = (
    r"0\d{8,}|0\d+\D+\d{5,}|\d{4,5} \d{4,6}|\(\d+\)\D*\d{5,}"
    r"|(?!\d{1,3}(?:[ .]\d{3}){3,}$)\(?\d+(?:\D+\d{2,}){2,}"
)
_EXTENSION = r"(?i),? ?(?:x|ext\.?|extension) ?[0-9]{1,6}(?![0-9])"
_UNITS = r"[KMGT]i?B|bytes|units|items|rows|records|requests|tokens|ms|ns|[ckm]m|kg|USD|EUR|GBP"
_LONGEST = 32


def phones(text: str, start: int, end: int, named: str | None) -> Iterator[Hit]:
    """The phones in one run of digits. A national number that nothing calls a phone is doubtful."""
    if end - start < 7:
        return
    if text[start] == "(" and ")" not in text[start:end]:
        start += 1
    if "+" in text[start : start + 2]:
        if hit := _international(text, start, end, named):
            yield hit
            start, named = hit.end, None
    elif _stands_alone(text, start, end, named) and (hit := _national(text, start, end, named)):
        # Another number may follow in the same run: "415-555-2671 24 hours a day".
        first = compiled(_NORTH_AMERICAN).match(text, start, end)
        if first is None or first.end() == end:
            yield hit
            return
    # Within a long row of numbers, some three have the sizes of a phone's parts.
    in_a_row = named != "phone" and compiled(r"[0-9]+(?: [0-9]+){6,}").fullmatch(text, start, end)
    if in_a_row and not compiled(r"(?:(?:1 )?\d{3} \d{3} \d{4} ?)+").fullmatch(text, start, end):
        return
    for match in compiled(_NORTH_AMERICAN).finditer(text, start, end):
        if _stands_alone(text, *match.span(), named) and (hit := _national(text, *match.span(), named)):
            yield hit


def _is_dialable(digits: str, regions: Sequence[str]) -> bool:
    """Whether the numbering plan of one of the regions has this number, written as it is dialled there."""
    import phonenumbers

    for region in regions:
        try:
            number = phonenumbers.parse(digits, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            dialled = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
            if digits.startswith("0") or not dialled.lstrip("(").startswith("0"):
                return True
    return False


def national(number: str) -> str:
    """A phone's digits without country code or trunk prefix: the same however it is dialled."""
    if number.startswith(("+", "00")):
        from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

        digits = number.lstrip("+0")
        codes = (size for size in (1, 2, 3) if int(digits[:size] or 0) in COUNTRY_CODE_TO_REGION_CODE)
        return digits[next(codes, 0) :].lstrip("0")
    return number[1:] if len(number) == 11 and number[0] == "1" else number.lstrip("0")


def is_certain(hit: Hit, regions: Sequence[str]) -> bool:
    """Whether a hit is a finding. The regions' numbering plans settle a doubtful phone."""
    return hit.sure or (hit.kind == "phone" and _is_dialable(hit.value, regions))


def _international(text: str, start: int, end: int, named: str | None) -> Hit | None:
    if compiled(r"(?<=[0-9])|\(?\+[0-9]+\.[0-9]{1,7}(?![0-9.])").match(text, start):
        return None
    import phonenumbers

    possible = None
    for group in reversed(list(compiled(r"[0-9]+").finditer(text, start, min(end, start + _LONGEST)))):
        written = text[start : group.end()]
        digits = _digits(written.replace("(0)", ""))
        if not 8 <= len(digits) <= 15 or text[group.end() : group.end() + 1].isdigit():
            continue
        hit = Hit("phone", start, _with_extension(text, group.end()), f"+{digits}")
        try:
            number = phonenumbers.parse(f"+{digits}")
        except phonenumbers.NumberParseException:
            number = None
        if number and phonenumbers.is_valid_number(number):
            return hit
        if possible is None and not compiled(_NOT_A_PHONE).fullmatch(written[1:]):
            # Plans change faster than their metadata, and a mistyped number is still someone's.
            sure = named == "phone" or bool(number and phonenumbers.is_possible_number(number))
            possible = hit._replace(sure=sure)
    return possible


def _national(text: str, start: int, end: int, named: str | None) -> Hit | None:
    if end - start > _LONGEST or named in ("account", "other"):
        return None
    written = text[start:end]
    digits = _digits(written)
    if not 7 <= len(digits) <= 15 or compiled(_NOT_A_PHONE).fullmatch(written):
        return None
    if named == "phone":
        # Unbroken, a number this long is a timestamp or an id.
        sure = written != digits or len(digits) <= 12 or digits[0] == "0"
    else:
        sure = False
        if len(digits) < 8 or not compiled(_DIALLED).fullmatch(written):
            return None
    return Hit("phone", start, _with_extension(text, end), digits, sure)


def _stands_alone(text: str, start: int, end: int, named: str | None) -> bool:
    """False inside an id, a path or an amount of money."""
    before = (
        r"(?<=[$€£¥])|(?<=[0-9][,:])(?![0-9(]{3}[-) ])"
        if named == "phone"
        else r"(?<=[\w$€£¥#/])|(?<=\w[-.])|(?<=[0-9]:)"
    )
    after = (
        rf"[A-Za-z_%@€]|-[A-Za-z]*[0-9]|:[0-9]{{2}}(?![0-9])|,[0-9]{{1,2}}(?![0-9])| €| (?:{_UNITS})\b(?!:)"
    )
    return not compiled(before).match(text, start) and (
        _with_extension(text, end) > end or not compiled(after).match(text, end)
    )


def _with_extension(text: str, end: int) -> int:
    extension = compiled(_EXTENSION).match(text, end)
    return extension.end() if extension else end


def _digits(written: str) -> str:
    return compiled(r"\D").sub("", written)
