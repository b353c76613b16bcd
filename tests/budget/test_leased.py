import asyncio
import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.budget.ledger import Entry, Key, Ledger, Line, restore
from sidecar.errors import CheckError
from tests.support.ledger import MIDNIGHT, Cluster, breathe, event, tokens

DAY = {"tokens": 10_000, "per": "day"}
END = MIDNIGHT + 86_400


async def spend_all(cluster, pools, tenant=None):
    spent = 0
    while True:
        try:
            (await cluster.reserve(pools[spent // 40 % len(pools)], 100, tenant)).settle(tokens(40))
        except CheckError:
            return spent
        spent += 40


@settings(max_examples=60)
@given(seed=st.integers(), faults=st.booleans())
async def test_no_schedule_overspends_and_without_faults_nothing_is_stranded(seed, faults):
    chance = random.Random(seed)
    cluster = Cluster({"tokens": 3000, "per": "day"}, {"tokens": 2000, "per": "day", "by": "tenant"})
    pools, calls, delayed, charged = [cluster.join() for _ in range(3)], [], [], Counter()

    async def call(pool, tenant, count):
        hold = await pool.reserve(event(tenant), "judge", tokens(count))
        charged[tenant] += count
        assert charged[tenant] <= 2000
        assert charged.total() <= 3000
        await asyncio.sleep(0)
        while chance.random() < 0.95:
            await asyncio.sleep(0)
        if pool in cluster.offsets:
            used = chance.randint(0, count)
            charged[tenant] -= count - used
            hold.settle(tokens(used))

    for _ in range(400):
        pool, roll = chance.choice(pools), chance.random()
        if roll < 0.3:
            calls.append(asyncio.create_task(call(pool, chance.choice("aaab"), chance.randint(1, 200))))
        elif roll < 0.55:
            cluster.write(pool)
        elif roll < 0.85:
            cluster.read(pool, chance.randint(1, 6))
        elif roll < 0.93 or not faults:
            cluster.now += chance.random() / 10
        elif roll < 0.94:
            cluster.crash(pool)
            pools[pools.index(pool)] = cluster.join()
        elif roll < 0.96 and calls:
            chance.choice(calls).cancel()
        elif roll < 0.98 and (entry := pool.propose()):
            delayed.append(entry.to_bytes())
            pool.write_off()
        elif delayed:
            cluster.log.append(delayed.pop(0))
        await asyncio.sleep(0)
    for _ in range(30 if faults else 2000):
        if not all(task.done() for task in calls):
            await cluster.turn()
    assert faults or all(task.done() for task in calls)
    for task in calls:
        task.cancel()
    results = await asyncio.gather(*calls, return_exceptions=True)
    assert not [result for result in results if isinstance(result, AssertionError)]
    if not faults:
        for _ in range(4):
            await cluster.turn(2)
        assert pools[0].ledger.taken(Key("tokens/day/all", "", END)) == charged.total()


@pytest.mark.parametrize("busy", [1, 3])
async def test_a_budget_is_used_to_the_last_call_wherever_the_traffic_lands(busy):
    cluster = Cluster({**DAY, "by": "tenant"})
    pools = [cluster.join() for _ in range(3)]
    assert await spend_all(cluster, pools[:busy], "acme") == 9920


async def test_a_caller_waits_for_what_another_replica_has_only_reserved():
    cluster = Cluster(DAY)
    first, second = cluster.join(), cluster.join()
    hold = await cluster.reserve(first, 9000)
    asking = asyncio.create_task(second.reserve(event(), "judge", tokens(5000)))
    for _ in range(80):
        await cluster.turn()
    assert not asking.done()
    hold.settle(tokens(10))
    for _ in range(4):
        await cluster.turn()
    await breathe()
    assert asking.result()


async def test_what_a_dead_replica_held_stays_spent_and_nobody_waits_for_it():
    cluster = Cluster(DAY)
    await cluster.reserve(dead := cluster.join(), 9000)
    cluster.crash(dead)
    assert 800 < await spend_all(cluster, [cluster.join()]) <= 1000


async def test_a_replica_that_stops_gives_back_its_slice():
    cluster = Cluster(DAY)
    (await cluster.reserve(pool := cluster.join(), 100)).settle(tokens(40))
    cluster.write(pool, closing=True)
    assert cluster.join().ledger.taken(Key("tokens/day/all", "", END)) == 40


async def test_a_call_that_cost_more_than_it_reserved_counts_in_full_everywhere():
    cluster = Cluster(DAY)
    first, second = cluster.join(), cluster.join()
    (await cluster.reserve(first, 100)).settle(tokens(9950))
    await cluster.turn()
    with pytest.raises(CheckError):
        await cluster.reserve(second, 100)


async def test_most_calls_need_no_entry():
    cluster = Cluster({"tokens": 10**9, "per": "day"})
    pool = cluster.join()
    for _ in range(1000):
        (await cluster.reserve(pool, 100)).settle(tokens(40))
    assert len(cluster.log) < 10


def claim(name, amount):
    line = Line(key=Key("tokens/day/tenant", name, END), cap=1000, need=amount, want=amount)
    return Entry(holder="h", time=MIDNIGHT, lines=[line])


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 600)), max_size=20), st.data())
def test_a_snapshot_and_what_follows_it_give_the_whole_ledger(claims, data):
    entries, whole, early = [claim(*each) for each in claims], Ledger(), Ledger()
    upto = data.draw(st.integers(0, len(entries)))
    for entry in entries[:upto]:
        early.apply(entry, MIDNIGHT)
    written = data.draw(st.integers(upto, len(entries)))
    entries[written:written] = early.snapshot("h", upto, MIDNIGHT)
    for entry in entries:
        whole.apply(entry, MIDNIGHT)
    restored = restore(list(enumerate(entries))[upto:], upto, MIDNIGHT)
    assert {key: b.taken for key, b in restored.balances.items()} == {
        key: b.taken for key, b in whole.balances.items()
    }


def test_a_snapshot_is_not_trusted_if_partial_out_of_reach_or_from_the_future():
    ledger = Ledger()
    for number in range(600):
        ledger.apply(claim(str(number), 5), MIDNIGHT)
    tail = list(enumerate(ledger.snapshot("h", 600, MIDNIGHT), 601))
    assert len(restore(tail, 600, MIDNIGHT).balances) == 600
    assert restore(tail[:1], 600, MIDNIGHT) is None
    assert restore(tail, 601, MIDNIGHT) is None
    assert restore(tail, 600, MIDNIGHT - 3600) is None


def test_the_first_format_opens():
    lines = (Path(__file__).parents[1] / "fixtures/formats/v1/ledger.jsonl").read_text().splitlines()
    ledger = restore(list(enumerate(map(Entry.model_validate_json, lines), 7)), 7, MIDNIGHT)
    assert ledger.taken(Key("usd/day/tenant", "acme", END)) == 5_000_000 + 900_000 - 300_000
