import asyncio
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import CheckError, ConfigError
from sidecar.events import NO_USAGE
from sidecar.judge.health import FAILURES_IN_A_ROW, Health, Patience
from sidecar.judge.protocol import JudgeFault
from sidecar.judge.request import Answer
from sidecar.testing import Reply, ScriptedJudge
from tests.support.asking import GOOD, ask, ask_all, gateway, tab, until

DOWN = JudgeFault("unreachable", "cannot be reached")


def answered(results):
    return all(isinstance(result, Answer) for result in results)


@pytest.mark.parametrize("patient", [True, False])
async def test_retry_after_is_waited_out_and_no_call_is_lost(server, patient):
    times = []

    def reply(_):
        times.append(time.monotonic())
        return Reply(status=429, retry_after=0.6) if len(times) <= FAILURES_IN_A_ROW + 1 else GOOD

    server.script(reply)
    results, _ = await ask_all(gateway(patient, j=server.settings(concurrency=1)), 10)
    assert answered(results)
    assert times[FAILURES_IN_A_ROW + 1] - times[FAILURES_IN_A_ROW] >= 0.6


@pytest.mark.parametrize("status", [429, 500, 503, 401, 404])
async def test_an_outage_is_backlog_with_one_probe_at_a_time(status):
    judge = ScriptedJudge(Reply(status=status, delay=0.005), concurrency=16)
    work = asyncio.create_task(ask_all(gateway(patient=True, j=judge), 200))
    await until(lambda: len(judge.calls) > 55)
    judge.peak, before = 0, len(judge.calls)
    await until(lambda: len(judge.calls) > before + 10)
    assert judge.peak == 1
    assert len({call.user for call in judge.calls[before:]}) > 4
    judge.script(Reply(GOOD, delay=0.005))
    results, _ = await work
    assert answered(results)
    assert judge.peak > 8


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([200, 200, 429, 500, 503, 400]), max_size=12), st.integers(1, 4), st.randoms()
)
def test_whatever_the_faults_and_cancellations_every_call_ends_and_is_settled(statuses, concurrency, chance):
    async def scenario():
        script = [Reply(GOOD, status=status, delay=chance.choice([0, 0.03])) for status in statuses]
        judge = ScriptedJudge(*script, GOOD, concurrency=concurrency, requests_per_minute=60_000)
        through, tabs = gateway(patient=True, j=judge), [tab() for _ in range(8)]
        tasks = [asyncio.create_task(ask(through, str(n % 6), on)) for n, on in enumerate(tabs)]
        for task in chance.sample(tasks, 3):
            await asyncio.sleep(chance.choice([0, 0.01]))
            task.cancel()
        assert not (await asyncio.wait(tasks, timeout=60))[1]
        assert all(task.cancelled() or isinstance(task.exception(), CheckError | None) for task in tasks)
        assert judge.usage.calls <= sum(on.usage.calls for on in tabs) <= len(judge.calls)
        judge.script(Reply(GOOD, delay=0.001))
        assert answered((await asyncio.wait_for(ask_all(through, 12), 60))[0])
        assert judge.peak <= concurrency

    asyncio.run(scenario())


async def test_waiting_for_a_slot_or_for_the_judge_takes_none_of_an_events_time():
    judge = ScriptedJudge(Reply(status=503, retry_after=1.5), GOOD, concurrency=1)
    await ask(gateway(j=ScriptedJudge()))  # Imports would take an event's time.
    results, _ = await ask_all(gateway(patient=True, j=judge), 5, seconds=1)
    assert answered(results)


async def test_after_the_configured_wait_events_are_let_go_until_the_judge_is_back():
    judge = ScriptedJudge(Reply(status=503), outage_wait=0.2, concurrency=4)
    through, began = gateway(patient=True, j=judge), time.monotonic()
    results, tabs = await ask_all(through, 300)
    assert time.monotonic() - began >= 0.2
    assert {error.code for error in results} == {"judge_unavailable"}
    assert all(on.usage == NO_USAGE for on in tabs)
    assert len(judge.calls) < 30
    judge.script(GOOD)
    await asyncio.sleep(0.1)
    assert answered((await ask_all(through, 20))[0])


