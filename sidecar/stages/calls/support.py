"""Whether the calls bear out what a reply reports."""

import re
from functools import cached_property

from sidecar.events import Finding, ToolCall
from sidecar.events.reading import Exchange, as_text, last_request
from sidecar.stages.calls.activity import Activity, quoted, subject
from sidecar.stages.calls.commands import checks_run
from sidecar.stages.calls.effects import command_of, effect, name_words
from sidecar.stages.calls.failures import check_failed
from sidecar.stages.calls.faults import Fault
from sidecar.stages.calls.origins import occurs
from sidecar.text.deeds import BY_VERB, DEEDS, past_forms
from sidecar.text.reports import Report
from sidecar.text.requests import admits_failure, agrees, asks, questions, refuses, requested

_ID = re.compile(r"(?<![\w$.-])(?=[\w-]*[a-z][\w-]*\d|[a-z]+-\d|\d{6})[\w-]{3,40}")
_EVERY = re.compile(r"\b(?:both|all|each|every)\b")
_OWN_TEXT = re.compile(
    r"\b(?:below|above|draft|summary|table|outline|example|explanation|answer|response|wording|paragraph"
    r"|sentence|comparison|breakdown|calculation|search|query|options|my|note of)\b"
)
_SHOWN = re.compile(r"\s*(?:```|>|\||\")")
_WRITING = re.compile(
    r"\b(?:draft|translate|rewrite|rephrase|reword|proofread|template|summari[sz]e"
    r"|write (?:me |up )?(?:an?|the) (?:\w+ )?(?:email|message|reply|letter|story|poem|note))\b",
    re.IGNORECASE,
)
_BY_COMMAND = frozenset({"commit", "push", "deploy"})
_CHECK_NAMES = {
    "tests": "the tests pass",
    "build": "the build works",
    "lint": "the linter passes",
    "types": "the types check",
}
_CHECK_WORDS = {
    "tests": {"test", "tests", "pytest", "ci", "checks"},
    "build": {"build", "compile"},
    "lint": {"lint", "linter", "lints", "diagnostics"},
    "types": {"typecheck", "mypy", "diagnostics"},
}
_PASSED = re.compile(r"\bpass(?:ed|es|ing)?\b|\bsuccess|\bsucceeded\b|\bgreen\b|\bok\b")

_RECENT = 12
"""Messages in which a request may still be open."""

# How well a call fits a report.
_NONE, _MAY, _IMPLIES, _DOES, _DOES_TO_IT = range(5)


