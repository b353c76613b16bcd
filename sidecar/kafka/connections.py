"""Lets aiokafka's connections end without ending their users.

uvloop raises `RuntimeError` for a write to a connection that has just been dropped, and aiokafka expects only
`OSError`. The error would end whichever of the client's own tasks made the write, such as the one that
refreshes metadata.
"""

import asyncio
from collections.abc import Awaitable
from typing import Any

from aiokafka.conn import AIOKafkaConnection, CloseReason

_send = AIOKafkaConnection.send


def _send_unless_dropped(connection: Any, *arguments: Any, **options: Any) -> Any:
    if connection._writer is not None and connection._writer.is_closing():
        # Once it is closed, the client raises the error that it knows how to retry.
        connection.close(reason=CloseReason.CONNECTION_BROKEN)
    return _send(connection, *arguments, **options)


async def closed(closing: Awaitable[Any], seconds: float) -> bool:
    """False if it failed or took too long. A client may raise `CancelledError` from a future of its own."""
    task = asyncio.ensure_future(closing)
    try:
        await asyncio.wait([task], timeout=seconds)
    finally:
        task.cancel()
    return task.done() and not task.cancelled() and task.exception() is None


def tolerate_dropped_connections() -> None:
    AIOKafkaConnection.send = _send_unless_dropped