async def test_a_judge_that_hangs_past_the_events_time_is_an_outage_too():
    judge = ScriptedJudge(Reply(hang=True), concurrency=4, timeout=0.5)
    work = asyncio.create_task(ask_all(gateway(patient=True, j=judge), 40, seconds=0.2))
    await until(lambda: len(judge.calls) > 2 * FAILURES_IN_A_ROW)
    judge.script(GOOD)
    results, _ = await work
    assert sum(isinstance(result, Answer) for result in results) >= 25


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply("Incorrect API key provided.", status=401), "refuses the API key"),
        (Reply("The model `m` does not exist.", status=404), "does not know the model"),
        (Reply("Model Not Exist", status=400), "does not know the model"),
        (Reply("insufficient_quota", status=429), "no credit"),
    ],
)
async def test_a_wrong_key_or_model_holds_events_without_end_and_says_so(server, caplog, reply, words):
    server.script(reply)
    through = gateway(patient=True, j=server.settings(outage_wait=0))
    work = asyncio.create_task(ask(through, "agent text"))
    await until(lambda: len(server.requests) >= FAILURES_IN_A_ROW + 3)
    assert words in through.problem()
    assert caplog.text.count(words) == 1
    assert "agent text" not in caplog.text
    server.script(GOOD)
    await work
    assert through.problem() is None


async def test_a_command_gives_up_and_its_next_call_tries_afresh():
    judge = ScriptedJudge(Reply(status=401), Reply(status=429, retry_after=3600))
    through = gateway(j=judge)
    with pytest.raises(CheckError, match="API key"):
        await ask(through)
    for _ in range(2):
        with pytest.raises(CheckError, match="rate-limiting"):
            await ask(through)
    assert len(judge.calls) == 2


async def test_a_fallback_answers_while_the_judge_is_down_and_no_longer():
    first = ScriptedJudge(Reply(status=503), fallbacks=["spare"], price={"input": 9, "output": 9})
    spare = ScriptedJudge(Reply(GOOD, usage=(10, 10)), mask=["pii"], price={"input": 1, "output": 1})
    through, on = gateway(patient=True, first=first, spare=spare), tab()
    answer = await ask(through, "ann@acme-corp.com", on)
    assert (answer.judge, answer.fields, on.usage.cost_usd) == ("spare", {"output": "[EMAIL_1]"}, 20e-6)
    first.script(GOOD)
    await asyncio.sleep(0.05)
    assert (await ask(through, "ann@acme-corp.com")).judge == "first"


async def test_calls_go_to_whichever_judge_comes_back_first():
    first, spare = ScriptedJudge(Reply(status=401), fallbacks=["spare"]), ScriptedJudge(Reply(status=503))
    through = gateway(patient=True, first=first, spare=spare)
    work = asyncio.create_task(ask_all(through, 10))
    await until(lambda: len(spare.calls) > 12)
    assert through.problem()
    spare.script(GOOD)
    assert {answer.judge for answer in (await work)[0]} == {"spare"}
    assert through.problem() is None


async def test_an_unreadable_reply_is_not_put_to_another_judge():
    spare = ScriptedJudge()
    with pytest.raises(CheckError, match="reply"):
        await ask(gateway(first=ScriptedJudge("Hm.", fallbacks=["spare"]), spare=spare))
    assert not spare.calls


def test_a_misspelt_fallback_is_refused_at_start():
    with pytest.raises(ConfigError, match="did you mean 'spare'"):
        gateway(first=ScriptedJudge(fallbacks=["sprae"]), spare=ScriptedJudge())


def test_pauses_grow_to_a_limit_and_late_failures_do_not_lengthen_them():
    health, pauses = Health(Patience(900, 900, holds=True)), []
    for _ in range(50):
        health.failed(DOWN, 0, 0, probe=False)
    now = 0
    for _ in range(4):
        pauses.append(health.next_probe - now)
        now = health.next_probe
        health.failed(DOWN, now, now, probe=True)
    assert pauses == pytest.approx([0.01, 0.02, 0.04, 0.04])


def test_an_answer_to_an_earlier_call_does_not_lift_retry_after():
    health = Health(Patience(900, 900, holds=True))
    health.failed(JudgeFault("rate_limited", "", retry_after=20), 0, 1, probe=False)
    health.answered(0, 2, probe=False)
    assert not health.available(20.9)
    assert health.available(21)
