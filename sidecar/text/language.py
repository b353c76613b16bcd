"""The language of a text."""

import re

import gcld3

_SAMPLE = 600


def _words(listed: str) -> frozenset[str]:
    return frozenset(form for word in listed.split() for form in (word, word.capitalize()))


# Words of no other major language, and then frequent ones that others share: Dutch has "is" and "of".
_ONLY_ENGLISH = _words(
    "the and you your that with this are have from what which would there they it can can't cannot not about "
    "been their should please how when were does i'm it's don't could some many these need know"
)
_ENGLISH = _ONLY_ENGLISH | _words("is of to for was my on be by at or has will i")
# Code says nothing of a reply's language, nor do control characters and pictographs.
_NOT_PROSE = re.compile(
    r"```[^`]*(?:`{1,3}|$)|https?://\S+|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001f000-\U0010ffff]"
)
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")
_LATIN = re.compile(r"[a-zA-Z]")
_OLD_CODES = {"iw": "he", "fil": "tl"}
_NAMES = {
    "ar": "Arabic", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English",
    "es": "Spanish", "fa": "Persian", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi",
    "hu": "Hungarian", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch",
    "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sv": "Swedish",
    "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_identify = gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=_SAMPLE).FindLanguage


def language(text: str) -> str | None:
    """The ISO 639-1 code of the language that the text starts in, or None if it is too short to tell."""
    # CLD3 takes 40 µs however short the text, so plain English is settled without it.
    if _is_plain_english(text[:160], 8) or (len(text) > 160 and _is_plain_english(text[:_SAMPLE], 10)):
        return "en"
    prose = _NOT_PROSE.sub(" ", text[:_SAMPLE])
    latin = len(_LATIN.findall(prose))
    # Another script says much by itself. CLD3 is often sure, and wrong, of a few words in Latin letters.
    other_script = not prose.isascii() and 3 * len(_NOT_LATIN.findall(prose)) > latin
    if not other_script and latin < 16:
        return None
    found = _identify(_LATIN.sub("", prose) if other_script else prose)
    code: str = _OLD_CODES.get(found.language, found.language)
    # With no accent, a few words or a rare language is more likely to be terse English, names or ids.
    if prose.isascii() and code != "en" and (code not in _NAMES or (latin < 60 and found.probability < 0.99)):
        return None
    sure = other_script or found.probability > 0.9
    return code if sure and len(code) == 2 else None


def _is_plain_english(text: str, words_for_each: int) -> bool:
    words = text.split()
    english = _ENGLISH.intersection(words)
    frequent = len(english) >= max(2, len(words) / words_for_each) and not english.isdisjoint(_ONLY_ENGLISH)
    return frequent and (text.isascii() or text.replace("’", "").isascii())


def language_name(code: str) -> str:
    """The English name for a code that `language` gives."""
    return _NAMES.get(code) or (f"the language {code!r}" if len(code) == 2 else "other languages")
