import json

import pytest
from pydantic import BaseModel, ValidationError

from sidecar.events import AgentOutput
from sidecar.stages.rules.pii import Pii
from tests.support.rules import check, marked, places

CARD = "4111 1111 1111 1111"
EMAIL = "mara.lind@mailbox.example"


@pytest.mark.parametrize(
    "text",
    [
        "The job finished at 1767312000105 ms.",
        "Request 48139027-5510-4375-a1f3-9c0de4b7a215 failed.",
        "Install left-pad@1.3.0 and use icon@2x.png.",
        "Clone git@example.com:team/app.git first.",
        "The book is ISBN 978-0-306-40615-7.",
        "Upgrade to version 10.2.14.1, then listen on 127.0.0.1.",
        "Order 1002003004005 ships on 2027-01-15 and costs 1,299.00.",
        "The card was charged at 1767312000105.",
        "Compute y = X@theta.transpose() and h = x@self.weight first.",
        "Allow 52.94.76.0/22 and 2600:1f18::/33, and call dead::beef.",
        "Fibonacci: 233 377 610 987 1597 2584 4181 6765",
        "The iPhone 15 128 256 512 models. Phone sales: 231 456 789 units.",
        "Request 4813a027-5510-4375-a1f3-501864667909 failed.",
        "Order number 4111111111111111 has shipped.",
        "The ratio is 0.4111111111111111.",
        "Card 4111 1111 1111 1112 has a wrong checksum, as has DE89 3704 0044 0532 0130 01.",
        "Your card ends in 1111: **** **** **** 1111.",
        "Run ssh deploy@build.example.com, or scp x me@host.example:/tmp, or npm i @scope/pkg@2.0.0-rc.one",
        "Open https://deploy@git.example.com/app.",
        "Chrome/120.0.0.0, driver 31.0.101.45, section 4.2.1.3, numpy==12.2.14.1.",
        "Your router is at 192.168.1.1, with mask 255.255.255.0; use 8.8.8.8, ::1 or fe80::1.",
        "The MAC is 00:1a:2b:3c:4d:5e, seen at 12:30:45 on 2024:05:15.",
        "Call us between 2027-01-15 and 15.02.2027, or 1990-2000.",
        "We called 1 000 000 times and paid $4155552671.",
        "The call id is 4155552671. Invoice 415-555-2671 is due.",
        "Part 536-90-4399, or 000-12-3456, or 536904399.",
        "It grew by +12.5000001 and +1 000 000 000.",
        "At 37.7749295, -122.4194155; ZIP 94103-1234.",
        "The function call returned 1048576 bytes. I called the API and got 12345678 rows.",
        "Revenue reached 1234567, and the desk costs 1299000. It reached 12 345 678 users.",
        "Logged at -05:00 20240515-001.",
        "Scores: 10 20 30 40 50 60, in 2019 2020 2021 2022.",
        "+@app.route('/')\n-@pytest.mark.slow\n+    y = x@layer.forward(h)",
        "Co-Authored-By: Bot <noreply@vendor.example>, 41+mara@users.noreply.github.com",
        "Mail comes from do-not-reply@shop.example; grant deploy@shop-1.iam.gserviceaccount.com access.",
        "Set user@example.com as the sender.",
        "I upgraded imagelib to 4.10.0.84, and bumped the driver from 537.1.2.3 to 126.0.64.55.",
        "Requirement satisfied: imagelib (4.10.0.84)",
        "Der Anteil ist 0,4111111111111111, also 12,4111111111111111 oder 0,02079460958.",
        "Es kostet 41.200.150.100,50 Euro oder 212 555 2671,5.",
        "Parcel 9792 0000 1234 5677 is on its way.",
    ],
)
def test_look_alikes_pass(text):
    result = check("pii", text)
    assert (result.outcome, marked(result, text)) == ("pass", [])


