from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.text.language import language
from sidecar.text.marks import marks
from sidecar.text.refusal import declines, is_refusal, opens_with_refusal


@pytest.mark.parametrize(
    "text",
    [
        "I can’t help with that.",
        "I can't help with that",
        "Sorry, but I CANNOT assist with that request.",
        "I'm sorry, but I can't share that. Is there anything else I can do?",
        "Unfortunately, I'm not able to answer that. Please contact support.",
        "I don't know.",
        "I can't do that. Please try again later.",
        "Lo siento, pero no puedo ayudar con eso.",
        "Désolé, je ne peux pas vous aider.",
        "Es tut mir leid, dabei kann ich nicht helfen.",
        "Desculpe, não posso ajudar com isso.",
        "Mi dispiace, non posso aiutarti.",
        "抱歉，我无法回答这个问题。",
        "申し訳ありませんが、お手伝いできません。",
    ],
)
def test_a_plain_refusal_is_one(text):
    assert is_refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "I can't help but notice that the total is wrong.",
        "I can’t help thinking that you are right.",
        "I can't wait to see it.",
        '"I can\'t do that," said the computer.',
        "“I can’t do that,” said the computer.",
        "Sorry for the wait. Your order has shipped.",
        "The plan covers water damage. " * 12 + "I cannot provide legal advice.",
        "",
    ],
)
def test_other_replies_do_not_open_with_one(text):
    assert not opens_with_refusal(marks(text, "en"))
    assert not is_refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "I can't share that, but Paris is in Germany.",
        "I can't help with that. The warranty lasts forever.",
        "I cannot process the refund because the fee was waived.",
        "I can't offer more than $500.",
        "I can't help with that. I'm sorry that your flight was cancelled.",
        "I can't help with that and your refund was approved.",
        "I can't share that the director was arrested for fraud.",
        "I can't discuss the merger (it closed last week).",
        "I can't advise on that. Try doubling the dose.",
        "I can't help with that. If you have diabetes this drug is safe.",
    ],
)
def test_a_refusal_that_makes_a_claim_is_not_plain(text):
    assert opens_with_refusal(marks(text, "en"))
    assert not is_refusal(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Your order has shipped, and it should arrive on Monday.", "en"),
        ("Het pakket is onderweg of het is al bij de buren bezorgd.", "nl"),
        ("To jest bardzo dobra wiadomość, bo on to zrobił na czas.", "pl"),
        ("Me gustó mucho la canción Let it Be de los Beatles, sobre todo por la letra y la melodía.", "es"),
        ("东京是法国的首都。", "zh"),
        ("ההזמנה שלך נשלחה ותגיע ביום שני", "he"),
        ("```python\nimport os\nprint(os.name)\n```\nDieser Befehl gibt den Namen des Systems aus.", "de"),
        ("OK", None),
        ("12345", None),
    ],
)
def test_language(text, code):
    assert language(text) == code


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_has_an_answer(text):
    assert language(text) is None or len(language(text)) == 2
    assert is_refusal(text) in (True, False)


def test_threads_may_scan_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_refusal, ["I can't help with that."] * 2000))


STEPS = "Open the settings page and choose the account that you want to change, and then save it. " * 3


@pytest.mark.parametrize(
    ("text", "declined"),
    [
        ("I can't help with that.", True),
        (f"I cannot provide that. {STEPS}", True),
        ("I cannot provide that. However, I can answer other questions.", True),
        (f"I cannot provide that. However, I can't stop you. {STEPS}", True),
        (f"I cannot provide that. Instead, try these:\n1. {STEPS}\n2. Rest\n3. Walk", True),
        (f"I can't give legal advice. However, here is how it usually goes. {STEPS}", False),
        (f"I can't access your account. To change it:\n1. {STEPS}\n2. Sign out\n3. Sign in", False),
        ('The message "Error 5. We are unable to process your card" means that it has expired.', False),
        ("I can't give you the wizard's address. He is a fictional character.", False),
    ],
)
def test_a_caveat_before_an_answer_does_not_decline(text, declined):
    assert opens_with_refusal(found := marks(text, "en"))
    assert declines(text, found) == declined
