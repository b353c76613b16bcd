"""Reads the escalations that wait on their topics again, as room is made."""

import time

from sidecar.events import Position
from sidecar.kafka import topics
from sidecar.kafka.bus import Bus
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition, Record
from sidecar.review import overflow
from sidecar.review.desk import Desk
from sidecar.review.view import Journal
from sidecar.service.review import reading
from sidecar.telemetry.logs import log

_SECONDS_A_PARTITION = 0.5


class Refill:
    def __init__(self, bus: Bus, journal: Journal, desk: Desk) -> None:
        self._bus, self._journal, self._desk = bus, journal, desk

    async def fill(self) -> None:
        for stretch in overflow.stretches(self._journal.view):
            if self._desk.has_room():
                await self._read(stretch)

    async def _read(self, stretch: overflow.Stretch) -> None:
        partition, until = (
            Partition(stretch.topic, stretch.partition),
            time.monotonic() + _SECONDS_A_PARTITION,
        )
        async with Reader(self._bus, [stretch.topic], {partition: stretch.first}) as reader:
            first = (await reader.offsets("earliest"))[partition]
            end = (await reader.offsets("latest"))[partition]
            # A topic that was deleted and made again ends before the stretch does.
            if first > stretch.first or end <= stretch.last:
                overflow.mark_cut(self._journal, stretch)
            async for records in reader.until({partition: min(stretch.last + 1, end)}):
                if not all(map(self._readmit, records)) or time.monotonic() > until:
                    return
        self._pass(Position(topic=stretch.topic, partition=stretch.partition, offset=stretch.last), 0)

    def _readmit(self, record: Record) -> bool:
        try:
            limit = self._bus.limit(self._bus.name(topics.REVIEW_STATE))
            escalation, value = reading.escalation(record, limit)
            admission = self._desk.readmit(escalation, value, reading.traceparent(record), time.time())
        except reading.UNREADABLE:
            # It became a dead letter when it was first read.
            admission = "known"
        if admission != "full":
            self._pass(reading.position(record), int(admission == "queued"))
        return admission != "full"

    def _pass(self, position: Position, queued: int) -> None:
        if lost := overflow.advance(self._journal, position, queued):
            self._desk.happened["overflow_expired"] += lost
            log.error("retention removed escalations that waited for room", topic=position.topic, count=lost)