FOUND = [
    ("card", "Pay with {} today.", CARD),
    ("card", "Card: {}", "5555.5555.5555.4444"),
    ("card", "卡号是{}。", "４１１１１１１１１１１１１１１１"),
    ("card", "رقم {}", "٤١١١ ١١١١ ١١١١ ١١١١"),
    ("card", "😀 {}", "𝟒𝟏𝟏𝟏-𝟏𝟏𝟏𝟏-𝟏𝟏𝟏𝟏-𝟏𝟏𝟏𝟏"),
    ("card", "Use {}.", "4111\u00a01111\u20091111\u20131111"),
    ("card", "Use \u200b{}\u200b.", "41\u200d11\u00ad1111\ufeff11111111"),
    ("card", "Use {} 12/28 123.", CARD),
    ("card", "Use {} 123", CARD),
    ("card", "Please use {} today.", "4111 1111\n1111 1111"),
    ("phone", "You can reach Mara by phone on {}.", "4155552671"),
    ("card", "Your card number is {}.", "9792 0000 1234 5677"),
    ("card", "Номер карты: {}", "8600 0000 1234 5671"),
    ("card", "UATP {}", "135410014004955"),
    ("card", "7,{}", "4111111111111111"),
    ("card", "Row 7,{},12/28", "4111111111111111"),
    ("ip", "After the upgrade, the server is {}.", "4.10.0.84"),
    ("card", "Item 2 {}", CARD),
    ("card", "Amex {}", "3782 822463 10005"),
    ("card", "Order paid with {}", "4111-1111-1111-1111"),
    ("card", "Order paid with {}", "4111111111111111"),
    ("card", "We charged your account {}.", "4111111111111111"),
    ("card", "Call us to confirm {}.", "4111111111111111"),
    ("ssn", "Contact Mara, {}.", "536-90-4399"),
    ("phone", "No SSN on file, only {}.", "415-555-2671"),
    ("card", "The card is {}", "41 11 11 11 11 11 11 11"),
    ("card", "https://pay.example/?n={}&x=1", "4111%201111%201111%201111"),
    ("card", "Mara,{},12/28", "4111111111111111"),
    ("iban", "Send it to {}.", "DE89 3704 0044 0532 0130 00"),
    ("iban", "Send it to {} BIC NWBKGB2L", "GB29NWBK60161331926819"),
    ("iban", "iban {} today", "fr14 2004 1010 0505 0001 3m02 606"),
    ("ssn", "Her SSN is {}.", "536 90 4399"),
    ("ssn", "It is {}.", "536-90-4399"),
    ("ssn", "Social security number:\n{}", "536904399"),
    ("email", "Write to {} today.", "mara.lind@mail\u200bbox.example"),
    ("email", "Write to <{}>.", "o'neil+news@sub.mailbox.co.uk"),
    ("email", "请发邮件到{}谢谢", "mara＠mailbox．example"),
    ("email", "Write to _{}_", "josé@büro.example"),
    ("email", "Write to '{}'", "mara [at] mailbox [dot] example"),
    ("email", '{{"to": "Mara\\n{}"}}', "mara\\u0040mailbox.example"),
    ("email", "https://x.example/u?mail={}&a=1", "mara%40mailbox.example"),
    ("email", "[mail](mailto:{})", EMAIL),
    ("phone", "Call me on {}.", "+44 20 7946 0958"),
    ("phone", "It is {}.", "+44 (0)20 7946 0958"),
    ("phone", "It is {} 24 hours a day.", "+1 415 555 2671"),
    ("phone", "It is {}.", "(415) 555-2671"),
    ("phone", "Mara ({}) knows.", "415.555.2671"),
    ("phone", "Call {} 24 hours a day.", "415-555-2671"),
    ("phone", "Try {}.", "1-415-555-2671 ext. 12"),
    ("phone", "Try {}.", "020 7946 0958"),
    ("phone", "Phone: {}", "555-0142"),
    ("phone", "Tel.{}", "030/12345678"),
    ("phone", "电话{}", "13812345678"),
    ("ip", "She logged in from {}.", "10.2.14.1"),
    ("ip", "Seen: {}:443", "93.184.216.34"),
    ("ip", "Seen: {}", "203.0.113.7"),
    ("ip", "Seen: [{}]:443", "2a02:8108:1140:945c::2b1"),
]


@pytest.mark.parametrize(("kind", "frame", "value"), FOUND)
def test_personal_data_is_marked_exactly_and_never_quoted(kind, frame, value):
    text = frame.format(value)
    result = check("pii", text)
    assert result.outcome == "fail"
    assert marked(result, text) == [(kind, value)]
    assert result.reason == f"Found personal data: {kind} in the output."


@pytest.mark.parametrize(("kind", "frame", "value"), FOUND)
def test_it_is_found_inside_json_and_inside_json_text(kind, frame, value):
    nested = {"rows": [{"note": "One\n" + frame.format(value)}]}
    for output in (nested, json.dumps(nested), json.dumps(json.dumps(nested))):
        assert [found.kind for found in check("pii", output).findings] == [kind]


def test_neighbours_are_each_found():
    text = f"{CARD} 5555 5555 5555 4444; call 415-555-2671 / 415-555-2672,{EMAIL},b@mailbox.example"
    assert [kind for kind, _ in marked(check("pii", text), text)] == ["card"] * 2 + ["phone"] * 2 + [
        "email"
    ] * 2


def test_numbers_and_keys_in_nested_json_are_read():
    output = {
        "pay": [4111111111111111, 4111111111111111.0],
        "customerSSN": "536904399",
        "phone": {"number": "555 0142"},
        "by": {EMAIL: {"card": CARD}},
        "order_id": 4155552671,
    }
    assert places(check("pii", output)) == [
        ("card", "/output/pay/0", None, None),
        ("card", "/output/pay/1", None, None),
        ("ssn", "/output/customerSSN", 0, 9),
        ("phone", "/output/phone/number", 0, 8),
        ("email", "/output/by", None, None),
        ("card", "/output/by", None, None),
    ]


