"""A trace's answers become events, with its retrieval and tool spans as their sources."""

from collections import Counter, OrderedDict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sidecar.errors import InputError
from sidecar.events.output import MAX_SOURCES, AgentOutput
from sidecar.events.reading import as_text
from sidecar.events.wire import MAX_NAME
from sidecar.ingest.otlp import genai, openinference
from sidecar.ingest.otlp.attributes import Attributes
from sidecar.ingest.otlp.content import Content
from sidecar.ingest.otlp.wire import Span
from sidecar.ingest.values import as_object, first, to_event
from sidecar.telemetry import names
from sidecar.telemetry.traceparent import TraceParent

# Why a span gives no event. These are metric labels.
OWN, OTHER, NO_CONTENT, FAILED, NO_TEXT, REPEATED = (
    "own_span", "other_span", "no_content", "failed_call", "documents_without_text", "repeated_answer",
)  # fmt: skip

_MAX_IDS = 100_000
_MAX_TRACE_CHARS = 8_000_000
_OVERHEAD = 400


class Answer(NamedTuple):
    """One reply of a model or an agent, before its sources are known."""

    span: Span
    fields: dict[str, Any]
    of_agent: bool


class _Source(NamedTuple):
    end: int
    span_id: str
    id: str
    text: str
    retrieved: bool
    flaw: str | None


@dataclass
class _Trace:
    sources: dict[tuple[str, int], _Source] = field(default_factory=dict)
    said: set[int] = field(default_factory=set)
    last_answer: int = 0
    size: int = _OVERHEAD
    ended: bool = False


class Taken(NamedTuple):
    answers: list[Answer]
    passed_over: Counter[str]


