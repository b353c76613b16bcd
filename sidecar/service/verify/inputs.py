"""Turns input records into jobs for the engine."""

import asyncio
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol

from sidecar.chain.engine import Job
from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.ingest.framing import SchemaId
from sidecar.ingest.registry import RegistryError, SchemaNeeded
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition
from sidecar.kafka.records import Partition, Record
from sidecar.service.decoding.jobs import Decoding
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.service.verify.span_inputs import SpanInputs

LONGEST_PAUSE_SECONDS = 10


class Receiver(Protocol):
    """Takes each job, and each record that cannot become one."""

    def accept(self, job: Job, in_flight: InFlight) -> None: ...
    def refuse(self, record: Record, reason: str, in_flight: InFlight) -> None: ...


class Inputs:
    """Decodes records of every input format. `lag` gives the consumer's unfinished records, by partition.

    A second reader of the same topics is `quiet`, so that nothing is counted or hinted at twice.
    """

    def __init__(
        self,
        config: Config,
        cluster: Cluster,
        receiver: Receiver,
        lag: Callable[[], Mapping[Partition, int]],
        quiet: bool = False,
    ) -> None:
        self._receiver, self._quiet = receiver, quiet
        self._decoding = decoding = Decoding(config, cluster)
        self._spans: SpanInputs | None = None
        self._fetching: dict[tuple[CommitGroup, SchemaId], asyncio.Task[None]] = {}
        self._outage: str | None = None
        if decoding.traces:
            from sidecar.service.verify import span_inputs

            self._spans = span_inputs.SpanInputs(config, decoding.traces, receiver, lag, quiet)

    async def open(self, commit_group: CommitGroup) -> None:
        if self._spans:
            await self._spans.open(commit_group)

    def handle(self, record: Record, in_flight: InFlight) -> None:
        if self._spans and record.topic in self._decoding.span_topics:
            self._spans.handle(record, in_flight)
            return
        if record.value is None:
            if not self._quiet:
                metrics.PASSED_OVER.labels(record.topic, "tombstone").inc()
            return
        try:
            job = self._decoding.job(record, record.value)
        except InputError as error:
            self._receiver.refuse(record, str(error), in_flight)
        except SchemaNeeded as needed:
            if (in_flight.commit_group, needed.id) not in self._fetching:
                self._fetching[in_flight.commit_group, needed.id] = in_flight.commit_group.spawn(
                    self._fetch(in_flight.commit_group, needed.id)
                )
            raise PausePartition from None
        else:
            self._receiver.accept(job, in_flight)

    def problem(self) -> str | None:
        return self._outage if self._fetching else None

    def wind_down(self, commit_group: CommitGroup) -> None:
        self.close(commit_group)

    def close(self, commit_group: CommitGroup) -> None:
        if self._spans:
            self._spans.close(commit_group)
        for key in [key for key in self._fetching if key[0] is commit_group]:
            self._fetching.pop(key).cancel()

    async def _fetch(self, commit_group: CommitGroup, id: SchemaId) -> None:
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
            pause = min(pause * 2, LONGEST_PAUSE_SECONDS)
        self._outage = None
        del self._fetching[commit_group, id]
        commit_group.resume()
