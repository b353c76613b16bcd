"""`kafka.start: latest`."""

import contextlib
from collections.abc import Sequence

from aiokafka.errors import CommitFailedError

from sidecar.kafka.cluster import Cluster
from sidecar.kafka.internals import KafkaConsumer
from sidecar.kafka.reader import Reader
from sidecar.kafka.window import Commit, Window
from sidecar.kafka.writer import for_client


async def start_at_end(cluster: Cluster, role: str, topics: Sequence[str]) -> None:
    """Commits the end of every partition, if the group is new. From then on it needs no rule of its own.

    This comes before joining: Kafka takes a commit from outside a group only while the group has no member,
    so a replica that starts a moment later cannot move the offsets of one that is already at work.
    """
    if await cluster.committed(role):
        return
    async with Reader(cluster, topics, "latest") as reader:
        ends, ids = await reader.positions(), await reader.topic_ids()
    offsets = for_client(
        {each: Window(Commit(end, ""), ids.get(each.topic, "")).commit() for each, end in ends.items()}
    )
    client = KafkaConsumer(cluster.settings.largest_record, **cluster.arguments, group_id=cluster.group(role))
    try:
        await client.start()
        client.assign(list(offsets))
        client.pause(*offsets)
        with contextlib.suppress(CommitFailedError):
            await client.commit(offsets)
    finally:
        await client.close()