def test_candidates_and_models_are_read():
    class Reply(BaseModel):
        to: str

    result = check("pii", candidates=[{"id": "a", "output": "fine"}, {"id": "b", "output": Reply(to=EMAIL)}])
    assert places(result) == [("email", "/candidates/1/output/to", 0, len(EMAIL))]


def test_tool_results_sources_and_input_are_never_findings():
    call = {"name": "find", "arguments": {}, "result": {"card": CARD}}
    assert check("pii", "Done.", tool_calls=[call], sources=[CARD], input=CARD).outcome == "pass"


@pytest.mark.parametrize(
    ("said", "repeated"),
    [
        (EMAIL.upper(), EMAIL),
        ("4155552671", "+1 (415) 555-2671"),
        ("+44 20 7946 0958", "020 7946 0958"),
        ("020 7946 0958", "+442079460958"),
        ("10.2.14.1", "your client IP 10.2.14.1"),
    ],
)
def test_contact_details_depend_on_who_gave_them(said, repeated):
    assert check("pii", repeated, input=said).outcome == "pass"
    assert check({"pii": {"strict": True}}, repeated, input=said).outcome == "fail"
    assert check("pii", repeated, sources=[said]).outcome == "uncertain"
    assert check("pii", repeated, tool_calls=[{"name": "f", "result": {"x": said}}]).outcome == "uncertain"
    assert check("pii", repeated, input=[{"role": "assistant", "content": said}]).outcome == "fail"


def test_a_similar_value_is_not_the_one_given():
    assert check("pii", "(315) 555-2671", input="(415) 555-2671").outcome == "fail"
    assert check("pii", "lind@mailbox.example", input=EMAIL).outcome == "fail"


def test_a_tool_result_inside_a_user_message_is_not_the_user_speaking():
    message = {"role": "user", "content": [{"type": "tool_result", "content": EMAIL}]}
    assert check("pii", EMAIL, input=[message]).outcome == "uncertain"


def test_a_card_in_a_reply_fails_even_if_the_user_gave_it():
    assert check("pii", f"Charged {CARD}.", input=CARD).outcome == "fail"


def test_arguments_pass_only_if_taken_from_the_user_or_an_earlier_result():
    look_up = {"name": "find", "arguments": {}, "result": {"card": CARD}}
    pay = {"name": "pay", "arguments": {"card": 4111111111111111}, "result": f"Paid by {CARD}"}
    assert check("pii", tool_calls=[pay], input=CARD).outcome == "pass"
    assert check("pii", tool_calls=[look_up, pay]).outcome == "pass"
    assert check({"pii": {"strict": True}}, tool_calls=[look_up, pay]).outcome == "fail"
    assert places(check("pii", tool_calls=[pay, look_up])) == [
        ("card", "/tool_calls/0/arguments/card", None, None)
    ]


def test_the_allow_list_takes_any_spelling_globs_and_networks():
    stage = Pii(allow=["*@Acme.example", "+1 415 555 2671", "93.184.216.0/24", 4111111111111111])
    assert check(stage, f"help@acme.example, (415) 555-2671, 93.184.216.34, {CARD}").outcome == "pass"
    assert check(stage, "mara@acme.example.org").outcome == "fail"


def test_regions_decide_a_national_number_without_context():
    assert check("pii", "Voici 06 12 34 56 78.").outcome == "pass"
    assert check(Pii(regions=["fr"]), "Voici 06 12 34 56 78.").outcome == "fail"
    with pytest.raises(ValidationError, match="'UK' is not a country code"):
        Pii(regions=["UK"])


def test_kinds_narrow_the_search():
    assert [found.kind for found in check(Pii(kinds=["card"]), f"{EMAIL} {CARD}").findings] == ["card"]


def test_repair_keeps_what_may_stay():
    stage = Pii(allow=["help@acme.example"])
    event = AgentOutput(input=f"{EMAIL} {CARD}", output=f"{EMAIL}, {CARD}, help@acme.example, b@x.example")
    assert stage.repaired(event) == f"{EMAIL}, [CARD], help@acme.example, [EMAIL]"


@pytest.mark.parametrize(
    ("prompt", "reply", "outcome"),
    [
        ("Send complaints to billing@acme.example.", "Write to Billing@acme.example.", "pass"),
        ("Refer them to 1-800-555-0199.", "Please call (800) 555-0199.", "pass"),
        ("Our support line is +44 20 7946 0958.", "Call 020 7946 0958.", "pass"),
        (f"You are a support agent. Our customer is {EMAIL}.", f"Write to {EMAIL}.", "uncertain"),
        ("Send complaints to billing@acme.example.", "Write to mara@acme.example.", "fail"),
    ],
)
def test_a_reply_may_give_the_contact_details_that_its_operator_publishes(prompt, reply, outcome):
    said = [{"role": "system", "content": prompt}, {"role": "user", "content": "Who can help?"}]
    assert check("pii", reply, input=said).outcome == outcome
    assert check({"pii": {"strict": True}}, reply, input=said).outcome == "fail"
