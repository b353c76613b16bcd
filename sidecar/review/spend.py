"""Sums of judges' usage in which a call with no price does not hide the cost of the others."""

from typing import Self

from pydantic import model_validator

from sidecar.events import StageResult, Usage


class Spend(Usage):
    """`cost_usd` is that of the calls with a price, and null only if none had one."""

    unpriced_calls: int = 0

    @model_validator(mode="after")
    def _no_cost_means_no_price(self) -> Self:
        if self.cost_usd is None:
            self.__dict__["unpriced_calls"] = self.calls
        return self

    @classmethod
    def of(cls, *usages: Usage) -> "Spend":
        """Their sum."""
        costs = [usage.cost_usd for usage in usages if usage.calls and usage.cost_usd is not None]
        unpriced = sum(map(_unpriced, usages))
        return cls(
            calls=sum(usage.calls for usage in usages),
            input_tokens=sum(usage.input_tokens for usage in usages),
            output_tokens=sum(usage.output_tokens for usage in usages),
            cost_usd=None if unpriced and not costs else round(sum(costs), 12),
            unpriced_calls=unpriced,
        )

    @classmethod
    def of_stage(cls, result: StageResult) -> "Spend":
        """A jury may have judges with a price and without."""
        by_judge = result.judges if result.usage.cost_usd is None else None
        return cls.of(*by_judge.values()) if by_judge else cls.of(result.usage)


def _unpriced(usage: Usage) -> int:
    if isinstance(usage, Spend):
        return usage.unpriced_calls
    return usage.calls if usage.cost_usd is None else 0
