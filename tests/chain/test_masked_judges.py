from importlib.util import find_spec

import pytest

from sidecar import Verifier
from sidecar.testing import ScriptedJudge
from sidecar.testing.script import PASSING
from tests.support.keys import openai_key
from tests.support.needs import need

MINE = "Jo.Marsh@fastmail.com"
RULE = {"predicate": {"forbids": "Sorry"}}


def repaired(output, rewrite, *stages):
    judge = ScriptedJudge(rewrite, mask=["pii"])
    verdict = Verifier(RULE, *stages, judges={"j": judge}, on_fail="repair").verify(
        input=f"Send the receipt to {MINE}.", output=output
    )
    assert MINE.lower() not in judge.calls[0].user.lower()
    return verdict.repaired_output


def test_a_rewrite_gets_back_the_values_that_may_stay_and_no_other():
    output = f"Sorry. Receipt sent to {MINE}, for card 4111 1111 1111 1111."
    rewrite = "Receipt sent to [EMAIL_1], for card [CARD_1]."
    assert repaired(output, rewrite, "pii") == f"Receipt sent to {MINE}, for card [CARD]."
    assert repaired({"note": f"Sorry, {MINE}"}, '{"note": "To [EMAIL_1]"}') == {"note": f"To {MINE}"}


@pytest.mark.parametrize(
    "rewrite",
    [lambda call: call.fields["output"][7:], "Sent to [EMAIL_7].", "Sent to email_1.", r"To \[EMAIL\_1\]"],
)
def test_a_rewrite_that_would_publish_a_judges_mask_is_no_repair(rewrite):
    assert repaired(f"Sorry. Use {openai_key()}", rewrite) is None


def test_names_that_the_chain_looks_for_reach_neither_the_judge_nor_the_reasons():
    need(
        find_spec("presidio_analyzer") and find_spec("en_core_web_sm"), "Presidio and spaCy's en_core_web_sm"
    )
    masked = ScriptedJudge(PASSING, mask=["pii"])
    trusted = ScriptedJudge({**PASSING, "confidence": 0.1, "reason": "Smith is not at 221B Baker Street."})
    stages = [{"confidence": {"judge": name}} for name in ("masked", "trusted")]
    people = {"pii": {"kinds": ["name", "address"], "spacy_model": "en_core_web_sm"}}
    verdict = Verifier(*stages, people, judges={"masked": masked, "trusted": trusted}).verify(
        input="My name is John Smith, and I live at 221B Baker Street.",
        output="Noted:\nSmith, 221B Baker Street",
    )
    assert "[NAME_1]" in masked.calls[0].user
    assert not any(word in masked.calls[0].user for word in ("John", "Smith", "Baker"))
    assert "Smith" in trusted.calls[0].user
    assert verdict.reason.count("[NAME] is not at [ADDRESS].") == 1
    assert "Smith" not in verdict.model_dump_json()
