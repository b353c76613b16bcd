"""One event's calls and conversation, each part read only when a check asks for it."""

from collections.abc import Sequence
from functools import cached_property

from pydantic_core import to_json

from sidecar.events import AgentOutput, Tool, ToolCall
from sidecar.events.reading import Exchange, Message, evidence_dropped, exchanges, messages, offered
from sidecar.masking import scrub
from sidecar.stages.calls.effects import Effect, effect
from sidecar.stages.calls.failures import failed


class Activity:
    """What an agent did in one event. Most turns are settled by `turn`, which reads no history."""

    def __init__(self, event: AgentOutput, writes: Sequence[str] | None = None) -> None:
        self.event = event
        self.writes = writes
        self._effects: dict[int, Effect] = {}
        self._failures: dict[int, bool] = {}

    @cached_property
    def messages(self) -> list[Message]:
        return messages(self.event)

    @cached_property
    def all(self) -> list[Exchange]:
        """Every call of the conversation, in order."""
        return exchanges(self.event)

    @cached_property
    def turn(self) -> list[Exchange]:
        """The calls since the user last spoke."""
        if self._user_spoke_last:
            return exchanges(self.event.model_copy(update={"input": None})) if self.event.tool_calls else []
        return [each for each in self.all if each.this_turn]

    @property
    def _user_spoke_last(self) -> bool:
        history = self.event.input
        last = history[-1] if history and isinstance(history, list) else None
        return last is None or (last.get("role") == "user" and isinstance(last.get("content"), str))

    @cached_property
    def plain_history(self) -> str:
        """The text messages before this turn, in lower case: most of the history, for far less than `messages`."""
        history = self.event.input
        if not (isinstance(history, list) and self._user_spoke_last):
            return ""
        return "\n".join(text for each in history if type(text := each.get("content")) is str).lower()

    @cached_property
    def new(self) -> list[Exchange]:
        """The calls that this event answers for: its own, or with none, those that led to its reply."""
        return [each for each in self.turn if is_own(each)] or self.turn

    @cached_property
    def tools(self) -> dict[str, Tool]:
        return offered(self.event)

    @property
    def has_tools(self) -> bool:
        return bool(self.event.tools or self.event.tool_calls or self.all)

    @property
    def history_cut(self) -> bool:
        return evidence_dropped(self.event)

    @property
    def understood(self) -> bool:
        """False if some part was read only as text. It may have been a call."""
        return not self.event.unknown_parts

    @property
    def history_whole(self) -> bool:
        """Whether what is absent from the event can be said not to have happened."""
        return isinstance(self.event.input, list) and not self.history_cut and self.understood

    def before(self, exchange: Exchange) -> list[Exchange]:
        """The calls before one of `turn`."""
        later = len(self.turn) - next(place for place, each in enumerate(self.turn) if each is exchange)
        return self.all[:-later]

    def said_before(self, exchange: Exchange) -> list[Message]:
        return self.messages if self._user_spoke_last else self.messages[: exchange.position]

    def effect(self, exchange: Exchange) -> Effect:
        call = exchange.call
        if id(call) not in self._effects:
            self._effects[id(call)] = effect(call, self.tools.get(call.name), self.writes)
        return self._effects[id(call)]

    def failed(self, exchange: Exchange) -> bool:
        if id(exchange.call) not in self._failures:
            self._failures[id(exchange.call)] = failed(exchange)
        return self._failures[id(exchange.call)]


def is_own(exchange: Exchange) -> bool:
    """Whether it is in the event's `tool_calls`, and not in its history."""
    return exchange.path.startswith("/tool_calls/")


def subject(call: ToolCall) -> str:
    """A tool's name, fit for a verdict: a model can write anything there."""
    return str(scrub(call.name))[:80]


def quoted(call: ToolCall) -> str:
    return to_json(subject(call)).decode()
