"""One judge's confidence that the output is right, and that it answers the task."""

from typing import ClassVar

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.options import Share
from sidecar.stages.judged.base import SoleJudge
from sidecar.stages.judged.render import case
from sidecar.stages.judged.replies import Prose, Strict, Unit

PROMPT = """\
You review the work of an AI agent. You are shown what it was given, and its output or tool calls.
Give your reason in one or two sentences, and then two numbers:
confidence is the probability that the work is correct and complete. An assured tone is no evidence.
relevance is how far it addresses the task, right or wrong. If no task is shown, give 1."""


class Assessment(Strict):
    """A judge's reply: how likely the output is to be right, and how well it fits the task."""

    reason: Prose
    confidence: Unit
    relevance: Unit


class Confidence(SoleJudge):
    """Asks a judge how likely the output is to be correct, and how relevant it is. The score is the first."""

    kind: ClassVar[str] = "confidence"
    prompts: ClassVar[tuple[str, ...]] = (PROMPT,)
    reply_tokens: ClassVar[int] = 300

    threshold: Share = 0.5
    """It fails below this confidence."""
    relevance_threshold: Share = 0.4
    """It fails below this relevance."""

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        replies = [part.reply for part in await self.ask(context, PROMPT, case(event), Assessment)]
        doubted = min(replies, key=lambda reply: reply.confidence)
        remote = min(replies, key=lambda reply: reply.relevance)
        deciding, passed = doubted, False
        if doubted.confidence < self.threshold:
            finding = f"Confidence {doubted.confidence:g} is below {self.threshold:g}"
        elif remote.relevance < self.relevance_threshold:
            deciding, finding = (
                remote,
                f"Relevance {remote.relevance:g} is below {self.relevance_threshold:g}",
            )
        else:
            passed, finding = True, f"Confidence is {doubted.confidence:g}"
        return StageResult(
            outcome="pass" if passed else "fail",
            score=doubted.confidence,
            reason=f"{finding}: {deciding.reason}" if deciding.reason else f"{finding}.",
            details={
                "justification": deciding.reason,
                "confidence": doubted.confidence,
                "relevance": remote.relevance,
            },
        )
