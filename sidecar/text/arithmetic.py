"""Whether a number follows from those near it, by more than coincidence.

Enough numbers can be combined into anything. So each way of combining them is asked two things: does it
give the number, and how many of the wrong numbers around it would it give as well?
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, combinations

from sidecar.text.figures import Figure
from sidecar.text.operands import Operands, operands, operands_among, size

CHANCE = 0.05
"""The largest share of a number's wrong neighbours that may be worked out along with it."""
_NEAREST = 12
_LATEST_EVIDENCE = 12
_MOST_AMOUNTS = 40
_MOST_COLUMNS = 60
_LARGEST_COUNT = 12
_LATEST_ROUNDED = 3
_ANY_LIST = frozenset(
    {"", "results", "items", "data", "rows", "records", "matches", "hits", "entries", "value"}
)
"""The keys that do not say what is listed."""
_MEASURE = re.compile(r"[ -](?:\w+ )?(?:second|minute|hour|day|night|week|month|year|time)s?\b")
_FEW = 4
_THOSE = re.compile(r"\b(?:the|all|these|those) \Z", re.I)
_POINTS = re.compile(r" (?:\w+ )?(?:things|ways|points|reasons|questions|ideas|suggestions)\b")
_ROUGHLY = re.compile(
    r"(?:~|≈|\b(?:about|around|roughly|approximately|nearly|almost|just (?:over|under)) )\W{0,3}\Z", re.I
)
_ITEM = re.compile(r"^(?:\#{1,6} )?\**(?:(\d{1,3})[.)]|[-*•]) ", re.MULTILINE)


class Arithmetic:
    """Works out a reply's numbers from its other numbers and from the evidence, given latest first."""

    def __init__(self, evidence: Sequence[str]) -> None:
        self._evidence = evidence[:_LATEST_EVIDENCE]

    def gives(self, figure: Figure, beside: Sequence[Figure]) -> bool:
        """`beside` holds the reply's figures that are already borne out."""
        value = size(figure)
        if not value:
            return False
        target = _Target(figure, value)
        numbers = [other for other in beside if other.kind == "number"]
        numbers.sort(key=lambda other: abs(other.start - figure.start))
        nearest = sorted(numbers[: 2 * _NEAREST], key=lambda other: other.start)
        if figure.unit == "percent":
            return any(target.is_among(map(target.rounded, shares)) for shares in self._shares(nearest))
        return any(map(target.is_among, self._results(figure, nearest, target)))

    def counts(self, figure: Figure, reply: str) -> bool:
        """Whether the number is that of the items that the reply lists, or of a list in the evidence."""
        value = size(figure)
        if figure.unit or not value:
            return False
        if figure.text.isalpha() and value <= _FEW and _of_the_reply(figure, reply):
            return True
        items = _ITEM.findall(reply)
        if value == (sum(map(bool, items)) or len(items)):
            return True
        nouns = {
            word.rstrip("s") for word in re.findall(r"\w\w+", reply[figure.end : figure.end + 40].lower())[:3]
        }
        lists = [each for found in self._operands for each in found.lengths]
        named = [
            length
            for key, length in lists
            if not nouns.isdisjoint(word.rstrip("s") for word in key.lower().split("_"))
        ]
        if named or _MEASURE.match(reply, figure.end):
            return value in named
        # "Two of them are open" counts a part of a list. A figure that was looked up is written in digits.
        partly = figure.text.isalpha() and value <= _LARGEST_COUNT
        if partly and self._operands and any(length == value for _, length in self._operands[0].lengths):
            return True
        return any(
            key in _ANY_LIST and (length == value or (partly and length > value)) for key, length in lists
        )

    def rounds(self, figure: Figure, reply: str) -> bool:
        """Whether it is given as rough, "about 12 seconds", and a number of the latest evidence rounds to it."""
        value = size(figure)
        if not value or not _ROUGHLY.search(reply, max(0, figure.start - 20), figure.start):
            return False
        whole, _, decimals = figure.values[0].partition(".")
        step = 10.0 ** (-len(decimals) or len(whole) - len(whole.rstrip("0")))
        near = (amount for found in self._operands[:_LATEST_ROUNDED] for amount in found.amounts)
        return any(abs(amount - value) <= min(step / 2, value * CHANCE) for amount in near)

    @cached_property
    def _operands(self) -> list[Operands]:
        return [operands(text) for text in self._evidence]

    def _shares(self, nearest: list[Figure]) -> Iterator[Iterable[float]]:
        stated = operands_among(nearest)
        yield _percentages(stated.amounts)
        yield (100 * each for each in [*_pairs(stated.rates), *(1 - rate for rate in stated.rates)])
        for found in self._operands:
            yield _percentages(found.amounts)

    def _results(self, figure: Figure, nearest: list[Figure], target: "_Target") -> Iterator[Iterable[float]]:
        """Each way of combining numbers, from the most usual to the most far-fetched."""
        stated = operands_among(nearest)
        # Beside money, a bare number is a quantity or a card's last digits, and not something to add.
        alike = [other for other in nearest if other.unit == figure.unit]
        amounts, rates = operands_among(alike).amounts[-_NEAREST:], stated.rates
        before = operands_among([other for other in alike if other.start < figure.start]).amounts
        factors = operands_among([other for other in nearest if other.unit is None]).amounts
        factors = [factor for factor in dict.fromkeys(factors) if factor < 1000 and factor != 1]
        yield [*accumulate(reversed(before)), *_pairs(before[-2:])]
        yield _pairs(amounts)
        yield _times(amounts, factors)
        yield map(target.rounded, _at_rates(amounts, rates))
        yield (total for start in range(len(amounts)) for total in accumulate(amounts[start:]))
        yield (target.rounded(amount / factor) for amount in amounts for factor in factors)

        if figure.unit == "money":
            yield (amount for found in self._operands for amount in found.in_cents)
            yield (each for found in self._operands for each in _pairs(found.in_cents[:_NEAREST]))
        columns = [column for found in self._operands for column in found.columns][:_MOST_COLUMNS]
        totals = list(dict.fromkeys(map(sum, columns)))
        lengths = (length for found in self._operands for _, length in found.lengths)
        # "Both" or "there and back" doubles a price with no number said. A doubled dose must not pass so.
        unsaid = [2] if figure.unit == "money" else []
        counts = [each for each in dict.fromkeys([*factors, *lengths, *unsaid]) if 1 < each <= _LARGEST_COUNT]
        yield totals
        yield _times(amounts, counts)
        yield _across(amounts, totals)
        yield _times(totals, counts)
        yield _times([sum(amounts), *_pairs(amounts)], counts)
        yield _across(_pairs(amounts), amounts)
        yield _subtotals(amounts)
        rates = [*rates, *(rate for found in self._operands for rate in found.rates)][:_NEAREST]
        yield map(target.rounded, _at_rates([*amounts, sum(amounts), *totals], rates))
        # An item that is exchanged for another: what was paid, against what the reply quotes.
        paid = list(dict.fromkeys(amount for column in columns for amount in column))[:_MOST_AMOUNTS]
        yield _across(amounts, paid)
        yield (total for column in columns for total in _subtotals(column))
        yield _pairs(totals)
        pools = [list(dict.fromkeys(found.amounts))[:_MOST_AMOUNTS] for found in self._operands]
        for pool in pools:
            yield _across(amounts, pool)
        for pool in pools:
            yield _times(pool, counts)
            yield (a * b for a, b in combinations(pool[:4], 2))
            yield _pairs(pool)
            yield [sum(pool), *map(target.rounded, _at_rates(pool, rates))]
        for pool in pools:
            yield _across(paid, pool)
        for pool in pools[:_LATEST_ROUNDED]:
            # So many at a price, with a fee on top; and a price shared out over so many.
            yield _across(_times(amounts, factors), pool)
            yield (target.rounded(amount / each) for amount in amounts for each in pool if each % 1 == 0)


