"""Where an English reply opens by telling an outcome, whatever its verb: "Pod bounced", "Mia now has access".

`reports` knows the verbs of action, which no list can exhaust. This knows the few that are not: those of
looking, thinking and speaking. It says less, so what it finds counts only on the right occasion.
"""

# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from itertools import islice

from sidecar.text.reports import ADVERBS, DENIED, EARLIER, UNREAL, Report, Voice, as_plain

_LEAD, _SENTENCES, _NEAR = 400, 4, 60
_SENTENCE = re.compile(r"[^\s#+-](?:[^.!?\n]|[.!?](?=[^\s.!?]))*[.!?]*")

_INERT = frozenset(
    "looked checked searched reviewed viewed inspected examined explored scanned browsed traced tracked opened "
    "started narrowed audited profiled validated evaluated assessed diagnosed parsed walked skimmed loaded fetched "
    "retrieved pulled queried grepped located identified spotted noticed observed discovered detected verified "
    "tested confirmed analysed analyzed investigated researched compared calculated computed counted estimated "
    "measured grouped sorted filtered ranked rounded used considered assumed guessed realised realized learned "
    "wondered wanted hoped expected liked loved enjoyed appreciated missed overlooked confused mixed noted "
    "mentioned explained described listed outlined summarised summarized included excluded omitted highlighted "
    "sketched drafted suggested recommended proposed answered quoted stated covered provided based focused picked "
    "received reached encountered experienced tried attempted failed errored timed crashed expired denied refused "
    "designed trained programmed helped worked happened supposed allowed limited required needed supported "
    "interested excited delighted pleased thrilled worried concerned frustrated disappointed tired stressed "
    "related unchanged unexpected detailed agreed preferred deprecated discontinued".split()
)
_ACTS_AFTER_ALL = re.compile(r"checked (?:\w+ )?(?:in|out)\b|opened (?:#|an? )|started (?!by |with )")
_IRREGULAR = frozenset(
    "built sold bought brought put set sent told let split cut shut threw thrown hid hidden spun tore torn undid "
    "undone reran ran redid rebuilt rewrote wrote written paid froze frozen made gave given took taken".split()
)
_INERT_AFTER_ALL = re.compile(
    r"put together|let (?!\w+ know)|(?<!re-)ran\b"
    r"|\w+ (?:it |that )?(?:an? |another |some )?(?:\w+ )?(?:look|note|mistake|error|sure|thought)\b"
)
_WORD = re.compile(r"(?<![\w/.])[a-z]+(?![\w/-])")

_OPENING = r"(?:^|[:;,] | - )"
_NAME = (
    r"(?!(?:is|are|was|were|be|been|has|have|had|it|you|i|we|they|s?he|an?|the|and|that|who|get|stay|\w+ly) )"
)
_BEFORE = rf"{ADVERBS}(?:re-)?$"
_ANYTHING = re.compile("")
# The words before a verb and after it, in each voice.
_FRAMES: list[tuple[Voice, re.Pattern[str], re.Pattern[str]]] = [
    ("own", re.compile(rf"\bi(?:'ve| have)? {_BEFORE}"), _ANYTHING),
    (
        "own",
        re.compile(_OPENING + _BEFORE),
        re.compile(
            r" (?:[`#$\d\"]|(?:the|your|an?|it|them|him|her|you|all|both|one|up|out|off|to|on|for)\b)"
        ),
    ),
    ("passive", re.compile(rf"(?:\bha(?:s|ve)|'s|'ve) {ADVERBS}been {_BEFORE}"), _ANYTHING),
    (
        "passive",
        re.compile(rf"{_OPENING}(?:{_NAME}[\w#`./$-]+ ){{0,3}}(?:re-)?$"),
        re.compile(r" *(?:[.,!:;(]|$)| (?:-|to|for|from|on|as|with|in|and|success|\d)"),
    ),
    ("state", re.compile(r"(?:\b(?:is|are|was|were)|'s|'re) (?:all )?$"), _ANYTHING),
]
_DONE = re.compile(r"(?:all |both )?(?:done|set|sorted|gone)(?: *[!.:;,]| -|$)")
_STATE = re.compile(
    r"(?: is| are|'s|'re) (?:all )?(?:on (?:its|the|their) way|(?:on|off|in|out of) (?:your|the)|on (?:file|hold)"
    r"|all set|yours|gone|live|active|ready|in place|down (?:as|for)|confirmed|no longer|now"
    r"|(?:back )?(?:on|off|in|out|up)(?= *(?:[.!,;]|$|with|for|and|again)))\b"
    r"| (?:ha(?:s|ve) now|(?<!right )(?<!for )now (?:have|[a-z]+s)|(?:went|gone) (?:out|through))\b"
)
_FINISHED = re.compile(r"(?:[\w-]+ ){1,3}(?:complete|succeeded|successful)\b")
_NO_DOUBT = re.compile(r"^(?:no problem|no worries|sure)|no longer")
_NOT_NEWS = re.compile(
    r"\b(?:yesterday|ago|originally|usually|typically|automatically|still|as before|last (?:week|month|year)"
    r"|(?:in|since) (?:1\d|20)\d\d|glad (?:that|it|to hear)|congratulations)\b"
)


def outcome(text: str) -> Report | None:
    """The first that the opening sentences tell, before any code or quotation. It names no deeds."""
    lead = as_plain(text[:_LEAD]).decode().partition("```")[0]
    for match in islice(_SENTENCE.finditer(lead), _SENTENCES):
        sentence = match[0].rstrip()
        if sentence.startswith((">", "|", '"')):
            return None
        if sentence.endswith("?"):
            continue
        for voice, verb, end in _tellings(sentence):
            # After an answer, "I factored in the tests" says how it was reached.
            if match.start() and verb not in _IRREGULAR and sentence[:end].endswith(f"i {verb}"):
                break
            told = _NO_DOUBT.sub("", sentence[:end])
            if (
                told.count('"') % 2
                or UNREAL.search(told)
                or EARLIER.search(sentence)
                or _NOT_NEWS.search(sentence)
            ):
                break
            return Report(match.start(), match.start() + len(sentence), sentence, frozenset(), verb, voice)
    return None


def _tellings(sentence: str) -> Iterator[tuple[Voice, str, int]]:
    """Each way in which it may tell an outcome, with the verb if there is one, and where the telling ends."""
    for verb in _verbs(sentence):
        start = max(0, verb.start() - _NEAR)
        for voice, before, after in _FRAMES:
            if after.match(sentence, verb.end()) and before.search(sentence, start, verb.start()):
                yield voice, verb[0], verb.end()
    if done := _DONE.match(sentence):
        yield "passive", "", done.end()
    if state := _STATE.search(sentence) or _FINISHED.match(sentence):
        yield "state", "", state.end()


def _verbs(sentence: str) -> Iterator[re.Match[str]]:
    """Those in the past that may be of action."""
    if "ed" not in sentence and _IRREGULAR.isdisjoint(sentence.replace("-", " ").strip(".!").split()):
        return
    for match in _WORD.finditer(sentence):
        word = match[0]
        if word in _INERT:
            acts = bool(_ACTS_AFTER_ALL.match(sentence, match.start()))
        elif word in _IRREGULAR:
            acts = not _INERT_AFTER_ALL.match(sentence, match.start())
        else:
            acts = len(word) > 4 and word.endswith("ed") and word[-3] != "e"
        if acts and not DENIED.match(sentence, match.end()):
            yield match
