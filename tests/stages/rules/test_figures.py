import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sidecar.errors import CheckError
from sidecar.text import known as lookup
from sidecar.text.figures import figures
from sidecar.text.known import Known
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
        ("Der Satz: 0,375.", '{"rate": 0.375}'),
        ("Pi is 3.14159.", "π ≈ 3,14159"),
        ("It is 1234.567.", "1234,567"),
        ("Die Dosis ist 1,125 mg.", '{"mg": 1.125}'),
        ("Cuesta 1,299 con el envío.", "1299"),
        ("Das sind $1,299.", "1299"),
        ("It is 1234567.", "12,34,567"),
        ("It was 620.", "[515,620,733]"),
        ("It was 2.5.", '{"x":[1.5,2.5]}'),
        ("It was 620.", "north,south,west\n515,620,733\n1,2,3"),
        ("It was 1,250 and 300.", 'item,price,stock,sold\r\ndesk,"1,250",300,100\r\n'),
        ("It was 250.", "desk,14,250"),
        ("It was 30.", "5,30,7"),
        ("It is 1299 and 2500.", "Price: 1,299\nTax: 2,500"),
        ("It is 2.5.", "Ware;Preis\nTee;2,5"),
        ("| No. | Item |\n|:--|--|\n| 1. | Desk |\n| **2** | Lamp |\n| 3 | Rug |", "Desk, lamp, rug"),
        ("Yes【12:3†a-7.pdf】【8】[doc4][cite: 5, 6][3†L4-L9]<sup>7</sup>[^9].", "Yes."),
        ("Yes\ue200cite\ue202turn0search3\ue201.", "Yes."),
        ("Schritt 3, étape 4, шаг 5.", "Ja."),
    ],
)
def test_a_figure_is_found_however_it_is_spelled(output, source):
    result = check("figures", output, sources=[source])
    assert (result.outcome, marked(result, output)) == ("pass", [])


@pytest.mark.parametrize(
    "written",
    [
        "9 de agosto de 2025", "9 août 2025", "9. August 2025", "9. Aug. 2025", "9 agosto 2025", "9 ago 2025",
        "9º de agosto", "agosto de 2025", "9 августа 2025", "Август 2025", "2025年8月9日", "8月9号",
        "2025년 8월 9일", "8월 9일",
    ],
)  # fmt: skip
def test_the_month_counts_in_each_language(written):
    output = f"→ {written}"
    assert check("figures", output, sources=["2025-08-09"]).outcome == "pass"
    assert (
        check("figures", "August 2025" if "2025" in written else "Aug 9", sources=[written]).outcome == "pass"
    )
    assert marked(check("figures", output, sources=["2025-07-09, 8"]), output) == [("date", written)]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("2,5 millones", 2_500_000), ("3 mil millones", 3 * 10**9), ("2 billones", 2 * 10**12),
        ("1,2 milliard", 1_200_000_000), ("4 Mio.", 4 * 10**6), ("7 Milliarden", 7 * 10**9),
        ("12 mil", 12_000), ("3 bilhões", 3 * 10**9), ("5 miliardi", 5 * 10**9), ("40 mila", 40_000),
        ("1,5 млн", 1_500_000), ("8 Тысяч", 8000), ("3.5万", 35_000), ("3千万", 3 * 10**7),
        ("1億2000万", 120_000_000), ("2万亿", 2 * 10**12), ("1만 2천", 12_000), ("3억 5,000만", 350_000_000),
    ],
)  # fmt: skip
def test_scale_words_count_in_each_language(written, value):
    assert check("figures", written, sources=[str(value)]).outcome == "pass"
    assert check("figures", str(value), sources=[written]).outcome == "pass"
    assert check("figures", written, sources=[str(value * 1000)]).outcome == "uncertain"


@pytest.mark.parametrize("text", ["3 out of 5", "2 Mars rovers", "4 set menus", "7 mailboxes"])
def test_a_word_that_looks_like_a_month_is_none(text):
    assert {figure.kind for figure in figures(text)} == {"number"}


@pytest.mark.parametrize(
    ("output", "missed"),
    [
        ("| Qty | Item |\n|---|---|\n| 1 | Desk |\n| 2 | Lamp |", ["1", "2"]),
        ("| # | Item |\n|---|---|\n| 48 | Desk |", ["48"]),
        ('{"scores": [12, 31]}', ["12", "31"]),
        ("[12,310]", ["12", "310"]),
        ("The scores are [515,620].", ["515", "620"]),
    ],
)
def test_data_is_not_taken_for_row_numbers_or_citations(output, missed):
    assert [text for _, text in marked(check("figures", output, sources=["Desk"]), output)] == missed


