"""Keeps clients that never finish a request from using up the process's file descriptors."""

import asyncio
import sys
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

HEADER_SECONDS = 10
_MOST = 4096
# Under the usual limit of 1,024 files, these let the gate answer 503 when it serves all that it may.
_SPARE = 16


def most_connections() -> int:
    """For each of our three servers. That leaves a fifth of the descriptors for Kafka, judges and files."""
    if sys.platform == "win32":
        return _MOST
    import resource

    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return _MOST if files == resource.RLIM_INFINITY else min(files // 4 + _SPARE, _MOST)


def bounded(most: int) -> type[H11Protocol]:
    """The protocol for one server. uvicorn has no time limit on headers, and accepts any number of clients.

    A client has `HEADER_SECONDS` for each request's headers. With `most` connections open, a new one takes the
    place of the one that has gone longest without a request, so that a probe always gets in.
    """
    idle: dict[Any, asyncio.TimerHandle] = {}

    class Bounded(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._update()
            if len(self.connections) > most:
                longest = next(iter(idle))
                idle.pop(longest).cancel()
                self.connections.discard(longest)
                longest.transport.abort()

        def data_received(self, data: bytes) -> None:
            super().data_received(data)
            self._update()

        def on_response_complete(self) -> None:
            super().on_response_complete()
            self._update()

        def connection_lost(self, exc: Exception | None) -> None:
            super().connection_lost(exc)
            self._update()

        def _update(self) -> None:
            serving = self.cycle is not None and not self.cycle.response_complete
            if self in self.connections and not serving:
                if self not in idle:
                    idle[self] = self.loop.call_later(HEADER_SECONDS, self.transport.close)
            elif timer := idle.pop(self, None):
                timer.cancel()

    return Bounded
