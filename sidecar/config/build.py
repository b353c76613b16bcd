"""Builds the engine that a config describes."""

from collections.abc import Container, Mapping
from typing import Any

from sidecar.chain.chain import Chain
from sidecar.chain.context import Resources
from sidecar.chain.engine import Engine
from sidecar.chain.settings import ChainSettings
from sidecar.config.settings import Config
from sidecar.errors import ConfigError
from sidecar.judge.gateway import Gateway
from sidecar.judge.protocol import Judge
from sidecar.judge.settings import JudgeSettings


def resources(
    config: Config, patient: bool, judges: Mapping[str, JudgeSettings | Judge] | None = None
) -> Resources:
    """`patient` waits out a judge's outage, as the service does. `judges` come before the config's own."""
    named = dict(judges or {})
    named |= {name: judge for name, judge in config.judges.items() if name not in named}
    for budget in config.budgets:
        # A misspelt name would leave its judge the default cap.
        if budget.by == "judge" and (unknown := budget.overrides.keys() - named.keys()):
            raise ConfigError(f"budgets: overrides names {min(unknown)!r}, which is not a judge.")
    caps_usd = any(budget.usd is not None for budget in config.budgets)
    return Resources(Gateway(named, config.cache, patient), config.models, caps_usd=caps_usd)


def default_stages(resources: Resources) -> list[Any]:
    judged = [{"grounded": {"optional": True}}] if resources.judges.names else []
    return ["secrets", "pii", "tools", "actions", *judged]


def default_name(taken: Container[str]) -> str:
    return "default_turns" if "default" in taken else "default"


def engine(config: Config, resources: Resources, chains: Mapping[str, ChainSettings] | None = None) -> Engine:
    """Loads every judge and model that the chains need, so that what is missing shows at start."""
    settings = {name: chain for name, chain in (chains or config.chains).items() if not chain.shadow}
    # Adding a conversation chain must not turn off the checks that each turn had.
    if not any(chain.scope == "turn" for chain in settings.values()):
        settings[default_name(settings)] = ChainSettings.model_validate({"stages": default_stages(resources)})
    built = [Chain(name, chain, resources) for name, chain in settings.items()]
    if resources.caps_usd:
        resources.judges.require_prices({judge for chain in built for judge in chain.judges})
    return Engine(built, config.verdicts.metadata, config.audit.content_key() if config.audit else None)
