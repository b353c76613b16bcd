import asyncio

import pytest

from sidecar import Verifier
from sidecar.errors import ConfigError
from sidecar.review.failure_rate import verdict_counts
from sidecar.testing import Reply, ScriptedJudge
from sidecar.testing.script import PASSING
from tests.support.tiers import TIERS, teaching_events, told


async def taught(*events):
    verifier = Verifier({"cascade": {"stages": TIERS, "recall": 0.9}})
    for event in events or teaching_events():
        await verifier.averify(event)
    return verifier


async def entries(verifier, cheap, last, count=200):
    return [(await verifier.averify(told(number, cheap, last))).stages[0] for number in range(count)]


@pytest.mark.parametrize(
    ("cheap", "last", "outcome", "tier"),
    [
        ("pass", "fail", "pass", "cheap"),
        ("fail", "pass", "fail", "cheap"),
        ("uncertain", "pass", "pass", "last"),
        ("uncertain", "uncertain", "uncertain", "last"),
        ("error", "pass", "pass", "last"),
        ("not_applicable", "fail", "fail", "last"),
        ("uncertain", "error", "unverified", "last"),
        ("uncertain", "not_applicable", "uncertain", "cheap"),
        ("error", "not_applicable", "unverified", "cheap"),
    ],
)
async def test_without_recall_the_first_sure_tier_decides(cheap, last, outcome, tier):
    verdict = await Verifier({"cascade": TIERS}).averify(told(0, cheap, last))
    own, *nested = verdict.stages
    assert (verdict.outcome, verdict.decided_by, own.details["tier"]) == (outcome, "cascade", tier)
    assert [entry.parent for entry in nested] == ["cascade"] * (1 if cheap in ("pass", "fail") else 2)
    assert verdict.cause == ("judge_unavailable" if outcome == "unverified" else None)


async def test_until_the_evidence_suffices_everything_goes_to_the_last_stage():
    results = await entries(await taught(*teaching_events(50)), "pass", "pass")
    assert {(entry.details["tier"], entry.details["why"]) for entry in results} == {("last", "learning")}


async def test_then_safe_scores_pass_except_for_the_random_slice():
    verifier = await taught()
    results = await entries(verifier, 0.9, "pass")
    ways = [(entry.details["tier"], entry.details["why"]) for entry in results]
    assert set(ways) == {("cheap", "safe"), ("last", "slice")}
    assert 3 <= ways.count(("last", "slice")) <= 20
    assert [entry.details for entry in await entries(verifier, 0.9, "pass")] == [e.details for e in results]


@pytest.mark.parametrize("cheap", [0.1, "fail", "error", "not_applicable"])
async def test_a_cheap_tier_never_fails_an_event_and_passes_none_that_it_could_not_score(cheap):
    results = await entries(await taught(), cheap, "pass", 30)
    assert {(entry.outcome, entry.details["tier"]) for entry in results} == {("pass", "last")}


async def test_a_tier_that_was_down_has_taught_nothing():
    verifier = await taught(*(told(number, "error", "fail") for number in range(200)))
    assert (await entries(verifier, 0.9, "fail", 1))[0].details["why"] == "learning"


async def test_it_falls_back_when_the_slice_finds_what_would_have_passed():
    results = await entries(await taught(), 0.9, "fail", 150)
    whys = [entry.details["why"] for entry in results]
    assert "safe" in whys[: whys.index("fallback")]
    assert {entry.outcome for entry in results[whys.index("fallback") :]} == {"fail"}


async def test_chains_with_the_same_stages_learn_apart():
    stages = [{"cascade": {"stages": TIERS, "recall": 0.9}}]
    verifier = Verifier(
        config={"chains": {"a": {"match": {"agent": "a"}, "stages": stages}, "b": {"stages": stages}}}
    )
    for event in teaching_events():
        await verifier.averify({**event, "agent": "a"})
    whys = [
        (await verifier.averify({**told(0, 0.1, "pass"), "agent": a})).stages[0].details["why"] for a in "ab"
    ]
    assert whys[0] != whys[1] == "learning"


async def test_a_verdict_says_what_was_saved():
    judge = ScriptedJudge(Reply(PASSING, usage=(100, 50)), price={"input": 10, "output": 20})
    verifier = Verifier({"cascade": [TIERS[0], "confidence"]}, judges={"j": judge})
    paid, spared = [await verifier.averify(told(n, cheap, None)) for n, cheap in enumerate([0.5, "pass"])]
    assert paid.usage.cost_usd == verdict_counts(spared)["usd.cascades"] == 0.002
    assert spared.usage.calls == 0


@pytest.mark.parametrize(
    "options",
    [
        {"stages": TIERS[:1]},
        {"stages": TIERS, "recall": 1},
        {"stages": ["pii", {"tools": {"sample": 0.5}}], "recall": 0.9},
    ],
)
def test_a_cascade_that_could_keep_no_promise_is_refused(options):
    with pytest.raises(ConfigError):
        Verifier({"cascade": options})


async def test_on_a_backlog_it_learns_and_falls_back_as_soon_as_on_a_trickle():
    def last_stage(call):
        return {**PASSING, "confidence": 0.1 if "Bad" in call.user else 0.9}

    def event(number):
        bad = number % 2
        cheap = 0.2 if bad and number < 600 else 0.9
        return {**told(number, cheap, None), "output": f"{'Bad' if bad else 'Good'} {number}"}

    judge = ScriptedJudge(last_stage, latency=0.002, concurrency=4)
    verifier = Verifier({"cascade": {"stages": [TIERS[0], "confidence"], "recall": 0.9}}, judges={"j": judge})
    verdicts = await asyncio.gather(*(verifier.averify(event(number)) for number in range(2000)))
    whys = [verdict.stages[0].details["why"] for verdict in verdicts]
    assert whys.count("learning") < 220
    assert whys.index("fallback") < 1300


async def test_while_the_last_stage_cannot_answer_for_a_tenant_nothing_of_its_passes_on_the_promise():
    verifier = await taught()

    async def outcomes(last, **owner):
        return [(await verifier.averify(told(n, 0.9, last) | owner)).outcome for n in range(100)]

    assert set(await outcomes("error", tenant="spent")) == {"unverified"}
    assert "safe" in [entry.details["why"] for entry in await entries(verifier, 0.9, "pass")]
    running_out = await outcomes("error")
    assert set(running_out[running_out.index("unverified") :]) == {"unverified"}
    whys = [entry.details["why"] for entry in await entries(verifier, 0.9, "pass")]
    assert whys.count("unwatched") <= 1 and whys.count("safe") > 150
