"""Turns input records into jobs for the engine."""

import asyncio
from typing import TYPE_CHECKING, Protocol

from sidecar.chain.engine import Job
from sidecar.errors import InputError
from sidecar.ingest.framing import SchemaId
from sidecar.ingest.registry import RegistryError, SchemaNeeded
from sidecar.kafka.lane import Lane, NotNow, Ticket
from sidecar.kafka.records import Record
from sidecar.service.decoding import Decoding
from sidecar.service.runtime import Runtime
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.service.span_inputs import SpanInputs

_LONGEST_PAUSE_SECONDS = 10


class Receiver(Protocol):
    def accept(self, job: Job, ticket: Ticket) -> None: ...
    def refuse(self, record: Record, reason: str, ticket: Ticket) -> None: ...


class Inputs:
    def __init__(self, runtime: Runtime, receiver: Receiver) -> None:
        self._receiver = receiver
        self._decoding = decoding = Decoding(runtime.config, runtime.bus)
        self._spans: SpanInputs | None = None
        self._fetching: dict[tuple[Lane, SchemaId], asyncio.Task[None]] = {}
        self._outage: str | None = None
        if decoding.traces:
            from sidecar.service import span_inputs

            self._spans = span_inputs.SpanInputs(runtime, decoding.traces, receiver)

    async def open(self, lane: Lane) -> None:
        if self._spans:
            await self._spans.open(lane)

    def handle(self, record: Record, ticket: Ticket) -> None:
        if self._spans and record.topic in self._decoding.span_topics:
            self._spans.handle(record, ticket)
            return
        if record.value is None:
            metrics.PASSED_OVER.labels(record.topic, "tombstone").inc()
            return
        try:
            job = self._decoding.job(record, record.value)
        except InputError as error:
            self._receiver.refuse(record, str(error), ticket)
        except SchemaNeeded as needed:
            if (ticket.lane, needed.id) not in self._fetching:
                self._fetching[ticket.lane, needed.id] = ticket.lane.spawn(
                    self._fetch(ticket.lane, needed.id)
                )
            raise NotNow from None
        else:
            self._receiver.accept(job, ticket)

    def problem(self) -> str | None:
        return self._outage if self._fetching else None

    def wind_down(self, lane: Lane) -> None:
        self.close(lane)

    def close(self, lane: Lane) -> None:
        if self._spans:
            self._spans.close(lane)
        for key in [key for key in self._fetching if key[0] is lane]:
            self._fetching.pop(key).cancel()

    async def _fetch(self, lane: Lane, id: SchemaId) -> None:
        """The record's partition rests meanwhile, so an outage is backlog."""
        registry, pause = self._decoding.registry, 0.25
        assert registry
        while True:
            try:
                await registry.fetch(id)
                break
            except RegistryError as error:
                if self._outage != str(error):
                    log.warning("records wait for their schema", error=str(error))
                self._outage = str(error)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
        self._outage = None
        del self._fetching[lane, id]
        lane.resume()
