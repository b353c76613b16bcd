"""One judge, with its limits and its health. A call goes through here once for each try."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from pydantic import BaseModel

from sidecar.budget.account import Amount, Reservation, Tab
from sidecar.errors import CheckError
from sidecar.events import NO_USAGE, Usage
from sidecar.judge import prompt
from sidecar.judge.admission import Admission
from sidecar.judge.health import Health, Patience
from sidecar.judge.limits import Seat
from sidecar.judge.profile import Profile
from sidecar.judge.protocol import Call, Completion, Judge, JudgeFault
from sidecar.judge.request import Request, Text
from sidecar.judge.settings import JudgeSettings
from sidecar.judge.shapes import shape
from sidecar.telemetry.calls import CACHE_HITS, UP, CallRecord
from sidecar.telemetry.logs import log
from sidecar.telemetry.muting import MUTED

QUICK = Patience(outage=1.5, rate_limit=30.0, holds=False)
"""For commands and library calls, where somebody is waiting."""

_HARMLESS = "Good morning."


class JudgeClient:
    """Sends calls to one judge, charges them, and tells a judge that is down from a text that it fails on.

    It tells them apart with a control: the same call, with a harmless text in each field.
    """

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
        if not MUTED.get():
            UP.labels(name).set_function(lambda: health.fault is None)
        self._admission = Admission(name, settings)
        self._control_is_next = True
        retirement = self.profile.retirement
        self.notice = retirement.notice(datetime.now(UTC).date()) if retirement else None
        """What the operator should know of its model."""
        if self.notice and patient:
            log.warning("judge's model is being retired", judge=name, model=settings.model, why=self.notice)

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
        self, call: Call, estimate: Usage, tab: Tab, probed: Callable[[], None], counts: bool
    ) -> Completion | None:
        """None if the judge went down while the call waited, or a control was answered in its place.

        Without `counts`, a fault that the text may have caused says nothing of the judge.
        Raises `JudgeFault` or `CheckError`.
        """
        health = self.health
        async with self._admission.seated(tab) as seat:
            if not health.available(time.monotonic()):
                return None
            if health.fault:
                # By turns, in case it is the control that the judge cannot take.
                wanted = health.fault.maybe_text and self._control_is_next
                control = self._control(call, estimate, tab) if wanted else None
                self._control_is_next = control is None
                completion = await self._probe(seat, *(control or (call, estimate)), tab, probed)
                return None if control else completion
            reservation = await self._admission.admit(seat, estimate, tab)
            if health.fault:
                self._admission.settle(reservation, NO_USAGE)
                return None
            began = time.monotonic()
            try:
                return await self._charged(call, reservation, probe=False)
            except JudgeFault as fault:
                if fault.maybe_text and counts:
                    self._suspect(fault, began, hung=time.monotonic() - began >= self.settings.timeout)
                if health.doubted and not (health.fault or health.probing) and fault.maybe_text:
                    await self._resolve(fault, seat, self._control(call, estimate, tab), tab, probed)
                raise

    async def aclose(self) -> None:
        if self._provider:
            await self._provider.aclose()

    def ease_off(self, tab: Tab) -> None:
        self._admission.ease_off(tab)

    def was_crowded(self) -> None:
        """A text that drew a 429 has since been answered, so the text was not the cause."""
        self._admission.crowded()

    def reused(self) -> None:
        CACHE_HITS.labels(self.name).inc()

    def _control(self, call: Call, estimate: Usage, tab: Tab) -> tuple[Call, Usage] | None:
        """None if the event could not pay for its own call as well."""
        fields = dict.fromkeys(call.fields, _HARMLESS)
        control = replace(call, user=prompt.user(fields), fields=fields)
        size = estimate.input_tokens - len(call.user.encode()) + len(control.user.encode())
        cost = self.profile.at_most(size, call.max_tokens)
        return (control, cost) if tab.account.covers(Amount.of(cost + estimate)) else None

    async def _resolve(
        self,
        fault: JudgeFault,
        seat: Seat,
        control: tuple[Call, Usage] | None,
        tab: Tab,
        probed: Callable[[], None],
    ) -> None:
        """Ends the doubt. With no control to be had, the judge is taken to be down."""
        if control:
            self._control_is_next = False
            with suppress(JudgeFault, CheckError):
                await self._probe(seat, *control, tab, probed)
        if self.health.doubted and not self.health.fault:
            self._down(fault, time.monotonic(), probe=False)

    async def _probe(
        self, seat: Seat, call: Call, estimate: Usage, tab: Tab, probed: Callable[[], None]
    ) -> Completion:
        self.health.probing = True
        try:
            with tab.account.deadline.queued():
                return await self._charged(call, await self._admission.admit(seat, estimate, tab), probe=True)
        finally:
            self.health.probing = False
            probed()

    async def _charged(self, call: Call, reservation: Reservation, probe: bool) -> Completion:
        tab, usage, began = reservation.tab, reservation.estimate, time.monotonic()
        record = CallRecord(
            self.name, self.profile.provider, self.profile.model, tab.stage, tab.account.event
        )
        tab.account.calls_under_way += 1
        try:
            completion = await self._complete(call)
        except JudgeFault as fault:
            usage = usage if fault.kind == "failed" else NO_USAGE
            record.failed(fault.kind, usage)
            self._failed(fault, began, probe, tab)
            raise
        except asyncio.CancelledError:
            record.failed("cancelled", usage)
            # Where events have less time than `timeout`, this is the only sign of a judge that hangs.
            if tab.account.deadline.expired:
                self._suspect(JudgeFault("failed", "is too slow for the events' budget"), began, hung=True)
            raise
        else:
            reported = self.profile.usage(completion)
            usage = reported or usage
            record.answered(usage, completion.model, completion.cached_tokens, not reported)
            self._answered(began, probe, tab)
            return completion
        finally:
            tab.account.calls_under_way -= 1
            self._admission.settle(reservation, usage)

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

    def _answered(self, began: float, probe: bool, tab: Tab) -> None:
        if probe and self.health.fault and self._patient:
            log.info("judge is back", judge=self.name)
        self.health.answered(began, time.monotonic(), probe)
        self._admission.widen(tab)

    def _failed(self, fault: JudgeFault, began: float, probe: bool, tab: Tab) -> None:
        before = self.health.fault
        # A judge that could not be reached, and now refuses a text, is back.
        back = probe and fault.kind == "rejected" and before and not before.maybe_text
        if back or fault.kind == "too_long":
            self._answered(began, probe, tab)
        elif probe or not fault.maybe_text:
            self._down(fault, began, probe)

    def _suspect(self, fault: JudgeFault, began: float, hung: bool) -> None:
        self.health.suspect(fault, began)
        # While a control hung, a second round of calls would hang and be charged.
        if hung and self.health.doubted:
            self._down(fault, began, probe=False)

    def _down(self, fault: JudgeFault, began: float, probe: bool) -> None:
        if fault.kind == "rejected":
            summary = f"{fault.summary}, and refuses every text: check the account"
            fault = JudgeFault("misconfigured", summary, detail=fault.detail, maybe_text=True)
        health = self.health
        before = health.fault
        health.failed(fault, began, time.monotonic(), probe)
        if health.fault is None or (before and before.kind == health.fault.kind):
            return
        if fault.kind == "rate_limited":
            self._admission.crowded()
            self._admission.slots.narrow()
        if self._patient:
            say = log.error if fault.kind == "misconfigured" else log.warning
            say("judge is down", judge=self.name, model=self.profile.model, why=fault.summary)
