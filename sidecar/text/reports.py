"""Where an English reply reports that something was done, or that a check passed.

Only the words around a past participle are read, so a reply that has none costs one split.
"""

# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from sidecar.text.deeds import BY_NOUN, BY_VERB, VERB_OF, past_forms

Voice = Literal["own", "passive", "state"]
_REACH = 240


class Report(NamedTuple):
    """A statement that something was done. `start` and `end` mark its sentence."""

    start: int
    end: int
    sentence: str
    """In lower case."""
    deeds: frozenset[str]
    """Keys of `DEEDS`. None of them for "done", or for a verb as vague as in "I left a comment"."""
    word: str
    """The verb or noun that names the deed."""
    voice: Voice
    """"I refunded it", "it has been refunded", or "it is refunded", which may only describe."""
    earlier: bool = False
    """It says that this happened before: "already", "earlier"."""
    check: str | None = None
    """In place of a deed, what is said to pass: `tests`, `build`, `lint` or `types`."""


# Verbs that take their meaning from a noun: "the refund has been processed".
_LIGHT = frozenset(
    "processed completed complete initiated requested confirmed successful succeeded placed made done "
    "finished finalized finalised handled sorted arranged started through care "
    "gave given popped left put lodged triggered".split()
)
_LIGHT_TOO = frozenset("submitted issued applied approved".split())
_PASSING = frozenset("pass passes passed passing green succeeds succeeded clean cleanly successfully".split())
_TRIGGERS = frozenset(VERB_OF) | _LIGHT | _PASSING | {"able", "managed"}

_AS_READ = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ*?\x01", b"abcdefghijklmnopqrstuvwxyz  ?")
_LETTERS = bytes(byte if 97 <= byte <= 122 else 32 for byte in range(256))

ADVERBS = (
    r"(?:(?:just|now|already|also|all|both|then|since|indeed|(?:gone|went) ahead and"
    r"|(?!usual|typical|normal|general|on|near|probab|like|previous|original|recent|last)[a-z]+ly) )*"
)
_ADVERBS = rf"{ADVERBS}(?:re-)?$"
_OWN = re.compile(r"\b(i|we)(?:'ve| (?:(?:just|now|also|already) )?have)? " + _ADVERBS)
_ABLE = re.compile(r"\b(?:i|we)(?: was| were|'ve been| have been|'ve| have)? " + _ADVERBS)
_GOT = re.compile(
    r"\b(?:i|we)(?:'ve| have)? got (?:(?:the|your|that|those) (?:[\w#-]+ ){1,3}|\w+ )" + _ADVERBS
)
_HAS_IT = re.compile(r"\b(?:you|i) (?:now )?have (?:the|your|an?) (?:[\w-]+ ){1,3}$")
_PERFECT = re.compile(rf"(?:\bha(?:s|ve)|'s|'ve) {ADVERBS}been {_ADVERBS}")
_PAST = re.compile(r"\b(?:was|were|got|went|has gone|have gone) " + _ADVERBS)
_PRESENT = re.compile(r"(?:\bis|\bare|'s|'re) " + _ADVERBS)
_BARE = re.compile(r"(?:^|[:;!] |^(?:done|ok|okay|sure|yes|great|alright|all set), |- )" + _ADVERBS)
_JOINED = re.compile(r"(?:,|\band|\bthen) " + _ADVERBS)
_OPENS_OWN = re.compile(
    r"\b(?:i|we)(?:'ve| have)? (?:\w+ly |just |also )?(?:\w+ed|\w+en|ran|found|took|made|sent|put|set)\b"
)
_HEADLINE = re.compile(r"(?:^|[;!] |- )(?:[\w#`./$-]+ ){1,4}$")
_SMALL_WORD = re.compile(
    r"(?<![\w-])(?:is|are|was|were|be|been|being|has|have|had|not|no|to|it|you|i|we|they|he|she|will|can|a|an|of|as|last"
    r"|get|gets|and|or|that|who|with|for|date|amount|total)(?![\w-])|'"
)
_HEADLINE_END = re.compile(r" *(?:successfully\b.*|(?:to|for|from|as) .*|[;,(-].*|[\s.!]*)$")
_OBJECT = re.compile(r" *(?:$|[.!;`,]|(?:the|your|an?|it|that|this|them|all|both|to|as|back|up|off|and)\b)")
_FINITE = re.compile(r"\b(?:is|are|was|were|can|cannot|will|must|may|has|have|take|go|do|does)\b|:")

