"""Jurors state their positions, hear each other, and vote."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.events.verdict import StageOutcome
from sidecar.stages.judged.ballots import Ballot, count
from sidecar.stages.judged.render import case, listing
from sidecar.stages.judged.replies import Prose, Strict, Unit, word
from sidecar.stages.judged.voting import Poll, Seat, SeveralJudges, poll

_ROLE = "You are one of a jury that decides whether an agent's response is correct and does what was asked."
OPEN = f"{_ROLE} Argue your own position, and then make the best case against it."
DELIBERATE = (
    f"{_ROLE} You and the other jurors have stated your positions. Answer the strongest point against "
    "yours, and cast your vote. Change your mind for a better argument, and never for the number who hold "
    "it."
)

_WORDS: dict[bool | None, str] = {True: "accept", False: "reject", None: "abstain"}
_MEANINGS = {text: meaning for meaning, text in _WORDS.items()}

Choice = Annotated[Literal["accept", "reject", "abstain"], BeforeValidator(word)]


class Opening(Strict):
    """A juror's position before hearing the others."""

    argument: Prose = Field(description="at most three sentences")
    position: Choice
    counter_argument: Prose = Field(description="at most three sentences")

    def spoken(self) -> str:
        return (
            f"Position: {self.position}. {self.argument}\nThe best case against it: {self.counter_argument}"
        )


class Closing(Strict):
    """A juror's vote after hearing the others."""

    rebuttal: Prose = Field(description="at most three sentences")
    vote: Choice
    confidence: Unit = Field(description="in your vote")


class Jury(SeveralJudges):
    """Most jurors accept the output, after hearing each other.

    Two calls for each judge, in two round trips.
    """

    kind: ClassVar[str] = "jury"
    prompts: ClassVar[tuple[str, ...]] = (OPEN, DELIBERATE)

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        fields = case(event)

        async def state(seat: Seat) -> Opening:
            parts = await self.hear(context, seat, OPEN, fields, Opening)
            return min(
                (part.reply for part in parts),
                key=lambda said: Ballot(_MEANINGS[said.position], 1, "").favour,
            )

        async def vote(seat: Seat) -> Ballot:
            # Unnamed and sorted, so that neither a model's name nor its place in the list carries weight.
            others = sorted(said.spoken() for other, said in openings.answers.items() if other != seat)
            heard = {
                "your_position": openings.answers[seat].spoken(),
                "other_jurors": listing(others) or "None.",
            }
            parts = await self.hear(context, seat, DELIBERATE, fields | heard, Closing)
            closings = [part.reply for part in parts]
            cast = [Ballot(_MEANINGS[said.vote], said.confidence, said.rebuttal) for said in closings]
            return min(cast, key=lambda ballot: ballot.favour)

        openings = await poll(self.bench, state)
        openings.require_an_answer()
        votes = await poll(openings.answers, vote)
        votes.require_an_answer()
        return self._result(openings, votes)

    def _result(self, openings: Poll[Opening], votes: Poll[Ballot]) -> StageResult:
        result = count(votes.answers)
        outcome: StageOutcome = "uncertain"
        if not self.quorate(votes.answers):
            reason = f"No quorum: {len(votes.answers)} of {len(self.bench)} jurors voted."
        elif result.approves is None:
            reason = "Neither side has a majority."
        else:
            outcome = "pass" if result.approves else "fail"
            agreeing = len(votes.answers) - len(result.dissent)
            reason = f"{agreeing} of {len(self.bench)} jurors {_WORDS[result.approves]} it: {result.reason}"
        jurors = {seat: {"judge": seat.label, **said.model_dump()} for seat, said in openings.answers.items()}
        for seat, ballot in votes.answers.items():
            jurors[seat] |= {
                "rebuttal": ballot.reason,
                "vote": _WORDS[ballot.approves],
                "confidence": ballot.confidence,
            }
        details = {
            "jurors": list(jurors.values()),
            **result.details(votes.answers, _WORDS),
            "absent": openings.absent() | votes.absent(),
        }
        return StageResult(outcome=outcome, score=result.score, reason=reason, details=details)
