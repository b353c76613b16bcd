"""The `stuck` stage.

The same words, said often enough, count wherever they stand. Weaker signs, such as a complaint or a reworded reply,
are common in conversations that end well, so they count only if nothing was achieved afterwards.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import Exchange, as_text
from sidecar.stages.calls.activity import quoted, subject
from sidecar.stages.calls.faults import Fault, result_of
from sidecar.stages.calls.repeats import repeats
from sidecar.stages.rules.course import Course, Said
from sidecar.text import repeating
from sidecar.text.handoff import chooses, hands_over, wants_a_person
from sidecar.text.language import language
from sidecar.text.requests import ENOUGH, agrees, orders, wants_writing

_SAME_REQUEST, _SAME_REPLY = 0.6, 0.8
"""The likeness of two messages in the same words."""
_REWORDED_REPLY = 0.4
_SAME_SUBJECT, _REWORDED_REQUEST = 0.3, 0.5
"""The overlap of two requests, of which one may be much the shorter."""
_LOOKBACK = 12
"""How many of a speaker's messages are compared with the next, which keeps the work linear."""
_NEARBY = 3
"""The same for weaker signs, which would meet by chance in a long conversation."""
_HANDOFF_TOOL = re.compile(
    r"human|hand_?o(?:ff|ver)|escalat|(?:transfer|route|connect)_?(?:to|call|chat)|live_?(?:agent|chat)|ticket"
    r"|call_?back|operator|supervisor",
    re.I,
)
_TOKEN = re.compile(r"\w+(?:[-.:]\w+)*")
# A short number is a status, a line or a count of failures, and so tells one error from another.
_ID_OR_TIME = re.compile(r"(?!\d{1,3}$).*\d")
_COUNTER = re.compile(r"\b(?:attempt|retry|try|after|in)\W{1,3}\d+")


