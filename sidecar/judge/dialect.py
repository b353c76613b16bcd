"""Which optional parameters a provider takes, for one model."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sidecar.judge.protocol import Call
from sidecar.judge.settings import JudgeSettings
from sidecar.judge.shapes import is_closed, unbounded

THINKING_ALLOWANCE = 4096

_OPENAI = ("openai", "azure")
# litellm passes `logprobs` to many more, whose APIs refuse or ignore it.
_WITH_LOGPROBS = (*_OPENAI, "deepseek", "hosted_vllm", "llamafile", "fireworks_ai", "together_ai")
_JSON_OBJECT_ONLY = ("deepseek", "moonshot")
_SAMPLES_WHILE_THINKING = ("gemini", "vertex_ai", "mistral", "groq", "ollama_chat", "hosted_vllm")
# For open models that litellm does not list.
_NAMED_FOR_THINKING = re.compile(
    r"think|reason|qwq|qwen-?3(?!.*(?:instruct|coder))|\br1\b|gpt-oss|magistral|deepseek-v3\.[1-9]"
)
# litellm lists few of their models, and a name does not show which think by default.
_MOSTLY_UNLISTED = ("ollama_chat", "openrouter")
_WEAKER = {"output_config": "text", "json_schema": "json_object", "json_object": "text"}
_ABOUT_FORMAT = re.compile(r"response.format|output.config|output.format|schema|json.mode")
_FEW_ALTERNATIVES = 5


@dataclass(frozen=True, slots=True)
class Dialect:
    """How a call is put to one model. It grows plainer when a server refuses a parameter by name."""

    form: str
    """How JSON is asked for."""
    negotiable: bool
    temperature: bool
    alternatives: int
    """The most log-probabilities that it gives for a token."""
    extra_tokens: int
    """Output that it needs besides the reply."""
    limit_name: str

    @classmethod
    def of(
        cls,
        settings: JudgeSettings,
        provider: str,
        model: str,
        listed: Mapping[str, Any],
        supported: Collection[str],
    ) -> "Dialect":
        """`listed` is the model's entry in litellm's list; `supported`, the parameters that it maps."""
        told = _told_to_think(settings.params)
        thinks = _thinks(model.lower(), listed) if told is None else told
        # Room for thoughts that never come is reserved, but not charged.
        may_think = thinks or (told is None and not listed and provider in _MOSTLY_UNLISTED)
        # With reasoning off, these still refuse a one-token limit and a long list of alternatives.
        can_reason = provider in _OPENAI and bool(listed.get("supports_reasoning"))
        logprobs = provider in _WITH_LOGPROBS and "logprobs" in supported and not thinks
        most = _FEW_ALTERNATIVES if can_reason or provider in ("azure", "fireworks_ai") else 20
        return cls(
            form=_form(settings.response_format, provider, listed, supported),
            negotiable=settings.response_format == "auto",
            temperature="temperature" in supported
            and listed.get("supports_sampling_params", True)
            and not (thinks and listed and provider not in _SAMPLES_WHILE_THINKING),
            alternatives=most if (logprobs if settings.logprobs is None else settings.logprobs) else 0,
            extra_tokens=THINKING_ALLOWANCE if may_think else 16 if can_reason else 0,
            limit_name="max_completion_tokens" if can_reason else "max_tokens",
        )

    def parameters(self, call: Call) -> dict[str, Any]:
        sent: dict[str, Any] = {self.limit_name: call.max_tokens}
        if self.temperature:
            sent["temperature"] = call.temperature
        if self.alternatives and call.top_logprobs:
            sent |= {"logprobs": True, "top_logprobs": min(call.top_logprobs, self.alternatives)}
        if call.schema is None or self.form == "text":
            return sent
        schema = {key: value for key, value in call.schema.items() if key != "title"}
        if self.form == "json_object":
            sent["response_format"] = {"type": "json_object"}
        elif self.form == "json_schema":
            named = {"name": call.schema["title"], "schema": schema, "strict": is_closed(schema)}
            sent["response_format"] = {"type": "json_schema", "json_schema": named}
        elif is_closed(schema):
            sent["output_config"] = {"format": {"type": "json_schema", "schema": unbounded(schema)}}
        return sent

    def without(self, complaint: str, sent: Mapping[str, Any]) -> "Dialect | None":
        """The dialect less the optional parameter that a server's refusal names, if it names one."""
        complaint = complaint.lower()
        if "max_tokens" in sent and "max_completion_tokens" in complaint:
            return replace(self, limit_name="max_completion_tokens")
        if "logprobs" in sent and "logprobs" in complaint:
            many = sent["top_logprobs"] > _FEW_ALTERNATIVES
            return replace(self, alternatives=_FEW_ALTERNATIVES if many else 0)
        if "temperature" in sent and "temperature" in complaint:
            return replace(self, temperature=False)
        formatted = "response_format" in sent or "output_config" in sent
        if formatted and self.negotiable and _ABOUT_FORMAT.search(complaint):
            return replace(self, form=_WEAKER[self.form])
        return None


def _form(asked: str, provider: str, listed: Mapping[str, Any], supported: Collection[str]) -> str:
    if asked != "auto":
        return asked
    # An unlisted model may take a schema, and Ollama enforces one on any model.
    able = not listed or listed.get("supports_response_schema") or provider == "ollama_chat"
    if not (able and "response_format" in supported):
        return "text"
    # litellm would turn `response_format` into `output_format`, which Anthropic has deprecated.
    if provider == "anthropic":
        return "output_config"
    return "json_object" if provider in _JSON_OBJECT_ONLY else "json_schema"


def _told_to_think(params: Mapping[str, Any]) -> bool | None:
    """By litellm's parameters, Ollama's `think` or OpenRouter's `reasoning`. None if they do not say."""
    params = {**params.get("extra_body", {}), **params}
    if isinstance(thinking := params.get("thinking"), dict):
        return thinking.get("type") != "disabled"
    if isinstance(reasoning := params.get("reasoning"), dict):
        return reasoning.get("enabled") is not False and reasoning.get("effort") != "none"
    if "reasoning_effort" in params:
        return bool(params["reasoning_effort"] != "none")
    return bool(params["think"]) if "think" in params else None


def _thinks(model: str, listed: Mapping[str, Any]) -> bool:
    # Claude is listed as reasoning if it can be asked to.
    if "claude" in model:
        return bool(listed.get("thinking_always_on") or listed.get("thinking_on_by_default"))
    if listed.get("default_reasoning_effort") == "none":
        return False
    return bool(listed.get("supports_reasoning", _NAMED_FOR_THINKING.search(model)))
