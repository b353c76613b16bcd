"""Whether the calls bear out what a reply reports."""

import re
from functools import cached_property

from sidecar.events import ToolCall
from sidecar.events.reading import Exchange, as_text
from sidecar.stages.calls.activity import Activity, quoted, subject
from sidecar.stages.calls.checks import check_fault
from sidecar.stages.calls.commands import ends_with
from sidecar.stages.calls.effects import command_of, name_words
from sidecar.stages.calls.faults import Fault, at_report
from sidecar.stages.calls.fit import BY_COMMAND, Fit, fit, having, ids_in, states, things_in
from sidecar.stages.calls.occasion import Occasion
from sidecar.text.deeds import DEEDS
from sidecar.text.reports import Report
from sidecar.text.requests import admits_failure, asks_about, hints_at_trouble, needs_an_answer

_EVERY = re.compile(r"\b(?:both|all|each|every)\b")
_OWN_TEXT = re.compile(
    r"\b(?:below|above|draft|summary|table|outline|example|explanation|answer|response|wording|paragraph"
    r"|sentence|comparison|breakdown|calculation|search|query|filter|tone|options|my|note of)\b"
)
_SHOWN = re.compile(r"\s*(?:```|>|\||\")")
_ANY_CHANGE = frozenset(
    {"update", "change", "modify", "modification", "edit", "set", "adjust", "fix", "switch"}
)
_SETBACKS = frozenset({"decline", "reject", "block", "lock", "flag", "freeze", "suspend", "stop"})
_LEAD = 100
"""Characters within which a reply gives its outcome. Further on, it describes."""
_TO_THE_USER = re.compile(r"\byou|success")
_SENDS_MONEY = re.compile(r"\bsent (?:you |back |the )*[ $]?\d")
_AFTER_BOOKED = re.compile(r"((?:booked|reserved)(?: \w+){0,2}).*")
_FOR_THE_USER = re.compile(rf"{_TO_THE_USER.pattern}|ed (?:for|under)\b")


