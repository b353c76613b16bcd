"""The `judges` and `cache` sections."""

import re
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from sidecar.options import Options

# Budgets rest on one bounded reply for each call, and keys do not belong in a file.
_NOT_PARAMS = {
    "model", "messages", "n", "best_of", "stream", "max_tokens", "max_completion_tokens", "max_retries",
    "num_retries", "fallbacks", "timeout", "api_key", "api_base", "base_url", "response_format",
}  # fmt: skip


class Price(Options):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    """For input tokens."""
    output: float = Field(ge=0)
    """For output tokens, reasoning included."""
    cached_input: float | None = Field(default=None, ge=0)
    """For input tokens that the provider read from its cache. By default, the same as `input`."""


class JudgeSettings(Options):
    """An LLM that stages can ask. A model's name alone will do for the whole section."""

    model: str = Field(min_length=1)
    """litellm's `provider/model`. With `api_base`, a bare name means an OpenAI-compatible server."""
    api_base: str | None = None
    """The server's URL, such as `http://localhost:8000/v1`."""
    api_key_env: str | None = None
    """The variable that holds the key. By default the provider's own, except with an OpenAI-compatible
    `api_base`, which is sent no key unless one is named here."""
    price: Price | None = None
    """By default, from litellm's bundled list. Without either, cost is `null`."""
    concurrency: int = Field(default=64, ge=1)
    """The most calls in flight from one process."""
    requests_per_minute: float | None = Field(default=None, gt=0)
    """A limit for one process. Calls over it wait."""
    tokens_per_minute: float | None = Field(default=None, gt=0)
    """A limit for one process, on input and output together. Calls over it wait."""
    timeout: float = Field(default=60, gt=0)
    """Seconds that one call may take."""
    retries: int = Field(default=2, ge=0, le=10)
    """Further tries after a time-out or a server error. Each is charged to the event."""
    outage_wait: float = Field(default=900, ge=0)
    """Seconds for which the service holds events while the judge is down, before they become `unverified`."""
    fallbacks: list[str] = Field(default_factory=list)
    """Other judges to ask, in order, while this one is down."""
    mask: list[Literal["secrets", "pii"]] = Field(default_factory=list)
    """`[pii]` replaces personal data with placeholders in all that is sent. Secrets are always masked."""
    context_tokens: int | None = Field(default=None, ge=512)
    """The context window. By default from litellm's list, or else 32,768."""
    reasoning_tokens: int | None = Field(default=None, ge=0)
    """Tokens allowed for thinking, on top of each reply. By default 4,096 for a model known to think."""
    logprobs: bool | None = None
    """Whether it gives log-probabilities. By default, what its provider documents."""
    response_format: Literal["auto", "json_schema", "json_object", "text"] = "auto"
    """How JSON is asked for. `auto` is the strictest form that the server accepts."""
    params: dict[str, Any] = Field(default_factory=dict)
    """More arguments for litellm, such as `reasoning_effort`, `api_version` or `aws_region_name`."""

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, value: Any) -> Any:
        return {"model": value} if isinstance(value, str) else value

    @field_validator("api_base")
    @classmethod
    def _is_a_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if not re.fullmatch(r"https?://[^\s/]+\S*", url := url.strip()):
            raise ValueError("must be a URL, such as http://localhost:8000/v1")
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("give the name of an environment variable, not the key itself")
        return name

    @field_validator("params")
    @classmethod
    def _leaves_calls_bounded(cls, params: dict[str, Any]) -> dict[str, Any]:
        if taken := sorted(_NOT_PARAMS & params.keys()):
            raise ValueError(f"{taken[0]!r} is set by the sidecar, or by another option of the judge")
        return params


class CacheSettings(Options):
    """Judges' replies, kept in memory for each tenant, so that identical work is paid for once."""

    megabytes: float = Field(default=32, ge=0)
    """The most that it holds. 0 turns it off."""
    seconds: float = Field(default=3600, gt=0)
    """How long a reply is used for."""
