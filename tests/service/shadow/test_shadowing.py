import asyncio
import threading
import time

import httpx
import pytest

from sidecar import ConfigError, Verifier
from sidecar.budget.account import Amount
from sidecar.budget.pool import LocalPool, ShadowPool
from sidecar.budget.settings import SharedBudget
from sidecar.config import load, shadows
from sidecar.errors import CheckError
from sidecar.events import AgentOutput
from sidecar.service import acls, app
from sidecar.service.shadow import worker
from sidecar.testing import ScriptedServer
from tests.support.service import wait_for
from tests.support.spans import receiver, spans_in

CARD = "Card 4111 1111 1111 1111"
SURE = {"reason": "", "confidence": 0.9, "relevance": 1}


def shadow(*stages, **more):
    return {"shadow": True, "stages": list(stages), **more}


def shadow_verdicts(site, count):
    return {(each["chain"], each["event_id"]): each for each in site.read("shadow-verdicts", count)}


def metrics_of(service):
    return httpx.get(f"http://127.0.0.1:{service.status.ports['http']}/metrics").text


def test_an_event_gets_every_shadow_chain_that_matches_and_nothing_acts_on_them(site):
    chains = {
        "strict": shadow("pii", on_fail="retry(1) -> escalate"),
        "live": {"stages": ["secrets"]},
        "mending": shadow("pii", match={"agent": "support"}, on_fail="repair -> reject"),
    }
    site.create()
    site.send({"id": "before", "output": CARD})
    with site.running("verify", "shadow", chains=chains) as service:
        site.send({"id": "stale", "output": CARD}, timestamp=int(time.time() - 2 * 86_400) * 1000)
        site.send(b"{broken", {"id": "a", "output": CARD, "agent": "support"}, {"id": "b", "output": "Hello"})
        found = shadow_verdicts(site, 3)
        live = site.read("verdicts", 4)
        scraped = metrics_of(service)
    assert {key: (each["outcome"], each["action"]) for key, each in found.items()} == {
        ("strict", "a"): ("fail", "retry"),
        ("mending", "a"): ("fail", "repair"),
        ("strict", "b"): ("pass", "accept"),
    }
    assert found["mending", "a"]["repaired_output"] is None
    assert [(each["chain"], each["outcome"]) for each in live] == [("live", "pass")] * 4
    assert [site.read(topic) for topic in ("escalations", "retries", "retry-waits")] == [[], [], []]
    assert len(site.read("dead-letters")) == 1
    assert all(line.startswith("sidecar_shadow") for line in scraped.splitlines() if '"mending"' in line)


def test_shadow_chains_that_hang_at_the_live_judge_delay_nothing_and_finish_after_a_restart(site):
    answer = threading.Event()

    async def slow_for_shadows(call):
        while call.schema and not answer.is_set():
            await asyncio.sleep(0.05)
        return SURE

    chains = {
        "live": {"stages": ["logprob"]},
        "one": shadow("confidence"),
        "two": shadow("pii", "confidence"),
    }
    with ScriptedServer(slow_for_shadows) as judge:
        sections = {
            "chains": chains,
            "judges": {"a": judge.settings(concurrency=1, logprobs=True)},
            "kafka": {"drain_seconds": 0.5},
        }
        with site.running("verify", "shadow", **sections):
            site.send(*({"id": str(n), "input": "Well?", "output": f"Answer {n}."} for n in range(8)))
            assert all(each["usage"]["calls"] for each in site.read("verdicts", 8))
            wait_for(lambda: site.committed().offset == 8, "the live commit")
            wait_for(lambda: "deferred" in site.committed("shadow").metadata, "the shadows to be deferred")
            assert site.read("shadow-verdicts") == []
        answer.set()
        del chains["one"]
        with site.running("shadow", **sections):
            wait_for(lambda: site.committed("shadow").offset == 8, "the shadows' commit")
    found = shadow_verdicts(site, 8)
    assert {key: each["outcome"] for key, each in found.items()} == {
        ("two", str(n)): "pass" for n in range(8)
    }


