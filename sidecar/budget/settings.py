"""The `budgets` section."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sidecar.options import Options, Share

Period = Literal["minute", "hour", "day", "month"]
Cap = Annotated[float, Field(ge=0, le=1e15)]


class SharedBudget(Options):
    """A cap on what all replicas together spend on judges. A call must fit in every budget that covers it."""

    usd: Cap | None = None
    """US dollars. Every judge then needs a price."""
    tokens: Annotated[int, Field(ge=0, le=10**15)] | None = None
    """Input and output tokens together."""
    per: Period
    """The calendar window, in UTC."""
    by: Literal["tenant", "agent", "judge"] | None = None
    """Gives each tenant, agent or judge a cap of its own. Events with no tenant share one."""
    overrides: dict[str, Cap] = Field(default_factory=dict)
    """Other caps, by the name of the tenant, agent or judge."""
    pace: bool = False
    """Spreads the budget over its window, by checking a random share of the events."""
    shadow_share: Share = 0.1
    """The most of it that all shadow chains together may spend. It counts toward the cap."""

    @model_validator(mode="after")
    def _is_one_cap(self) -> Self:
        if (self.usd is None) == (self.tokens is None):
            raise ValueError("give either usd or tokens; to cap both, list two budgets")
        if self.overrides and self.by is None:
            raise ValueError("overrides needs by")
        return self

    @property
    def unit(self) -> Literal["usd", "tokens"]:
        return "tokens" if self.usd is None else "usd"

    def unpaced(self) -> Self:
        """The same cap and the same balance, for work that a person asked for and wants whole."""
        return self.model_copy(update={"pace": False})

    def cap(self, name: str) -> float:
        return self.overrides.get(name, self.usd or self.tokens or 0)
