"""A trace's answers become events, with what its retrievers and tools found."""

from collections import Counter, OrderedDict
from itertools import repeat
from typing import NamedTuple

from sidecar.events.dialects import as_text
from sidecar.events.output import MAX_SOURCES, AgentOutput
from sidecar.events.output_tools import describes_output_tool
from sidecar.ingest.otlp import conventions, genai, replies
from sidecar.ingest.otlp.answers import Answer as Answer
from sidecar.ingest.otlp.answers import answers_in, event_of, fingerprints, last_exchange
from sidecar.ingest.otlp.content import Content
from sidecar.ingest.otlp.conventions import Reading
from sidecar.ingest.otlp.hints import Instrumentation
from sidecar.ingest.otlp.trace import OVERHEAD, Lookup, Node, Trace, fingerprint
from sidecar.ingest.otlp.wire import Span
from sidecar.telemetry import names
from sidecar.telemetry.traceparent import TraceParent

# Why a span gives no event. These are metric labels.
OWN, OTHER, NO_CONTENT, FAILED, NO_TEXT, REPEATED = (
    "own_span", "other_span", "no_content", "failed_call", "documents_without_text", "repeated_answer",
)  # fmt: skip

_MAX_IDS = 100_000
_MAX_TRACE_CHARS = 8_000_000


class Taken(NamedTuple):
    """What a batch of spans gave. `captured` says of each instrumentation whether it recorded any reply."""

    answers: list[Answer]
    passed_over: Counter[str]
    captured: dict[Instrumentation, bool]


