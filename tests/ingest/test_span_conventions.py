"""Small spans in the shapes that `python -m benchmarks.frameworks` shows real SDKs to write."""

from json import dumps

import pytest

from sidecar.events.reading import evidence_dropped, last_request
from sidecar.ingest.files import read
from sidecar.ingest.otlp.assembly import Traces
from sidecar.ingest.otlp.batches import by_trace, parse_batch
from sidecar.ingest.otlp.hints import Hints
from sidecar.ingest.otlp.wire import read_spans
from tests.support.otlp import ROOT, TRACE, batch, chat, event, events, events_in, logged, logs, said, span

FORMATS = ["otlp_proto", "otlp_json"]
QUESTION, RESULT, ANSWER = "How much?", "40 EUR", "40 euros."
SCHEMA = {"type": "object", "properties": {"item": {"type": "string"}}}
ARGUMENTS = {"item": "tea"}
CALL = {"id": "c", "type": "function", "function": {"name": "price", "arguments": dumps(ARGUMENTS)}}
OPENAI = [
    {"role": "user", "content": QUESTION},
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c", "content": RESULT},
]
VERCEL_CALL = {"type": "tool-call", "toolCallId": "c", "toolName": "price", "input": ARGUMENTS}
VERCEL_RESULT = {"type": "tool-result", "toolCallId": "c", "output": {"type": "text", "value": RESULT}}
CHAT, LLM = {"gen_ai.operation.name": "chat"}, {"openinference.span.kind": "LLM"}
JSON = {"input.mime_type": "application/json", "output.mime_type": "application/json"}
DETAILS = "gen_ai.client.inference.operation.details"
PARTS = [
    said("user", QUESTION),
    {
        "role": "assistant",
        "parts": [{"type": "tool_call", "id": "c", "name": "price", "arguments": ARGUMENTS}],
    },
    {"role": "user", "parts": [{"type": "tool_call_response", "id": "c", "response": [{"text": RESULT}]}]},
]
SHAPES = {
    "strands": span(1, CHAT, events=[
        event("gen_ai.user.message", content=dumps([{"text": QUESTION}])),
        event("gen_ai.assistant.message",
              content=dumps([{"toolUse": {"toolUseId": "c", "name": "price", "input": ARGUMENTS}}])),
        event("gen_ai.tool.message",
              content=dumps([{"toolResult": {"toolUseId": "c", "content": [{"text": RESULT}]}}])),
        event("gen_ai.choice", message=dumps([{"text": ANSWER}])),
    ]),
    "strands, latest conventions": span(1, CHAT, events=[
        event(DETAILS, **{"gen_ai.input.messages": dumps(PARTS)}),
        event(DETAILS, **{"gen_ai.output.messages": dumps([said("assistant", ANSWER)])}),
    ]),
    "langfuse": span(1, {
        "langfuse.observation.type": "generation", "langfuse.observation.input": dumps({"messages": OPENAI}),
        "langfuse.observation.output": dumps({"role": "assistant", "content": ANSWER}),
    }),
    "langfuse, streamed": span(1, {
        "langfuse.observation.type": "generation", "langfuse.observation.input": dumps(OPENAI),
        "langfuse.observation.output": ANSWER,
    }),
    "vercel": span(1, {
        "ai.operationId": "ai.streamText.doStream", "gen_ai.request.model": "m", "ai.response.text": ANSWER,
        "ai.prompt.messages": dumps([OPENAI[0], {"role": "assistant", "content": [VERCEL_CALL]},
                                     {"role": "tool", "content": [VERCEL_RESULT]}]),
    }),
    "agno": span(1, {
        **LLM, **JSON, "input.value": dumps({"messages": OPENAI}),
        "output.value": dumps({"messages": [{"role": "assistant", "content": ANSWER}]}),
    }),
    "a whole response": span(1, {
        **LLM, **JSON, "input.value": dumps({"messages": OPENAI}),
        "output.value": dumps({"choices": [{"message": {"role": "assistant", "content": ANSWER}}]}),
    }),
}  # fmt: skip


def assert_the_turn(found):
    (one,) = found
    assert (last_request(one), one.output, one.incomplete) == (QUESTION, ANSWER, None)
    assert [(call.name, call.arguments, call.result) for call in one.tool_calls] == [
        ("price", ARGUMENTS, RESULT)
    ]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("shape", SHAPES)
def test_each_instrumentation_gives_the_same_turn(shape, format):
    assert_the_turn(events(SHAPES[shape], format=format))


