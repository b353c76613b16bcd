"""The strongest case against the output, then a defence."""

from typing import ClassVar

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.events import AgentOutput, StageResult
from sidecar.stages.judged.base import SoleJudge, together
from sidecar.stages.judged.render import case
from sidecar.stages.judged.replies import Prose, Statement, Strict, YesNo

ATTACK = (
    "An agent responded to a task. Make the strongest honest case that its response is wrong: an error of "
    "fact or logic, a requirement it missed, or a case in which it fails. Be specific, and invent nothing."
)
DEFEND = (
    "An agent responded to a task, and a critic has argued that the response is wrong. Give the best "
    "honest defence. Then step back and rule on it: the defence holds only if the criticism is mistaken, "
    "or too slight to make the response wrong."
)


class Attack(Strict):
    """A judge's strongest case against the output."""

    counter_argument: Statement = Field(description="at most four sentences")


class Defense(Strict):
    """A judge's answer to the attack, and whether the output survives it."""

    defense: Prose = Field(description="at most four sentences")
    holds: YesNo


class Adversarial(SoleJudge):
    """The output can be defended against the strongest counter-argument. Two calls."""

    kind: ClassVar[str] = "adversarial"
    prompts: ClassVar[tuple[str, ...]] = (ATTACK, DEFEND)

    require_defense: bool = True
    """When false, the counter-argument and the defence are recorded, and the stage passes either way."""

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        attacks = await self.ask(context, ATTACK, case(event), Attack)
        replies = await together(
            self.ask(context, DEFEND, part.fields | {"criticism": part.reply.counter_argument}, Defense)
            for part in attacks
        )
        rounds = [
            (attack.reply, part.reply)
            for attack, parts in zip(attacks, replies, strict=True)
            for part in parts
        ]
        attack, defense = min(rounds, key=lambda pair: pair[1].holds)
        return StageResult(
            outcome="pass" if defense.holds or not self.require_defense else "fail",
            score=float(defense.holds),
            reason=(
                "The output withstands the strongest counter-argument."
                if defense.holds
                else f"A counter-argument stands: {attack.counter_argument}"
            ),
            details={
                "counter_argument": attack.counter_argument,
                "defense": defense.defense,
                "holds": defense.holds,
            },
        )
