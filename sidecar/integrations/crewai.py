"""A CrewAI tool and a task guardrail, over a panel of judges. Needs the `crewai` extra."""

from collections.abc import Callable
from typing import Any

from crewai.tools import BaseTool
from pydantic import BaseModel, Field, PrivateAttr

from sidecar.claims import ClaimChecker, ClaimResult, Evidence, Judges
from sidecar.errors import CheckError
from sidecar.stages.judged.panel import Mode


class ClaimInput(BaseModel):
    """The arguments of the tool that checks a claim."""

    claim: str = Field(description="The statement to check, complete in itself.")
    evidence: str | None = Field(default=None, description="Text that bears on it, if you have any.")


class VerifyClaimTool(BaseTool):  # type: ignore[misc]
    """Lets an agent check a claim before it relies on it. It takes the arguments of `ClaimChecker`."""

    name: str = "verify_claim"
    description: str = (
        "Has independent models vote on whether a claim is true. Returns the verdict (true, false or "
        "uncertain), their confidence, how far they agree, and any dissent."
    )
    args_schema: type[BaseModel] = ClaimInput
    _checker: ClaimChecker = PrivateAttr()

    def __init__(self, judges: Judges = None, mode: Mode = "adversarial", **options: Any) -> None:
        super().__init__(**{name: options.pop(name) for name in BaseTool.model_fields if name in options})
        self._checker = ClaimChecker(judges, mode, **options)

    def _run(self, claim: str, evidence: str | None = None) -> str:
        return _for_an_agent(self._checker.check(claim, sources=evidence))

    async def _arun(self, claim: str, evidence: str | None = None) -> str:
        return _for_an_agent(await self._checker.acheck(claim, sources=evidence))


def guardrail(
    judges: Judges = None, mode: Mode = "adversarial", *, sources: Evidence = None, **options: Any
) -> Callable[[Any], tuple[bool, Any]]:
    """For `Task(guardrail=...)`. An output that does not pass goes back to the agent with the judges' reasons.

    When no judge answers it raises `CheckError`, since to have the agent try again would only add to the cost.
    """
    checker = ClaimChecker(judges, mode, **options)

    # A function, and not a callable object: CrewAI reads a guardrail's source.
    def verified(output: Any) -> tuple[bool, Any]:
        if not output.raw.strip():
            return False, "The output is empty."
        result = checker.check(output.raw, sources=sources, task=getattr(output, "description", None))
        if not result.checked:
            raise CheckError(f"The output could not be verified. {result.reason}")
        if result.passed:
            return True, output
        objections = dict.fromkeys(vote.reason for vote in result.votes if vote.vote != "true")
        return False, "\n- ".join(
            [f"The verdict on your output is: {result.verdict}.", *(objections or [result.reason])]
        )

    return verified


def _for_an_agent(result: ClaimResult) -> str:
    return result.model_dump_json(exclude={"votes", "usage", "passed"})
