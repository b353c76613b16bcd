"""Judges named outside a config file: on a command line, in the environment or in one call."""

import os
from collections.abc import Sequence

from pydantic import ValidationError

from sidecar.errors import ConfigError
from sidecar.events.wire import explain
from sidecar.judge.settings import JudgeSettings

DEFAULT_MODELS = {
    "OPENAI_API_KEY": "openai/gpt-5.4-mini",
    "ANTHROPIC_API_KEY": "anthropic/claude-haiku-4-5",
    "GEMINI_API_KEY": "gemini/gemini-3.5-flash-lite",
    "DEEPSEEK_API_KEY": "deepseek/deepseek-flash",
    "MOONSHOT_API_KEY": "moonshot/kimi-k2.6",
    "MISTRAL_API_KEY": "mistral/mistral-small-latest",
    "GROQ_API_KEY": "groq/openai/gpt-oss-120b",
}
"""An inexpensive model of each provider, by the variable that holds its key. The first that is set wins."""


def default_model() -> str | None:
    return next((model for name, model in DEFAULT_MODELS.items() if os.environ.get(name, "").strip()), None)


def judges_from(
    models: Sequence[str], base_url: str | None = None, api_key_env: str | None = None, default: bool = True
) -> dict[str, JudgeSettings]:
    """A judge for each model, under its name. With none, `default` picks one by the key that is set."""
    if not models:
        if base_url or api_key_env:
            raise ConfigError("A base URL or a key's variable needs a judge's model to go with it (--judge).")
        models = [model] if default and (model := default_model()) else []
    try:
        return {
            model: JudgeSettings(model=model, api_base=base_url, api_key_env=api_key_env) for model in models
        }
    except ValidationError as error:
        raise ConfigError(f"The judge's {explain(error)}") from None
