"""What the verify role tells the monitor, and what the monitor says when a stream changes."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from sidecar.events.verdict import Position
from sidecar.events.wire import Name, Published, Time, Wire

MAX_DIMENSIONS = 4096
_LAST_SECOND = 2e11

_Signal = Annotated[str, Field(max_length=256, pattern=r"^[^\n]*$")]
_Value = Annotated[float, Field(ge=0, le=1e12)]
_Seconds = Annotated[float, Field(ge=0, le=_LAST_SECOND)]
_Hash = Annotated[int, Field(ge=0, lt=2**32)]
_Values = Annotated[dict[_Signal, _Value], Field(max_length=256)]
_Labels = Annotated[dict[_Signal, Name], Field(max_length=64)]
_Basis = Annotated[str, Field(max_length=1024)]
_Vector = Annotated[
    str,
    Field(min_length=4, max_length=MAX_DIMENSIONS * 2),
    Field(pattern=r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"),
]


class Example(Wire):
    """Where to find an event that shows a change."""

    event_id: str
    verdict_id: str
    verdict_time: Time | None = None
    source: Position | None = None


class DriftAlert(Published):
    """A lasting change in one signal of one stream."""

    stream: str
    signal: str
    position: int
    """The events that the stream had seen when the change was found."""
    before: float
    """The signal's mean until the change, or the share of `category`."""
    after: float
    """The same since the change. It rests on few events, and tends to overstate a small change."""
    examples: list[str]
    """The ids of events that show the change."""
    id: str = ""
    """The same whenever the same signals are read."""
    summary: str = ""
    category: str | None = None
    """For a signal such as `language`: the value whose share moved."""
    onset: int | None = None
    """About the position at which the change began."""
    onset_time: Time | None = None
    time: Time | None = None
    chain: str | None = None
    """For `failure` and scores: the chain and version that measured them, as `name@version`."""
    sources: list[Example] = Field(default_factory=list)
    """Where to find `examples`."""
    examples_before: list[str] = Field(default_factory=list)
    """The ids of events from before the change, to compare `examples` with."""
    sources_before: list[Example] = Field(default_factory=list)


class Measured(NamedTuple):
    """One of a record's `events`, as an array. Most of its items are the fields of `Signals` with the same name.

    `offset` is on the record's input partition, and `written` is when Kafka had it there. `checks` is null while
    the event waits for its verdict.
    """

    id: Name
    event_id: Name
    offset: int
    written: _Seconds
    time: _Seconds | None
    conversation: _Hash | None
    values: _Values
    labels: _Labels
    basis: _Basis
    checks: _Values | None


class Signals(Published):
    """A record of `verify.signals`. It holds none of the event's text.

    - `events` has the measurements of a stream's events that were read together from one input partition.
    - `checks` follows for each of them that had to wait for its verdict.
    - `progress` says how far input partitions have been read, so that the monitor can put events in order.
    - `event` has the measurements of one event that came by another way, and counts at once.
    - `meaning` has the embeddings of a sampled event.
    - `accept` makes a stream learn its normal again.
    """

    kind: Literal["event", "events", "checks", "progress", "meaning", "accept"] = "event"
    stream: Name = ""
    id: Name = ""
    """The verdict's id. An event with one id counts once."""
    by: list[Name] | None = Field(default=None, max_length=8)
    """The `drift.by` that gave the stream its name."""
    event_id: Name = ""
    source: Position | None = None
    time: _Seconds | None = None
    """The event's time, in seconds since 1970."""
    verdict_time: int | None = Field(default=None, ge=0, le=_LAST_SECOND)
    """For `events`, when they were read."""
    conversation: _Hash | None = None
    """A hash."""
    values: _Values = Field(default_factory=dict)
    """A signal that is unknown for this event is left out."""
    labels: _Labels = Field(default_factory=dict)
    basis: _Basis = ""
    """What measured `checks` or `vectors`: a chain and its version, or an embedding model."""
    checks: _Values = Field(default_factory=dict)
    events: list[Measured] = Field(default_factory=list)
    halvings: int = Field(default=0, ge=0, le=32)
    """`events` is a sample of one in 2 to this power, by a hash of the id."""
    read: dict[Name, _Seconds | None] = Field(default_factory=dict)
    """By `topic/partition`: all events written before this time have been sent. Null means that it is idle."""
    opened: bool = False
    """The sender has just been given these partitions, or they were idle."""
    vectors: dict[Literal["input", "output"], _Vector] = Field(default_factory=dict)
    """Signed bytes in base64."""
    accepted: list[Name] = Field(default_factory=list, max_length=64)
    """The signals to learn again. None listed means all."""
    position: int | None = None
    """For `accept`: the position of the latest alert that the person saw."""
