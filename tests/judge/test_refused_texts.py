"""A text that a judge fails on is that text's trouble. A judge that fails on every text is down."""

import asyncio

import pytest

from sidecar.errors import CheckError
from sidecar.events import NO_USAGE
from sidecar.judge.health import LONGEST_RETRY_AFTER, REFUSALS_IN_A_ROW, Health, Patience
from sidecar.judge.protocol import JudgeFault
from sidecar.judge.request import Answer
from sidecar.testing import Reply, ScriptedJudge
from tests.support.asking import GOOD, ask, ask_all, gateway, tab, until

STATUSES = [400, 403, 429, 500, 503]


def choosy(status, **more):
    return ScriptedJudge(lambda call: Reply(status=status, **more) if "poison" in call.user else GOOD)


def tries(judge, word):
    return sum(word in call.user for call in judge.calls)


@pytest.mark.parametrize("count", [1, 20, 200])
@pytest.mark.parametrize("status", STATUSES)
async def test_texts_that_always_fail_never_take_a_healthy_judge_down(caplog, status, count):
    judge = choosy(status)
    through = gateway(patient=True, j=judge)
    poison = [asyncio.create_task(ask(through, f"poison {n}")) for n in range(count)]
    await until(lambda: tries(judge, "poison") >= min(3, count + 2 * (status != 400)))
    asked = 0
    async with asyncio.timeout(60):
        while not all(task.done() for task in poison):
            await ask(through, "sound", cache=False)
            asked += 1
            await asyncio.sleep(0.005)
    codes = {task.exception().code for task in poison}
    assert codes == {"judge_refused" if status in (400, 403) else "judge_unavailable"}
    assert tries(judge, "sound") == asked
    assert "judge is down" not in caplog.text


@pytest.mark.parametrize("status", [400, 403, 500])
async def test_with_no_other_traffic_a_control_shows_that_the_texts_are_to_blame(status):
    judge = choosy(status)
    through, tabs = gateway(patient=True, j=judge), [tab() for _ in range(20)]
    calls = (ask(through, f"poison {n}", on) for n, on in enumerate(tabs))
    results = await asyncio.wait_for(asyncio.gather(*calls, return_exceptions=True), 60)
    assert all(isinstance(result, CheckError) for result in results)
    assert through.problem() is None
    assert 0 < judge.usage.calls <= 3
    assert sum(on.usage.calls for on in tabs) == (len(judge.calls) if status == 500 else judge.usage.calls)


@pytest.mark.parametrize("status", [403, 429, 500])
async def test_a_backlog_with_a_few_such_texts_keeps_every_slot_busy(status):
    busy, widths = 0, []

    async def reply(call):
        nonlocal busy
        if "poison" in call.user:
            return Reply(status=status)
        busy += 1
        widths.append(busy)
        await asyncio.sleep(0.02)
        busy -= 1
        return GOOD

    through = gateway(patient=True, j=ScriptedJudge(reply, concurrency=16))
    tasks = [asyncio.create_task(ask(through, f"{'sound' if n % 50 else 'poison'} {n}")) for n in range(300)]
    await asyncio.gather(*(task for n, task in enumerate(tasks) if n % 50))
    for task in tasks[::50]:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert sum(max(widths[start : start + 50]) for start in range(0, 250, 50)) >= 5 * 14


async def test_one_tenants_429s_take_no_slot_from_another():
    together = asyncio.Barrier(8)

    async def reply(call):
        if "poison" in call.user:
            return Reply(status=429)
        if "sound" in call.user:
            await together.wait()
        return GOOD

    through = gateway(patient=True, j=(judge := ScriptedJudge(reply, concurrency=8)))
    poison = [asyncio.create_task(ask(through, f"poison {n}", tab("loud"))) for n in range(20)]
    await until(lambda: tries(judge, "poison") >= 20)
    await asyncio.wait_for(asyncio.gather(*(ask(through, f"sound {n}", tab("quiet")) for n in range(8))), 20)
    for task in poison:
        task.cancel()
    await asyncio.gather(*poison, return_exceptions=True)


@pytest.mark.parametrize("patient", [True, False])
async def test_an_hours_retry_after_holds_only_its_own_text(patient):
    judge = choosy(429, retry_after=3600)
    through = gateway(patient, j=judge)
    poison = asyncio.create_task(ask(through, "poison"))
    await until(lambda: judge.calls)
    results, _ = await asyncio.wait_for(ask_all(through, 50), 60)
    assert all(isinstance(result, Answer) for result in results)
    assert (poison.done(), tries(judge, "poison")) == (not patient, 1)
    poison.cancel()
    await asyncio.gather(poison, return_exceptions=True)


def test_an_hours_retry_after_for_the_whole_judge_is_backlog_and_is_checked_each_minute():
    health = Health(Patience(900, 900, holds=True))
    health.failed(JudgeFault("rate_limited", "", retry_after=3600), 0, 0, probe=True)
    assert not health.hopeless(1, 0)
    assert health.next_probe == LONGEST_RETRY_AFTER


@pytest.mark.parametrize("budget", [{}, {"calls": 1}])
async def test_a_judge_that_refuses_every_text_is_an_outage_whatever_its_words(budget):
    judge = ScriptedJudge(Reply("Computer says no.", status=400, delay=0.002), outage_wait=0, concurrency=8)
    through = gateway(patient=True, j=judge)
    work = asyncio.create_task(ask_all(through, 100, **budget))
    await until(through.problem)
    assert "refuses every text" in through.problem()
    before = len(judge.calls)
    await until(lambda: len(judge.calls) > before + 12)
    judge.script(GOOD)
    results, _ = await work
    assert sum(isinstance(result, CheckError) for result in results) == REFUSALS_IN_A_ROW - 1
    assert through.problem() is None


def test_answers_to_calls_from_before_an_account_closed_do_not_hide_it():
    health = Health(Patience(900, 900, holds=True))
    for now in range(10, 10 + REFUSALS_IN_A_ROW):
        health.answered(9, now, probe=False)
        health.suspect(JudgeFault("rejected", ""), now)
    assert health.doubted


async def test_such_texts_do_not_keep_a_judge_down_once_its_outage_is_over():
    judge = ScriptedJudge(Reply(status=401))
    through = gateway(patient=True, j=judge)
    poison = [asyncio.create_task(ask(through, f"poison {n}")) for n in range(300)]
    await until(through.problem)
    before = len(judge.calls)
    judge.script(lambda call: Reply(status=403) if "poison" in call.user else GOOD)
    await asyncio.gather(*poison, return_exceptions=True)
    assert ["poison" in call.user for call in judge.calls[before:]].index(False) < 70


async def test_a_command_reports_one_refusal_with_no_further_call():
    judge = choosy(403)
    with pytest.raises(CheckError, match="HTTP 403"):
        await ask(gateway(j=judge), "poison", on := tab())
    assert (len(judge.calls), on.usage) == (1, NO_USAGE)
