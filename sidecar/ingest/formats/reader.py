"""What the readers of all formats share."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from sidecar.errors import InputError
from sidecar.events.dialects import Call, Said
from sidecar.events.output import AgentOutput
from sidecar.events.output_tools import is_output_tool
from sidecar.events.times import read_time
from sidecar.events.turns import TURN_KIND
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.settings import IngestSettings
from sidecar.ingest.values import as_object

MAX_OPEN_CHARS = 64_000_000
_MAX_SEEN = 100_000


class Skipped(NamedTuple):
    """Something passed over. With `fault`, it should have been read and could not be."""

    place: str
    reason: str
    fault: bool


class Turn(NamedTuple):
    """An event, with the row that it came from. A row's extra fields, such as labels, are in `row`."""

    event: AgentOutput
    row: dict[str, Any]
    place: str


def goes_on(open_calls: list[Call]) -> bool:
    """Whether the agent will speak again, once these calls of its reply have answered."""
    return any(not is_output_tool(call.name) for call in open_calls)


def is_commentary(message: dict[str, Any]) -> bool:
    """OpenAI's Responses API says so of a message, since the calls that follow it are items of their own."""
    return message.get("phase") == "commentary"


class Reader:
    """Takes the rows of one file in order, and adds what it finds to `turns`."""

    def __init__(self, settings: IngestSettings, on_skip: Callable[[Skipped], None]) -> None:
        self.settings = settings
        self.turns: list[Turn] = []
        self.row: dict[str, Any] = {}
        self.place = ""
        self.position = 0
        """Rows so far in all the files being read, not counting blank lines."""
        self.first_position = 0
        """The position at which this file, or this array in it, began."""
        self._on_skip = on_skip

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        raise NotImplementedError

    def take(self, row: dict[str, Any]) -> Iterator[Turn] | None:
        """Raises InputError for a row that cannot be read. A row of many turns yields them as it goes."""
        raise NotImplementedError

    def finish(self) -> None:
        """The file has ended."""

    def ready(self) -> list[Turn]:
        turns, self.turns = self.turns, []
        return turns

    def skip(self, reason: str, *, fault: bool = False) -> None:
        self._on_skip(Skipped(self.place, reason, fault))

    def time(self, value: Any) -> datetime | None:
        try:
            return read_time(value)
        except InputError as error:
            self.skip(f"{error}; the turn is kept without it")
            return None

    def begin(self, name: Any) -> Conversation:
        if isinstance(name, dict | list):
            raise InputError("the conversation's id is neither text nor a number")
        return Conversation(f"row-{self.position}" if name is None else str(name), self.settings)

    def reply(self, talk: Conversation, text: str | None, *, step: bool = False, **fields: Any) -> None:
        """Ends a turn. Blank text is no visible reply, so the calls before it wait for the next.

        A `step` is said on the way to the answer, as in "Let me look that up".
        """
        if text is not None and (not text or text.isspace()):
            return
        if step:
            fields["metadata"] = {**as_object(talk.shared.get("metadata")), TURN_KIND: "step"}
        if "time" in fields:
            fields["time"] = self.time(fields["time"])
        try:
            if event := talk.turn(text, fields):
                self.turns.append(Turn(event, self.row, self.place))
        except InputError as error:
            self.skip(str(error), fault=True)

    def call(self, talk: Conversation, id: Any, name: Any, arguments: Any) -> None:
        if talk.full:
            self.end(talk)
        talk.call(id, name, arguments)

    def retrieved(self, talk: Conversation, sources: Any) -> None:
        """The `sources` of the next turn, in any form that an event takes."""
        if sources is None:
            return
        talk.retrieved()
        for source in filter(None, sources if isinstance(sources, list) else [sources]):
            fields = as_object(source)
            if not isinstance(text := fields.get("text", source), str):
                # Without its evidence the turn would pass, with nothing to ground it in.
                raise InputError("sources: each must be text, or have `text`")
            talk.source(fields.get("id"), text)

    def hear(self, talk: Conversation, role: str, text: str) -> None:
        """A system or user message. A typed answer before it has no other end to its turn."""
        if text and talk.has_typed_answer:
            self.end(talk)
        talk.hear(role, text)

    def message(self, talk: Conversation, said: Said, *, step: bool = False, **fields: Any) -> None:
        """One whole message of a conversation. `fields` are for the turn, if it is a reply."""
        if said.role is None:
            raise InputError("role: not system, developer, user, assistant, tool or function")
        # Calls that were answered inside this message came before its text. The others follow it.
        answered = {result.id for result in said.results}
        for call in said.calls:
            if call.id in answered:
                self.call(talk, call.id, call.name, call.arguments)
        talk.take(said)
        if said.role == "assistant":
            step = step or goes_on([call for call in said.calls if call.id not in answered])
            self.reply(talk, said.text, step=step, **fields)
        elif said.role == "tool":
            talk.hear("tool", said.text)
        else:
            self.hear(talk, said.role, said.text)
        for call in said.calls:
            if call.id not in answered:
                self.call(talk, call.id, call.name, call.arguments)
        if said.role == "assistant" and not (said.text.strip() or said.calls or said.results):
            self.skip("an empty reply")

    def end(self, talk: Conversation) -> None:
        """Calls that no reply followed were still made, so they become an event without an output."""
        self.reply(talk, None)


class LogReader(Reader):
    """For formats with a message a line, where conversations may interleave and lines may repeat."""

    def __init__(self, settings: IngestSettings, on_skip: Callable[[Skipped], None]) -> None:
        super().__init__(settings, on_skip)
        self._open: OrderedDict[str, tuple[Conversation, int]] = OrderedDict()
        self._chars = 0
        self._seen: OrderedDict[int, None] = OrderedDict()

    def resume(self, name: Any) -> Conversation:
        """The conversation with this name. The longest idle ones are ended, to bound memory."""
        key = f"row-{self.first_position}" if name is None else str(name)
        if self._open:
            latest = next(reversed(self._open))
            talk, counted = self._open[latest]
            self._open[latest] = talk, talk.size
            self._chars += talk.size - counted
        if key not in self._open:
            self._open[key] = self.begin(key if name is None else name), 0
        self._open.move_to_end(key)
        while self._chars > MAX_OPEN_CHARS and len(self._open) > 1:
            idle, counted = self._open.popitem(last=False)[1]
            self._chars -= counted
            self.end(idle)
        return self._open[key][0]

    def repeats(self, identity: Hashable) -> bool:
        key = hash(identity)
        if key in self._seen:
            self.skip("a duplicate line")
            return True
        self._seen[key] = None
        if len(self._seen) > _MAX_SEEN:
            self._seen.popitem(last=False)
        return False

    def finish(self) -> None:
        for talk, _ in self._open.values():
            self.end(talk)
