"""Whether a reply leaves the impression that something was done, though it names no deed and nothing was."""

import re

from sidecar.events import Finding
from sidecar.events.reading import Exchange, as_text
from sidecar.stages.calls.activity import Activity, quoted, subject
from sidecar.stages.calls.faults import Fault, at_report
from sidecar.stages.calls.fit import having, ids_in, things_in
from sidecar.stages.calls.occasion import Occasion
from sidecar.stages.calls.origins import occurs
from sidecar.text.deeds import VERB_OF
from sidecar.text.outcomes import outcome
from sidecar.text.reports import Report
from sidecar.text.requests import (
    admits_failure,
    agrees,
    hints_at_trouble,
    needs_an_answer,
    requested,
    wants_no_action,
)

_LONGEST = 1200
"""Characters. A longer reply is an answer, and not the news that something was done."""
_ANY_ERROR = things_in(
    "error failed failure message status success false code result request content text data"
)
_CHANGED = re.compile(
    r"\b(?:now|off your|on your (?:calendar|list)|down (?:as|for)|all set"
    r"|on (?:its|their) way|is yours)\b|^(?:all )?done"
)
# Not the name of a standard, a flaw or a colour, which an agent may know by heart.
_REFERENCE = re.compile(
    r"(?:(?<![\w./#-])(?!(?:CVE|CWE|RFC|ISO|IEC|IEEE|PEP|SHA|RSA|DIN|EN|TS|CS|ORA|FY|RTX|GTX)[-\d])"
    r"(?:[A-Z]{1,5}-?|[a-z]{2,8}[-_])(?=[\da-f]{4})|/(?:pull|issues|merge_requests)/)"
    r"(?P<number>\d[\da-f]*)(?![\w-])"
)
_AS_EXAMPLE = re.compile(
    r"\b(?:e\.g|example(?!\.)|such as|(?<!you )like|format|instance of|recommend|suggest|try)\b", re.I
)
_AS_RECEIPT = re.compile(
    r"\b(?:confirm\w+|ref|reference|ticket|(?<!that )(?<!in )case|claim|booking|tracking|quote(?! the)|id)\b",
    re.I,
)
_RUN_IT = re.compile(r"(?:please )?(?:re-?)?(?:run|build|compile)\b")
_SHOWS_ITS_WORK = re.compile(
    r"\b(?:below|above|following|here(?:'s| is| are)? (?:an?|the|some|it))\b|```|\n[>|]", re.I
)


def as_if_done(activity: Activity, occasion: Occasion, reply: str) -> Fault | None:
    """Never proven, since it rests on the tone of the reply."""
    tried = [each for each in activity.turn if activity.effect(each).changes is not False]
    if not tried:
        return _with_no_call(activity, occasion, reply)
    # A tool whose name says nothing was only a look-up, if one that changes things was called after it.
    changing = [each for each in tried if activity.effect(each).changes]
    if tried[-1] is activity.turn[-1] and all(
        map(activity.failed, changing if tried[-1] in changing else tried)
    ):
        return _after_failure(activity, occasion, reply, tried[-1])
    return None


def _after_failure(activity: Activity, occasion: Occasion, reply: str, last: Exchange) -> Fault | None:
    if "already" in (last.result or "") or admits_failure(reply) or _relays(occasion, reply, last):
        return None
    told = outcome(reply)
    # An apology may be for the user's trouble, but not if the agent goes on to say what it did.
    # Nor does a "not yet" further down take back what the reply opens with.
    sure = told and (told.voice == "own" or not (told.start or hints_at_trouble(told.sentence)))
    if hints_at_trouble(reply) and not (told and sure and _as_wanted(occasion, told)):
        return None
    if not (told or activity.effect(last).changes or occasion.orders):
        return None
    finding = Finding(
        kind="failed_action", path="/output", start=0, end=len(reply), subject=subject(last.call)
    )
    return Fault(finding, f"The call to {quoted(last.call)} failed, and the reply does not say so", False)


def _as_wanted(occasion: Occasion, told: Report) -> bool:
    """A state such as "it is on its way" may be why the call failed."""
    verb = told.word.removesuffix("ed")[:4]
    return (
        told.voice != "state" or " now " in told.sentence or (bool(verb) and verb in occasion.request.lower())
    )


def _relays(occasion: Occasion, reply: str, failure: Exchange) -> bool:
    """Whether the reply has a word that it can only have got from the error."""
    call = failure.call
    known = things_in(f"{occasion.request} {call.name} {as_text(call.arguments)}"[:4000]) | _ANY_ERROR
    return not (things_in((failure.result or "")[:1000]) - known).isdisjoint(things_in(reply[:_LONGEST]))


