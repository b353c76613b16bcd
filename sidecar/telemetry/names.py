"""Span attribute names. The GenAI conventions are still changing, so they are all here."""

from functools import cache

VERDICT_SCOPE = "sidecar.scope"
OUTCOME = "sidecar.outcome"
ACTION = "sidecar.action"
CAUSE = "sidecar.cause"
FAILURE_KIND = "sidecar.failure_kind"
UNCHECKED = "sidecar.unchecked"
SCORE = "sidecar.score"
AGENT = "sidecar.agent"
TENANT = "sidecar.tenant"
STAGE = "sidecar.stage"
EVENT_ID = "sidecar.event.id"
VERDICT_ID = "sidecar.verdict.id"
CHAIN_VERSION = "sidecar.chain.version"
DECIDED_BY = "sidecar.decided_by"
CALLS = "sidecar.usage.calls"
INPUT_TOKENS = "sidecar.usage.input_tokens"
OUTPUT_TOKENS = "sidecar.usage.output_tokens"
COST = "sidecar.usage.cost_usd"

EVALUATION = "gen_ai.evaluation.result"
EVALUATION_NAME = "gen_ai.evaluation.name"
EVALUATION_SCORE = "gen_ai.evaluation.score.value"
EVALUATION_LABEL = "gen_ai.evaluation.score.label"

SPAN_KIND = "openinference.span.kind"

SCOPE = "verdict-sidecar"
"""The instrumentation scope of all our spans, by which they are known if they come back as input."""


@cache
def stage_outcome(stage: str) -> str:
    return f"sidecar.stage.{stage}.outcome"
