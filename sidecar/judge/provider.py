"""A judge behind litellm."""

import os
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from typing import Any

import httpx

from sidecar import installing
from sidecar.errors import ConfigError
from sidecar.judge.compatible import Connection
from sidecar.judge.dialect import Dialect
from sidecar.judge.offline import complete, litellm, quietly
from sidecar.judge.profile import FRAMING, UNKNOWN_CONTEXT, Profile, is_flat
from sidecar.judge.protocol import Call, Completion, JudgeFault
from sidecar.judge.request import Token
from sidecar.judge.settings import JudgeSettings

# These find credentials in files, roles or metadata, or need none, so a missing variable proves nothing.
_KEYLESS = ("bedrock", "sagemaker", "vertex_ai", "azure", "ollama", "hosted_vllm", "lm_studio", "llamafile")
# Anthropic describes the schema to the model in a preamble of its own, which is billed.
_CLAUDE_FRAMING = 800
_ABORTED = ("abort", "error", "insufficient_system_resource")


class ProviderJudge:
    """Constructing one raises `ConfigError` for an unknown provider or a missing key."""

    @quietly()
    def __init__(self, name: str, settings: JudgeSettings) -> None:
        provider, model = self._route(name, settings)
        listed = self._listed(provider, model)
        route = f"{provider}/{model}"
        if provider.startswith("vertex_ai"):
            _require_google_auth(name)
        self._key = self._api_key(name, settings, provider, route)
        supported = litellm.get_supported_openai_params(model, provider) or ()
        self._dialect = Dialect.of(settings, provider, model, listed, supported)
        self._fixed: dict[str, Any] = {
            "model": route,
            "api_base": settings.api_base,
            "api_key": self._key,
            "max_retries": 0,
            "num_retries": 0,
            # Failing to connect is told apart from a slow reply, because only the second is charged.
            "timeout": httpx.Timeout(settings.timeout + 1, connect=min(10, settings.timeout / 2)),
            "no-log": True,
            "caching": False,
        }
        if provider == "ollama_chat":
            # Ollama cuts a prompt down to its window in silence, unless told not to.
            window = settings.context_tokens or min(listed.get("max_input_tokens", 2**20), UNKNOWN_CONTEXT)
            listed = {**listed, "max_input_tokens": window}
            self._fixed |= {"num_ctx": window, "extra_body": {"truncate": False}}
        if settings.api_base and provider in ("ollama_chat", "anthropic"):
            self._fixed["api_base"] = settings.api_base.removesuffix("/v1")
        extra_tokens = self._dialect.extra_tokens
        if provider == "anthropic" and (thinking := _claude_thinking(name, model, settings.params)):
            # Ours would replace the `output_config` that litellm makes of `reasoning_effort`.
            if "output_config" in thinking:
                self._fixed["output_config"] = thinking["output_config"]
            # Anthropic refuses an output limit that is not above the budget for thinking.
            extra_tokens = max(extra_tokens, thinking.get("thinking", {}).get("budget_tokens", 0))
        self._fixed = _merged(self._fixed, settings.params)
        self._connect = partial(Connection, settings.api_base, self._key, self._fixed["timeout"])
        self._compatible = provider == "openai"
        # Elsewhere a region, a service tier or the model behind a deployment can change the price.
        plain = self._compatible and not (listed and (settings.api_base or settings.params))
        # To price a call to Ollama, which is free, litellm would block the event loop to ask about the model.
        self._litellm_prices = not (
            settings.price or provider == "ollama_chat" or (plain and is_flat(listed))
        )
        self._connection = self._connect() if self._compatible else None
        self.profile = Profile.of(
            settings,
            provider,
            model,
            listed,
            extra_tokens=extra_tokens,
            logprobs=self._dialect.alternatives > 0,
            framing_tokens=_CLAUDE_FRAMING if "claude" in model else FRAMING,
        )

    async def complete(self, call: Call) -> Completion:
        dialect, refusal = self._dialect, None
        if self._compatible:
            self._connection = self._connection or self._connect()
        own = self._fixed | {"client": self._connection.client} if self._connection else self._fixed
        while True:
            sent = dialect.parameters(call)
            try:
                response = await complete(self._litellm_prices, messages=call.messages, **_merged(sent, own))
            except JudgeFault as fault:
                refusal = fault
                plainer = dialect.without(refusal.detail, sent)
                if plainer is None or refusal.kind not in ("rejected", "misconfigured"):
                    raise self._without_key(refusal) from None
                dialect = plainer
            else:
                if refusal:
                    self._dialect = dialect
                return _completion(response)

    async def aclose(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.aclose()

    def _without_key(self, fault: JudgeFault) -> JudgeFault:
        if self._key and len(self._key) >= 8:
            fault.detail = fault.detail.replace(self._key, "***")
        return fault

    def _route(self, name: str, settings: JudgeSettings) -> tuple[str, str]:
        provider, _, model = settings.model.partition("/")
        if not (model and provider in litellm.provider_list):
            listed = litellm.model_cost.get(settings.model, {})
            if not (settings.api_base or listed):
                raise ConfigError(
                    f"Judge {name!r}: no provider is known for the model {settings.model!r}. "
                    "Write it as provider/model, or give the server's URL (api_base, or --base-url)."
                )
            model = settings.model
            provider = "openai" if settings.api_base else litellm.get_llm_provider(model)[1]
        # litellm's `ollama/` writes a prompt template of its own; the chat route uses the model's.
        return ("ollama_chat" if provider == "ollama" else provider), model

    def _listed(self, provider: str, model: str) -> dict[str, Any]:
        """By exact name only: a model that merely begins like another has not got its price."""
        models, owner = litellm.model_cost, provider.removesuffix("_chat")
        bare = models.get(model, {})
        own = str(bare.get("litellm_provider")).startswith(owner)
        return dict(models.get(f"{owner}/{model}") or (bare if own else {}))

    def _api_key(self, name: str, settings: JudgeSettings, provider: str, route: str) -> str | None:
        if settings.api_key_env:
            if key := os.environ.get(settings.api_key_env, "").strip():
                return key
            missing = [settings.api_key_env]
        elif settings.api_base:
            # litellm would send OPENAI_API_KEY to whatever server this is.
            return "none" if provider == "openai" else None
        elif provider.startswith(_KEYLESS):
            return None
        else:
            missing = litellm.validate_environment(route)["missing_keys"]
            variable = f"{provider.upper()}_API_KEY"
            if not missing and os.environ.get(variable, "unset").strip():
                return os.environ.get(variable, "").strip() or None
        raise ConfigError(f"Judge {name!r} needs an API key: set {' or '.join(missing or [variable])}.")


def _merged(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments for litellm. Where both give an object, such as `output_config`, it gets the fields of both."""
    both = [key for key in ours if isinstance(ours[key], dict) and isinstance(theirs.get(key), dict)]
    return {**ours, **theirs, **{key: ours[key] | theirs[key] for key in both}}


def _claude_thinking(name: str, model: str, params: Mapping[str, Any]) -> dict[str, Any]:
    """What litellm will send for the `params` that ask Claude to think."""
    asked = {key: params[key] for key in ("reasoning_effort", "thinking") if key in params}
    try:
        return (
            dict(litellm.get_optional_params(model, custom_llm_provider="anthropic", **asked))
            if asked
            else {}
        )
    except litellm.BadRequestError as error:
        raise ConfigError(f"Judge {name!r} has wrong `params`: {error.message}") from None


def _require_google_auth(name: str) -> None:
    try:
        import_module("google.auth")
    except ImportError:
        raise ConfigError(
            f"Judge {name!r} is on Vertex AI, which needs an extra: {installing.command('vertex')}"
        ) from None


def _completion(response: Any) -> Completion:
    choice = response.choices[0] if response.choices else None
    usage = getattr(response, "usage", None)
    details = getattr(usage, "prompt_tokens_details", None)
    text = choice.message.content if choice else None
    return Completion(
        text=text if isinstance(text, str) else None,
        input_tokens=getattr(usage, "prompt_tokens", None),
        output_tokens=getattr(usage, "completion_tokens", None),
        cached_tokens=getattr(details, "cached_tokens", None) or 0,
        finish_reason=_ending(choice),
        cost_usd=response._hidden_params.get("response_cost") or None,
        model=response.model,
        tokens=_tokens(getattr(choice, "logprobs", None)),
    )


def _ending(choice: Any) -> str:
    """litellm turns any reason that it does not know into `stop`."""
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    return native if native in _ABORTED else getattr(choice, "finish_reason", "stop")


def _tokens(logprobs: Any) -> list[Token] | None:
    if hasattr(logprobs, "model_dump"):
        logprobs = logprobs.model_dump()
    try:
        return [
            Token(
                item["token"],
                # Distinct tokens can have one text; the likeliest comes first, and is kept.
                {other["token"]: float(other["logprob"]) for other in [*item["top_logprobs"][::-1], item]},
            )
            for item in logprobs["content"]
        ] or None
    except (TypeError, KeyError, ValueError):
        return None
