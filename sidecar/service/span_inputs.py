"""The `verify` role on a topic of spans: a record's offset waits while its traces are put together."""

import asyncio
import time
from typing import TYPE_CHECKING, NamedTuple

from prometheus_client import Counter

from sidecar.ingest.otlp.assembly import NO_CONTENT, NO_TEXT, Answer
from sidecar.ingest.otlp.waiting import Waiting
from sidecar.kafka.lane import Lane, Ticket
from sidecar.kafka.records import Record
from sidecar.service.runtime import Runtime
from sidecar.service.trace_memory import TraceMemory
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.service.inputs import Receiver

HURRIED = Counter(
    "sidecar_traces_hurried",
    "Answers verified before their wait was over, because the in-flight window had no room.",
    ["topic"],
    registry=metrics.REGISTRY,
)

_TICK_SECONDS = 0.1
_HINTS = {
    NO_CONTENT: (
        "Spans hold no messages, so there is nothing to verify. For OpenTelemetry's instrumentation, set "
        "OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental and "
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only; for OpenInference, unset OPENINFERENCE_HIDE_*."
    ),
    NO_TEXT: "Retrieval spans hold no text, so they are not sources. Add `content` to each document.",
    "hurried": "Answers are verified before their traces may be whole. Raise kafka.max_in_flight and its bytes.",
}


class _Held(NamedTuple):
    record: Record
    answers: list[Answer]
    ticket: Ticket


class SpanInputs:
    def __init__(self, runtime: Runtime, memory: TraceMemory, receiver: "Receiver") -> None:
        config = runtime.config
        self._runtime, self._memory, self._receiver = runtime, memory, receiver
        self._topics = {topic.name for topic in config.topics.input if topic.has_spans}
        # With the whole window waiting, the consumer could never read the spans that are waited for.
        self._waiting = Waiting[_Held](
            config.ingest.traces.wait_seconds,
            config.kafka.max_in_flight // 2,
            config.kafka.max_in_flight_bytes // 2,
        )
        self._timers: dict[Lane, asyncio.Task[None]] = {}
        self._hints = dict(_HINTS)

    async def open(self, lane: Lane) -> None:
        ours = {
            partition: window for partition, window in lane.windows.items() if partition.topic in self._topics
        }
        await asyncio.gather(
            *(
                self._memory.recall(partition, window.next_offset, window.finished_until)
                for partition, window in ours.items()
                if window.finished_until
            )
        )
        if ours:
            self._timers[lane] = lane.spawn(self._keep_time(lane))

    def handle(self, record: Record, ticket: Ticket) -> None:
        taken = self._memory.take(record)
        for reason, count in taken.passed_over.items():
            metrics.PASSED_OVER.labels(record.topic, reason).inc(count)
            self._hint(reason)
        self._waiting.saw(ticket.partition, min(record.timestamp / 1000, time.time()))
        if taken.answers or taken.has_sources:
            ticket.hold()
            self._waiting.add(ticket.partition, ticket.size, _Held(record, taken.answers, ticket))
        for held in self._waiting.due(ticket.partition):
            self._release(held)
        for held in self._waiting.overflow():
            if held.answers:
                HURRIED.labels(held.record.topic).inc(len(held.answers))
                self._hint("hurried")
            self._release(held)

    def close(self, lane: Lane) -> None:
        """What still waits stays uncommitted, for the next owner to put together."""
        if timer := self._timers.pop(lane, None):
            timer.cancel()
        for partition in lane.windows:
            self._waiting.drop(partition)

    async def _keep_time(self, lane: Lane) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            lag = self._runtime.consumers["verify"].lag()
            for partition, window in lane.windows.items():
                if lag.get(partition) == len(window):
                    self._waiting.idled(partition, _TICK_SECONDS)
                for held in self._waiting.due(partition):
                    self._release(held)

    def _release(self, held: _Held) -> None:
        try:
            for job in self._memory.jobs(held.record, held.answers):
                self._receiver.accept(job, held.ticket)
        except Exception as error:
            log.error("a span could not be verified", exc_info=error)
            reason = f"The sidecar failed on this record with {type(error).__name__}."
            self._receiver.refuse(held.record, reason, held.ticket)
        held.ticket.release()

    def _hint(self, reason: str) -> None:
        if hint := self._hints.pop(reason, None):
            log.warning(hint)
