"""Reads the escalations that wait on their topics again, as room is made or their time runs out."""

import math
import time

from sidecar.events import Position
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition, Record
from sidecar.review import overflow
from sidecar.review.queue import ReviewQueue
from sidecar.review.view import Changelog
from sidecar.service.review import reading
from sidecar.telemetry.logs import log

_SECONDS_A_PARTITION = 0.5
# Of a topic's retention. The rest is how long the role may be down without losing any.
_LONGEST_WAIT = 0.9
_RECHECK_SECONDS = 60


class Refill:
    """Queues overflowed escalations, oldest first, and settles those that would expire before there is room."""

    def __init__(self, cluster: Cluster, changelog: Changelog, review_queue: ReviewQueue) -> None:
        self._cluster, self._changelog, self._review_queue = cluster, changelog, review_queue
        self._next_look: dict[Partition, float] = {}
        """When to read a partition again even though there is no room."""

    async def fill(self) -> None:
        for stretch in overflow.stretches(self._changelog.view):
            due = self._next_look.get(Partition(stretch.topic, stretch.partition), 0)
            if self._review_queue.has_room() or time.time() >= due:
                await self._read(stretch, await self._longest_wait(stretch.topic))

    async def _longest_wait(self, topic: str) -> float:
        """In seconds. Without the DescribeConfigs ACL, the retention is taken to be the one that we would set."""
        async with self._cluster.admin() as admin:
            found = (await self._cluster.configs(admin, [topic], ["retention.ms"])).get(topic)
        retention = int((found or topics.ESCALATIONS.config(self._cluster.topics))["retention.ms"])
        return math.inf if retention == topics.FOREVER else retention / 1000 * _LONGEST_WAIT

    async def _read(self, stretch: overflow.Stretch, longest_wait: float) -> None:
        partition, until = (
            Partition(stretch.topic, stretch.partition),
            time.monotonic() + _SECONDS_A_PARTITION,
        )
        async with Reader(self._cluster, [stretch.topic], {partition: stretch.first}) as reader:
            first = (await reader.offsets("earliest"))[partition]
            end = (await reader.offsets("latest"))[partition]
            # A topic that was deleted and made again ends before the stretch does.
            if first > stretch.first or end <= stretch.last:
                overflow.mark_cut(self._changelog, stretch)
            async for records in reader.until({partition: stretch.last + 1}):
                if not all(self._readmit(each, longest_wait) for each in records) or time.monotonic() > until:
                    return
        self._pass(Position(topic=stretch.topic, partition=stretch.partition, offset=stretch.last), 0)

    def _readmit(self, record: Record, longest_wait: float) -> bool:
        now, expires = time.time(), record.timestamp / 1000 + longest_wait
        try:
            limit = self._cluster.limit(self._cluster.name(topics.REVIEW_STATE))
            escalation, value = reading.escalation(record, limit)
            admission = self._review_queue.readmit(escalation, value, reading.traceparent(record), now)
            if admission == "full" and expires <= now:
                self._review_queue.expire(escalation, reading.traceparent(record), now)
                admission = "queued"
        except reading.UNREADABLE:
            # It became a dead letter when it was first read.
            admission = "known"
        if admission == "full":
            self._next_look[Partition(record.topic, record.partition)] = min(expires, now + _RECHECK_SECONDS)
        else:
            self._pass(reading.position(record), int(admission == "queued"))
        return admission != "full"

    def _pass(self, position: Position, queued: int) -> None:
        if lost := overflow.advance(self._changelog, position, queued):
            self._review_queue.happened["overflow_expired"] += lost
            log.error("retention removed escalations that waited for room", topic=position.topic, count=lost)