class _Target:
    """A number to work out, and the wrong ones around it that have been worked out so far."""

    def __init__(self, figure: Figure, value: float) -> None:
        needed = len(figure.values[0].partition(".")[2])
        cents = re.search(r"[.,]\d\d(?!\d)", figure.text)
        self._places = max(needed, 2 if cents else 0)
        # Finer than the number is written, so that 12.4 does not pass for 12.
        self._scale: int = 10 ** (self._places + 2)
        self._value = round(value * self._scale)
        # A round number has round neighbours: 150 competes with 140 and 160, not with 149.73.
        self._step: int = self._scale // 10**needed * (10 if not needed and value % 10 == 0 else 1)
        reach = max(self._value // 2, 10 * self._step)
        self._low, self._high = max(self._step, self._value - reach), self._value + reach
        self._allowed = CHANCE * (self._high - self._low) / self._step
        self._wrong: set[int] = set()

    def rounded(self, value: float) -> float:
        """As an agent would write the result of a division: to the target's places, with halves going up."""
        return round(value * (1 + 1e-12), self._places)

    def is_among(self, results: Iterable[float]) -> bool:
        """False also where the results are so many that they would have held a wrong number too."""
        low, high, scale, step = self._low - 0.5, self._high + 0.5, self._scale, self._step
        near = {round(scaled) for result in results if low < (scaled := result * scale) < high}
        wrong = self._wrong.union(each for each in near if each % step == 0) - {self._value}
        if len(wrong) > self._allowed:
            return False
        self._wrong = wrong
        return self._value in near


def _of_the_reply(figure: Figure, reply: str) -> bool:
    """ "The two" and "two things" count what is being spoken of, and state no fact."""
    if _MEASURE.match(reply, figure.end):
        return False
    return bool(
        _THOSE.search(reply, max(0, figure.start - 8), figure.start) or _POINTS.match(reply, figure.end)
    )


def _pairs(amounts: Sequence[float]) -> list[float]:
    return [each for a, b in combinations(amounts, 2) for each in (a + b, abs(a - b))]


def _across(some: Sequence[float], others: Sequence[float]) -> list[float]:
    return [each for a in some for b in others for each in (a + b, abs(a - b))]


def _times(amounts: Sequence[float], factors: Sequence[float]) -> list[float]:
    return [amount * factor for amount in amounts for factor in factors]


def _at_rates(amounts: Sequence[float], rates: Sequence[float]) -> list[float]:
    """A share of each amount, and the amount with that share added or taken off."""
    return _times(amounts, [each for rate in rates for each in (rate, 1 + rate, 1 - rate)])


def _subtotals(amounts: Sequence[float]) -> list[float]:
    totals = [0.0]
    for amount in amounts[:8]:
        totals += [total + amount for total in totals]
    return totals


def _percentages(amounts: Sequence[float]) -> Iterator[float]:
    """One amount as a share of another, and the change from one to the other."""
    for a, b in combinations(list(dict.fromkeys(amounts))[:_NEAREST], 2):
        yield from (100 * each for each in (a / b, b / a, abs(a - b) / a, abs(a - b) / b))