def test_shadow_chains_stand_still_while_the_live_ones_are_behind(site, monkeypatch):
    monkeypatch.setattr(worker, "MOST_LIVE_LAG", -1)
    with site.running("verify", "shadow", chains={"trial": shadow("secrets")}):
        site.send({"id": "a", "output": CARD})
        wait_for(lambda: site.committed().offset == 1, "the live commit")
        assert site.read("verdicts")[0]["outcome"] == "fail"
        assert site.read("shadow-verdicts") == []
        monkeypatch.undo()
        assert shadow_verdicts(site, 1)["trial", "a"]["outcome"] == "pass"


def test_the_service_keeps_shadow_chains_to_their_share_and_out_of_traces(site):
    received = []
    with ScriptedServer(SURE) as judge, receiver("http/protobuf", received.append) as env:
        process = site.start(
            "verify",
            "shadow",
            env=env,
            chains={"live": {"stages": ["confidence"]}, "trial": shadow("confidence")},
            judges={"a": judge.settings()},
            budgets=[{"tokens": 200_000, "per": "month", "shadow_share": 0.02}],
        )
        site.send(*({"id": str(n), "input": "Well?", "output": f"Answer {n}."} for n in range(20)))
        found = list(shadow_verdicts(site, 20).values())
        assert {each["outcome"] for each in site.read("verdicts", 20)} == {"pass"}
        process.stop()
    assert {each["cause"] for each in found} == {None, "budget"}
    assert sum(each["usage"]["input_tokens"] + each["usage"]["output_tokens"] for each in found) <= 4000
    assert sum(len(spans_in(request)) for request in received) == 20 * 3


@pytest.mark.parametrize(("chains", "live_share"), [({"trial": shadow("confidence")}, 0.9), ({}, 1)])
def test_live_and_shadow_calls_together_keep_to_a_judges_rates(chains, live_share):
    judge = {"model": "openai/any", "requests_per_minute": 600, "tokens_per_minute": 60_000}
    config = load({"judges": {"a": judge}, "chains": {"live": {"stages": ["pii"]}, **chains}})
    live = app.Service(config, app.chosen(config, ["monitor"])).resources
    for resources, share in (live, live_share), (shadows.resources(config, live), 0.1):
        limits = resources.judges._settings["a"]
        assert (limits.requests_per_minute, limits.tokens_per_minute) == pytest.approx(
            (600 * share, 60_000 * share)
        )


def test_a_shadow_call_must_fit_in_its_share_and_in_the_budget():
    async def granted(pool, tenant):
        for count in range(100):
            try:
                hold = await pool.reserve(AgentOutput(output="", tenant=tenant), "a", Amount(1, 100))
            except CheckError:
                return count
            hold.settle(Amount(1, 100))
        return None

    live = LocalPool([SharedBudget(tokens=2000, per="day", by="tenant")], clock=lambda: 0)
    share = ShadowPool(live)
    turns = [(share, "a"), (live, "a"), (live, "b"), (share, "b")]
    assert [asyncio.run(granted(pool, tenant)) for pool, tenant in turns] == [2, 18, 20, 0]


def test_a_shadow_chain_never_decides_and_leaves_the_default_chain_on():
    verdict = Verifier(config={"chains": {"trial": shadow("secrets")}}, on_fail="reject").verify(output=CARD)
    assert (verdict.chain, verdict.outcome, verdict.action) == ("default", "fail", "reject")


def test_a_shadow_chain_on_conversations_is_refused():
    with pytest.raises(ConfigError, match="a shadow chain checks turns"):
        load({"chains": {"trial": shadow("stuck", scope="conversation")}})


def test_the_role_may_write_nothing_that_anyone_acts_on():
    config = load({"chains": {"trial": shadow("pii")}, "budgets": [{"tokens": 9, "per": "day"}]})
    needed = acls.needed(config, app.chosen(config, ["shadow"]))
    written = {acl.name for acl in needed if acl.operation == "Write"}
    assert written == {"verify.shadow-verdicts", "verify.deferred", "verify.ledger"}
