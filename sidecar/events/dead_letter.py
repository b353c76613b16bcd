"""The outcome of a record that could not be read."""

from sidecar.events.verdict import Position
from sidecar.events.wire import Published, Time

MAX_EXCERPT_BYTES = 1024


class DeadLetter(Published):
    """Holds no header values. Replay reads the record from `source`."""

    source: Position
    time: Time
    reason: str
    excerpt: str
    """The start of the record, masked, in at most 1 KB."""
    event_id: str | None = None
    """The `id` that the record seems to have, masked."""
    record: str | None = None
    """The whole record in base64, only with `dead_letters.whole_record`."""
