import asyncio
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.budget.account import Amount
from sidecar.errors import CheckError, ConfigError
from sidecar.events import NO_USAGE
from sidecar.judge.health import Patience
from sidecar.judge.request import MAX_PARTS, PlannedCall, Request
from sidecar.testing import Reply, ScriptedJudge
from tests.support.asking import GOOD, ask, ask_all, gateway, tab, until

PRICE = {"input": 1, "output": 4}


async def charged(server, **more):
    through, on = gateway(j=server.settings(**more)), tab()
    await ask(through, on=on)
    await through.aclose()
    return on.usage


@pytest.mark.parametrize("status", [408, 429, 503, 529])
async def test_a_call_that_was_turned_away_counts_toward_nothing(server, status):
    server.script(Reply(status=status), Reply(status=status), Reply(GOOD, usage=(100, 10)))
    on = tab(calls=1)
    await ask(gateway(patient=True, j=server.settings(price=PRICE)), on=on)
    assert Amount.of(on.usage) == (1, 110, 0.00014)


@pytest.mark.parametrize("status", [400, 401, 403, 404, 413, 422])
async def test_a_refused_call_is_released_and_not_repeated(server, status):
    server.script(Reply(status=status))
    with pytest.raises(CheckError, match=f"HTTP {status}"):
        await ask(gateway(j=server.settings()), on=(on := tab()))
    assert (on.usage, len(server.requests)) == (NO_USAGE, 1)


async def test_a_call_that_never_connected_is_released(monkeypatch):
    monkeypatch.setattr("sidecar.judge.client.QUICK", Patience(0.05, 0.05, holds=False))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        through = gateway(j={"model": "m", "api_base": f"http://127.0.0.1:{closed.getsockname()[1]}/v1"})
        with pytest.raises(CheckError, match="cannot be reached: nothing listens") as raised:
            await ask(through, on=(on := tab()))
    assert (raised.value.code, on.usage) == ("judge_unavailable", NO_USAGE)


@pytest.mark.parametrize(
    "fault", [Reply(status=500), Reply(status=504), Reply(drop=True), Reply(body=b"<p>")]
)
async def test_a_call_that_may_have_been_worked_on_is_charged_its_reservation(server, fault):
    server.script(Reply(GOOD, usage=False))
    reservation = await charged(server, price=PRICE)
    assert reservation.output_tokens == 512
    assert reservation.input_tokens > server.usage.input_tokens * 4
    server.script(fault)
    with pytest.raises(CheckError):
        await ask(gateway(j=server.settings(price=PRICE, retries=1)), on=(on := tab()))
    assert on.usage == reservation + reservation
    assert len(server.requests) == 3


async def test_a_time_out_is_charged_and_tried_again():
    judge = ScriptedJudge(Reply(hang=True), Reply(GOOD, usage=(100, 10)), timeout=0.2)
    await ask(gateway(j=judge), on=(on := tab()))
    assert (on.usage.calls, on.usage.output_tokens) == (2, 512 + 10)


async def test_retries_stop_at_the_budget():
    judge = ScriptedJudge(Reply(status=500), retries=5)
    with pytest.raises(CheckError, match="budget"):
        await ask(gateway(j=judge), on=tab(calls=2))
    assert len(judge.calls) == 2


async def test_a_cancelled_call_is_charged_unless_it_was_still_queueing():
    judge = ScriptedJudge(Reply(hang=True), GOOD, concurrency=1)
    through, sent, queued = gateway(j=judge), tab(), tab()
    tasks = [asyncio.create_task(ask(through, str(id(on)), on)) for on in (sent, queued)]
    await until(lambda: judge.calls)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    assert (sent.usage.calls, sent.usage.output_tokens, queued.usage) == (1, 512, NO_USAGE)
    assert (await ask(through)).reply.confidence == 0.9


@pytest.mark.parametrize("budget", [{"calls": 0}, {"tokens": 600}, {"usd": 0.002}])
async def test_no_call_is_made_that_the_budget_might_not_cover(budget):
    judge = ScriptedJudge(price=PRICE)
    with pytest.raises(CheckError) as raised:
        await ask(gateway(j=judge), on=tab(**budget))
    assert (raised.value.code, judge.calls) == ("budget", [])


async def test_with_64_at_once_each_event_has_exactly_its_own_tokens(server):
    server.script(lambda call: Reply(GOOD, usage=(100 + int(call.fields["output"][5:]), 7), delay=0.02))
    _, tabs = await ask_all(gateway(j=server.settings()), 64)
    assert [on.usage.input_tokens for on in tabs] == list(range(100, 164))
    assert sum((on.usage for on in tabs), NO_USAGE) == server.usage


