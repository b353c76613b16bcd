"""The `budgets`, within one process. `LeasedPool` shares them between processes."""

import asyncio
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, datetime

from sidecar.budget.account import Amount
from sidecar.budget.lease import Answer, Lease
from sidecar.budget.ledger import Key
from sidecar.budget.pace import Pace
from sidecar.budget.periods import SECONDS, window_end
from sidecar.budget.settings import SharedBudget
from sidecar.errors import CheckError
from sidecar.events import AgentOutput

MAX_NAMES = 100_000
"""The most tenants, agents and judges with a balance at one time, over all budgets."""

_UNITS = {"usd": 10**9, "tokens": 1}
_TYPICAL_CALL = Amount(1, 1000, 0.0005)


class Rule:
    """Budgets that count the same thing in the same way, and so share balances. The lowest cap holds."""

    def __init__(self, label: str, budgets: Sequence[SharedBudget], shadow: bool = False) -> None:
        self.label = label
        self.unit, self.per, self.by = budgets[0].unit, budgets[0].per, budgets[0].by
        self.pace = any(budget.pace for budget in budgets)
        self._budgets, self._shadow = budgets, shadow

    def for_shadows(self) -> "Rule":
        """The share of it that shadow chains may spend, with a balance of its own."""
        return Rule(f"{self.label}/shadow", self._budgets, shadow=True)

    def name(self, event: AgentOutput, judge: str) -> str:
        return {"tenant": event.tenant, "agent": event.agent, "judge": judge}.get(self.by or "") or ""

    def cap(self, name: str) -> int:
        caps = (each.cap(name) * (each.shadow_share if self._shadow else 1) for each in self._budgets)
        return round(min(caps) * _UNITS[self.unit])

    def units(self, amount: Amount) -> int:
        return amount.tokens if self.unit == "tokens" else round(amount.usd * _UNITS["usd"] + 0.499)

    def refusal(self, lease: Lease) -> CheckError:
        cap = f"{lease.cap:,} tokens" if self.unit == "tokens" else f"${lease.cap / _UNITS['usd']:.10g}"
        whose = f" for this {self.by}" if self.by else ""
        if self._shadow:
            whose += " that shadow chains have"
        until = datetime.fromtimestamp(lease.key.end, UTC)
        return CheckError(
            f"The budget of {cap} per {self.per}{whose} covers no further call before {until:%F %R} UTC.",
            "budget",
        )


@dataclass(slots=True)
class _Hold:
    pool: "LocalPool"
    parts: list[tuple[Rule, Lease, int]]

    @property
    def lapsed(self) -> bool:
        now = self.pool.now()
        return any(lease.key.end <= now for _, lease, _ in self.parts)

    def settle(self, spent: Amount) -> None:
        with self.pool.lock:
            for rule, lease, amount in self.parts:
                units = rule.units(spent)
                lease.settle(amount, units)
                if lease.pace and spent.calls:
                    lease.pace.settle(units)
                self.pool.serve(lease)


