"""The words of a text, in the form in which they are compared."""

import re
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer

_STEMMER = SnowballStemmer("english")
# Scripts without spaces are compared a character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u30ff\u3400-\u9fff]{1,40}")
_NEGATIVE_CONTRACTION = re.compile(r"n['’]t\b|(?<=\bcan)not\b")

NEGATIONS = frozenset(_WORD.findall("not no never none nor neither without lack lacks lacking unavailable"))
_GRAMMAR = """
    a about above according additionally after again all also although am an and another any are as at be
    because been before being below between both but by ca can could d despite did do does doing down during
    each either even few finally for from further furthermore had has have having he her here hers herself
    him himself his how however i if in include included includes including into is it its itself just ll m
    may me might more moreover most must my of off on once one only or other others our out over overall own
    re s same shall she should so some such t than that the their them themselves then there therefore these
    they this those though through thus to too under until up upon us various ve very was we well were what
    when where whether which while who whom whose why will with within wo would yet you your
"""
_FUNCTION_WORDS = NEGATIONS.union(_GRAMMAR.split())


def words(text: str) -> list[str]:
    """In lower case, with "n't" spelled out."""
    return _WORD.findall(_NEGATIVE_CONTRACTION.sub(" not", text.lower()))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "").removesuffix(".0").removesuffix(".00")[:40]
    return str(_STEMMER.stem_word(word))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word[:40]) for word in words(text) if word not in _FUNCTION_WORDS]
