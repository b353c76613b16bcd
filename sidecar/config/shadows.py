"""Builds the shadow chains of a config, apart from all that live chains wait for."""

from math import ceil

from sidecar.chain.context import Resources
from sidecar.chain.engine import Engine
from sidecar.config import build
from sidecar.config.settings import Config
from sidecar.judge.settings import JudgeSettings
from sidecar.telemetry.muting import muted

_OF_LIMITS = 0.1


def live_judges(config: Config) -> dict[str, JudgeSettings]:
    """With what shadow chains leave of each rate, so that both together keep to it."""
    share = 1 - _OF_LIMITS if config.shadow_chains else 1
    return {name: judge.model_copy(update=_rates(judge, share)) for name, judge in config.judges.items()}


def resources(config: Config, live: Resources) -> Resources:
    """With judge clients of their own, shadow chains take no place in a live call's queue. Nor do they share
    its cache, so that each chain's cost is what it would cost alone.
    """
    own = build.resources(config, True, {name: _narrowed(judge) for name, judge in config.judges.items()})
    own.models = live.models
    return own


def engines(config: Config, own: Resources) -> dict[str, Engine]:
    """An engine for each, since an event gets every shadow chain that matches."""
    with muted():
        return {
            name: build.engine(config, own, {name: chain.model_copy(update={"shadow": False})})
            for name, chain in config.shadow_chains.items()
        }


def _narrowed(judge: JudgeSettings) -> JudgeSettings:
    concurrency = ceil(judge.concurrency * _OF_LIMITS)
    return judge.model_copy(update={**_rates(judge, _OF_LIMITS), "concurrency": concurrency})


def _rates(judge: JudgeSettings, share: float) -> dict[str, float]:
    rates = judge.model_dump(include={"requests_per_minute", "tokens_per_minute"}, exclude_none=True)
    return {name: rate * share for name, rate in rates.items()}
