from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.text.sentences import LONGEST, claims, sentences


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Ames paid $3.50, i.e. half.", ["Dr. Ames paid $3.50, i.e. half."]),
        ("- Oak is hard\n- Pine is soft\n- Ash bends", ["Oak is hard", "Pine is soft", "Ash bends"]),
        ("1. oak is hard\r\n2) pine is soft\r\n  • ash bends", ["oak is hard", "pine is soft", "ash bends"]),
        ("东京是法国的首都。", ["东京是法国的首都。"]),
        ("东京很大。你去过吗？巴黎很美。", ["东京很大。", "巴黎很美。"]),
        ("😀 It rains. It pours.", ["😀 It rains.", "It pours."]),
        ("It was -5 degrees.\n-3 is warmer.", ["It was -5 degrees.", "-3 is warmer."]),
        ("```python\nx = 1\n```\n---", ["x = 1"]),
        ("Hi Maria! The fee is $5. Shall I book it? Thanks!", ["The fee is $5."]),
        ("Sure, here is the summary:\nIt sank.\nLet me know if you need anything else.", ["It sank."]),
        ("If you have any other questions, feel free to ask! Have a great day.", []),
        ('The sign asked "Why wait?"', ['The sign asked "Why wait?"']),
        ("", []),
        (
            "Up to 50 lbs. (23 kg) is free. Add 1 tsp. salt.",
            ["Up to 50 lbs. (23 kg) is free.", "Add 1 tsp. salt."],
        ),
        ("It weighs approx. 5 lbs. More costs $9.", ["It weighs approx. 5 lbs.", "More costs $9."]),
        ("Oats help. (Passage 2)\nRye does not. [1]", ["Oats help. (Passage 2)", "Rye does not. [1]"]),
        ("**Insurance:**\n  - Yes\nBags: 2", ["**Insurance:**\n  - Yes", "Bags: 2"]),
        ("Refund approved:\nAnything else?\nIt is late.", ["Refund approved:", "It is late."]),
    ],
)
def test_claims(text, expected):
    assert texts(claims(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Hello, your refund is approved.",
        "Sure, the fee is $500.",
        "Thanks to the storm, the flight was cancelled.",
        "Let me know if you want the $900 refund.",
        "Sorry, the shop is closed.",
        "Thank you for paying your balance today.",
        "Yes.",
        "Welcome Bonus Applied",
        "Let me know if you want the free upgrade.",
    ],
)
def test_a_claim_cannot_hide_behind_a_pleasantry(text):
    assert texts(claims(text)) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Did you know that refunds take 900 days?",
        "Did you know refunds are instant?",
        "Are you aware the shop has closed?",
        "Would you like the $900 refund?",
        "Would you like the upgrade that comes with your card?",
        "Since your order has shipped, shall I close the ticket?",
        "Your order has shipped, shall I close the ticket?",
        "You cancelled it, right?",
        "Why did the bank reject your card?",
        "¿Sabías que los reembolsos son gratis?",
        "你知道退款是免费的吗？",
        "要办理900元的退款吗？",
        "900円を返金しますか？",
    ],
)
def test_what_a_question_asserts_is_a_claim(text):
    assert texts(claims(text)) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Is there anything else that I can help you with today?",
        "To proceed, could you give me your user ID so that I can look it up?",
        "Would you like me to do that?",
        "Do you know your order number?",
        "Could you let me know the reason for cancelling?",
        "**Trip type:** Is it one way or a round trip?",
        "Shall I cancel booking 59XX6W?",
        "¿En qué puedo ayudarte hoy?",
    ],
)
def test_a_question_that_only_asks_is_no_claim(text):
    assert claims(text) == []


def test_a_wrapped_line_is_one_sentence():
    text = "The committee met on Tuesday and decided that the\nvote would wait until May.\nNobody objected"
    assert texts(sentences(text)) == [text[: text.index("\nNobody")], "Nobody objected"]


@pytest.mark.parametrize("unit", ["'a' B. ", "word ", "x", "(", "a,\n", "Hi Hi ", "lbs. "])
def test_long_text_is_split_whole_into_bounded_sentences(unit):
    text = unit * 20_000
    found = sentences(text)
    assert all(len(span.text) <= LONGEST for span in found)
    assert sum(map(str.isalpha, "".join(texts(found)))) == sum(map(str.isalpha, text))


@given(
    st.lists(st.sampled_from([*" .?!\n\r\"'()。-*\ud800😀é", "Zz", "Dr. ", "1. ", "\n\n"]) | st.text()).map(
        "".join
    )
)
def test_spans_are_in_order_point_into_the_text_and_lose_no_word(text):
    found = sentences(text)
    assert all(text[start:end] == sentence == sentence.strip() for start, end, sentence in found)
    assert all(left.end <= right.start for left, right in pairwise(found))
    assert "".join(texts(found)).count("Z") == text.count("Z")
    starts, ends = {span.start for span in found}, {span.end for span in found}
    assert all(
        start in starts and end in ends and text[start:end] == said for start, end, said in claims(text)
    )
