"""Is this true? A panel's verdict on a claim, with no task needed."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from sidecar import background
from sidecar.budget.account import EventBudget
from sidecar.config import load
from sidecar.config.file import ConfigSource
from sidecar.errors import ConfigError, InputError
from sidecar.events import Usage, Verdict
from sidecar.judge.choice import judges_from
from sidecar.stages.judged.panel import Mode
from sidecar.verifier import JudgeSource, Verifier

Judges = str | Sequence[str] | Mapping[str, JudgeSource] | None
Evidence = str | Sequence[str] | None


class ClaimVote(BaseModel):
    """What one judge of the panel said of a claim."""

    judge: str
    vote: Literal["true", "false", "uncertain"]
    reason: str
    confidence: float


class ClaimResult(BaseModel):
    """A panel's verdict on a claim."""

    verdict: Literal["true", "false", "uncertain"] = "uncertain"
    passed: bool = Field(description="The verdict is true, or it is uncertain and that is allowed.")
    checked: bool = Field(description="False when no judge voted. The reason then says why.")
    reason: str
    confidence: float = Field(default=0.0, description="The majority's mean confidence.")
    convergence: float = Field(default=0.0, description="The share of the votes in the largest group.")
    dissent: list[ClaimVote] = Field(default_factory=list, description="The votes outside the majority.")
    votes: list[ClaimVote] = Field(default_factory=list)
    absent: dict[str, str] = Field(
        default_factory=dict, description="Why each judge that erred did not vote."
    )
    usage: Usage

    @classmethod
    def of(cls, verdict: Verdict) -> Self:
        """From the verdict of a chain whose one stage is `panel`."""
        details = verdict.stages[0].details if verdict.stages else {}
        summary = {"passed": verdict.outcome == "pass", "reason": verdict.reason, "usage": verdict.usage}
        return cls.model_validate(details | summary | {"checked": "votes" in details})

    def __bool__(self) -> bool:
        """So that `if verify_claim(...)` does not let everything through."""
        return self.passed


def claim_event(claim: str, sources: Evidence = None, task: str | None = None) -> dict[str, Any]:
    if not claim.strip():
        raise InputError("The claim is empty.")
    return {"output": claim, "sources": sources, "input": task}


class ClaimChecker:
    """`verify_claim` for many claims: one set of connections, one cache and one budget serve them all.

    `judges` are models, names in `config`, or a mapping as for `Verifier`. By default they are all the
    judges of `config`, or else a model of the provider whose key is set.
    """

    def __init__(
        self,
        judges: Judges = None,
        mode: Mode = "adversarial",
        *,
        min_confidence: float = 0.5,
        allow_uncertain: bool = False,
        budget: EventBudget | Mapping[str, float] | None = None,
        config: ConfigSource = None,
    ) -> None:
        settings = load(config)
        names = [judges] if isinstance(judges, str) else list(judges or settings.judges)
        added: Mapping[str, JudgeSource]
        if isinstance(judges, Mapping):
            added = judges
        else:
            added = judges_from([name for name in names if name not in settings.judges], default=not names)
        if not (names or added):
            raise ConfigError("A claim needs a judge: name a model, or set a provider's API key.")
        panel = {
            "judges": names or list(added),
            "mode": mode,
            "min_confidence": min_confidence,
            "allow_uncertain": allow_uncertain,
        }
        self._verifier = Verifier({"panel": panel}, config=settings, judges=added, budget=budget)

    async def acheck(self, claim: str, *, sources: Evidence = None, task: str | None = None) -> ClaimResult:
        # The judges' connections belong to one event loop, and callers may come from several.
        work = self._verifier.averify(claim_event(claim, sources, task))
        return ClaimResult.of(await asyncio.wrap_future(background.submit(work)))

    def check(self, claim: str, *, sources: Evidence = None, task: str | None = None) -> ClaimResult:
        return ClaimResult.of(self._verifier.verify(claim_event(claim, sources, task)))

    def close(self) -> None:
        background.wait(self._verifier.aclose())


def verify_claim(
    claim: str,
    judges: Judges = None,
    mode: Mode = "adversarial",
    *,
    sources: Evidence = None,
    **options: Any,
) -> ClaimResult:
    """Has each judge vote on the claim. `options` are those of `ClaimChecker`."""
    checker = ClaimChecker(judges, mode, **options)
    try:
        return checker.check(claim, sources=sources)
    finally:
        checker.close()


async def averify_claim(
    claim: str,
    judges: Judges = None,
    mode: Mode = "adversarial",
    *,
    sources: Evidence = None,
    **options: Any,
) -> ClaimResult:
    """`verify_claim` for async code."""
    checker = await asyncio.to_thread(ClaimChecker, judges, mode, **options)
    try:
        return await checker.acheck(claim, sources=sources)
    finally:
        await asyncio.to_thread(checker.close)
