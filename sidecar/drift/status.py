"""What a stream looks like just now."""

from typing import Literal

from pydantic import Field

from sidecar.events.drift import DriftAlert
from sidecar.events.wire import Published, Time, Wire

State = Literal["learning", "steady", "drifting", "recurring"]

STATUS_KEY = "status"


class Acceptance(Wire):
    """When a signal's behaviour was last accepted as its new normal."""

    position: int
    """The events that the stream had seen. The signal's alerts up to this position are accepted."""
    time: Time | None = None


class SignalStatus(Wire):
    """One signal of a stream, or one category of it, such as a language."""

    signal: str
    title: str
    state: State
    """`recurring` is a change like one at this hour on earlier days or weeks, for which no alert was sent."""
    category: str | None = None
    chain: str | None = None
    reference: float | None = None
    window: float | None = None
    """Null when it is unknown for every event in the window, or is no single number."""
    known: int = 0
    """The events in the window for which the signal is known."""
    history: list[float] = Field(default_factory=list)
    """The means of the latest quarter windows, oldest first."""


class StreamStatus(Published):
    """A stream and its signals, as the monitor last stored them."""

    stream: str
    events: int
    state: State
    alerts: int
    time: Time | None
    """Of its latest event."""
    semantic: bool
    signals: list[SignalStatus]
    accepted: dict[str, Acceptance] = Field(default_factory=dict)
    """By signal."""

    def acceptance_of(self, alert: DriftAlert) -> Acceptance | None:
        """None while nobody has accepted the change that the alert reports."""
        accepted = self.accepted.get(alert.signal)
        return accepted if accepted and accepted.position >= alert.position else None


def status_of(key: bytes | None, value: bytes | None) -> tuple[str, StreamStatus | None] | None:
    """From a record of the monitor's state topic: a stream's name, and its status or None if it is gone.

    None for the topic's other records.
    """
    kind, _, rest = (key or b"").decode(errors="replace").partition("/")
    if kind != STATUS_KEY:
        return None
    try:
        return rest.partition("/")[2], StreamStatus.model_validate_json(value) if value else None
    except ValueError:
        return None
