"""Reads text as a person sees it: escapes decoded, invisible characters dropped, all digits in ASCII."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache

from sidecar.masking.hits import compiled

# Where none of these matches the UTF-8, folding cannot bring out a trigger. They leave out what English
# prose is full of (accents, curly quotes, bullets), and `\n` and `\"`, which never stand inside a trigger.
TRIGGERS = (
    r"[\xcd\xd4-\xe1\xe3\xea\xed-\xf4]",
    r"\xc2[\xa0\xaa\xad\xba]|\xc5\xbf|\xca[\xb0-\xb8]|\xcb[\xa1-\xa3]",
    r"\xe2(?:\x80[\x80-\x93\xa4\xa8-\xaf]|[\x81-\xbf])",
    r"\\[u_.@+/*-]",
    r"%[0234][0-9A-Fa-f]",
    r"&#|&nbsp;",
    r"[\[(](?:at|dot)[\])]",
)

# One character class first, so that the search skips ahead. The gaps in it are letters, which never fold.
_FOLDABLE = r"""
    [\\%&\x80-\xbf\u017f\u02b0-\u036f\u0530-\u303f\u3164\u3200-\u33ff\ua000-\uabff\ud7b0-\U0010ffff]
    (?: (?<=[^\x00-\x7f])
      | (?<=\\) \\{0,7}
        (?: u[dD][89abAB][0-9a-fA-F]{2} \\{1,8} u[dD][c-fC-F][0-9a-fA-F]{2}
          | u[0-9a-fA-F]{4}
          | [nrt"'_.@+/*-] )
      | (?<=%) (?:0[AaDd]|2[026BbCcFf]|3[AaDdFf]|40)
      | (?<=&) (?:\#[0-9]{1,6}|\#[xX][0-9a-fA-F]{1,5}|nbsp);
    )"""
_SPELLED_OUT = r"| \ ?(?:\[(?:at|dot)\]|\((?:at|dot)\))\ ?"
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_DASHES = "\u2010\u2011\u2012\u2013\u2212\ufe63"
# Invisible, though Unicode does not class them as format characters.
_BLANKS = re.compile("[\u034f\u115f\u1160\u180b-\u180d\u20e3\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


class Folded:
    """The folded text, and the way back to offsets in the original."""

    def __init__(self, original: str) -> None:
        # From each of `_starts` on, a folded offset lies `_shifts` further along in the original.
        self._starts = [0]
        self._shifts = [0]
        self._dropped: dict[int, int] = {}
        spelled_out = any(word in original for word in ("[at]", "(at)", "[dot]", "(dot)"))
        self.text = compiled(f"(?x){_FOLDABLE}{_SPELLED_OUT if spelled_out else ''}").sub(
            self._fold, original
        )

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self._original(start), self._dropped.get(end) or self._original(end)

    def _original(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._starts, offset) - 1]

    def _fold(self, match: re.Match[str]) -> str:
        written = match[0]
        plain = _plain(written)
        if len(plain) != len(written):
            after = match.start() - self._shifts[-1] + len(plain)
            if not plain:
                self._dropped.setdefault(after, match.start())
            self._starts.append(after)
            self._shifts.append(match.end() - after)
        return plain


@lru_cache(maxsize=8192)
def _plain(written: str) -> str:
    """One character, or none."""
    character = written if len(written) == 1 else _decoded(written)
    if character.isascii():
        return character
    category = unicodedata.category(character)
    if category == "Cf" or _BLANKS.match(character):
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if character in _DASHES:
        return "-"
    # A footnote mark is not one more digit of the number before it.
    if category == "No":
        return character
    simple = unicodedata.normalize("NFKC", character)
    return simple if len(simple) == 1 and simple.isascii() and category != "Sk" else character


def _decoded(escape: str) -> str:
    if escape[0] == "\\":
        if len(body := escape.replace("\\", "")) == 1:
            return _ESCAPES.get(body, body)
        return bytes.fromhex(body.replace("u", "")).decode("utf-16-be", "replace")
    if escape[0] == "%":
        return chr(int(escape[1:], 16))
    if escape == "&nbsp;":
        return " "
    if escape[0] == "&":
        return chr(int(escape[3:-1], 16) if escape[2] in "xX" else int(escape[2:-1]))
    return "@" if "at" in escape else "."
