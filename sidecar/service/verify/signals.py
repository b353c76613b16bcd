"""The verify role's side of drift: signals for every event, and embeddings for as many as the allowance covers."""

import asyncio
import time
from collections import deque
from typing import TYPE_CHECKING, NamedTuple, Protocol

import orjson
from prometheus_client import Counter, Gauge

from sidecar import exiting
from sidecar.chain.context import Resources
from sidecar.drift.measure import checks, conversation_of, measure, sides, stream_name
from sidecar.drift.settings import DriftSettings
from sidecar.errors import SidecarError
from sidecar.events import AgentOutput, Verdict
from sidecar.events.drift import Signals
from sidecar.events.wire import MAX_NAME
from sidecar.kafka.records import Outgoing
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY, Labels

if TYPE_CHECKING:
    from sidecar.models.embedder import Embedder
    from sidecar.models.network import Floats

EMBEDDED = Counter("sidecar_drift_embedded", "Events sampled and embedded for drift.", registry=REGISTRY)
EMBEDDER_UP = Gauge("sidecar_drift_embedder_up", "1 once the model for drift is loaded.", registry=REGISTRY)

_MOST_WAITING = 1024
_FEWEST_PER_STREAM = 4
_BURST_SECONDS = 30
_RELOAD_SECONDS = 600


class Outlet(Protocol):
    """Where a record goes that is ready only after its event is finished, such as a `CommitGroup`."""

    def publish(self, record: Outgoing) -> None: ...


class SignalPublisher:
    """Measures an event and its verdict, as a record for the `monitor` role."""

    def __init__(self, settings: DriftSettings, topic: str, resources: Resources) -> None:
        self._by, self._topic = settings.by, topic
        self._sampler = _Sampler(settings, topic, resources) if settings.semantic else None

    def __call__(self, event: AgentOutput, verdict: Verdict, outlet: Outlet) -> Outgoing | None:
        """The event's signals. Its embeddings, if it is sampled, follow later through `outlet`."""
        # A retry answers the chain's feedback, so it would follow the chain's changes and not the agent's.
        if event.attempt > 1 or event.incomplete or verdict.supersedes:
            return None
        values, labels = measure(event)
        stream, source, now = (
            stream_name(self._by, event, verdict.chain),
            verdict.source,
            verdict.time.timestamp(),
        )
        # The fields of `Signals`. Building the model would cost as much as measuring the event.
        record = orjson.dumps(
            {
                "schema_version": 1,
                "stream": stream,
                "id": verdict.id,
                "event_id": verdict.event_id[:MAX_NAME],
                "source": source and vars(source),
                # One producer with a clock set to next year must not stop the stream's clock until then.
                "time": max(min(event.time.timestamp(), now), 0) if event.time else now,
                "verdict_time": int(now),
                "conversation": conversation_of(event),
                "values": values,
                "labels": labels,
                "basis": f"{verdict.chain}@{verdict.chain_version}"[-MAX_NAME:],
                "checks": checks(verdict),
            }
        )
        if self._sampler:
            self._sampler.offer(stream, record, event, outlet)
        return Outgoing(self._topic, stream.encode(), record)


class _Waiting(NamedTuple):
    signals: bytes
    texts: dict[str, str]
    outlet: Outlet


class _Sampler:
    """Streams take turns, so a busy one cannot starve the rest. No record is held: a crash only thins the sample."""

    def __init__(self, settings: DriftSettings, topic: str, resources: Resources) -> None:
        self._resources, self._topic, self._share = resources, topic, settings.embedding_cpu
        self._streams = Labels(settings.max_semantic_streams)
        self._waiting: dict[str, deque[_Waiting]] = {}
        self._task: asyncio.Task[None] | None = None
        self._embedder: Embedder | None = None
        self._paid_until = time.monotonic()

    def offer(self, stream: str, signals: bytes, event: AgentOutput, outlet: Outlet) -> None:
        if not self._streams.admits(stream) or not (texts := sides(event)):
            return
        queue = self._waiting.setdefault(stream, deque())
        queue.append(_Waiting(signals, texts, outlet))
        while len(queue) > max(_MOST_WAITING // len(self._waiting), _FEWEST_PER_STREAM):
            queue.popleft()
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())

    async def _work(self) -> None:
        if self._embedder is None:
            exiting.start_unawaited(self._load, "sidecar-drift-model")
        while self._embedder is None:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        while self._waiting:
            queue = self._waiting.pop(name := next(iter(self._waiting)))
            waiting = queue.popleft()
            if queue:
                self._waiting[name] = queue
            began = time.monotonic()
            try:
                await self._embed(waiting, self._embedder)
            except Exception as error:
                log.error("an event could not be embedded for drift", exc_info=error)
            # Wall time, which is never less than the CPU time of the one thread that ran it.
            now = time.monotonic()
            self._paid_until = max(self._paid_until, began - _BURST_SECONDS) + (now - began) / self._share
            await asyncio.sleep(self._paid_until - now)

    async def _embed(self, waiting: _Waiting, embedder: "Embedder") -> None:
        from sidecar.drift.meaning import for_embedding, meaning_record

        def embedded() -> dict[str, "Floats"]:
            """Past the cache: these texts seldom come again, and would push out the sources that do."""
            return {side: embedder.compute([for_embedding(text)])[0] for side, text in waiting.texts.items()}

        vectors = await asyncio.to_thread(embedded)
        record = meaning_record(Signals.model_validate_json(waiting.signals), embedder.name, vectors)
        waiting.outlet.publish(Outgoing(self._topic, record.stream.encode(), record.to_bytes()))
        EMBEDDED.inc()

    def _load(self) -> None:
        """On a thread that a stop does not wait for, since it may download. Verdicts go on without the model."""
        while self._embedder is None:
            try:
                self._embedder = self._resources.models.embedder()
                EMBEDDER_UP.set(1)
            except Exception as error:
                cause = str(error) if isinstance(error, SidecarError) else type(error).__name__
                log.error(
                    "drift in meaning is not watched: fix the model or set drift.semantic: false", error=cause
                )
                time.sleep(_RELOAD_SECONDS)
