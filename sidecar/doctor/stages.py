"""Checks the judges, the local models and the chains that use them."""

import asyncio
from collections.abc import AsyncIterator

from sidecar.budget.account import Account, EventBudget, Tab
from sidecar.config import Config, build, shadows
from sidecar.doctor.check import Check
from sidecar.errors import CheckError, ConfigError
from sidecar.events import AgentOutput
from sidecar.judge.gateway import Gateway
from sidecar.judge.request import Request, Text
from sidecar.judge.settings import JudgeSettings

_GREETING = Request("Reply with the one word: ready", {"text": "Are you there?"}, max_tokens=16)


async def examine(config: Config, call: bool) -> AsyncIterator[Check]:
    for check in asyncio.as_completed([_judge(name, judge, call) for name, judge in config.judges.items()]):
        for found in await check:
            yield found
    resources = build.resources(config, patient=True)
    try:
        names = [chain.name for chain in build.engine(config, resources).chains]
        if config.shadow_chains:
            names += shadows.engines(config, shadows.resources(config, resources))
        chains = ", ".join(names)
        yield Check("ok", "chains", f"Built, with their models loaded: {chains}.")
    except ConfigError as error:
        yield Check("problem", "chains", str(error))
    if config.drift.enabled and config.drift.semantic:
        try:
            name = resources.models.embedder().name
            yield Check("ok", "models", f"{name} is loaded, for semantic drift.")
        except ConfigError as error:
            yield Check("problem", "models", f"Semantic drift has no embedder: {error}")


async def _judge(name: str, settings: JudgeSettings, call: bool) -> list[Check]:
    # Alone, or a fallback would answer in its place.
    gateway = Gateway({name: settings.model_copy(update={"fallbacks": [], "retries": 0})})
    tab = Tab(Account(EventBudget(), AgentOutput(output="")), "doctor")
    judge = f"{name} ({settings.model})"
    result, warnings = Check("ok", "judges", f"{judge} {'answers' if call else 'is set up; not called'}."), []
    try:
        if notice := gateway.notice(name):
            warnings.append(Check("warning", "judges", f"{judge}: {notice}"))
        if call:
            await gateway.ask(_GREETING, Text, name, tab)
    except ConfigError as error:
        result = Check("problem", "judges", str(error))
    except CheckError as error:
        # A reply that is cut off or empty has still proved the address, the key and the model's name.
        if error.code != "bad_reply":
            result = Check("problem", "judges", str(error))
    finally:
        await gateway.aclose()
    return [result, *warnings]
