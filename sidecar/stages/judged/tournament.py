"""Which candidates meet, and who has won. Candidates are known here by their index."""

from collections.abc import Awaitable, Callable, Mapping
from itertools import combinations
from typing import NamedTuple

from sidecar.stages.judged.base import together

ROUND_ROBIN_UP_TO = 6
FINALISTS = 4

Pair = tuple[int, int]


class Result(NamedTuple):
    """How one meeting of two candidates ended."""

    winner: int | None
    """None for a tie."""
    heard: bool = True
    """False when too few judges answered."""


class Standing(NamedTuple):
    """The results of a tournament's meetings, and how far each candidate got."""

    results: dict[Pair, Result]
    rounds_survived: dict[int, int]

    def wins(self, candidate: int) -> int:
        return sum(result.winner == candidate for result in self.results.values())

    def champion(self) -> int | None:
        """The candidate that beat everyone it met, if nobody went out without a hearing."""
        last = max(self.rounds_survived.values())
        finalists = {each for each, rounds in self.rounds_survived.items() if rounds == last}
        if any(not result.heard and not finalists.issuperset(pair) for pair, result in self.results.items()):
            return None
        return next((each for each in finalists if _unbeaten(each, self.results)), None)


def _unbeaten(candidate: int, results: Mapping[Pair, Result]) -> bool:
    return all(result.winner == candidate for pair, result in results.items() if candidate in pair)


def most_pairs(candidates: int) -> int:
    """No tournament of up to this many candidates compares more pairs."""
    return max(len(list(combinations(range(min(candidates, ROUND_ROBIN_UP_TO)), 2))), candidates + 2)


async def play(candidates: int, compare: Callable[[Pair], Awaitable[Result]]) -> Standing:
    """A few candidates all meet each other.

    More are first halved by knock-out rounds, which the best survives.
    """
    standing = Standing({}, dict.fromkeys(range(candidates), 0))

    async def meet(pairs: list[Pair]) -> None:
        standing.results.update(zip(pairs, await together(map(compare, pairs)), strict=True))

    field = list(range(candidates))
    while candidates > ROUND_ROBIN_UP_TO and len(field) > FINALISTS:
        matches = min(len(field) // 2, len(field) - FINALISTS)
        pairs = [(field[2 * match], field[2 * match + 1]) for match in range(matches)]
        await meet(pairs)
        # After a tie either may go on: if it is then unbeaten, that tie still denies it the title.
        through = [pair[1] if standing.results[pair].winner == pair[1] else pair[0] for pair in pairs]
        field = field[2 * matches :] + through
        for each in field:
            standing.rounds_survived[each] += 1
    await meet(list(combinations(field, 2)))
    return standing
