"""What recent traces retrieved. It is never stored, since the topic of spans holds it already."""

import contextlib
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from sidecar.chain.engine import Job
from sidecar.errors import InputError
from sidecar.event_loop import TimeSlice
from sidecar.events import Position
from sidecar.ingest.otlp.assembly import Answer, Taken, Traces
from sidecar.ingest.otlp.wire import read_spans
from sidecar.ingest.records import too_large
from sidecar.ingest.settings import IngestSettings
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition, Record

_MAX_LOOKBACK_RECORDS = 50_000


class TraceMemory:
    """Collects spans by trace, and joins each answer with what its trace retrieved to make a job."""

    def __init__(self, cluster: Cluster, settings: IngestSettings, formats: Mapping[str, str]) -> None:
        self._cluster, self._formats = cluster, formats
        self._settings, self._limit = settings.traces, settings.max_record_bytes
        self._traces = Traces(settings.traces.max_bytes)
        self._recalled: dict[Partition, tuple[float, float]] = {}

    def take(self, record: Record) -> Taken:
        value = record.value or b""
        if len(value) > self._limit:
            raise too_large(len(value), self._limit)
        return self._traces.take(read_spans(value, self._formats[record.topic]) if value else [])

    def jobs(
        self, record: Record, answers: list[Answer], passed_over: Callable[[str, str], None] | None = None
    ) -> list[Job]:
        """`passed_over` is given the topic and the reason for each answer that makes no job."""
        source = Position(topic=record.topic, partition=record.partition, offset=record.offset)
        jobs = []
        for number, answer in enumerate(answers, 1):
            if reason := self._traces.passes_over(answer):
                if passed_over:
                    passed_over(record.topic, reason)
                continue
            event, parent = self._traces.event(answer)
            event.id = event.id or f"{record.topic}:{record.partition}:{record.offset}:{number}"
            jobs.append(Job(event, source, record.key, parent, len(event.to_bytes()), part=number))
        return jobs

    async def recall(self, partition: Partition, first_open: int, finished_until: int) -> None:
        """For a new owner: an answer that is still open may rest on records that were finished long ago."""
        async with Reader(self._cluster, [partition.topic], {partition: first_open}) as reader:
            began = time.time()
            async with contextlib.aclosing(reader.until("latest")) as batches:  # type: ignore[type-var]
                async for records in batches:
                    if records:
                        began = _seconds(records[0])
                        break
            start = (await reader.offsets(_time(began - self._settings.lookback_seconds)))[partition]
        await self._read(
            partition, max(min(start, first_open), first_open - _MAX_LOOKBACK_RECORDS), finished_until
        )

    async def recall_around(self, record: Record) -> None:
        """For a replay. Records that come in order share one pass over their neighbours."""
        partition, at = Partition(record.topic, record.partition), _seconds(record)
        since, until = at - self._settings.lookback_seconds, at + self._settings.wait_seconds
        low, high = self._recalled.get(partition, (0.0, 0.0))
        if low <= since and until <= high:
            return
        unread, until = high if low <= since <= high else since, until + self._settings.wait_seconds
        async with Reader(self._cluster, [record.topic], {partition: record.offset}) as reader:
            start, end = [(await reader.offsets(_time(edge)))[partition] for edge in (unread, until)]
        most = _MAX_LOOKBACK_RECORDS
        await self._read(partition, max(start, record.offset - most), min(end, record.offset + most))
        self._recalled[partition] = since, until

    async def _read(self, partition: Partition, start: int, end: int) -> None:
        if start >= end:
            return
        async with Reader(self._cluster, [partition.topic], {partition: start}) as reader:
            time_slice = TimeSlice()
            async for records in reader.until({partition: end}):
                for record in records:
                    with contextlib.suppress(InputError):
                        self.take(record)
                    await time_slice.give_way()


def _seconds(record: Record) -> float:
    return min(record.timestamp / 1000, time.time())


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(max(seconds, 0), UTC)
