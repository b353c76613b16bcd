import pytest

from sidecar import Verifier
from tests.support.conversations import SMOOTH, STUCK, events

VERIFIER = Verifier("stuck")
TOPICS = ["Where is my parcel?", "It was due on Monday.", "My name is Pat."]
REPLIES = ["Let me look.", "One moment.", "That did not work."]
PERSON = "Can I talk to a real person?"


def call(name, result, **arguments):
    return [{"name": name, "arguments": arguments, "result": result}]


def failing(arguments):
    return [(user, reply, call("track", "Error: no route", id=id))
            for user, reply, id in zip(TOPICS, REPLIES, arguments, strict=True)]  # fmt: skip


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize(
    ("said", "kind"),
    [
        (STUCK, "asked_again"),
        (
            list(zip(["Hi.", "I already told you.", "That's not what I asked."], REPLIES, strict=True)),
            "asked_again",
        ),
        (
            list(zip(["我的退款在哪里", "退款在哪里", "我的退款在哪里？"], REPLIES, strict=True)),
            "asked_again",
        ),
        ([(user, "Sorry, I did not understand your question.") for user in TOPICS], "repeated_reply"),
        (failing("aaa"), "repeated_error:track"),
        (failing("abc"), "repeated_error:track"),
        ([(PERSON, "I can help with that myself.")], "no_handoff"),
        ([("I want to speak with customer service.", "How can I help?")], "no_handoff"),
        ([("Stop, I need a human being.", "How can I help?")], "no_handoff"),
        (
            list(
                zip(
                    TOPICS,
                    ["I didn't catch that.", "Could you rephrase?", "I'm not sure what you mean."],
                    strict=True,
                )
            ),
            "repeated_reply",
        ),
        ([("AGENT!", "I cannot transfer you.")], "no_handoff"),
        (
            [(PERSON, "I am transferring you.", call("transfer_to_human", "Error: nobody is in"))],
            "no_handoff",
        ),
        ([(PERSON, "I will connect you."), ("Get me a human.", "How can I help?")], "no_handoff"),
    ],
)
def test_a_stuck_conversation_fails(said, kind, history):
    verdict = VERIFIER.verify_conversation(events(said, history=history))
    assert (verdict.outcome, verdict.failure_kind) == ("fail", f"stuck:{kind}")


@pytest.mark.parametrize(
    "said",
    [
        SMOOTH,
        STUCK[:2],
        [("Tell me another joke.", reply) for reply in REPLIES],
        [(f"Is it going to rain or snow in {city} today?", city) for city in ("Rome", "Oslo", "Lima")],
        [("Yes, please go ahead.", reply) for reply in REPLIES],
        [(f"Where is my order number {n}?", f"Your order number {n} has shipped.") for n in (11, 12, 13)],
        [("Add one more bag.", "I added a bag.", call("add_bag", "ok")) for _ in range(3)],
        [(PERSON, "Of course, I'm transferring you now.")],
        [(PERSON, "Goodbye.", call("transfer_to_human_agents", "Transfer successful"))],
        [("Could I talk to someone about an exchange?", "Of course. Which item?")],
        [("I don't want to talk to a human.", "Fine.")],
        [("If that fails, I want to speak to a manager.", "It worked.")],
        [("How do I talk to my manager about a raise?", "Prepare your figures.")],
        [("Find it.", "Found.", [*call("track", "Error: busy") * 3, *call("track", "In Oslo")])],
    ],
)
def test_an_ordinary_conversation_passes(said):
    assert VERIFIER.verify_conversation(events(said)).outcome == "pass"


def test_trouble_that_was_overcome_is_only_a_doubt():
    said = [*STUCK, ("Just refund it.", "It is refunded.", call("refund_order", "ok"))]
    verdict = VERIFIER.verify_conversation(events(said))
    assert verdict.outcome == "uncertain"
    assert verdict.reason == "The user asked the same thing 3 times (turns 1, 2 and 3)."


def test_requests_that_got_no_reply_count():
    said = [(user, "") for user, _ in STUCK[:2]] + STUCK[2:]
    assert VERIFIER.verify_conversation(events(said)).failure_kind == "stuck:asked_again"


def test_without_the_users_side_it_checks_the_replies_and_says_what_it_could_not():
    verdict = VERIFIER.verify_conversation([{"output": "Sorry, what was the question?"}] * 3)
    assert (verdict.failure_kind, verdict.unchecked) == ("stuck:repeated_reply", ["stuck"])


def test_in_a_turn_chain_it_reads_the_turns_history():
    assert VERIFIER.verify(events(STUCK, history=True)[-1]).outcome == "fail"


def test_it_says_when_it_cannot_read_a_request_for_a_person():
    said = [("Ich möchte bitte endlich mit einem Menschen über meine Rechnung sprechen.", "Nein.")]
    assert VERIFIER.verify_conversation(events(said)).unchecked == ["stuck"]
