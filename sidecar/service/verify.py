"""The `verify` role."""

import asyncio
import time

from sidecar.chain.engine import LARGE_BYTES, Job
from sidecar.events import Position, Verdict
from sidecar.kafka.consumer import Consumer, Mode
from sidecar.kafka.lane import Lane, NotNow, Ticket, Worker
from sidecar.kafka.records import Outgoing, Record
from sidecar.review.sample import Sampler
from sidecar.service.inputs import Inputs
from sidecar.service.outputs import Outputs
from sidecar.service.runtime import Runtime
from sidecar.service.turns import Turn, Turns
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log


def role(runtime: Runtime) -> Consumer:
    config = runtime.config
    mode: Mode = "per_partition" if config.kafka.delivery == "exactly_once" else "at_least_once"
    names = [topic.name for topic in config.topics.input]
    return Consumer(runtime.bus, "verify", names, Verifying(runtime), mode)


class Verifying(Worker):
    def __init__(self, runtime: Runtime) -> None:
        config = runtime.config
        self._runtime = runtime
        self._engine = runtime.engine
        self._inputs = Inputs(runtime, self)
        self._outputs = Outputs(config, runtime.bus)
        self._sampler = Sampler(config.review.review_sample) if config.review.review_sample else None
        self._tap = runtime.tap
        self._turns: dict[Lane, Turns] = {}
        self._waiting: dict[asyncio.Task[None], tuple[Lane, Job]] = {}

    async def open(self, lane: Lane) -> None:
        self._turns[lane] = Turns(4 * self._runtime.config.kafka.max_in_flight)
        await self._inputs.open(lane)

    def problem(self) -> str | None:
        return self._inputs.problem() or self._runtime.resources.judges.problem()

    def handle(self, record: Record, ticket: Ticket) -> None:
        try:
            self._inputs.handle(record, ticket)
        except NotNow:
            raise
        except Exception as error:
            self.refuse(record, _fault(error), ticket)

    def accept(self, job: Job, ticket: Ticket) -> None:
        if self._engine.begin(job) and job.size <= LARGE_BYTES:
            verdict = self._engine.now(job)
            self._publish(verdict, self._outputs.of(job, verdict, self._drawn(verdict)), ticket)
            if self._tap and (signals := self._signals(job, verdict, ticket.lane)):
                ticket.publish(signals)
            return
        task = ticket.spawn(self._finish(job, ticket, self._turns[ticket.lane].take()))
        self._waiting[task] = ticket.lane, job
        task.add_done_callback(self._waiting.pop)

    def refuse(self, record: Record, reason: str, ticket: Ticket) -> None:
        source = Position(topic=record.topic, partition=record.partition, offset=record.offset)
        self._bury(source, record.value or b"", reason, ticket)

    def wind_down(self, lane: Lane) -> None:
        """Events that only wait for a judge go to the next owner at once. Those that have paid may finish."""
        self._inputs.wind_down(lane)
        for signals in self._turns[lane].give_up():
            lane.publish(signals)
        for task, (its_lane, job) in self._waiting.items():
            if its_lane is lane and job.run and job.run.chain.spends and not job.run.has_spent:
                task.cancel()

    def close(self, lane: Lane) -> None:
        self._inputs.close(lane)
        self._turns.pop(lane, None)

    async def _finish(self, job: Job, ticket: Ticket, turn: Turn) -> None:
        signals, turns = None, self._turns[ticket.lane]
        try:
            verdict = await self._engine.finish(job)
            drawn = self._drawn(verdict)
            if job.size > LARGE_BYTES:
                records = await asyncio.to_thread(self._outputs.of, job, verdict, drawn)
            else:
                records = self._outputs.of(job, verdict, drawn)
        except Exception as error:
            topic, partition = ticket.partition
            source = job.source or Position(topic=topic, partition=partition, offset=ticket.offset)
            self._bury(source, b"", _fault(error), ticket)
        else:
            self._publish(verdict, records, ticket)
            signals = self._signals(job, verdict, ticket.lane)
        for record in turns.end(turn, signals):
            ticket.publish(record)

    def _bury(self, source: Position, value: bytes, reason: str, ticket: Ticket) -> None:
        metrics.DEAD_LETTERS.labels(source.topic).inc()
        ticket.publish(self._outputs.dead_letter(source, value, reason))

    def _drawn(self, verdict: Verdict) -> float | None:
        if self._sampler is None:
            return None
        return self._sampler.draw(verdict.id, time.time(), self._runtime.consumers["verify"].share)

    def _publish(self, verdict: Verdict, records: list[Outgoing], ticket: Ticket) -> None:
        for record in records:
            ticket.publish(record)
        metrics.VERDICTS.count(verdict)

    def _signals(self, job: Job, verdict: Verdict, lane: Lane) -> Outgoing | None:
        try:
            return self._tap(job.event, verdict, lane) if self._tap else None
        except Exception as error:
            log.error("an event's drift signals were lost", exc_info=error)
            return None


def _fault(error: Exception) -> str:
    """A fault of ours must not stop the partition either."""
    log.error("an event could not be verified", exc_info=error)
    return f"The sidecar failed on this record with {type(error).__name__}."
