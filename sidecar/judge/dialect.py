"""Which optional parameters a provider takes, for one model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sidecar.judge.protocol import Call
from sidecar.judge.settings import JudgeSettings
from sidecar.judge.shapes import is_closed

# litellm passes `logprobs` to many more, whose APIs refuse or ignore it.
_WITH_LOGPROBS = {"openai", "azure", "deepseek", "hosted_vllm", "llamafile", "fireworks_ai", "together_ai"}
_JSON_OBJECT_ONLY = {"deepseek", "moonshot"}
# These list a model as reasoning when it can be asked to, and by default it does not.
_THINKS_WHEN_ASKED = "claude"
_WEAKER = {"json_schema": "json_object", "json_object": "text"}


@dataclass(frozen=True, slots=True)
class Dialect:
    response_format: str
    negotiable: bool
    temperature: bool
    logprobs: bool
    thinks: bool
    limit_name: str = "max_tokens"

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
        thinks = _thinks(settings.params, model, listed)
        logprobs = provider in _WITH_LOGPROBS and "logprobs" in supported and not thinks
        form: str = settings.response_format
        if form == "auto":
            form = "json_object" if provider in _JSON_OBJECT_ONLY else "json_schema"
            # An unlisted model may take a schema, and Ollama enforces one on any model.
            able = not listed or listed.get("supports_response_schema") or provider == "ollama_chat"
            if not (able and "response_format" in supported):
                form = "text"
        return cls(
            response_format=form,
            negotiable=settings.response_format == "auto",
            temperature="temperature" in supported
            and not thinks
            and listed.get("supports_sampling_params", True),
            logprobs=logprobs if settings.logprobs is None else settings.logprobs,
            thinks=thinks,
            limit_name="max_completion_tokens"
            if provider in ("openai", "azure") and thinks
            else "max_tokens",
        )

    def parameters(self, call: Call) -> dict[str, Any]:
        sent: dict[str, Any] = {self.limit_name: call.max_tokens}
        if self.temperature:
            sent["temperature"] = call.temperature
        if self.logprobs and call.top_logprobs:
            sent |= {"logprobs": True, "top_logprobs": min(call.top_logprobs, 20)}
        if call.schema and self.response_format == "json_object":
            sent["response_format"] = {"type": "json_object"}
        elif call.schema and self.response_format == "json_schema":
            schema = {key: value for key, value in call.schema.items() if key != "title"}
            sent["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": call.schema["title"], "schema": schema, "strict": is_closed(schema)},
            }
        return sent

    def without(self, complaint: str, sent: Collection[str]) -> "Dialect | None":
        """The dialect less the optional parameter that a server's refusal names, if it names one."""
        complaint = complaint.lower()
        if "max_tokens" in sent and "max_completion_tokens" in complaint:
            return replace(self, limit_name="max_completion_tokens")
        if "logprobs" in sent and "logprobs" in complaint:
            return replace(self, logprobs=False)
        if "temperature" in sent and "temperature" in complaint:
            return replace(self, temperature=False)
        about_format = any(word in complaint for word in ("response_format", "response format", "schema"))
        if "response_format" in sent and self.negotiable and about_format:
            return replace(self, response_format=_WEAKER[self.response_format])
        return None


def _thinks(params: Mapping[str, Any], model: str, listed: Mapping[str, Any]) -> bool:
    if isinstance(thinking := params.get("thinking"), dict):
        return thinking.get("type") != "disabled"
    if effort := params.get("reasoning_effort", listed.get("default_reasoning_effort")):
        return bool(effort != "none")
    if _THINKS_WHEN_ASKED in model:
        return bool(listed.get("thinking_always_on") or listed.get("thinking_on_by_default"))
    return bool(listed.get("supports_reasoning"))
