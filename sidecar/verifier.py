"""The library's face: checks events in this process, with no Kafka."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from inspect import isawaitable
from typing import Any, Self

from pydantic import ValidationError

from sidecar import background, installing
from sidecar.budget.account import EventBudget
from sidecar.chain.engine import Engine, Job
from sidecar.chain.settings import ChainSettings, mends
from sidecar.chain.stage import Stage
from sidecar.config import build
from sidecar.config.file import ConfigSource, load
from sidecar.errors import ConfigError, InputError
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

    @installing.explained("This verifier")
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
            from sidecar.budget.pool import LocalPool

            self.resources.pool = LocalPool(self.config.budgets)
        self.engine = self._engine(stages)
        self._stages = stages
        self._for_conversations: Engine | None = None

    async def averify(self, event: Given = None, /, **fields: Any) -> Verdict:
        """Takes an event, or its fields as keywords. Raises `InputError` if they make no event."""
        checked = as_event(event, fields)
        job = Job(checked, size=len(as_text(checked.output)))
        self.engine.begin(job)
        return await self._atold(job, await self.engine.finish(job))

    def verify(self, event: Given = None, /, **fields: Any) -> Verdict:
        """`averify` for sync code. It is safe to call from many threads, and inside a running event loop."""
        job = Job(as_event(event, fields))
        verdict = self.engine.now(job) if self.engine.begin(job) else background.wait(self.engine.finish(job))
        return self._told(job, verdict)

    async def averify_conversation(self, turns: Iterable[Given]) -> Verdict:
        """One verdict on the events of a conversation, each with or without its history.

        It runs this verifier's `stages`, or else the config's conversation chains, or else `stuck`.
        """
        engine, job = self._conversation(turns)
        return await self._atold(job, await engine.finish(job))

    def verify_conversation(self, turns: Iterable[Given]) -> Verdict:
        """`averify_conversation` for sync code."""
        engine, job = self._conversation(turns)
        return self._told(job, background.wait(engine.finish(job)))

    @installing.explained("This verifier")
    def using(self, *stages: Stage | str | Mapping[str, Any]) -> Self:
        """A verifier of other stages that shares this one's judges, cache and budgets."""
        other = copy(self)
        other.engine, other._stages, other._for_conversations = self._engine(stages), stages, None
        return other

    async def aclose(self) -> None:
        await self.resources.judges.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _conversation(self, turns: Iterable[Given]) -> tuple[Engine, Job]:
        from sidecar.chain.conversation import job_of_events

        if isinstance(turns, AgentOutput | Mapping | str):
            raise TypeError("give a list of the conversation's events")
        events = [as_event(turn, {}) for turn in turns]
        if len({(event.tenant, event.conversation) for event in events}) != 1:
            raise InputError("Give at least one event, and all of one tenant and one conversation.")
        engine = self.engine
        if not engine.conversation_chains:
            self._for_conversations = engine = self._for_conversations or self._engine(
                self._stages or ["stuck"], "conversation"
            )
        return engine, job_of_events(engine.joins(events[-1]), events, self.config.conversations)

    def _engine(self, stages: Sequence[object], scope: str = "turn") -> Engine:
        described = {
            name: {field: getattr(chain, field) for field in {*chain.model_fields_set, "scope"}}
            for name, chain in self.config.live_chains.items()
        }
        if stages:
            described = {"default": {"stages": stages, "scope": scope}}
        if not any(each["scope"] == "turn" for each in described.values()):
            described[build.default_name(described)] = {"stages": build.default_stages(self.resources)}
        try:
            chains = {
                name: ChainSettings.model_validate(self._changed(each)) for name, each in described.items()
            }
        except ValidationError as error:
            raise ConfigError(explain(error)) from None
        return build.engine(self.config, self.resources, chains)

    def _changed(self, chain: dict[str, Any]) -> dict[str, Any]:
        """A conversation chain keeps its own policy where the given one would retry or repair."""
        if chain.get("scope") != "conversation":
            return chain | self._changes
        return chain | {
            name: value
            for name, value in self._changes.items()
            if not (isinstance(value, str) and mends(value))
        }

    async def _atold(self, job: Job, verdict: Verdict) -> Verdict:
        for sink in self._listeners(verdict):
            if isawaitable(result := sink(job.event, verdict)):
                await result
        return verdict

    def _told(self, job: Job, verdict: Verdict) -> Verdict:
        for sink in self._listeners(verdict):
            if isawaitable(result := sink(job.event, verdict)):
                background.wait(result)
        return verdict

    def _listeners(self, verdict: Verdict) -> Sequence[Sink]:
        if self._on_escalate and verdict.action == "escalate":
            return [*self._sinks, self._on_escalate]
        return self._sinks


def _judge(name: str, judge: JudgeSource) -> JudgeSettings | Judge:
    try:
        return judge if isinstance(judge, JudgeSettings | Judge) else JudgeSettings.model_validate(judge)
    except ValidationError as error:
        raise ConfigError(f"judges.{name}: {explain(error)}") from None
