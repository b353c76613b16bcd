"""Runs what is left of a chain: after a retry request that went unanswered, or a finding that was dismissed."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from aiokafka.errors import KafkaError

from sidecar.chain.engine import Engine
from sidecar.chain.policy import parse
from sidecar.chain.resuming import after_retry, has_stars
from sidecar.config import Config
from sidecar.errors import InputError, SidecarError
from sidecar.events import AgentOutput, StageResult, Verdict
from sidecar.kafka.cluster import BrokerError, Cluster, describe
from sidecar.kafka.commit_group import CommitGroup
from sidecar.masking import mask_event
from sidecar.review.decisions import SWEEP
from sidecar.review.dismissals import Pending
from sidecar.review.queue import ReviewQueue
from sidecar.review.retries import Retries, Unanswered
from sidecar.review.superseding import REVIEW, escalated_instead
from sidecar.service.decoding.source_event import original_event
from sidecar.service.publishing import Outputs
from sidecar.service.review.origins import Origins
from sidecar.service.review.reading import trace_headers
from sidecar.telemetry.logs import log

_READERS = 4
_LONGEST_PAUSE = 300
_BROKER_AWAY = (BrokerError, KafkaError, TimeoutError)


class Resuming:
    """Starts a task for each retry that is overdue and each open dismissal, and publishes what follows."""

    def __init__(
        self,
        config: Config,
        cluster: Cluster,
        engine: Callable[[], Engine],
        commit_group: CommitGroup,
        retries: Retries,
        review_queue: ReviewQueue,
    ) -> None:
        self._build_engine, self._commit_group = engine, commit_group
        self._outputs = Outputs(config, cluster)
        self._original = partial(original_event, cluster, config)
        self._retries, self._review_queue = retries, review_queue
        self._building, self._readers = asyncio.Lock(), asyncio.Semaphore(_READERS)
        self._running: set[str] = set()
        self._group, self._origins = config.kafka.group, Origins(cluster)

    def begin(self, verified: float) -> int:
        """Returns how many it began on."""
        before = len(self._running)
        for unanswered in self._retries.unanswered(verified, SWEEP):
            self._start(unanswered.name, partial(self._after_retry, unanswered))
        for item_id in self._review_queue.dismissals.oldest(SWEEP):
            self._start(item_id, partial(self._after_dismissal, item_id))
        return len(self._running) - before

    def _start(self, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        async def run() -> None:
            try:
                await work()
            except _BROKER_AWAY as error:
                log.warning("an input record cannot be read now, and is tried again", error=describe(error))
            finally:
                self._running.discard(name)

        if name not in self._running and len(self._running) < 2 * SWEEP:
            self._running.add(name)
            self._commit_group.spawn(run())

    async def _after_retry(self, unanswered: Unanswered) -> None:
        wait = unanswered.wait
        other = wait.origin if wait.origin and wait.origin.group != self._group else None
        if other and not unanswered.final:
            due = wait.due.timestamp()
            drained, now = await self._origins.drained(other, due), time.time()
            # Once it has drained, its last verdicts have yet to be read here. A long backlog is asked about rarely.
            pause = 0 if drained else min(1 + (now - due) / 4, _LONGEST_PAUSE)
            self._retries.postpone(unanswered.name, now + pause, drained)
            return
        event, masked = await self._unmasked(wait.event, wait.verdict)
        try:
            if other:
                verdict = await self._for_other(other.policy, event, wait.verdict, masked)
            else:
                verdict = await (await self._engine()).resume(event, wait.verdict, masked)
        except Exception as error:
            # Starting again would meet the same wait, and no item would ever be settled.
            log.error("the step after an unanswered retry failed, so it goes to a person", exc_info=error)
            verdict = escalated_instead(wait.verdict, time.time())
        # The answer may have come while a repair was being made.
        if self._retries.end(unanswered.name, time.time()):
            self._review_queue.happened["retry_timed_out"] += 1
            self._publish(wait.event, verdict, wait.key, unanswered.traceparent)

    async def _for_other(
        self, policy: str, event: AgentOutput | None, earlier: Verdict, masked: bool
    ) -> Verdict:
        """Follows another service's policy. Only the very same chain can tell that a repair passes."""
        steps = parse(policy)
        chains = (await self._engine()).chains if any(step.move == "repair" for step in steps) else ()
        same = (
            each for each in chains if (each.name, each.version) == (earlier.chain, earlier.chain_version)
        )
        return await after_retry(next(same, None), event, earlier, masked, steps)

    async def _after_dismissal(self, item_id: str) -> None:
        if (pending := self._review_queue.dismissals.pending(item_id)) is None:
            return
        item, dismissal, earlier, stored = pending
        event, masked = await self._unmasked(stored, earlier)
        try:
            verdict = dismissal.outcome(earlier, await self._rest(pending, event, masked))
        except Exception as error:
            log.error("the chain cannot go on after a dismissal, so it goes to a person", exc_info=error)
            why = str(error) if isinstance(error, SidecarError) else "The log has the cause."
            verdict = dismissal.sent_back(earlier, item.queue, why)
        if self._review_queue.dismissals.end(pending, verdict):
            self._review_queue.happened["resumed"] += 1
            self._publish(stored, verdict, dismissal.key, dismissal.traceparent)

    async def _rest(self, pending: Pending, event: AgentOutput | None, masked: bool) -> Verdict:
        if event is None:
            raise InputError("The event is no longer stored.")
        cleared = pending.dismissal.cleared
        decision = next(
            iter(cleared.stages), StageResult(stage=REVIEW, outcome="pass", reason=cleared.reason)
        )
        return await (await self._engine()).dismiss(event, pending.earlier, decision, masked)

    async def _engine(self) -> Engine:
        """A process with only this role builds it at the first need, which may load a model."""
        async with self._building:
            return await asyncio.to_thread(self._build_engine)

    async def _unmasked(
        self, stored: AgentOutput | None, verdict: Verdict
    ) -> tuple[AgentOutput | None, bool]:
        """The event as the chain first saw it. Failing that the stored copy, and True."""
        if stored and not has_stars(stored):
            return stored, False
        async with self._readers:
            original = await self._original(verdict)
        # An event that was put together from several spans is not all in one record.
        if original and (
            not stored or (await asyncio.to_thread(mask_event, original)).digest() == stored.digest()
        ):
            return original, False
        return stored, True

    def _publish(
        self, event: AgentOutput | None, verdict: Verdict, key: bytes | None, trace: str | None
    ) -> None:
        for record in self._outputs.following(event, verdict, key, trace_headers(trace)):
            self._commit_group.publish(record)