ASKED = [
    logged(1, "gen_ai.user.message", {"content": QUESTION}, 1),
    logged(1, "gen_ai.assistant.message", {"tool_calls": [CALL]}, 2),
    logged(1, "gen_ai.tool.message", {"id": "c", "content": RESULT}, 3),
    logged(1, "http.request", "GET /", 4),
]
CHOICE = logged(1, "gen_ai.choice", {"index": 0, "message": {"content": ANSWER}}, 5)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("span_at", [0, 2, 3])
def test_log_events_join_their_span_whichever_comes_first_and_however_often(span_at, format):
    records = [logs(*ASKED, format=format), logs(*ASKED, format=format), logs(CHOICE, format=format)]
    records.insert(span_at, batch(span(1, {**CHAT, "gen_ai.agent.name": "till"}), format=format))
    assert_the_turn(found := events_in(*records, format=format))
    assert (found[0].id, found[0].agent) == (f"{TRACE}-{1:016x}", "till")


def test_content_in_both_a_span_and_its_log_event_is_verified_once():
    both = {"gen_ai.input.messages": PARTS, "gen_ai.output.messages": [said("assistant", ANSWER)]}
    record = logs(logged(1, DETAILS, "", attributes=both))
    assert_the_turn(events_in(record))
    assert_the_turn(events_in(record, batch(span(1, both))))


def test_log_events_outside_any_span_give_an_event_for_each_call():
    bare = [{**record, "traceId": "", "spanId": ""} for record in (ASKED[0], CHOICE)]
    found = events_in(logs(*bare, *bare))
    assert [(len(each.input), each.output) for each in found] == [(1, ANSWER)] * 2


@pytest.mark.parametrize("given", FORMATS)
@pytest.mark.parametrize("wanted", FORMATS)
def test_a_request_of_logs_is_keyed_as_its_spans_are_and_keeps_only_genai_events(given, wanted):
    ((key, value),) = by_trace(parse_batch(logs(*ASKED, CHOICE, format=given), given), wanted, 10_000)
    assert (key.decode(), b"GET /" in value) == (TRACE, False)
    assert_the_turn(events_in(value, format=wanted))


@pytest.mark.parametrize(
    "offered",
    [
        {"llm.request.functions.0.name": "price", "llm.request.functions.0.parameters": dumps(SCHEMA)},
        {"llm.request.functions.0.name": "price", "llm.request.functions.0.input_schema": dumps(SCHEMA)},
        {
            "ai.operationId": "ai.generateText.doGenerate",
            "ai.response.toolCalls": dumps([VERCEL_CALL]),
            "ai.prompt.tools": [dumps({"type": "function", "name": "price", "inputSchema": SCHEMA})],
        },
    ],
)
def test_the_tools_on_offer_are_read(offered):
    (one,) = events(chat(1, "Hi.", offered))
    assert [(tool.name, tool.parameters) for tool in one.tools] == [("price", SCHEMA)]


@pytest.mark.parametrize("key", ["gen_ai.completion.0.content", "llm.output_messages.0.message.content"])
@pytest.mark.parametrize(
    "written", [[CALL], CALL, [{"type": "tool_use", "id": "c", "name": "price", "input": ARGUMENTS}]]
)
def test_calls_written_as_text_are_calls(key, written):
    (one,) = events(span(1, {key: dumps(written)}))
    assert (one.output, [(call.name, call.arguments) for call in one.tool_calls]) == (
        None,
        [("price", ARGUMENTS)],
    )


@pytest.mark.parametrize("answer", ['[{"name": "tea", "type": "drink"}]', '{"type": "function"}', "[1] Tea."])
def test_an_answer_in_json_stays_an_answer(answer):
    assert [each.output for each in events(span(1, {"gen_ai.completion.0.content": answer}))] == [answer]


@pytest.mark.parametrize("pieces", [["We open", " at", " nine."], ["a", "b"] * 31, ["No", " no", " no", "."]])
def test_streamed_pieces_are_one_answer(pieces):
    part = "llm.output_messages.0.message.contents.{}.message_content.text"
    for attributes in (
        {f"llm.output_messages.{n}.message.content": piece for n, piece in enumerate(pieces)},
        {part.format(n): piece for n, piece in enumerate(pieces)},
        {"gen_ai.output.messages": [said("assistant", piece) for piece in pieces]},
    ):
        assert [each.output for each in events(span(1, attributes))] == ["".join(pieces)]


def test_choices_that_were_asked_for_are_not_joined():
    two = {f"llm.output_messages.{n}.message.content": text for n, text in enumerate("AB")}
    assert [each.output for each in events(span(1, {**two, "llm.invocation_parameters": '{"n": 2}'}))] == [
        "A",
        "B",
    ]


def bare(*parts):
    asked = [{"role": "user", "parts": [{"type": "text"}]}]
    replied = [{"role": "assistant", "parts": list(parts)}]
    return span(1, {**CHAT, "gen_ai.input.messages": dumps(asked), "gen_ai.output.messages": dumps(replied)})


REDACTED = [event("gen_ai.user.message", content="[REDACTED]"), event("gen_ai.choice", message="[REDACTED]")]


