"""The library's face: checks events in this process, with no Kafka."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from inspect import isawaitable
from typing import Any, Self

from pydantic import ValidationError

from sidecar import background
from sidecar.budget.account import EventBudget
from sidecar.chain.engine import Engine, Job
from sidecar.chain.settings import ChainSettings
from sidecar.chain.stage import Stage
from sidecar.config import build
from sidecar.config.file import ConfigSource, load
from sidecar.errors import ConfigError
from sidecar.events import AgentOutput, Verdict
from sidecar.events.given import Given, as_event
from sidecar.events.reading import as_text
from sidecar.events.wire import explain
from sidecar.judge.protocol import Judge
from sidecar.judge.settings import JudgeSettings

Sink = Callable[[AgentOutput, Verdict], object]
"""Sync or async."""
JudgeSource = JudgeSettings | Judge | Mapping[str, Any] | str


class Verifier:
    """Runs `stages`, or else the chains of `config`, or else the default chain.

    A stage is an object, a name, or `{name: options}`. `judges` are models, or judges by name.
    `on_fail`, `on_uncertain`, `on_unverified` and `budget` apply to every chain.
    Each verdict goes to the `sinks`, and an escalated one to `on_escalate` too.
    """

    def __init__(
        self,
        *stages: Stage | str | Mapping[str, Any],
        config: ConfigSource = None,
        judges: Mapping[str, JudgeSource] | Sequence[str] | None = None,
        on_fail: str | None = None,
        on_uncertain: str | None = None,
        on_unverified: str | None = None,
        budget: EventBudget | Mapping[str, float] | None = None,
        sinks: Sequence[Sink] = (),
        on_escalate: Sink | None = None,
    ) -> None:
        self.config = load(config)
        self._sinks = sinks
        self._on_escalate = on_escalate
        given = {
            "on_fail": on_fail,
            "on_uncertain": on_uncertain,
            "on_unverified": on_unverified,
            "budget": budget,
        }
        self._changes = {name: value for name, value in given.items() if value is not None}
        if not isinstance(judges, Mapping):
            judges = {model: model for model in ([judges] if isinstance(judges, str) else judges or ())}
        named = {name: _judge(name, judge) for name, judge in judges.items()}
        self.resources = build.resources(self.config, patient=False, judges=named)
        if self.config.budgets:
            from sidecar.budget.pool import local_pool

            self.resources.pool = local_pool(self.config.budgets)
        self.engine = self._engine(stages)

    async def averify(self, event: Given = None, /, **fields: Any) -> Verdict:
        """Takes an event, or its fields as keywords. Raises `InputError` if they make no event."""
        checked = as_event(event, fields)
        job = Job(checked, size=len(as_text(checked.output)))
        self.engine.begin(job)
        verdict = await self.engine.finish(job)
        for sink in self._listeners(verdict):
            if isawaitable(result := sink(checked, verdict)):
                await result
        return verdict

    def verify(self, event: Given = None, /, **fields: Any) -> Verdict:
        """`averify` for sync code. It is safe to call from many threads, and inside a running event loop."""
        job = Job(as_event(event, fields))
        verdict = self.engine.now(job) if self.engine.begin(job) else background.wait(self.engine.finish(job))
        for sink in self._listeners(verdict):
            if isawaitable(result := sink(job.event, verdict)):
                background.wait(result)
        return verdict

    def using(self, *stages: Stage | str | Mapping[str, Any]) -> Self:
        """A verifier of other stages that shares this one's judges, cache and budgets."""
        other = copy(self)
        other.engine = self._engine(stages)
        return other

    async def aclose(self) -> None:
        await self.resources.judges.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _engine(self, stages: Sequence[object]) -> Engine:
        described = {name: dict(chain) for name, chain in self.config.chains.items()}
        if stages or not described:
            described = {"default": {"stages": stages or build.default_stages(self.resources)}}
        try:
            chains = {
                name: ChainSettings.model_validate(each | self._changes) for name, each in described.items()
            }
        except ValidationError as error:
            raise ConfigError(explain(error)) from None
        return build.engine(self.config, self.resources, chains)

    def _listeners(self, verdict: Verdict) -> Sequence[Sink]:
        if self._on_escalate and verdict.action == "escalate":
            return [*self._sinks, self._on_escalate]
        return self._sinks


def _judge(name: str, judge: JudgeSource) -> JudgeSettings | Judge:
    try:
        return judge if isinstance(judge, JudgeSettings | Judge) else JudgeSettings.model_validate(judge)
    except ValidationError as error:
        raise ConfigError(f"judges.{name}: {explain(error)}") from None