@pytest.mark.parametrize(
    ("judge", "usd"),
    [
        ({"model": "openai/gpt-4o-mini"}, 1000 * 0.15 + 9000 * 0.075 + 100 * 0.6),
        ({"model": "gpt-4o-mini-2024-07-18"}, 1000 * 0.15 + 9000 * 0.075 + 100 * 0.6),
        ({"model": "openai/gpt-4o"}, 1000 * 2.5 + 9000 * 1.25 + 100 * 10),
        ({"model": "openai/gpt-4o", "price": PRICE | {"cached_input": 0.1}}, 1000 + 900 + 400),
        ({"price": PRICE}, 10_000 + 400),
        ({"price": {"input": 0, "output": 0}}, 0),
    ],
)
async def test_cached_tokens_are_part_of_the_input_at_their_own_price(server, judge, usd):
    server.script(Reply(GOOD, usage=(10_000, 100), cached_tokens=9000))
    usage = await charged(server, **judge)
    assert (usage.input_tokens, usage.cost_usd) == (10_000, pytest.approx(usd / 1e6))


@pytest.mark.parametrize(
    ("model", "read", "usd"),
    [
        ("gpt-4o-mini-2024-07-18", 10_000, 1000 * 0.15 + 9000 * 0.075 + 100 * 0.6),
        ("gpt-6-luna", 309_000, 300_000 * 0.2 + 9000 * 0.02 + 100 * 0.75),
    ],
)
async def test_openai_itself_is_priced_by_the_tier_of_the_call(server, monkeypatch, model, read, usd):
    monkeypatch.setenv("OPENAI_API_KEY", "scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.script(Reply(GOOD, usage=(read, 100), cached_tokens=9000))
    assert (await charged(server, model=model, api_base=None)).cost_usd == pytest.approx(usd / 1e6)


@pytest.mark.parametrize("model", ["openai/my-model", "openai/gpt-4o-mine"])
async def test_an_unknown_cost_is_null_and_a_usd_budget_is_refused(server, model):
    assert (await charged(server, model=model)).cost_usd is None
    with pytest.raises(ConfigError, match=r"judges\.spare\.price"):
        first = server.settings(price=PRICE, fallbacks=["spare"])
        gateway(first=first, spare=server.settings(model=model)).require_prices([None])


@pytest.mark.parametrize("model", ["openai/gpt-4o-mini", "openai/gpt-6-luna", "deepseek/deepseek-flash"])
@pytest.mark.parametrize("size", [10, 300_000])
async def test_the_reservation_covers_the_dearest_bill_at_any_size(server, monkeypatch, model, size):
    monkeypatch.setenv("KEY", "k")
    server.script(Reply(GOOD, usage=False), lambda call: Reply(GOOD, usage=(len(call.user), call.max_tokens)))
    through, reserved, billed = gateway(j=server.settings(model=model, api_key_env="KEY")), tab(), tab()
    for on in (reserved, billed):
        await ask(through, "a b " * (size // 4), on, cache=False)
    assert 0 < billed.usage.cost_usd <= reserved.usage.cost_usd


@settings(max_examples=30)
@given(st.sampled_from("aé東🙂"), st.integers(4096, 9000))
def test_text_that_fills_the_room_fits_the_context_at_a_token_a_byte(letter, context):
    through = gateway(j=ScriptedJudge(Reply(GOOD, usage=False), context_tokens=context))
    room = through.room(None, Request("Judge it.", {"output": ""}))
    asyncio.run(ask(through, letter * (room // len(letter.encode())), on := tab()))
    assert context - 1024 < Amount.of(on.usage).tokens <= context


def test_default_budgets_cover_parts_retries_and_fallbacks():
    through = gateway(a=ScriptedJudge(price=PRICE, retries=1, fallbacks=["b"]), b=ScriptedJudge(retries=0))
    plan = [PlannedCall(None, 100), PlannedCall("a", 300), PlannedCall(None, 900, optional=True)]
    assert through.worst_case(plan).calls == 3 * 3 * MAX_PARTS
    assert through.minimum(plan) == (2, 428, pytest.approx((128 + 300 * 4) / 1e6))
    assert through.likely(plan, 4000).input_tokens == 2800
    assert gateway().worst_case(plan[2:]).calls == 0
