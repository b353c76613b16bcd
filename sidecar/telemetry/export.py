"""The SDK's pipeline, with a queue sized for our rate, drops counted, and sampling by outcome."""

import os
import sys
from collections.abc import Sequence

from opentelemetry import trace
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import (
    BatchSpanProcessor,
    ConsoleSpanExporter,
    SpanExporter,
    SpanExportResult,
)
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

from sidecar.telemetry import names
from sidecar.telemetry.metrics import SPANS_DROPPED

_QUEUE = 16_384
_BATCH = 2048
_MAX_WANTED = 100_000


class _Counted(SpanExporter):
    def __init__(self, exporter: SpanExporter) -> None:
        self._exporter = exporter
        self.taken = 0

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        self.taken += len(spans)
        result = SpanExportResult.FAILURE
        try:
            return (result := self._exporter.export(spans))
        finally:
            if result is not SpanExportResult.SUCCESS:
                SPANS_DROPPED.labels("export_failed").inc(len(spans))

    def shutdown(self) -> None:
        self._exporter.shutdown()


class Processor(BatchSpanProcessor):
    """With `sample`, keeps that share of traces, every span that is more than a free pass, and their parents."""

    def __init__(self, exporter: SpanExporter, sample: float | None) -> None:
        self._counted = _Counted(exporter)
        self._room = int(os.environ.get("OTEL_BSP_MAX_QUEUE_SIZE") or _QUEUE)
        self._sample = sample
        self._given = 0
        self._wanted: dict[int, None] = {}
        batch = int(os.environ.get("OTEL_BSP_MAX_EXPORT_BATCH_SIZE") or min(_BATCH, self._room))
        delay = float(os.environ.get("OTEL_BSP_SCHEDULE_DELAY") or 1000)
        super().__init__(self._counted, self._room, delay, batch)

    def on_end(self, span: ReadableSpan) -> None:
        if not span.context or not span.context.trace_flags.sampled or not self._keeps(span):
            return
        if self._given - self._counted.taken >= self._room:
            SPANS_DROPPED.labels("queue_full").inc()
            return
        self._given += 1
        super().on_end(span)

    def _keeps(self, span: ReadableSpan) -> bool:
        if self._sample is None or span.context is None:
            return True
        attributes = span.attributes or {}
        has_kept_child = self._wanted.pop(span.context.span_id, True) is None
        plain = (
            attributes.get(names.OUTCOME) in ("pass", "skipped", "not_applicable")
            and names.CALLS not in attributes
        )
        if plain and not has_kept_child:
            return bool(span.context.trace_id % 2**56 < self._sample * 2**56)
        if span.parent and not span.parent.is_remote:
            # Children end first, so a parent knows by the time that it does.
            self._wanted[span.parent.span_id] = None
            if len(self._wanted) > _MAX_WANTED:
                del self._wanted[next(iter(self._wanted))]
        return True


def install(protocol: str, sample: float | None) -> TracerProvider:
    resource = Resource.create({"service.name": names.SCOPE}).merge(OTELResourceDetector().detect())
    # To keep every failure, a span must be recorded even when the agent's own trace was sampled out.
    sampler = ALWAYS_ON if sample is not None and "OTEL_TRACES_SAMPLER" not in os.environ else None
    provider = TracerProvider(sampler, resource, shutdown_on_exit=False)
    provider.add_span_processor(Processor(_exporter(protocol), sample))
    trace.set_tracer_provider(provider)
    return provider


def _exporter(protocol: str) -> SpanExporter:
    if protocol == "grpc":
        from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as grpc

        return grpc.OTLPSpanExporter()
    if protocol == "http/protobuf":
        from opentelemetry.exporter.otlp.proto.http import trace_exporter as http

        return http.OTLPSpanExporter()
    return ConsoleSpanExporter(out=sys.stderr)