class Traces:
    """Remembers what recent traces retrieved, in at most `max_bytes`. Taking a span twice changes nothing."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._size = 0
        self._traces: OrderedDict[str, _Trace] = OrderedDict()
        self._forgotten: OrderedDict[str, None] = OrderedDict()
        self._own: OrderedDict[str, None] = OrderedDict()

    def take(self, spans: list[Span]) -> Taken:
        answers: list[Answer] = []
        passed: Counter[str] = Counter()
        for span in spans:
            if names.SCOPE in (span.scope, span.resource.get("service.name")):
                # Retry requests and verdicts carry the verdict's span on, so its children may be an agent's.
                if not span.name.startswith("verify "):
                    _note(self._own, span.span_id)
                passed[OWN] += 1
                continue
            attributes = Attributes(span.attributes)
            content = _content(attributes)
            if content is None:
                passed[OTHER] += 1
                continue
            flaw = _flaw(span, attributes)
            if content.kind in ("tool", "retrieval"):
                if not self._keep_sources(span, content, flaw):
                    passed[NO_TEXT if content.kind == "retrieval" else NO_CONTENT] += 1
            elif found := _answers(span, attributes, content, flaw):
                answers += found
                self._keep_answers(span, found)
            else:
                passed[FAILED if span.failed else NO_CONTENT] += 1
        for span in spans:
            if not span.parent_id and span.trace_id in self._traces:
                self._traces[span.trace_id].ended = True
        self._make_room()
        return Taken(answers, passed)

    def passes_over(self, answer: Answer) -> str | None:
        """Why an answer needs no verdict, which only the spans that came after it can show."""
        if answer.span.parent_id in self._own:
            return OWN  # someone else's instrumentation, around our call to a judge
        trace = self._traces.get(answer.span.trace_id)
        if answer.of_agent and trace and (said := _said(answer)) and said <= trace.said:
            return REPEATED
        return None

    def event(self, answer: Answer) -> tuple[AgentOutput, TraceParent | None]:
        """The event, with the sources known by now, and the span that its verdict belongs under."""
        span, fields = answer.span, dict(answer.fields)
        sources = self._sources(answer)
        fields["sources"] = [*fields["sources"], *({"id": s.id, "text": s.text} for s in sources if s.text)]
        flaws = [fields["incomplete"], *(source.flaw for source in sources)]
        if span.trace_id in self._forgotten:
            flaws.append("its trace has more sources than there was room to hold")
        fields["incomplete"] = next(filter(None, flaws), None)
        try:
            event = to_event(fields)
        except InputError as error:
            # The record's other spans must go on, so this one is `unverified` and not a dead letter.
            routing = {
                name: fields[name] for name in ("id", "agent", "model", "tenant", "conversation", "time")
            }
            reason = fields["incomplete"] or f"the span cannot be read as an event ({error})"
            event = to_event({**routing, "incomplete": reason[:MAX_NAME]})
        return event, TraceParent(span.trace_id, span.span_id) if span.trace_id and span.span_id else None

    def _sources(self, answer: Answer) -> list[_Source]:
        span, trace = answer.span, self._traces.get(answer.span.trace_id)
        if trace is None:
            return []
        # A finished trace's last answer takes all that was retrieved, whatever two hosts' clocks say.
        final = trace.ended and span.end >= trace.last_answer
        # A tool that wraps the model would otherwise make the answer its own evidence.
        known = {answer.fields["output"]}
        known.update(said["content"] for said in answer.fields["input"] or () if said["role"] == "tool")
        found = []
        for source in sorted(trace.sources.values(), key=lambda source: (source.end, source.span_id)):
            in_time = source.end <= span.end or (final and source.retrieved)
            is_new = source.text not in known or (source.retrieved and source.text == answer.fields["output"])
            if in_time and source.span_id != span.parent_id and (is_new or (source.flaw and not source.text)):
                known.add(source.text)
                found.append(source)
        return found

    def _trace(self, trace_id: str) -> _Trace:
        if trace_id not in self._traces:
            self._traces[trace_id] = _Trace()
            self._size += _OVERHEAD
        self._traces.move_to_end(trace_id)
        return self._traces[trace_id]

    def _grow(self, trace: _Trace, size: int) -> None:
        trace.size += size
        self._size += size

    def _keep_answers(self, span: Span, answers: list[Answer]) -> None:
        if span.trace_id:
            trace = self._trace(span.trace_id)
            trace.last_answer = max(trace.last_answer, span.end)
            known = len(trace.said)
            trace.said.update(*(_said(answer) for answer in answers if not answer.of_agent))
            self._grow(trace, 100 * (len(trace.said) - known))

    def _keep_sources(self, span: Span, content: Content, flaw: str | None) -> bool:
        evidence = [(id, text) for id, text in content.evidence if text.strip()]
        if not span.trace_id or not (evidence or flaw):
            return False
        trace = self._trace(span.trace_id)
        flaw = flaw and f"a {content.kind} span of its trace is not whole: {flaw}"
        for index, (id, text) in enumerate(evidence or [(None, "")]):
            if (span.span_id, index) in trace.sources:
                continue
            if len(trace.sources) == MAX_SOURCES or trace.size + len(text) > _MAX_TRACE_CHARS:
                _note(self._forgotten, span.trace_id)
                break
            name = _name(id) or f"{span.span_id}-{index + 1}"
            source = _Source(span.end, span.span_id, name, text, content.kind == "retrieval", flaw)
            trace.sources[span.span_id, index] = source
            self._grow(trace, text.__sizeof__() + _OVERHEAD)
        return True

    def _make_room(self) -> None:
        while self._size > self._max_bytes:
            trace_id, trace = self._traces.popitem(last=False)
            self._size -= trace.size
            if trace.sources:
                _note(self._forgotten, trace_id)


def _note(ids: OrderedDict[str, None], id: str) -> None:
    if id:
        ids[id] = None
    if len(ids) > _MAX_IDS:
        ids.popitem(last=False)


def _said(answer: Answer) -> set[int]:
    """A hash of its text, and of each of its calls."""
    calls = (as_text(made.get("function", made)) for made in answer.fields["tool_calls"] or ())
    return {hash(part) for part in ((answer.fields["output"] or "").strip(), *calls) if part}


def _content(attributes: Attributes) -> Content | None:
    """Some SDKs write both conventions, with the content in only one."""
    first_read = genai.read(attributes)
    if first_read and (first_read.outputs or any(text for _, text in first_read.evidence)):
        return first_read
    return openinference.read(attributes) or first_read


def _flaw(span: Span, attributes: Attributes) -> str | None:
    if span.dropped_attributes:
        return "the span has dropped attributes (raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT)"
    if attributes.cut:
        return f"{attributes.cut} is cut off or is not JSON (raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT)"
    return None


def _name(value: Any) -> str | None:
    return as_text(value)[:MAX_NAME] or None


def _answers(span: Span, attributes: Attributes, content: Content, flaw: str | None) -> list[Answer]:
    """One for each choice that says something."""
    outputs = [said for said in content.outputs if said["content"] or "tool_calls" in said]
    if not (outputs or flaw):
        return []
    metadata = {"span": span.name, **as_object(attributes.structured("metadata"))}
    metadata["service"] = span.resource.get("service.name")
    metadata["environment"] = first(span.resource, "deployment.environment.name", "deployment.environment")
    tenant = attributes.get(names.TENANT, "tenant.id") or first(span.resource, names.TENANT, "tenant.id")
    shared = {
        "agent": _name(attributes.get(names.AGENT, "gen_ai.agent.name", "agent.name") or metadata["service"]),
        "model": _name(attributes.get("gen_ai.response.model", "gen_ai.request.model", "llm.model_name")),
        "tenant": _name(tenant or metadata.get("tenant")),
        "conversation": _name(attributes.get("gen_ai.conversation.id", "session.id") or span.trace_id),
        "time": datetime.fromtimestamp(span.end / 1e9, UTC) if span.end else None,
        "metadata": {name: value for name, value in metadata.items() if value is not None},
        "input": content.inputs or None,
        "tools": content.tools,
        "sources": [{"id": _name(id), "text": text} for id, text in content.evidence if text.strip()],
        "incomplete": flaw,
    }
    answers, bare = [], span._replace(attributes={})
    for index, said in enumerate(outputs or [{"content": None}]):
        id = f"{span.trace_id}-{span.span_id}" + (f"-{index + 1}" if index else "") if span.span_id else None
        fields = {**shared, "id": id, "output": said["content"], "tool_calls": said.get("tool_calls")}
        answers.append(Answer(bare, fields, content.kind == "agent"))
    return answers