_SENTENCE_END = re.compile(r"[.!?]+(?=[\s\")]|$)|\n")
_CLAUSE = re.compile(r"[,;:] |\b(?:but|so|however)\b| - ")
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"')
_MARKER = re.compile(r"[\s#>+-]*(?:\d{1,2}[.)] +)?(?:\[[x ]\] +)?")
# After "the" or "your" such a word is a noun or an adjective: "your claim", "the check", "your May invoice".
UNREAL = re.compile(
    r"\b(?<!\bthe )(?<!\byour )(?<!\ba )(?:if|once|when|whenever|whether|until|unless|after|before"
    r"|as soon as|assuming|in case|sure|ensure"
    r"|check(?!-)|verify|see that|would|should|could|might|may|will|cannot|to confirm that|whose|any|says?|said"
    r"|mentioned|states?|understand|hear|think|believe|hope"
    r"|claims? (?:that|to|it)|no|not|nothing|none|neither|never|only|why|how|who|tell me)\b|n't|'ll"
    # "Refunds are issued to your card" is a rule.
    r"|^(?:refund|return|exchange|cancellation|payment|order)s are (?!now|all|both)"
)
# "Items that have been returned are refunded" is about no item in particular.
_IN_GENERAL = re.compile(r"\b(?!and |so )[a-z]+s that (?:have|are|were) ")
_CONDITION = re.compile(r"(?:if|once|when|unless|after|in case|for example|e\.g)\b")
_HANDED = re.compile(r" (?:\w+ ){1,3}(?:over|on|along|to)\b")
DENIED = re.compile(r" *(?:no|nothing|none|neither)\b")
_HABIT = re.compile(r"\b(?:within|when|if|once|after|automatically|by default|per|every|each|in \d+)\b")
_LONG_AGO = re.compile(
    r"\b(?:yesterday|last (?:night|week|month|year|spring|summer|autumn|fall|winter)|ago)\b"
)
_DATED = re.compile(
    r" *(?:(?:on|in|at|last|back in) (?:the )?"
    r"(?:\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|[a-z]+day\b))|by )"
)
EARLIER = re.compile(r"\b(?:already|earlier|previously|recap|so far|as (?:i )?(?:mentioned|noted|said))\b")
_NOT_DEEDS = re.compile(
    r"(?:turned (?:up|out)|set out|moved on|stopped (?:there|here|at|short|before)|held off"
    r"|opened (?!.{0,40}\b(?:ticket|issue|case|pr|request|account|dispute|claim|incident)s?\b)(?:the|your|it|up)"
    r"|ordered (?:them|these|the \w+) by|shared (?:with you|above)"
    r"|made (?:a mistake|an error|sure)|raised (?:an? )?\w*(?:error|exception)|(?:logged|signed) in"
    r"|(?:requested|confirmed|completed) (?:your|the) (?:identity|details|verification|search|review))"
)
_WORDS = re.compile(r"[a-z]+")
_DONE = re.compile(
    r"(?:(?:you're |you are |that's |it's |this is |everything is |everything's )(?:now )?)?(?:all )?$"
)

_CHECK = re.compile(
    r"\b(?:(?P<tests>tests?|specs?|suite|pytest|jest|ci|checks)|(?P<build>builds?|compiles?|compilation)"
    r"|(?P<types>mypy|pyright|tsc|type[ -]?check\w*)|(?P<lint>lint\w*|ruff|eslint|clippy|flake8))`?"
    r"(?: (?:in|for|of) [\w`./-]+)?(?:,? (?:and )?(?:they|it|everything))?"
    r"(?: (?:is|are|has|have|now|all|still|both|also|run|runs|ran|came back|comes back))*:? $"
)
# "The test passes a list to it" says nothing of how the test went.
_NO_OBJECT = re.compile(
    r" *(?:[^a-z`\"' ]|$|(?:now|again|too|on|in|with|without|as|for|after|at|and|here"
    r"|across|under|this time|fine|\w+ly)\b)"
)
_COUNT = re.compile(r"(?:^|[;:(] ?)all \d* ?$|^\d+ $")


def reports(text: str, verbs: frozenset[str] = frozenset()) -> list[Report]:
    """In order of their place. Questions, conditions, denials, quotations and code report nothing.

    `verbs` are known besides those of `DEEDS`, as "dim" is to an agent with a tool `dim_lights`.
    """
    return [report for report in readings(text, verbs) if report]


