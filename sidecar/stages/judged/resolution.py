"""Whether the user got what they came for."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field, create_model

from sidecar.chain.context import Context
from sidecar.conversations.dialogue import Turn, dialogue, turns
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import as_text, evidence_dropped
from sidecar.events.verdict import StageOutcome
from sidecar.stages.judged.base import SoleJudge, not_applicable
from sidecar.stages.judged.render import entry, invocation, listing
from sidecar.stages.judged.replies import Prose, Statement, Strict, word

RESOLVE = """\
Read a whole conversation between a user and an agent, and say what became of each thing that the user wanted. \
Every line carries the number of its turn. The user's last words, if the agent never answered them, are not shown.

List the user's goals as they stood at the end. A goal is something to be done or to be told. Leave out what the \
user withdrew or replaced of their own accord, and steps on the way, such as proving who they are. Go by what the \
calls did and what the tools returned, not by what the agent says that it did or by the user's thanks: a user \
cannot see a wrong item, amount or payment method. Give each goal one status:

met: it was done in full, on the right things, as the user specified and as the system prompt allows; or the \
question got an answer that agrees with the tools' results.
declined: the agent said no, and was right to, because the system prompt or the facts rule it out.
handed_off: it was passed to a person or another service, and the agent could not have settled it under its rules.
dropped: anything else. It was forgotten, left unfinished, done in part, done wrongly or against the system \
prompt, answered wrongly, refused though it was allowed, or handed off though the agent should have dealt with it.

A flaw of manner or procedure that left the result as it should be does not make a goal dropped. For each goal, \
name the turn that shows its status.

Then grade the user's frustration with the agent at its worst, and name the turn that shows it. none: no sign of \
it. mild: impatience, or having to repeat or correct something. high: anger, giving up, or a threat to leave or \
complain. Disappointment with a rule or with events is not frustration with the agent."""

START_CUT = "The start of the conversation is missing. Take whatever had to be done there as done."

Status = Literal["met", "declined", "handed_off", "dropped"]
Level = Literal["none", "mild", "high"]


def _status(value: Any) -> Any:
    said = word(value)
    return said.replace(" ", "_").replace("-", "_") if isinstance(said, str) else said


class Goal(Strict):
    """One thing that the user wanted. The status comes last, so that it follows from what happened."""

    goal: Statement = Field(description="in a few words")
    what_happened: Prose = Field(description="one sentence")
    turn: int
    status: Annotated[Status, BeforeValidator(_status)]


class Account(Strict):
    """The judge's answer on one conversation."""

    goals: list[Goal]
    frustration: Annotated[Level, BeforeValidator(word)]
    frustration_turn: int | None = None


@lru_cache(maxsize=256)
def _account_of(count: int) -> type[Account]:
    """A reply that names a turn which the conversation does not have is unreadable."""
    goal: Any = create_model("Goal", __base__=Goal, turn=(int, Field(ge=1, le=count)))
    shown = Field(default=None, ge=0, le=count, description="null if there is none")
    return create_model(
        "Account", __base__=Account, goals=(list[goal], ...), frustration_turn=(int | None, shown)
    )


class Resolution(SoleJudge):
    """Each of the user's goals was met, rightly declined or handed off, and the user was not left angry.

    One call. It is made for chains with `scope: conversation`.
    """

    kind: ClassVar[str] = "resolution"
    prompts: ClassVar[tuple[str, ...]] = (RESOLVE,)
    reply_tokens: ClassVar[int] = 1024

    def fingerprint(self) -> Any:
        return [*super().fingerprint(), START_CUT]

    async def assess(self, event: AgentOutput, context: Context) -> StageResult:
        said = dialogue(event)
        numbered = turns(said)
        if not any(turn.said("user") for turn in numbered):
            return StageResult(outcome="skipped", reason="The events hold nothing that the user said.")
        fields = {
            "system_prompt": "\n\n".join(message.text for message in said if message.role == "system"),
            "sources": listing(each if isinstance(each, str) else each.text for each in event.sources),
            "conversation": "\n".join(line for turn in numbered for line in _lines(turn)),
        }
        prompt = f"{RESOLVE}\n\n{START_CUT}" if evidence_dropped(event) else RESOLVE
        filled = {name: text for name, text in fields.items() if text}
        parts = await self.ask(context, prompt, filled, _account_of(len(numbered)))
        return _result([part.reply for part in parts], numbered)


def _lines(turn: Turn) -> list[str]:
    lines = []
    for message in turn.messages:
        if message.text or message.role == "tool":
            speaker = "tool error" if message.is_error else message.role
            lines.append(entry(f"[{turn.number}] {speaker}:", as_text(message.text)))
        lines += [entry(f"[{turn.number}] assistant calls:", invocation(call)) for call in message.calls]
    return lines


def _result(accounts: list[Account], numbered: list[Turn]) -> StageResult:
    goals = [goal for account in accounts for goal in account.goals]
    dropped = [goal for goal in goals if goal.status == "dropped"]
    worst = max(accounts, key=lambda account: get_args(Level).index(account.frustration))
    angry_at = worst.frustration_turn if worst.frustration != "none" else None

    def finding(kind: str, number: int | None) -> Finding:
        return Finding(kind=kind, path=numbered[(number or len(numbered)) - 1].messages[0].path)

    findings = [finding("dropped_goal", goal.turn) for goal in dropped]
    if worst.frustration == "high":
        findings.append(finding("frustration", angry_at))
    outcome: StageOutcome
    if dropped:
        first = dropped[0]
        # What one part of a long conversation leaves open, another may settle.
        outcome = "fail" if len(accounts) == 1 else "uncertain"
        reason = f'The goal "{first.goal}" was dropped in turn {first.turn}: {first.what_happened}'
    elif findings:
        outcome = "uncertain"
        reason = f"No goal was dropped, but the user was very frustrated{f' in turn {angry_at}' if angry_at else ''}."
    elif goals:
        outcome, reason = "pass", "Each of the user's goals was met, rightly declined or handed off."
    else:
        return not_applicable("The user asked for nothing.")
    return StageResult(
        outcome=outcome,
        score=1 - len(dropped) / len(goals) if goals else 0.5,
        reason=reason,
        findings=findings,
        details={
            "goals": [goal.model_dump() for goal in goals],
            "frustration": {"level": worst.frustration, "turn": angry_at or None},
        },
    )
