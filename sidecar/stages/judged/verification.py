"""The judge solves the task without seeing the output; then the two are compared."""

from typing import ClassVar

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.stages.judged.render import blind, response
from sidecar.stages.judged.replies import Prose, Strict, YesNo
from sidecar.stages.judged.solving import SOLVE, Solver

COMPARE = (
    "An agent responded to a task. A second solver answered the same task without seeing that response. "
    "Decide whether the two agree in substance: the same result, facts or course of action. "
    "Wording, length, and extra detail that conflicts with nothing do not matter."
)


class Comparison(Strict):
    """Whether the output agrees with the judge's own answer."""

    reason: Prose = Field(description="one or two sentences")
    agrees: YesNo


class Verification(Solver):
    """The output agrees with an answer that the judge gave without seeing it. Two calls."""

    kind: ClassVar[str] = "verification"
    prompts: ClassVar[tuple[str, ...]] = (SOLVE, COMPARE)

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        given = blind(event)
        answer = await self.solve(context, given)
        fields = {"task": given["task"], **response(event), "second_answer": answer}
        parts = await self.ask(context, COMPARE, fields, Comparison)
        worst = min((part.reply for part in parts), key=lambda reply: reply.agrees)
        relation = "agrees" if worst.agrees else "disagrees"
        return StageResult(
            outcome="pass" if worst.agrees else "fail",
            score=float(worst.agrees),
            reason=f"An independent answer {relation}: {worst.reason}",
            details={"independent_answer": answer, "justification": worst.reason},
        )
