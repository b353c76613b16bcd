"""The values that a written number may have."""

import re
from decimal import Decimal

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

_SMALL = {word: value for value, word in enumerate(_UNITS.split())}
_SMALL |= {word: value * 10 for value, word in enumerate(_TENS.split(), 2)}
SCALES = {
    "dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "万": 10**4, "lakh": 10**5,
    "million": 10**6, "mn": 10**6, "m": 10**6, "crore": 10**7, "亿": 10**8, "億": 10**8,
    "billion": 10**9, "bn": 10**9, "b": 10**9, "trillion": 10**12, "tn": 10**12,
}  # fmt: skip
LOOSE_WORDS = {word: str(value) for value, word in enumerate(_ORDINALS.split(), 1)} | {
    "one": "1", "once": "1", "single": "1", "twice": "2", "both": "2", "double": "2", "couple": "2",
    "half": "0.5", "quarter": "0.25", "dozen": "12", "decade": "10", "hundred": "100", "thousand": "1000",
}  # fmt: skip
"""Words that bear out a number when they stand in the evidence, but state none in an answer."""

_TEN = "|".join(_TENS.split())
_BELOW_100 = rf"(?:(?:{_TEN})(?:[ -](?:{'|'.join(_UNITS.split()[1:10])})\b)?|{'|'.join(_UNITS.split())})\b"
_SCALE = r"(?:dozen|hundred|thousand|million|billion|trillion)\b"
IN_WORDS = rf"(?:{_BELOW_100}|a(?=[ ]{_SCALE}))(?:[ -]{_SCALE}(?:(?:[ ]and)?[ ]{_BELOW_100})?){{0,6}}"
"""A pattern for English number words, such as "two hundred and five"."""

_READINGS = (
    (re.compile(r"(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?"), str.maketrans("", "", ",")),
    (re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?"), str.maketrans(",", ".", ".")),
)
_LONGEST = 40


def plain(value: Decimal | int) -> str:
    text = f"{Decimal(value):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def from_digits(written: str) -> list[Decimal]:
    """The English reading first. "1.299" has two; "1,299" is taken to have one, as it nearly always does."""
    written = re.sub(r"[ '’]", "", written)
    if len(written) > _LONGEST:
        return []
    values = [Decimal(written.translate(table)) for shape, table in _READINGS if shape.fullmatch(written)]
    return values[:1] if "," in written else values


def from_words(written: str) -> int:
    total = group = 0
    for word in re.findall(r"[a-z]+", written.lower()):
        if word in _SMALL:
            group += _SMALL[word]
        elif SCALES.get(word, 0) >= 1000:
            total, group = total + max(group, 1) * SCALES[word], 0
        elif word in SCALES:
            group = max(group, 1) * SCALES[word]
    return total + group