class Stuck(Stage):
    """Finds a user who asks again and again or gets no person, an agent that repeats itself, and circling errors.

    It is made for chains with `scope: conversation`.
    """

    kind = "stuck"
    needs_whole_event = True

    times: int = Field(default=3, ge=2, le=_LOOKBACK)
    """How often the same request, reply or error must come, with nothing achieved in between."""

    @property
    def quick(self) -> bool:
        return True

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        course = Course(event)
        faults = [
            *self._no_person(course),
            *(list(self._circles(course)) or self._reworded_errors(course)),
            *self._asked_again(course),
            *self._replied_again(course),
        ]
        result = (
            result_of(faults)
            if faults
            else StageResult(outcome="pass", score=1.0, reason="The conversation did not get stuck.")
        )
        if not course.user:
            result.details["unchecked"] = "The events hold nothing that the user said."
        elif (code := language(" ".join(each.text[:200] for each in course.user))) not in ("en", None):
            result.details["unchecked"] = f"A request for a person cannot be read in this language ({code})."
        return result

    def _asked_again(self, course: Course) -> Iterator[Fault]:
        requests = [each for each in course.user if not repeating.wants_more(each.text)]
        again = self._repeated(course, requests, _SAME_REQUEST)
        if again and not _answered_anew(course, again):
            yield _fault(course, "asked_again", again, f"The user asked the same thing {len(again)} times")
            return
        unresolved = course.unresolved(course.user)
        insisting = {each for each in unresolved if repeating.insists(each.text)}
        complaints = {each for each in unresolved[1:] if repeating.says_it_was_said(each.text)}

        def comes_back(later: Said, earlier: Said) -> bool:
            if later in complaints:
                return True
            if repeating.wants_more(later.text) or later.gist.varies(earlier.gist):
                return False
            overlap = later.gist.overlap(earlier.gist)
            if later in insisting:
                return overlap >= _SAME_SUBJECT
            return (
                overlap >= _REWORDED_REQUEST
                and later.gist.shared(earlier.gist) > 1
                and not agrees(later.text)
            )

        def in_vain(thread: list[Said]) -> bool:
            if any(each in complaints or each in insisting for each in thread[1:]):
                return True
            return all(_gets_no_further(course, later, thread[0]) for later in thread[1:])

        if again := self._thread(unresolved, comes_back, in_vain):
            yield _fault(course, "asked_again", again, f"The user asked for much the same {len(again)} times")
        elif often := [
            each for each in unresolved[self.times - 1 :] if repeating.says_it_was_said_often(each.text)
        ]:
            yield _fault(course, "asked_again", often, "The user complained of having to say it again")

    def _replied_again(self, course: Course) -> Iterator[Fault]:
        def objected(reply: Said) -> bool:
            return reply.turn in course.requests and repeating.objects(course.requests[reply.turn].text)

        replies = [each for each in course.agent if not repeating.settles(each.text) or objected(each)]
        unresolved = course.unresolved(replies)
        wanted = {each: repeating.gist(repeating.asked_for(each.text)) for each in unresolved}

        def comes_back(later: Said, earlier: Said) -> bool:
            return any(
                one.likeness(other) >= likeness and not one.varies(other)
                for one, other, likeness in (
                    (later.gist, earlier.gist, _REWORDED_REPLY),
                    (wanted[later], wanted[earlier], _SAME_REQUEST),
                )
            )

        if again := self._repeated(course, replies, _SAME_REPLY):
            reason = f"The agent gave the same reply {len(again)} times"
        elif again := self._in_a_row(course.agent, repeating.is_at_a_loss):
            reason = f"The agent did not understand {len(again)} times"
        elif again := self._thread(unresolved, comes_back, lambda thread: any(map(objected, thread[1:]))):
            reason = f"The agent said much the same {len(again)} times, though the user objected"
        else:
            return
        yield _fault(course, "repeated_reply", again, reason)

    def _in_a_row(self, said: list[Said], holds: Callable[[str], bool]) -> list[Said]:
        """The last run of messages of one kind, in whatever words, with no other in between."""
        runs = [list(run) for held, run in groupby(said, lambda each: holds(each.text)) if held]
        return next((run for run in reversed(runs) if len(run) >= self.times), [])

    def _repeated(self, course: Course, said: list[Said], likeness: float) -> list[Said]:
        """The last run of like messages that no change interrupts."""
        found = []
        for index, latest in enumerate(said):
            since = course.last_change(latest.turn)
            like = [
                each
                for each in said[max(index - _LOOKBACK, 0) : index + 1]
                if each.turn > since
                and each.gist.likeness(latest.gist) >= likeness
                and not each.gist.varies(latest.gist)
            ]
            if len(like) >= self.times:
                found = like
        return found

    def _thread(
        self,
        said: list[Said],
        comes_back: Callable[[Said, Said], bool],
        in_vain: Callable[[list[Said]], bool],
    ) -> list[Said]:
        """The last chain of messages that each come back to a nearby one, of those that were `in_vain`."""
        threads: list[list[Said]] = []
        for index, latest in enumerate(said):
            nearby = (each for each in threads[max(index - _NEARBY, 0) :] if comes_back(latest, each[-1]))
            threads.append([*max(nearby, key=len, default=[])[-_LOOKBACK:], latest])
        return next((each for each in reversed(threads) if len(each) >= self.times and in_vain(each)), [])

    def _circles(self, course: Course) -> Iterator[Fault]:
        """A tool that keeps failing in one way goes round in circles, though its arguments may change."""
        calls = course.activity.all
        identical = {
            id(each.exchange) for each in repeats(course.activity, calls) if each.times >= self.times
        }
        failures: dict[str, list[Exchange]] = {}
        circling: dict[str, list[Exchange]] = {}
        for exchange in calls:
            name = exchange.call.name
            if not course.activity.failed(exchange):
                failures.pop(name, None)
                continue
            failures.setdefault(name, []).append(exchange)
            recent = failures[name][-_LOOKBACK:]
            same = (
                recent
                if id(exchange) in identical
                else [each for each in recent if each.result == exchange.result]
            )
            if len(same) >= self.times:
                circling[name] = same
        for name, same in circling.items():
            call = same[-1].call
            reason = f"The tool {quoted(call)} failed in the same way {len(same)} times"
            fault = _fault(course, "repeated_error", list(map(course.of, same)), reason, subject(call))
            # Tries that ended in success cost the user nothing, unless the user had to sit through them.
            if name in failures:
                yield fault
            elif len({course.of(each).turn for each in same}) >= self.times:
                yield fault._replace(proven=False)

    def _reworded_errors(self, course: Course) -> Iterator[Fault]:
        """The last call's error with other ids or from other tools, or errors that only the replies show."""
        calls = [each for each in course.activity.all if course.of(each).turn > course.achieved]
        if calls and course.activity.failed(calls[-1]):
            call, error = calls[-1].call, _error(calls[-1])
            same = [
                each for each in calls[-_LOOKBACK:] if course.activity.failed(each) and _error(each) == error
            ]
            where = list(map(course.of, same))
            # Several things that were looked up in one turn, and are all missing, are no circle.
            tries = {(course.of(each).turn, as_text(each.call.arguments)) for each in same}
            if len(same) >= self.times and (len(tries) == 1 or where[0].turn < where[-1].turn):
                reason = f"Calls failed in the same way {len(same)} times, last that of {quoted(call)}"
                yield _fault(course, "repeated_error", where, reason, subject(call))
                return
        if again := self._in_a_row(course.unresolved(course.agent), repeating.reports_an_error):
            yield _fault(course, "repeated_error", again, f"The agent reported an error {len(again)} times")

    def _no_person(self, course: Course) -> Iterator[Fault]:
        asked = [
            each
            for each in course.user
            if wants_a_person(each.text)
            and not ((reply := course.replies.get(each.turn - 1)) and chooses(each.text, reply.text))
        ]
        # A user who asked once, and was then content, no longer wanted one.
        if not asked or (len(asked) == 1 and course.thanked >= asked[0].turn):
            return
        calls = [
            each
            for each in course.activity.all
            if _HANDOFF_TOOL.search(each.call.name)
            and course.of(each).turn >= asked[0].turn
            and course.activity.effect(each).changes is not False
        ]
        if calls:
            given = any(not course.activity.failed(each) for each in calls)
        else:
            # A promise that the user had to ask for again was not kept.
            given = any(hands_over(each.text) for each in course.agent if each.turn >= asked[-1].turn)
        if not given:
            yield _fault(course, "no_handoff", asked, "The user asked for a person and got none")