class Traces:
    """Remembers recent traces, in at most `max_bytes`. Taking a span twice changes nothing."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._size = 0
        self._traces: OrderedDict[str, Trace] = OrderedDict()
        self._forgotten: OrderedDict[str, None] = OrderedDict()
        self._own: OrderedDict[str, None] = OrderedDict()

    def take(self, spans: list[Span]) -> Taken:
        taken, others = Taken([], Counter(), {}), []
        for span in spans:
            if names.SCOPE in (span.scope, span.resource.get("service.name")):
                # Retry requests and verdicts carry the verdict's span on, so its children may be an agent's.
                if not span.name.startswith("verify "):
                    _note(self._own, span.span_id)
                taken.passed_over[OWN] += 1
                continue
            reading = conventions.read(self._with_earlier_events(span) if span.logged else span)
            if reading.content is None and span.logged:
                continue
            if reading.content is None:
                others.append((span, reading))
                taken.passed_over[OTHER] += 1
            elif reason := self._take(span, reading, reading.content, taken):
                taken.passed_over[reason] += 1
        # Most spans of other kinds belong to traces that have nothing to verify.
        for span, reading in others:
            if span.trace_id in self._traces:
                self._keep_node(span, reading, set())
        self._make_room()
        return taken

    def passes_over(self, answer: Answer) -> str | None:
        """Why an answer needs no verdict, which only the spans that came after it can show."""
        span, trace = answer.span, self._traces.get(answer.span.trace_id) or Trace()
        node, said = trace.nodes.get(span.span_id, Node(span.parent_id)), fingerprints(answer.reply)
        if node.parent_id in self._own or span.span_id in self._own:
            return OWN  # someone else's instrumentation, around our call to a judge
        if span.logged:
            repeats = said <= node.said
        elif answer.content.kind == "agent":
            repeats = said <= trace.said
        else:
            repeats = all((span.span_id, each) in trace.said_under for each in said)
        return REPEATED if said and repeats else None

    def event(self, answer: Answer) -> tuple[AgentOutput, TraceParent | None]:
        """The event, with what is known of its trace by now, and the span that its verdict belongs under."""
        span, trace = answer.span, self._traces.get(answer.span.trace_id) or Trace()
        event = event_of(answer, trace, len(trace.dropped) + (span.trace_id in self._forgotten))
        return event, TraceParent(span.trace_id, span.span_id) if span.trace_id and span.span_id else None

    def _take(self, span: Span, reading: Reading, content: Content, taken: Taken) -> str | None:
        """Returns why the span gives nothing, if it does not."""
        if content.kind in ("tool", "retrieval"):
            self._keep_node(span, reading, set())
            if describes_output_tool(reading.attributes.get("gen_ai.tool.description", "tool.description")):
                self._trace(span.trace_id).output_tools.add(conventions.name(content.name) or "")
                return None
            return self._keep_lookups(span, content, reading.flaw)
        found = [] if content.kind == "chain" else answers_in(span, reading, content)
        said: set[int] = set()
        for answer in found:
            said |= fingerprints(answer.reply)
        # A graph's own span has all that its nodes returned, so their states need not be read.
        if content.kind != "model" and content.result and "langgraph_node" not in reading.metadata:
            said.update(fingerprint(text) for text in replies.delivered(content.result) if text)
        self._keep_node(span, reading, said)
        taken.answers.extend(found)
        if found:
            self._keep_answers(span, content, found, said)
        elif content.kind != "model":
            return OTHER
        elif span.failed:
            return FAILED
        elif span.logged:
            return None
        source = Instrumentation(as_text(span.resource.get("service.name")), span.scope)
        taken.captured[source] = bool(found) or taken.captured.get(source, False)
        return None if found else NO_CONTENT

    def _trace(self, trace_id: str) -> Trace:
        """Spans without a trace id share nothing."""
        if not trace_id:
            return Trace()
        if trace_id not in self._traces:
            self._traces[trace_id] = Trace()
            self._size += OVERHEAD
        self._traces.move_to_end(trace_id)
        return self._traces[trace_id]

    def _grow(self, span: Span, size: int) -> None:
        if trace := self._traces.get(span.trace_id):
            trace.size += size
            self._size += size

    def _with_earlier_events(self, span: Span) -> Span:
        """A call's messages are logged when it begins, so they may be in an earlier record than its reply."""
        if not span.span_id:
            return span
        kept = self._trace(span.trace_id).logged.setdefault(span.span_id, {})
        others = []
        for event in span.events:
            if event.name == genai.CHOICE or not genai.is_message(event):
                others.append(event)
            elif (key := (event.time, hash(text := as_text(event)))) not in kept:
                kept[key] = event
                self._grow(span, len(text) + OVERHEAD)
        earlier = sorted(kept.values(), key=lambda event: event.time) if others else ()
        return span._replace(events=(*earlier, *others))

    def _keep_node(self, span: Span, reading: Reading, said: set[int]) -> None:
        trace, content = self._trace(span.trace_id), reading.content
        if span.logged:
            return
        trace.ended = trace.ended or not span.parent_id
        if not span.span_id or span.span_id in trace.nodes:
            return
        tools = content.tools if content and content.kind == "agent" else None
        trace.nodes[span.span_id] = node = Node(
            span.parent_id,
            content.kind if content else None,
            reading.agent,
            reading.conversation,
            reading.model,
            tools,
            frozenset(said),
        )
        trace.conversation = trace.conversation or node.conversation
        self._grow(span, OVERHEAD + 100 * len(said) + (len(as_text(tools)) if tools else 0))

    def _keep_answers(self, span: Span, content: Content, answers: list[Answer], said: set[int]) -> None:
        trace = self._trace(span.trace_id)
        if content.kind == "agent":
            return
        known = len(trace.said_under)
        trace.last_answer = max(trace.last_answer, span.end)
        trace.said |= said
        trace.said_under.update(zip(repeat(span.parent_id), said))
        for answer in answers:
            for call in answer.reply.calls:
                trace.has_steps = True
                # An agent's span may give a typed answer as text.
                trace.said.update([fingerprint(call.arguments)] if call.arguments else ())
        question, answered = last_exchange(content.inputs)
        trace.answered.update([fingerprint(answered)] if answered else ())
        asked = fingerprint(question)
        trace.asked[asked] = max(trace.asked.get(asked, 0), span.end)
        self._grow(span, OVERHEAD * (len(trace.said_under) - known))

    def _keep_lookups(self, span: Span, content: Content, flaw: str | None) -> str | None:
        trace, name = self._trace(span.trace_id), conventions.name
        flaw = flaw and f"a {content.kind} span of its trace is not whole: {flaw}"
        if content.kind == "tool":
            text, failed = replies.tool_result(content.result)
            if failed := failed or span.failed:
                text = text or span.error.partition("Traceback")[0]
            call = name(content.name), content.arguments, failed
            found = [Lookup(span.end, span.span_id, False, name(content.call_id), text, flaw, *call)]
        else:
            trace.queries.update([fingerprint(content.arguments)] if content.arguments else ())
            found = [
                Lookup(span.end, span.span_id, True, name(id) or f"{span.span_id}-{number}", text, flaw)
                for number, (id, text) in enumerate(content.documents or (), 1)
                if text.strip()
            ]
            if not found and not (content.documents == [] or span.failed or flaw):
                return NO_TEXT
            found = found or [Lookup(span.end, span.span_id, True, None, "", flaw)]
        for index, lookup in enumerate(found):
            if (key := (span.span_id, index)) in trace.lookups or key in trace.dropped:
                continue
            size = lookup.text.__sizeof__() + len(as_text(lookup.arguments)) + OVERHEAD
            if len(trace.lookups) == MAX_SOURCES or trace.size + size > _MAX_TRACE_CHARS:
                trace.dropped.add(key)
                size = 100
            else:
                trace.lookups[key] = lookup
            self._grow(span, size)
        return None

    def _make_room(self) -> None:
        while self._size > self._max_bytes:
            trace_id, trace = self._traces.popitem(last=False)
            self._size -= trace.size
            if trace.lookups or trace.logged or trace.dropped:
                _note(self._forgotten, trace_id)


def _note(ids: OrderedDict[str, None], id: str) -> None:
    if id:
        ids[id] = None
    if len(ids) > _MAX_IDS:
        ids.popitem(last=False)
