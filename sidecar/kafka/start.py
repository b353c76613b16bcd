"""A group's first start: where it begins, and which records are history."""

import contextlib
import time
from collections.abc import Sequence

from aiokafka.errors import CommitFailedError

from sidecar.kafka.cluster import Cluster
from sidecar.kafka.internals import KafkaConsumer
from sidecar.kafka.reader import Reader
from sidecar.kafka.topics import DAY_MS
from sidecar.kafka.window import Commit, History, Window
from sidecar.kafka.writer import for_client


async def start_if_new(cluster: Cluster, role: str, topics: Sequence[str]) -> None:
    """Gives every partition its first commit, if the group is new. From then on it needs no rule of its own.

    This comes before joining: Kafka takes a commit from outside a group only while the group has no member,
    so a replica that starts a moment later cannot move the offsets of one that is already at work.
    """
    if await cluster.committed(role):
        return
    # A trial is for live traffic, and must not pay for all that the topics hold.
    place = "latest" if role == "shadow" else cluster.settings.start
    async with Reader(cluster, topics, place, wait_ms=20) as reader:
        starts, ends, ids = await reader.positions(), await reader.offsets("latest"), await reader.topic_ids()
    commits = {}
    for partition, start in starts.items():
        window = Window(Commit(start, ""), ids.get(partition.topic, ""))
        window.history = History(ends[partition], int(time.time() * 1000) - DAY_MS)
        commits[partition] = window.commit()
    offsets = for_client(commits)
    client = KafkaConsumer(cluster.settings.largest_record, **cluster.arguments, group_id=cluster.group(role))
    try:
        await client.start()
        client.assign(list(offsets))
        client.hold(offsets)
        with contextlib.suppress(CommitFailedError):
            await client.commit(offsets)
    finally:
        await client.close()