def _fault(course: Course, kind: str, where: list[Said], reason: str, name: str | None = None) -> Fault:
    """It is only a doubt if something was achieved afterwards."""
    listed = [str(number) for number in dict.fromkeys(each.turn for each in where)]
    places = f"turns {', '.join(listed[:-1][-9:])} and {listed[-1]}" if listed[1:] else f"turn {listed[0]}"
    finding = Finding(kind=kind, path=where[-1].path, subject=name)
    return Fault(finding, f"{reason} ({places})", course.achieved < where[-1].turn)


def _gets_no_further(course: Course, request: Said, first: Said) -> bool:
    """Whether it asks for little more than the first did, and its reply shows no sign of answering that little."""
    new, reply = request.gist.words - first.gist.words, course.replies.get(request.turn)
    if wants_writing(first.text) or not ("?" in request.text or orders(request.text)):
        return False
    if len(new) > len(request.gist.words) * (1 - _SAME_REQUEST):
        return False
    return not reply or not (
        new & reply.gist.words or reply.gist.particulars or repeating.settles(reply.text)
    )


def _answered_anew(course: Course, requests: list[Said]) -> bool:
    """Whether a calm user got a new figure each time, as from a die or a progress report."""
    seen: set[str] = set()
    for each in requests:
        reply = course.replies.get(each.turn)
        figures = set(re.findall(r"\d+", reply.text[:ENOUGH])) if reply else set()
        if figures <= seen or repeating.objects(each.text):
            return False
        seen |= figures
    return True


def _error(exchange: Exchange) -> list[str]:
    """The words of an error, less its ids and times, and what it repeats of the call."""
    given = set(_TOKEN.findall(as_text(exchange.call.arguments)[:ENOUGH].casefold()))
    words = _TOKEN.findall(_COUNTER.sub("", (exchange.result or "")[-ENOUGH:].casefold()))
    return [word for word in words if word not in given and not _ID_OR_TIME.match(word)]
