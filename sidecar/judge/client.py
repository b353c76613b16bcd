"""One judge, with its limits and its health. A call goes through here once for each try."""

import asyncio
import time
from collections.abc import Callable
from contextlib import nullcontext

from pydantic import BaseModel

from sidecar.budget.account import Tab
from sidecar.events import NO_USAGE, Usage
from sidecar.judge import prompt
from sidecar.judge.health import Health, Patience
from sidecar.judge.limits import Rate, Slots
from sidecar.judge.profile import Profile
from sidecar.judge.protocol import Call, Completion, Judge, JudgeFault
from sidecar.judge.request import Request, Text
from sidecar.judge.settings import JudgeSettings
from sidecar.judge.shapes import shape
from sidecar.telemetry.calls import CACHE_HITS, UP, CallRecord
from sidecar.telemetry.logs import log

QUICK = Patience(outage=1.5, rate_limit=30.0, holds=False)
"""For commands and library calls, where somebody is waiting."""


class JudgeClient:
    def __init__(self, name: str, settings: JudgeSettings, judge: Judge | None, patient: bool) -> None:
        self.name = name
        self.settings = settings
        self._provider = None
        if judge is None:
            from sidecar.judge.provider import ProviderJudge

            judge = self._provider = ProviderJudge(name, settings)
            self.profile = self._provider.profile
        else:
            self.profile = Profile.of(settings, "custom", settings.model, {})
        self.judge = judge
        self._patient = patient
        wait = settings.outage_wait
        self.health = health = Health(Patience(wait, wait, holds=True) if patient else QUICK)
        UP.labels(name).set_function(lambda: health.fault is None)
        self.slots = Slots(settings.concurrency)
        self._requests = Rate(settings.requests_per_minute) if settings.requests_per_minute else None
        self._tokens = Rate(settings.tokens_per_minute) if settings.tokens_per_minute else None

    def call(self, request: Request, reply: type[BaseModel], fields: dict[str, str]) -> Call:
        return Call(
            system=prompt.system(request, reply),
            user=prompt.user(fields),
            fields=fields,
            max_tokens=self.profile.output_limit(request.max_tokens),
            temperature=request.temperature,
            top_logprobs=request.top_logprobs if self.profile.logprobs else 0,
            schema=None if reply is Text else shape(reply).schema,
        )

    def estimate(self, call: Call, reply: type[BaseModel]) -> Usage:
        """No tokenizer makes more than one token of a byte, so this holds whichever the judge has."""
        size = len(call.system.encode()) + len(call.user.encode()) + self.profile.framing_tokens
        return self.profile.at_most(size + (shape(reply).size if call.schema else 0), call.max_tokens)

    async def send(
        self, call: Call, estimate: Usage, tab: Tab, probed: Callable[[], None]
    ) -> Completion | None:
        """None if the judge went down while the call waited its turn. Raises `JudgeFault` or `CheckError`."""
        deadline, health = tab.account.deadline, self.health
        if not self.slots.take():
            with deadline.queued():
                await self.slots.wait()
        probe = False
        try:
            if health.available(time.monotonic()) and (delay := self._book(estimate)):
                with deadline.queued():
                    await asyncio.sleep(delay)
            if not health.available(time.monotonic()):
                return None
            if probe := health.fault is not None:
                health.probing = True
            with deadline.queued() if probe else nullcontext():
                return await self._charged(call, estimate, tab, probe)
        finally:
            if probe:
                health.probing = False
                probed()
            self.slots.give_back()

    async def aclose(self) -> None:
        if self._provider:
            await self._provider.aclose()

    def reused(self) -> None:
        CACHE_HITS.labels(self.name).inc()

    def _book(self, estimate: Usage) -> float:
        now, delay = time.monotonic(), 0.0
        for rate, amount in ((self._requests, 1), (self._tokens, _tokens(estimate))):
            if rate:
                delay = max(delay, rate.delay(now))
                rate.take(amount, now)
        return delay

    async def _charged(self, call: Call, estimate: Usage, tab: Tab, probe: bool) -> Completion:
        usage = NO_USAGE
        try:
            reservation = await tab.reserve(self.name, estimate)
            record = CallRecord(
                self.name, self.profile.provider, self.profile.model, tab.stage, tab.account.event
            )
            usage, began = estimate, time.monotonic()
            try:
                completion = await self._complete(call)
            except JudgeFault as fault:
                usage = estimate if fault.kind == "failed" else NO_USAGE
                record.failed(fault.kind, usage)
                self._failed(fault, began, probe)
                raise
            except asyncio.CancelledError:
                record.failed("cancelled", usage)
                # Where events have less time than `timeout`, this is the only sign of a judge that hangs.
                if tab.account.deadline.expired:
                    self._failed(JudgeFault("failed", "is too slow for the events' budget"), began, probe)
                raise
            else:
                reported = self.profile.usage(completion)
                usage = reported or estimate
                record.answered(usage, completion.model, completion.cached_tokens, not reported)
                self._answered(probe)
                return completion
            finally:
                reservation.settle(usage)
        finally:
            if self._tokens:
                self._tokens.take(_tokens(usage) - _tokens(estimate), time.monotonic())

    async def _complete(self, call: Call) -> Completion:
        try:
            async with asyncio.timeout(self.settings.timeout):
                completion = await self.judge.complete(call)
        except JudgeFault:
            raise
        except TimeoutError:
            raise JudgeFault("failed", f"did not answer within {self.settings.timeout:g} s") from None
        except Exception as error:
            raise JudgeFault("failed", f"raised {type(error).__name__}", detail=str(error)[:300]) from None
        if not isinstance(completion, Completion):
            raise JudgeFault("failed", f"returned {type(completion).__name__} and not a Completion")
        return completion

    def _answered(self, probe: bool) -> None:
        self.health.answered(time.monotonic(), probe)
        self.slots.widen()
        if probe and self._patient:
            log.info("judge is back", judge=self.name)

    def _failed(self, fault: JudgeFault, began: float, probe: bool) -> None:
        if fault.kind in ("rejected", "too_long"):
            self._answered(probe)
            return
        health = self.health
        before = health.fault
        health.failed(fault, began, time.monotonic(), probe)
        if health.fault is None or (before and before.kind == health.fault.kind):
            return
        if fault.kind == "rate_limited":
            self.slots.narrow()
        if self._patient:
            say = log.error if fault.kind == "misconfigured" else log.warning
            say("judge is down", judge=self.name, model=self.profile.model, why=fault.summary)


def _tokens(usage: Usage) -> int:
    return usage.input_tokens + usage.output_tokens
