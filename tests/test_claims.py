import asyncio

import pytest

from sidecar import ConfigError, InputError, averify_claim, verify_claim
from sidecar.claims import ClaimChecker
from sidecar.testing import ScriptedJudge, ScriptedServer
from tests.support.opinions import approves, objects


def panel(*scripts):
    return {name: ScriptedJudge(script) for name, script in zip("abc", scripts, strict=False)}


@pytest.mark.parametrize(
    ("scripts", "verdict"),
    [((approves, approves), "true"), ((objects, objects), "false"), ((approves, objects), "uncertain")],
)
def test_only_a_true_claim_is_truthy(scripts, verdict):
    result = verify_claim("Water is wet.", panel(*scripts))
    assert (result.verdict, bool(result), result.checked) == (verdict, verdict == "true", True)


async def test_confidence_convergence_and_dissent_are_reported():
    judges = panel(approves, objects, approves)
    result = await averify_claim("Water is wet.", judges, "resistant", sources="It rained.")
    assert (result.confidence, result.convergence, result.usage.calls) == (0.9, pytest.approx(2 / 3), 3)
    assert [(vote.judge, vote.vote) for vote in result.dissent] == [("b", "false")]
    assert judges["a"].calls[0].fields == {"sources": "[1] It rained.", "output": "Water is wet."}
    assert "strong evidence" in judges["a"].calls[0].system


def test_with_no_vote_the_claim_is_unchecked_and_never_allowed():
    result = verify_claim("Water is wet.", panel("Garbage."), allow_uncertain=True)
    assert (result.verdict, result.passed, result.checked) == ("uncertain", False, False)
    assert "reply" in result.reason


def test_one_checker_serves_sync_callers_and_several_event_loops():
    with ScriptedServer(approves) as server:
        checker = ClaimChecker(config={"judges": {"a": server.settings(), "b": server.settings()}})
        results = [checker.check("One."), *(asyncio.run(checker.acheck(claim)) for claim in ("Two.", "One."))]
        checker.close()
    assert [(result.verdict, result.usage.calls) for result in results] == [
        ("true", 2),
        ("true", 2),
        ("true", 0),
    ]


def test_what_cannot_be_checked_is_refused():
    with pytest.raises(ConfigError, match="needs a judge"):
        verify_claim("Water is wet.")
    with pytest.raises(ConfigError, match="mode"):
        verify_claim("Water is wet.", panel(approves), "harsh")
    with pytest.raises(InputError, match="empty"):
        verify_claim(" ", panel(approves))
