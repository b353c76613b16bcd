"""The `conversations` section."""

from pydantic import Field

from sidecar.options import Options


class ConversationSettings(Options):
    """Limits for chains with `scope: conversation`. A verdict says what a limit left out."""

    max_turns: int = Field(default=200, ge=1, le=500)
    """Of a longer conversation, only the latest so many events are read."""
    max_bytes: int = Field(default=16 * 2**20, ge=1)
    """The same, for the size of its events together. The last one is always read."""
    max_open: int = Field(default=500_000, ge=1)
    """Shared evenly among the partitions. Past it, the conversations that have been quiet longest close early."""
    max_closed: int = Field(default=500_000, ge=1)
    """How many are remembered after their verdict, in case they go on. None is kept past `topics.retention_days`."""
