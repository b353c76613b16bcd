"""The `cascade` stage."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Self

from pydantic import Field, model_validator

from sidecar.chain.context import Context, Resources
from sidecar.chain.outcome import deciding, vouches
from sidecar.chain.registry import StageSpec
from sidecar.chain.stage import Stage, walk
from sidecar.event_loop import PerLoopSemaphore
from sidecar.events import AgentOutput, StageResult
from sidecar.stages.cascade.calibration import NEVER, Promise
from sidecar.stages.cascade.learning import CALIBRATED, Learning, Subject
from sidecar.stages.cascade.reach import Reach
from sidecar.stages.cascade.route import route, scores_of
from sidecar.telemetry.logs import log

_TURNS_WITHOUT_JUDGE = 64


@dataclass
class _MeanCost:
    usd: float = 0.0
    runs: int = 0

    def add(self, usd: float) -> None:
        self.runs = min(self.runs + 1, 1000)
        self.usd += (usd - self.usd) / self.runs


class Cascade(Stage):
    """Runs cheap stages first, and the last stage only when it is needed."""

    kind = "cascade"

    stages: list[StageSpec] = Field(min_length=2)
    """The tiers, cheapest first."""
    recall: float | None = Field(default=None, ge=0.5, le=0.999)
    """The share of the last stage's failures to catch, with 95% confidence. The cheap tiers may then only
    pass, at scores learned to be safe. Without it, the first tier that is sure decides."""
    slice: float = Field(default=0.05, ge=0.01, le=0.5)
    """With `recall`: the random share of events that always goes to the last stage, to watch the promise."""

    @model_validator(mode="after")
    def _last_stage_always_answers(self) -> Self:
        if self.recall is not None and self.stages[-1].sample < 1:
            raise ValueError("with recall, the last stage cannot have a sample; put that on the cascade")
        return self

    def nested(self) -> Sequence[Stage]:
        return self.stages

    def prepare(self, resources: Resources) -> None:
        if self.recall is not None:
            resources.shared.setdefault(Learning, Learning())
            if len(self.stages) > 2:
                # It takes a second, which would otherwise stall the event loop in mid-stream.
                import_module("river.linear_model")

    async def check(self, event: AgentOutput, context: Context) -> StageResult:
        if self.recall is None:
            return await self._first_sure(event, context)
        return await self._calibrated(event, context, Promise(self.recall, self.slice))

    async def _first_sure(self, event: AgentOutput, context: Context) -> StageResult:
        results = []
        for tier in self.stages[:-1]:
            results.append(result := await context.run(tier, event))
            if result.outcome == "fail" or (result.outcome == "pass" and vouches(result)):
                return _as(result, why="sure", **self._spared(context))
        result, saved = await self._last(event, context)
        # An earlier doubt or error stands, unless the last stage had something to say.
        silent = result.outcome in ("not_applicable", "skipped")
        left = {"unchecked": result.reason} if result.outcome == "skipped" else {}
        return _as(deciding([*results, result]) if silent else result, why="doubt", **left, **saved)

    async def _calibrated(self, event: AgentOutput, context: Context, promise: Promise) -> StageResult:
        results = []
        for tier in self.stages[:-1]:
            results.append(result := await context.run(tier, event))
            if result.outcome in ("fail", "error"):
                break
        turns = self._semaphore.here(lambda: self._most_turns(context.resources))
        with context.queued() if turns.locked() else nullcontext():
            await turns.acquire()
        try:
            return await self._routed(event, context, promise, results)
        finally:
            turns.release()

    async def _routed(
        self, event: AgentOutput, context: Context, promise: Promise, results: Sequence[StageResult]
    ) -> StageResult:
        learning: Learning = context.resources.shared[Learning]
        subject = Subject(context.chain, context.chain_version, context.stage, promise, len(self.stages) - 1)
        calibration = learning.calibration(subject)
        CALIBRATED.labels(subject.chain, subject.stage).set(calibration.threshold is not None)
        # The content counts too, so that a producer that reuses its ids cannot empty the slice.
        sliced = context.draw(event.digest().hex()) < promise.slice
        way = route(calibration, scores_of(results), sliced, self._reach.watched(event))
        details: dict[str, Any] = {"why": way.why}
        if way.score is not None and way.score != NEVER and calibration.threshold is not None:
            details |= {"cheap_score": way.score, "threshold": max(0.0, calibration.threshold)}
        if way.why == "safe":
            tiers = "+".join(result.stage for result in results)
            return StageResult(
                outcome="pass",
                score=way.score,
                reason=f"{tiers} scored {way.score:.3g}, which has proved safe at a recall of {promise.recall:g}.",
                details={"tier": tiers, **details, **self._spared(context)},
            )
        last, saved = await self._last(event, context)
        if self._reach.note(event, last):
            log.warning(
                "a cascade's last stage gives no answer, so its cheap tiers pass nothing until it does",
                chain=subject.chain,
                stage=subject.stage,
                cause=last.details.get("code"),
            )
        # A tier's outage says nothing of how it scores failures when it works.
        if last.outcome in ("pass", "fail") and results[-1].outcome != "error":
            learning.observe(subject, way.observation(event.id or "", last.outcome == "fail"))
        doubts = [result for result in results if result.outcome in ("fail", "uncertain")]
        if last.outcome == "skipped" and doubts:
            last = doubts[-1].model_copy(
                update={"outcome": "uncertain", "details": {"unchecked": last.reason}}
            )
        return _as(last, **details, **saved)

    async def _last(self, event: AgentOutput, context: Context) -> tuple[StageResult, dict[str, float]]:
        """The last stage's result, and the cost of the cheaper tiers as a negative saving."""
        cheap = context.nested_usage.cost_usd
        result = await context.run(self.stages[-1], event)
        total = context.nested_usage.cost_usd
        if total is not None and cheap is not None and result.outcome != "error":
            self._last_cost.add(total - cheap)
        return result, {"saved_usd": -cheap} if cheap else {}

    def _spared(self, context: Context) -> dict[str, float]:
        """What the last stage costs on average, less what the cheaper tiers did."""
        cheap = context.nested_usage.cost_usd
        if cheap is None or not self._last_cost.usd:
            return {}
        return {"saved_usd": round(self._last_cost.usd - cheap, 12)}

    def _most_turns(self, resources: Resources) -> int:
        """Enough to keep the last stage's judges busy."""
        plan = [call for stage in walk(self.stages[-1:]) for call in stage.plan()]
        return 2 * resources.judges.concurrency(plan) or _TURNS_WITHOUT_JUDGE

    @cached_property
    def _semaphore(self) -> PerLoopSemaphore:
        """Keeps routing close behind the last stage's answers.

        On a backlog, thousands of events would otherwise be routed before the first answer came: all to the
        last stage while it learns, and by a stale threshold after its promise has broken.
        """
        return PerLoopSemaphore()

    @cached_property
    def _reach(self) -> Reach:
        return Reach()

    @cached_property
    def _last_cost(self) -> _MeanCost:
        return _MeanCost()


def _as(tier: StageResult, **details: Any) -> StageResult:
    if tier.outcome == "error":
        details["code"] = tier.details.get("code", "error")
    if "unchecked" in tier.details:
        details["unchecked"] = tier.details["unchecked"]
    return StageResult(
        outcome=tier.outcome,
        score=tier.score,
        reason=tier.reason,
        findings=tier.findings,
        details={"tier": tier.stage, **details},
    )
