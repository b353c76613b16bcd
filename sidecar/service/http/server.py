"""Runs an ASGI application on the service's event loop."""

import asyncio
import contextlib
import os
import socket
from collections.abc import Iterator
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from sidecar.errors import ConfigError
from sidecar.service.http.connections import bounded, most_connections
from sidecar.service.status import Status
from sidecar.telemetry.logs import log


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the service's: its servers must outlast the drain."""
        yield


async def serve(status: Status, name: str, app: ASGIApp, host: str, port: int, **options: Any) -> None:
    """Serves until cancelled. `name` is the config section that sets the port; `options` are uvicorn's."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise ConfigError(
            f"Cannot listen on {host}:{port} ({cause}). Set {name}.port or {name}.host."
        ) from None
    # Accepted sockets inherit it. Without it, a reply in two writes waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    status.ports[name] = listener.getsockname()[1]
    log.info("listening", server=name, host=host, port=status.ports[name])
    quiet = {"log_config": None, "access_log": False, "server_header": False, "proxy_headers": False}
    server = _Server(
        uvicorn.Config(
            app,
            http=bounded(most_connections()),
            **{"timeout_graceful_shutdown": 3, "ws": "none", **quiet, **options},
        )
    )
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await asyncio.wait([serving])
        listener.close()