@pytest.mark.parametrize(
    ("kind", "stated", "source"),
    [
        ("number", "129", "1299"),
        ("number", "1,299", "1.2 and 99"),
        ("number", "1.2 billion", "1.2 million"),
        ("number", "three", "five"),
        ("number", "250", "0,250 mg"),
        ("number", "5", "2,5 mg"),
        ("number", "1125", "Die Dosis ist 1,125 mg"),
        ("number", "515,620", "[515,620]"),
        ("number", "14,250", "item,count,price\ndesk,14,250"),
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
    assert (stated in result.reason) == (stated in ("three", "5"))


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


def test_without_evidence_figures_are_left_unchecked():
    assert check("figures", "It is 330 m tall.", input="How tall?").outcome == "skipped"
    assert check("figures", "It is tall.", input="How tall?").outcome == "not_applicable"
    assert check("figures", "Order 17 is noted.", input="Order 17").outcome == "pass"


def test_evidence_can_be_required_or_be_in_the_prompt():
    event = {"output": "It is 330 m tall.", "input": "The tower is 300 m tall. How tall is it?"}
    assert check({"figures": {"evidence": "prompt"}}, **event).outcome == "uncertain"
    with pytest.raises(CheckError, match="no evidence"):
        check({"figures": {"optional": False}}, **event)


@pytest.mark.parametrize("sources", [[], [""]])
def test_after_an_empty_retrieval_only_the_system_and_user_messages_count(sources):
    said = [{"role": "system", "content": "Returns take 30 days."}]
    assert check("figures", "You have 30 days.", input=said, sources=sources).outcome == "pass"
    assert check("figures", "You have 365 days.", input=said, sources=sources).outcome == "uncertain"


def test_a_figure_is_not_doubted_when_evidence_was_dropped():
    event = {"sources": ["Order 17"], "metadata": {"earlier_messages_dropped": 3}}
    result = check({"figures": {"strict": True}}, "It costs $48.", **event)
    assert (result.outcome, result.findings) == ("skipped", [])
    assert "Evidence is missing" in result.reason
    assert check("figures", "Order 17.", **event).outcome == "pass"


def test_numbers_in_a_json_output_are_claims():
    result = check("figures", {"eligible": True, "total": 9000}, sources=["The total is 40."])
    assert places(result) == [("number", "/output/total", None, None)]


def test_money_is_not_borne_out_by_part_of_a_date():
    assert check("figures", "It costs $25.", sources=["Due 2025-03-25"]).outcome == "uncertain"


def test_the_reason_names_amounts_and_only_counts_what_may_be_private():
    output = "Pay $13.46 and 7% by May 3 or June 4. Your PIN is 4821."
    assert check("figures", output, sources=["Nothing."]).reason == (
        "The output states the amount 13.46, the percentage 7%, 2 dates and one other number, "
        "which neither the evidence nor the input holds."
    )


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
    " Mai ",
    "万",
    "hundred ",
    "twenty",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@example("0..1")
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_bears_out_its_own_figures(text):
    known = Known([text])
    assert [figure for figure in figures(text) if figure not in known] == []


TEXTS = st.lists(st.sampled_from(PIECES), max_size=12)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS)
def test_searching_finds_what_reading_everything_finds(some, others):
    evidence = "".join([*some, *others])
    for figure in figures(" ".join(["".join(some), "".join(others), *some, "1 2 10 12 100 2024 0.5"])):
        whole = Known([evidence])
        whole._searches = lookup._MOST_SEARCHES
        assert (figure in Known([evidence])) == (figure in whole)


def test_an_output_with_very_many_figures_is_checked_whole():
    numbers = [f"id{number}" for number in range(1000, 3000)]
    result = check("figures", " ".join([*numbers, "id7"]), sources=["\n".join(reversed(numbers))])
    assert result.details == {"figures": 2001, "missing": 1}


@pytest.mark.parametrize(
    ("output", "result", "outcome"),
    [
        ("Booked for March 4 at 3 PM.", "ok", "pass"),
        ("Booked for March 5 at 3 PM.", "ok", "uncertain"),
        ("Booked for March 4 at 3 PM.", "Error: that slot is taken", "uncertain"),
        ("It costs $85.", "ok", "uncertain"),
    ],
)
def test_a_call_that_worked_bears_out_its_dates_and_times_but_not_its_amounts(output, result, outcome):
    booking = {"name": "book", "arguments": {"start": "2027-03-04T15:00:00", "fee": 85}, "result": result}
    assert check("figures", output, input="Tomorrow afternoon.", tool_calls=[booking]).outcome == outcome


@pytest.mark.parametrize(
    ("prompt", "output", "outcome"),
    [
        ("A bag is $50.", "A bag is $65.", "uncertain"),
        ("A bag is 50 dollars.", "A bag is $65.", "uncertain"),
        ("A bag is $50.", "That makes $100 for 2 bags.", "pass"),
        ("A bag is $50.", "The tower is 330 m tall.", "skipped"),
        ("Use at most 50 words.", "A bag is $65.", "skipped"),
    ],
)
def test_prices_in_the_system_prompt_are_evidence_for_amounts(prompt, output, outcome):
    said = [{"role": "system", "content": prompt}, {"role": "user", "content": "I have 2 bags."}]
    assert check("figures", output, input=said).outcome == outcome
