import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.stages.judged.quotations import occurs, says_something, words

SOURCE = (
    'The fee is $3.50, and it’s\nnot refundable. Lows of -5 degrees. {"city": "Z\\u00fcrich\\nWest"} '
    "东京是日本的首都。"
)


@pytest.mark.parametrize(
    "quote",
    [
        "the FEE is $3.50",
        "it's not refundable",
        "The fee … not refundable",
        "Zürich West",
        "日本的首都",
        "-5 degrees",
    ],
)
def test_case_layout_and_escapes_do_not_hide_a_quotation(quote):
    assert occurs(quote, words(SOURCE))


@pytest.mark.parametrize(
    "quote",
    [
        "",
        " ",
        "...",
        "$",
        "fee is $350",
        "fee is $3",
        "it's refundable",
        "fund",
        "refundable ... fee",
        "of 5 degrees",
        "法国的首都",
    ],
)
def test_what_is_not_there_is_not_found(quote):
    assert not occurs(quote, words(SOURCE))


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("The order is not eligible.", False),
        ("The order is no longer eligible.", False),
        ("The order is, we regret, never eligible.", False),
        ("The order is late and isn’t eligible.", False),
        ("The order is now eligible.", True),
        ("That order is not eligible. This order is still eligible.", True),
    ],
)
def test_an_ellipsis_cannot_stand_for_a_not(source, found):
    assert occurs("order is ... eligible", words(source)) == found


def test_words_that_any_source_holds_say_nothing():
    assert not any(map(says_something, ["the", "It is", "of ... the", "的", ""]))
    assert all(map(says_something, ["40", "yes", "the fee", "in May"]))


@given(
    st.lists(st.text(st.characters(exclude_characters="\\"), min_size=1, max_size=8), min_size=1), st.data()
)
def test_any_run_of_a_sources_words_is_found(parts, data):
    start = data.draw(st.integers(0, len(parts) - 1))
    quote = " ".join(parts[start : start + 3])
    assert occurs(quote, words(" ".join(parts))) == bool(words(quote).strip())
