"""Gives a partition's new owner the work that earlier owners deferred."""

from collections.abc import Mapping
from datetime import UTC, datetime

from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.deferred import Log, Recovery
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition
from sidecar.kafka.window import Commit
from sidecar.telemetry.logs import log

# For a topic whose records get the broker's time, and not ours.
_SKEW_SECONDS = 300


async def recover(
    cluster: Cluster, group: str, commits: Mapping[Partition, Commit]
) -> dict[Partition, Recovery]:
    """Leaves out a partition whose notes are gone. It is read again from its commit, so nothing is lost."""
    times = {partition: since for partition, commit in commits.items() if (since := commit.deferred_since)}
    if not times:
        return {}
    topic = cluster.name(topics.DEFERRED)
    found = {partition: Recovery(commits[partition].topic_id, since) for partition, since in times.items()}
    by_key = {Log(topic, group, partition, "").key: recovery for partition, recovery in found.items()}
    start = datetime.fromtimestamp(max(min(times.values()) / 1000 - _SKEW_SECONDS, 0), UTC)
    async with Reader(cluster, [topic], start) as reader:
        async for records in reader.until():
            for record in records:
                if recovery := by_key.get(record.key or b""):
                    recovery.read(record.value or b"")
    if lost := ["{}/{}".format(*partition) for partition, recovery in found.items() if not recovery.whole]:
        log.error(
            "notes of deferred events are gone, so some are verified twice", topic=topic, partitions=lost
        )
    return {partition: recovery for partition, recovery in found.items() if recovery.whole}
