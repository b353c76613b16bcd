"""Finding a judge's quotation in the text that it is said to come from."""

import re
import unicodedata
from bisect import bisect_left, bisect_right

# A tool's result is often JSON, whose escapes a judge undoes in quoting it.
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
# Words, numbers with their sign and separators, and single characters of scripts written without spaces.
_TOKEN = re.compile(
    r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)*|[^\W\d_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af]+|[^\W_]"
)
_ELLIPSIS = re.compile(r"\.{3,}")
_MOST_STRETCHES = 8
"""With more gaps than this, words are picked from a source and not quoted."""
# As `words` spells them: "isn't" is "isn t".
_NEGATION = re.compile(
    r"(?<= )(?:not|no|never|none|nor|neither|cannot|without|unless|except|non|false|(?<=n )t"
    r"|nicht|kein\w*|nie|ne|pas|jamais|sans|nunca|sin|não|niet|geen|не|нет|ни|[不没沒未无無非]|な [いく]|せ ん)(?= )"
)
_LISTED_GRAMMAR = """
    a an the this that these those it its is are was were be been being am has have had do does did will would
    can could may might shall should must of in on at to for from by with as and or but if so than then not
    there here i you he she we they me him her us them my your his our their which who what s t
    der die das ein eine und ist le la les un une des et est de du el los las y es en que il di e o и в на
    的 了 是 在 の は が を に
"""
_GRAMMAR = frozenset(_LISTED_GRAMMAR.split())


def _plain(text: str) -> str:
    unescaped = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    return unicodedata.normalize("NFKC", unescaped).casefold()


def words(text: str) -> str:
    """Without case, punctuation or layout, which judges do not copy faithfully."""
    return f" {' '.join(_TOKEN.findall(_plain(text)))} "


def says_something(quotation: str) -> bool:
    """False for words such as "the" and "it is", which any source holds."""
    # "US" and "May" are names, though "us" and "may" are not.
    named = re.search(r"\b(?:US|IT|WHO|LA|May)\b", quotation)
    return bool(named) or not _GRAMMAR.issuperset(words(quotation).split())


def occurs(quotation: str, source_words: str) -> bool:
    """`source_words` comes from `words`.

    The stretches around an ellipsis must occur in order, and the ellipsis may not stand for a "not".
    """
    stretches = [found for stretch in _ELLIPSIS.split(_plain(quotation)) if (found := words(stretch)).strip()]
    if len(stretches) < 2:
        return bool(stretches) and stretches[0] in source_words
    if len(stretches) > _MOST_STRETCHES:
        return False
    negations = [found.start() for found in _NEGATION.finditer(source_words)]

    def follows(start: int, ends: list[int]) -> bool:
        nearest = bisect_right(ends, start) - 1
        return nearest >= 0 and bisect_left(negations, ends[nearest]) == bisect_left(negations, start)

    ends: list[int] | None = None
    for stretch in stretches:
        starts = (found.start() for found in re.finditer(f"(?={re.escape(stretch)})", source_words))
        ends = [start + len(stretch) - 1 for start in starts if ends is None or follows(start, ends)]
        if not ends:
            return False
    return True
