"""The language of a text."""

import re

import pycld2

_SAMPLE = 600


def _words(listed: str) -> frozenset[str]:
    return frozenset(form for word in listed.split() for form in (word, word.capitalize()))


# Words of no other major language, and then frequent ones that others share: Dutch has "is" and "of".
_ONLY_ENGLISH = _words(
    "the and you your that with this are have from what which would there they it can can't cannot not about "
    "been their should please how when were does i'm it's don't could some many these need know"
)
_ENGLISH = _ONLY_ENGLISH | _words("is of to for was my on be by at or has will i")
# Code says nothing of a reply's language, and CLD2 rejects control characters and non-characters.
_NOT_PROSE = re.compile(
    r"```[^`]*(?:`{1,3}|$)|https?://\S+|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001f000-\U0010ffff]"
)
_OLD_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def language(text: str) -> str | None:
    """The ISO 639-1 code of the language that the text starts in, or None if it is too short to tell."""
    # CLD2 takes 15 µs however short the text, so plain English is settled without it.
    if _is_plain_english(text[:160], 8) or (len(text) > 160 and _is_plain_english(text[:_SAMPLE], 10)):
        return "en"
    code: str = pycld2.detect(_NOT_PROSE.sub(" ", text[:_SAMPLE]), isPlainText=True)[2][0][1]
    code = _OLD_CODES.get(code, code)
    return code if len(code) == 2 and code not in ("un", "xx") else None


def _is_plain_english(text: str, words_for_each: int) -> bool:
    words = text.split()
    english = _ENGLISH.intersection(words)
    frequent = len(english) >= max(2, len(words) / words_for_each) and not english.isdisjoint(_ONLY_ENGLISH)
    return frequent and (text.isascii() or text.replace("’", "").isascii())


def language_name(code: str) -> str:
    """The English name for a code that `language` gives."""
    names = (name for name, known in pycld2.LANGUAGES if _OLD_CODES.get(known, known) == code)
    return next((str(name).replace("_", " ").title() for name in names), "other languages")
