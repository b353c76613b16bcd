import asyncio

import pytest
from pydantic import BaseModel

from sidecar.errors import CheckError
from sidecar.events import NO_USAGE
from sidecar.testing import Reply, ScriptedJudge
from tests.support.asking import GOOD, ask, gateway, tab, until


class Reason(BaseModel):
    reason: str


async def test_identical_work_is_paid_for_once_whether_finished_or_in_flight():
    judge = ScriptedJudge(latency=0.01)
    through, tabs = gateway(j=judge), [tab() for _ in range(64)]
    answers = await asyncio.gather(*(ask(through, on=on) for on in tabs))
    answers[0].reply.confidence = 0.0
    later = await ask(through, on=(broke := tab(calls=0)))
    assert len(judge.calls) == 1
    assert sum((on.usage for on in [*tabs, broke]), NO_USAGE) == judge.usage
    assert {answer.reply.confidence for answer in [*answers[1:], later]} == {0.9}


@pytest.mark.parametrize(
    "other",
    [
        lambda: {"on": tab("acme")},
        lambda: {"on": tab("")},
        lambda: {"text": "text "},
        lambda: {"judge": "b"},
        lambda: {"reply": Reason},
        lambda: {"max_tokens": 511},
        lambda: {"temperature": 0.1},
        lambda: {"top_logprobs": 5},
        lambda: {"cache": False},
    ],
)
async def test_nothing_is_shared_between_calls_that_differ(other):
    judge = ScriptedJudge(latency=0.01, logprobs=True)
    through = gateway(a=judge, b=judge)
    await asyncio.gather(ask(through), ask(through, **other()))
    assert len(judge.calls) == 2


async def test_samples_are_neither_kept_nor_served():
    judge = ScriptedJudge()
    through = gateway(j=judge)
    for cache in (False, False, True, False):
        await ask(through, cache=cache)
    assert len(judge.calls) == 4


async def test_an_unreadable_reply_is_not_kept():
    through = gateway(j=ScriptedJudge("Hm.", GOOD))
    with pytest.raises(CheckError):
        await ask(through)
    assert (await ask(through)).reply.confidence == 0.9


async def test_those_who_wait_on_a_cancelled_call_ask_for_themselves():
    judge = ScriptedJudge(Reply(hang=True), GOOD)
    through = gateway(j=judge)
    leader, follower = (asyncio.create_task(ask(through)) for _ in range(2))
    await until(lambda: judge.calls)
    leader.cancel()
    assert (await follower).reply.confidence == 0.9


@pytest.mark.parametrize(("cache", "calls"), [({}, 40), ({"megabytes": 0.02}, 80), ({"megabytes": 0}, 80)])
async def test_the_cache_holds_no_more_than_its_size(cache, calls):
    judge = ScriptedJudge()
    through = gateway(cache=cache, j=judge)
    for number in [*range(40)] * 2:
        await ask(through, str(number))
    assert len(judge.calls) == calls


async def test_a_reply_is_not_used_after_its_time():
    judge = ScriptedJudge()
    through = gateway(cache={"seconds": 0.01}, j=judge)
    await ask(through)
    await asyncio.sleep(0.02)
    await ask(through)
    assert len(judge.calls) == 2