@pytest.mark.parametrize(
    ("hidden", "scope", "switch"),
    [
        (bare({"type": "text"}), "pydantic-ai", "include_content=True"),
        (bare({"type": "tool_call", "id": "c", "name": "price"}), "pydantic-ai", "include_content=True"),
        (span(1, CHAT, events=REDACTED), "strands.telemetry.tracer", "gen_ai_unredacted_attributes"),
        (span(1, {**CHAT, "gen_ai.output.messages": "[REDACTED]"}), "strands.telemetry.tracer", "unredacted"),
        (span(1, {"ai.operationId": "ai.streamText.doStream"}), "ai", "recordOutputs"),
        (span(1, CHAT), "opentelemetry.instrumentation.openai.v1", "TRACELOOP_TRACE_CONTENT"),
        (span(1, CHAT), "opentelemetry.instrumentation.openai_v2", "CAPTURE_MESSAGE_CONTENT"),
        (span(1, {**LLM, "output.value": "__REDACTED__"}), "openinference.instrumentation.agno", "_HIDE_"),
    ],
)
def test_content_switched_off_gives_no_event_and_one_hint_that_names_its_switch(hidden, scope, switch):
    taken, hints = Traces(10**6).take(read_spans(batch(hidden, scope=scope), "otlp_proto")), Hints()
    assert (taken.answers, taken.passed_over) == ([], {"no_content": 1})
    (hint,) = hints.due(hints.saw(taken.captured) * 2)
    assert switch in hint


@pytest.mark.parametrize(
    "records",
    [
        [
            batch(
                span(1, {"gen_ai.operation.name": "invoke_agent"}),
                span(2, {"openinference.span.kind": "TOOL"}),
            )
        ],
        [batch(span(1, CHAT, status={"code": 2}))],
        [batch(span(1, CHAT)), batch(chat(2))],
        [batch(span(1, CHAT)), logs(CHOICE)],
    ],
)
def test_there_is_no_hint_unless_an_instrumentation_records_no_reply(records):
    traces, hints = Traces(10**6), Hints()
    silent = [each for r in records for each in hints.saw(traces.take(read_spans(r, "otlp_proto")).captured)]
    assert list(hints.due(silent)) == []


def test_an_answer_whose_input_is_hidden_says_that_evidence_is_missing():
    (one,) = events(
        span(1, CHAT, events=[REDACTED[0], event("gen_ai.choice", message=dumps([{"text": ANSWER}]))])
    )
    assert (one.output, evidence_dropped(one)) == (ANSWER, True)


def test_a_blank_reply_to_a_recorded_question_is_an_event():
    assert [each.output for each in events(chat(1, ""))] == [""]


def test_a_part_of_unknown_type_is_read_and_named():
    odd = [{"role": "assistant", "parts": [{"type": "widget", "label": "Pay now"}]}]
    (one,) = events(chat(1, "", {"gen_ai.output.messages": odd}))
    assert ("Pay now" in one.output, one.metadata["unknown_parts"]) == (True, {"widget": 1})


LANGFUSE_GRAPH = {
    "langfuse.observation.type": "chain",
    "langfuse.observation.metadata.ls_integration": '"langgraph"',
    "langfuse.trace.metadata.thread_id": '"t"',
}


def graph(**more):
    return {"openinference.span.kind": "CHAIN", "metadata": dumps({"ls_integration": "langgraph", **more})}


@pytest.mark.parametrize(
    ("name", "root", "expected"),
    [
        ("till", graph(thread_id="t"), ("till", "t")),
        ("LangGraph", graph(), ("shop", TRACE)),
        (
            "x",
            {"openinference.span.kind": "AGENT", "graph.node.id": "till", "session.id": "t"},
            ("till", "t"),
        ),
        ("Agent workflow", {"openinference.span.kind": "AGENT"}, ("shop", TRACE)),
        ("till", {"langfuse.observation.type": "agent", "session.id": "t"}, ("till", "t")),
        ("x", {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "till"}, ("till", TRACE)),
        ("till", LANGFUSE_GRAPH, ("till", "t")),
        ("POST /chat", {"session.id": "t"}, ("shop", "t")),
    ],
)
def test_the_agent_and_the_conversation_come_from_the_spans_above(name, root, expected):
    node = span(2, graph(langgraph_node="answer"), name="answer")
    inside = chat(1, parentSpanId=node["spanId"])
    (one,) = events_in(batch(inside, node), batch(span(3, root, name=name, spanId=ROOT, parentSpanId="")))
    assert (one.agent, one.conversation) == expected


def test_two_instrumentations_of_one_call_give_one_event():
    assert len(events(chat(1), chat(2, spanId=ROOT, parentSpanId=""))) == 1


def test_a_file_of_spans_without_messages_names_the_switch(tmp_path):
    (path := tmp_path / "spans.json").write_bytes(
        batch(span(1, CHAT), format="otlp_json", scope="pydantic-ai")
    )
    skipped = []
    assert list(read(path, on_skip=skipped.append)) == []
    assert "include_content=True" in skipped[-1].reason
