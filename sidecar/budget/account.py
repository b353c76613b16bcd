"""One event's budget, and each stage's tab on it."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from pydantic import Field

from sidecar.budget.deadline import Deadline
from sidecar.errors import CheckError
from sidecar.events import NO_USAGE, AgentOutput, Usage
from sidecar.options import Options


class EventBudget(Options):
    """The most that one event may use. With none of `usd`, `tokens` and `calls`, the
    [default](budgets.md#the-budget-of-one-event) holds: for one judged stage, about 80 calls and 500,000 tokens.
    """

    usd: float | None = Field(default=None, ge=0)
    """US dollars. Every judge of the chain then needs a price."""
    tokens: int | None = Field(default=None, ge=0)
    """Input and output tokens together."""
    calls: int | None = Field(default=None, ge=0)
    """Judge calls, retries included."""
    seconds: float | None = Field(default=None, gt=0)
    """Working time. Waiting in a queue, or for a judge that is down, does not count."""


class Amount(NamedTuple):
    """Calls, tokens and dollars: what a budget limits, and what a call takes from it."""

    calls: int = 0
    tokens: int = 0
    usd: float = 0.0

    @classmethod
    def of(cls, usage: Usage) -> "Amount":
        return cls(usage.calls, usage.input_tokens + usage.output_tokens, usage.cost_usd or 0.0)

    def plus(self, other: "Amount", times: int = 1) -> "Amount":
        return Amount(
            self.calls + other.calls * times, self.tokens + other.tokens * times, self.usd + other.usd * times
        )


class Hold(Protocol):
    """What a call has reserved of the shared budgets."""

    @property
    def lapsed(self) -> bool:
        """Whether a window that it was reserved in has ended."""

    def settle(self, spent: Amount) -> None: ...


class Pool(Protocol):
    """The budgets that events share."""

    async def reserve(self, event: AgentOutput, judge: str, amount: Amount) -> Hold:
        """Raises `CheckError` with the code `budget` when `amount` is not to be had."""

    def probability(self, event: AgentOutput, judges: Collection[str] = ()) -> float:
        """The chance that pacing gives this event of calling `judges`. Ask once for each event."""


class Account:
    """What one event may still spend, and what else its judge calls have in common."""

    def __init__(self, limit: EventBudget, event: AgentOutput, pool: Pool | None = None) -> None:
        self.caller_waits = False
        """Whether to give up on a judge that is down, even in a service that waits out outages."""
        self.find_names: Callable[[str], Any] | None = None
        """Finds the names and addresses that `mask: [pii]` hides too."""
        self.calls_under_way = 0
        self.answered = False
        self.event = event
        self.pool = pool
        self.deadline = Deadline(limit.seconds or 60.0)
        self._limit = limit
        self._spent = Amount()
        self._held = Amount()
        self._settled = asyncio.Event()

    @property
    def has_stake(self) -> bool:
        """Whether a call is under way, or has been answered. One that failed or waits leaves nothing to lose."""
        return self.calls_under_way > 0 or self.answered

    def covers(self, amount: Amount) -> bool:
        """Whether the event's own budget has that much to spare now."""
        return not self._exceeded(self._spent.plus(self._held).plus(amount))

    async def hold(self, amount: Amount) -> None:
        """Waits for calls in flight rather than refuse, since they usually cost less than they reserved."""
        while not self.covers(amount):
            if unit := self._exceeded(self._spent.plus(amount)):
                raise CheckError(
                    f"The event's budget of {unit} does not cover another call. The chain's `budget` sets it.",
                    "budget",
                )
            self._settled.clear()
            await self._settled.wait()
        self._held = self._held.plus(amount)

    def settle(self, held: Amount, spent: Amount) -> None:
        left = self._held.plus(held, -1)
        self._held = left if left.calls else Amount()
        self._spent = self._spent.plus(spent)
        self._settled.set()

    def _exceeded(self, total: Amount) -> str | None:
        for unit, used in zip(Amount._fields, total, strict=True):
            limit = getattr(self._limit, unit)
            if limit is not None and used > limit:
                return f"{limit:g} {unit}"
        return None


@dataclass(slots=True)
class Tab:
    """What one stage has used of an event's account."""

    account: Account
    stage: str
    usage: Usage = field(default_factory=lambda: NO_USAGE)
    judges: dict[str, Usage] = field(default_factory=dict)
    """The same, by judge."""

    async def reserve(self, judge: str, estimate: Usage) -> "Reservation":
        """`estimate` is the most that one call can use. Settle the reservation when the call ends."""
        account, amount = self.account, Amount.of(estimate)
        await account.hold(amount)
        if account.pool is None:
            return Reservation(self, judge, estimate, None)
        try:
            with account.deadline.queued():
                return Reservation(
                    self, judge, estimate, await account.pool.reserve(account.event, judge, amount)
                )
        except BaseException:
            account.settle(amount, Amount())
            raise


@dataclass(slots=True)
class Reservation:
    """One call's hold on the event's budget and on the shared ones."""

    tab: Tab
    judge: str
    estimate: Usage
    shared: Hold | None
    settled: bool = False

    @property
    def lapsed(self) -> bool:
        return self.shared is not None and self.shared.lapsed

    def settle(self, usage: Usage) -> None:
        """Give `NO_USAGE` for a call that was turned away, and `estimate` for one that reported no usage."""
        if self.settled:
            return
        self.settled, spent = True, Amount.of(usage)
        self.tab.usage += usage
        if usage.calls:
            self.tab.judges[self.judge] = self.tab.judges.get(self.judge, NO_USAGE) + usage
        self.tab.account.settle(Amount.of(self.estimate), spent)
        if self.shared:
            self.shared.settle(spent)
