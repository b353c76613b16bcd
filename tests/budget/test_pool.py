import asyncio
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from pydantic import ValidationError

from sidecar import Verifier
from sidecar.budget import pool as pools
from sidecar.budget.account import Amount
from sidecar.budget.periods import window_end
from sidecar.budget.pool import LocalPool
from sidecar.budget.settings import SharedBudget
from sidecar.errors import CheckError, ConfigError
from sidecar.testing import ScriptedJudge
from tests.support.ledger import MIDNIGHT, Cluster, breathe, event, tokens


def local(*budgets):
    clock = Cluster(*budgets)
    return LocalPool(clock.budgets, lambda: clock.now), clock


async def calls_allowed(pool, amount, who=None, judge="judge"):
    for count in range(10_000):
        try:
            (await pool.reserve(who or event(), judge, amount)).settle(amount)
        except CheckError:
            return count
    return None


@pytest.mark.parametrize(
    ("per", "now", "end"),
    [
        ("minute", "2027-01-02T10:15:00", "2027-01-02T10:16"),
        ("hour", "2027-01-02T10:59:59.999", "2027-01-02T11:00"),
        ("day", "2027-01-31T23:00", "2027-02-01"),
        ("month", "2027-01-31T23:00", "2027-02-01"),
        ("month", "2028-02-01T00:00", "2028-03-01"),
        ("month", "2027-12-15T00:00", "2028-01-01"),
    ],
)
def test_windows_follow_the_calendar_in_utc(per, now, end):
    def utc(text):
        return datetime.fromisoformat(f"{text}{'' if 'T' in text else 'T00:00'}Z").timestamp()

    assert window_end(per, utc(now)) == utc(end)


@pytest.mark.parametrize(
    "budget",
    [{}, {"usd": 1, "tokens": 1}, {"usd": -1}, {"usd": 1, "overrides": {"a": 2}}, {"usd": 1, "by": "model"}],
)
def test_a_budget_that_says_no_one_thing_is_refused(budget):
    with pytest.raises(ValidationError):
        SharedBudget(per="day", **budget)


async def test_dollars_add_up_exactly():
    pool, _ = local({"usd": 0.3, "per": "day"})
    assert await calls_allowed(pool, Amount(1, 5, 0.0001)) == 3000


async def test_each_name_has_its_own_cap_within_the_overall_one():
    by_tenant = {"tokens": 100, "per": "day", "by": "tenant", "overrides": {"acme": 300, "banned": 0}}
    pool, _ = local(by_tenant, {"tokens": 550, "per": "day"})
    allowed = [
        await calls_allowed(pool, tokens(10), event(name)) for name in ("banned", "a", "acme", None, "b")
    ]
    assert allowed == [0, 10, 30, 10, 5]


async def test_budgets_go_by_agent_and_by_judge():
    pool, _ = local({"tokens": 30, "per": "day", "by": "agent"}, {"tokens": 50, "per": "day", "by": "judge"})
    asks = [("a", "x"), ("b", "x"), ("b", "y")]
    assert [await calls_allowed(pool, tokens(10), event(agent=a), judge) for a, judge in asks] == [3, 2, 1]


async def test_of_two_budgets_alike_the_lower_holds():
    pool, _ = local({"tokens": 100, "per": "day"}, {"tokens": 50, "per": "day"})
    assert await calls_allowed(pool, tokens(10)) == 5


async def test_a_new_window_starts_afresh_but_a_clock_set_back_does_not():
    pool, clock = local({"tokens": 20, "per": "minute"})
    assert await calls_allowed(pool, tokens(10)) == 2
    clock.now += 60
    assert await calls_allowed(pool, tokens(10)) == 2
    clock.now -= 60
    assert await calls_allowed(pool, tokens(10)) == 0
    assert len(pool.leases) == 1


async def test_a_caller_that_waits_past_midnight_is_charged_to_the_new_day():
    pool, clock = local({"tokens": 100, "per": "day"})
    await pool.reserve(event(), "judge", tokens(100))
    waiting = asyncio.create_task(pool.reserve(event(), "judge", tokens(60)))
    await breathe()
    clock.now += 86_400
    pool.now()
    (await waiting).settle(tokens(60))
    assert await calls_allowed(pool, tokens(10)) == 4


async def test_a_caller_cancelled_as_it_is_served_holds_nothing():
    pool, _ = local({"tokens": 100, "per": "day"})
    hold = await pool.reserve(event(), "judge", tokens(100))
    waiting = asyncio.create_task(pool.reserve(event(), "judge", tokens(60)))
    await breathe()
    hold.settle(Amount())
    waiting.cancel()
    await breathe()
    assert await calls_allowed(pool, tokens(10)) == 10


