"""Asking several judges, and counting their votes. The order of the judges never matters."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from math import fsum, isclose
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar

from pydantic import Field, model_validator

from sidecar.chain.context import Context
from sidecar.errors import CheckError
from sidecar.judge.request import ReplyT
from sidecar.stages.judged.base import Judged, Part, together

T = TypeVar("T")
ChoiceT = TypeVar("ChoiceT", bound=Hashable)

Weight = Annotated[float, Field(gt=0, le=1e6)]


class Seat(NamedTuple):
    """One vote's place on a panel, and the judge who fills it."""

    label: str
    judge: str | None
    weight: float = 1.0
    repeated: bool = False
    """A judge with several seats is sampled, or it would cast one cached vote several times."""


class Poll(NamedTuple, Generic[T]):
    """Each seat's answer, or the error that kept it from giving one."""

    answers: dict[Seat, T]
    errors: dict[Seat, CheckError]

    def absent(self) -> dict[str, str]:
        return {seat.label: str(error) for seat, error in self.errors.items()}

    def require_an_answer(self) -> None:
        """When nobody answered, nothing was checked: that is an error, and not a doubt."""
        if not self.answers:
            raise next(iter(self.errors.values()))


async def poll(seats: Iterable[Seat], ask: Callable[[Seat], Awaitable[T]]) -> Poll[T]:
    """Asks all at once. A judge that erred has not voted."""

    async def attempt(seat: Seat) -> tuple[Seat, T | CheckError]:
        try:
            return seat, await ask(seat)
        except CheckError as error:
            return seat, error

    results = await together(map(attempt, seats))
    return Poll(
        {seat: result for seat, result in results if not isinstance(result, CheckError)},
        {seat: result for seat, result in results if isinstance(result, CheckError)},
    )


def majority(votes: Iterable[tuple[ChoiceT, float]]) -> ChoiceT | None:
    """The choice with more than half of the weight."""
    cast = list(votes)
    for choice in {choice for choice, _ in cast}:
        held = fsum(weight for other, weight in cast if other == choice)
        rest = fsum(weight for other, weight in cast if other != choice)
        if held > rest and not isclose(held, rest):
            return choice
    return None


def weighted_mean(values: Iterable[tuple[float, float]]) -> float:
    """Rounded, so that the last bit of a float never decides against a threshold."""
    pairs = list(values)
    return round(fsum(value * weight for value, weight in pairs) / fsum(weight for _, weight in pairs), 9)


class SeveralJudges(Judged):
    """A stage whose judges are asked side by side."""

    judges: list[str] | dict[str, Weight] = Field(default_factory=list, max_length=32)
    """Names from `judges`, or names with weights.

    By default, the first. A name given twice is sampled twice.
    """
    quorum: int | None = Field(default=None, ge=1)
    """How many must answer, or the outcome is `uncertain`. By default, more than half by weight."""

    @model_validator(mode="after")
    def _can_reach_quorum(self) -> Self:
        if self.quorum is not None and self.quorum > len(self.bench):
            raise ValueError(f"quorum is {self.quorum}, more than the judges named")
        return self

    @property
    def bench(self) -> list[Seat]:
        if isinstance(self.judges, dict):
            seats = [Seat(name, name, weight) for name, weight in sorted(self.judges.items())]
        else:
            seats = [
                Seat(f"{name}#{copy + 1}" if count > 1 else name, name, repeated=count > 1)
                for name, count in sorted(Counter(self.judges).items())
                for copy in range(count)
            ]
        return seats or [Seat("judge", None)]

    def seats(self) -> Sequence[str | None]:
        return [seat.judge for seat in self.bench]

    async def hear(
        self,
        context: Context,
        seat: Seat,
        prompt: str,
        fields: dict[str, str],
        reply: type[ReplyT],
        sampled: bool = False,
        **options: Any,
    ) -> list[Part[ReplyT]]:
        """`consult` for one seat. A fallback may stand in for its judge, unless it has a seat of its own."""
        sampled = sampled or seat.repeated
        parts = await self.consult(context, seat.judge, prompt, fields, reply, sampled=sampled, **options)
        if any(part.answer.judge != seat.judge and part.answer.judge in self.judges for part in parts):
            raise CheckError(
                f"Judge {seat.judge!r} is down, and its fallback already votes.", "judge_unavailable"
            )
        return parts

    def quorate(self, answered: Iterable[Seat]) -> bool:
        present = set(answered)
        if self.quorum is not None:
            return len(present) >= self.quorum
        return majority((seat in present, seat.weight) for seat in self.bench) is True
