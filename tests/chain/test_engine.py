import asyncio
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field

from sidecar import CheckError, ConfigError, InputError, Stage, StageResult, Verifier, register
from sidecar.events import Verdict
from sidecar.judge.request import Request, Text
from sidecar.testing import ScriptedJudge
from tests.support.keys import openai_key

CARD = "Pay with 4111 1111 1111 1111."
GOOD = {"reason": "Fine.", "confidence": 0.9, "relevance": 0.9}
BAD = {"reason": "Wrong city.", "confidence": 0.1, "relevance": 0.9}


@register("gives")
class Gives(Stage):
    outcome: str = "pass"
    reason: str = "Because."

    def check(self, event, context):
        if self.outcome == "error":
            raise CheckError(self.reason)
        return StageResult(outcome=self.outcome, reason=self.reason, details={"said": self.reason})


class Sleeps(Stage):
    seconds: float

    async def check(self, event, context):
        await asyncio.sleep(self.seconds)
        return StageResult(outcome="pass")


def outcomes(verdict):
    return [result.outcome for result in verdict.stages]


@given(
    st.lists(
        st.sampled_from(["pass", "fail", "uncertain", "error", "not_applicable"]), min_size=1, max_size=4
    )
)
def test_the_outcome_follows_from_the_stages_in_order_or_side_by_side(given_outcomes):
    stages = [Gives(outcome=outcome) for outcome in given_outcomes]
    if "fail" in given_outcomes:
        expected = "fail", "escalate"
    elif "error" in given_outcomes or set(given_outcomes) == {"not_applicable"}:
        expected = "unverified", "escalate" if "uncertain" in given_outcomes else "none"
    else:
        expected = ("uncertain", "escalate") if "uncertain" in given_outcomes else ("pass", "accept")
    in_order, together = Verifier(*stages).verify(output="x"), Verifier({"all": stages}).verify(output="x")
    assert (in_order.outcome, in_order.action) == (together.outcome, together.action) == expected
    ran = given_outcomes.index("fail") + 1 if "fail" in given_outcomes else len(stages)
    assert outcomes(in_order) == given_outcomes[:ran] + ["skipped"] * (len(stages) - ran)
    assert outcomes(together) == given_outcomes
    assert len({result.stage for result in together.stages}) == len(stages)


async def test_all_runs_its_stages_at_the_same_time():
    barrier = asyncio.Barrier(2)

    class Meets(Stage):
        async def check(self, event, context):
            await barrier.wait()
            return StageResult(outcome="pass")

    assert (
        await Verifier({"all": [Meets(), Meets()]}, budget={"seconds": 20}).averify(output="x")
    ).outcome == "pass"


@pytest.mark.parametrize("check", [lambda *_: 1 / 0, lambda *_: True, lambda *_: None])
def test_a_stage_that_raises_or_returns_something_else_does_not_pass(check):
    broken = type("Broken", (Stage,), {"check": check, "__module__": __name__})
    verdict = Verifier(broken()).verify(output="x")
    assert (verdict.outcome, verdict.cause) == ("unverified", "exception")


def test_a_stage_that_hangs_runs_out_of_time_and_rules_still_run():
    verdict = Verifier(Sleeps(seconds=600), "pii", budget={"seconds": 0.05}).verify(output=CARD)
    assert (outcomes(verdict), verdict.outcome) == (["error", "fail"], "fail")


@pytest.mark.parametrize("outcome", ["pass", "fail", "error"])
def test_what_a_stage_quotes_is_masked(outcome):
    key = openai_key()
    text = Verifier(Gives(outcome=outcome, reason=f"{key} {CARD}")).verify(output="x").model_dump_json()
    assert key not in text
    assert "4111 1111" not in text


def test_the_first_chain_that_matches_is_used():
    chains = {
        "acme": {"match": {"tenant": ["acme", "a-*"], "metadata": {"tier": 1}}, "stages": ["secrets"]},
        "support": {"match": {"agent": "support-*"}, "stages": ["secrets"]},
    }
    verifier = Verifier(config={"chains": chains})
    assert verifier.verify(output="x", agent="support-1", tenant="a-b", metadata={"tier": 1}).chain == "acme"
    assert verifier.verify(output="x", agent="support-1", tenant="acme").chain == "support"
    assert verifier.verify(output="x").outcome == "skipped"


