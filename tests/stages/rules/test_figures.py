import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sidecar.text.figures import Known, figures
from tests.support.rules import check, marked, places


@pytest.mark.parametrize(
    ("output", "source"),
    [
        ("It costs $1,299.00.", "price: 1299"),
        ("It costs 1299.5 euros.", "Preis: 1.299,50 €"),
        ("It costs 1299.", "1\u202f299 kr"),
        ("About 1.2 million people.", "1,200,000 people"),
        ("Sales were $5M.", "five million dollars"),
        ("Twenty-five percent agreed.", '{"share": 0.25}'),
        ("It has 205 rooms and 3 floors.", "two hundred and five rooms; the third floor"),
        ("It weighs 5 kg.", "5kg"),
        ("共４２个", "42"),
        ("On May 15th, 2024 at 3 PM.", '{"at": "2024-05-15T15:00:00Z"}'),
        ("On 15 May, in 2024.", "05/15/2024"),
        ("On May 15, 2024.", "In 2024 it fell on the 15th of May."),
        ("On 2024-05-15.", "2024年5月15日"),
        ("Open 9:00 AM to 10:30 PM.", "'Monday': '9:0-22:30'"),
        ("From 10-20 people.", "between 10 and 20"),
        ("Flight HAT136, paid by card 4421486.", '{"flight": "hat-136",\\n"id": "credit_card_4421486"}'),
        ("COVID-19 and v1.2.3.", "Covid 19, version 1.2.3"),
        ("Call (415) 555-2671.", "415-555-2671"),
        ("See [it](https://www.acme.example/help/).", "acme.example/help"),
        ("She said “we didn’t know… about the leak.”", "We didn't know anything about the\nleak, she said."),
        ("1. First [2]\n2. As passage 3 says, one may wait.", "Wait."),
        ('{"note": "these are my own words"}', "Wait."),
    ],
)
def test_a_figure_is_found_however_it_is_spelled(output, source):
    result = check("figures", output, sources=[source])
    assert (result.outcome, marked(result, output)) == ("pass", [])


@pytest.mark.parametrize(
    ("kind", "stated", "source"),
    [
        ("number", "129", "1299"),
        ("number", "1,299", "1.2 and 99"),
        ("number", "1.2 billion", "1.2 million"),
        ("number", "three", "five"),
        ("date", "May 16, 2024", "2024-05-15 and 16 more"),
        ("date", "May 15, 2023", "2024-05-15, founded in 2023"),
        ("time", "3 AM", "15:00"),
        ("id", "HAT137", "HAT136 and 137"),
        ("id", "1.21.0", "12.1.0"),
        ("link", "https://acme.example/refunds", "https://acme.example/help"),
    ],
)
def test_a_miss_is_uncertain_and_marked(kind, stated, source):
    output = f"😀 It is {stated}."
    result = check("figures", output, sources=[source])
    assert (result.outcome, result.score, marked(result, output)) == ("uncertain", 0, [(kind, stated)])
    assert stated not in result.reason


def test_a_quotation_must_be_word_for_word():
    output = 'He said "the cause of the fire".'
    result = check("figures", output, sources=["the cause of the crash, and the heat of the fire"])
    assert marked(result, output) == [("quotation", "the cause of the fire")]


def test_the_user_and_tools_count_but_the_agent_itself_does_not():
    said = [{"role": "user", "content": "Order 17"}, {"role": "assistant", "content": "It is 99"}]
    result = check(
        "figures", {"order": 17, "n": [42, 99]}, input=said, tool_calls=[{"name": "f", "result": 42}]
    )
    assert places(result) == [("number", "/output/n/1", None, None)]
    assert result.details == {"figures": 3, "missing": 1}


def test_without_evidence_nothing_is_held_against_the_output():
    assert check("figures", "It is 4.", input="2 + 2?").outcome == "not_applicable"
    assert check("figures", "Order 17 is noted.", input="Order 17").outcome == "pass"


def test_strict_fails_and_kinds_narrow():
    assert check({"figures": {"strict": True}}, "7", sources=["8"]).outcome == "fail"
    assert check({"figures": {"kinds": ["link"]}}, "7", sources=["8"]).outcome == "pass"


PIECES = [
    *"0123456789 ,.:-/%\"'_Te\n٣年月",
    "2024",
    "May ",
    " pm",
    "two ",
    "million",
    "http://",
    "@",
    "a.b",
    "000",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@example("0..1")
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_bears_out_its_own_figures(text):
    known = Known([text])
    assert [figure for figure in figures(text) if figure not in known] == []
