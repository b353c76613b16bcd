"""A conversation by turns: who said what, and when something was achieved."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from sidecar.conversations.dialogue import dialogue, turns, written
from sidecar.events import AgentOutput
from sidecar.events.reading import Exchange, Message
from sidecar.stages.calls.activity import Activity
from sidecar.stages.calls.repeats import identity
from sidecar.text.repeating import Gist, gist, is_content, says_it_was_said


class Said:
    """A message, and the turn that it belongs to."""

    def __init__(self, turn: int, message: Message) -> None:
        self.turn, self.text, self.path = turn, message.text, message.path

    @cached_property
    def gist(self) -> Gist:
        return gist(self.text)


class Course:
    """The user's messages, the last reply of each turn, and the calls."""

    def __init__(self, event: AgentOutput) -> None:
        numbered = turns(dialogue(event))
        flat = [(turn.number, message) for turn in numbered for message in turn.messages]
        entries = list(written([message for _, message in flat]))
        self.activity = Activity(event.model_copy(update={"input": entries, "tool_calls": []}))
        self._flat = flat
        self.user = [Said(turn, message) for turn, message in flat if message.role == "user"]
        self.agent = [Said(turn.number, said[-1]) for turn in numbered if (said := turn.said("assistant"))]
        self.requests = {each.turn: each for each in self.user}
        self.replies = {each.turn: each for each in self.agent}
        self.successes = [each for each in self.activity.all if not self.activity.failed(each)]
        self._changed = sorted(set(self._changes()))
        self.thanked = next((each.turn - 1 for each in reversed(self.user) if is_content(each.text)), 0)
        """The last turn with which the user was content, or 0."""
        changed = next((turn for turn in reversed(self._changed) if not self._drew_a_complaint(turn)), 0)
        self.achieved = max(changed, self.thanked)
        """The last turn that got the user somewhere, or 0."""

    def _changes(self) -> Iterator[int]:
        """The turns in which a call changed something, or found that something had changed."""
        results: dict[tuple[str, str], str | None] = {}
        for each in self.successes:
            key = identity(each.call)
            if self.activity.effect(each).changes or results.get(key, each.result) != each.result:
                yield self.of(each).turn
            results[key] = each.result

    def _drew_a_complaint(self, turn: int) -> bool:
        return turn + 1 in self.requests and says_it_was_said(self.requests[turn + 1].text)

    def last_change(self, turn: int) -> int:
        """The latest turn up to this one that changed something, or 0."""
        place = bisect_right(self._changed, turn)
        return self._changed[place - 1] if place else 0

    def unresolved(self, said: list[Said]) -> list[Said]:
        """Those after which nothing was achieved."""
        return [each for each in said if each.turn > self.achieved]

    def of(self, exchange: Exchange) -> Said:
        return Said(*self._flat[exchange.position])
