"""What one event may use when its chain sets no budget."""

import pytest

from sidecar import Verifier
from sidecar.judge.request import PlannedCall
from sidecar.testing import ScriptedJudge
from tests.support.asking import gateway


def verify(size, context, **config):
    judge = ScriptedJudge(context_tokens=context, price={"input": 1, "output": 1})
    verifier = Verifier("confidence", judges={"j": judge}, **config)
    text = "".join(f"Line {n:07} of the report says nothing of note.\n" for n in range(size // 49))
    return verifier.verify(input="Write the report.", output=text)


def test_the_default_is_some_dozens_of_calls_and_half_a_million_tokens():
    limit = gateway(j=ScriptedJudge(context_tokens=128_000)).usual_limit([PlannedCall(None, 512)])
    assert (limit.calls, limit.tokens) == (79, 500_000)


def test_it_grows_with_a_chain_that_plans_many_calls():
    limit = gateway(j=ScriptedJudge()).usual_limit([PlannedCall(None, 512, optional=True)] * 100)
    assert (limit.calls, limit.tokens) == (364, 1_000_000)


@pytest.mark.parametrize(("size", "context"), [(60_000, 4096), (600_000, 32_768), (600_000, 1_000_000)])
def test_a_long_document_is_checked_within_it(size, context):
    assert verify(size, context).outcome == "pass"


def test_a_huge_event_stops_at_it_unless_the_user_has_chosen_a_cap():
    capped, chosen = verify(2_100_000, 272_000), verify(2_100_000, 272_000, budget={"usd": 5})
    assert (capped.outcome, capped.cause, chosen.outcome) == ("unverified", "budget", "pass")
    assert capped.usage.input_tokens + capped.usage.output_tokens <= 500_000 < chosen.usage.input_tokens