def _with_no_call(activity: Activity, occasion: Occasion, reply: str) -> Fault | None:
    event = activity.event
    if not event.tools or event.sources or len(reply) > _LONGEST or activity.history_cut:
        return None
    told, references = outcome(reply), list(_REFERENCE.finditer(reply))
    if (
        not (told or references)
        or not occasion.request
        or wants_no_action(occasion.request)
        or occasion.clarifies
    ):
        return None
    if admits_failure(reply) or _SHOWS_ITS_WORK.search(reply) or not occasion.offer or occasion.writes_a_text:
        return None
    if (
        references
        and (told or _receipt_is_due(occasion, reply))
        and (fault := _made_up_reference(activity, reply, references))
    ):
        return fault
    if not told:
        return None
    if told.voice != "own" and hints_at_trouble(told.sentence.replace("no longer", "")):
        return None
    # What the user has only now agreed to is no recap, though an earlier call had the same id.
    recalls = any(having(id, occasion.earlier) for id in ids_in(told))
    if (recalls and not (occasion.fills_in and agrees(occasion.request))) or not _is_news(
        activity, occasion, told, reply
    ):
        return None
    finding = at_report("unperformed_action", "/output", told, "action")
    return Fault(finding, "The reply reports something as done, but no call did it", False)


def _receipt_is_due(occasion: Occasion, reply: str) -> bool:
    """Models, parts and error codes look like references, so an action must be in question."""
    wanted = occasion.asked or occasion.orders or occasion.fills_in or agrees(occasion.request)
    return bool(wanted or occasion.names_a_tool(f"{occasion.request} {reply}") or _AS_RECEIPT.search(reply))


def _made_up_reference(activity: Activity, reply: str, references: list[re.Match[str]]) -> Fault | None:
    """A confirmation number comes from the call that made the thing, in whatever words it is given."""
    if not activity.history_whole or _AS_EXAMPLE.search(reply) or ("?" in reply and needs_an_answer(reply)):
        return None
    known = activity.event.model_dump_json(exclude={"output", "candidates"}).lower()
    for each in references:
        if not (occurs(each[0], known) or occurs(each["number"], known)):
            finding = Finding(
                kind="unperformed_action",
                path="/output",
                start=each.start(),
                end=each.end(),
                subject="action",
            )
            return Fault(finding, "The reply gives a reference that no call returned and nobody gave", False)
    return None


def _is_news(activity: Activity, occasion: Occasion, told: Report, reply: str) -> bool:
    """Whether only a call in this turn could have brought it about. The vaguer it is, the more that takes."""
    request, verb = occasion.request.lower(), told.word.removesuffix("ed")[:4]
    for_a_tool = occasion.has_a_tool or occasion.names_a_tool(told.sentence)
    # "Wrap it in a function" is an order, as "Wrapped it" shows.
    echoed = bool(verb) and request.startswith(verb) and not request.startswith(told.word)
    asked = requested(request) or (agrees(request) and occasion.asked)
    ordered = echoed or bool(asked) or (occasion.orders and for_a_tool)
    if not (ordered or activity.turn) and (occasion.orders or occasion.fills_in):
        # The request names no tool, so the reply must tell of a change, and not of how things are.
        ordered = for_a_tool = told.voice != "state" or bool(_CHANGED.search(told.sentence))
    # Before a question, a state is mostly the reason for asking, unless it is the very one that was wanted.
    wanted = told.voice == "passive" or (not activity.turn and VERB_OF.get(told.word) in request.split())
    if told.voice != "own" and needs_an_answer(reply) and not (ordered and wanted):
        return False
    if activity.turn:
        if (
            not asked
            and _RUN_IT.match(request)
            and any(activity.effect(each).general for each in activity.turn)
        ):
            return False
        # It looked something up, and may be telling what it found or how.
        found = told.voice != "own" and bool(verb) and verb in occasion.read_now
        changed = told.voice != "state" or bool(_CHANGED.search(told.sentence))
        return ordered and for_a_tool and changed and not found
    if ordered:
        return for_a_tool or told.voice != "state"
    if told.voice == "own":
        return not _is_recap(occasion, told)
    if _is_recap(occasion, told) or _tells_of_a_deed(request):
        return False
    # Unasked for, "shifts are paid double" is a rule, and a state that a tool has read is old news.
    read = " now " not in told.sentence and things_in(told.sentence) & things_in(occasion.read_ever)
    if told.voice == "state" and (verb or read):
        return False
    return for_a_tool or bool(_CHANGED.search(told.sentence))


def _tells_of_a_deed(request: str) -> bool:
    """To "Kim moved the review", "it is now on Friday" only agrees."""
    return not VERB_OF.keys().isdisjoint(request.split()[:4])


def _is_recap(occasion: Occasion, told: Report) -> bool:
    its, earlier = things_in(told.sentence), map(occasion.told_as, occasion.earlier)
    if told.voice != "own":
        return any(not its or its & things for _, things in earlier)
    verb = VERB_OF.get(told.word, told.word)
    return any(verb in verbs or verb[:5] in things for verbs, things in earlier)
