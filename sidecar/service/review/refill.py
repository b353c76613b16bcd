"""Reads the escalations that wait on their topics again, as room is made."""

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


class Refill:
    def __init__(self, cluster: Cluster, changelog: Changelog, review_queue: ReviewQueue) -> None:
        self._cluster, self._changelog, self._review_queue = cluster, changelog, review_queue

    async def fill(self) -> None:
        for stretch in overflow.stretches(self._changelog.view):
            if self._review_queue.has_room():
                await self._read(stretch)

    async def _read(self, stretch: overflow.Stretch) -> None:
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
            async for records in reader.until({partition: min(stretch.last + 1, end)}):
                if not all(map(self._readmit, records)) or time.monotonic() > until:
                    return
        self._pass(Position(topic=stretch.topic, partition=stretch.partition, offset=stretch.last), 0)

    def _readmit(self, record: Record) -> bool:
        try:
            limit = self._cluster.limit(self._cluster.name(topics.REVIEW_STATE))
            escalation, value = reading.escalation(record, limit)
            admission = self._review_queue.readmit(
                escalation, value, reading.traceparent(record), time.time()
            )
        except reading.UNREADABLE:
            # It became a dead letter when it was first read.
            admission = "known"
        if admission != "full":
            self._pass(reading.position(record), int(admission == "queued"))
        return admission != "full"

    def _pass(self, position: Position, queued: int) -> None:
        if lost := overflow.advance(self._changelog, position, queued):
            self._review_queue.happened["overflow_expired"] += lost
            log.error("retention removed escalations that waited for room", topic=position.topic, count=lost)
