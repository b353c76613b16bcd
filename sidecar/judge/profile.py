"""What a judge can take and what it costs: from its settings, and else from litellm's list of models."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sidecar.events import Usage
from sidecar.judge.protocol import Completion
from sidecar.judge.retirement import Retirement
from sidecar.judge.settings import JudgeSettings, Price

UNKNOWN_CONTEXT = 32_768
FRAMING = 128
_MILLION = 1_000_000


class Tier(NamedTuple):
    """The highest rates, per token, that a call with more than `above` input tokens can be billed at."""

    above: float
    input: float
    output: float


@dataclass(frozen=True, slots=True)
class Profile:
    """One judge's sizes and prices, from which calls are cut to fit, reserved for and charged."""

    provider: str
    model: str
    context_tokens: int
    max_output_tokens: int
    reasoning_tokens: int
    logprobs: bool
    framing_tokens: int
    """The most that the provider adds to the messages: roles, a template, a preamble."""
    price: Price | None
    own_price: bool
    tiers: tuple[Tier, ...]
    retirement: Retirement | None

    @classmethod
    def of(
        cls,
        settings: JudgeSettings,
        provider: str,
        model: str,
        listed: Mapping[str, Any],
        *,
        extra_tokens: int = 0,
        logprobs: bool = False,
        framing_tokens: int = FRAMING,
    ) -> "Profile":
        context = settings.context_tokens or int(listed.get("max_input_tokens") or UNKNOWN_CONTEXT)
        thinking = min(extra_tokens, context // 4)
        if own := settings.price:
            tiers = [Tier(0, max(own.input, own.cached_input or 0) / _MILLION, own.output / _MILLION)]
        else:
            tiers = list(_tiers(listed, settings.params.get("service_tier")))
        return cls(
            provider=provider,
            model=model,
            context_tokens=context,
            max_output_tokens=int(listed.get("max_output_tokens") or context),
            reasoning_tokens=thinking if settings.reasoning_tokens is None else settings.reasoning_tokens,
            logprobs=logprobs if settings.logprobs is None else settings.logprobs,
            framing_tokens=framing_tokens,
            price=own or _listed_price(listed),
            own_price=own is not None,
            tiers=tuple(tiers),
            retirement=Retirement.of(listed),
        )

    def output_limit(self, max_tokens: int) -> int:
        return min(max_tokens + self.reasoning_tokens, self.max_output_tokens)

    def at_most(self, input_tokens: int, output_tokens: int) -> Usage:
        """One call of that size, at the highest rates that could apply to it."""
        cost = None
        if self.price:
            tiers = [tier for tier in self.tiers if input_tokens >= tier.above]
            cost = round(
                input_tokens * max(tier.input for tier in tiers)
                + output_tokens * max(tier.output for tier in tiers),
                12,
            )
        return Usage(calls=1, input_tokens=input_tokens, output_tokens=output_tokens, cost_usd=cost)

    def usage(self, completion: Completion) -> Usage | None:
        """None when the judge did not say. No call reads 0 tokens: that is a library's word for unknown."""
        read, written = completion.input_tokens, completion.output_tokens
        if not read or read < 0 or written is None or written < 0:
            return None
        cost = completion.cost_usd
        if (price := self.price) and (self.own_price or not cost):
            cached = 0 if price.cached_input is None else max(0, min(completion.cached_tokens, read))
            cost = (read - cached) * price.input + cached * (price.cached_input or 0) + written * price.output
            cost /= _MILLION
        return Usage(calls=1, input_tokens=read, output_tokens=written, cost_usd=cost and round(cost, 12))


def is_flat(listed: Mapping[str, Any]) -> bool:
    """Whether the rates of a `Price` say all there is to say, at any size and any hour."""
    return not any(re.search("_above_|cache_creation|per_reasoning|_pricing", key) for key in listed)


def _listed_price(listed: Mapping[str, Any]) -> Price | None:
    rates = listed if "input_cost_per_token" in listed else (listed.get("tiered_pricing") or [{}])[0]
    if rates.get("input_cost_per_token") is None or rates.get("output_cost_per_token") is None:
        return None
    cached = rates.get("cache_read_input_token_cost")
    return Price(
        input=rates["input_cost_per_token"] * _MILLION,
        output=rates["output_cost_per_token"] * _MILLION,
        cached_input=None if cached is None else cached * _MILLION,
    )


def _tiers(listed: Mapping[str, Any], service_tier: str | None) -> Iterator[Tier]:
    rate = re.compile(
        r"(?:input_cost_per_token|cache_creation_input_token_cost|(output_cost_per_(?:reasoning_)?token))"
        rf"(?:_above_(\d+)k_tokens)?(?:_{re.escape(str(service_tier))})?"
    )
    uplifts = [value for key, value in listed.items() if "uplift_multiplier" in key]
    uplift = max([1.0, *uplifts])
    for rates in (listed, *listed.get("tiered_pricing", ()), *listed.get("scheduled_pricing", ())):
        floor = rates.get("range", (0,))[0]
        for key, value in rates.items():
            if value is not None and (found := rate.fullmatch(key)):
                above = int(found[2]) * 1000 if found[2] else floor
                yield Tier(above, 0, value * uplift) if found[1] else Tier(above, value * uplift, 0)
