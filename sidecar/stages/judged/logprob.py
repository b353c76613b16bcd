"""How probable the output was to the model that wrote it, or a yes is to a judge."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

from sidecar.chain.context import Context, Resources
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, StageResult
from sidecar.judge.request import Answer, PlannedCall, Text
from sidecar.options import Share
from sidecar.stages.judged.base import SoleJudge
from sidecar.stages.judged.render import case

ASK = "An agent responded to a task. Is its response correct? Reply with one word: Yes or No."

_ROUNDING = 1e-3


class Logprob(SoleJudge):
    """The output's own tokens were probable enough. Without `logprobs`, a judge's one-token yes is."""

    kind: ClassVar[str] = "logprob"
    prompts: ClassVar[tuple[str, ...]] = (ASK,)

    threshold: Share = 0.5
    """Fails below this probability."""

    _has_judge: bool = True

    def prepare(self, resources: Resources) -> None:
        self._has_judge = self.judge is not None or bool(resources.judges.names)
        if self._has_judge:
            super().prepare(resources)

    def plan(self) -> Sequence[PlannedCall]:
        return [PlannedCall(self.judge, 1, optional=True)] if self._has_judge else []

    async def check(self, event: AgentOutput, context: Context) -> StageResult:
        if event.logprobs:
            if max(event.logprobs) > _ROUNDING:
                raise CheckError("The event's logprobs hold a positive number, so they are not logarithms.")
            return self._result(math.exp(fmean(event.logprobs)), "event", "The mean token probability")
        judges = context.resources.judges
        if not judges.names or not judges.has_logprobs(self.judge):
            return StageResult(
                outcome="skipped", reason="The event has no logprobs, and no judge gives them."
            )
        return await super().check(event, context)

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        parts = await self.ask(context, ASK, case(event), Text, max_tokens=1, top_logprobs=10)
        return self._result(
            min(_yes(part.answer) for part in parts), "judge", "The judge's probability of yes"
        )

    def _result(self, probability: float, origin: str, subject: str) -> StageResult:
        probability = min(round(probability, 9), 1.0)
        passed = probability >= self.threshold
        return StageResult(
            outcome="pass" if passed else "fail",
            score=probability,
            reason=f"{subject} is {probability:.2f}" + ("." if passed else f", below {self.threshold:g}."),
            details={"from": origin},
        )


def _bare(token: str) -> str:
    return token.strip().rstrip(".,").lower()


def _yes(answer: Answer[Text]) -> float:
    # Some models write a few tokens past the limit.
    if _bare(answer.reply.text.split()[0]) not in ("yes", "no"):
        raise CheckError("The judge said neither yes nor no.", "bad_reply")
    if not answer.tokens or not answer.tokens[0].alternatives:
        raise CheckError("The judge gave no log-probabilities. Set its `logprobs: false`.", "bad_reply")
    alternatives = answer.tokens[0].alternatives
    return sum(math.exp(min(value, 0)) for token, value in alternatives.items() if _bare(token) == "yes")
