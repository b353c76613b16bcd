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
    ],
)
def test_a_claim_cannot_hide_behind_a_pleasantry(text):
    assert texts(claims(text)) == [text]


def test_a_wrapped_line_is_one_sentence():
    text = "The committee met on Tuesday and decided that the\nvote would wait until May.\nNobody objected"
    assert texts(sentences(text)) == [text[: text.index("\nNobody")], "Nobody objected"]


@pytest.mark.parametrize("unit", ["'a' B. ", "word ", "x", "(", "a,\n", "Hi Hi "])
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
    assert set(claims(text)) <= set(found)
