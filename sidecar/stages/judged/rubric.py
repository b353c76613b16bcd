"""Grades for one output, on weighted criteria."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.events.verdict import StageOutcome
from sidecar.judge.request import PlannedCall
from sidecar.options import Share
from sidecar.stages.judged.base import together
from sidecar.stages.judged.render import case
from sidecar.stages.judged.replies import Item, Prose
from sidecar.stages.judged.scoring import SCALE, Grade, Grading, lowest, mean, pooled, spread
from sidecar.stages.judged.voting import Seat, poll, weighted_mean

GRADE = (
    "Grade an agent's response on each numbered criterion, taking each on its own. Go by what the response "
    f"does, and not by its length or by what it says of itself. {SCALE}"
)


class Mark(Item):
    """A judge's grade on one criterion."""

    reason: Prose = Field(description="one sentence")
    grade: Grade


class Rubric(Grading):
    """The weighted score on the criteria reaches the threshold. One call for each judge and repeat."""

    kind: ClassVar[str] = "rubric"
    prompts: ClassVar[tuple[str, ...]] = (GRADE,)

    repeats: int = Field(default=1, ge=1, le=16)
    """How many times each judge grades. More than one are sampled, and never cached."""
    max_disagreement: Share = 1.0
    """The outcome is `uncertain` when the highest and the lowest of the calls' scores are further apart."""

    def plan(self) -> Sequence[PlannedCall]:
        return [*super().plan()] * self.repeats

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        fields = case(event)

        async def mark(seat: Seat) -> list[list[tuple[float, str]]]:
            calls = (
                self.grade(context, seat, GRADE, fields, Mark, self.repeats > 1) for _ in range(self.repeats)
            )
            return [lowest(parts, "grade")[0] for parts in await together(calls)]

        marks = await poll(self.bench, mark)
        marks.require_an_answer()
        samples = {
            seat: [[value for value, _ in run] for run in runs] for seat, runs in marks.answers.items()
        }
        by_judge = {seat: mean(runs) for seat, runs in samples.items()}
        scores = pooled(by_judge)
        score = self.overall(scores)
        every = [(run, seat.weight) for seat, runs in samples.items() for run in runs]
        criteria = [
            {
                "score": scores[index],
                "disagreement": spread([run[index] for run, _ in every]),
                "justification": min(run[index] for runs in marks.answers.values() for run in runs)[1],
            }
            for index in range(len(scores))
        ]
        disagreement = spread([self.overall(run) for run, _ in every])
        passed = score >= self.threshold
        outcome: StageOutcome = "pass" if passed else "fail"
        reason = f"The score is {score:.2f}."
        if not self.quorate(marks.answers):
            outcome, reason = (
                "uncertain",
                f"No quorum: {len(marks.answers)} of {len(self.bench)} judges graded.",
            )
        elif disagreement > self.max_disagreement:
            outcome, reason = "uncertain", f"The judges' scores are {disagreement:.2f} apart."
        elif not passed:
            weakest = scores.index(min(scores))
            reason = (
                f"The score is {score:.2f}, below {self.threshold:g}; weakest on "
                f"{self.criteria[weakest].name}: {criteria[weakest]['justification']}"
            )
        concurring = [((self.overall(run) >= self.threshold) == passed, weight) for run, weight in every]
        details = {
            "criteria": self.by_name(criteria),
            "models": {
                seat.label: {"score": self.overall(own), "weight": seat.weight, "criteria": self.by_name(own)}
                for seat, own in by_judge.items()
            },
            "confidence": weighted_mean(concurring),
            "disagreement": disagreement,
            "absent": marks.absent(),
        }
        return StageResult(outcome=outcome, score=score, reason=reason, details=details)
