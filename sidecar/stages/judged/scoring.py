"""Criteria, and grades on a scale of 20 steps."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from string import ascii_uppercase
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from sidecar.chain.context import Context
from sidecar.judge.request import Token
from sidecar.options import Options, Share
from sidecar.stages.judged.base import Part
from sidecar.stages.judged.render import listing
from sidecar.stages.judged.replies import Items, ItemT, numbered
from sidecar.stages.judged.voting import Seat, SeveralJudges, Weight, weighted_mean

# A letter is one token in every tokenizer, so its alternatives are the judge's whole distribution. The scale
# rises from A: a judge that slips into school grades then gives an F that fails, where a falling scale would
# pass it.
STEPS = ascii_uppercase[:20]
SCALE = (
    "Grades are the 20 letters from A to T in rising order: A is the worst, E poor, J middling, P good, "
    "and T flawless. They are not school grades."
)
_VALUES = {letter: index / (len(STEPS) - 1) for index, letter in enumerate(STEPS)}
_GRADE = re.compile(r"""["'](?:\w+_)?grade["']\s*:\s*["']\s*([A-Ta-t])\s*["']""")
_AROUND_A_GRADE = "\"':,} \n"
_TOKENS_PER_CRITERION = 128

Scores = list[float]
"""One for each criterion, from 0 to 1."""


def _letter(value: Any) -> str:
    letter = str(value).strip().upper()
    if letter not in _VALUES:
        raise ValueError("not a letter from A to T")
    return letter


Grade = Annotated[str, Field(json_schema_extra={"enum": list(STEPS)}), BeforeValidator(_letter)]


class Criterion(Options):
    """One thing to grade. A name alone will do."""

    name: str = Field(min_length=1)
    """Its name in `details`."""
    description: str = ""
    """What a good response does."""
    weight: Weight = 1.0
    """Its share of the score, against the other weights."""


def _from_a_name(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


_Named = Annotated[Criterion, BeforeValidator(_from_a_name, json_schema_input_type=Criterion | str)]


DEFAULT_CRITERIA = (
    Criterion.model_construct(name="correctness", description="It is right, and any evidence bears it out."),
    Criterion.model_construct(name="completeness", description="It does all that the task asks."),
)


def expected(stated: Sequence[str], tokens: Sequence[Token] | None) -> list[float]:
    """The value of each grade that a reply states, in the order that it states them.

    That is the expected value over the grade's log-probabilities, where they can be matched to it.
    """
    values = [_VALUES[letter] for letter in stated]
    # Any earlier matches are drafts in the judge's reasoning.
    found = list(_GRADE.finditer("".join(token.text for token in tokens or ())))[-len(stated) :]
    if not tokens or [match[1].upper() for match in found] != list(stated):
        return values
    ends = list(accumulate(len(token.text) for token in tokens))
    for index, match in enumerate(found):
        alternatives = tokens[bisect_right(ends, match.start(1))].alternatives
        odds = [
            (_VALUES[letter], math.exp(min(logprob, 0)))
            for text, logprob in alternatives.items()
            if (letter := text.strip(_AROUND_A_GRADE)) in _VALUES
        ]
        # Under a grammar, some servers report the alternatives that the grammar ruled out.
        if sum(chance for _, chance in odds) >= 0.5:
            values[index] = weighted_mean(odds)
    return values


def pooled(scores: Mapping[Seat, Scores]) -> Scores:
    weights = [seat.weight for seat in scores]
    return [weighted_mean(zip(column, weights, strict=True)) for column in zip(*scores.values(), strict=True)]


def mean(samples: Sequence[Scores]) -> Scores:
    return [weighted_mean((value, 1) for value in column) for column in zip(*samples, strict=True)]


def spread(values: Sequence[float]) -> float:
    return round(max(values) - min(values), 9)


class Grading(SeveralJudges):
    """A stage that grades on criteria, all in one call."""

    criteria: list[_Named] = Field(
        default_factory=lambda: list(DEFAULT_CRITERIA), min_length=1, max_length=24
    )
    """Each a `{name, description, weight}`, or a name. By default, correctness and completeness."""
    context: str | None = None
    """Background that the judges should know."""
    threshold: Share = 0.7
    """The weighted score at which a single output or candidate passes."""

    @model_validator(mode="after")
    def _criteria_differ(self) -> Self:
        if len({criterion.name for criterion in self.criteria}) < len(self.criteria):
            raise ValueError("two criteria have the same name")
        return self

    @property
    def longest_reply(self) -> int:
        return self.max_tokens or _TOKENS_PER_CRITERION * (len(self.criteria) + 1)

    def overall(self, scores: Scores) -> float:
        return weighted_mean(zip(scores, (criterion.weight for criterion in self.criteria), strict=True))

    def by_name(self, values: Sequence[Any]) -> dict[str, Any]:
        return {criterion.name: value for criterion, value in zip(self.criteria, values, strict=True)}

    async def grade(
        self,
        context: Context,
        seat: Seat,
        prompt: str,
        fields: dict[str, str],
        item: type[ItemT],
        sampled: bool,
    ) -> list[Part[Items[ItemT]]]:
        named = (
            f"{each.name}: {each.description}" if each.description else each.name for each in self.criteria
        )
        shared = {"criteria": listing(named)} | ({"background": self.context} if self.context else {})
        return await self.hear(
            context,
            seat,
            prompt,
            shared | fields,
            numbered(item, len(self.criteria)),
            sampled=sampled,
            whole=["criteria"],
            top_logprobs=len(STEPS),
        )


def lowest(parts: Sequence[Part[Items[Any]]], *keys: str) -> list[list[tuple[float, str]]]:
    """For each key, each criterion's score and its reason, from the part that graded it lowest."""
    graded: dict[tuple[str, int], list[tuple[float, str]]] = {}
    for part in parts:
        places = [(item, key) for item in part.reply.items for key in keys]
        values = expected([getattr(item, key) for item, key in places], part.answer.tokens)
        for (item, key), value in zip(places, values, strict=True):
            graded.setdefault((key, item.number), []).append((value, item.reason))
    numbers = range(1, len(parts[0].reply.items) + 1)
    return [[min(graded[key, number]) for number in numbers] for key in keys]
