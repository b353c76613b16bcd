"""Embeds a fair sample of events for drift, as large as the allowance covers."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from prometheus_client import Counter, Gauge

from sidecar import exiting
from sidecar.chain.context import Resources
from sidecar.drift.measure import sides
from sidecar.drift.settings import DriftSettings
from sidecar.errors import SidecarError
from sidecar.events import AgentOutput
from sidecar.events.drift import Signals
from sidecar.kafka.records import Outgoing
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY, Labels

if TYPE_CHECKING:
    from sidecar.models.embedder import Embedder
    from sidecar.models.network import Floats

EMBEDDED = Counter("sidecar_drift_embedded", "Events sampled and embedded for drift.", registry=REGISTRY)
EMBEDDER_UP = Gauge("sidecar_drift_embedder_up", "1 once the model for drift is loaded.", registry=REGISTRY)

_MOST_KEPT = 1024
_FEWEST_PER_STREAM = 4
_ROUND_SECONDS = 60
_BEHIND_SECONDS = 600
_BURST_SECONDS = 30
_RELOAD_SECONDS = 600


class Outlet(Protocol):
    """Where a record goes that is ready only after its event is finished, such as a `CommitGroup`."""

    def publish(self, record: Outgoing) -> None: ...


class _Kept(NamedTuple):
    signals: Signals
    texts: dict[str, str]
    outlet: Outlet


@dataclass(slots=True)
class _Reservoir:
    offered: int = 0
    kept: list[_Kept] = field(default_factory=list)


class EmbeddingSampler:
    """Works in rounds. Each takes, in random order, a uniform sample of the events since the last one began.

    In a backlog the latest events all come from one partition, so a round waits until the role has caught up.
    Streams take turns, so a busy one cannot starve the rest. No record is held: a crash only thins the sample.
    """

    def __init__(self, settings: DriftSettings, topic: str, resources: Resources) -> None:
        self.behind = False
        """Whether some input partition has records that are still to be read."""
        self._resources, self._topic, self._share = resources, topic, settings.embedding_cpu
        self._streams = Labels(settings.max_semantic_streams)
        self._reservoirs: dict[str, _Reservoir] = {}
        self._task: asyncio.Task[None] | None = None
        self._embedder: Embedder | None = None
        self._paid_until = time.monotonic()

    def wants(self, stream: str) -> bool:
        """Call it once for each event, and then `keep` if it is true."""
        if (reservoir := self._reservoirs.get(stream)) is None:
            if not self._streams.admits(stream):
                return False
            reservoir = self._reservoirs[stream] = _Reservoir()
            for each in self._reservoirs.values():
                self._trim(each.kept, self._room())
        reservoir.offered += 1
        return random.random() * reservoir.offered < self._room()

    def keep(self, signals: Signals, event: AgentOutput, outlet: Outlet) -> None:
        """`signals` says which event it is."""
        kept = self._reservoirs[signals.stream].kept
        self._trim(kept, self._room() - 1)
        kept.append(_Kept(signals, sides(event), outlet))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())

    def _room(self) -> int:
        return max(_MOST_KEPT // len(self._reservoirs), _FEWEST_PER_STREAM)

    def _trim(self, kept: list[_Kept], most: int) -> None:
        while len(kept) > most:
            kept.pop(random.randrange(len(kept)))

    def take_round(self) -> list[_Kept]:
        """The sample, in the order in which to embed it."""
        samples, self._reservoirs = [each.kept for each in self._reservoirs.values()], {}
        turns = [pair for kept in samples for pair in enumerate(random.sample(kept, len(kept)))]
        return [kept for _, kept in sorted(turns, key=lambda pair: pair[0]) if kept.texts]

    async def _work(self) -> None:
        while self._reservoirs:
            await self._wait(lambda: not self.behind, _BEHIND_SECONDS)
            if self._embedder is None:
                exiting.start_unawaited(self._load, "sidecar-drift-model")
                await self._wait(lambda: self._embedder is not None, float("inf"))
                continue
            ends = time.monotonic() + _ROUND_SECONDS
            for kept in self.take_round():
                if self._reservoirs and time.monotonic() > ends:
                    break
                await self._within_allowance(kept, self._embedder)

    async def _wait(self, ready: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not ready() and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.2)

    async def _within_allowance(self, kept: _Kept, embedder: "Embedder") -> None:
        began = time.monotonic()
        try:
            await self._embed(kept, embedder)
        except Exception as error:
            log.error("an event could not be embedded for drift", exc_info=error)
        # Wall time, which is never less than the CPU time of the one thread that ran it.
        now = time.monotonic()
        self._paid_until = max(self._paid_until, began - _BURST_SECONDS) + (now - began) / self._share
        await asyncio.sleep(self._paid_until - now)

    async def _embed(self, kept: _Kept, embedder: "Embedder") -> None:
        from sidecar.drift.meaning import for_embedding, meaning_record

        def embedded() -> dict[str, "Floats"]:
            """Past the cache: these texts seldom come again, and would push out the sources that do."""
            return {side: embedder.compute([for_embedding(text)])[0] for side, text in kept.texts.items()}

        record = meaning_record(kept.signals, embedder.name, await asyncio.to_thread(embedded))
        kept.outlet.publish(Outgoing(self._topic, record.stream.encode(), record.to_bytes()))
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
