"""Which events make up a conversation. It holds no text."""

from hashlib import sha256

from pydantic import Field
from pydantic_core import to_json

from sidecar.conversations.settings import ConversationSettings
from sidecar.events import AgentOutput, Position
from sidecar.events.reading import last_request
from sidecar.events.verdict import TurnRef
from sidecar.events.wire import Wire


def turn_ref(event: AgentOutput, source: Position | None, size: int) -> TurnRef:
    return TurnRef(
        event_id=event.id or "",
        attempt=event.attempt,
        content=content_mark(event),
        source=source,
        time=event.time.timestamp() if event.time else None,
        size=size,
        end=event.end,
    )


def content_mark(event: AgentOutput) -> str:
    """Tells events with one id apart. It leaves out the history, which a turn sent twice may have only once."""
    said = last_request(event), event.output, event.tool_calls, event.candidates
    return sha256(to_json(said)).hexdigest()[:12]


class Roster(Wire):
    """A conversation's turns, each once. They are in order of time where all have one, and else as they came."""

    turns: list[TurnRef] = Field(default_factory=list)
    left_out: int = 0
    """How many earlier turns were dropped, to keep within the limits."""

    @property
    def ended(self) -> bool:
        """Without times, a turn that comes after the `end` is taken for a late one."""
        return any(turn.end for turn in (self.turns[-1:] if self._timed else self.turns))

    @property
    def size(self) -> int:
        return sum(turn.size for turn in self.turns)

    @property
    def _timed(self) -> bool:
        return all(turn.time is not None for turn in self.turns)

    def add(self, turn: TurnRef, limits: ConversationSettings) -> bool:
        """False if it changes nothing. A retry takes the place of the attempt before it."""
        same = [index for index, known in enumerate(self.turns) if known.event_id == turn.event_id]
        for known in (self.turns[index] for index in same):
            if known.attempt > turn.attempt:
                return False
            if (known.attempt, known.content) == (turn.attempt, turn.content):
                ends = turn.end and not known.end
                known.end |= turn.end
                return ends
        if same and (earlier := self.turns[same[-1]]).attempt < turn.attempt:
            self.turns[same[-1]] = turn.model_copy(
                update={"time": earlier.time, "end": earlier.end or turn.end}
            )
        else:
            self.turns.append(turn)
        if self._timed:
            self.turns.sort(key=lambda each: each.time or 0)
        while len(self.turns) > limits.max_turns or (len(self.turns) > 1 and self.size > limits.max_bytes):
            del self.turns[0]
            self.left_out += 1
        return True
