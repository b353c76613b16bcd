"""OTLP JSON, as the Collector's file exporter writes it: a batch of spans or log records a row."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from sidecar.ingest.formats.reader import Reader, Skipped, Turn
from sidecar.ingest.otlp.hints import Hints, Instrumentation
from sidecar.ingest.settings import IngestSettings

if TYPE_CHECKING:
    from sidecar.ingest.otlp.assembly import Answer


class Spans(Reader):
    """An answer's sources may be in any later row, so answers wait for the file's end while they fit in memory."""

    def __init__(self, settings: IngestSettings, on_skip: Callable[[Skipped], None]) -> None:
        # Protobuf is slow to load, and no other file needs it.
        from sidecar.ingest.otlp.assembly import Traces

        super().__init__(settings, on_skip)
        self._traces = Traces(settings.traces.max_bytes)
        self._waiting: deque[tuple[list[Answer], str, int, int]] = deque()
        self._bytes = 0
        self._hints = Hints()
        self._silent: set[Instrumentation] = set()

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        return "resourceSpans" in row or "resourceLogs" in row

    def take(self, row: dict[str, Any]) -> None:
        from sidecar.ingest.otlp.wire import read_spans

        batch = to_json(row)
        taken = self._traces.take(read_spans(batch, "otlp_json"))
        for reason in taken.passed_over.elements():
            self._pass_over(reason)
        self._silent.update(self._hints.saw(taken.captured))
        if taken.answers:
            self._waiting.append((taken.answers, self.place, self.position, len(batch)))
            self._bytes += len(batch)
        while self._bytes > self.settings.traces.max_bytes:
            self._release()

    def finish(self) -> None:
        while self._waiting:
            self._release()
        for hint in self._hints.due(sorted(self._silent)):
            self.skip(hint)

    def _release(self) -> None:
        answers, place, position, size = self._waiting.popleft()
        self._bytes -= size
        for number, answer in enumerate(answers, 1):
            if reason := self._traces.passes_over(answer):
                self._pass_over(reason)
                continue
            event, _ = self._traces.event(answer)
            event.id = event.id or f"row-{position}-{number}"
            self.turns.append(Turn(event, {}, place))

    def _pass_over(self, reason: str) -> None:
        self.skip(f"a span with nothing to verify ({reason})")
