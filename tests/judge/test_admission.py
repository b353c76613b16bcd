"""One tenant's backlog or budget takes no slot and no rate from another."""

import asyncio

from sidecar.budget.account import Account, EventBudget, Tab
from sidecar.budget.pool import LocalPool
from sidecar.budget.settings import SharedBudget
from sidecar.events import AgentOutput
from sidecar.testing import Reply, ScriptedJudge
from tests.support.asking import GOOD, ask, gateway, until


def pool_of(noisy, per="day", **more):
    return LocalPool([SharedBudget(tokens=10**9, per=per, by="tenant", overrides={"noisy": noisy})], **more)


def start(through, tenant, count=1, pool=None):
    tabs = (
        Tab(Account(EventBudget(), AgentOutput(output="", tenant=tenant), pool), "test") for _ in range(count)
    )
    calls = (ask(through, f"{tenant} {n}", on) for n, on in enumerate(tabs))
    return asyncio.gather(*calls, return_exceptions=True)


async def test_calls_that_the_budget_refuses_use_none_of_the_rate():
    judge, pool = ScriptedJudge(requests_per_minute=1, tokens_per_minute=1), pool_of(noisy=10)
    through = gateway(patient=True, j=judge)
    async with asyncio.timeout(30):
        assert {error.code for error in await start(through, "noisy", 100, pool)} == {"budget"}
        await start(through, "quiet", 1, pool)
    assert judge.usage.calls == 1


async def test_calls_that_wait_for_their_budget_hold_no_slot():
    judge = ScriptedJudge(lambda call: Reply(GOOD, hang="noisy" in call.user), concurrency=4)
    through, pool = gateway(patient=True, j=judge), pool_of(noisy=2000)
    noisy = start(through, "noisy", 50, pool)
    await until(lambda: judge.calls)
    await asyncio.wait_for(start(through, "quiet", 3, pool), 30)
    assert (len(judge.calls), judge.usage.calls) == (4, 3)
    noisy.cancel()
    await asyncio.gather(noisy, return_exceptions=True)
    assert not any(lease.held for lease in pool.leases.values())


async def test_a_quiet_tenant_does_not_wait_behind_anothers_backlog():
    judge = ScriptedJudge(latency=0.002, concurrency=4)
    through = gateway(patient=True, j=judge)
    await asyncio.gather(start(through, "noisy", 100), start(through, "quiet"))
    assert [call.fields["output"] for call in judge.calls].index("quiet 0") == 4
    assert judge.peak == 4


async def test_a_backlog_reserves_nothing_until_its_turn():
    judge, pool = ScriptedJudge(Reply(hang=True), concurrency=2), pool_of(noisy=0)
    through = gateway(patient=True, j=judge)
    work = asyncio.gather(*(start(through, f"tenant {n}", 3, pool) for n in range(20)))
    await until(lambda: len(judge.calls) == 2)
    assert sum(lease.held > 0 for lease in pool.leases.values()) == 1
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)


async def test_a_call_that_waited_for_the_rate_is_charged_to_the_window_it_starts_in():
    now = [0.0]
    pool = pool_of(noisy=0, per="minute", clock=lambda: now[0])

    async def reply(_):
        await asyncio.sleep(0)
        now[0] = 60.0
        return Reply(GOOD, usage=(5, 5))

    through = gateway(j=ScriptedJudge(reply, requests_per_minute=40))
    await start(through, "quiet", 2, pool)
    [lease] = pool.leases.values()
    assert (lease.key.end, lease.cap - lease.free) == (120, 10)
