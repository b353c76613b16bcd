"""How far a running service has come."""

import asyncio
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Status:
    """What the parts of one service wait on, and where its servers can be reached."""

    connected: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the broker has answered and the topics exist."""
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    """Set it to make the service drain and stop."""
    ports: dict[str, int] = field(default_factory=dict)
    """Where each HTTP server listens, by name, once it does."""
