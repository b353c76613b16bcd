"""Accounts for records that Kafka removed before a role read them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from prometheus_client import Counter

from sidecar.kafka.records import Partition
from sidecar.kafka.window import made_anew
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY

Cause = Literal["retention", "recreated", "truncated"]

REMOVED = Counter(
    "sidecar_records_removed",
    "Records that Kafka removed before they were read.",
    ["role", "topic", "cause"],
    registry=REGISTRY,
)


class Backlog(NamedTuple):
    """What was left to do in a partition when we last saw its topic."""

    topic_id: str
    unread: int
    in_flight: int


class Removals:
    """A deleted topic cannot be asked what it held, so this remembers each partition's backlog."""

    def __init__(self, role: str) -> None:
        self._role = role
        self._backlogs: dict[Partition, Backlog] = {}

    def note(self, backlogs: Mapping[Partition, Backlog]) -> None:
        self._backlogs.update(backlogs)

    def assigned(self, partitions: list[Partition]) -> None:
        """Another member now works on the other partitions of these topics."""
        topics, ours = {topic for topic, _ in partitions}, set(partitions)
        for partition in [each for each in self._backlogs if each[0] in topics and each not in ours]:
            del self._backlogs[partition]

    def check(self, partition: Partition, known_id: str, topic_id: str, handed_over: bool) -> bool:
        """Whether the topic was made anew since `known_id`. That is reported, even where the commit went with it."""
        last = self._backlogs.get(partition)
        if last is None or last.topic_id != topic_id:
            self._backlogs[partition] = Backlog(topic_id, 0, 0)
        if last and made_anew(last.topic_id, topic_id):
            self.report(partition, "recreated", last.unread + (last.in_flight if handed_over else 0))
        elif made_anew(known_id, topic_id):
            self.report(partition, "recreated", None)
        return made_anew(known_id, topic_id)

    def report(self, partition: Partition, cause: Cause, count: int | None) -> None:
        """`count` is None where Kafka no longer knows it."""
        topic, number = partition
        REMOVED.labels(self._role, topic, cause).inc(count or 0)
        log.error(
            "Kafka removed records before they were read",
            role=self._role,
            topic=topic,
            partition=number,
            cause=cause,
            count=count,
        )
