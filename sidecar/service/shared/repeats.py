"""Knows a verdict that was published twice, also when a restart lies between the two."""

from collections import defaultdict

from sidecar.events.wire import Wire
from sidecar.horizon import Horizon
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Record
from sidecar.service.decoding.verdicts import verdict_as

HORIZON = 20_000
"""In offsets of one partition. A repeat has the key of the first, and so the same partition."""


class _Id(Wire):
    id: str


class Repeats:
    """The ids of the latest verdicts of a commit group's partitions."""

    def __init__(self) -> None:
        self._horizons: defaultdict[int, Horizon] = defaultdict(lambda: Horizon(HORIZON))

    async def restore(self, cluster: Cluster, commit_group: CommitGroup) -> None:
        topic = cluster.name(topics.VERDICTS)
        ends = {
            partition: window.next_offset
            for partition, window in commit_group.windows.items()
            if partition.topic == topic and window.next_offset > 0
        }
        if not ends:
            return
        starts = {partition: max(end - HORIZON, 0) for partition, end in ends.items()}
        async with Reader(cluster, [topic], starts) as reader:
            async for records in reader.until(ends):
                for record in records:
                    if verdict := verdict_as(record, _Id):
                        self.seen(record, verdict.id)

    def seen(self, record: Record, verdict_id: str) -> bool:
        return self._horizons[record.partition].repeats(hash(verdict_id), record.offset)
