"""What a call needs before it is sent: a slot, its reservation, and room in the rate limits."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sidecar.budget.account import Amount, Reservation, Tab
from sidecar.events import NO_USAGE, Usage
from sidecar.judge.limits import Rate, Seat, Slots
from sidecar.judge.settings import JudgeSettings

# Enough for a round trip to the ledger. If calls left their slots for that, a whole backlog would hold
# reservations at once, and a crash would waste them all.
_BUDGET_WAIT_IN_A_SLOT = 0.1
# Providers count their limits by the minute.
_CROWDED_SECONDS = 60


class Admission:
    """One judge's limits, applied so that a tenant or an agent that has to wait keeps no other waiting."""

    def __init__(self, judge: str, settings: JudgeSettings) -> None:
        self.slots = Slots(settings.concurrency)
        self._judge, self._concurrency = judge, settings.concurrency
        self._lines: dict[tuple[str | None, str], Slots] = {}
        self._crowded_until = 0.0
        self._requests = Rate(settings.requests_per_minute) if settings.requests_per_minute else None
        self._tokens = Rate(settings.tokens_per_minute) if settings.tokens_per_minute else None

    @asynccontextmanager
    async def seated(self, tab: Tab) -> AsyncIterator[Seat]:
        """Each tenant's agent queues in a line of its own first, so its backlog is in nobody else's way."""
        owner, deadline = _owner(tab), tab.account.deadline
        line = self._lines[owner] = self._lines.get(owner) or Slots(self._concurrency, within=self.slots)
        place, seat = Seat(line, deadline), Seat(self.slots, deadline)
        try:
            await place.take()
            await seat.take()
            yield seat
        finally:
            seat.leave()
            place.leave()
            if line.idle and self._lines.get(owner) is line:
                del self._lines[owner]

    def ease_off(self, tab: Tab) -> None:
        """After a 429. Its text may be the cause, so it narrows only its own line, unless the judge is `crowded`."""
        if time.monotonic() < self._crowded_until:
            self.slots.shave()
        elif line := self._lines.get(_owner(tab)):
            line.shave()

    def crowded(self) -> None:
        """The judge has given a 429 that no text was to blame for."""
        self._crowded_until = time.monotonic() + _CROWDED_SECONDS

    def widen(self, tab: Tab) -> None:
        self.slots.widen()
        if line := self._lines.get(_owner(tab)):
            line.widen()

    async def admit(self, seat: Seat, estimate: Usage, tab: Tab) -> Reservation:
        """The budget comes first, so a call that it refuses takes nothing of the rate. End with `settle`."""
        reservation, booked = await self._reserve(seat, estimate, tab), False
        try:
            await seat.take()
            delay, booked = self._book(1, Amount.of(estimate).tokens), True
            if delay:
                with tab.account.deadline.queued():
                    await asyncio.sleep(delay)
            # A call belongs to the window in which it starts.
            while reservation.lapsed:
                reservation.settle(NO_USAGE)
                reservation = await self._reserve(seat, estimate, tab)
                await seat.take()
        except BaseException:
            reservation.settle(NO_USAGE)
            if booked:
                self._book(-1, -Amount.of(estimate).tokens)
            raise
        return reservation

    def settle(self, reservation: Reservation, usage: Usage) -> None:
        reservation.settle(usage)
        self._book(0, Amount.of(usage).tokens - Amount.of(reservation.estimate).tokens)

    async def _reserve(self, seat: Seat, estimate: Usage, tab: Tab) -> Reservation:
        leaving = asyncio.get_running_loop().call_later(_BUDGET_WAIT_IN_A_SLOT, seat.leave)
        try:
            return await tab.reserve(self._judge, estimate)
        finally:
            leaving.cancel()

    def _book(self, requests: int, tokens: int) -> float:
        """How long to wait before using them. Negative amounts are given back."""
        now, delay = time.monotonic(), 0.0
        for rate, amount in ((self._requests, requests), (self._tokens, tokens)):
            if rate:
                delay = max(delay, rate.delay(now))
                rate.take(amount, now)
        return delay


def _owner(tab: Tab) -> tuple[str | None, str]:
    return tab.account.event.tenant, tab.account.event.agent
