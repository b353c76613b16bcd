"""The contract of a check."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Awaitable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from sidecar.events import AgentOutput, StageResult
from sidecar.options import Options, Share

if TYPE_CHECKING:
    from sidecar.chain.context import Context, Resources
    from sidecar.judge.request import PlannedCall
    from sidecar.masking.hits import Finder


class Stage(Options):
    """One check. Its options are its fields; keep what it derives from them in a `cached_property`."""

    kind: ClassVar[str] = ""
    """Its name in the config."""
    version: ClassVar[int] = 1
    """Raise it when the same event and options could get another result."""
    needs_whole_event: ClassVar[bool] = False
    """True if it could fail an event for what is missing from it. It is then left out of an incomplete one."""

    name: str | None = None
    """Its name in verdicts, where a chain has two of a kind."""
    sample: Share = 1.0
    """The share of events that it checks."""

    @abstractmethod
    def check(self, event: AgentOutput, context: Context) -> StageResult | Awaitable[StageResult]:
        """Sync or async. Returns a new result, or raises `CheckError`; any exception gives `error`."""

    @property
    def label(self) -> str:
        return self.name or self.kind or type(self).__name__

    @property
    def quick(self) -> bool:
        """True for a sync check that takes microseconds, and so runs on the event loop. Others get a thread."""
        return False

    def prepare(self, resources: Resources) -> None:
        """Called once, before any event. Loads what it needs, and raises `ConfigError` if it cannot."""

    def repaired(self, event: AgentOutput) -> Any:
        """The output with what this stage objects to taken out, where that needs no judge."""
        return event.output

    def names_finder(self) -> Finder | None:
        """What finds the personal data that only this stage knows, which is then masked like any other."""
        return None

    def plan(self) -> Sequence[PlannedCall]:
        """The judge calls that it makes itself, at most."""
        return ()

    def nested(self) -> Sequence[Stage]:
        """The stages that it runs through `context.run`."""
        return ()

    def fingerprint(self) -> Any:
        """What affects its results besides its options, such as prompts. It goes into the chain's version."""
        return None


def walk(stages: Iterable[Stage]) -> Iterator[Stage]:
    """The stages, and all those nested in them."""
    for stage in stages:
        yield stage
        yield from walk(stage.nested())