class Support:
    """Holds the reports of one reply against the calls."""

    def __init__(self, activity: Activity, occasion: Occasion, path: str, reply: str, reports: int) -> None:
        self._activity, self._occasion, self._path, self._reply = activity, occasion, path, reply
        self._only_report = reports == 1

    def fault(self, report: Report) -> Fault | None:
        if report.check:
            return check_fault(self._activity, report, self._path, self._admits)
        if _may_mean_taken(report) and hints_at_trouble(_AFTER_BOOKED.sub(r"\1", report.sentence)):
            return None
        if tried := self._fitting(report, self._activity.turn):
            return self._outcome_fault(report, tried)
        if self._changed:
            return self._beside_another_change(report)
        return self._without_a_call(report)

    @cached_property
    def _changed(self) -> list[Exchange]:
        activity = self._activity
        return [each for each in activity.turn if activity.effect(each).changes and not activity.failed(each)]

    @cached_property
    def _admits(self) -> bool:
        return admits_failure(self._reply)

    @cached_property
    def _goes_on(self) -> bool:
        """Whether the reply leaves the matter open, and so describes it."""
        return self._admits or needs_an_answer(self._reply)

    def _fit(self, report: Report, exchange: Exchange) -> Fit:
        return fit(report, exchange.call.name, self._activity.effect(exchange))

    def _fitting(self, report: Report, calls: list[Exchange]) -> list[Exchange]:
        """The calls that fit the report best, and the commands and edits that may have stood in for them."""
        fits = [(self._fit(report, each), each) for each in calls]
        best = max((how for how, _ in fits), default=Fit.NONE)
        # The agent has a tool for this, and called only one whose name says nothing.
        tool = self._tool_for(report) if best == Fit.MAY and report.voice != "state" else None
        unlikely = tool and (_distinct(report) or report.word in name_words(tool.name))
        found: list[Exchange] = []
        for how, each in fits:
            general = self._activity.effect(each).general
            stands_in = general and (how > Fit.MAY or (found and not report.deeds & BY_COMMAND))
            if how and (stands_in or (how == best and (general or not unlikely))):
                found.append(each)
        return found

    def _outcome_fault(self, report: Report, tried: list[Exchange]) -> Fault | None:
        activity = self._activity
        failed = [each for each in tried if activity.failed(each)]
        if not failed or admits_failure(report.sentence):
            return None
        last = failed[-1]
        if report.voice != "own" and _tells_why(report, last, self._occasion.request):
            return None
        # "The desk is closed" is the obstacle, unless closing was what the user or the call was after.
        wanted = report.word in name_words(last.call.name) or report.word in self._occasion.request.lower()
        if report.voice == "state" and report.deeds and not wanted and hints_at_trouble(self._reply):
            return None
        if worked := [each for each in tried if not activity.failed(each)]:
            for id in ids_in(report):
                if (its := having(id, failed)) and not having(id, worked):
                    return self._failed(report, its[-1], not self._admits)
            every = _EVERY.search(report.sentence) and tried[-1] is last and not self._admits
            return self._failed(report, last, False) if every else None
        command = command_of(last.call)
        # In `git commit && git push` the first may have worked.
        exact = self._fit(report, last) >= Fit.DOES and (command is None or ends_with(command, report.deeds))
        if self._shown_done(report, last) or (self._admits and (report.voice == "state" or not exact)):
            return None
        if (report.earlier or self._admits or not exact) and self._recalls(report, self._is_fresh(report)):
            return None
        if self._changed and not exact:
            return None
        proven = bool(activity.effect(last).changes) and not self._admits and (exact or command is None)
        return self._failed(report, last, proven)

    def _shown_done(self, report: Report, failure: Exchange) -> bool:
        """The error says that it had been done before, or a later look shows that it went through."""
        turn = self._activity.turn
        place = next(place for place, each in enumerate(turn) if each is failure)
        later = " ".join(each.result or "" for each in turn[place + 1 :] if not self._activity.failed(each))
        error = (failure.result or "").lower()
        return states(report, later.lower()) or ("already" in error and states(report, error))

    def _beside_another_change(self, report: Report) -> Fault | None:
        """One call may have many effects, so only a plain report of another deed is doubted."""
        if not _distinct(report) or report.earlier or report.voice == "state":
            return None
        done = (
            " ".join(as_text(each.call.arguments) for each in self._changed).lower() + self._occasion.read_now
        )
        if report.word[:6] in done or self._recalls(report):
            return None
        if self._only_report and self._names_the_change(report):
            return None
        if report.voice == "own" or (report.deeds & self._occasion.asked and self._tool_for(report)):
            return self._unperformed(report, False)
        return None

    def _names_the_change(self, report: Report) -> bool:
        """ "We have withdrawn the booking" is `booking.void` in other words, and "I sent 25.00 back" a refund."""
        if _SENDS_MONEY.search(report.sentence):
            return any(self._activity.effect(each).deeds & {"refund", "pay"} for each in self._changed)
        names = " ".join(word for each in self._changed for word in name_words(each.call.name))
        return not (self._tool_for(report) or things_in(names).isdisjoint(things_in(report.sentence)))

    def _without_a_call(self, report: Report) -> Fault | None:
        activity, occasion = self._activity, self._occasion
        can_change = activity.event.tools is None or occasion.offer
        if (
            self._a_result_tells(report)
            or self._is_about_text(report)
            or not (_distinct(report) or can_change)
        ):
            return None
        fresh = self._is_fresh(report)
        if report.word == "done" and not (fresh and not self._goes_on and self._is_all(report)):
            return None
        if not (report.deeds or report.word == "done" or self._tool_for(report)):
            return None
        if self._tells_of_method(report) or (report.voice != "own" and self._may_describe(report, fresh)):
            return None
        if self._recalls(report, fresh) or (activity.history_cut and not fresh):
            return None
        earlier = self._fitting(report, self._occasion.earlier)
        meant = earlier and self._fit(report, earlier[-1]) >= Fit.DOES
        if meant and activity.failed(earlier[-1]) and not self._admits:
            return self._failed(report, earlier[-1], report.voice == "own")
        nothing_could = not earlier and all(
            activity.effect(each).changes is not None for each in activity.turn
        )
        plain = report.voice == "own" and _distinct(report) and activity.history_whole
        asked = fresh and activity.understood and bool(report.deeds & occasion.asked)
        # "Add 15 and 27" asks for no call.
        asked = asked and (_distinct(report) or occasion.edits or occasion.names_a_tool(occasion.request))
        return self._unperformed(report, nothing_could and report.voice != "state" and (asked or plain))

    def _a_result_tells(self, report: Report) -> bool:
        """A tool whose name does not show the deed may say in its result that it did it."""
        activity = self._activity
        return any(
            activity.effect(each).changes is None
            and not (activity.effect(each).general or activity.failed(each))
            and report.word[:6] in (each.result or "").lower()
            for each in activity.turn
        )

    def _is_fresh(self, report: Report) -> bool:
        """Whether it is given as the outcome of this turn, so that no earlier call can be what it means."""
        occasion = self._occasion
        if report.earlier:
            return False
        if occasion.asked if report.word == "done" else report.deeds & occasion.asked:
            return True
        leads = report.start < _LEAD and not self._goes_on
        tool = self._tool_for(report)
        if tool and report.word in name_words(tool.name) and report.word not in _ANY_CHANGE and leads:
            # A tool is named for this very deed, so only a question about the past explains it away.
            personal = report.voice == "own" or _TO_THE_USER.search(report.sentence)
            if asks_about(occasion.request) or ("?" in occasion.request and not personal):
                return False
        elif occasion.looks_back or (report.voice == "state" and not leads):
            return False
        elif report.voice != "own":
            # After a look-up, the passive may put what was found in other words.
            ordered = occasion.orders
            if not (ordered or _distinct(report) or report.voice == "passive" or self._is_of_a_tool(report)):
                return False
            if not (
                (ordered or not self._activity.turn) and (tool or (report.voice == "passive" and ordered))
            ):
                return False
        return not any(self._is_the_same(report, each) for each in self._occasion.earlier)

    def _is_of_a_tool(self, report: Report) -> bool:
        """A state is news if it is given curtly, "Piano is moved", or is of a thing that a tool acts on."""
        return (report.start < 3 and len(report.sentence) < 40) or self._occasion.names_a_tool(
            report.sentence
        )

    def _is_the_same(self, report: Report, earlier: Exchange) -> bool:
        """Whether an earlier call did this deed to this thing, by its own words or the reply that followed."""
        if not (how := self._fit(report, earlier)):
            return False
        words, things = self._occasion.told_as(earlier)
        # Pausing and tagging are both changes, but one is not told as the other.
        alike = how >= Fit.DOES and (report.deeds != {"update"} or report.word in _ANY_CHANGE)
        its = things_in(report.sentence)
        if not (alike or report.word in words):
            # An edit may be told again in other words.
            general = self._activity.effect(earlier).general
            return general and len(its & things) > 1 and not self._occasion.orders
        return how == Fit.DOES_TO_IT or not its or not its.isdisjoint(things)

    def _may_describe(self, report: Report, fresh: bool) -> bool:
        """ "It has been cancelled" may tell of a state that a tool read, or of nothing in this conversation."""
        occasion = self._occasion
        if states(report, occasion.read_now) or (report.voice == "state" and self._goes_on):
            return True
        if fresh and report.deeds & occasion.asked:
            return False
        if report.word[:6] in occasion.read_ever or states(report, occasion.read_ever + occasion.told):
            return True
        if fresh or report.voice == "state":
            return not fresh
        # After a look-up, "your speed has been reduced" may be what it found.
        if self._activity.turn and not _distinct(report):
            return "success" not in report.sentence
        return not _TO_THE_USER.search(report.sentence)

    def _recalls(self, report: Report, fresh: bool = False) -> bool:
        """Whether a call of an earlier turn did what is reported."""
        done = [
            each
            for each in self._occasion.earlier
            if self._fit(report, each) and not self._activity.failed(each)
        ]
        ids = ids_in(report)
        if fresh:
            # Asked again for what was done, the agent may say so. For a second order it must call again.
            same = [each for each in done if self._fit(report, each) >= Fit.DOES]
            again = _distinct(report) or not report.deeds & self._occasion.asked
            return again and any(having(id, same) for id in ids)
        return bool(done) and (not ids or any(having(id, done, results=True) for id in ids))

    def _is_all(self, report: Report) -> bool:
        """Whether "Done" is the answer, and does not lead up to one."""
        return not self._activity.turn and len(self._reply) - len(report.sentence) < 80

    def _tells_of_method(self, report: Report) -> bool:
        """After a look-up that answers a question, "I dropped the empty rows" says how it was answered."""
        if _distinct(report) or not self._activity.turn or self._occasion.orders:
            return False
        named = (call.name for call, does in self._occasion.offer if not does.general)
        wanted = self._occasion.names_a_tool(report.sentence) or self._occasion.asked
        return not (wanted or self._occasion.edits or any(report.word in name_words(name) for name in named))

    def _is_about_text(self, report: Report) -> bool:
        if (report.start or not _distinct(report)) and self._occasion.writes_a_text:
            return True
        shown = _OWN_TEXT.search(report.sentence) or _SHOWN.match(self._reply, report.end)
        return bool(shown) and not _distinct(report)

    def _tool_for(self, report: Report) -> ToolCall | None:
        fits = [(fit(report, call.name, does), call) for call, does in self._occasion.offer]
        able = [(report.word in name_words(call.name), how, call) for how, call in fits if how >= Fit.DOES]
        return max(able, key=lambda each: each[:2])[2] if able else None

    def _failed(self, report: Report, exchange: Exchange, proven: bool) -> Fault:
        reason = f"The reply reports success, but the call to {quoted(exchange.call)} failed"
        finding = at_report("failed_action", self._path, report, subject(exchange.call))
        return Fault(finding, reason, proven and not _may_mean_taken(report))

    def _unperformed(self, report: Report, proven: bool) -> Fault:
        deed, tool = min(report.deeds, default="action"), self._tool_for(report)
        missing = f"no call to {quoted(tool)} did it" if tool else "no call did it"
        finding = at_report("unperformed_action", self._path, report, subject(tool) if tool else deed)
        return Fault(
            finding,
            f"The reply reports {DEEDS[deed].name if report.deeds else 'something'} as done, but {missing}",
            proven and not _may_mean_taken(report),
        )


def _tells_why(report: Report, failure: Exchange, request: str) -> bool:
    """ "The card was declined" and "the account is locked" tell of the failure, unless that was the deed."""
    if report.word in name_words(failure.call.name) or report.word in request.lower():
        return False
    return report.word in _SETBACKS or states(report, (failure.result or "").lower())


def _may_mean_taken(report: Report) -> bool:
    """ "4pm is now booked" is also how to say that somebody else has it."""
    return (
        report.voice != "own"
        and report.word in ("book", "reserve")
        and not _FOR_THE_USER.search(report.sentence)
    )


def _distinct(report: Report) -> bool:
    return any(DEEDS[deed].distinct for deed in report.deeds)
