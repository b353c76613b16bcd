"""Stages made of stages. A group has no entry in a verdict: its members have."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from pydantic import Field

from sidecar.chain.context import Context
from sidecar.chain.registry import StageSpec
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, StageResult


class Group(Stage):
    """A stage that only runs other stages, one after another or side by side."""

    side_by_side: ClassVar[bool] = False

    async def check(self, event: AgentOutput, context: Context) -> StageResult:
        return await context.run(self, event)


class All(Group):
    """Runs its stages side by side, each to its end."""

    kind = "all"
    side_by_side = True

    stages: list[StageSpec] = Field(min_length=1)
    """The stages. `all: [pii, tools]` is short for this."""

    def nested(self) -> Sequence[Stage]:
        return self.stages


class Preset(Group):
    """A named run of stages, in order, that stops at the first failure."""

    @abstractmethod
    def expand(self) -> list[Stage]: ...

    def nested(self) -> Sequence[Stage]:
        return self._members

    @cached_property
    def _members(self) -> list[Stage]:
        return self.expand()
