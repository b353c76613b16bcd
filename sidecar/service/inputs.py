"""Turns input records into jobs for the engine."""

from typing import Protocol

from sidecar.chain.engine import Job
from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.events import Position
from sidecar.ingest.records import decoder
from sidecar.kafka.lane import Lane, Ticket
from sidecar.kafka.records import Record
from sidecar.telemetry import metrics
from sidecar.telemetry.traceparent import TraceParent


class Receiver(Protocol):
    def accept(self, job: Job, ticket: Ticket) -> None: ...
    def refuse(self, record: Record, reason: str, ticket: Ticket) -> None: ...


class Inputs:
    def __init__(self, config: Config, receiver: Receiver) -> None:
        self._receiver = receiver
        self._decoders = {topic.name: decoder(topic, config.ingest) for topic in config.topics.input}

    def handle(self, record: Record, ticket: Ticket) -> None:
        if record.value is None:
            metrics.PASSED_OVER.labels(record.topic, "tombstone").inc()
            return
        try:
            event = self._decoders[record.topic](record.value, record.headers)
        except InputError as error:
            self._receiver.refuse(record, str(error), ticket)
            return
        if not event.id:
            event.id = f"{record.topic}:{record.partition}:{record.offset}"
        source = Position(topic=record.topic, partition=record.partition, offset=record.offset)
        trace = TraceParent.of(record.headers) if record.headers else None
        self._receiver.accept(Job(event, source, record.key, trace, len(record.value)), ticket)

    def wind_down(self, lane: Lane) -> None:
        pass

    def close(self, lane: Lane) -> None:
        pass
