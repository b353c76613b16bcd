"""What the monitor says when a stream changes."""

from sidecar.events.wire import Published


class DriftAlert(Published):
    stream: str
    signal: str
    position: int
    before: float
    after: float
    examples: list[str]
