"""A chain made ready to run: its stages prepared and named, its version and its budget worked out."""

import itertools
from collections.abc import Awaitable, Callable, Iterator
from functools import cached_property, partial
from inspect import iscoroutinefunction
from typing import NamedTuple

from sidecar.budget.account import Amount, EventBudget
from sidecar.chain import by_turn
from sidecar.chain.blank import BlankReply, is_blank
from sidecar.chain.context import Context, Resources
from sidecar.chain.groups import Group
from sidecar.chain.policy import PolicyStep
from sidecar.chain.repair import Rewrite
from sidecar.chain.settings import ChainSettings
from sidecar.chain.stage import Stage, walk
from sidecar.chain.version import version
from sidecar.errors import ConfigError
from sidecar.events import AgentOutput, StageResult, Verdict
from sidecar.events.results import objections

UNPLANNED_CALLS = 16
"""The default limit for a chain whose stages declare no calls, in case a custom one asks all the same."""
_LEAK_SCANS = {"secrets", "pii", "all"}
"""A chain of only these says nothing about the answer, so it lets a blank one pass."""


class Step(NamedTuple):
    """What the runner needs to know of a stage, looked up once."""

    stage: Stage
    label: str
    sample: float
    quick: bool
    is_async: bool
    members: "tuple[Step, ...]"
    side_by_side: bool
    plain: bool
    """A single quick stage that checks every event."""
    check: Callable[[AgentOutput, Context], StageResult | Awaitable[StageResult]]


class Chain:
    """Making one prepares its stages, and raises `ConfigError` if they or the budget cannot work."""

    def __init__(self, name: str, settings: ChainSettings, resources: Resources) -> None:
        self.name = name
        self.settings = settings
        self.resources = resources
        self.policies = settings.policies
        stages = list(walk(settings.stages))
        repairs = any(step.move == "repair" for policy in self.policies.values() for step in policy)
        self.rewrite = Rewrite() if repairs and resources.judges.names else None
        try:
            for stage in stages:
                stage.prepare(resources)
            self.version = version(settings.stages, resources.judges)
            self.plan = [call for stage in stages for call in stage.plan()]
            self.budget = self._budget(repairs)
        except ConfigError as error:
            raise ConfigError(f"chains.{name}: {error}") from None
        self.spends = bool(self.plan or self.rewrite)
        self._steps: dict[int, Step] = {}
        self.steps = tuple(self.step(stage) for stage in settings.stages)
        self.quick = all(step.quick for step in self.steps) and not self.rewrite
        self.every_step = every = [self.step(stage) for stage in stages]
        self.free = {step.label for step in every if not any(stage.plan() for stage in walk([step.stage]))}
        self.kinds = {stage.kind for stage in stages}
        self.names_finders = [finder for stage in stages if (finder := stage.names_finder())]
        self.shares = {
            label: share for stage in settings.stages for label, share in self._shares(stage, 1) if share < 1
        }
        """The share of the chain's events that each sampled stage checks."""
        self._for_blank = self.steps
        if self.kinds - _LEAK_SCANS:
            self._for_blank = (self.step(BlankReply()), *self.steps)
            self.free.add(BlankReply.kind)

    def steps_for(self, event: AgentOutput) -> tuple[Step, ...]:
        return self._for_blank if is_blank(event) else self.steps

    def left_out_if_incomplete(self) -> dict[str, StageResult]:
        """No judge is paid for an event that cannot pass, and no stage may fail it for what it lacks."""
        return {
            step.label: StageResult(stage=step.label, outcome="skipped", reason="The event is incomplete.")
            for step in self.every_step
            if step.label not in self.free or any(stage.needs_whole_event for stage in walk([step.stage]))
        }

    def policy(self, verdict: Verdict) -> tuple[PolicyStep, ...]:
        """A doubt reaches its policy though another stage could not run. But that cannot accept the event."""
        if verdict.outcome != "unverified":
            return self.policies.get(verdict.outcome, ())
        doubt = self.policies["uncertain"] if objections(verdict.stages) else ()
        return (*(step for step in doubt if step.move != "accept"), *self.policies.get("unverified", ()))

    @cached_property
    def judges(self) -> set[str]:
        """The judges that it may ask."""
        plan = [*self.plan, *(self.rewrite.plan() if self.rewrite else ())]
        return {self.resources.judges.resolve(call.judge) for call in plan}

    def step(self, stage: Stage) -> Step:
        if step := self._steps.get(id(stage)):
            return step
        members = tuple(map(self.step, stage.nested())) if isinstance(stage, Group) else ()
        is_async = iscoroutinefunction(stage.check)
        quick = all(member.quick for member in members) if members else stage.quick and not is_async
        side_by_side = isinstance(stage, Group) and stage.side_by_side
        plain = quick and not members and stage.sample == 1
        each_turn = self.settings.scope == "conversation" and stage.kind in by_turn.KINDS
        check = partial(by_turn.check_by_turn, stage) if each_turn else stage.check
        step = Step(stage, stage.label, stage.sample, quick, is_async, members, side_by_side, plain, check)
        # A stage made for one event, as a rewrite is, needs no name of its own and must not be kept.
        if any(stage is known for known in walk(self.settings.stages)):
            taken = {known.label for known in self._steps.values()}
            names = itertools.chain([stage.label], (f"{stage.label}_{n}" for n in itertools.count(2)))
            step = self._steps[id(stage)] = step._replace(
                label=next(name for name in names if name not in taken)
            )
        return step

    def _shares(self, stage: Stage, outer: float) -> Iterator[tuple[str, float]]:
        yield self.step(stage).label, outer * stage.sample
        for inner in stage.nested():
            yield from self._shares(inner, outer * stage.sample)

    def _budget(self, repairs: bool) -> EventBudget:
        given, judges = self.settings.budget, self.resources.judges
        # A repair runs the chain again after masking, and once more after a rewrite.
        most = [*self.plan * (3 if repairs else 1), *(self.rewrite.plan() if self.rewrite else ())]
        if not most:
            return given.model_copy(update={"calls": UNPLANNED_CALLS}) if given.calls is None else given
        if given.usd is not None:
            judges.require_prices(self.judges)
        for unit, least in zip(Amount._fields, judges.minimum(self.plan), strict=True):
            if (limit := getattr(given, unit)) is not None and limit < least:
                raise ConfigError(f"budget.{unit} is {limit:g}, but its stages need at least {least:g}.")
        limits = given.model_dump(exclude_none=True)
        # A cap on spend that the user chose is not undercut by one of ours.
        rest = judges.worst_case(most) if limits.keys() & Amount._fields else judges.usual_limit(most)
        return rest.model_copy(update=limits)
