"""Reading outside a group, when Kafka no longer holds what is asked for or a transaction is open."""

import asyncio
from datetime import UTC, datetime

from confluent_kafka import TopicPartition

from sidecar.kafka.cluster import Cluster
from sidecar.kafka.internals import KafkaConsumer
from sidecar.kafka.reader import SEEKING_MS, Reader
from sidecar.kafka.records import Outgoing, Partition
from sidecar.kafka.settings import KafkaSettings, TopicSettings


def cluster_of(site):
    site.create()
    return Cluster(KafkaSettings(bootstrap_servers=site.bootstrap), TopicSettings())


async def test_a_time_is_found_behind_another_writers_open_transaction(site):
    cluster, began = cluster_of(site), datetime.now(UTC).replace(microsecond=0)
    writer = cluster.writer(site.prefix)
    await writer.start()
    try:
        async with writer.transaction(site.prefix, {}):
            await writer.send([Outgoing(site.input, None, b"open")])
            site.send(b"committed")
            async with Reader(cluster, [site.input], began) as reader:
                assert await reader.positions() == {(site.input, 0): 0}
    finally:
        await writer.stop()


async def test_reading_until_an_offset_that_the_topic_no_longer_reaches_ends(site):
    cluster, partition = cluster_of(site), Partition(site.input, 0)
    site.send(b"a", b"b")
    async with asyncio.timeout(10), Reader(cluster, [site.input], {partition: 0}) as reader:
        found = [record.value async for records in reader.until({partition: 50}) for record in records]
    assert found == [b"a", b"b"]


async def test_records_that_retention_removed_do_not_cost_a_fetch_each(site, monkeypatch):
    cluster, seek, seeks = cluster_of(site), KafkaConsumer.seek, []
    site.send(*(b"%d" % number for number in range(100)))
    [removal] = site.admin.delete_records([TopicPartition(site.input, 0, 90)]).values()
    removal.result(30)
    async with Reader(cluster, [site.input], "latest", SEEKING_MS) as reader:
        monkeypatch.setattr(KafkaConsumer, "seek", lambda *given: seeks.append(seek(*given)))
        found = await reader.these(Partition(site.input, 0), {*range(91), 95})
    assert {offset: record.value for offset, record in found.items()} == {90: b"90", 95: b"95"}
    assert len(seeks) == 1
