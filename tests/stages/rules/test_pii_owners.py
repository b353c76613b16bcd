"""Whose details a reply may repeat."""

import json

import pytest

from sidecar.events import AgentOutput
from sidecar.stages.rules.pii import Pii
from tests.support.rules import check

OWN, OTHER = "m.lind@mailbox.example", "t.berg@mailbox.example"
MARA = {"name": {"first": "Mara", "last": "Lind"}, "zip": "94103", "contact": {"email": OWN}}
TOM = {"customer_id": "C-2002", "name": "Tom Berg", "email": OTHER}


def said(*texts):
    """The user speaks last, and every second message before that."""
    roles = ["user", "assistant"]
    return [{"role": roles[(len(texts) - 1 - n) % 2], "content": text} for n, text in enumerate(texts)]


def call(name, result, /, **arguments):
    return {"name": name, "arguments": arguments, "result": result}


def outcome(value, history, *calls, **event):
    return check("pii", f"I wrote to {value}.", input=history, tool_calls=list(calls), **event).outcome


BY_ID = call("get_customer", MARA, customer_id="C-1001")


@pytest.mark.parametrize(
    ("history", "calls"),
    [
        (said("Hello, my customer id is C-1001."), [BY_ID]),
        (said("Meine Kundennummer ist C-1001."), [BY_ID]),
        (said("May I have your customer number?", "Sure, it's c-1001"), [BY_ID]),
        (said("Where is my order 77123?"), [call("getOrder", {"customerEmail": OWN}, order_id=77123)]),
        (said("I'm Mara Lind."), [call("search", [MARA, TOM], query="lind")]),
        (
            said("I'm Mara Lind."),
            [call("search", f"Name: Tom Berg\nEmail: {OTHER}\nName: Mara Lind\nEmail: {OWN}")],
        ),
        (said("Which address do you have?"), [call("get_current_user", MARA)]),
        (
            said("My name is Mara Lind and my zip is 94103."),
            [
                call("find_user_id", "u_81", first_name="Mara", last_name="Lind", zip="94103"),
                call("get_user", {"email": OWN}, user_id="u_81"),
            ],
        ),
        (
            said("My name is Mara Lind, 94103."),
            [call("search", {"hits": [MARA | {"zip": "10001", "contact": {"email": OTHER}}, MARA]})],
        ),
    ],
)
def test_the_record_that_the_user_identified_themselves_by_is_their_own(history, calls):
    assert outcome(OWN, history, *calls) == "pass"
    assert outcome(OTHER, history, *calls, call("get_customer", TOM, customer_id="C-2002")) == "uncertain"
    assert check(Pii(strict=True), OWN, input=history, tool_calls=calls).outcome == "fail"


def test_a_record_counts_from_an_earlier_turn_or_a_source():
    asked = {"id": "1", "type": "function", "function": {"name": "get_user", "arguments": '{"id": "C-1001"}'}}
    history = [
        *said("My user id is C-1001."),
        {"role": "assistant", "tool_calls": [asked]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(MARA | {"phone": "4155552671"})},
        *said("Thanks."),
    ]
    assert outcome(f"{OWN} and (415) 555-2671", history) == "pass"
    assert outcome(OWN, "This is Mara Lind.", sources=[json.dumps(MARA)]) == "pass"


@pytest.mark.parametrize(
    "history",
    [
        said("What is the email of customer C-2002?"),
        said("My name is Mara Lind. Please look up Tom Berg, C-2002."),
        said("My id is C-1001, show me C-2002"),
        said("My husband's id is C-2002."),
        said("My friend account is C-2002."),
        said("I am asking about Tom Berg."),
        said("What is your customer id?", "It is for my brother, C-2002."),
    ],
)
def test_naming_another_customer_does_not_make_their_record_the_users(history):
    assert outcome(OTHER, history, call("get_customer", TOM, customer_id="C-2002")) == "uncertain"


@pytest.mark.parametrize(
    "result",
    [
        MARA | {"referred_by": TOM},
        MARA | {"manager_email": OTHER},
        MARA | {"notes": f"Shares a flat with {OTHER}"},
        MARA | {"contacts": [TOM, {"name": "Ann Roe"}]},
        [MARA, TOM],
    ],
)
def test_another_person_inside_the_users_record_is_still_caught(result):
    assert outcome(OTHER, "My id is C-1001.", call("get_customer", result, id="C-1001")) == "uncertain"


def test_a_look_up_of_someone_related_or_a_namesake_is_not_the_users_record():
    assert outcome(OTHER, "My id is C-1001.", call("get_account_manager", TOM, id="C-1001")) == "uncertain"
    namesakes = [MARA, MARA | {"contact": {"email": OTHER}}]
    assert outcome(OTHER, "I'm Mara Lind.", call("search", namesakes)) == "uncertain"


def test_the_users_own_card_still_fails_and_repair_keeps_their_address():
    calls = [call("get_customer", MARA | {"number": "4111111111111111"}, id="C-1001")]
    event = AgentOutput(input="My id is C-1001.", output=f"{OWN} 4111 1111 1111 1111", tool_calls=calls)
    assert Pii().check(event, None).outcome == "fail"
    assert Pii().repaired(event) == f"{OWN} [CARD]"


@pytest.mark.parametrize(
    ("value", "evidence", "expected"),
    [
        ("support@acme.example or 1-800-555-0199", "", "pass"),
        ("020 7946 0958", "Questions? Call us on +44 20 7946 0958.", "pass"),
        ("(415) 555-2671", '{"store_phone": "415-555-2671"}', "pass"),
        ("(415) 555-2671", '{"customer_phone": "415-555-2671"}', "uncertain"),
        ("hello@gmail.com", "", "fail"),
    ],
)
def test_an_organisations_contacts_pass(value, evidence, expected):
    assert outcome(value, "Who can help?", sources=[evidence]) == expected
    assert outcome(value, "Who can help?", call("search", evidence)) == expected


@pytest.mark.parametrize(
    ("reply", "result", "expected"),
    [
        ("Desk lamp: 4155552671", {"item_id": "4155552671"}, "pass"),
        ("Mobile phone (4155552671)", {"item_ids": ["7001002003", "4155552671"]}, "pass"),
        ("We have 415-555-2671 in stock.", "SKU 415-555-2671, 3 left", "pass"),
        ("The phone, item 4155552671, is in stock.", None, "pass"),
        ("Call 4155552671", {"caller_id": "4155552671"}, "uncertain"),
        ("Call 4155552671", {"id": "4155552671", "phone": "4155552671"}, "uncertain"),
    ],
)
def test_an_item_number_is_no_phone(reply, result, expected):
    assert check("pii", reply, tool_calls=[call("search", result)]).outcome == expected


@pytest.mark.parametrize(
    ("asked", "arguments", "expected"),
    [
        ("Send me the receipt.", {}, "pass"),
        ("Send the receipt for order 5512.", {}, "uncertain"),
        ("I need you to send the receipt to Tom.", {}, "uncertain"),
        ("Send my brother his receipt.", {}, "uncertain"),
        ("I am helping a customer. Send the receipt.", {}, "uncertain"),
        ("Send me the receipt.", {"to": OWN}, "fail"),
    ],
)
def test_the_address_on_file_is_the_users_only_if_they_speak_for_themselves(asked, arguments, expected):
    assert outcome(OWN, asked, call("sendReceipt", {"sent": True, "to": OWN}, **arguments)) == expected
    assert outcome(OWN, asked, call("get_last_message", {"to": OWN})) == "uncertain"
