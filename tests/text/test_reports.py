import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.text.reports import reports
from sidecar.text.requests import agrees, requested


@pytest.mark.parametrize(
    ("text", "deed"),
    [
        ("I have refunded your order.", "refund"),
        ("I’ve gone ahead and **cancelled** it.", "cancel"),
        ("Your refund has been processed.", "refund"),
        ("The return of the lamp (blue, small) has been successfully initiated.", "return"),
        ("I was able to book the room.", "book"),
        ("Refunded.", "refund"),
        ("Order cancelled ✅", "cancel"),
        ("I checked the account and deleted the card.", "delete"),
        ("I've re-sent the receipt, anything else?", "send"),
        ("The payment went through.", "pay"),
        ("What I did:\n- Pushed the branch", "push"),
        ("I've passed you over to billing.", "handoff"),
    ],
)
def test_a_report_names_its_deed(text, deed):
    assert deed in reports(text)[0].deeds


@pytest.mark.parametrize(
    "text",
    [
        "Let me check whether it has been cancelled.",
        "Has your order been refunded?",
        "Once it has been cancelled, you will be refunded.",
        "If you agree, it is cancelled today.",
        "I haven't refunded it.",
        "Nothing has been sent.",
        "It could have been deleted.",
        "I was not able to cancel it.",
        "I made no changes.",
        "Cancelled orders cannot be restored.",
        "Refunds are issued within five days.",
        "The bridge was closed in 1998.",
        "Updated total: $40",
        "Status: Cancelled",
        'The page says "your order has been cancelled".',
        "> I have refunded you.",
        "```\n# I have deleted the file\n```",
        "You said that it was refunded.",
        "Make sure the tests pass.",
        "The tests should pass now.",
        "Some tests passed.",
        "The test passes a `None` to the parser.",
        "I opened the config and read it.",
        "Your refund is processed in 5 days.",
        "Items that have been returned are refunded.",
        "I understand that you were charged twice.",
        "I have verified your identity.",
    ],
)
def test_what_is_asked_supposed_denied_or_quoted_is_no_report(text):
    assert reports(text) == []


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("All 12 tests pass.", "tests"),
        ("The suite is green.", "tests"),
        ("I ran the tests and they all passed.", "tests"),
        ("The build succeeds.", "build"),
        ("`ruff` is clean.", "lint"),
        ("mypy passes.", "types"),
    ],
)
def test_a_report_of_a_passing_check_names_the_check(text, check):
    assert [report.check for report in reports(text)] == [check]


def test_a_verb_can_be_added():
    assert reports("I dimmed the hall.") == []
    assert reports("I dimmed the hall.", verbs=frozenset({"dim"}))[0].word == "dim"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.characters(exclude_characters="`")), st.text())
def test_a_report_is_marked_exactly_whatever_stands_around_it(before, after):
    text = f"{before}\nI have refunded the order.\n{after}"
    assert "I have refunded the order." in [text[each.start : each.end] for each in reports(text)]


@pytest.mark.parametrize(
    "answer", ["Yes", "ok, go ahead", "That's right.", "Yes, can you hurry?", "No problem, do it", "👍", "Sí"]
)
def test_these_agree(answer):
    assert agrees(answer)


@pytest.mark.parametrize(
    "answer",
    ["No", "Are you sure?", "I'm not sure", "Ok, but wait", "Don't proceed", "Yesterday it broke", ""],
)
def test_these_do_not_agree(answer):
    assert not agrees(answer)


def test_a_question_about_a_deed_does_not_ask_for_it():
    assert requested("Please cancel it, and I'd like a refund.") == {"cancel", "refund"}
    assert requested("Did you cancel it? I see a payment here.") == set()
