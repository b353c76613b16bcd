"""Checks that a span reaches the collector, through the exporter that the service would use."""

from opentelemetry import trace

from sidecar.doctor.check import Check
from sidecar.errors import ConfigError
from sidecar.telemetry import metrics, names, tracing


def examine() -> Check:
    """Installs the process's tracer provider, so it works once."""
    try:
        with tracing.exporting(sample=1.0):
            if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
                return Check("ok", "collector", "Tracing is off. OTEL_EXPORTER_OTLP_ENDPOINT turns it on.")
            with trace.get_tracer(names.SCOPE).start_as_current_span("sidecar doctor") as span:
                if not span.is_recording():
                    return Check(
                        "warning", "collector", "Not tried: OTEL_TRACES_SAMPLER dropped the test span."
                    )
            # Shutting down would interrupt the exporter before it had failed.
            trace.get_tracer_provider().force_flush()  # type: ignore[attr-defined]
    except ConfigError as error:
        return Check("problem", "collector", str(error))
    if metrics.REGISTRY.get_sample_value("sidecar_spans_dropped_total", {"reason": "export_failed"}):
        return Check(
            "problem",
            "collector",
            "A span was not taken. Check OTEL_EXPORTER_OTLP_ENDPOINT, _PROTOCOL (grpc is usually on port 4317, "
            "http/protobuf on 4318) and _HEADERS.",
        )
    return Check("ok", "collector", f"It took a span, in trace {span.get_span_context().trace_id:032x}.")
