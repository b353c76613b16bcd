"""The `review` role. Its state, its verdicts and its offsets commit in one transaction."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator

from aiokafka.errors import KafkaError
from pydantic import ValidationError
from pydantic_core import from_json

from sidecar.errors import InputError
from sidecar.events import Escalation, Position, RetryWait, Review
from sidecar.events.wire import MAX_NAME, explain
from sidecar.ingest import cloudevents
from sidecar.kafka import topics
from sidecar.kafka.bus import BrokerError, describe
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.lane import Lane, Ticket, Worker
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Headers, Outgoing, Partition, Record
from sidecar.review import overflow
from sidecar.review.desk import MAX_REVIEW_BYTES, SWEEP, Desk, Unusable
from sidecar.review.lookup import Index
from sidecar.review.retries import Retries, Unanswered
from sidecar.review.superseding import REVIEW, escalated_instead
from sidecar.review.tally import Tally, weighable
from sidecar.review.view import Journal, View
from sidecar.service import review_metrics
from sidecar.service.outputs import Outputs
from sidecar.service.review_clocks import Clocks
from sidecar.service.runtime import Runtime
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log
from sidecar.telemetry.traceparent import TraceParent

_TICK_SECONDS = 1
_REFILL_SECONDS = 0.5


def role(runtime: Runtime) -> Consumer:
    bus, config = runtime.bus, runtime.config
    policies = (policy for chain in config.chains.values() for policy in (chain.on_fail, chain.on_uncertain))
    if any("retry" in policy for policy in policies):
        # Built before the start, so that a repair after an unanswered retry spends from the shared budgets.
        _ = runtime.engine
    own = (topics.VERDICTS, topics.ESCALATIONS, topics.REVIEWS, topics.RETRY_WAITS)
    names = sorted({*map(bus.name, own), *config.review.topics})
    return Consumer(bus, "review", names, Reviewing(runtime), "single")


class Reviewing(Worker):
    """Starts each term from the state topic, since the last one may have ended with changes uncommitted."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._term: Term | None = None
        self._view: View | None = None

    async def open(self, lane: Lane) -> None:
        bus = self._runtime.bus
        self._view = view = View()
        async with Reader(bus, [bus.name(topics.REVIEW_STATE)]) as reader:
            async for records in reader.until():
                for record in records:
                    view.apply((record.key or b"").decode(), record.value)
                view.checkpoint()
                await asyncio.sleep(0)
        self._term = Term(self._runtime, lane, view)
        self._ticking = lane.spawn(self._term.tick())

    def handle(self, record: Record, ticket: Ticket) -> None:
        if self._term and record.value is not None:
            self._term.handlers[record.topic](record)

    def checkpoint(self, lane: Lane) -> list[Outgoing]:
        return list(self._term.checkpoint()) if self._term else []

    def committed(self, lane: Lane) -> None:
        if self._term:
            review_metrics.count(self._term.committing)

    def wind_down(self, lane: Lane) -> None:
        self._ticking.cancel()

    def close(self, lane: Lane) -> None:
        if self._view:
            self._view.close()
        self._term = self._view = None
        review_metrics.clear()


