import asyncio

import pytest
import uvloop
from aiokafka.conn import create_conn
from aiokafka.errors import KafkaConnectionError
from aiokafka.protocol.metadata import MetadataRequest

from sidecar.kafka.connections import closed, tolerate_dropped_connections


def test_a_write_to_a_dropped_connection_is_an_error_that_the_client_retries(kafka):
    async def write():
        host, port = kafka.split(":")
        connection = await create_conn(host, int(port))
        connection._writer.transport.abort()
        await connection.send(MetadataRequest([]))

    tolerate_dropped_connections()
    with pytest.raises(KafkaConnectionError, match="No connection"):
        uvloop.run(write())


async def test_a_client_that_fails_to_close_does_not_cancel_its_user():
    async def cancelled_inside():
        raise asyncio.CancelledError

    assert not await closed(cancelled_inside(), 30)
    assert not await closed(asyncio.Event().wait(), 0.01)
    assert await closed(asyncio.sleep(0), 30)
