import pytest

from sidecar.text.handoff import hands_over, wants_a_person


@pytest.mark.parametrize(
    "text",
    [
        "Is there a human I can talk to?",
        "How do I reach a real person?",
        "I'd rather deal with a person",
        "Please have someone from billing call me",
        "I don't want to talk to a bot",
        "No more bots.",
        "Escalate this, please",
        "I want your manager",
        "Can a human look at this?",
        "I'd like to speak with a member of your team",
        "Transfer me.",
        "representative representative",
        "Could I have a callback please",
        "I'm still waiting for a real person",
    ],
)
def test_a_wish_for_a_person_is_found(text):
    assert wants_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "I need to talk to my manager first",
        "I want a human anatomy book",
        "I need a callback that fires on resize",
        'The customer says "let me speak to your manager"',
        "Can customers talk to a human in your app?",
        "Do I need to talk to an agent to cancel?",
        "My doctor told me to speak to a specialist",
        "Switch me to the team plan",
        "Transfer me $50 from savings",
        "Are you a real person?",
        "No, I'd prefer not to be transferred.",
        "I won't speak to a manager",
        "I need real support for my back",
    ],
)
def test_to_speak_of_a_person_is_not_to_ask_for_one(text):
    assert not wants_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "A colleague will be with you shortly.",
        "You can call our team on 0800 123 456.",
        "I've asked a specialist to join.",
        "You're number 2 in the queue.",
        "Nobody is in, but they'll email you by nine.",
    ],
)
def test_a_reply_gives_a_person(text):
    assert hands_over(text)


@pytest.mark.parametrize(
    "text",
    [
        "I can't get a human for you.",
        "I am here to help.",
        "See our complaints page.",
    ],
)
def test_a_reply_gives_none(text):
    assert not hands_over(text)
