"""A group's first start on a topic: where it begins, and which records are history."""

import contextlib
import time
from collections.abc import Sequence

from aiokafka.errors import CommitFailedError

from sidecar.kafka.cluster import Cluster
from sidecar.kafka.internals import KafkaConsumer
from sidecar.kafka.reader import Place, Reader
from sidecar.kafka.records import Partition
from sidecar.kafka.topics import DAY_MS
from sidecar.kafka.window import Commit, History, Window
from sidecar.kafka.writer import for_client


async def start_if_new(cluster: Cluster, role: str, topics: Sequence[str]) -> dict[Partition, Commit]:
    """Gives its first commit to each topic that the group has never read. From then on it needs no rule of its own.

    This comes before joining: Kafka takes a commit from outside a group only while the group has no member,
    so a replica that starts a moment later cannot move the offsets of one that is already at work.
    It returns the commits too, for a topic that is added while the group has members.
    """
    known = {partition.topic for partition in await cluster.committed(role)}
    if not (new := set(topics) - known):
        return {}
    # A topic that is made anew loses its commits too, and nothing on that one may be skipped.
    start: Place = "earliest" if known else cluster.settings.start
    # A trial is for live traffic, and must not pay for all that the topics hold.
    async with Reader(cluster, new, "latest" if role == "shadow" else start, wait_ms=20) as reader:
        starts, ends, ids = await reader.positions(), await reader.offsets("latest"), await reader.topic_ids()
    commits = {}
    for partition, offset in starts.items():
        window = Window(Commit(offset, ""), ids.get(partition.topic, ""))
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
    return commits
