"""The verify role's side of drift: it measures each event as it is read, and tells the monitor how far it has read."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any

import orjson

from sidecar.chain.context import Resources
from sidecar.chain.engine import Job, id_of
from sidecar.drift.measure import checks, conversation_of, measure, stream_name
from sidecar.drift.sampling import Pace, in_sample, mark_of
from sidecar.drift.settings import DriftSettings
from sidecar.events import AgentOutput, Position, Verdict
from sidecar.events.drift import Signals
from sidecar.events.wire import MAX_NAME
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight
from sidecar.kafka.records import Outgoing, Partition
from sidecar.kafka.topics import SIGNALS
from sidecar.service.verify.clocks import PartitionClock, tick
from sidecar.service.verify.embeddings import EmbeddingSampler, Outlet
from sidecar.telemetry.logs import log

Lag = Callable[[], Mapping[Partition, int]]
Batch = tuple[str, Partition, int]
"""The stream, the input partition and the halvings that the events of one record share."""
Row = tuple[Any, ...]
"""The items of a `Measured`. Building a model would cost as much as measuring the event."""

_LOST = "an event's drift signals were lost"
_TICK_SECONDS = 0.5
_IDLE_SECONDS = 10
_STALLED_SECONDS, _RECOVERY_SECONDS = 2, 5
_PROGRESS_EVERY = 2000
"""Events, so that the monitor holds few of them however fast they come."""


@dataclass(slots=True)
class _Reading:
    """What is still to be sent for one commit group."""

    clocks: dict[Partition, PartitionClock]
    outputs: int
    """The partitions of the signals topic."""
    rows: dict[Batch, list[Row]] = field(default_factory=dict)
    paces: defaultdict[Partition, Pace] = field(default_factory=lambda: defaultdict(Pace))
    unreported: int = 0
    busy_at: float = field(default_factory=time.monotonic)
    idle: bool = True
    """The monitor does not wait for these partitions."""


class SignalPublisher:
    """Turns events and verdicts into records for the `monitor` role. A fault here never costs a verdict."""

    def __init__(self, settings: DriftSettings, cluster: Cluster, resources: Resources) -> None:
        self._by, self._cluster, self._topic = list(settings.by), cluster, cluster.name(SIGNALS)
        self._sampler = EmbeddingSampler(settings, self._topic, resources) if settings.semantic else None
        self._reading: dict[CommitGroup, _Reading] = {}
        self._timer: asyncio.Task[None] | None = None

    async def open(self, commit_group: CommitGroup, lag: Lag) -> None:
        """`lag` gives the consumer's unfinished records, by partition."""
        clocks = {partition: PartitionClock() for partition in commit_group.partitions}
        self._reading[commit_group] = _Reading(clocks, await commit_group.writer.partitions(self._topic))
        self._report(commit_group)
        self._timer = self._timer or commit_group.spawn(self._keep_time(lag))
        if self._sampler:
            self._sampler.behind = True

    def wind_down(self) -> None:
        """All commit groups end together."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if self._sampler:
            self._sampler.behind = False

    def close(self, commit_group: CommitGroup) -> None:
        self.wind_down()
        self._reading.pop(commit_group, None)

    def read(self, job: Job, verdict: Verdict | None, in_flight: InFlight) -> None:
        """Call it in the order of reading. If there is no verdict yet, call `finished` when there is."""
        reading, partition, now = self._reading[in_flight.commit_group], in_flight.partition, time.time()
        written = reading.clocks[partition].stamp(in_flight.timestamp / 1000, now)
        if not _counts(job.event):
            return
        try:
            stream, id = self._stream(job), verdict.id if verdict else id_of(job)
            halvings = reading.paces[partition].halvings(stream, written)
            if not halvings or in_sample(mark_of(id), halvings):
                row = _row(job, id, verdict, in_flight.offset, written, now)
                reading.rows.setdefault((stream, partition, halvings), []).append(row)
            if self._sampler and self._sampler.wants(stream):
                about = self._about(job.event, stream, id, job.source)
                self._sampler.keep(about, job.event, in_flight.commit_group)
        except Exception as error:
            log.error(_LOST, exc_info=error)

    def gathered(self, commit_group: CommitGroup) -> list[Outgoing]:
        """A record for each stream and partition read since the last call. They must leave with the verdicts."""
        reading, records = self._reading[commit_group], list[Outgoing]()
        batches, reading.rows = reading.rows, {}
        for batch, rows in batches.items():
            records += self._encoded(batch, rows)
            reading.unreported += len(rows)
        if batches and (reading.idle or reading.unreported >= _PROGRESS_EVERY):
            records += self._progress(reading, idle=False)
        return records

    def finished(self, job: Job, verdict: Verdict | None) -> list[Outgoing]:
        """For an event that was `read` without its verdict. With None it has become a dead letter."""
        if not _counts(job.event):
            return []
        try:
            id, found = (verdict.id, checks(verdict)) if verdict else (id_of(job), {})
            record = self._about(job.event, self._stream(job), id, job.source)
            record.kind, record.basis, record.checks = "checks", _basis(job), found
            return [Outgoing(self._topic, record.stream.encode(), record.to_bytes())]
        except Exception as error:
            log.error(_LOST, exc_info=error)
            return []

    def __call__(self, event: AgentOutput, verdict: Verdict, outlet: Outlet) -> Outgoing | None:
        """For an event that came by no partition. Its embeddings, if it is sampled, follow through `outlet`."""
        if not _counts(event):
            return None
        record = self._about(event, stream_name(self._by, event, verdict.chain), verdict.id, verdict.source)
        record.values, record.labels = measure(event)
        record.basis, record.checks = _named(verdict.chain, verdict.chain_version), checks(verdict)
        if self._sampler and self._sampler.wants(record.stream):
            self._sampler.keep(record, event, outlet)
        return Outgoing(self._topic, record.stream.encode(), record.to_bytes())

    def _stream(self, job: Job) -> str:
        return stream_name(self._by, job.event, job.run.chain.name if job.run else None)

    def _about(self, event: AgentOutput, stream: str, id: str, source: Position | None) -> Signals:
        now = time.time()
        return Signals.of_valid(
            {
                "stream": stream,
                "id": id,
                "by": self._by,
                "event_id": (event.id or "")[:MAX_NAME],
                "source": source,
                "time": _time_of(event, now, now),
                "verdict_time": int(now),
                "conversation": conversation_of(event),
            }
        )

    def _encoded(self, batch: Batch, rows: list[Row]) -> Iterator[Outgoing]:
        stream, partition, halvings = batch
        fields = {
            "schema_version": 1,
            "kind": "events",
            "stream": stream,
            "by": self._by,
            "source": {"topic": partition[0], "partition": partition[1], "offset": rows[0][2]},
            "verdict_time": int(time.time()),
            "halvings": halvings,
            "events": rows,
        }
        record = Outgoing(self._topic, stream.encode(), orjson.dumps(fields))
        if record.size() <= self._cluster.limit(self._topic):
            yield record
        elif len(rows) > 1:
            yield from self._encoded(batch, rows[: len(rows) // 2])
            yield from self._encoded(batch, rows[len(rows) // 2 :])

    def _progress(self, reading: _Reading, idle: bool) -> list[Outgoing]:
        """To every partition of the signals topic, and after the events that it vouches for."""
        read = {f"{t}/{p}": None if idle else clock.time for (t, p), clock in reading.clocks.items()}
        fields = {"schema_version": 1, "kind": "progress", "read": read, "opened": reading.idle}
        reading.idle, reading.unreported, value = idle, 0, orjson.dumps(fields)
        return [Outgoing(self._topic, None, value, partition=each) for each in range(reading.outputs)]

    def _report(self, commit_group: CommitGroup) -> None:
        """An idle service says so once, and then writes nothing."""
        reading, records = self._reading[commit_group], self.gathered(commit_group)
        idle = not records and time.monotonic() - reading.busy_at > _IDLE_SECONDS
        if not (idle and reading.idle):
            for record in records + self._progress(reading, idle):
                commit_group.publish(record)

    async def _keep_time(self, lag: Lag) -> None:
        stalled_at = -inf
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            for commit_group, reading in list(self._reading.items()):
                reading.outputs = await commit_group.writer.partitions(self._topic)
                if time.monotonic() - (commit_group.sending_since or inf) > _STALLED_SECONDS:
                    stalled_at = time.monotonic()
            # While the broker is away every partition looks quiet, and producers keep what they have stamped.
            self._tick({} if time.monotonic() - stalled_at < _RECOVERY_SECONDS else lag())

    def _tick(self, unfinished: Mapping[Partition, int]) -> None:
        """A partition that is not in `unfinished` may have any number of unread records."""
        behind = False
        for commit_group, reading in self._reading.items():
            for partition, clock in reading.clocks.items():
                if unfinished.get(partition, inf) > len(commit_group.windows[partition]):
                    clock.busy = behind = True
                if clock.busy:
                    reading.busy_at = time.monotonic()
        tick([clock for each in self._reading.values() for clock in each.clocks.values()], time.time())
        for commit_group in self._reading:
            self._report(commit_group)
        if self._sampler:
            self._sampler.behind = behind


def _counts(event: AgentOutput) -> bool:
    """A retry answers the chain's feedback, so it would follow the chain's changes and not the agent's."""
    return event.attempt <= 1 and not event.incomplete


def _row(job: Job, id: str, verdict: Verdict | None, offset: int, written: float, now: float) -> Row:
    event = job.event
    return (
        id,
        (event.id or "")[:MAX_NAME],
        offset,
        written,
        _time_of(event, written or now, now),
        conversation_of(event),
        *measure(event),
        _basis(job),
        checks(verdict) if verdict else None,
    )


def _time_of(event: AgentOutput, written: float, now: float) -> float:
    """One producer with a clock set to next year must not stop the stream's clock until then."""
    return max(min(event.time.timestamp() if event.time else written, now), 0)


def _basis(job: Job) -> str:
    return _named(job.run.chain.name, job.run.chain.version) if job.run else ""


def _named(chain: str | None, version: str | None) -> str:
    return f"{chain}@{version}"[-MAX_NAME:]
