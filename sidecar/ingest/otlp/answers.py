"""The replies in a span, and the event that each becomes once its trace is known."""

from dataclasses import replace
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, NamedTuple

from sidecar.errors import InputError
from sidecar.events.dialects import Said, as_text
from sidecar.events.output import AgentOutput
from sidecar.events.output_tools import is_output_tool
from sidecar.events.reading import DROPPED
from sidecar.events.turns import TURN_KIND
from sidecar.events.wire import MAX_NAME
from sidecar.ingest.otlp import conventions
from sidecar.ingest.otlp.attributes import loose
from sidecar.ingest.otlp.content import Content
from sidecar.ingest.otlp.conventions import Reading
from sidecar.ingest.otlp.trace import Lookup, Trace, fingerprint
from sidecar.ingest.otlp.turn import Turn, is_question
from sidecar.ingest.otlp.wire import Span
from sidecar.ingest.values import first, to_event

_ROUTING = ("id", "agent", "model", "tenant", "conversation", "time")
_IN_ORDER = attrgetter("end", "span_id")
_OF_THE_INPUT = ("llm.input_messages", "input.value", "gen_ai.input.messages", "content")


class Answer(NamedTuple):
    """One reply of a model or an agent, before the rest of its trace is known. `fields` are the span's own."""

    span: Span
    content: Content
    reply: Said
    fields: dict[str, Any]


def answers_in(span: Span, reading: Reading, content: Content) -> list[Answer]:
    """One for each choice that says something."""
    outputs = conventions.spoken(span, reading)
    if not (outputs or reading.flaw):
        return []
    metadata = {
        "span": span.name,
        **reading.metadata,
        "service": span.resource.get("service.name"),
        "environment": first(span.resource, "deployment.environment.name", "deployment.environment"),
    }
    hidden = len([name for name in reading.attributes.hidden if name.startswith(_OF_THE_INPUT)])
    if hidden or conventions.inputs_hidden(content):
        metadata[DROPPED] = hidden or len(content.inputs)
    shared = {
        "agent": reading.agent,
        "model": reading.model,
        "tenant": conventions.tenant(span, reading),
        "conversation": reading.conversation,
        "time": datetime.fromtimestamp(span.end / 1e9, UTC) if span.end else None,
        "metadata": {name: value for name, value in metadata.items() if value is not None},
        "tools": content.tools,
        "incomplete": reading.flaw,
    }
    answers, bare = [], span._replace(attributes={}, events=())
    for index, said in enumerate(outputs or [Said()]):
        id = f"{span.trace_id}-{span.span_id}" + (f"-{index + 1}" if index else "") if span.span_id else None
        answers.append(Answer(bare, content, said, {**shared, "id": id}))
    return answers


def fingerprints(reply: Said) -> set[int]:
    """Of its text, and of each of its calls."""
    found = {fingerprint(reply.text)} if reply.text.strip() else set()
    for call in reply.calls:
        found.add(hash((call.name, fingerprint(call.arguments))))
    return found


def last_exchange(history: list[Said]) -> tuple[str, str]:
    """What the user said last, and the reply that it followed."""
    question = ""
    for said in reversed(history):
        if is_question(said):
            question = question or said.text
        elif question and said.role == "assistant":
            return question, said.text
    return question, ""


def event_of(answer: Answer, trace: Trace, dropped: int) -> AgentOutput:
    """`dropped` counts the evidence of its trace that there was no room for."""
    fields = _inherited(answer, trace)
    if dropped:
        fields["metadata"][DROPPED] = dropped
    try:
        return _event(answer, trace, fields)
    except InputError as error:
        # The record's other spans must go on, so this one is `unverified` and not a dead letter.
        reason = fields["incomplete"] or f"the span cannot be read as an event ({error})"
        return to_event({**{name: fields[name] for name in _ROUTING}, "incomplete": reason[:MAX_NAME]})


def _inherited(answer: Answer, trace: Trace) -> dict[str, Any]:
    """What the span does not say of itself comes from the nearest span above it that does."""
    span, fields = answer.span, {**answer.fields, "metadata": dict(answer.fields["metadata"])}
    owner = None
    for node in trace.lineage(span.span_id).values():
        for name in ("agent", "conversation", "model"):
            fields[name] = fields[name] or getattr(node, name)
        owner = owner or (node if node.kind in ("agent", "tool") else None)
    fields["agent"] = fields["agent"] or conventions.name(span.resource.get("service.name"))
    fields["conversation"] = fields["conversation"] or trace.conversation or span.trace_id or None
    # A model that a tool calls is not offered the agent's tools.
    fields["tools"] = fields["tools"] or (owner and owner.tools)
    return fields


def _event(answer: Answer, trace: Trace, fields: dict[str, Any]) -> AgentOutput:
    span, history, reply = answer.span, answer.content.inputs, answer.reply
    if trace.output_tools:
        *history, reply = _with_typed_answers([*history, reply], trace.output_tools)
    kind = _kind(span, history, reply, trace, fields["tools"])
    above = {span.parent_id, *trace.lineage(span.span_id)}
    # A finished trace's last answer takes all that was retrieved, whatever two hosts' clocks say.
    last = trace.ended and span.end >= trace.last_answer and kind != "inner"
    runs: list[Lookup] = []
    retrievals: list[Lookup] = []
    for each in sorted(trace.lookups.values(), key=_IN_ORDER):
        if (each.end <= span.end or (last and each.retrieved)) and each.span_id not in above:
            (retrievals if each.retrieved else runs).append(each)
            fields["incomplete"] = fields["incomplete"] or each.flaw
    turn = Turn(history, reply, fields["tools"])
    if runs:
        turn.take(runs, kind == "final")
    fields |= turn.fields([each for each in retrievals if each.text], bool(retrievals), kind == "final")
    if fields["incomplete"] and not reply.text:
        fields["output"] = None
    elif reply.text != answer.reply.text:
        fields["output"] = loose(reply.text)
    fields["metadata"][TURN_KIND] = kind
    event = to_event(fields)
    if unknown := [kind for said in (*history, reply) for kind in said.unknown]:
        event.name_unknown(unknown)
    return event


def _with_typed_answers(messages: list[Said], names: set[str]) -> list[Said]:
    """A call of one of these tools becomes what the agent said, and the framework's reply to it goes."""
    ids = {call.id for said in messages for call in said.calls if call.name in names and call.id}
    return [
        replace(
            said,
            text="\n".join(
                filter(None, (said.text, *(as_text(c.arguments) for c in said.calls if c.id in ids)))
            ),
            calls=[call for call in said.calls if call.id not in ids],
            results=[result for result in said.results if result.id not in ids],
        )
        for said in messages
    ]


def _kind(span: Span, history: list[Said], reply: Said, trace: Trace, tools: Any) -> str:
    text = reply.text
    if reply.calls:
        offered = to_event({"output": "", "tools": tools}).tools
        typed = [call for call in reply.calls if is_output_tool(call.name, None, offered)]
        # A tool that the provider runs has its result in the reply already.
        if not typed and len(reply.results) < len(reply.calls):
            return "step"
        text = as_text(typed[-1].arguments) if typed else text
    inner = trace.is_inner(span.span_id, span.end, text, last_exchange(history)[0])
    return "inner" if inner else "final"
