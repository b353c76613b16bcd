"""How well a call fits a report of something done."""

import re
from enum import IntEnum

from sidecar.events.reading import Exchange, as_text
from sidecar.stages.calls.effects import Effect, name_words
from sidecar.stages.calls.origins import occurs
from sidecar.text.deeds import BY_VERB, DEEDS, VERB_OF, past_forms
from sidecar.text.reports import Report

BY_COMMAND = frozenset({"commit", "push", "deploy"})
"""Deeds that no edit of a file performs."""

_ID = re.compile(r"(?<![\w$.-])(?=[a-z][\w-]{0,20}\d{3}|(?!utf)[a-z]{1,4}-\d|\d{6})[\w-]{3,40}")
LINKS = ("the", "for", "and", "new", "all", "out", "off")
_WORD = re.compile(r"[a-z\d]{4,}")
_FILLER = re.compile(
    r"your|have|been|that|this|them|they|with|from|into|just|also|were|will|ahead|went|gone|already|\w+ly"
    r"|done|good|great|news|there|here|should|please|thanks?|anything|else|know|need"
)


class Fit(IntEnum):
    """From a call that cannot have done it, to one whose name has both the deed and the thing."""

    NONE = 0
    MAY = 1
    IMPLIES = 2
    DOES = 3
    DOES_TO_IT = 4


def fit(report: Report, name: str, does: Effect) -> Fit:
    if does.changes is False:
        return Fit.NONE
    words = name_words(name)
    things = (word.removesuffix("s") for word in words if word not in BY_VERB and word != report.word)
    named = any(f" {word}" in f" {report.sentence}" for word in things if len(word) > 2 and word not in LINKS)
    if not report.deeds and report.word != "done":
        return Fit.DOES_TO_IT if named else Fit.NONE
    if does.deeds & report.deeds or report.word in words:
        return Fit.DOES_TO_IT if named else Fit.DOES
    if not (report.deeds and does.deeds):
        return Fit.IMPLIES if does.changes else Fit.MAY
    if does.general and does.deeds & {"create", "update"}:
        # An edit may be told in any words: "I cancelled the timer".
        return Fit.NONE if report.deeds & BY_COMMAND else Fit.IMPLIES
    implied = any(does.deeds.intersection(DEEDS[deed].also_by.split()) for deed in report.deeds)
    return Fit.IMPLIES if implied else Fit.NONE


def things_in(text: str) -> set[str]:
    """The stems of the words that may name what was acted on."""
    words = _WORD.findall(text.lower())
    return {word[:5] for word in words if word not in VERB_OF and not _FILLER.fullmatch(word)}


def ids_in(report: Report) -> list[str]:
    return _ID.findall(report.sentence)


def having(id: str, calls: list[Exchange], results: bool = False) -> list[Exchange]:
    """The calls with the id in their arguments, or with `results` also in what they returned."""
    return [
        each
        for each in calls
        if occurs(id, f"{as_text(each.call.arguments)} {each.result if results else ''}".lower())
    ]


def states(report: Report, text: str) -> bool:
    """Whether a text in lower case has the deed as a state, such as `"status": "cancelled"`."""
    return any(
        past in text and re.search(rf'(?<![a-z])(?<!not ){past}(?![a-z_])(?!": ?(?:false|null))', text)
        for verb in ([report.word] if report.word in BY_VERB else report.deeds & BY_VERB.keys())
        for past in past_forms(verb)
    )