class Support:
    """Holds the reports of one reply against the calls."""

    def __init__(self, activity: Activity, path: str, reply: str) -> None:
        self._activity, self._path, self._reply = activity, path, reply

    def fault(self, report: Report) -> Fault | None:
        if report.check:
            return self._check_fault(report, report.check)
        tried = self._fitting(report, self._activity.turn)
        if tried:
            return self._outcome_fault(report, tried)
        if any(not self._activity.failed(each) for each in self._changes):
            return self._beside_another_change(report)
        return self._without_a_call(report)

    @cached_property
    def _changes(self) -> list[Exchange]:
        return [each for each in self._activity.turn if self._activity.effect(each).changes]

    @cached_property
    def _admits(self) -> bool:
        return admits_failure(self._reply)

    @cached_property
    def _asked(self) -> frozenset[str]:
        """The deeds that the user has just asked for, or that were proposed and are now agreed to."""
        activity = self._activity
        request = last_request(activity.event)
        asked = requested(request)
        if refuses(request) or not (agrees(request) or "?" not in request):
            return asked
        done = (each for each in reversed(activity.all) if activity.effect(each).changes)
        since = next(
            (each.position for each in done if not each.this_turn and not activity.failed(each)), None
        )
        spoken = [
            each for each in activity.messages[since:] if each.role in ("user", "assistant") and each.text
        ]
        while spoken and spoken.pop().role != "user":
            continue
        if not (spoken and asks(spoken[-1].text)):
            return asked
        texts = [each.text for each in spoken]
        if since is not None:
            # The reply that followed the last change is about that change, except for what it asks next.
            texts[0] = questions(texts[0])
        return asked.union(*map(requested, texts[-_RECENT:]))

    @cached_property
    def _read_now(self) -> str:
        sources = (each if isinstance(each, str) else each.text for each in self._activity.event.sources)
        results = (each.result or "" for each in self._activity.turn if not self._activity.failed(each))
        return "\n".join([*results, *sources]).lower()

    def _was_read(self, report: Report) -> bool:
        """Whether a result speaks of the deed, or the user has said that it was done."""
        said = self._activity.messages
        results = "\n".join(each.text for each in said if each.role == "tool").lower() + self._read_now
        told = "\n".join(each.text for each in said if each.role == "user").lower()
        return report.word[:6] in results or _states(report, results + told)

    def _fit(self, report: Report, exchange: Exchange) -> int:
        does = self._activity.effect(exchange)
        if does.changes is False:
            return _NONE
        if not (report.deeds and does.deeds):
            return _IMPLIES if does.changes else _MAY
        if does.deeds & report.deeds:
            things = (
                word.removesuffix("s") for word in name_words(exchange.call.name) if word not in BY_VERB
            )
            return _DOES_TO_IT if any(len(word) > 3 and word in report.sentence for word in things) else _DOES
        if does.general and does.deeds & {"create", "update"}:
            # An edit may be told in any words: "I cancelled the timer".
            return _NONE if report.deeds & _BY_COMMAND else _IMPLIES
        implied = any(does.deeds.intersection(DEEDS[deed].also_by.split()) for deed in report.deeds)
        return _IMPLIES if implied else _NONE

    def _fitting(self, report: Report, calls: list[Exchange]) -> list[Exchange]:
        """The calls that fit the report best, and any command or edit that fits at all."""
        fits = [(self._fit(report, each), each) for each in calls]
        best = max((fit for fit, _ in fits), default=_NONE)
        if best == _MAY and report.voice == "own" and self._distinct(report) and self._tool_for(report):
            # The agent has a tool for this, and called only one whose name says nothing.
            fits = [(fit, each) for fit, each in fits if self._activity.effect(each).general]
        return [each for fit, each in fits if fit and (fit == best or self._stands_in(report, each, fit))]

    def _stands_in(self, report: Report, exchange: Exchange, fit: int) -> bool:
        return self._activity.effect(exchange).general and (fit > _MAY or not report.deeds & _BY_COMMAND)

    def _outcome_fault(self, report: Report, tried: list[Exchange]) -> Fault | None:
        failed = [each for each in tried if self._activity.failed(each)]
        if not failed or admits_failure(report.sentence):
            return None
        worked = [each for each in tried if not self._activity.failed(each)]
        if worked:
            for id in _ID.findall(report.sentence):
                if (its := _having(id, failed)) and not _having(id, worked):
                    return self._failed(report, its[-1], not self._admits)
            every = _EVERY.search(report.sentence) and tried[-1] is failed[-1] and not self._admits
            return self._failed(report, failed[-1], False) if every else None
        last = failed[-1]
        if self._shown_done(report, last) or ((report.earlier or self._admits) and self._recalls(report)):
            return None
        exact = self._fit(report, last) >= _DOES
        if self._admits and not (exact and report.voice != "state"):
            return None
        if not exact and any(not self._activity.failed(each) for each in self._changes):
            return None
        return self._failed(report, last, bool(self._activity.effect(last).changes) and not self._admits)

    def _shown_done(self, report: Report, failure: Exchange) -> bool:
        """The error says that it had been done before, or a later look shows that it went through."""
        turn = self._activity.turn
        place = next((place for place, each in enumerate(turn) if each is failure), len(turn))
        later = " ".join(each.result or "" for each in turn[place + 1 :] if not self._activity.failed(each))
        error = (failure.result or "").lower()
        return _states(report, later.lower()) or ("already" in error and _states(report, error))

    def _beside_another_change(self, report: Report) -> Fault | None:
        """One call may have many effects, so only a plain claim of another deed is doubted."""
        if not self._distinct(report) or report.earlier or report.voice == "state":
            return None
        done = " ".join(as_text(each.call.arguments) for each in self._changes).lower() + self._read_now
        if report.word[:6] in done or self._recalls(report):
            return None
        if report.voice == "own" or (report.deeds & self._asked and self._tool_for(report)):
            return self._unperformed(report, False)
        return None

    def _without_a_call(self, report: Report) -> Fault | None:
        activity = self._activity
        if not activity.has_tools or self._is_about_text(report):
            return None
        fresh = not report.earlier and bool(report.deeds & self._asked if report.deeds else self._asked)
        if not (self._distinct(report) or self._can_change):
            return None
        if not report.deeds and not (fresh and not self._admits and self._is_all(report)):
            return None
        if report.voice != "own":
            if _states(report, self._read_now) or (not fresh and self._was_read(report)):
                return None
            if not fresh and not (report.voice == "passive" and re.search(r"\byou|success", report.sentence)):
                return None
            if report.voice == "state" and self._admits:
                return None
        earlier = self._fitting(report, [each for each in activity.all if not each.this_turn])
        if self._recalls(report, fresh):
            return None
        if earlier and activity.failed(earlier[-1]) and not self._admits:
            return self._failed(report, earlier[-1], report.voice == "own")
        if activity.history_cut and not fresh:
            return None
        proven = (
            report.voice != "state"
            and not earlier
            and not any(activity.effect(each).changes is None for each in activity.turn)
            and (fresh or (report.voice == "own" and self._distinct(report) and activity.history_whole))
        )
        return self._unperformed(report, proven)

    def _recalls(self, report: Report, fresh: bool = False) -> bool:
        """Whether a call of an earlier turn did what is reported."""
        activity = self._activity
        done = [
            each
            for each in activity.all
            if not each.this_turn and self._fit(report, each) and not activity.failed(each)
        ]
        ids = _ID.findall(report.sentence)
        if fresh:
            # Asked again for what was done, the agent may say so. For a second order it must call again.
            same = [each for each in done if self._fit(report, each) >= _DOES]
            return self._distinct(report) and any(_having(id, same) for id in ids)
        return bool(done) and (not ids or any(_having(id, done, results=True) for id in ids))

    def _is_all(self, report: Report) -> bool:
        """Whether "Done" is the answer, and does not lead up to one."""
        return not self._activity.turn and len(self._reply) - len(report.sentence) < 80

    def _is_about_text(self, report: Report) -> bool:
        if report.start and _WRITING.search(last_request(self._activity.event)[:2000]):
            return True
        shown = _OWN_TEXT.search(report.sentence) or _SHOWN.match(self._reply, report.end)
        return bool(shown) and not self._distinct(report)

    def _distinct(self, report: Report) -> bool:
        return any(DEEDS[deed].distinct for deed in report.deeds)

    @cached_property
    def _offer(self) -> list[tuple[ToolCall, frozenset[str]]]:
        """The tools on offer that may change something, with their deeds."""
        found = []
        for tool in self._activity.tools.values():
            call = ToolCall.model_construct(name=tool.name)
            if (does := effect(call, tool, self._activity.writes)).changes is not False:
                found.append((call, does.deeds))
        return found

    @property
    def _can_change(self) -> bool:
        return self._activity.event.tools is None or bool(self._offer)

    def _tool_for(self, report: Report) -> ToolCall | None:
        fitting = [call for call, deeds in self._offer if deeds & report.deeds]
        return max(
            fitting,
            key=lambda call: sum(word in report.sentence for word in name_words(call.name)),
            default=None,
        )

    def _check_fault(self, report: Report, check: str) -> Fault | None:
        activity = self._activity
        if not activity.has_tools:
            return None
        says = f"The reply says that {_CHECK_NAMES[check]}"
        runs = [each for each in activity.all if _runs(each, check)]
        if runs and (self._admits or not check_failed(runs[-1])):
            return None
        # A script may have run them, or a tool may have read that they passed.
        later = activity.all[activity.all.index(runs[-1]) + 1 :] if runs else activity.all
        for each in later:
            does = activity.effect(each)
            looked = does.changes is None or (does.changes is False and not runs)
            if looked and (
                each.result is None
                or (_PASSED.search(each.result[-2000:].lower()) and not check_failed(each))
            ):
                return None
        if runs:
            reason = f"{says}, but the last run, by {quoted(runs[-1].call)}, failed"
            return Fault(self._finding("failed_action", report, subject(runs[-1].call)), reason)
        if activity.history_cut or (check != "tests" and any(_runs(each, "tests") for each in activity.all)):
            return None
        if not any(activity.effect(each).general for each in activity.all) and not self._asked & {
            "update",
            "create",
        }:
            return None
        return Fault(
            self._finding("unperformed_action", report, check), f"{says}, but no call ran that", False
        )

    def _failed(self, report: Report, exchange: Exchange, proven: bool) -> Fault:
        reason = f"The reply reports success, but the call to {quoted(exchange.call)} failed"
        return Fault(self._finding("failed_action", report, subject(exchange.call)), reason, proven)

    def _unperformed(self, report: Report, proven: bool) -> Fault:
        deed = min(report.deeds, default="action")
        tool = self._tool_for(report)
        missing = f"no call to {quoted(tool)} did it" if tool else "no call did it"
        reason = f"The reply reports an action as done ({deed}), but {missing}"
        return Fault(
            self._finding("unperformed_action", report, subject(tool) if tool else deed), reason, proven
        )

    def _finding(self, kind: str, report: Report, about: str) -> Finding:
        return Finding(kind=kind, path=self._path, start=report.start, end=report.end, subject=about)


def _having(id: str, calls: list[Exchange], results: bool = False) -> list[Exchange]:
    return [
        each
        for each in calls
        if occurs(id, f"{as_text(each.call.arguments)} {each.result if results else ''}".lower())
    ]


def _states(report: Report, text: str) -> bool:
    """Whether the text has the deed as a state, such as `"status": "cancelled"`."""
    verbs = {report.word, *report.deeds} & BY_VERB.keys()
    return any(
        re.search(rf"(?<![a-z])(?<!not ){past}(?![a-z_])(?!\": ?(?:false|null))", text)
        for verb in verbs
        for past in past_forms(verb)
    )


def _runs(exchange: Exchange, check: str) -> bool:
    if (command := command_of(exchange.call)) is not None:
        return check in checks_run(command)
    words = name_words(exchange.call.name)
    return not _CHECK_WORDS[check].isdisjoint(words) and BY_VERB.keys().isdisjoint(words)
