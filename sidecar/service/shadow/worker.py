"""The `shadow` role."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from prometheus_client import Counter

from sidecar.budget.pool import LocalPool, ShadowPool
from sidecar.chain.chain import Chain
from sidecar.chain.context import Resources
from sidecar.chain.engine import Job
from sidecar.config import Config, shadows
from sidecar.config.settings import MOST_SHADOW_CHAINS
from sidecar.errors import InputError
from sidecar.events import Verdict
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition, Worker
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.deferred import offset_and_part, place_of
from sidecar.kafka.records import Outgoing, Record
from sidecar.service.verify.backlog import LOCAL_MODELS, Backlog, Waiting, width
from sidecar.service.verify.fair_queue import chain_of, queue_of
from sidecar.service.verify.inputs import Inputs
from sidecar.service.verify.rereading import Rereading
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY
from sidecar.telemetry.muting import muted

MOST_LIVE_LAG = 1000
"""While more live records than this wait in the same process, shadow chains leave its cores to them."""
_TICK_SECONDS = 0.25

_VERDICTS = Counter(
    "sidecar_shadow_verdicts", "Verdicts of shadow chains.", ["chain", "outcome"], registry=REGISTRY
)


class Shadowing(Worker):
    """Reads the input in a group of its own, so that no live verdict or commit ever waits for a shadow chain.

    `live` lends its models and a share of its budgets. `live_lag` counts the records that live chains have yet
    to finish in this process.
    """

    def __init__(
        self, config: Config, cluster: Cluster, live: Resources, live_lag: Callable[[], int]
    ) -> None:
        names = [topic.name for topic in config.topics.input]
        self.consumer = Consumer(cluster, "shadow", names, self, "at_least_once")
        self._live, self._own = live, shadows.resources(config, live)
        self._engines = shadows.engines(config, self._own)
        chains = [chain for engine in self._engines.values() for chain in engine.chains]
        self._inputs = Inputs(config, cluster, self, self.consumer.lag)
        self._backlog = Backlog(config.kafka, chains, self._in_its_turn, _width)
        self._rereading = Rereading(config, cluster, names, self.consumer.removals)
        self._cluster, self._topic = cluster, cluster.name(topics.SHADOW_VERDICTS)
        self._live_lag, self._clear = live_lag, asyncio.Event()
        self._watches: dict[CommitGroup, asyncio.Task[None]] = {}

    async def close_judges_at_the_end(self) -> None:
        try:
            await asyncio.Future()
        finally:
            await self._own.judges.aclose()

    async def open(self, commit_group: CommitGroup) -> None:
        # The service has the shared budgets only once Kafka has answered.
        if isinstance(self._live.pool, LocalPool):
            self._own.pool = ShadowPool(self._live.pool)
        await self._inputs.open(commit_group)
        self._backlog.open(commit_group)
        self._watches[commit_group] = commit_group.spawn(self._give_way(commit_group))

    def handle(self, record: Record, in_flight: InFlight) -> None:
        if not self._clear.is_set():
            raise PausePartition
        # Such as the weeks between one trial and the next.
        if 0 < in_flight.timestamp < time.time() * 1000 - topics.DAY_MS:
            return
        try:
            self._inputs.handle(record, in_flight)
        except PausePartition:
            raise
        except Exception as error:
            _report(error)

    def accept(self, job: Job, in_flight: InFlight) -> None:
        for number, (name, engine) in enumerate(self._engines.items()):
            own = replace(job, part=job.part * MOST_SHADOW_CHAINS + number)
            quick = engine.begin(own)
            if own.run and quick:
                with muted():
                    in_flight.publish(self._record(engine.now(own)))
            elif own.run:
                self._backlog.add(own, in_flight, queue_of(name, job.event.tenant))

    def refuse(self, record: Record, reason: str, in_flight: InFlight) -> None:
        """The `verify` role writes the dead letter."""

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._stop_watching(commit_group)
        # Or events that have begun would stand still for the whole of the drain.
        self._clear.set()
        self._inputs.wind_down(commit_group)
        self._backlog.wind_down()

    def close(self, commit_group: CommitGroup) -> None:
        self._stop_watching(commit_group)
        self._inputs.close(commit_group)
        self._backlog.close()
        self._rereading.close()

    def _stop_watching(self, commit_group: CommitGroup) -> None:
        if watch := self._watches.pop(commit_group, None):
            watch.cancel()

    async def _give_way(self, commit_group: CommitGroup) -> None:
        while True:
            if self._live_lag() > MOST_LIVE_LAG:
                self._clear.clear()
            elif not self._clear.is_set():
                self._clear.set()
                commit_group.resume()
            await asyncio.sleep(_TICK_SECONDS)

    async def _in_its_turn(self, waiting: Waiting) -> list[Outgoing]:
        await self._clear.wait()
        # The chain may have left the config since the event was deferred.
        if (engine := self._engines.get(chain_of(waiting.queue))) is None:
            return []
        try:
            if waiting.job is None and (job := await self._read_again(waiting)):
                engine.begin(job)
                waiting.job = job
            if waiting.job is None or waiting.job.run is None:
                return []
            with muted():
                return [self._record(await engine.finish(waiting.job))]
        except BrokerError:
            raise
        except InputError:
            return []
        except Exception as error:
            _report(error)
            return []

    async def _read_again(self, waiting: Waiting) -> Job | None:
        offset, part = offset_and_part(waiting.place)
        record = await self._rereading.record(waiting.origin, waiting.place)
        return (
            await self._rereading.job(record, place_of(offset, part // MOST_SHADOW_CHAINS))
            if record
            else None
        )

    def _record(self, verdict: Verdict) -> Outgoing:
        """Only the verdict itself. Its `action` says what the chain would have done."""
        _VERDICTS.labels(verdict.chain, verdict.outcome).inc()
        verdict.repaired_output = None
        record = Outgoing(self._topic, verdict.event_id.encode(), verdict.to_bytes())
        if record.size() <= self._cluster.limit(self._topic):
            return record
        brief = verdict.model_copy(update={"stages": [], "metadata": {}})
        return Outgoing(self._topic, record.key, brief.to_bytes())


def _width(chain: Chain) -> int | None:
    """Local models are shared with the live chains, which must find no queue there."""
    return 1 if chain.kinds & LOCAL_MODELS else width(chain)


def _report(error: Exception) -> None:
    log.error("a shadow chain could not check an event", exc_info=error)
