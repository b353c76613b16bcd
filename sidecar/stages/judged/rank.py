"""The best of an event's candidates."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, StageResult
from sidecar.events.output import MAX_CANDIDATES
from sidecar.events.reading import as_text
from sidecar.judge.request import PlannedCall
from sidecar.stages.judged.base import together
from sidecar.stages.judged.render import setting
from sidecar.stages.judged.replies import Item, Prose
from sidecar.stages.judged.rubric import GRADE, Rubric
from sidecar.stages.judged.scoring import SCALE, Grade, Grading, Scores, lowest, mean, pooled, spread
from sidecar.stages.judged.tournament import Pair, Result, Standing, most_pairs, play
from sidecar.stages.judged.voting import Poll, Seat, majority, poll, weighted_mean

COMPARE = (
    "Two candidates respond to the same task. Compare them on each numbered criterion, and grade both. Go "
    f"by what they do, and not by their order, their length or what they say of themselves. {SCALE}"
)

# A tenth of a step. Less than this is noise in the log-probabilities.
_LEAST_LEAD = 0.005


class Contrast(Item):
    """A judge's grades for two candidates on one criterion."""

    reason: Prose = Field(description="one sentence")
    first_grade: Grade
    second_grade: Grade


class Sample(NamedTuple):
    """One call's scores for a pair, in the pair's order whichever was shown first."""

    left: Scores
    right: Scores
    reasons: list[str]


Hearing = Poll[list[Sample]]
"""For each judge, samples that alternate between the two orders."""


