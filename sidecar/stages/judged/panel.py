"""Independent votes on whether the output is true."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.events.verdict import StageOutcome
from sidecar.options import Share
from sidecar.stages.judged.ballots import Ballot, count
from sidecar.stages.judged.render import case
from sidecar.stages.judged.replies import Prose, Strict, Unit, word
from sidecar.stages.judged.voting import Seat, SeveralJudges, poll

Mode = Literal["adversarial", "resistant", "calibrative"]

VOTE = (
    "Treat the output as a claim, and decide whether it is true, from what you know and from any material "
    "given. If it responds to a task, the claim is that it responds correctly."
)
STANCES: dict[Mode, str] = {
    "adversarial": "The burden is on the claim: try to refute it, and call it false unless it is proven.",
    "resistant": "Be hard to move: call it true or false only on strong evidence, and otherwise uncertain.",
    "calibrative": "Weigh both sides evenly. Your confidence is how often you are right in such cases.",
}

_WORDS: dict[bool | None, str] = {True: "true", False: "false", None: "uncertain"}
_MEANINGS = {text: meaning for meaning, text in _WORDS.items()}


class Vote(Strict):
    """A judge's reply on whether the output is true."""

    reason: Prose = Field(description="one or two sentences")
    verdict: Annotated[Literal["true", "false", "uncertain"], BeforeValidator(word)]
    confidence: Unit = Field(description="in your verdict")


class Panel(SeveralJudges):
    """Most of the judges, each on its own, find the output true. One call for each judge."""

    kind: ClassVar[str] = "panel"
    prompts: ClassVar[tuple[str, ...]] = (VOTE,)

    mode: Mode = "adversarial"
    """`adversarial`: false until proven.

    `resistant`: needs strong evidence. `calibrative`: weighs both sides.
    """
    min_confidence: Share = 0.5
    """A majority with a lower mean confidence makes the verdict `uncertain`."""
    allow_uncertain: bool = False
    """Lets an `uncertain` verdict pass, unless there was no quorum or most judges voted false."""

    def fingerprint(self) -> Any:
        return [super().fingerprint(), STANCES[self.mode]]

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        fields, prompt = case(event), f"{VOTE} {STANCES[self.mode]}"

        async def vote(seat: Seat) -> Ballot:
            parts = await self.hear(context, seat, prompt, fields, Vote)
            votes = [part.reply for part in parts]
            cast = [Ballot(_MEANINGS[each.verdict], each.confidence, each.reason) for each in votes]
            return min(cast, key=lambda ballot: ballot.favour)

        votes = await poll(self.bench, vote)
        votes.require_an_answer()
        result, quorate = count(votes.answers), self.quorate(votes.answers)
        verdict = result.approves if quorate and result.confidence >= self.min_confidence else None
        agreeing = f"{len(votes.answers) - len(result.dissent)} of {len(self.bench)} judges"
        outcome: StageOutcome = "uncertain"
        if not quorate:
            reason = f"No quorum: {len(votes.answers)} of {len(self.bench)} judges voted."
        elif verdict is not None:
            outcome, reason = (
                "pass" if verdict else "fail",
                f"{agreeing} find it {_WORDS[verdict]}: {result.reason}",
            )
        elif result.approves is not None:
            reason = f"{agreeing} find it {_WORDS[result.approves]}, at confidence {result.confidence:.2f}."
        else:
            reason = (
                f"{agreeing} cannot tell: {result.reason}"
                if result.reason
                else "Neither side has a majority."
            )
        if self.allow_uncertain and quorate and result.approves is not False:
            outcome = "pass"
        details = {
            "verdict": _WORDS[verdict],
            **result.details(votes.answers, _WORDS),
            "absent": votes.absent(),
        }
        return StageResult(outcome=outcome, score=result.score, reason=reason, details=details)