class Term:
    """One spell as the active member."""

    def __init__(self, runtime: Runtime, lane: Lane, view: View) -> None:
        bus, settings = runtime.bus, runtime.config.review
        self._runtime, self._lane = runtime, lane
        self._state = bus.name(topics.REVIEW_STATE)
        self._outputs = Outputs(runtime.config, bus)
        self._journal = journal = Journal(view)
        self._desk = Desk(settings, journal, min(MAX_REVIEW_BYTES, bus.limit(self._state) // 3))
        self._retries = Retries(settings, journal)
        self._index = Index(settings.lookup, journal)
        self._tally = Tally(journal)
        self._resuming: set[str] = set()
        self.committing: Counter[str] = Counter()
        self.handlers: dict[str, Callable[[Record], None]] = {
            **dict.fromkeys(
                [bus.name(topics.ESCALATIONS), *settings.topics], self._or_bury(self._escalation)
            ),
            bus.name(topics.REVIEWS): self._or_bury(self._review),
            bus.name(topics.RETRY_WAITS): self._or_bury(self._retry_wait),
            bus.name(topics.VERDICTS): self._verdict,
        }

    def checkpoint(self) -> Iterator[Outgoing]:
        self._index.save()
        self._tally.save()
        outbox, self._desk.outbox = self._desk.outbox, []
        self.committing, self._desk.happened = self._desk.happened, Counter()
        for result in outbox:
            if isinstance(result, Unusable):
                metrics.DEAD_LETTERS.labels(result.source.topic).inc()
                yield self._outputs.dead_letter(result.source, result.value, result.reason)
            else:
                yield from self._outputs.following(
                    None, result.verdict, result.key, _headers(result.traceparent)
                )
        for key, value in self._journal.take().items():
            yield Outgoing(self._state, key.encode(), value)

    async def tick(self) -> None:
        """Does what no record causes. A broker that is away is waited for: a restart would rebuild the view."""
        gauges = review_metrics.Gauges(self._journal.view, self._runtime.config.review)
        async with Clocks(self._runtime, self._lane) as clocks:
            while True:
                try:
                    await clocks.read(retries_waiting=self._journal.view.counts["wait"] > 0)
                    await self._refill()
                except (BrokerError, KafkaError) as error:
                    log.warning("the review role's clocks stand still", error=describe(error))
                now, before = time.time(), self._journal.puts
                if clocks.lag is not None:
                    self._tally.lagging(clocks.lag, now)
                self._tally.prune(now)
                self._desk.sweep(now, clocks.heard.time)
                begun = self._resume_unanswered(clocks.verified.time)
                gauges.update(now)
                more = begun + self._journal.puts - before >= SWEEP
                await asyncio.sleep(0.05 if more else _TICK_SECONDS)

    def _verdict(self, record: Record) -> None:
        value = record.value or b""
        try:
            if record.headers:
                value = cloudevents.unwrap(value, record.headers)
            verdict = from_json(value, cache_strings="keys")
            if not self._index.add(verdict["event_id"], verdict["id"], record.partition, record.offset):
                return
            supersedes = verdict.get("supersedes")
            if supersedes and verdict.get("decided_by") == REVIEW:
                return
            self._tally.count(verdict, value)
            if supersedes:
                self._desk.replaced(str(supersedes), verdict["id"], time.time())
            elif verdict["attempt"] > 1:
                names = verdict.get("tenant"), verdict["agent"], verdict["event_id"]
                self._retries.ended(*names, int(verdict["attempt"]) - 1, time.time())
        except (InputError, ValueError, LookupError, TypeError, AttributeError, OverflowError):
            metrics.PASSED_OVER.labels(record.topic, "not_a_verdict").inc()

    def _escalation(self, record: Record) -> None:
        escalation, value = self._read_escalation(record)
        self._desk.escalated(escalation, value, _position(record), _traceparent(record), time.time())

    def _review(self, record: Record) -> None:
        review = Review.model_validate_json(cloudevents.unwrap(record.value or b"", record.headers))
        self._desk.reviewed(review, _position(record), time.time())

    def _retry_wait(self, record: Record) -> None:
        wait = RetryWait.model_validate_json(record.value or b"")
        self._retries.asked(wait, self._stored(wait), _traceparent(record))

    def _or_bury(self, handle: Callable[[Record], None]) -> Callable[[Record], None]:
        def guarded(record: Record) -> None:
            try:
                handle(record)
            except (ValidationError, InputError) as error:
                reason = explain(error) if isinstance(error, ValidationError) else str(error)
                self._desk.outbox.append(Unusable(_position(record), reason, record.value or b""))

        return guarded

    def _read_escalation(self, record: Record) -> tuple[Escalation, bytes]:
        escalation = Escalation.model_validate_json(record.value or b"")
        if max(len(escalation.verdict.id), len(escalation.queue)) > MAX_NAME:
            raise InputError(f"The verdict id or the queue is longer than {MAX_NAME} characters.")
        weighable(escalation.verdict)
        return escalation, self._stored(escalation)

    def _stored(self, item: Escalation | RetryWait) -> bytes:
        """A queue's own topic may take larger records than the state topic does."""
        limit = self._runtime.bus.limit(self._state)
        if len(value := item.to_bytes()) > limit:
            item.event = None
            if len(value := item.to_bytes()) > limit:
                raise InputError(f"The verdict is too large for {self._state}.")
        return value

    async def _refill(self) -> None:
        """Reads the overflow again, for as long as there is room."""
        stretches = overflow.stretches(self._journal.view) if self._desk.has_room() else []
        for stretch in stretches:
            partition, until = Partition(stretch.topic, stretch.partition), time.monotonic() + _REFILL_SECONDS
            if not self._desk.has_room():
                return
            async with Reader(self._runtime.bus, [stretch.topic], {partition: stretch.first}) as reader:
                if (await reader.offsets("earliest"))[partition] > stretch.first:
                    overflow.mark_cut(self._journal, stretch)
                async for records in reader.until({partition: stretch.last + 1}):
                    if not all(map(self._readmit, records)) or time.monotonic() > until:
                        break
                else:
                    self._pass(
                        Position(topic=stretch.topic, partition=stretch.partition, offset=stretch.last), 0
                    )

    def _readmit(self, record: Record) -> bool:
        try:
            escalation, value = self._read_escalation(record)
        except (ValidationError, InputError):
            # It became a dead letter when it was first read.
            admission = "known"
        else:
            admission = self._desk.readmit(escalation, value, _traceparent(record), time.time())
        if admission != "full":
            self._pass(_position(record), int(admission == "queued"))
        return admission != "full"

    def _pass(self, position: Position, queued: int) -> None:
        if lost := overflow.advance(self._journal, position, queued):
            self._desk.happened["overflow_expired"] += lost
            log.error("retention removed escalations that waited for room", topic=position.topic, count=lost)

    def _resume_unanswered(self, verified: float) -> int:
        before = len(self._resuming)
        for unanswered in self._retries.unanswered(verified, SWEEP):
            if unanswered.wait.verdict.id not in self._resuming and len(self._resuming) < SWEEP:
                self._resuming.add(unanswered.wait.verdict.id)
                self._lane.spawn(self._resume(unanswered))
        return len(self._resuming) - before

    async def _resume(self, unanswered: Unanswered) -> None:
        wait, old = unanswered.wait, unanswered.wait.verdict
        try:
            verdict = await self._runtime.engine.resume(wait.event, old)
        except Exception as error:
            # Starting again would meet the same wait, and no item would ever be settled.
            log.error("the step after an unanswered retry failed, so it goes to a person", exc_info=error)
            verdict = escalated_instead(old, time.time())
        self._resuming.discard(old.id)
        # The answer may have come while a repair was being made.
        if self._retries.ended(old.tenant, old.agent, old.event_id, old.attempt, time.time()):
            self._desk.happened["retry_timed_out"] += 1
            for record in self._outputs.following(
                wait.event, verdict, wait.key, _headers(unanswered.traceparent)
            ):
                self._lane.publish(record)


def _position(record: Record) -> Position:
    return Position(topic=record.topic, partition=record.partition, offset=record.offset)


def _traceparent(record: Record) -> str | None:
    trace = TraceParent.of(record.headers)
    return trace.header()[1].decode() if trace else None


def _headers(traceparent: str | None) -> Headers:
    return [("traceparent", traceparent.encode())] if traceparent else ()
