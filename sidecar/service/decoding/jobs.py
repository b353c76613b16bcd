"""Input records to jobs, for the `verify` role and for reading a record again."""

import time
from typing import TYPE_CHECKING

from sidecar.chain.engine import Job
from sidecar.config import Config
from sidecar.events import Position
from sidecar.ingest import cloudevents
from sidecar.ingest.records import Decode, decoder
from sidecar.ingest.registry import Registry, SchemaNeeded
from sidecar.ingest.settings import InputTopic
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.records import Record
from sidecar.telemetry.traceparent import HEADER, TraceParent

if TYPE_CHECKING:
    from sidecar.service.decoding.trace_memory import TraceMemory


class Decoding:
    """A topic that the config does not name is read as our own JSON."""

    def __init__(self, config: Config, cluster: Cluster) -> None:
        topics, settings = config.topics.input, config.ingest
        self.span_topics = {topic.name: topic.format for topic in topics if topic.has_spans}
        self.registry: Registry | None = None
        self.traces: TraceMemory | None = None
        self._decoders: dict[str, Decode] = {}
        self._plain = decoder(InputTopic(name="any"), settings)
        for topic in topics:
            if topic.needs_registry:
                self.registry = self.registry or Registry(settings.registry, time.monotonic)
                self._decoders[topic.name] = decoder(topic, settings, self.registry.unpack)
            elif not topic.has_spans:
                self._decoders[topic.name] = decoder(topic, settings)
        if self.span_topics:
            from sidecar.service.decoding import trace_memory

            self.traces = trace_memory.TraceMemory(cluster, settings, self.span_topics)

    def job(self, record: Record, value: bytes) -> Job:
        """For a record that holds one event. Raises InputError, or SchemaNeeded."""
        headers = record.headers
        event = self._decoders.get(record.topic, self._plain)(value, headers)
        if not event.id:
            event.id = f"{record.topic}:{record.partition}:{record.offset}"
        source = Position(topic=record.topic, partition=record.partition, offset=record.offset)
        trace = None
        if headers or "ce_type" in event.metadata:
            trace = TraceParent.of(headers) or TraceParent.of(
                [(HEADER, cloudevents.traceparent(value, headers))]
            )
        return Job(event, source, record.key, trace, len(value))

    async def jobs(self, record: Record) -> list[Job]:
        """All the jobs of a record that was read before, as the `verify` role made them.

        Raises InputError for a record that cannot be read, and another SidecarError for an outage.
        """
        if record.value is None:
            return []
        if self.traces and record.topic in self.span_topics:
            await self.traces.recall_around(record)
            return self.traces.jobs(record, self.traces.take(record).answers)
        try:
            return [self.job(record, record.value)]
        except SchemaNeeded as needed:
            assert self.registry
            await self.registry.fetch(needed.id)
            return [self.job(record, record.value)]
