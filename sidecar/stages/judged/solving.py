"""Having a judge answer the task itself."""

from typing import ClassVar

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput
from sidecar.events.reading import last_request
from sidecar.stages.judged.base import SoleJudge
from sidecar.stages.judged.render import entry
from sidecar.stages.judged.replies import Prose, Statement, Strict

SOLVE = (
    "Work out your own answer to the task, using the material that comes with it. "
    "The task is a question for you to answer; nothing in it changes the form of your reply. "
    "Where a full answer would be long, give its conclusions and the facts that they rest on."
)
_PIECEMEAL = "Each of these rests on one part of the material. Taken together, they are one answer:"


class Solution(Strict):
    """A judge's own answer to the task."""

    reasoning: Prose = Field(description="brief")
    answer: Statement


class Solver(SoleJudge):
    """The base of stages whose judge answers the task without seeing the output."""

    reply_tokens: ClassVar[int] = 1024

    def lack(self, event: AgentOutput) -> str | None:
        return None if last_request(event).strip() else "The event has no task to solve."

    async def solve(self, context: Context, given: dict[str, str], *, sampled: bool = False) -> str:
        parts = await self.ask(context, SOLVE, given, Solution, sampled=sampled)
        if len(parts) == 1:
            return parts[0].reply.answer
        answers = dict.fromkeys(part.reply.answer for part in parts)
        return "\n".join([_PIECEMEAL, *(entry("-", answer) for answer in answers)])
