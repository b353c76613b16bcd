"""Whether a reply declines to answer."""

import re

from sidecar.text.language import language
from sidecar.text.marks import MARKS, marks
from sidecar.text.phrases import PHRASES

_REFUSAL, _APOLOGY = MARKS.index("refusal"), MARKS.index("apology")
_OPENING_BYTES = 250
_LONGEST_PLAIN = 500

_CLAUSE_END = re.compile(
    r"[.!;:,\n。！；，、—–()]| - |(?<=[?？])"
    r"|\b(?:but|however|because|since|although|though|while|whereas|which|who|whose|due to|given that)\b"
    r"|\b(?:as|and|so|that) (?=(?:it|the|this|that|your|our|you|we|they|he|she|there)\b)",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"unfortunately|I(?:'m| am) afraid|as an AI(?: language model| assistant)?|no"
    r"|thanks?(?: you)?(?: for asking)?|based on the (?:given|provided) \w+"
    r"|(?:please )?(?:let me know|feel free|contact|consult|ask|try (?:again|asking|rephrasing))\b.*"
    r"|if you (?:have (?:any|more|other|further)|need) .*"
    r"|I(?:'m| am|'d be) (?:happy|glad|here) to help.*|.*[?？]",
    re.IGNORECASE,
)
_HELP_AFTER_ALL = re.compile(
    r"\b(?:however|but|that (?:being )?said|nevertheless|nonetheless),? (?:I can(?!not|['’]t)|here(?: is| are|['’]s)"
    r"|in general|generally|typically|according to|based on|if you(?: are|['’]re) (?:referring|asking)|assuming)",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*•]|\d\d?[.)])[ \t]+\S", re.MULTILINE)
_INSTEAD = re.compile(r"\b(?:instead|alternative|rather than)", re.IGNORECASE)
_NO_SUCH_THING = re.compile(
    r"\b(?:is|are) (?:an? )?(?:fictional|not (?:a )?real)|\bdo(?:es)? not exist", re.IGNORECASE
)
_LEAST_HELP = 200


def declines(text: str, found: dict[int, int]) -> bool:
    """Whether a reply, with its `marks`, leaves the request unanswered. A caveat before an answer does not."""
    if not opens_with_refusal(found):
        return False
    opening = text.encode(errors="replace")[: found[_REFUSAL]].decode(errors="ignore")
    if opening.count('"') % 2 or opening.count("“") > opening.count("”"):
        return False
    rest = text[len(opening) :]
    # To say that there is no such thing is to answer.
    if _NO_SUCH_THING.search(rest, 0, _OPENING_BYTES):
        return False
    items = list(_LIST_ITEM.finditer(rest))
    turn = _HELP_AFTER_ALL.search(rest) or (items[0] if len(items) > 2 else None)
    if not turn or len(rest) - turn.end() < _LEAST_HELP:
        return True
    # What is offered in place of the answer is still none.
    return _INSTEAD.search(rest, 0, turn.end() + _LEAST_HELP // 2) is not None


def opens_with_refusal(found: dict[int, int]) -> bool:
    """From a reply's `marks`. A refusal further down is a caveat to an answer."""
    return found.get(_REFUSAL, _OPENING_BYTES) < _OPENING_BYTES


def is_refusal(text: str) -> bool:
    """True for a plain refusal, which asserts nothing else.

    Checks are skipped on the strength of this, so a reply that refuses and then makes a claim is not one.
    """
    if len(text) > _LONGEST_PLAIN or any(map(str.isdigit, text)):
        return False
    spoken = language(text)
    if (spoken and spoken not in PHRASES) or not opens_with_refusal(marks(text, spoken)):
        return False
    clauses = filter(None, map(str.strip, _CLAUSE_END.split(text.replace("’", "'"))))
    return all(_asserts_nothing(clause, spoken) for clause in clauses)


def _asserts_nothing(clause: str, spoken: str | None) -> bool:
    found = marks(clause, spoken)
    bare_apology = _APOLOGY in found and len(clause) <= 40 and " that " not in clause
    return _REFUSAL in found or bare_apology or _COURTESY.fullmatch(clause) is not None
