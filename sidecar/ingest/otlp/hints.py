"""Tells whoever runs an instrumentation that records no messages how to switch them on."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_MAX_KNOWN = 1000
_OPENTELEMETRY = (
    "set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only and "
    "OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental, or send its log events here too"
)
# By the start of the instrumentation scope's name, in this order.
_SWITCHES = {
    "pydantic-ai": "set include_content=True in its InstrumentationSettings",
    "strands": "remove gen_ai_unredacted_attributes from OTEL_SEMCONV_STABILITY_OPT_IN",
    "langfuse": "give each generation its input and output, and leave capture_input and capture_output on",
    "openinference": "unset the OPENINFERENCE_HIDE_* variables, and hide nothing in its TraceConfig",
    "@arizeai": "unset the OPENINFERENCE_HIDE_* variables, and hide nothing in its traceConfig",
    "opentelemetry.instrumentation.openai_v2": _OPENTELEMETRY,
    "opentelemetry.instrumentation.genai": _OPENTELEMETRY,
    "opentelemetry.instrumentation.openai.": "set TRACELOOP_TRACE_CONTENT=true",
    "opentelemetry.instrumentation.langchain": "set TRACELOOP_TRACE_CONTENT=true",
    "@traceloop": "set TRACELOOP_TRACE_CONTENT=true",
}
_VERCEL = "leave recordInputs and recordOutputs on in the call's telemetry settings"


class Instrumentation(NamedTuple):
    """One library's spans, in one service."""

    service: str
    scope: str

    @property
    def switch(self) -> str:
        if self.scope in ("ai", "gen_ai"):
            return _VERCEL
        return next((how for start, how in _SWITCHES.items() if self.scope.startswith(start)), _OPENTELEMETRY)


class Hints:
    """Speaks once of each instrumentation, and never of one that has recorded a reply."""

    def __init__(self) -> None:
        self._settled: set[Instrumentation] = set()

    def saw(self, captured: Mapping[Instrumentation, bool]) -> list[Instrumentation]:
        """Returns those to ask `due` about, once their log events have had time to come."""
        if len(self._settled) >= _MAX_KNOWN:
            return []
        self._settled.update(source for source, has_replies in captured.items() if has_replies)
        return [source for source in captured if source not in self._settled]

    def due(self, silent: Iterable[Instrumentation]) -> Iterator[str]:
        for source in silent:
            if source not in self._settled:
                self._settled.add(source)
                yield (
                    f"Spans hold no messages, so there is nothing to verify. They come from {source.scope[:80]!r} "
                    f"in the service {source.service[:80]!r}. There, {source.switch}."
                )
