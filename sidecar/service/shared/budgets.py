"""Shares the `budgets` between replicas, through the ledger topic."""

import contextlib
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from heapq import nlargest

from prometheus_client.core import GaugeMetricFamily, Metric

from sidecar.budget.leased import LeasedPool
from sidecar.budget.ledger import Entry, Ledger, restore
from sidecar.budget.periods import SECONDS
from sidecar.budget.settings import SharedBudget
from sidecar.chain.context import Resources
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.service.shared.ordered_log import parsed, taking_part
from sidecar.telemetry.metrics import REGISTRY

SNAPSHOT_EVERY = 2000
_MOST_GAUGES = 200
_STALLED_SECONDS = 15


@contextlib.asynccontextmanager
async def attach(
    cluster: Cluster, budgets: Sequence[SharedBudget], resources: Resources
) -> AsyncIterator[Callable[[], str | None]]:
    """Makes `resources` spend through the ledger. Yields what tells whether the ledger has stalled."""
    partition = Partition(cluster.name(topics.LEDGER), 0)
    await require_retention(cluster, partition.topic, budgets)
    # An entry that says nothing, so that a missing right to write shows now and not as a stall.
    await cluster.publish(Outgoing(partition.topic, None, Entry(holder="", time=time.time()).to_bytes()))
    ledger, offset = await load(cluster, partition)
    resources.pool = pool = LeasedPool(budgets, ledger)
    _USED.pool = pool
    holder = _Holder(pool, partition.topic, offset)
    async with taking_part(cluster, partition, offset, holder):
        yield holder.problem


async def load(cluster: Cluster, partition: Partition) -> tuple[Ledger, int]:
    """The ledger and its next offset. It reads back only as far as the latest snapshot."""
    async with Reader(cluster, [partition.topic]) as reader:
        first, end = (await reader.offsets("earliest"))[partition], await reader.offsets("latest")
    reach = 2 * SNAPSHOT_EVERY
    while True:
        start, tail = max(first, end[partition] - reach), list[tuple[int, Entry]]()
        async with Reader(cluster, [partition.topic], {partition: start}) as reader:
            async for records in reader.until(end):
                tail += [(record.offset, entry) for record in records if (entry := parsed(record, Entry))]
        now = time.time()
        ledger = restore(tail, start, now)
        if ledger is None and start == first:
            ledger = Ledger()
            for _, entry in tail:
                ledger.apply(entry, now)
        if ledger is not None:
            return ledger, end[partition]
        reach *= 4


async def require_retention(cluster: Cluster, topic: str, budgets: Sequence[SharedBudget]) -> None:
    """A ledger that forgets a claim would grant it again. Without the DescribeConfigs ACL we cannot tell."""
    names = ("retention.ms", "retention.bytes", "cleanup.policy")
    async with cluster.admin() as admin:
        found = (await cluster.configs(admin, [topic], names)).get(topic, {})
    needed = 1000 * max(SECONDS[budget.per] for budget in budgets)
    if (
        0 <= int(found.get("retention.ms", -1)) < needed
        or int(found.get("retention.bytes", -1)) >= 0
        or "compact" in found.get("cleanup.policy", "")
    ):
        raise BrokerError(
            f"The topic {topic} could forget what was spent. It needs cleanup.policy=delete, "
            f"retention.bytes=-1 and a retention.ms of at least {needed}."
        )


class _Holder:
    def __init__(self, pool: LeasedPool, topic: str, offset: int) -> None:
        self.wake = pool.wake
        self.write_off = pool.write_off
        self._pool = pool
        self._topic = topic
        self._next = offset
        self._unanswered_since: float | None = None
        # Counting from a round offset lets even short-lived processes, such as replays, write their share.
        self._snapshot_at = offset - offset % SNAPSHOT_EVERY + SNAPSHOT_EVERY

    @property
    def settled(self) -> bool:
        return self._pool.unread is None

    def problem(self) -> str | None:
        since = self._unanswered_since
        stalled = since is not None and time.monotonic() - since > _STALLED_SECONDS
        return f"claims on {self._topic} go unanswered" if stalled else None

    def propose(self, closing: bool) -> list[Outgoing]:
        pool = self._pool
        if (entry := pool.propose(closing)) is None:
            if self.settled:
                self._unanswered_since = None
            return []
        entries = [entry]
        self._unanswered_since = self._unanswered_since or time.monotonic()
        if self._next >= self._snapshot_at:
            self._snapshot_at = self._next + SNAPSHOT_EVERY
            entries += pool.ledger.snapshot(pool.holder, self._next, entry.time)
        return [Outgoing(self._topic, None, each.to_bytes()) for each in entries]

    def read(self, record: Record) -> None:
        if entry := parsed(record, Entry):
            self._pool.read(entry)
            if entry.holder == self._pool.holder:
                self._unanswered_since = None
            if entry.snapshot:
                self._snapshot_at = record.offset + SNAPSHOT_EVERY
        self._next = record.offset + 1


class _Used:
    pool: LeasedPool | None = None

    def collect(self) -> Iterator[Metric]:
        used = GaugeMetricFamily(
            "sidecar_budget_used_ratio",
            "The share of a budget that is spent or leased in this window, for the fullest ones.",
            labels=["budget", "name"],
        )
        if pool := self.pool:
            for share, key in nlargest(_MOST_GAUGES, pool.shares(time.time())):
                used.add_metric([key.budget, key.name], share)
        yield used


_USED = _Used()
REGISTRY.register(_USED)
