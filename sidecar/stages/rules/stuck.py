"""The `stuck` stage."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.conversations.dialogue import dialogue, turns, written
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import Exchange, Message
from sidecar.stages.calls.activity import Activity, quoted, subject
from sidecar.stages.calls.faults import Fault, result_of
from sidecar.stages.calls.repeats import repeats
from sidecar.text.language import language
from sidecar.text.repeating import (
    gist,
    hands_over,
    is_at_a_loss,
    says_it_was_said,
    wants_a_person,
    wants_more,
)

_SAME_REQUEST, _SAME_REPLY = 0.6, 0.8
_LOOKBACK = 12
"""How many of a speaker's messages are compared with the next, which keeps the work linear."""
_HANDOFF_TOOL = re.compile(
    r"human|hand_?o(?:ff|ver)|escalat|transfer_?to|live_?(?:agent|chat)|ticket|callback", re.I
)


class _Said(NamedTuple):
    turn: int
    message: Message


class _Course:
    """A conversation by turns: who said what, and when something was achieved."""

    def __init__(self, event: AgentOutput) -> None:
        numbered = turns(dialogue(event))
        flat = [_Said(turn.number, message) for turn in numbered for message in turn.messages]
        entries = list(written([each.message for each in flat]))
        self.activity = Activity(event.model_copy(update={"input": entries, "tool_calls": []}))
        self._flat = flat
        self.user = [each for each in flat if each.message.role == "user"]
        self.agent = [_Said(turn.number, said[-1]) for turn in numbered if (said := turn.said("assistant"))]
        self.successes = [each for each in self.activity.all if not self.activity.failed(each)]
        self.changed = sorted(
            {self.of(each).turn for each in self.successes if self.activity.effect(each).changes}
        )
        """The turns in which a call changed something."""

    def last_change(self, turn: int) -> int:
        """The latest turn up to this one that changed something, or 0."""
        place = bisect_right(self.changed, turn)
        return self.changed[place - 1] if place else 0

    def of(self, exchange: Exchange) -> _Said:
        return self._flat[exchange.position]

    def fault(self, kind: str, where: list[_Said], reason: str, name: str | None = None) -> Fault:
        """It is only a doubt if the agent got something done afterwards."""
        listed = [str(number) for number in dict.fromkeys(each.turn for each in where)]
        places = (
            f"turns {', '.join(listed[:-1][-9:])} and {listed[-1]}" if listed[1:] else f"turn {listed[0]}"
        )
        finding = Finding(kind=kind, path=where[-1].message.path, subject=name)
        return Fault(finding, f"{reason} ({places})", max(self.changed, default=0) < where[-1].turn)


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
        course = _Course(event)
        faults = [*self._no_person(course), *self._circles(course), *self._said_again(course)]
        result = (
            result_of(faults)
            if faults
            else StageResult(outcome="pass", score=1.0, reason="The conversation did not get stuck.")
        )
        if not course.user:
            result.details["unchecked"] = "The events hold nothing that the user said."
        elif (code := language(" ".join(each.message.text[:200] for each in course.user))) not in (
            "en",
            None,
        ):
            result.details["unchecked"] = f"A request for a person cannot be read in this language ({code})."
        return result

    def _said_again(self, course: _Course) -> Iterator[Fault]:
        complaints = [each for each in course.user if says_it_was_said(each.message.text)]
        requests = [each for each in course.user if not wants_more(each.message.text)]
        if again := self._repeated(course, requests, _SAME_REQUEST):
            yield course.fault("asked_again", again, f"The user asked the same thing {len(again)} times")
        elif len(complaints) >= max(self.times - 1, 2):
            yield course.fault("asked_again", complaints, "The user complained of having to say it again")
        if again := self._repeated(course, course.agent, _SAME_REPLY):
            yield course.fault("repeated_reply", again, f"The agent gave the same reply {len(again)} times")
        elif again := self._not_understood(course):
            yield course.fault("repeated_reply", again, f"The agent did not understand {len(again)} times")

    def _not_understood(self, course: _Course) -> list[_Said]:
        """The last run of replies that say so, in whatever words, with no other reply in between."""
        runs = (
            list(run)
            for lost, run in groupby(course.agent, lambda each: is_at_a_loss(each.message.text))
            if lost
        )
        return next((run for run in reversed(list(runs)) if len(run) >= self.times), [])

    def _repeated(self, course: _Course, said: list[_Said], likeness: float) -> list[_Said]:
        """The last run of like messages that no change interrupts."""
        gists, found = [gist(each.message.text) for each in said], []
        for index, latest in enumerate(said):
            since = course.last_change(latest.turn)
            like = [
                said[earlier]
                for earlier in range(max(index - _LOOKBACK, 0), index + 1)
                if said[earlier].turn > since and gists[earlier].likeness(gists[index]) >= likeness
            ]
            if len(like) >= self.times:
                found = like
        return found

    def _circles(self, course: _Course) -> Iterator[Fault]:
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
            fault = course.fault("repeated_error", [course.of(each) for each in same], reason, subject(call))
            # Tries that ended in success cost the user nothing, unless the user had to sit through them.
            if name in failures:
                yield fault
            elif len({course.of(each).turn for each in same}) >= self.times:
                yield fault._replace(proven=False)

    def _no_person(self, course: _Course) -> Iterator[Fault]:
        asked = [each for each in course.user if wants_a_person(each.message.text)]
        if not asked:
            return
        calls = [each for each in course.activity.all if _HANDOFF_TOOL.search(each.call.name)]
        if calls:
            given = [course.of(each).turn for each in calls if not course.activity.failed(each)]
        else:
            given = [each.turn for each in course.agent if hands_over(each.message.text)]
        # A promise that the user had to ask for again was not kept.
        if max(given, default=0) < asked[0 if calls else -1].turn:
            yield course.fault("no_handoff", asked, "The user asked for a person and got none")
