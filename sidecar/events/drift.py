"""What the verify role tells the monitor, and what the monitor says when a stream changes."""

from typing import Annotated, Literal

from pydantic import Field

from sidecar.events.verdict import Position
from sidecar.events.wire import Name, Published, Time, Wire

MAX_DIMENSIONS = 4096
_LAST_SECOND = 2e11

_Signal = Annotated[str, Field(max_length=256, pattern=r"^[^\n]*$")]
_Value = Annotated[float, Field(ge=0, le=1e12)]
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


class Signals(Published):
    """A record of `verify.signals`. It holds none of the event's text.

    `event` has one event's measurements, and `meaning` the embeddings of a sampled event. `accept` makes a
    stream learn its normal again.
    """

    kind: Literal["event", "meaning", "accept"] = "event"
    stream: Name
    id: Name
    """The verdict's id. Records of one kind with one id count once."""
    event_id: Name = ""
    source: Position | None = None
    time: float | None = Field(default=None, ge=0, le=_LAST_SECOND)
    """The event's time, in seconds since 1970."""
    verdict_time: int | None = Field(default=None, ge=0, le=_LAST_SECOND)
    conversation: int | None = Field(default=None, ge=0, lt=2**32)
    """A hash."""
    values: dict[_Signal, _Value] = Field(default_factory=dict, max_length=64)
    """A signal that is unknown for this event is left out."""
    labels: dict[_Signal, Name] = Field(default_factory=dict, max_length=64)
    basis: str = Field(default="", max_length=1024)
    """What measured `checks` or `vectors`: a chain and its version, or an embedding model."""
    checks: dict[_Signal, _Value] = Field(default_factory=dict, max_length=256)
    vectors: dict[Literal["input", "output"], _Vector] = Field(default_factory=dict)
    """Signed bytes in base64."""
    accepted: list[Name] = Field(default_factory=list, max_length=64)
    """The signals to learn again. None listed means all."""
    position: int | None = None
    """For `accept`: the position of the latest alert that the person saw."""
