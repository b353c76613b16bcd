"""The `verify` role."""

import asyncio
import time
from typing import TYPE_CHECKING

from sidecar.chain.engine import Engine, Job
from sidecar.config import Config
from sidecar.event_loop import LARGE_BYTES, by_size
from sidecar.events import Position, Verdict
from sidecar.judge.gateway import Gateway
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition, Worker
from sidecar.kafka.consumer import Consumer, Mode
from sidecar.kafka.records import Outgoing, Record
from sidecar.review.sample import Sampler
from sidecar.service.publishing import Outputs
from sidecar.service.verify.inputs import Inputs
from sidecar.service.verify.reorder import ReorderBuffer, Slot
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.service.verify.signals import SignalPublisher


class Verifying(Worker):
    """Gives each input record a verdict or a dead letter. It makes its own consumer, whose lag and share it reads."""

    def __init__(
        self,
        config: Config,
        cluster: Cluster,
        engine: Engine,
        judges: Gateway,
        signals: "SignalPublisher | None",
    ) -> None:
        mode: Mode = "per_partition" if config.kafka.delivery == "exactly_once" else "at_least_once"
        names = [topic.name for topic in config.topics.input]
        self.consumer = Consumer(cluster, "verify", names, self, mode)
        self._engine, self._judges = engine, judges
        self._max_in_flight = config.kafka.max_in_flight
        self._inputs = Inputs(config, cluster, self, self.consumer.lag)
        self._outputs = Outputs(config, cluster)
        self._sampler = Sampler(config.review.review_sample) if config.review.review_sample else None
        self._signal_publisher = signals
        self._buffers: dict[CommitGroup, ReorderBuffer] = {}
        self._waiting: dict[asyncio.Task[None], tuple[CommitGroup, Job]] = {}

    async def open(self, commit_group: CommitGroup) -> None:
        self._buffers[commit_group] = ReorderBuffer(4 * self._max_in_flight)
        await self._inputs.open(commit_group)

    def problem(self) -> str | None:
        return self._inputs.problem() or self._judges.problem()

    def handle(self, record: Record, in_flight: InFlight) -> None:
        try:
            self._inputs.handle(record, in_flight)
        except PausePartition:
            raise
        except Exception as error:
            self.refuse(record, _fault(error), in_flight)

    def accept(self, job: Job, in_flight: InFlight) -> None:
        if self._engine.begin(job) and job.size <= LARGE_BYTES:
            verdict = self._engine.now(job)
            self._publish(verdict, self._outputs.of(job, verdict, self.drawn(verdict)), in_flight)
            if self._signal_publisher and (signals := self._signals(job, verdict, in_flight.commit_group)):
                in_flight.publish(signals)
            return
        task = in_flight.spawn(self._finish(job, in_flight, self._buffers[in_flight.commit_group].take()))
        self._waiting[task] = in_flight.commit_group, job
        task.add_done_callback(self._waiting.pop)

    def refuse(self, record: Record, reason: str, in_flight: InFlight) -> None:
        source = Position(topic=record.topic, partition=record.partition, offset=record.offset)
        self._bury(source, record.value or b"", reason, in_flight)

    def wind_down(self, commit_group: CommitGroup) -> None:
        """Events that only wait for a judge go to the next owner at once. Those that have paid may finish."""
        self._inputs.wind_down(commit_group)
        for signals in self._buffers[commit_group].give_up():
            commit_group.publish(signals)
        for task, (its_group, job) in self._waiting.items():
            if its_group is commit_group and job.run and job.run.chain.spends and not job.run.has_spent:
                task.cancel()

    def close(self, commit_group: CommitGroup) -> None:
        self._inputs.close(commit_group)
        self._buffers.pop(commit_group, None)

    async def _finish(self, job: Job, in_flight: InFlight, slot: Slot) -> None:
        signals, buffer = None, self._buffers[in_flight.commit_group]
        try:
            verdict = await self._engine.finish(job)
            drawn = self.drawn(verdict)
            records = await by_size(job.size, lambda: self._outputs.of(job, verdict, drawn))
        except Exception as error:
            topic, partition = in_flight.partition
            source = job.source or Position(topic=topic, partition=partition, offset=in_flight.offset)
            self._bury(source, b"", _fault(error), in_flight)
        else:
            self._publish(verdict, records, in_flight)
            signals = self._signals(job, verdict, in_flight.commit_group)
        for record in buffer.end(slot, signals):
            in_flight.publish(record)

    def _bury(self, source: Position, value: bytes, reason: str, in_flight: InFlight) -> None:
        metrics.DEAD_LETTERS.labels(source.topic).inc()
        in_flight.publish(self._outputs.dead_letter(source, value, reason))

    def drawn(self, verdict: Verdict) -> float | None:
        """The chance that it had, if it is drawn for `review_sample`. The gate draws here too."""
        if self._sampler is None:
            return None
        return self._sampler.draw(verdict.id, time.time(), self.consumer.share or 1)

    def _publish(self, verdict: Verdict, records: list[Outgoing], in_flight: InFlight) -> None:
        for record in records:
            in_flight.publish(record)
        metrics.VERDICTS.count(verdict)

    def _signals(self, job: Job, verdict: Verdict, commit_group: CommitGroup) -> Outgoing | None:
        try:
            return (
                self._signal_publisher(job.event, verdict, commit_group) if self._signal_publisher else None
            )
        except Exception as error:
            log.error("an event's drift signals were lost", exc_info=error)
            return None


def _fault(error: Exception) -> str:
    """A fault of ours must not stop the partition either."""
    log.error("an event could not be verified", exc_info=error)
    return f"The sidecar failed on this record with {type(error).__name__}."
