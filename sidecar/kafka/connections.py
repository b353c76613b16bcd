"""Lets aiokafka survive a write to a connection that the broker has just dropped.

uvloop raises `RuntimeError` for that, and aiokafka expects only `OSError`. The error would end whichever of the
client's own tasks made the write, such as the one that refreshes metadata.
"""

from typing import Any

from aiokafka.conn import AIOKafkaConnection, CloseReason

_send = AIOKafkaConnection.send


def _send_unless_dropped(connection: Any, *arguments: Any, **options: Any) -> Any:
    if connection._writer is not None and connection._writer.is_closing():
        # Once it is closed, the client raises the error that it knows how to retry.
        connection.close(reason=CloseReason.CONNECTION_BROKEN)
    return _send(connection, *arguments, **options)


def tolerate_dropped_connections() -> None:
    AIOKafkaConnection.send = _send_unless_dropped
