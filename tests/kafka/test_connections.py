import pytest
import uvloop
from aiokafka.conn import create_conn
from aiokafka.errors import KafkaConnectionError
from aiokafka.protocol.metadata import MetadataRequest

from sidecar.kafka.connections import tolerate_dropped_connections


def test_a_write_to_a_dropped_connection_is_an_error_that_the_client_retries(kafka):
    async def write():
        host, port = kafka.split(":")
        connection = await create_conn(host, int(port))
        connection._writer.transport.abort()
        await connection.send(MetadataRequest([]))

    tolerate_dropped_connections()
    with pytest.raises(KafkaConnectionError, match="No connection"):
        uvloop.run(write())