def test_sampling_goes_by_event_and_not_by_attempt_or_delivery():
    verifier = Verifier(config={"chains": {"a": {"sample": 0.25, "stages": [{"secrets": {"sample": 0.5}}]}}})
    first = [verifier.verify(id=n, output="x").outcome for n in range(2000)]
    assert first == [verifier.verify(id=n, output="y", attempt=2).outcome for n in range(2000)]
    assert first.count("skipped") == pytest.approx(1500, abs=70)
    assert first.count("pass") == pytest.approx(250, abs=50)


def test_the_verdict_id_depends_on_the_event_and_the_chain_version_alone():
    verifier, event = Verifier("secrets"), {"id": "a", "output": "x"}
    changes = [
        {},
        {"id": "b"},
        {"output": "y"},
        {"attempt": 2},
        {"tenant": "t"},
        {"agent": "b"},
        {"sources": "s"},
    ]
    ids = [verifier.verify(event | change).id for change in changes] + [Verifier("pii").verify(event).id]
    assert len(set(ids)) == len(ids)
    same = Verifier({"secrets": {"sample": 0.999}}, on_fail="reject", budget={"seconds": 1})
    assert same.verify(event, time="2027-01-01T00:00:00").id == ids[0]


def test_the_chain_version_changes_with_options_and_judges_and_not_between_processes():
    def version(*stages, **judge):
        return Verifier(*stages, judges={"j": ScriptedJudge(**judge)}).engine.chains[0].version

    versions = [
        version("confidence"),
        version({"confidence": {"threshold": 0.7}}),
        version("confidence", model="b"),
    ]
    assert len(set(versions)) == 3
    assert version("confidence", concurrency=3) == versions[0]
    program = "from sidecar import Verifier; print(Verifier().engine.chains[0].version)"
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True).strip()
        == Verifier().engine.chains[0].version
    )


def test_a_budget_below_the_chains_minimum_is_refused_and_a_spent_one_gives_unverified():
    judge = ScriptedJudge(GOOD)
    with pytest.raises(ConfigError, match=r"budget\.calls"):
        Verifier("confidence", judges={"j": judge}, budget={"calls": 0})
    verdict = Verifier("confidence", judges={"j": judge}, budget={"tokens": 2000}).verify(
        input="q", output="word " * 3000
    )
    assert (verdict.outcome, verdict.cause, len(judge.calls)) == ("unverified", "budget", 0)


def test_repair_masks_locally_before_it_pays_a_judge():
    judge = ScriptedJudge(GOOD)
    verdict = Verifier("pii", judges={"j": judge}, on_fail="repair").verify(output=CARD)
    assert (verdict.outcome, verdict.action, verdict.repaired_output) == (
        "fail",
        "repair",
        "Pay with [CARD].",
    )
    assert not judge.calls


@pytest.mark.parametrize(("second", "action", "output"), [(GOOD, "repair", "Paris"), (BAD, "reject", None)])
def test_a_rewrite_must_pass_the_chain_and_is_paid_for(second, action, output):
    judge = ScriptedJudge(BAD, "Paris", second)
    verifier = Verifier("confidence", judges={"j": judge}, on_fail="repair -> reject")
    verdict = verifier.verify(input="The capital of France?", output="Lyon")
    assert (verdict.outcome, verdict.action, verdict.repaired_output) == ("fail", action, output)
    assert [result.parent for result in verdict.stages] == [None, "repair", "repair"]
    assert (verdict.usage.calls, verdict.usage.input_tokens) == (3, judge.usage.input_tokens)


def test_a_repair_stays_within_the_events_budget():
    judge = ScriptedJudge(BAD, "Paris", GOOD)
    verifier = Verifier("confidence", judges={"j": judge}, on_fail="repair", budget={"calls": 2})
    assert (verifier.verify(input="The capital?", output="Lyon").action, len(judge.calls)) == ("escalate", 2)


async def test_an_unanswered_retry_moves_on_to_the_next_step():
    seen = []
    verifier = Verifier("pii", on_fail="retry(2) -> repair", sinks=[lambda *pair: seen.append(pair)])
    first = await verifier.averify(output=CARD)
    repaired, lost = await verifier.engine.resume(*seen[0]), await verifier.engine.resume(None, first)
    assert (first.action, repaired.action, lost.action) == ("retry", "repair", "escalate")
    assert repaired.supersedes == first.id != repaired.id


