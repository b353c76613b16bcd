import asyncio
import re
from pathlib import Path

import pytest
import uvloop
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.cluster import ClusterMetadata
from aiokafka.errors import KafkaConnectionError
from confluent_kafka import Consumer, TopicPartition

import sidecar
from sidecar.kafka import internals
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.internals import KafkaProducer, closed, connect
from sidecar.kafka.reader import Reader
from sidecar.kafka.settings import KafkaSettings, TopicSettings
from sidecar.kafka.topics import INPUT


def test_no_other_file_reaches_into_aiokafka():
    inner = re.compile(
        r"aiokafka\.(conn|client|consumer|producer|protocol|record|coordinator\.protocol)\b"
        r"|\._(fetcher|coordinator|subscription)\b|(client|producer)\._\w"
    )
    sources = {path: path.read_text(encoding="utf-8") for path in Path(sidecar.__file__).parent.rglob("*.py")}
    users = [path for path, text in sources.items() if "aiokafka" in text and inner.search(text)]
    assert [path.name for path in users] == ["internals.py"]


def test_a_write_to_a_dropped_connection_is_an_error_that_the_client_retries(kafka):
    async def write():
        producer = KafkaProducer(bootstrap_servers=kafka)
        await producer.start()
        try:
            connection = await producer.client._get_conn(producer.client.get_random_node())
            connection._writer.transport.abort()
            await connection.brokers()
        finally:
            await producer.close()

    with pytest.raises(KafkaConnectionError, match="No connection"):
        uvloop.run(write())


async def test_a_task_that_outlives_its_client_ends_and_does_not_connect_again(kafka):
    producer = KafkaProducer(bootstrap_servers=kafka)
    await producer.start()
    await producer.close()
    late = asyncio.create_task(producer.client.ready(producer.client.get_random_node()))
    await asyncio.wait([late])
    assert late.cancelled()


async def test_a_topic_has_an_id_and_asking_creates_none(site):
    site.create()
    host, port = site.bootstrap.split(":")
    connection = await connect(host, int(port))
    facts = await connection.topics([site.input, site.topic("missing")])
    await connection.close()
    assert facts[site.input].id
    assert not facts[site.topic("missing")].id
    assert site.topic("missing") not in site.admin.list_topics(timeout=30).topics


async def test_a_client_that_fails_to_close_does_not_cancel_its_user():
    async def cancelled_inside():
        raise asyncio.CancelledError

    assert not await closed(cancelled_inside(), 30)
    assert not await closed(asyncio.Event().wait(), 0.01)
    assert await closed(asyncio.sleep(0), 30)


@pytest.mark.parametrize(
    ("asked", "code"),
    [("FindCoordinatorRequest", 15), ("OffsetFetchRequest", 14), ("OffsetFetchRequest", 16)],
)
async def test_a_groups_offsets_are_read_once_its_coordinator_is_ready(site, monkeypatch, asked, code):
    site.create()
    committer = Consumer({"bootstrap.servers": site.bootstrap, "group.id": site.prefix})
    committer.commit(offsets=[TopicPartition(site.input, 0, 7)], asynchronous=False)
    committer.close()
    send, spoilt = AIOKafkaAdminClient._send_request, []

    async def not_ready_twice(self, request, node_id=None):
        response = await send(self, request, node_id)
        if type(request).__name__ == asked and len(spoilt) < 2:
            spoilt.append(response)
            response.error_code, response.topics = code, []
        return response

    monkeypatch.setattr(AIOKafkaAdminClient, "_send_request", not_ready_twice)
    monkeypatch.setattr("sidecar.kafka.internals._COORDINATOR_PAUSE", 0.01)
    cluster = Cluster(KafkaSettings(bootstrap_servers=site.bootstrap, group=site.prefix), TopicSettings())
    assert (await cluster.committed("verify"), len(spoilt)) == ({(site.input, 0): 7}, 2)


async def test_a_writer_keeps_its_topics_when_it_learns_of_a_new_one(site):
    site.create("old")
    producer = KafkaProducer(bootstrap_servers=site.bootstrap)
    await producer.start()
    try:
        # With no topic to follow, a refresh brings them all.
        await producer.client.force_metadata_update()
        await producer.partitions_for(site.topic("old"))
        site.create("new")
        await producer.partitions_for(site.topic("new"))
        assert producer.client.cluster.partitions_for_topic(site.topic("old")) == {0}
    finally:
        await producer.close()


async def test_a_reader_finds_a_topic_that_the_first_broker_has_not_heard_of(site, monkeypatch):
    async def lagging(client):
        return ClusterMetadata()

    site.create(partitions=2)
    monkeypatch.setattr("sidecar.kafka.internals._Client.fetch_all_metadata", lagging)
    cluster = Cluster(KafkaSettings(bootstrap_servers=site.bootstrap), TopicSettings())
    async with Reader(cluster, [site.input]) as reader:
        assert len(reader.partitions) == 2
    with pytest.raises(BrokerError, match="does not exist"):
        await Reader(cluster, [site.topic("missing")]).__aenter__()


async def test_a_new_topic_is_waited_for_until_every_broker_knows_it(site, monkeypatch):
    ask, asked = internals._topics_by_broker, []

    async def one_lags(client):
        asked.append(known := await ask(client))
        return [*known, {}] if len(asked) < 5 else known

    monkeypatch.setattr(internals, "_topics_by_broker", one_lags)
    await Cluster(KafkaSettings(bootstrap_servers=site.bootstrap), TopicSettings()).ensure(
        {site.input: INPUT}
    )
    assert len(asked) >= 5
