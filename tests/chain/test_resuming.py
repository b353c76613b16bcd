import pytest

from sidecar import StageResult, Verifier
from sidecar.events import AgentOutput
from sidecar.masking import mask_event
from sidecar.testing import ScriptedJudge
from sidecar.testing.script import PASSING
from tests.support.keys import openai_key
from tests.support.review import PII

DECISION = StageResult(stage="review", outcome="pass", reason="Dismissed in review.")
BAD = {**PASSING, "confidence": 0.1}


async def dismissed(verifier, times=1, masked=False, **fields):
    event = AgentOutput(**{"id": "e", "input": "Who?", "output": PII, **fields})
    verdict = await verifier.averify(event)
    for _ in range(times):
        verdict = await verifier.engine.dismiss(
            mask_event(event) if masked else event, verdict, DECISION, masked
        )
    return verdict


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (PASSING, ("pass", "accept", "review", [])),
        (BAD, ("fail", "escalate", "confidence", [])),
        ("no JSON", ("unverified", "none", "confidence", ["confidence"])),
    ],
)
async def test_after_a_dismissal_the_rest_of_the_chain_decides(reply, expected):
    judge = ScriptedJudge(reply)
    verdict = await dismissed(Verifier("pii", "confidence", judges={"j": judge}, on_fail="retry -> escalate"))
    assert (verdict.outcome, verdict.action, verdict.decided_by, verdict.unchecked) == expected
    assert (verdict.usage.calls, verdict.failure_kind) == (len(judge.calls), None)


async def test_a_second_dismissal_keeps_the_first_and_pays_for_no_stage_twice():
    judge = ScriptedJudge(PASSING, BAD)
    stages = {"confidence": {"name": "a"}}, "pii", {"confidence": {"name": "b"}}
    verdict = await dismissed(
        Verifier(*stages, judges={"j": judge}, config={"cache": {"megabytes": 0}}), times=2
    )
    assert (verdict.outcome, len(judge.calls), verdict.usage.calls) == ("pass", 2, 0)


async def test_the_events_budget_covers_all_that_follows_its_dismissals():
    judge = ScriptedJudge("no JSON")
    verifier = Verifier("confidence", "pii", judges={"j": judge}, budget={"calls": 2})
    verdict = await dismissed(verifier, times=3)
    assert (verdict.cause, len(judge.calls)) == ("budget", 2)


@pytest.mark.parametrize(("masked", "outcome"), [(False, "fail"), (True, "unverified")])
async def test_a_key_behind_a_dismissed_finding_never_passes_for_being_starred(masked, outcome):
    verdict = await dismissed(Verifier("pii", "secrets"), masked=masked, output=f"{PII} {openai_key()}")
    assert verdict.outcome == outcome


async def test_a_dismissal_does_not_make_an_incomplete_event_whole():
    assert (await dismissed(Verifier("pii"), incomplete="cut")).cause == "incomplete"


@pytest.mark.parametrize("shape", [str, lambda text: {"steps": [text]}])
async def test_an_unanswered_retry_of_a_leaked_key_is_repaired_from_the_starred_copy(shape):
    verifier = Verifier("secrets", on_fail="retry -> repair")
    event = AgentOutput(id="e", output=shape(f"Use {openai_key()} or {openai_key(1)}."))
    first = await verifier.averify(event)
    stored, whole = (
        await verifier.engine.resume(mask_event(event), first),
        await verifier.engine.resume(event, first),
    )
    assert (first.action, stored.action) == ("retry", "repair")
    assert stored.repaired_output == whole.repaired_output


async def test_a_starred_copy_is_not_repaired_while_stars_would_stay():
    verifier = Verifier("pii", "secrets", on_fail="retry -> repair")
    event = AgentOutput(id="e", output=f"{PII} {openai_key()}")
    verdict = await verifier.engine.resume(mask_event(event), await verifier.averify(event), masked=True)
    assert verdict.action == "escalate"


async def test_an_unanswered_retry_of_a_typed_answer_is_repaired_too():
    verifier = Verifier("secrets", on_fail="retry -> repair")
    answer = {"name": "final_result", "arguments": {"note": f"Use {openai_key()}."}}
    event = AgentOutput(id="e", tool_calls=[answer])
    verdict = await verifier.engine.resume(mask_event(event), await verifier.averify(event), masked=True)
    assert verdict.action == "repair"
    assert "*" not in verdict.repaired_output["note"]


@pytest.mark.parametrize("tier", ["pii", {"all": ["secrets", "pii"]}])
@pytest.mark.parametrize(
    ("reply", "times", "expected"),
    [
        (PASSING, 1, ("pass", "accept", [])),
        (BAD, 1, ("fail", "escalate", [])),
        (BAD, 2, ("pass", "accept", [])),
        ("no JSON", 2, ("unverified", "none", ["cascade"])),
    ],
)
async def test_a_cascade_goes_on_to_its_last_stage_once_a_cheap_tier_is_dismissed(
    tier, reply, times, expected
):
    judge = ScriptedJudge(reply)
    verdict = await dismissed(Verifier({"cascade": [tier, "confidence"]}, judges={"j": judge}), times)
    assert (verdict.outcome, verdict.action, verdict.unchecked) == expected
    assert judge.calls


async def test_a_last_stage_that_cannot_run_after_a_dismissal_is_unchecked():
    cascade = {"cascade": ["pii", {"grounded": {"optional": True}}]}
    verdict = await dismissed(
        Verifier(cascade, judges={"j": ScriptedJudge()}), output=f"It costs 9 euros. {PII}"
    )
    assert (verdict.outcome, verdict.unchecked) == ("pass", ["cascade"])


async def test_a_starred_key_does_not_pass_inside_a_cascade_either():
    verifier = Verifier("pii", {"cascade": ["secrets", "tools"]})
    assert (await dismissed(verifier, masked=True, output=f"{PII} {openai_key()}")).cause == "masked"