def test_objects_are_checked_as_the_json_that_they_would_be_sent_as():
    from pydantic import BaseModel

    class Reply(BaseModel):
        note: str

    assert Verifier("pii").verify(output=Reply(note=CARD)).stages[0].findings[0].path == "/output/note"
    for output in (object(), "cut \ud83d"):
        with pytest.raises(InputError, match="output"):
            Verifier("pii").verify(output=output)
    with pytest.raises(TypeError, match="source"):
        Verifier("pii").verify(output="x", source="s")


async def test_the_sync_call_works_inside_an_event_loop():
    assert Verifier(Sleeps(seconds=0)).verify(output="x").outcome == "pass"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(JSON)
def test_the_quick_way_to_a_verdict_and_its_bytes_agrees_with_pydantic(value):
    verdict = Verifier("pii", config={"verdicts": {"metadata": ["a"]}}).verify(
        output=CARD, metadata={"a": value}
    )
    assert list(vars(verdict)) == list(type(verdict).model_fields)
    assert json.loads(verdict.to_bytes()) == json.loads(verdict.model_dump_json())
    assert type(verdict).model_validate_json(verdict.to_bytes()).model_dump() == verdict.model_dump()


@pytest.mark.parametrize(
    "shape",
    [
        lambda body: {"name": "send", "args": body},
        lambda body: {"name": "send", "parameters": body},
        lambda body: {"name": "send", "tool_input": body},
        lambda body: {"type": "custom", "custom": {"name": "send", "input": body["text"]}},
        lambda body: {"functionCall": {"name": "send", "args": body}},
    ],
)
def test_a_tool_calls_arguments_are_checked_under_any_name(shape):
    assert Verifier("secrets").verify(tool_calls=[shape({"text": openai_key()})]).outcome == "fail"


def test_no_secret_leaves_in_carried_metadata_or_a_repaired_output():
    key = openai_key()
    verifier = Verifier("pii", config={"verdicts": {"metadata": ["note"]}}, on_fail="repair")
    verdict = verifier.verify(output=f"{CARD} {key}", metadata={"note": key})
    assert verdict.action == "repair"
    assert key[8:] not in verdict.model_dump_json()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"input": {"question": "q"}}, "input: must be text, or else: Input should be a valid array"),
        ({"sources": [{"page_content": "p"}]}, "sources.0: must be text, or else at text: Field required"),
    ],
)
def test_a_field_with_two_forms_is_explained_in_both(fields, message):
    with pytest.raises(InputError, match=message):
        Verifier("secrets").verify(output="x", **fields)


def test_half_a_surrogate_pair_from_a_stage_still_gives_a_verdict_that_can_be_published():
    class Cut(Stage):
        def check(self, event, context):
            return StageResult(outcome="pass", details={"quote": "\ud800"})

    for stage in (Cut(), {"predicate": {"function": lambda output: (False, "\ud800")}}):
        assert json.loads(Verifier(stage).verify(output="x").to_bytes())["outcome"] in ("fail", "unverified")


@pytest.mark.parametrize(
    ("limits", "calls"),
    [({}, 16), ({"budget": {"usd": 1}}, 0), ({"config": {"budgets": [{"usd": 1, "per": "day"}]}}, 0)],
)
def test_a_stage_that_declares_no_calls_cannot_spend_without_limit(limits, calls):
    class Insatiable(Stage):
        async def check(self, event, context):
            while True:
                await context.ask(Request("Say something.", cache=False), Text)

    judge = ScriptedJudge("Something.")
    assert Verifier(Insatiable(), judges={"j": judge}, **limits).verify(output="x").outcome == "unverified"
    assert len(judge.calls) == calls


def test_a_new_field_of_a_verdict_needs_only_its_default(monkeypatch):
    class Newer(Verdict):
        mood: str = "calm"
        notes: list[str] = Field(default_factory=list)

    monkeypatch.setattr("sidecar.chain.engine.Verdict", Newer)
    published = json.loads(Verifier("secrets").verify(output="Hello.").to_bytes())
    assert (published["outcome"], published["mood"], published["notes"]) == ("pass", "calm", [])