class Rank(Grading):
    """One of `candidates` beats each that it is compared with.

    A single candidate is graded as by `rubric`.
    """

    kind: ClassVar[str] = "rank"
    prompts: ClassVar[tuple[str, ...]] = (COMPARE, GRADE)

    repeats: int = Field(default=1, ge=1, le=16)
    """Calls for each judge and pair, rounded up to even for the two orders. More than two are sampled."""

    @property
    def calls_per_pair(self) -> int:
        return self.repeats + self.repeats % 2

    def exemption(self, event: AgentOutput) -> str | None:
        return None if event.candidates else "The event has no candidates."

    def plan(self) -> Sequence[PlannedCall]:
        calls = most_pairs(MAX_CANDIDATES) * self.calls_per_pair
        return [
            PlannedCall(judge, self.longest_reply, optional=call >= self.repeats)
            for judge in self.seats()
            for call in range(calls)
        ]

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        ids = [candidate.id for candidate in event.candidates]
        if len(set(ids)) < len(ids):
            raise CheckError("Two candidates have the same id.")
        if len(ids) == 1:
            return await self._audit(event, context)
        given, texts = setting(event), [as_text(candidate.output) for candidate in event.candidates]
        hearings: dict[Pair, Hearing] = {}

        async def sample(seat: Seat, pair: Pair, swapped: bool) -> Sample:
            order = -1 if swapped else 1
            shown = dict(zip(("first", "second"), (texts[each] for each in pair[::order]), strict=True))
            parts = await self.grade(context, seat, COMPARE, given | shown, Contrast, self.calls_per_pair > 2)
            left, right = lowest(parts, "first_grade", "second_grade")[::order]
            return Sample(
                [value for value, _ in left], [value for value, _ in right], [why for _, why in left]
            )

        async def compare(pair: Pair) -> Result:
            orders = [False, True] * (self.calls_per_pair // 2)
            hearing = await poll(
                self.bench, lambda seat: together(sample(seat, pair, each) for each in orders)
            )
            hearings[pair] = hearing
            if not self.quorate(hearing.answers):
                return Result(None, heard=False)
            votes = [
                (self._preferred(pair, samples), seat.weight) for seat, samples in hearing.answers.items()
            ]
            return Result(majority(vote for vote in votes if vote[0] is not None))

        standing = await play(len(ids), compare)
        hearings = {pair: hearings[pair] for pair in standing.results}
        if not any(hearing.answers for hearing in hearings.values()):
            next(iter(hearings.values())).require_an_answer()
        return self._result(ids, standing, hearings)

    async def _audit(self, event: AgentOutput, context: Context) -> StageResult:
        [candidate] = event.candidates
        output = "" if candidate.output is None else candidate.output
        result = await Rubric(**dict(self)).assess(event.model_copy(update={"output": output}), context)
        result.details["winner"] = candidate.id if result.outcome == "pass" else None
        scores = {name: each["score"] for name, each in result.details["criteria"].items()}
        result.details["ranking"] = [
            {"id": candidate.id, "index": 0, "wins": 0, "score": result.score, "criteria": scores}
        ]
        return result

    def _lead(self, sample: Sample) -> float:
        return self.overall(sample.left) - self.overall(sample.right)

    def _preferred(self, pair: Pair, samples: list[Sample]) -> int | None:
        """A preference that does not survive a change of order is one for a slot, and counts for nothing."""
        leads = [weighted_mean((self._lead(each), 1) for each in samples[order::2]) for order in (0, 1)]
        if min(leads) > _LEAST_LEAD:
            return pair[0]
        return pair[1] if max(leads) < -_LEAST_LEAD else None

    def _result(self, ids: list[str], standing: Standing, hearings: dict[Pair, Hearing]) -> StageResult:
        graded: list[dict[Seat, list[Scores]]] = [{} for _ in ids]
        for (left, right), hearing in hearings.items():
            for seat, samples in hearing.answers.items():
                graded[left].setdefault(seat, []).extend(each.left for each in samples)
                graded[right].setdefault(seat, []).extend(each.right for each in samples)
        by_judge = [{seat: mean(runs) for seat, runs in each.items()} for each in graded]
        scores = [pooled(each) for each in by_judge]
        totals = [self.overall(each) if each else None for each in scores]
        champion = standing.champion()
        order = sorted(
            range(len(ids)),
            key=lambda i: (
                i != champion,
                -standing.rounds_survived[i],
                -standing.wins(i),
                -(totals[i] or 0),
                ids[i],
            ),
        )
        pairs = {pair: self._pair(ids, pair, standing.results[pair], hearings[pair]) for pair in hearings}
        decisive = [entry for pair, entry in pairs.items() if order[0] in pair]
        details = {
            "winner": None if champion is None else ids[champion],
            "ranking": [
                {
                    "id": ids[i],
                    "index": i,
                    "wins": standing.wins(i),
                    "score": totals[i],
                    "criteria": self.by_name(scores[i]) if scores[i] else {},
                }
                for i in order
            ],
            "confidence": min(entry["confidence"] for entry in decisive),
            "disagreement": max(entry["disagreement"] for entry in decisive),
            "pairs": list(pairs.values()),
            "models": {
                seat.label: {
                    "weight": seat.weight,
                    "scores": {ids[i]: self.overall(by_judge[i][seat]) for i in order if seat in by_judge[i]},
                }
                for seat in self.bench
            },
        }
        if champion is not None:
            reason = f"{ids[champion]!r} is the best of {len(ids)} candidates."
            return StageResult(outcome="pass", score=totals[champion], reason=reason, details=details)
        unheard = sum(not result.heard for result in standing.results.values())
        reason = "No candidate beat all those that it met, in both orders."
        if unheard:
            reason = f"No quorum on {unheard} of {len(pairs)} pairs."
        return StageResult(outcome="uncertain", reason=reason, details=details)

    def _pair(self, ids: list[str], pair: Pair, result: Result, hearing: Hearing) -> dict[str, Any]:
        every = [(each, seat.weight) for seat, samples in hearing.answers.items() for each in samples]
        criteria = [
            {
                "scores": [
                    weighted_mean((each.left[index], weight) for each, weight in every),
                    weighted_mean((each.right[index], weight) for each, weight in every),
                ],
                **_agreement([(each.left[index] - each.right[index], weight) for each, weight in every]),
                "justification": every[0][0].reasons[index],
            }
            for index in range(len(self.criteria) if every else 0)
        ]
        preferred = {seat: self._preferred(pair, samples) for seat, samples in hearing.answers.items()}
        return {
            "candidates": [ids[each] for each in pair],
            "winner": None if result.winner is None else ids[result.winner],
            **_agreement([(self._lead(each), weight) for each, weight in every]),
            "criteria": self.by_name(criteria) if criteria else {},
            "votes": {seat.label: None if each is None else ids[each] for seat, each in preferred.items()},
            "absent": hearing.absent(),
        }


def _agreement(leads: list[tuple[float, float]]) -> dict[str, float]:
    """Confidence is the share of calls that favour one side, less the share that favour the other."""
    if not leads:
        return {"confidence": 0.0, "disagreement": 0.0}
    sides = [((lead > _LEAST_LEAD) - (lead < -_LEAST_LEAD), weight) for lead, weight in leads]
    return {"confidence": abs(weighted_mean(sides)), "disagreement": spread([lead / 2 for lead, _ in leads])}
