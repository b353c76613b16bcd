"""The language of a text."""

import re

import pycld2

_SAMPLE = 600
# Frequent in English, and words of no other major language. "is", "of", "to" and "was" are not.
_ENGLISH = frozenset(
    "the The and you You your that with this This are have from what What which would there There they "
    "it It can can't cannot not about been their should please how when were does".split()
)
# Code says nothing of a reply's language, and CLD2 rejects control characters and non-characters.
_NOT_PROSE = re.compile(
    r"```[^`]*(?:`{1,3}|$)|https?://\S+|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001f000-\U0010ffff]"
)
_OLD_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def language(text: str) -> str | None:
    """The ISO 639-1 code of the language that the text starts in, or None if it is too short to tell."""
    start = text[:160]
    words = start.split()
    english = len(_ENGLISH.intersection(words))
    # CLD2 takes 15 µs however short the text, so plain English is settled without it.
    if english >= 2 and english * 10 >= len(words) and start.replace("’", "").isascii():
        return "en"
    code: str = pycld2.detect(_NOT_PROSE.sub(" ", text[:_SAMPLE]), isPlainText=True)[2][0][1]
    code = _OLD_CODES.get(code, code)
    return code if len(code) == 2 and code not in ("un", "xx") else None
