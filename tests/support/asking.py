"""Asking a gateway directly, as a stage would."""

import asyncio

from sidecar.budget.account import Account, EventBudget, Tab
from sidecar.events import AgentOutput
from sidecar.judge.gateway import Gateway
from sidecar.judge.request import Request
from sidecar.judge.settings import CacheSettings, JudgeSettings
from sidecar.stages.judged.confidence import Assessment

GOOD = {"reason": "Fine.", "confidence": 0.9, "relevance": 0.9}


def gateway(patient=False, cache=None, **judges):
    named = {name: JudgeSettings(**j) if isinstance(j, dict) else j for name, j in judges.items()}
    return Gateway(named, CacheSettings(**cache or {}), patient)


def tab(tenant=None, **budget):
    return Tab(Account(EventBudget(**budget), AgentOutput(output="x", tenant=tenant)), "test")


async def ask(through, text="text", on=None, judge=None, reply=Assessment, **options):
    on = on or tab()
    async with on.account.deadline.running():
        return await through.ask(Request("Judge it.", {"output": text}, **options), reply, judge, on)


async def ask_all(through, count, **budget):
    """The answers or errors of so many different calls at once, and their tabs."""
    tabs = [tab(**budget) for _ in range(count)]
    calls = (ask(through, f"text {n}", on) for n, on in enumerate(tabs))
    return await asyncio.gather(*calls, return_exceptions=True), tabs


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)
