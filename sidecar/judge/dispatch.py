"""Getting one call answered: by the first judge that is up, after waits and further tries."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from sidecar.budget.account import Tab
from sidecar.errors import CheckError
from sidecar.events import Usage
from sidecar.judge.cache import Kept
from sidecar.judge.client import QUICK, JudgeClient
from sidecar.judge.health import FIRST_PAUSE, LONGEST_PAUSE, LONGEST_RETRY_AFTER
from sidecar.judge.protocol import Call, JudgeFault

# A call that is turned away this often while others are answered will never get through.
_MOST_REFUSALS = 20
# Past these, a 429 says more of its text than of how many calls the judge can take.
_TELLING_REFUSALS = 3
# A command does not sit through a second failure that is as slow as this.
_SLOW_SECONDS = 10.0
_CODES = {"misconfigured": "judge_misconfigured", "rejected": "judge_refused", "too_long": "too_long"}


@dataclass(slots=True)
class _Route:
    """One call's dealings with one judge."""

    client: JudgeClient
    give_ups: int
    fault: JudgeFault | None = None
    tried: float = 0.0
    """When the last try that failed began."""
    since: float = 0.0
    """Since when it has failed with no other call answered."""
    not_before: float = 0.0
    own: bool = False
    """Whether its text has been seen to fail while others were answered."""
    failures: int = 0
    strikes: int = 0
    refusals: int = 0
    spent: bool = False

    @property
    def overtaken(self) -> bool:
        """Whether a call that began after its last failed try has been answered."""
        return self.fault is not None and self.client.health.proven > self.tried

    def open(self, now: float) -> bool:
        health = self.client.health
        # A text that has failed is not sent again while a probe may yet show that all do.
        awaits_probe = self.fault is not None and health.probing and not self.own
        return now >= self.not_before and not awaits_probe and health.available(now)