async def test_names_past_the_limit_are_refused_and_known_ones_go_on(monkeypatch):
    monkeypatch.setattr(pools, "MAX_NAMES", 2)
    pool, _ = local({"tokens": 100, "per": "day", "by": "tenant"})
    for name in "aba":
        await pool.reserve(event(name), "judge", tokens(1))
    with pytest.raises(CheckError, match="already follow 2 names"):
        await pool.reserve(event("c"), "judge", tokens(1))


def test_threads_with_loops_of_their_own_share_one_budget():
    pool, _ = local({"tokens": 20_000, "per": "day"})
    with ThreadPoolExecutor(4) as threads:
        counts = threads.map(lambda _: asyncio.run(calls_allowed(pool, tokens(10))), range(4))
    assert sum(counts) == 2000


@pytest.mark.parametrize(("replicas", "overload"), [(1, 0.5), (1, 20), (3, 5)])
async def test_pacing_spreads_a_budget_over_its_window(replicas, overload):
    cluster, chance = Cluster({"tokens": 50_000, "per": "hour", "pace": True}), random.Random(0)
    members, events = [cluster.join() for _ in range(replicas)], int(500 * overload)
    spent, weight = [0] * 4, 0
    for number in range(events):
        cluster.now = max(cluster.now, MIDNIGHT + 3590 * number / events)
        await cluster.turn(0)
        pool = chance.choice(members)
        if chance.random() < (probability := pool.probability(event())):
            (await cluster.reserve(pool, 300)).settle(tokens(100))
            spent[4 * number // events] += 100
            weight += 1 / probability
    assert spent == pytest.approx([12_500 * min(1, overload)] * 4, rel=0.2)
    assert weight == pytest.approx(events, rel=0.15)


def test_a_burst_is_paced_before_any_of_it_has_been_paid_for():
    pool, _ = local({"tokens": 1_000_000, "per": "day", "pace": True})
    assert sum(pool.probability(event()) for _ in range(5000)) < 100


async def test_pacing_by_judge_spares_chains_that_use_another():
    pool, _ = local({"tokens": 10**6, "per": "day", "by": "judge", "pace": True})
    (await pool.reserve(event(), "dear", tokens(200_000))).settle(tokens(200_000))
    assert pool.probability(event(), ["dear"]) < 0.001
    assert pool.probability(event(), ["cheap"]) == 1


async def test_with_the_budget_spent_free_stages_still_run_and_the_verdict_says_why():
    judge, config = ScriptedJudge(), {"budgets": [{"tokens": 6000, "per": "month"}]}
    verifier = Verifier("confidence", "pii", judges={"j": judge}, config=config)
    verdicts = await asyncio.gather(*(verifier.averify(input="Hi", output=f"Answer {n}") for n in range(60)))
    assert 3000 < judge.usage.input_tokens + judge.usage.output_tokens <= 6000
    last = verdicts[-1]
    assert (last.outcome, last.cause, last.stages[1].outcome) == ("unverified", "budget", "pass")
    assert "6,000 tokens per month" in last.reason
    assert (await verifier.averify(input="Hi", output="Card 4111 1111 1111 1111")).outcome == "fail"


async def test_what_pacing_leaves_out_is_unverified_with_its_probability():
    config = {"budgets": [{"tokens": 100_000, "per": "month", "pace": True}]}
    verifier = Verifier("confidence", judges={"j": ScriptedJudge()}, config=config)
    verdicts = [await verifier.averify(id=str(n), input="Hi", output=f"Answer {n}") for n in range(100)]
    assert (verdicts[0].outcome, verdicts[0].probability) == ("pass", 1)
    left_out = [verdict for verdict in verdicts if verdict.outcome != "pass"]
    assert len(left_out) > 50
    assert all(v.outcome == "unverified" and v.cause == "paced" and 0 < v.probability < 1 for v in left_out)


def test_a_budget_in_dollars_needs_prices():
    with pytest.raises(ConfigError, match="price"):
        Verifier("confidence", judges={"j": ScriptedJudge()}, config={"budgets": [{"usd": 1, "per": "day"}]})


def test_an_override_for_a_judge_that_does_not_exist_is_refused():
    def verifier(name):
        budgets = [{"tokens": 10**6, "per": "day", "by": "judge", "overrides": {name: 0}}]
        return Verifier("confidence", config={"budgets": budgets}, judges={"dear": ScriptedJudge()})

    assert verifier("dear").verify(input="Hi", output="Hello").cause == "budget"
    with pytest.raises(ConfigError, match="'daer', which is not a judge"):
        verifier("daer")