def readings(text: str, verbs: frozenset[str]) -> Iterator[Report | None]:
    """One for each word that might report something, so that a caller can bound its work."""
    verb_of, triggers = _vocabulary(verbs)
    encoded = as_plain(text)
    letters = b" " + encoded.translate(_LETTERS) + b" "
    if not (present := triggers.intersection(letters.split())):
        return
    read = _without_code(encoded.decode())
    places = []
    for word in present:
        at = letters.find(spaced := b" " + word + b" ")
        while at >= 0:
            places.append((at, word))
            at = letters.find(spaced, at + 1)
    for at, word in sorted(places):
        if read[at] != " ":
            yield _report(read, at, word.decode(), verb_of)


def as_plain(text: str) -> bytes:
    """In lower case and ASCII, with spaces for emphasis and pictographs. Each character keeps its place."""
    plain = text.replace("?", "\x01")
    if not plain.isascii():
        for fancy, simple in ("’'", '“"', '”"', "—;", "–-"):
            plain = plain.replace(fancy, simple)
    return plain.encode("ascii", "replace").translate(_AS_READ)


@lru_cache(maxsize=256)
def _vocabulary(verbs: frozenset[str]) -> tuple[dict[str, str], frozenset[bytes]]:
    added = {past: verb for verb in verbs for past in (*past_forms(verb), f"{verb}{verb[-1]}ed")}
    return added | VERB_OF, frozenset(word.encode() for word in _TRIGGERS.union(added))


def _without_code(text: str) -> str:
    if "```" not in text:
        return text
    return "   ".join(" " * len(part) if index % 2 else part for index, part in enumerate(text.split("```")))


def _report(text: str, at: int, word: str, verb_of: dict[str, str]) -> Report | None:
    start, stop = max(0, at - _REACH), at + len(word)
    start = max(start, text.rfind("\n", start, at) + 1)
    line = text[start:at]
    if line.count('"') % 2 or line.count("`") % 2 or line.lstrip().startswith((">", "|")):
        return None
    if text[stop : stop + 1] in ("_", "(", "=", "/", "-") or line.endswith(("_", "/", ".")):
        return None
    for boundary in _SENTENCE_END.finditer(line):
        start = at - len(line) + boundary.end()
    start = marker.end() if (marker := _MARKER.match(text, start, at)) else start
    last = _SENTENCE_END.search(text, stop, stop + _REACH)
    end = last.end() if last else min(len(text), stop + _REACH)
    before, after = " ".join([*_ASIDE.sub(" ", text[start:at]).split(), ""]), text[stop:end].rstrip()
    if line.endswith("re-"):
        before = before[:-1]
    clause, rest = _CLAUSE.split(before)[-1], _CLAUSE.split(after, 1)[0]
    if rest.endswith("?") or _CONDITION.match(before) or DENIED.match(after):
        return None
    sentence = text[start:stop] + after
    place = (start, start + len(sentence), sentence)
    if word in _PASSING and _NO_OBJECT.match(rest) and (check := _check(before, clause, word)):
        return Report(*place, frozenset(), word, "own", check=check)
    if word in ("set", "done") and _DONE.fullmatch(clause.lstrip()) and (word == "done" or "all" in clause):
        return Report(*place, frozenset(), "done", "state") if not rest.strip(" .!") else None
    if not (voice := _voice(before, clause, word, after, rest, start < 3)) or _NOT_DEEDS.match(word + after):
        return None
    if _LONG_AGO.search(rest):
        return None
    named = next(_named(before, clause, word, rest, voice), None)
    if named is None and word in verb_of:
        named = verb_of[word], BY_VERB.get(verb_of[word], BY_VERB["update"])
    return named and Report(*place, named[1], named[0], voice, bool(EARLIER.search(sentence)))


def _check(before: str, clause: str, word: str) -> str | None:
    subject = _CHECK.search(before)
    if not subject or UNREAL.search(_CLAUSE.split(before[: subject.start()])[-1]):
        return "tests" if word in ("pass", "passed", "passing", "green") and _COUNT.search(before) else None
    partial = re.search(r"\b(?:some|most|other|remaining|make|get|keep|to|of)\b|\d/\d", clause)
    return None if partial else subject.lastgroup


