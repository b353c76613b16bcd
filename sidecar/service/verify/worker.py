"""The `verify` role."""

import asyncio
import time
from functools import partial
from typing import TYPE_CHECKING

from sidecar.chain.engine import Engine, Job
from sidecar.chain.run import Run
from sidecar.chain.screening import Screening, go_without, screen
from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.event_loop import LARGE_BYTES, by_size
from sidecar.events import Position, Verdict
from sidecar.judge.gateway import Gateway
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition, Worker
from sidecar.kafka.consumer import Consumer, Mode
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.kafka.window import Window
from sidecar.review.sample import Sampler
from sidecar.service.publishing import Outputs
from sidecar.service.verify.backlog import Backlog, Waiting
from sidecar.service.verify.fair_queue import queue_of
from sidecar.service.verify.inputs import Inputs
from sidecar.service.verify.quick import Batch, QuickEvents
from sidecar.service.verify.rereading import Rereading
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.service.verify.signals import SignalPublisher

# How long a rule's finding waits for a healthy judge that comes before the rule in its chain.
_FINDING_WAITS_SECONDS = 10

_Checked = tuple[Job, Verdict, InFlight]


class Verifying(Worker):
    """Gives each input record a verdict or a dead letter. It makes its own consumer, whose lag and share it reads.

    Quick stages run as a record is read. An event that they do not settle goes to the `Backlog`.
    """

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
        self._engine, self._judges, self._settings = engine, judges, config.kafka
        self._inputs = Inputs(config, cluster, self, self.consumer.lag)
        self._backlog = Backlog(config.kafka, engine.chains, self._in_its_turn)
        self._quick = QuickEvents(self._finish_quick)
        self._rereading = Rereading(config, cluster, names, self.consumer.removals)
        self._outputs = Outputs(config, cluster)
        self._sampler = Sampler(config.review.review_sample) if config.review.review_sample else None
        self._signals = signals
        self._told_of_history = False

    async def open(self, commit_group: CommitGroup) -> None:
        if self._signals:
            await self._signals.open(commit_group, self._lag_once_measured)
        await self._inputs.open(commit_group)
        self._backlog.open(commit_group)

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
        metrics.count_unknown_parts(job.event)
        quick = self._begin(job, in_flight.window, in_flight.offset, in_flight.timestamp)
        if quick and job.size <= LARGE_BYTES:
            self._quick.add(job, in_flight)
            return
        if self._signals:
            # Signals are taken in the order of reading.
            self._quick.flush()
            self._signals.read(job, None, in_flight)
        if job.run is None or job.run.chain.quick:
            in_flight.spawn(self._at_once(job, in_flight))
        elif job.run.off_loop:
            in_flight.spawn(self._route_large(job, job.run, in_flight))
        else:
            self._route(job, job.run, screen(job.run), in_flight)

    def refuse(self, record: Record, reason: str, in_flight: InFlight) -> None:
        in_flight.publish(self._dead_letter(_position(record), record.value or b"", reason))

    def gathered(self, commit_group: CommitGroup) -> list[Outgoing]:
        return self._signals.gathered(commit_group) if self._signals else []

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._inputs.wind_down(commit_group)
        self._quick.flush()
        self._backlog.wind_down()
        if self._signals:
            self._signals.wind_down()

    def close(self, commit_group: CommitGroup) -> None:
        self._inputs.close(commit_group)
        self._quick.flush()
        self._backlog.close()
        self._rereading.close()
        if self._signals:
            self._signals.close(commit_group)

    def drawn(self, verdict: Verdict) -> float | None:
        """The chance that it had, if it is drawn for `review_sample`. The gate draws here too."""
        if self._sampler is None:
            return None
        return self._sampler.draw(verdict.id, time.time(), self.consumer.share or 1)

    def _lag_once_measured(self) -> dict[Partition, int]:
        """A partition with nothing unread counts as quiet, so no event of it may still wait in a batch."""
        self._quick.flush()
        return self.consumer.lag()

    def _begin(self, job: Job, window: Window, offset: int, timestamp: int) -> bool:
        quick = self._engine.begin(job)
        if window.history and job.run and window.is_history(offset, timestamp):
            job.run.history, job.run.unpaid = True, not self._settings.judge_history
            if job.run.unpaid and job.run.chain.spends and not self._told_of_history:
                self._told_of_history = True
                log.warning(
                    "Events from over a day before the first start get only the free stages. "
                    "To have them judged, run `sidecar replay --unverified`, or set kafka.judge_history."
                )
        return quick

    def _finish_quick(self, batch: Batch) -> None:
        checked, published = list[_Checked](), list[_Checked]()
        for job, in_flight in batch:
            try:
                checked.append((job, self._engine.now(job), in_flight))
            except Exception as error:
                in_flight.publish(self._dead_letter(job.source, b"", _fault(error)))
        for job, verdict, in_flight in checked:
            try:
                for record in self._outputs.of(job, verdict, self.drawn(verdict)):
                    in_flight.publish(record)
                published.append((job, verdict, in_flight))
            except Exception as error:
                in_flight.publish(self._dead_letter(job.source, b"", _fault(error)))
        for _, verdict, _ in published:
            metrics.VERDICTS.count(verdict)
        if self._signals:
            for each in published:
                self._signals.read(*each)

    def _route(self, job: Job, run: Run, screening: Screening, in_flight: InFlight) -> None:
        queue = queue_of(run.chain.name, job.event.tenant, screening.repairs)
        if screening.finding_waits:
            if self._backlog.has_room(queue):
                _hurry(run)
            else:
                screening = go_without(run, screening)
        if screening.slow or screening.repairs:
            self._backlog.add(job, in_flight, queue)
        else:
            in_flight.spawn(self._at_once(job, in_flight))

    async def _route_large(self, job: Job, run: Run, in_flight: InFlight) -> None:
        try:
            screening = await asyncio.to_thread(screen, run)
        except Exception as error:
            for record in self._failed(job, error):
                in_flight.publish(record)
        else:
            self._route(job, run, screening, in_flight)

    async def _at_once(self, job: Job, in_flight: InFlight) -> None:
        for record in await self._finish(job):
            in_flight.publish(record)

    async def _in_its_turn(self, waiting: Waiting) -> list[Outgoing]:
        instead = [] if waiting.job else await self._read_again(waiting)
        return await self._finish(waiting.job) if waiting.job else instead

    async def _read_again(self, waiting: Waiting) -> list[Outgoing]:
        """Gives it its job, or returns what to publish in place of a verdict. The record is not kept."""
        if record := await self._rereading.record(waiting.origin, waiting.place):
            try:
                if job := await self._rereading.job(record, waiting.place):
                    self._begin(job, waiting.origin.window, record.offset, record.timestamp)
                    if job.run and (await by_size(job.size, partial(screen, job.run))).finding_waits:
                        _hurry(job.run)
                    waiting.job = job
            except BrokerError:
                raise
            except Exception as error:
                reason = str(error) if isinstance(error, InputError) else _fault(error)
                return [self._dead_letter(_position(record), record.value or b"", reason)]
        return []

    async def _finish(self, job: Job) -> list[Outgoing]:
        try:
            verdict = await self._engine.finish(job)
            drawn = self.drawn(verdict)
            records = await by_size(job.size, lambda: self._outputs.of(job, verdict, drawn))
        except Exception as error:
            return self._failed(job, error)
        metrics.VERDICTS.count(verdict)
        return records + self._checks(job, verdict)

    def _dead_letter(self, source: Position | None, value: bytes, reason: str) -> Outgoing:
        assert source, "every job of this role comes from a record"
        metrics.DEAD_LETTERS.labels(source.topic).inc()
        return self._outputs.dead_letter(source, value, reason)

    def _failed(self, job: Job, error: Exception) -> list[Outgoing]:
        return [self._dead_letter(job.source, b"", _fault(error)), *self._checks(job, None)]

    def _checks(self, job: Job, verdict: Verdict | None) -> list[Outgoing]:
        return self._signals.finished(job, verdict) if self._signals else []


def _hurry(run: Run) -> None:
    run.until = asyncio.get_running_loop().time() + _FINDING_WAITS_SECONDS


def _position(record: Record) -> Position:
    return Position(topic=record.topic, partition=record.partition, offset=record.offset)


def _fault(error: Exception) -> str:
    """A fault of ours must not stop the partition either."""
    log.error("an event could not be verified", exc_info=error)
    return f"The sidecar failed on this record with {type(error).__name__}."
