"""Getting one call answered: by the first judge that is up, after waits and further tries."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import cast

from sidecar.budget.account import Tab
from sidecar.errors import CheckError
from sidecar.events import Usage
from sidecar.judge.cache import Kept
from sidecar.judge.client import JudgeClient
from sidecar.judge.health import FIRST_PAUSE
from sidecar.judge.protocol import Call, JudgeFault

# A call that is turned away this often while others are answered will never get through.
_MOST_REFUSALS = 20
# A command does not sit through a second failure that is as slow as this.
_SLOW_SECONDS = 10.0
_CODES = {"misconfigured": "judge_misconfigured", "rejected": "judge_refused", "too_long": "too_long"}


@dataclass(slots=True)
class _Route:
    """One call's dealings with one judge."""

    client: JudgeClient
    give_ups: int
    fault: JudgeFault | None = None
    answers: int | None = None
    strikes: int = 0
    refusals: int = 0

    @property
    def spent(self) -> bool:
        return self.strikes > self.client.settings.retries or self.refusals > _MOST_REFUSALS


class Dispatcher:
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
            try:
                if completion := await client.send(call, estimate, tab, self._wake):
                    return Kept(client.name, completion)
                continue
            except JudgeFault as fault:
                if fault.kind in ("rejected", "too_long"):
                    raise _error(client, fault) from None
                pause = self._count(route, fault, time.monotonic() - began)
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
                if route.client.health.available(now):
                    return route
            faults = [route.client.health.fault for route in usable]
            if tab.account.caller_waits and all(fault and fault.kind != "rate_limited" for fault in faults):
                raise _error(usable[0].client, cast(JudgeFault, faults[0]))
            due = [route.client.health.next_probe for route in usable if not route.client.health.probing]
            with tab.account.deadline.queued():
                await self._change(min(due, default=None))

    def _count(self, route: _Route, fault: JudgeFault, seconds: float) -> float:
        """Holds a failure against the call unless it is the judge's outage. Returns how long to pause."""
        health = route.client.health
        others_got_through = route.answers is not None and route.answers != health.answers
        route.fault, route.answers = fault, health.answers
        if fault.kind == "failed":
            route.strikes += others_got_through or health.fault is None or not self._patient
            if seconds > _SLOW_SECONDS and not self._patient:
                route.strikes += route.client.settings.retries
        elif fault.kind == "misconfigured":
            route.strikes += others_got_through
        else:
            route.refusals += others_got_through
        if health.fault or route.spent:
            return 0.0
        return float(FIRST_PAUSE * 2 ** (route.strikes - 1) * random.uniform(0.5, 1))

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
