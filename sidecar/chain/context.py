"""What a stage may use: the process's resources, and its share of one event's run."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sidecar.budget.account import Pool, Tab
from sidecar.chain.stage import Stage, walk
from sidecar.errors import CheckError
from sidecar.events import NO_USAGE, AgentOutput, StageResult, Usage
from sidecar.judge.request import Answer, ReplyT, Request
from sidecar.models.settings import ModelSettings

if TYPE_CHECKING:
    from sidecar.chain.run import Run
    from sidecar.judge.gateway import Gateway
    from sidecar.models.library import Library

_HISTORY = (
    "The event was over a day old at the first start, so no judge was paid. `sidecar replay` checks it."
)


@dataclass
class Resources:
    """Shared by all chains and events."""

    judges: Gateway
    model_settings: ModelSettings = field(default_factory=ModelSettings)
    pool: Pool | None = None
    caps_usd: bool = False
    shared: dict[type, Any] = field(default_factory=dict)
    """What the service gives to stages, by type, such as the store of what cascades have learned."""

    @cached_property
    def models(self) -> Library:
        from sidecar.models.library import Library

        return Library(self.model_settings)


@dataclass(slots=True)
class Context:
    """What a stage's `check` is given beside the event: its way to judges, models and nested stages."""

    _run: Run
    _stage: str = ""
    _tab: Tab | None = None

    @property
    def resources(self) -> Resources:
        return self._run.chain.resources

    @property
    def chain(self) -> str:
        return self._run.chain.name

    @property
    def stage(self) -> str:
        return self._stage

    @property
    def stages(self) -> list[Stage]:
        """All the stages of the chain, for one that follows another's options."""
        return [step.stage for step in self._run.chain.every_step]

    @property
    def chain_version(self) -> str:
        return self._run.chain.version

    @property
    def tab(self) -> Tab:
        if self._tab is None:
            self._tab = Tab(self._run.account, self._stage)
        return self._tab

    @property
    def usage(self) -> Usage:
        return self._tab.usage if self._tab else NO_USAGE

    @property
    def nested_usage(self) -> Usage:
        """What the stages that this one ran have used."""
        return sum((entry.usage for entry in self._run.entries if entry.parent == self._stage), NO_USAGE)

    @property
    def usage_by_judge(self) -> dict[str, Usage] | None:
        return dict(self._tab.judges) if self._tab and self._tab.judges else None

    async def ask(self, request: Request, reply: type[ReplyT], judge: str | None = None) -> Answer[ReplyT]:
        """Asks a judge (the first, unless named), on this stage's tab. Raises `CheckError`."""
        self._run.asked = True
        if self._run.unpaid:
            raise CheckError(_HISTORY, "history")
        if self._run.paced_out:
            raise CheckError("Pacing left this event out, to spread the budget over its window.", "paced")
        chain = self._run.chain
        if judge not in chain.judges and (chain.budget.usd is not None or chain.resources.caps_usd):
            # Planned calls were checked at start. A call with no price would slip past a cap in dollars.
            chain.resources.judges.require_prices([judge])
        return await self.resources.judges.ask(request, reply, judge, self.tab)

    async def run(self, stage: Stage, event: AgentOutput) -> StageResult:
        """Runs a nested stage. Its entry names this stage as `parent`, and holds its own usage."""
        run = self._run
        for inner in walk([stage]) if run.given and event is run.event else ():
            if (given := run.given.get(run.chain.step(inner).label)) and given.parent == self._stage:
                run.entries.append(given)
                return given
        return await run.nested(stage, event, self._stage)

    def queued(self) -> AbstractContextManager[None]:
        """Stops the event's clock while it waits its turn."""
        return self._run.account.deadline.queued()

    def draw(self, purpose: str) -> float:
        """A number from 0 to 1, the same for every delivery of this event."""
        return self._run.draw(f"{self._stage}/{purpose}")
