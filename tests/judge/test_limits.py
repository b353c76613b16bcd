import asyncio
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.budget.deadline import Deadline
from sidecar.judge.limits import Rate, Slots
from sidecar.testing import Reply, ScriptedJudge
from tests.support.asking import GOOD, ask, ask_all, gateway, tab


async def test_a_judge_gets_as_many_calls_at_once_as_it_allows_and_in_order():
    judge = ScriptedJudge(latency=0.01, concurrency=7)
    await ask_all(gateway(j=judge), 50)
    assert judge.peak == 7
    assert [call.fields["output"] for call in judge.calls] == [f"text {n}" for n in range(50)]


async def test_calls_over_the_rate_wait():
    began = time.monotonic()
    await ask_all(gateway(j=(judge := ScriptedJudge(requests_per_minute=6000))), 151)
    assert judge.usage.calls == 151
    assert time.monotonic() - began >= 0.49


async def test_tokens_that_were_reserved_and_not_used_do_not_count_against_the_rate():
    judge = ScriptedJudge(Reply(GOOD, usage=(5, 5)), tokens_per_minute=60_000, concurrency=1)
    async with asyncio.timeout(30):
        await ask_all(gateway(j=judge), 100)
    assert judge.usage.calls == 100


@pytest.mark.parametrize("tenants", [1, 20])
async def test_a_judge_that_rate_limits_gets_fewer_calls_at_once(tenants):
    busy = 0

    async def four_at_a_time(_):
        nonlocal busy
        if busy >= 4:
            return Reply(status=429)
        busy += 1
        await asyncio.sleep(0.002)
        busy -= 1
        return GOOD

    judge = ScriptedJudge(four_at_a_time, concurrency=64)
    through = gateway(patient=True, j=judge)
    await asyncio.gather(*(ask(through, f"text {n}", tab(f"t{n % tenants}")) for n in range(200)))
    assert len(judge.calls) < 400


@given(st.lists(st.tuples(st.floats(0, 3), st.integers(1, 50)), min_size=1, max_size=40))
def test_no_span_of_time_holds_more_than_the_rate_and_one_burst(arrivals):
    rate, now, starts = Rate(600), 0.0, []
    for gap, amount in arrivals:
        now += gap
        starts.append((now + rate.delay(now), amount))
        rate.take(amount, now)
    for first, (begin, _) in enumerate(starts):
        assert sum(amount for _, amount in starts[first:-1]) <= 10 * (starts[-1][0] - begin + 1) + 1e-6


def test_a_line_is_no_wider_than_the_judge_so_a_newcomer_waits_one_round():
    shared = Slots(8)
    line = Slots(8, within=shared)
    for _ in range(3):
        shared.shave()
    assert sum(line.take() for _ in range(8)) == 2


async def test_a_slot_handed_to_a_cancelled_caller_is_not_lost():
    slots = Slots(1)
    assert slots.take()
    early, late, last = (asyncio.create_task(slots.wait(Deadline(60))) for _ in range(3))
    await asyncio.sleep(0)
    early.cancel()
    slots.give_back()
    late.cancel()
    await asyncio.wait_for(last, 30)
    assert not slots.take()
