"""Keeps track of turns. Verdicts, state and offsets commit in one transaction, so a restart repeats nothing."""

import asyncio
import time
from collections.abc import Iterator

from sidecar.chain.run import Run
from sidecar.config import Config
from sidecar.events import Verdict
from sidecar.judge.gateway import Gateway
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition, Worker
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.service.conversations import metrics
from sidecar.service.conversations.marks import TurnMark
from sidecar.service.conversations.store import Caps, Store
from sidecar.service.draining import cancel_unpaid
from sidecar.service.shared.progress import Progress
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import PASSED_OVER


class Held:
    """A partition of the turns topic that this member owns."""

    def __init__(self, commit_group: CommitGroup, store: Store, home: int, group: str) -> None:
        (self.partition,) = commit_group.partitions
        self.commit_group, self.store = commit_group, store
        self.home = home
        """Its partition of the state topic."""
        self.prefix = f"{group}/{self.partition.partition}/".encode()
        self.heard = Progress()
        """Every turn that was published by then is in the store."""
        self.active = False
        """False while it is restored, and once it is being handed over."""
        self.paused = False
        self.served = 0.0
        self.checking: dict[asyncio.Task[None], Run | None] = {}
        self.published: list[Verdict] = []
        self.committing: list[Verdict] = []


class Following(Worker):
    """Adds each turn to its conversation, and stores the conversations beside the offsets."""

    def __init__(self, config: Config, cluster: Cluster, judges: Gateway) -> None:
        self._limits, self._cluster, self._judges = config.conversations, cluster, judges
        self._group = config.kafka.group
        self._idle = {name: chain.idle for name, chain in config.chains.items()}
        self._state = cluster.name(topics.CONVERSATION_STATE)
        self.held: dict[CommitGroup, Held] = {}

    async def open(self, commit_group: CommitGroup) -> None:
        (partition,), limits = commit_group.partitions, self._limits
        async with Reader(self._cluster, [partition.topic, self._state], "latest") as reader:
            names = [each.topic for each in reader.partitions]
        caps = Caps(
            *(-(-cap // names.count(partition.topic)) for cap in (limits.max_open, limits.max_closed))
        )
        home = partition.partition % names.count(self._state)
        held = self.held[commit_group] = Held(
            commit_group, Store(limits, self._idle, caps), home, self._group
        )
        async with Reader(self._cluster, [self._state], {Partition(self._state, home): 0}) as reader:
            async for records in reader.until():
                for record in records:
                    self._restore(held, record)
                await asyncio.sleep(0)
        held.active = True

    def handle(self, record: Record, in_flight: InFlight) -> None:
        held = self.held[in_flight.commit_group]
        if held.store.full:
            held.paused = True
            raise PausePartition
        try:
            mark = TurnMark.model_validate_json(record.value or b"")
        except ValueError:
            PASSED_OVER.labels(record.topic, "not_a_turn").inc()
            return
        if mark.group == self._group:
            held.store.add(mark, min(record.timestamp / 1000, time.time()))

    def checkpoint(self, commit_group: CommitGroup) -> Iterator[Outgoing]:
        held = self.held[commit_group]
        held.committing, held.published = held.published, []
        for key, value in held.store.changes():
            record = Outgoing(self._state, held.prefix + key, value, partition=held.home)
            if record.size() <= self._cluster.limit(self._state):
                yield record
            else:
                log.error(
                    "a conversation is over the topic's max.message.bytes, and is not saved",
                    topic=self._state,
                )

    def committed(self, commit_group: CommitGroup) -> None:
        for verdict in self.held[commit_group].committing:
            metrics.count(verdict)

    def problem(self) -> str | None:
        return self._judges.problem()

    def wind_down(self, commit_group: CommitGroup) -> None:
        """Conversations that only wait for a judge go to the next owner at once."""
        held = self.held[commit_group]
        held.active = False
        cancel_unpaid(held.checking.items())

    def close(self, commit_group: CommitGroup) -> None:
        if held := self.held.pop(commit_group, None):
            held.active = False
            held.store.close()

    def _restore(self, held: Held, record: Record) -> None:
        if record.key and record.key.startswith(held.prefix):
            try:
                held.store.restore(record.key.removeprefix(held.prefix), record.value)
            except ValueError:
                log.error("a conversation's stored state is unreadable", offset=record.offset)
