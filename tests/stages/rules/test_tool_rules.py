import pytest

from sidecar.errors import CheckError
from tests.support.agents import call, history
from tests.support.rules import check

REFUND = call("refund", order="A-1")


def found(rules, *calls, said=("Hello",), **event):
    result = check({"tools": rules}, "Done.", tool_calls=list(calls), input=history(*said), **event)
    return (result.outcome, *(finding.kind for finding in result.findings))


@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        (("It is torn.", "Shall I refund it?", "Yes please"), "pass"),
        (("Yes, refund order A-1.",), "pass"),
        (("What did order A-1 cost?",), "fail"),
        (("Refund it.",), "fail"),
        (("It is torn.", "Shall I refund it?", "No, exchange it."), "fail"),
        (("It is torn.", "Shall I refund it?", "Yes", "One moment.", "Where is my other order?"), "fail"),
        (("It is torn.", "Shall I refund it?", "To my Visa."), "uncertain"),
    ],
)
def test_confirm_needs_a_yes_just_before(said, outcome):
    assert found({"confirm": ["ref*"]}, REFUND, call("get_order"), said=said)[0] == outcome


def test_a_yes_in_a_result_is_not_the_users():
    assert found({"confirm": ["refund"]}, call("ask", "Yes"), REFUND) == ("fail", "unconfirmed")


def test_after_needs_an_earlier_success_in_any_turn():
    rules, look = {"after": {"refund": ["get_order"]}}, call("get_order")
    assert found(rules, look, REFUND) == ("pass",)
    assert found(rules, REFUND, said=("Look.", look, "Found it.", "Refund it.")) == ("pass",)
    assert found(rules, REFUND, look) == ("fail", "out_of_order")
    assert found(rules, call("get_order", "Error: gone"), REFUND) == ("fail", "out_of_order")
    assert found(rules, REFUND, metadata={"earlier_messages_dropped": 2}) == ("uncertain", "out_of_order")


def test_from_user_takes_no_value_from_a_result():
    rules, said = {"from_user": {"send": ["to", "amount"]}}, ("Send $1,200 to Ann@example.org.",)
    assert found(rules, call("send", to="Ann <ann@example.org>", amount=1200.0, text="Hi"), said=said) == (
        "pass",
    )
    record = call("get_contact", {"email": "bo@example.org"})
    for to in ("bo@example.org", ["ann@example.org", "bo@example.org"], "ann@example.org, bo@example.org"):
        assert found(rules, record, call("send", to=to), said=said) == ("fail", "not_from_user")
    assert found(rules, call("send", amount=200), said=said) == ("fail", "not_from_user")


def test_max_calls_counts_the_steps_of_one_turn():
    first, second, third = (call("search", q=word) for word in "abc")
    assert found({"max_calls": 2}, second, third, said=("Find.", first, "None.", "Again.")) == ("pass",)
    assert found({"max_calls": 2}, second, third, said=("Find.", first)) == ("fail", "too_many_calls")


def test_rules_reach_the_calls_that_only_a_reply_s_history_holds():
    assert found({"confirm": ["refund"]}, said=("What did it cost?", REFUND)) == ("fail", "unconfirmed")


def test_searches_that_differ_in_white_space_are_a_loop():
    searches = [call("search", f"Nothing for 'order{' ' * n}'", q="order" + " " * n) for n in range(40)]
    result = check("tools", tool_calls=searches)
    assert (result.outcome, result.findings[0].subject) == ("fail", "search")
    assert "40 times" in result.reason


def test_the_same_failing_call_over_five_turns_is_a_loop():
    def after_tries(count, result):
        said = [each for n in range(count) for each in ("Again.", call("get", result.format(n)), "Sorry.")]
        return found({}, call("get", result.format(count)), said=(*said, "Again."))

    assert after_tries(4, "Error: busy, request 7f3a9c0{}") == ("fail", "loop")
    assert after_tries(3, "Error: busy") == after_tries(9, "Shipped") == ("pass",)


def test_running_the_linter_after_each_edit_is_no_loop_but_making_the_same_edit_is():
    lint = call("shell", "clean", command="make lint")
    assert found({}, *(each for name in "abcd" for each in (call("edit", path=name), lint))) == ("pass",)
    assert found({}, *[call("edit", path="a"), lint] * 3)[:2] == ("fail", "loop")


def test_a_job_that_is_still_running_may_be_polled_for_longer():
    assert found({}, *[call("get_job", {"state": "running"})] * 20) == ("pass",)
    assert found({}, *[call("get_job", {"state": "running"})] * 21) == ("fail", "loop")


@pytest.mark.parametrize("tool", [{"name": "refund", "parameters": {"order": "str"}}, {"title": "Refund"}])
def test_no_call_is_said_to_fit_a_definition_that_cannot_be_read(tool):
    with pytest.raises(CheckError):
        found({}, REFUND, tools=[tool])