class Dispatcher:
    """Tries a call until it is answered or given up. With `patient`, it waits out outages."""

    def __init__(self, patient: bool) -> None:
        self._patient = patient
        self._waiting: dict[asyncio.Future[None], None] = {}
        self._alarm: tuple[float, asyncio.TimerHandle] | None = None

    async def deliver(
        self,
        clients: Sequence[JudgeClient],
        prepare: Callable[[JudgeClient], Awaitable[tuple[Call, Usage]]],
        tab: Tab,
    ) -> Kept:
        """`prepare` gives the call as a judge is to get it, and its upper estimate. Raises `CheckError`."""
        routes = [_Route(client, client.health.give_ups) for client in clients]
        while True:
            route = await self._open(routes, tab)
            client, began = route.client, time.monotonic()
            call, estimate = await prepare(client)
            overtaken, patient = route.overtaken, self._patient and not tab.account.caller_waits
            route.own |= overtaken
            counts = not route.own and (patient or route.fault is None)
            try:
                if completion := await client.send(call, estimate, tab, self._wake, counts):
                    tab.account.answered = True
                    if route.fault and route.fault.kind == "rate_limited":
                        client.was_crowded()
                    return Kept(client.name, completion)
                continue
            except JudgeFault as fault:
                health = client.health
                alone = health.fault is None and (overtaken or not health.doubted)
                if fault.kind == "too_long" or (fault.kind == "rejected" and (alone or not patient)):
                    raise _error(client, fault) from None
                if fault.kind == "misconfigured" and fault.maybe_text and overtaken and alone:
                    refused = JudgeFault("rejected", "forbids this text, and answers others")
                    raise _error(client, refused) from None
                if fault.kind == "rate_limited" and route.failures < _TELLING_REFUSALS:
                    client.ease_off(tab)
                pause = self._count(route, fault, began, overtaken, patient)
                if health.fault:
                    self._wake()
            # Even with no pause this yields, which sends a failed probe to the back of the line.
            with tab.account.deadline.queued():
                await asyncio.sleep(pause)

    async def _open(self, routes: list[_Route], tab: Tab) -> _Route:
        while True:
            now = time.monotonic()
            usable = [route for route in routes if not route.spent]
            if all(route.client.health.hopeless(now, route.give_ups) for route in usable):
                first = routes[0]
                fault = first.fault if first.spent else first.client.health.fault
                assert fault is not None
                raise _error(first.client, fault)
            for route in usable:
                if route.open(now):
                    return route
            faults = [route.client.health.fault for route in usable]
            if tab.account.caller_waits and all(fault and fault.kind != "rate_limited" for fault in faults):
                raise _error(usable[0].client, cast(JudgeFault, faults[0]))
            with tab.account.deadline.queued():
                await self._wait(usable, now)

    async def _wait(self, routes: list[_Route], now: float) -> None:
        pauses = [route.not_before for route in routes if route.not_before > now]
        probes = [
            route.client.health.next_probe
            for route in routes
            if route.not_before <= now and not route.client.health.probing
        ]
        # A call's own pause has a timer of its own, since the shared one wakes every call.
        with suppress(TimeoutError):
            async with asyncio.timeout(min(pauses) - now if pauses else None):
                await (
                    self._change(min(probes, default=None)) if len(pauses) < len(routes) else asyncio.Future()
                )
        # A text that has not failed is the better probe, so it goes first.
        if any(route.fault for route in routes):
            await asyncio.sleep(0)

    def _count(self, route: _Route, fault: JudgeFault, began: float, overtaken: bool, patient: bool) -> float:
        """Holds a failure against the call unless it is the judge's outage. Returns how long to pause."""
        health, retries, now = route.client.health, route.client.settings.retries, time.monotonic()
        if overtaken or route.fault is None:
            route.since = now
        route.fault, route.tried = fault, began
        route.failures += 1
        if fault.kind == "failed":
            route.strikes += overtaken or not (health.fault or health.doubted) or not self._patient
            if now - began > _SLOW_SECONDS and not self._patient:
                route.strikes += retries
        else:
            route.refusals += overtaken
        route.spent = route.strikes > retries or route.refusals > _MOST_REFUSALS
        if health.fault or route.spent:
            return 0.0
        pause = min(FIRST_PAUSE * 2.0 ** min(route.failures - 1, 16), LONGEST_PAUSE) * random.uniform(0.5, 1)
        if fault.kind == "failed":
            return pause
        patience, asked = health.patience if patient else QUICK, fault.retry_after or 0.0
        # The service believes a wait that is too long to sit through only once others have been answered.
        believed = asked if overtaken or not patient else 0.0
        route.spent = now + believed - route.since >= patience.allowance(fault) and not health.doubted
        # In the meantime, a fallback may take the call.
        route.not_before = now + max(pause, min(asked, LONGEST_RETRY_AFTER))
        return 0.0

    async def _change(self, due: float | None) -> None:
        """Waits until a probe has ended, or the next is due. One timer serves all, and they wake in order."""
        loop = asyncio.get_running_loop()
        if due is not None and (self._alarm is None or due < self._alarm[0]):
            self._disarm()
            self._alarm = due, loop.call_later(due - time.monotonic() + 0.002, self._wake)
        changed = loop.create_future()
        self._waiting[changed] = None
        try:
            await changed
        finally:
            self._waiting.pop(changed, None)
            if not self._waiting:
                self._disarm()

    def _wake(self) -> None:
        self._disarm()
        waiting, self._waiting = self._waiting, {}
        for changed in waiting:
            if not changed.done():
                changed.set_result(None)

    def _disarm(self) -> None:
        if self._alarm:
            self._alarm[1].cancel()
            self._alarm = None


def _error(client: JudgeClient, fault: JudgeFault) -> CheckError:
    message = f"Judge {client.name!r} {fault.summary}" + (f": {fault.detail}" if fault.detail else ".")
    return CheckError(message, _CODES.get(fault.kind, "judge_unavailable"))
