"""The spans of verdicts and stages. They hold names and numbers, never agent or judge text."""

from collections.abc import Collection
from typing import Any

from opentelemetry import trace
from opentelemetry.trace import NonRecordingSpan, Span, SpanContext, TraceFlags

from sidecar.events import AgentOutput, StageResult, Usage, Verdict
from sidecar.telemetry import names
from sidecar.telemetry.muting import MUTED
from sidecar.telemetry.traceparent import TraceParent

tracer = trace.get_tracer(names.SCOPE)


def enabled() -> bool:
    """Whether anyone has installed a tracer provider. The public getter reads the environment at each call."""
    return trace._TRACER_PROVIDER is not None and not MUTED.get()


def owner(event: AgentOutput) -> dict[str, Any]:
    """The attributes that say whose event a span is about."""
    return (
        {names.AGENT: event.agent, names.TENANT: event.tenant} if event.tenant else {names.AGENT: event.agent}
    )


def start_verdict(chain: str, parent: TraceParent | None) -> Span:
    """Continues `parent`, or else the caller's current span."""
    context = None
    if parent:
        flags = TraceFlags(int(parent.flags, 16))
        remote = SpanContext(int(parent.trace_id, 16), int(parent.span_id, 16), True, flags)
        context = trace.set_span_in_context(NonRecordingSpan(remote))
    return tracer.start_span(f"verify {chain}", context)


def as_parent(span: Span) -> TraceParent | None:
    context = span.get_span_context()
    if not context.is_valid:
        return None
    trace_id, span_id = context.trace_id.to_bytes(16).hex(), context.span_id.to_bytes(8).hex()
    return TraceParent(trace_id, span_id, context.trace_flags.to_bytes().hex())


def end_verdict(span: Span, event: AgentOutput, verdict: Verdict, spanned: Collection[str]) -> None:
    """Stages that are not in `spanned` had no span of their own, and become attributes of this one."""
    if span.is_recording():
        attributes = owner(event) | _spend(verdict.usage)
        attributes[names.SPAN_KIND] = "EVALUATOR"
        attributes[names.OUTCOME] = verdict.outcome
        attributes[names.ACTION] = verdict.action
        attributes[names.EVENT_ID] = verdict.event_id
        attributes[names.VERDICT_ID] = verdict.id
        attributes[names.CHAIN_VERSION] = verdict.chain_version or ""
        if verdict.scope != "turn":
            attributes[names.VERDICT_SCOPE] = verdict.scope
        if verdict.decided_by:
            attributes[names.DECIDED_BY] = verdict.decided_by
        if verdict.cause:
            attributes[names.CAUSE] = verdict.cause
        if verdict.failure_kind:
            attributes[names.FAILURE_KIND] = verdict.failure_kind
        if verdict.unchecked:
            attributes[names.UNCHECKED] = verdict.unchecked
        for result in verdict.stages:
            if result.parent is None and result.stage not in spanned:
                attributes[names.stage_outcome(result.stage)] = result.outcome
        span.set_attributes(attributes)
        span.add_event(
            names.EVALUATION,
            {names.EVALUATION_NAME: verdict.chain or "", names.EVALUATION_LABEL: verdict.outcome},
        )
    span.end()


def start_stage(stage: str, event: AgentOutput) -> Span:
    attributes = owner(event) | {names.STAGE: stage, names.SPAN_KIND: "EVALUATOR"}
    return tracer.start_span(f"stage {stage}", attributes=attributes)


def end_stage(span: Span, result: StageResult) -> None:
    if span.is_recording():
        evaluation: dict[str, Any] = {
            names.EVALUATION_NAME: result.stage,
            names.EVALUATION_LABEL: result.outcome,
        }
        span.set_attributes(_spend(result.usage) | {names.OUTCOME: result.outcome})
        if result.score is not None:
            span.set_attribute(names.SCORE, result.score)
            evaluation[names.EVALUATION_SCORE] = result.score
        if result.outcome == "error":
            span.set_status(trace.StatusCode.ERROR)
        span.add_event(names.EVALUATION, evaluation)
    span.end()


def _spend(usage: Usage) -> dict[str, Any]:
    spend: dict[str, Any] = {names.INPUT_TOKENS: usage.input_tokens, names.OUTPUT_TOKENS: usage.output_tokens}
    if usage.cost_usd is not None:
        spend[names.COST] = usage.cost_usd
    if usage.calls:
        spend[names.CALLS] = usage.calls
    return spend
