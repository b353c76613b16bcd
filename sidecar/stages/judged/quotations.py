"""Finding a judge's quotation in the text that it is said to come from."""

import re
import unicodedata

# A tool's result is often JSON, whose escapes a judge undoes in quoting it.
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
# Words, numbers with their sign and separators, and single characters of scripts written without spaces.
_TOKEN = re.compile(
    r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)*|[^\W\d_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af]+|[^\W_]"
)
_ELLIPSIS = re.compile(r"\.{3,}")


def _plain(text: str) -> str:
    unescaped = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    return unicodedata.normalize("NFKC", unescaped).casefold()


def words(text: str) -> str:
    """Without case, punctuation or layout, which judges do not copy faithfully."""
    return f" {' '.join(_TOKEN.findall(_plain(text)))} "


def occurs(quotation: str, source_words: str) -> bool:
    """`source_words` comes from `words`. The stretches around an ellipsis must occur in order."""
    stretches = [found for stretch in _ELLIPSIS.split(_plain(quotation)) if (found := words(stretch)).strip()]
    position = 0
    for stretch in stretches:
        position = source_words.find(stretch, position)
        if position < 0:
            return False
        position += len(stretch) - 1
    return bool(stretches)
