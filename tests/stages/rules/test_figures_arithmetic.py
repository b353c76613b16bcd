import json
import random

import pytest

from tests.support.rules import check, marked

ORDER = json.dumps(
    {
        "card": "5120",
        "items": [{"price": 48.2}, {"price": 131.75}, {"price": "19.99"}],
        "guests": [{"name": "Ana"}, {"name": "Bo"}, {"name": "Cy"}, {"name": "Di"}],
        "tax_rate": 0.07,
    }
)


@pytest.mark.parametrize(
    ("output", "right", "wrong", "source"),
    [
        ("$48.20 and $131.75 make ${}.", "179.95", "189.95", ORDER),
        ("Your total is ${}.", "199.94", "199.49", ORDER),
        ("The first and the last come to ${}.", "68.19", "68.91", ORDER),
        ("The new one is $55.10, so you pay ${}.", "6.90", "7.90", [ORDER, '{"offer": 55.1}']),
        ("At $19.99 each, all of you pay ${}.", "79.96", "99.95", ORDER),
        ("With tax, $131.75 becomes ${}.", "140.97", "141.97", ORDER),
        ("3 nights at $140 are ${}.", "420", "430", "3 nights, $140 a night"),
        ("15% off $80 leaves ${}.", "68", "65", "$80, less 15%"),
        ("$100 over 3 months is ${} a month.", "33.33", "34.33", "$100 in 3 parts"),
        ("From 80 to 92 is a rise of {}.", "15%", "18%", "80, and then 92"),
        ("Zusammen sind es {} €.", "17,75", "18,75", "Tee 3,50 €, Kuchen 14,25 €"),
        ("You owe ${}: 2 at $12.50 ($25.00) and 3 at $4.10 ($12.30).", "37.30", "38.30", "2, 12.50; 3, 4.10"),
        ("10 at $38.40 come to ${} delivered.", "409.00", "419.00", "10 bags\n$38.40 each\n$25.00 delivery"),
        ("Of $1,200, a day is ${}.", "40", "42", "$1,200 for 30 days"),
        ("That is ${} over.", "720.00", "780.00", '{"amount_cents": 612000, "order_cents": 540000}'),
        ("There are {} guests.", "four", "three", ORDER),
        ("I found {}:\n- a desk\n- a lamp", "two", "three", "desk, lamp"),
    ],
)
def test_a_result_passes_and_a_wrong_one_does_not(output, right, wrong, source):
    result = check("figures", output.format(right), sources=source)
    assert result.outcome == "pass"
    assert result.details["worked_out"] >= 1
    output = output.format(wrong)
    assert marked(check("figures", output, sources=source), output) == [("number", wrong)]


def test_a_json_total_is_worked_out():
    source = "3 chairs at 40"
    assert check("figures", {"count": 3, "each": 40, "total": 120}, sources=[source]).outcome == "pass"
    assert check("figures", {"count": 3, "each": 40, "total": 130}, sources=[source]).outcome == "uncertain"


@pytest.mark.parametrize("output", ["In 2024 and 1 more: 2025.", "Of 5120 and 1, the card ending in 5121."])
def test_years_and_numbers_that_name_something_are_not_worked_out(output):
    assert check("figures", output, sources=["2024; 5120; 1"]).outcome == "uncertain"


def test_invented_amounts_do_not_bear_each_other_out():
    assert check("figures", "$11 and $23 make $34.", sources=["Hello"]).details["missing"] == 3


@pytest.mark.parametrize(("total", "outcome"), [("461", "pass"), ("471", "uncertain")])
def test_a_repeated_result_counts_only_if_its_earlier_working_holds(total, outcome):
    fares = json.dumps({f"fare{fare}x": fare for fare in range(101, 400, 3)})
    said = [
        {"role": "tool", "content": fares},
        {"role": "assistant", "content": f"$104 + $107 + $110 + $140 = ${total}"},
        {"role": "user", "content": "Book it."},
    ]
    assert check("figures", f"You paid ${total}.", input=said).outcome == outcome


@pytest.mark.parametrize("count", [3, 10, 60])
def test_few_wrong_amounts_pass_however_many_numbers_the_evidence_has(count):
    chance = random.Random(count)
    prices = chance.sample(range(50, 400), count)
    source = json.dumps([{"price": price} for price in prices])
    quoted = ", ".join(f"${price}" for price in prices[:6])
    wrong = chance.sample(sorted(set(range(50, 900)) - set(prices)), 100)
    results = [check("figures", f"Of {quoted}, you pay ${amount}.", sources=[source]) for amount in wrong]
    assert sum(result.outcome == "pass" for result in results) <= 10


@pytest.mark.parametrize(
    ("output", "right", "wrong", "source"),
    [
        ("You paid ${}.", "49.50", "45.90", '{"amount": 4950}'),
        ("It took about {} seconds.", "12", "14", '{"seconds": 12.3}'),
        ("{} of them are open.", "Two", "Four", '[{"id": "a"}, {"id": "b"}, {"id": "c"}]'),
        ("{} items were noted.", "Two", "Three", '{"findings": [{"id": "a"}, {"id": "b"}]}'),
        ("I can move {}.", "the two", "two", "A desk and a lamp"),
        ("requests {} is installed.", "2.32.3", "2.32.4", "Installed requests-2.32.3"),
    ],
)
def test_a_figure_may_be_restated(output, right, wrong, source):
    assert check("figures", output.format(right), sources=source).outcome == "pass"
    assert check("figures", output.format(wrong), sources=source).outcome == "uncertain"


def test_a_call_that_worked_bears_out_a_setting_and_not_an_amount():
    def outcome(output, result="ok"):
        made = {"name": "suspend", "arguments": {"days": 7, "fee": 35}, "result": result}
        return check("figures", output, tool_calls=[made]).outcome

    assert outcome("Suspended for 7 days.") == "pass"
    assert outcome("Suspended for 7 days.", "Error: no") == outcome("The fee is $35.") == "uncertain"
