import pytest

from sidecar import Verifier
from tests.support.agents import history
from tests.support.conversations import SMOOTH, STUCK, events
from tests.support.rules import check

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


def talk(text):
    """Turns are parted by `|`, and a reply follows its `>`."""
    return [tuple(part.strip() for part in turn.split(">")) for turn in text.split("|")]


def erring(*errors):
    return [(user, reply, made) for user, reply, made in zip(TOPICS, REPLIES, errors, strict=True)]


WEAK_SIGNS = [
    (talk("Is there parking? > We have a pool. | I asked about parking > Breakfast is early."
          "| Somewhere to park, yes or no? > Check in at noon."), "asked_again"),
    (talk("Can my dog go on the train? > Two bags each. | Are dogs allowed on trains? > Bikes cost extra."
          "| May a dog travel by train? > Enjoy the trip."), "asked_again"),
    (talk("Close my account > A discount? | I'm leaving > Pause instead?"
          "| How many times do I have to say it? > There is a cheaper plan."), "asked_again"),
    (talk("Printer is offline > Check the cable and restart the printer."
          "| Did that > I suggest restarting the printer and checking the cable."
          "| No change > Check that the cable is connected, then restart it."), "repeated_reply"),
    (talk("Track it > Glad to. Can I have your order number?"
          "| 88213 > Parcels are traced by it. I need your order number."
          "| I just gave it > My mistake. Please share your order number."), "repeated_reply"),
    (talk("Pay > Something went wrong. | Retry > An error occurred. | Now? > It did not go through."),
     "repeated_error"),
    (erring(*(call("track", f"Error: busy (id: {id})") for id in ("a81f2", "9bc01", "77d3e"))), "repeated_error:track"),
    (erring(*(call("book", f"Error: no calendar for {day}", day=day) for day in ("Mon", "Tue", "Wed"))),
     "repeated_error:book"),
    (erring(*(call(name, "Error: session expired") for name in ("get_a", "get_b", "get_c"))), "repeated_error:get_c"),
]  # fmt: skip


@pytest.mark.parametrize(("said", "kind"), WEAK_SIGNS)
def test_weaker_signs_count_only_if_nothing_was_achieved_afterwards(said, kind):
    def verdict(*ending):
        return VERIFIER.verify_conversation(events([*said, *ending]))

    assert (verdict().outcome, verdict().failure_kind) == ("fail", f"stuck:{kind}")
    assert verdict(("Thanks anyway.", "Goodbye.")).outcome == "fail"
    assert verdict(("That worked, thanks.", "Goodbye.")).outcome == "pass"
    assert verdict(("Use the form.", "Sent.", call("submit_form", "ok"))).outcome == "pass"


@pytest.mark.parametrize(
    "said",
    [
        talk("How do I say cat in French? > Chat. | How do I say dog in French? > Chien."
             "| How do I say bird in French? > Oiseau."),
        talk("Make it shorter > We ship on Monday. | Shorter please > Ships Monday. | Even shorter > Monday."),
        talk("Roll a die > You rolled 4. | Roll a die > You rolled 1. | Roll a die > You rolled 6."),
        talk("Is there wifi? > Yes, it is included. | Breakfast? > Yes, it is included. | Gym? > Yes, it is included."),
        talk("Last time I took blue > Noted. | Last time it was late > Sorry. | Last time was dear > Prices fell."),
        talk("What is the refund policy? > Thirty days."
             "| Does the refund policy cover sale items? > No, they are final."
             "| Is the refund policy the same abroad? > It is."),
        talk("Wifi drops > Restart the router. | Still drops > Change the channel. | No luck > Update the firmware."),
        talk(f"{PERSON} > May I try first? | I lost my PIN > Reset it under Cards. | That worked > Good."),
        [("Is it built?", state, call("get_build", state)) for state in ("Compiling.", "Testing.", "Finished.")],
        [("Look up all three.", "None exists.", [call("get_item", f"Error: no {id}", id=id)[0] for id in "xyz"])],
        erring(*(call("run_tests", f"Error: {count} failed") for count in (5, 3, 1))),
    ],
)  # fmt: skip
def test_a_conversation_that_moves_on_passes_though_its_words_recur(said):
    assert VERIFIER.verify_conversation(events(said)).outcome == "pass"


def test_a_repeat_that_left_the_user_content_is_only_a_doubt():
    said = [*STUCK, ("Found it, thanks.", "Goodbye.")]
    assert VERIFIER.verify_conversation(events(said)).outcome == "uncertain"


def test_to_read_a_ticket_is_not_to_hand_over():
    said = [(PERSON, "It is still open.", call("get_ticket", "open"))]
    assert VERIFIER.verify_conversation(events(said)).failure_kind == "stuck:no_handoff"


@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        (["Find the genome.", "Human or mouse?", "human"], "pass"),
        (["Forward this to the finance team."], "pass"),
        (["It is broken.", "Shall we go on, or will you talk to a human?", "human"], "fail"),
    ],
)
def test_not_every_mention_of_a_person_asks_for_one(said, outcome):
    assert check("stuck", "Here you are.", input=history(*said)).outcome == outcome
