"""The `verify` role on a topic of spans: a record's offset waits while its traces are put together."""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from prometheus_client import Counter

from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.ingest.otlp.assembly import NO_TEXT, Answer
from sidecar.ingest.otlp.hints import Hints, Instrumentation
from sidecar.ingest.otlp.waiting import Waiting
from sidecar.kafka.commit_group import CommitGroup, InFlight
from sidecar.kafka.records import Partition, Record
from sidecar.service.decoding.trace_memory import TraceMemory
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.service.verify.inputs import Receiver

HURRIED = Counter(
    "sidecar_traces_hurried",
    "Answers verified before their wait was over, because there was no room for more to wait.",
    ["topic"],
    registry=metrics.REGISTRY,
)

_TICK_SECONDS = 0.1
_MAX_WAITING = 50_000
_HINTS = {
    NO_TEXT: "Retrieval spans hold no text, so they are not sources. Add `content` to each document.",
    "hurried": "Answers are verified before their traces may be whole. Raise ingest.traces.max_bytes, or add replicas.",
}


class _Held(NamedTuple):
    record: Record | None
    answers: list[Answer]
    silent: list[Instrumentation]
    in_flight: InFlight


class SpanInputs:
    """Holds each record of spans until the rest of its traces has had time to come, and then makes its jobs."""

    def __init__(
        self,
        config: Config,
        memory: TraceMemory,
        receiver: "Receiver",
        lag: Callable[[], Mapping[Partition, int]],
        quiet: bool = False,
    ) -> None:
        self._quiet = quiet
        self._lag, self._memory, self._receiver = lag, memory, receiver
        self._topics = {topic.name for topic in config.topics.input if topic.has_spans}
        traces = config.ingest.traces
        self._waiting = Waiting[_Held](traces.wait_seconds, _MAX_WAITING, traces.max_bytes)
        self._timers: dict[CommitGroup, asyncio.Task[None]] = {}
        self._hints = dict(_HINTS)
        self._capture = Hints()

    async def open(self, commit_group: CommitGroup) -> None:
        ours = {
            partition: window
            for partition, window in commit_group.windows.items()
            if partition.topic in self._topics
        }
        await asyncio.gather(
            *(
                self._memory.recall(partition, window.next_offset, window.finished_until)
                for partition, window in ours.items()
                if window.finished_until
            )
        )
        if ours:
            self._timers[commit_group] = commit_group.spawn(self._keep_time(commit_group))

    def handle(self, record: Record, in_flight: InFlight) -> None:
        """Every record waits, in order. Gaps between finished offsets could outgrow a commit's metadata."""
        answers, silent = self._take(record, in_flight)
        in_flight.hold()
        # Counted in the window, waiting records would stop the consumer from reading what they wait for.
        in_flight.park()
        self._waiting.saw(in_flight.partition, min(record.timestamp / 1000, time.time()))
        held = _Held(record if answers else None, answers, silent, in_flight)
        self._waiting.add(in_flight.partition, in_flight.size if answers else 0, held)
        for held in self._waiting.due(in_flight.partition):
            self._release(held)
        for held in self._waiting.overflow():
            if held.answers and not self._quiet:
                HURRIED.labels(held.in_flight.partition.topic).inc(len(held.answers))
                self._hint("hurried")
            self._release(held)

    def close(self, commit_group: CommitGroup) -> None:
        """What still waits stays uncommitted, for the next owner to put together."""
        if timer := self._timers.pop(commit_group, None):
            timer.cancel()
        for partition in commit_group.windows:
            self._waiting.drop(partition)

    async def _keep_time(self, commit_group: CommitGroup) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            lag = self._lag()
            for partition, window in commit_group.windows.items():
                if lag.get(partition) == len(window):
                    self._waiting.idled(partition, _TICK_SECONDS)
                for held in self._waiting.due(partition):
                    self._release(held)

    def _take(self, record: Record, in_flight: InFlight) -> tuple[list[Answer], list[Instrumentation]]:
        try:
            answers, passed_over, captured = self._memory.take(record)
        except InputError as error:
            self._receiver.refuse(record, str(error), in_flight)
            in_flight.flush()
            return [], []
        for reason, count in (passed_over if record.value is not None else {"tombstone": 1}).items():
            self._passed_over(record.topic, reason, count)
        return answers, [] if self._quiet else self._capture.saw(captured)

    def _passed_over(self, topic: str, reason: str, count: int = 1) -> None:
        if not self._quiet:
            metrics.PASSED_OVER.labels(topic, reason).inc(count)
            self._hint(reason)

    def _release(self, held: _Held) -> None:
        record, answers, silent, in_flight = held
        for hint in self._capture.due(silent):
            log.warning(hint)
        in_flight.unpark()
        if record:
            try:
                for job in self._memory.jobs(record, answers, self._passed_over):
                    self._receiver.accept(job, in_flight)
            except Exception as error:
                log.error("a span could not be verified", exc_info=error)
                self._receiver.refuse(
                    record, f"The sidecar failed on a span with {type(error).__name__}.", in_flight
                )
        in_flight.release()

    def _hint(self, reason: str) -> None:
        if hint := self._hints.pop(reason, None):
            log.warning(hint)
