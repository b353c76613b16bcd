"""Several answers given without seeing the output, and one comparison of them all with it."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.events.verdict import StageOutcome
from sidecar.judge.request import PlannedCall
from sidecar.options import Share
from sidecar.stages.judged.base import together
from sidecar.stages.judged.render import blind, listing, response
from sidecar.stages.judged.replies import Item, Prose, YesNo, numbered
from sidecar.stages.judged.solving import SOLVE, Solver

COMPARE = (
    "An agent responded to a task. Other solvers answered the same task without seeing that response. For "
    "each numbered answer, decide whether it agrees with the agent in substance: the same result, facts or "
    "course of action. Wording, length, and extra detail that conflicts with nothing do not matter."
)


class Agreement(Item):
    """Whether one of the judge's own answers agrees with the output."""

    reason: Prose = Field(description="a few words")
    agrees: YesNo


class SelfConsistency(Solver):
    """Enough of n sampled answers, given without seeing the output, agree with it.

    n + 1 calls, never cached.
    """

    kind: ClassVar[str] = "self_consistency"
    prompts: ClassVar[tuple[str, ...]] = (SOLVE, COMPARE)

    n: int = Field(default=3, ge=1, le=16)
    """How many answers to sample."""
    threshold: Share = 0.5
    """Fails when a smaller share of them agree. At 0.5, an even split is `uncertain`."""

    def plan(self) -> Sequence[PlannedCall]:
        return [PlannedCall(self.judge, self.longest_reply)] * (self.n + 1)

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        given = blind(event)
        answers = await together(self.solve(context, given, sampled=True) for _ in range(self.n))
        fields = {"task": given["task"], **response(event), "other_answers": listing(answers)}
        reply = numbered(Agreement, self.n)
        parts = await self.ask(context, COMPARE, fields, reply, whole=["other_answers"], cache=False)
        by_answer = zip(*(part.reply.in_order() for part in parts), strict=True)
        worst = [min(found, key=lambda item: item.agrees) for found in by_answer]
        agreeing = sum(item.agrees for item in worst)
        share = agreeing / self.n
        outcome: StageOutcome = "pass" if share >= self.threshold else "fail"
        return StageResult(
            outcome="uncertain" if share == self.threshold == 0.5 else outcome,
            score=share,
            reason=f"{agreeing} of {self.n} independent answers agree with the output.",
            details={
                "answers": [
                    {"answer": answer, "agrees": item.agrees, "justification": item.reason}
                    for answer, item in zip(answers, worst, strict=True)
                ]
            },
        )
