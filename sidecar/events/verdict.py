"""What the sidecar concludes about an event."""

from hashlib import sha256
from typing import Any, Literal

import orjson
from pydantic import ConfigDict, Field

from sidecar.events.wire import Published, Time, Wire

StageOutcome = Literal["pass", "fail", "uncertain", "error", "skipped", "not_applicable"]
Outcome = Literal["pass", "fail", "uncertain", "unverified", "skipped"]
Action = Literal["accept", "retry", "repair", "escalate", "reject", "none"]


class Usage(Wire):
    """`cost_usd` is null when any call's price is unknown."""

    model_config = ConfigDict(frozen=True)

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        if other is NO_USAGE:
            return self
        mine, theirs = self.cost_usd, other.cost_usd
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=None if mine is None or theirs is None else round(mine + theirs, 12),
        )


NO_USAGE = Usage()


class Finding(Wire):
    """`path` is a JSON Pointer into the event; `start` and `end` count code points in that string."""

    kind: str
    path: str
    start: int | None = None
    end: int | None = None
    subject: str | None = None
    """The tool, pattern, schema path or rule that it is about. Never a value from the output."""


class StageResult(Wire):
    """A stage gives the outcome and its grounds. The chain fills in `stage`, `parent`, `usage` and time."""

    stage: str = ""
    parent: str | None = None
    outcome: StageOutcome
    score: float | None = Field(default=None, ge=0, le=1)
    reason: str = ""
    findings: list[Finding] = Field(default_factory=list)
    details: dict[str, Any] = Field(default_factory=dict)
    usage: Usage = NO_USAGE
    duration_ms: float = 0.0
    judges: dict[str, Usage] | None = None
    """`usage` again, by the judge that was paid."""


class Position(Wire):
    """Where a record lies in Kafka."""

    topic: str
    partition: int
    offset: int


class TurnRef(Wire):
    """One event of a conversation, and where it can be read again."""

    event_id: str
    attempt: int = 1
    content: str = ""
    """A short hash, which tells two events with one id apart."""
    source: Position | None = None
    time: float | None = None
    """The event's own `time`, in seconds since 1970."""
    size: int = 0
    end: bool = False

    @property
    def key(self) -> tuple[str, int, str]:
        return self.event_id, self.attempt, self.content


class Coverage(Wire):
    """What a verdict on a conversation is about."""

    turns: list[TurnRef]
    left_out: int = 0
    """How many earlier turns were not read, because the conversation is too long."""
    closed_by: Literal["end", "idle", "max_open"]

    def caveat(self) -> str:
        """Sentences to add to a reason."""
        said = ""
        if self.left_out:
            total = self.left_out + len(self.turns)
            said += f" The first {self.left_out:,} of its {total:,} turns were left out, as it is too long,"
            said += " except for what later turns repeat as history."
        if self.closed_by == "max_open":
            said += " It was closed early, as too many conversations were open, so later turns are left out."
        return said


class Verdict(Published):
    """The conclusion on one event. Of verdicts with one `id`, the first stands."""

    id: str
    event_id: str
    agent: str
    tenant: str | None = None
    conversation: str | None = None
    model: str | None = None
    attempt: int = 1
    metadata: dict[str, Any] = Field(default_factory=dict)
    time: Time
    trace_id: str | None = None
    span_id: str | None = None
    """The agent's own span, in that trace."""
    source: Position | None = None
    chain: str | None = None
    chain_version: str | None = None
    outcome: Outcome
    action: Action
    reason: str
    cause: str | None = None
    """Why the outcome is `unverified` or `skipped`, as one word, such as `budget` or `sampled_out`."""
    decided_by: str | None = None
    stages: list[StageResult] = Field(default_factory=list)
    usage: Usage = NO_USAGE
    probability: float = 1.0
    """The chance that sampling and pacing gave this event of being checked."""
    queue: str | None = None
    """The review queue, when the action is `escalate`."""
    content_hash: str | None = None
    """A keyed hash of the event's content, when `audit` is configured."""
    repaired_output: Any = None
    supersedes: str | None = None
    scope: Literal["turn", "conversation"] = "turn"
    """Whether it is about one turn, or a whole conversation."""
    unchecked: list[str] = Field(default_factory=list)
    """The stages that had something to check and did not run: optional, sampled out, or after a failure."""
    failure_kind: str | None = None
    """For `fail` and `uncertain`: a stable key of what went wrong, with no agent text."""
    coverage: Coverage | None = None
    """For a conversation: its turns, and what closed it. Its `event_id` is the conversation's id."""

    def to_bytes(self) -> bytes:
        """The same JSON as pydantic's, in under half the time."""
        try:
            return orjson.dumps(self.__dict__, vars, orjson.OPT_UTC_Z)
        except orjson.JSONEncodeError:  # It takes no integer beyond 64 bits.
            return super().to_bytes()


def verdict_id(
    tenant: str | None,
    agent: str,
    event_id: str,
    attempt: int,
    content: bytes,
    chain_version: str | None,
    supersedes: str | None,
) -> str:
    """The same for every delivery of one event to one chain."""
    names = orjson.dumps((tenant, agent, event_id, attempt, chain_version, supersedes))
    return sha256(names + content).hexdigest()[:32]
