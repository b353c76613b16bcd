"""The span and the metrics of one judge call. Only these spans have `gen_ai.usage.*`: back ends add it up."""

import time
from typing import Any

from opentelemetry.trace import SpanKind, StatusCode
from prometheus_client import Counter, Gauge, Histogram

from sidecar.events import AgentOutput, Usage
from sidecar.telemetry import metrics, names, spans

_SPENDER = ["judge", "stage", "agent", "tenant"]
_PROVIDERS = {
    "gemini": "gcp.gemini",
    "vertex_ai": "gcp.vertex_ai",
    "bedrock": "aws.bedrock",
    "azure": "azure.ai.openai",
}

CALLS = Counter(
    "sidecar_judge_calls",
    "Tries at a judge, by how they ended.",
    ["judge", "result"],
    registry=metrics.REGISTRY,
)
TOKENS = Counter("sidecar_tokens", "Tokens charged.", [*_SPENDER, "direction"], registry=metrics.REGISTRY)
COST = Counter("sidecar_cost_usd", "US dollars charged, where priced.", _SPENDER, registry=metrics.REGISTRY)
SECONDS = Histogram(
    "sidecar_judge_seconds",
    "The time that answered calls took.",
    ["judge"],
    buckets=(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60),
    registry=metrics.REGISTRY,
)
CACHE_HITS = Counter(
    "sidecar_judge_cache_hits", "Calls saved by the cache.", ["judge"], registry=metrics.REGISTRY
)
UP = Gauge(
    "sidecar_judge_up", "0 while a judge is down or rate-limiting.", ["judge"], registry=metrics.REGISTRY
)


class CallRecord:
    """Begins a `chat {model}` span under the current one. End it with `answered` or `failed`."""

    def __init__(self, judge: str, provider: str, model: str, stage: str, event: AgentOutput) -> None:
        self._judge, self._stage, self._event = judge, stage, event
        self._began = time.perf_counter()
        self._span = None
        if spans.enabled():
            attributes = spans.owner(event) | {
                names.SPAN_KIND: "LLM",
                names.STAGE: stage,
                "sidecar.judge": judge,
                "gen_ai.operation.name": "chat",
                "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
                "gen_ai.request.model": model,
                "llm.provider": provider,
                "llm.model_name": model,
            }
            self._span = spans.tracer.start_span(f"chat {model}", kind=SpanKind.CLIENT, attributes=attributes)

    def answered(self, usage: Usage, model: str | None, cached_tokens: int, estimated: bool) -> None:
        SECONDS.labels(self._judge).observe(time.perf_counter() - self._began)
        if self._span and model:
            self._span.set_attribute("gen_ai.response.model", model[:200])
        if self._span and cached_tokens:
            self._span.set_attribute("gen_ai.usage.cache_read.input_tokens", cached_tokens)
            self._span.set_attribute("llm.token_count.prompt_details.cache_read", cached_tokens)
        self._end("answered", usage, estimated)

    def failed(self, kind: str, usage: Usage) -> None:
        if self._span:
            self._span.set_attribute("error.type", kind)
            self._span.set_status(StatusCode.ERROR)
        self._end(kind, usage, estimated=True)

    def _end(self, result: str, usage: Usage, estimated: bool) -> None:
        CALLS.labels(self._judge, result).inc()
        if usage.calls:
            spender = self._judge, self._stage, *metrics.owner(self._event.agent, self._event.tenant)
            TOKENS.labels(*spender, "input").inc(usage.input_tokens)
            TOKENS.labels(*spender, "output").inc(usage.output_tokens)
            if usage.cost_usd is not None:
                COST.labels(*spender).inc(usage.cost_usd)
        if self._span:
            if usage.calls:
                self._span.set_attributes(_charge(usage, estimated))
            self._span.end()


def _charge(usage: Usage, estimated: bool) -> dict[str, Any]:
    attributes: dict[str, Any] = {
        "gen_ai.usage.input_tokens": usage.input_tokens,
        "gen_ai.usage.output_tokens": usage.output_tokens,
        "llm.token_count.prompt": usage.input_tokens,
        "llm.token_count.completion": usage.output_tokens,
        "llm.token_count.total": usage.input_tokens + usage.output_tokens,
    }
    if usage.cost_usd is not None:
        attributes["llm.cost.total"] = usage.cost_usd
    if estimated:
        attributes["sidecar.usage.estimated"] = True
    return attributes
