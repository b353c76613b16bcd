"""The `notify` role. Digests commit with the offsets that they sum up, and are sent only after that."""

import asyncio
import contextlib
import time
from collections.abc import Iterator, Sequence
from functools import partial

from sidecar.budget.leased import LeasedPool
from sidecar.budget.settings import SharedBudget
from sidecar.events import DriftAlert
from sidecar.events.notices import Notice
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.notify import news
from sidecar.service.decoding.verdicts import verdict_as
from sidecar.service.notify.receiver import Receiver
from sidecar.service.notify.state import State
from sidecar.service.shared import budgets as shared_budgets
from sidecar.service.shared.posting import Poster
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

LEDGER_SECONDS = 30.0
_BETWEEN_MESSAGES_SECONDS = 1
"""Slack takes one message a second."""


class Notifying(Worker):
    """Sums up news in each receiver's outboxes. Each receiver has a task that sends, so reading waits for none."""

    def __init__(
        self, cluster: Cluster, receivers: Sequence[Receiver], budgets: Sequence[SharedBudget]
    ) -> None:
        self._cluster, self._receivers, self._budgets = cluster, receivers, budgets
        self._topic = cluster.name(topics.NOTIFY_STATE)
        self._verdicts, self._drift = cluster.name(topics.VERDICTS), cluster.name(topics.DRIFT)
        self._states: dict[CommitGroup, State] = {}

    async def open(self, commit_group: CommitGroup) -> None:
        stored: dict[str, bytes] = {}
        async with Reader(self._cluster, [self._topic]) as reader:
            async for records in reader.until():
                for record in records:
                    stored.pop(key := (record.key or b"").decode(errors="replace"), None)
                    if record.value:
                        stored[key] = record.value
        self._states[commit_group] = state = State(stored, self._receivers)
        await state.repeats.restore(self._cluster, commit_group)
        for receiver in self._receivers:
            commit_group.spawn(_deliver(state, receiver))
        if self._budgets:
            commit_group.spawn(self._watch_budgets(state))

    def handle(self, record: Record, in_flight: InFlight) -> None:
        state, now = self._states[in_flight.commit_group], time.time()
        written = min(record.timestamp / 1000, now)
        try:
            found = list(self._news(state, record, written))
        except ValueError:
            metrics.PASSED_OVER.labels(record.topic, "unreadable").inc()
            return
        if written >= state.start.time:
            state.tell(found, now)

    def checkpoint(self, commit_group: CommitGroup) -> Iterator[Outgoing]:
        for key, value in self._states[commit_group].changes(time.time()).items():
            record = Outgoing(self._topic, key.encode(), value.to_bytes() if value else None, partition=0)
            if record.size() <= self._cluster.limit(self._topic):
                yield record
            else:
                log.error("state is over the topic's max.message.bytes, and is not saved", topic=self._topic)

    def committed(self, commit_group: CommitGroup) -> None:
        self._states[commit_group].committing.clear()

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._states[commit_group].leaving.set()

    def close(self, commit_group: CommitGroup) -> None:
        self._states.pop(commit_group, None)

    def _news(self, state: State, record: Record, written: float) -> Iterator[news.News]:
        if record.topic == self._verdicts:
            if (verdict := verdict_as(record, news.VerdictFacts)) is None:
                raise ValueError("no verdict")
            if not state.repeats.seen(record, verdict.id):
                yield from news.of_verdict(verdict, state.failures, written)
        elif record.topic == self._drift:
            yield from news.of_drift(DriftAlert.model_validate_json(record.value or b""), written)
        elif written >= state.start.time:
            yield from state.standing.of_judge(Notice.model_validate_json(record.value or b""), written)

    async def _watch_budgets(self, state: State) -> None:
        partition = Partition(self._cluster.name(topics.LEDGER), 0)
        while not state.leaving.is_set():
            try:
                ledger, _ = await shared_budgets.load(self._cluster, partition)
            except BrokerError as error:
                log.warning("cannot see how budgets stand just now", error=str(error))
            else:
                now = time.time()
                state.tell(state.standing.of_budgets(LeasedPool(self._budgets, ledger), now), now)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(state.leaving.wait(), LEDGER_SECONDS)


async def _deliver(state: State, receiver: Receiver) -> None:
    async with Poster("notify", receiver.name, state.leaving) as poster:
        while not await poster.rest(_BETWEEN_MESSAGES_SECONDS):
            if digest := state.next_for(receiver):
                if not await poster.insist(partial(receiver.send, poster, digest)):
                    return
                state.delivered(receiver, digest, time.time())
