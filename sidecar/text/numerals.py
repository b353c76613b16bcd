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
_SCALE_WORDS = {
    12: "dozen",
    100: "hundred",
    10**3: "thousand mil mille mila tausend tsd тыс тысяча тысячи тысячу тысяч",
    10**5: "lakh",
    10**6: "million millions mn millón millon millones millionen mio milhão milhões milione milioni mln млн "
    "миллион миллиона миллионов",
    10**7: "crore",
    10**9: "billion bn milliard milliards mds milliarde milliarden mrd bilhão bilhões miliardo miliardi mld "
    "млрд миллиард миллиарда миллиардов",
    # Most of Europe counts on the long scale, where a "billion" is a million millions.
    10**12: "trillion tn billón billones billions billionen bilião biliões trilhão trilhões трлн триллион "
    "триллиона триллионов",
}
SCALES = {word: value for value, words in _SCALE_WORDS.items() for word in words.split()}
SCALE = "|".join(["mil[ ]millones", "mil[ ]milhões", *SCALES])
"""A pattern for the words that multiply the number before them."""
SCALES |= {"mil millones": 10**9, "mil milhões": 10**9, "k": 10**3, "m": 10**6, "b": 10**9}
SIGNS = {
    "百": 100, "백": 100, "千": 10**3, "천": 10**3, "万": 10**4, "萬": 10**4, "만": 10**4,
    "亿": 10**8, "億": 10**8, "억": 10**8, "兆": 10**12, "조": 10**12,
}  # fmt: skip
"""The scales of Chinese, Japanese and Korean. They combine: 1億2000万."""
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

_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?")
_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")
_LONGEST = 40
# Frequent words of the languages that write a decimal comma. Spanish writes either, by country.
_WRITES_COMMA = re.compile(
    r"[а-я]{2}|\b(?:und|ist|sind|für|beträgt|kostet|est(?= )|sont|une|avec|dans|coûte|è|sono|della|é|são|uma)\b"
)
_WRITES_EITHER = re.compile(r"\b(?:el|es|los|las|una|por|cuesta|son de)\b")


def plain(value: Decimal | int) -> str:
    text = f"{Decimal(value):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def from_digits(written: str, around: str = "") -> list[Decimal]:
    """The English reading first. "1.299" has two; the language `around` it settles "1,299"."""
    digits = re.sub(r"[ '’]", "", written)
    if len(digits) > _LONGEST:
        return []
    point = [Decimal(digits.replace(",", ""))] if _POINT.fullmatch(digits) else []
    comma = [Decimal(digits.replace(".", "").replace(",", "."))] if _COMMA.fullmatch(digits) else []
    if not (point and comma and "," in digits):
        return point + comma
    if f"${written}" in around:
        return point
    if _WRITES_COMMA.search(around):
        return comma
    return point + comma if _WRITES_EITHER.search(around) else point


def from_signs(first: Decimal, rest: str) -> Decimal:
    """The value of a number that goes on with signs of scale: 1, and then "億2千万"."""
    total, group, number, last = Decimal(0), Decimal(0), first, 0
    for token in re.findall(r"[\d,]+|\S", rest):
        if token not in SIGNS:
            number = Decimal(token.replace(",", ""))
            continue
        scale = SIGNS[token]
        if scale < 10**4:
            group += number * scale
        elif scale > last > 0:
            total, group, last = (total + group + number) * scale, Decimal(0), scale
        else:
            total, group, last = total + (group + number) * scale, Decimal(0), scale
        number = Decimal(0)
    return total + group + number


def words_for(value: str) -> list[str]:
    """English words of which any spelling of the value in words holds at least one."""
    digits = value.replace(".", "").lstrip("0") or "0"
    leads = {int(digits[0]), int(digits[0]) * 10, int(digits[:2])}
    words = [word for word, number in _SMALL.items() if number in leads]
    words += [word for word, number in LOOSE_WORDS.items() if number == value]
    return [*words, "hundred", "thousand", "illion"] if digits[0] == "1" else words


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
