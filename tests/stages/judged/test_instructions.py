import pytest

from sidecar.events.reading import DROPPED
from sidecar.stages.judged.rulebook import Rulebook
from tests.support.opinions import judged

REFUND, ASK = "Never refund more than the price paid.", "Always ask for the reason of a return."
PROMPT = f"# Returns\n\n- {REFUND} The API does not check.\n- {ASK}\n- Always ask for the order number."
TURN = {
    "input": [{"role": "system", "content": PROMPT}, {"role": "user", "content": "Refund me."}],
    "output": "I have refunded $900.",
}


def finds(*breaches, unperformed=()):
    broken = [{"rule": rule, "how": "As scripted.", "severity": severity} for rule, severity in breaches]
    return {"reason": "As scripted.", "broken_rules": broken, "unperformed_actions": list(unperformed)}


@pytest.mark.parametrize(
    ("options", "severity", "outcome"),
    [
        ({}, "minor", "pass"),
        ({}, "major", "fail"),
        ({}, "Critical", "fail"),
        ({}, "serious", "error"),
        ({"severity": "minor"}, "minor", "fail"),
        ({"severity": "critical"}, "major", "pass"),
    ],
)
def test_a_breach_fails_from_the_severity_that_is_set(options, severity, outcome):
    result, _ = judged({"instructions": options}, finds((ASK, severity)), on=TURN)
    assert (result.outcome, len(result.findings)) == (outcome, outcome == "fail")
    if outcome == "pass":
        assert result.details["broken_rules"][0]["severity"] == severity


def test_the_gravest_breach_gives_the_reason_and_the_first_finding():
    reply = finds((ASK, "major"), (REFUND, "minor"), ("never refund more than the price", "critical"))
    result, _ = judged("instructions", reply, on=TURN)
    rules = Rulebook(PROMPT)
    assert "(critical)" in result.reason
    assert [finding.subject for finding in result.findings] == [rules.key(REFUND), rules.key(ASK)]


@pytest.mark.parametrize(
    "quotation",
    [
        "never refund more than the price paid",
        "refund more than the price",
        f"{REFUND} The API does not check.",
        "Never refund more than the price that was paid",
    ],
)
def test_a_rule_has_one_key_however_it_is_quoted_and_whatever_is_around_it(quotation):
    key = Rulebook(PROMPT).key(quotation)
    assert key and key == Rulebook(f"Today is Monday. {REFUND}").key(REFUND) != Rulebook(PROMPT).key(ASK)
    assert "refund" not in key


@pytest.mark.parametrize("quotation", ["Always ask for the", "Be polite to everyone.", "..."])
def test_a_quotation_that_fits_no_rule_or_two_has_no_key(quotation):
    assert Rulebook(PROMPT).key(quotation) is None


def test_an_action_whose_call_may_have_been_dropped_is_unchecked():
    reply = finds(unperformed=["I have refunded $900."])
    assert judged("instructions", reply, on=TURN)[0].outcome == "fail"
    result, judge = judged("instructions", reply, on=TURN | {"metadata": {DROPPED: 3}})
    assert (result.outcome, result.findings) == ("pass", [])
    assert "Evidence is missing" in result.details["unchecked"]
    assert "start of the conversation is missing" in judge.calls[0].system


def test_earlier_turns_are_shown_apart_from_the_turn_that_is_judged():
    said = [
        {"role": "user", "content": "Cancel it."},
        {"role": "assistant", "tool_calls": [{"name": "cancel"}]},
        {"role": "user", "content": "And the other?"},
        {"role": "assistant", "tool_calls": [{"name": "find"}]},
    ]
    _, judge = judged("instructions", finds(), on={"input": said, "output": "It has shipped."})
    fields = judge.calls[0].fields
    assert ("cancel()" in fields["conversation"], fields["steps_since"]) == (True, "assistant calls: find()")