class LocalPool:
    """Safe to use from several threads and event loops, as one `Verifier` is."""

    def __init__(self, budgets: Sequence[SharedBudget], clock: Callable[[], float] = time.time) -> None:
        alike: dict[str, list[SharedBudget]] = {}
        # Everyone takes leases in one order, so none can wait in a ring. Narrow ones go first, so that
        # a tenant that has to wait holds nothing of the budget that all share.
        for budget in sorted(budgets, key=lambda budget: (budget.by is None, budget.by == "judge")):
            alike.setdefault(f"{budget.unit}/{budget.per}/{budget.by or 'all'}", []).append(budget)
        self.rules = {label: Rule(label, listed) for label, listed in alike.items()}
        self.leases: dict[Key, Lease] = {}
        self._paced = [rule for rule in self.rules.values() if rule.pace]
        self.lock = threading.RLock()
        self._clock = clock
        self._latest = 0.0
        self._next_minute = 0

    def now(self) -> float:
        """Never goes back, which would open a spent window afresh. Closes the windows that have ended."""
        with self.lock:
            now = self._latest = max(self._latest, self._clock())
            if now >= self._next_minute:
                self._next_minute = window_end("minute", now)
                self._close_windows(now)
            return now

    async def reserve(self, event: AgentOutput, judge: str, amount: Amount) -> _Hold:
        return await self.reserve_under(self.rules.values(), event, judge, amount)

    async def reserve_under(
        self, rules: Collection[Rule], event: AgentOutput, judge: str, amount: Amount
    ) -> _Hold:
        while True:
            hold = _Hold(self, [])
            try:
                if await self._gather(rules, hold, event, judge, amount):
                    return hold
            except BaseException:
                hold.settle(Amount())
                raise
            hold.settle(Amount())

    def probability(self, event: AgentOutput, judges: Collection[str] = ()) -> float:
        return self.probability_under(self._paced, event, judges)

    def probability_under(self, paced: Sequence[Rule], event: AgentOutput, judges: Collection[str]) -> float:
        if not paced:
            return 1.0
        with self.lock:
            now, probability = self.now(), 1.0
            leases = self._paced_leases(paced, event, judges, now)
            paces = [(lease, lease.pace) for lease in leases if lease.pace]
            for lease, pace in paces:
                spent, since = self.progress(lease)
                probability = min(probability, pace.probability(lease.cap, spent, since, lease.key.end, now))
            for _, pace in paces:
                pace.admit(probability)
            return probability

    def serve(self, lease: Lease) -> None:
        lease.serve(0)

    def progress(self, lease: Lease) -> tuple[int, float]:
        """What has been spent of the budget, and since when."""
        return lease.cap - lease.free - lease.held, lease.since

    def _open(self, key: Key, cap: int, now: float) -> Lease | None:
        return Lease(key, cap, now, free=cap) if len(self.leases) < MAX_NAMES else None

    def _close_windows(self, now: float) -> None:
        for key in [key for key in self.leases if key.end <= now]:
            self.leases.pop(key).end()

    def _lease(self, rule: Rule, name: str, now: float) -> Lease | None:
        key = Key(rule.label, name, window_end(rule.per, now))
        if key not in self.leases and (lease := self._open(key, rule.cap(name), now)):
            self.leases[key] = lease
            if rule.pace:
                lease.pace = Pace(rule.units(_TYPICAL_CALL), min(10, SECONDS[rule.per] / 30))
        return self.leases.get(key)

    def _paced_leases(
        self, paced: Sequence[Rule], event: AgentOutput, judges: Collection[str], now: float
    ) -> Iterator[Lease]:
        for rule in paced:
            for judge in judges if rule.by == "judge" else [""]:
                if lease := self._lease(rule, rule.name(event, judge), now):
                    yield lease

    async def _gather(
        self, rules: Collection[Rule], hold: _Hold, event: AgentOutput, judge: str, amount: Amount
    ) -> bool:
        """False if a window ended meanwhile: the call then belongs to the next one."""
        for rule in rules:
            if not (units := rule.units(amount)):
                continue
            lease, asked = self._ask(rule, rule.name(event, judge), units)
            answer = await self._wait(lease, units, asked) if asked else "granted"
            if answer == "refused":
                raise rule.refusal(lease)
            if answer == "ended":
                return False
            hold.parts.append((rule, lease, units))
        return not hold.lapsed

    def _ask(self, rule: Rule, name: str, units: int) -> tuple[Lease, Future[Answer] | None]:
        """No future if the units were at hand."""
        with self.lock:
            now = self.now()
            if (lease := self._lease(rule, name, now)) is None:
                raise CheckError(f"The budgets already follow {MAX_NAMES:,} names, the most.", "budget")
            lease.last_amount, lease.last_used = units, now
            if units <= lease.free and not lease.waiting:
                lease.take(units)
                return lease, None
            lease.waiting.append((units, asked := Future[Answer]()))
            self.serve(lease)
            return lease, asked

    async def _wait(self, lease: Lease, units: int, asked: Future[Answer]) -> Answer:
        if asked.done():
            return asked.result()
        try:
            # The shield leaves the cancelling to us, under the lock.
            return await asyncio.shield(asyncio.wrap_future(asked))
        except asyncio.CancelledError:
            with self.lock:
                if not asked.cancel() and asked.result() == "granted":
                    lease.settle(units, 0)
                self.serve(lease)
            raise


class ShadowPool:
    """What shadow chains spend from. A call must fit both in their share and in the budget itself."""

    def __init__(self, pool: LocalPool) -> None:
        shares = [rule.for_shadows() for rule in pool.rules.values()]
        # Their share goes first, so that a call which has to wait for it holds nothing that live ones need.
        self._pool, self._rules = pool, [*shares, *pool.rules.values()]
        self._paced = [rule for rule in shares if rule.pace]

    async def reserve(self, event: AgentOutput, judge: str, amount: Amount) -> _Hold:
        return await self._pool.reserve_under(self._rules, event, judge, amount)

    def probability(self, event: AgentOutput, judges: Collection[str] = ()) -> float:
        return self._pool.probability_under(self._paced, event, judges)
