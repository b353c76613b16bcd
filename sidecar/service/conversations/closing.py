"""Gives each conversation that has ended its verdict."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from sidecar.chain.conversation import conversation_job
from sidecar.chain.engine import Engine, Job
from sidecar.config import Config
from sidecar.event_loop import by_size
from sidecar.events import Verdict
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster, describe
from sidecar.kafka.commit_group import CommitGroup
from sidecar.kafka.records import Outgoing
from sidecar.service.conversations import metrics
from sidecar.service.conversations.clock import Clock
from sidecar.service.conversations.store import Conversation
from sidecar.service.conversations.worker import Held
from sidecar.service.decoding.turns import missing, read_turns, whole_of
from sidecar.service.publishing import Outputs
from sidecar.telemetry.logs import log
from sidecar.telemetry.traceparent import HEADER, TraceParent

_TICK_SECONDS = 0.5
_ROOM_BYTES = 32 * 2**20
_TURN_BYTES = 4096
"""What a turn takes in memory besides its text."""


def _weight(conversation: Conversation) -> int:
    return conversation.roster.size + _TURN_BYTES * len(conversation.roster.turns)


class Closing:
    """One loop serves all partitions, so that one pass over the input finds the turns of many conversations."""

    def __init__(
        self, config: Config, cluster: Cluster, engine: Engine, held: Mapping[CommitGroup, Held]
    ) -> None:
        self._config, self._cluster, self._engine, self._held = config, cluster, engine, held
        self._chains = {chain.name: chain for chain in engine.conversation_chains}
        self._outputs = Outputs(config, cluster)
        self._in_flight: defaultdict[str, int] = defaultdict(int)
        """Bytes, by chain: one that waits for its judge takes no room from another."""

    async def run(self, connected: asyncio.Event) -> None:
        """Until it is cancelled."""
        await connected.wait()
        inputs = [topic.name for topic in self._config.topics.input]
        while True:
            try:
                async with Clock(self._cluster, inputs, self._cluster.name(topics.TURNS)) as clock:
                    while True:
                        busy = await self._tick(clock)
                        await asyncio.sleep(0.02 if busy else _TICK_SECONDS)
            except Exception as error:
                log.warning("conversations wait to be closed", error=describe(error))
                await asyncio.sleep(2)

    async def _tick(self, clock: Clock) -> bool:
        """True if more may be due already."""
        metrics.OPEN.set(sum(each.store.counts["open"] for each in self._held.values()))
        if not self._held:
            return False
        moment, ends = await clock.read()
        days, taken = self._config.topics.retention_days, []
        # The partition that is furthest behind goes first, so that none is starved of room.
        for held in sorted(self._held.values(), key=lambda each: each.served):
            if not held.active or held.partition not in ends:
                continue
            handled = {held.partition: held.commit_group.windows[held.partition].next_offset}
            held.heard.update(handled, {held.partition: ends[held.partition]}, moment)
            held.store.forget(time.time() - days * 86_400)
            if held.paused and not held.store.full:
                held.paused = False
                held.commit_group.resume()
            taken += self._take(held)
        full = any(self._in_flight[each.chain] >= _ROOM_BYTES for _, each in taken)
        await self._begin(taken)
        return full

    def _take(self, held: Held) -> list[tuple[Held, Conversation]]:
        taken = []
        for chain in held.store.chains:
            while self._in_flight[chain] < _ROOM_BYTES and (
                due := held.store.take_due(chain, held.heard.time)
            ):
                self._in_flight[chain] += _weight(due)
                held.served = time.monotonic()
                taken.append((held, due))
        return taken

    async def _begin(self, taken: list[tuple[Held, Conversation]]) -> None:
        try:
            found = await read_turns(self._cluster, self._config, [each.roster.turns for _, each in taken])
            while taken:
                (held, conversation), turns = taken[-1], found.pop()
                coverage = conversation.coverage
                whole = await by_size(
                    conversation.roster.size, partial(whole_of, conversation, coverage, turns)
                )
                # Its chain may have been renamed since its turns came.
                chain = self._chains.get(conversation.chain) or self._engine.joins(whole)
                self._spawn(
                    held, conversation, conversation_job(chain, whole, coverage, conversation.standing)
                )
                taken.pop()
                await asyncio.sleep(0)
        finally:
            for held, conversation in taken:
                self._free(conversation)
                if held.active:
                    held.store.put_back(conversation)

    def _spawn(self, held: Held, conversation: Conversation, job: Job) -> None:
        if not held.active:
            self._free(conversation)
            return
        task = held.commit_group.spawn(self._check(held, conversation, job))
        held.checking[task] = job.run
        task.add_done_callback(held.checking.pop)
        task.add_done_callback(lambda _: self._free(conversation))

    def _free(self, conversation: Conversation) -> None:
        self._in_flight[conversation.chain] -= _weight(conversation)

    async def _check(self, held: Held, conversation: Conversation, job: Job) -> None:
        if job.run and conversation.history:
            job.run.history, job.run.unpaid = True, not self._config.kafka.judge_history
        if conversation.traceparent:
            job.trace = TraceParent.of([(HEADER, conversation.traceparent.encode())])
        try:
            verdict, records = await self._outcome(job)
        except Exception as error:
            # Starting again would meet the same conversation, and no other would ever be closed.
            log.error("a conversation could not be verified", exc_info=error)
            stand_in = missing(conversation, f"The sidecar failed on it with {type(error).__name__}.")
            chain = job.run.chain if job.run else None
            verdict, records = await self._outcome(
                conversation_job(chain, stand_in, conversation.coverage, job.supersedes)
            )
        # No await from here on: the verdict and the state that it closes go into one transaction.
        for record in records:
            held.commit_group.publish(record)
        held.store.settle(conversation, verdict.id)
        held.published.append(verdict)

    async def _outcome(self, job: Job) -> tuple[Verdict, list[Outgoing]]:
        verdict = await self._engine.finish(job)
        return verdict, await by_size(job.size, lambda: self._outputs.of(job, verdict))