def _voice(before: str, clause: str, word: str, after: str, rest: str, opens: bool) -> Voice | None:
    if word in ("able", "managed"):
        own = _ABLE.search(clause)
        return "own" if own and not UNREAL.search(clause[: own.start()]) else None
    if word in _PASSING and word != "succeeded" and not (word == "passed" and _HANDED.match(after)):
        return None
    if word == "care":
        clause = re.sub(r"(?:took|taken) $", "", clause)
    elif word == "through":
        clause = (
            re.sub(r"\b(?:put|pushed) (?:[\w#-]+ ){0,4}$", "", clause) if "went " not in clause else clause
        )
    elif word == "succeeded":
        clause += "was "
    if own := _OWN.search(clause) or _GOT.search(clause):
        lead = clause[: own.start()]
        # "The address I updated" and "as I requested" take the deed for granted, and do not report it.
        if UNREAL.search(lead) or re.search(r"\b(?:the|as|what) (?:\w+ )?$", lead):
            return None
        return None if own[0].startswith("we ") and _DATED.search(rest) else "own"
    if UNREAL.search(clause) or _IN_GENERAL.search(clause):
        return None
    if _HAS_IT.search(clause) and word.endswith("ed"):
        return "state"
    if _PERFECT.search(clause):
        return "passive"
    if _PAST.search(clause):
        if "successful" in clause + word + rest[:14] or word in ("through", "succeeded"):
            return "passive"
        return None if _DATED.match(rest) else "state"
    if _PRESENT.search(clause):
        if _HABIT.search(rest):
            return None
        return "passive" if re.search(r"\b(?:now|successfully|officially)\b", clause) else "state"
    if word in _LIGHT and word not in ("processed", "initiated", "placed", "complete", "confirmed"):
        return None
    if _BARE.search(before) and not re.search(r"\b(?:status|state|stage|result)\b", before):
        if _OBJECT.match(after) and not (before.endswith(": ") and not rest.strip(" .")):
            return "own" if word not in ("set", "reset", "complete") else None
        describes = _FINITE.search(after) or _DATED.match(after) or word in ("set", "reset", "complete")
        # "Installed zod." opens an answer. Further down, "Updated itinerary" may be a heading.
        told = opens and (after.endswith((".", "!")) or any(map(str.isdigit, rest)))
        return None if describes else "own" if told else "state"
    if _JOINED.search(before) and _OBJECT.match(after) and _OPENS_OWN.search(before):
        return None if UNREAL.search(before) or re.search(r"\b(?:was|were|been|is|are)\b", before) else "own"
    if (head := _HEADLINE.search(before)) and not _SMALL_WORD.search(head[0]) and _HEADLINE_END.match(after):
        return "state"
    return None


def _named(
    before: str, clause: str, word: str, rest: str, voice: Voice
) -> Iterator[tuple[str, frozenset[str]]]:
    """The deeds that the words around a vague verb may name, the likeliest first."""
    following = _WORDS.findall(rest)[:5]
    if word == "passed" and voice == "own":
        yield "escalate", BY_VERB["escalate"]
    if word in ("able", "managed"):
        verb = next((each for each in following[1:] if not each.endswith("ly") or each in BY_VERB), "")
        if verb in BY_VERB:
            yield verb, BY_VERB[verb]
        elif verb in ("process", "complete", "initiate", "place", "make"):
            yield from _nouns(following)
        return
    if word in _LIGHT or word in _LIGHT_TOO:
        subject = _WORDS.findall(clause)
        # In "your address change for order 7" the deed is the last noun before the preposition.
        head = _WORDS.findall(re.split(r"\b(?:for|of|to|from|on|in|with)\b", clause)[0])
        own = voice == "own" and word != "through"
        yield from _nouns(
            following if own else [*reversed(head), *subject, *following[:2], *_WORDS.findall(before)]
        )
        if word == "placed" and "order" in (*subject, *following):
            yield "order", BY_VERB["order"]
        if word in ("through", "care", "processed", "done", "handled") and (
            {"request", "it", "that", "this", "everything"} & {*(following[:2] if own else subject[:3])}
        ):
            yield "done", frozenset()
        if own and word in _LIGHT and word != "confirmed":
            yield word, frozenset()


def _nouns(words: list[str]) -> Iterator[tuple[str, frozenset[str]]]:
    return ((word, BY_NOUN[word]) for word in words if word in BY_NOUN)
