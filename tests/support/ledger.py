"""Replicas around one ordered log in memory, with a clock that the test moves."""

import asyncio

from sidecar.budget.account import Amount
from sidecar.budget.leased import LeasedPool
from sidecar.budget.ledger import Entry, Ledger
from sidecar.budget.settings import SharedBudget
from sidecar.events import AgentOutput

MIDNIGHT = 1_798_848_000


def event(tenant=None, agent="default"):
    return AgentOutput(output="x", tenant=tenant, agent=agent)


def tokens(count):
    return Amount(1, count, 0.0)


async def breathe():
    for _ in range(6):
        await asyncio.sleep(0)


class Cluster:
    def __init__(self, *budgets):
        self.budgets = [SharedBudget(**budget) for budget in budgets]
        self.now = MIDNIGHT
        self.log = []
        self.offsets = {}

    def join(self):
        pool = LeasedPool(self.budgets, Ledger(), lambda: self.now)
        self.offsets[pool] = 0
        self.read(pool)
        return pool

    def crash(self, pool):
        del self.offsets[pool]

    def write(self, pool, closing=False):
        if entry := pool.propose(closing):
            self.log.append(entry.to_bytes())

    def read(self, pool, most=None):
        for value in self.log[self.offsets[pool] :][:most]:
            pool.read(Entry.model_validate_json(value))
            self.offsets[pool] += 1

    async def turn(self, seconds=0.25):
        self.now += seconds
        await breathe()
        for step in (self.write, self.read):
            for pool in self.offsets:
                step(pool)

    async def reserve(self, pool, count, tenant=None):
        asking = asyncio.ensure_future(pool.reserve(event(tenant), "judge", tokens(count)))
        await breathe()
        for _ in range(100):
            if asking.done():
                return asking.result()
            await self.turn()
            await breathe()
        asking.cancel()
        raise AssertionError("the caller got no answer")
