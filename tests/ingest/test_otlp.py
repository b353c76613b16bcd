import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import InputError
from sidecar.events.reading import DROPPED, evidence, evidence_dropped, last_request
from sidecar.ingest.otlp.assembly import Traces
from sidecar.ingest.otlp.batches import by_trace, parse_batch
from sidecar.ingest.otlp.waiting import Waiting
from sidecar.ingest.otlp.wire import read_spans
from tests.support.otlp import ROOT, TRACE, batch, chat, events, retrieval, said, span

FORMATS = ["otlp_proto", "otlp_json"]


def take(traces, *spans, format="otlp_proto", **more):
    return traces.take(read_spans(batch(*spans, format=format, **more), format))


def sources(event):
    return [source.text for source in event.sources]


def genai(response_key, encode):
    asked = [
        said("user", "How much?"),
        {"role": "assistant", "parts": [{"type": "tool_call", "id": "c", "name": "price", "arguments": {}}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", response_key: "40 EUR"}]},
    ]
    answer = said("assistant", "40 euros.")
    answer["parts"].insert(0, {"type": "reasoning", "content": "Hm."})
    messages = {"gen_ai.input.messages": encode(asked), "gen_ai.output.messages": encode([answer])}
    return {"gen_ai.response.model": "m", **messages}


CONVENTIONS = {
    "genai text": genai("response", json.dumps),
    "genai structured": genai("result", lambda value: value),
    "older": {
        "gen_ai.request.model": "m",
        "gen_ai.prompt.10.role": "tool", "gen_ai.prompt.10.content": "40 EUR",
        "gen_ai.prompt.2.role": "user", "gen_ai.prompt.2.content": "How much?",
        "gen_ai.completion.0.content": "40 euros.",
    },
    "openinference": {
        "openinference.span.kind": "LLM", "llm.model_name": "m", "gen_ai.usage.input_tokens": 3,
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.contents.0.message_content.text": "How much?",
        "llm.input_messages.1.message.role": "tool", "llm.input_messages.1.message.content": "40 EUR",
        "llm.output_messages.0.message.content": "40 euros.",
    },
}  # fmt: skip


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_convention_and_encoding_gives_the_same_event(convention, format):
    (event,) = events(span(1, CONVENTIONS[convention]), format=format)
    assert (event.id, event.agent, event.model) == (f"{TRACE}-{1:016x}", "shop", "m")
    assert (last_request(event), event.output, event.incomplete) == ("How much?", "40 euros.", None)
    assert sorted((item.kind, item.text) for item in evidence(event)) == [
        ("tool", "40 EUR"),
        ("user", "How much?"),
    ]


def test_sources_come_from_the_same_trace_and_from_before_the_answer():
    tool = span(3, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": "In stock."})
    other = retrieval(2, "Someone else's.", trace="1" * 32)
    query, answer = events(chat(1, "price of tea"), chat(4), retrieval(2, "A.", "B."), tool, other)
    assert (sources(query), sources(answer)) == ([], ["A.", "B.", "In stock."])


def test_the_last_answer_of_a_finished_trace_takes_a_retrieval_from_a_fast_clock():
    root = span(9, {}, spanId=ROOT, parentSpanId="")
    assert sources(events(chat(1), retrieval(2, "A."), root)[0]) == ["A."]


def test_a_tool_that_wraps_the_model_is_not_evidence_for_it():
    wrapper = span(1, {"openinference.span.kind": "TOOL", "output.value": "Said: 40 euros."}, spanId=ROOT)
    assert sources(events(chat(1), wrapper)[0]) == []


def test_a_span_that_comes_twice_changes_nothing():
    assert events(retrieval(1, "A."), retrieval(1, "A."), chat(2)) == events(retrieval(1, "A."), chat(2))


def test_an_agents_span_is_verified_only_if_it_says_something_new():
    agent = {"gen_ai.operation.name": "invoke_agent"}
    found = events(chat(1, "Same."), chat(2, "Same.", agent), chat(3, "Reworded.", agent))
    assert [event.output for event in found] == ["Same.", "Reworded."]


def test_each_choice_is_an_event():
    two = {"gen_ai.output.messages": [said("assistant", "A"), said("assistant", "B")]}
    assert [(event.id[-2:], event.output) for event in events(chat(1, "", two))] == [("01", "A"), ("-2", "B")]


CUT_TEXT = {
    "openinference.span.kind": "LLM",
    "output.mime_type": "application/json",
    "output.value": '{"id": "ab',
    "llm.output_messages.0.message.content": "My key is ",
}


@pytest.mark.parametrize(
    ("flawed", "reason"),
    [
        (chat(1, "", {"gen_ai.output.messages": '[{"role": "assi'}), "gen_ai.output.messages is cut off"),
        (chat(1, "Fine.", {"gen_ai.input.messages": '[{"ro'}), "gen_ai.input.messages is cut off"),
        (chat(1, droppedAttributesCount=2), "dropped attributes"),
        (span(1, {"llm.token_count.total": 9}, droppedAttributesCount=2), "dropped attributes"),
        (span(1, CUT_TEXT), "output.value is cut off"),
        (chat(1, "Fine.", {"gen_ai.tool.definitions": "[7]"}), "cannot be read as an event (tools.0"),
    ],
)
def test_a_span_that_is_not_whole_is_incomplete_and_its_siblings_go_on(flawed, reason):
    first, second = events(flawed, chat(2))
    assert reason in first.incomplete
    assert second.incomplete is None


def test_a_short_message_is_whole_though_the_raw_response_was_cut():
    assert events(span(1, {**CUT_TEXT, "llm.output_messages.0.message.content": "Hi"}))[0].incomplete is None


def test_an_answer_says_that_sources_are_missing():
    assert "retrieval span" in events(retrieval(1, "A.", droppedAttributesCount=1), chat(2))[0].incomplete
    traces = Traces(5000)
    take(traces, retrieval(1, "x" * 3000), retrieval(1, "y" * 3000, trace="1" * 32))
    assert evidence_dropped(traces.event(take(traces, chat(2)).answers[0])[0])
    (crowded,) = events(retrieval(1, *map(str, range(1003))), chat(2))
    assert (len(crowded.sources), crowded.metadata[DROPPED], crowded.incomplete) == (1000, 3, None)


def test_spans_with_nothing_to_verify_are_counted_by_reason():
    taken = take(
        Traces(10**6),
        span(1, {"gen_ai.operation.name": "chat"}),
        span(2, {"openinference.span.kind": "LLM", "output.value": "__REDACTED__"}),
        span(3, {"gen_ai.operation.name": "chat"}, status={"code": 2}),
        span(4, {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": [{"id": "d"}]}),
        span(5, {"http.request.method": "GET"}),
    )
    assert taken.answers == []
    assert taken.passed_over == {
        "no_content": 2,
        "failed_call": 1,
        "documents_without_text": 1,
        "other_span": 1,
    }


def test_our_own_spans_and_their_children_are_never_verified():
    traces = Traces(10**6)
    (child,) = take(traces, chat(1)).answers
    assert take(traces, chat(2, spanId=ROOT), scope="verdict-sidecar").answers == []
    assert traces.passes_over(child) == "own_span"


def test_an_agent_that_answers_a_retry_request_under_our_span_is_verified():
    traces = Traces(10**6)
    take(traces, span(1, {}, spanId=ROOT, name="verify default"), scope="verdict-sidecar")
    (retry,) = take(traces, chat(2)).answers
    assert traces.passes_over(retry) is None


def test_an_agents_span_with_other_calls_or_a_cut_output_repeats_nothing():
    def calling(number, name, operation):
        output = [{"role": "assistant", "parts": [{"type": "tool_call", "name": name, "arguments": "{}"}]}]
        return chat(number, "", {"gen_ai.operation.name": operation, "gen_ai.output.messages": output})

    cut = chat(4, "", {"gen_ai.operation.name": "invoke_agent", "gen_ai.output.messages": '[{"ro'})
    found = events(
        calling(1, "read", "chat"),
        calling(2, "read", "invoke_agent"),
        calling(3, "wipe", "invoke_agent"),
        cut,
    )
    assert [event.id[-1] for event in found] == ["1", "3", "4"]


@pytest.mark.parametrize(("written", "expected"), [FORMATS, FORMATS[::-1]])
def test_the_wrong_encoding_names_the_right_one(written, expected):
    with pytest.raises(InputError, match=f"the format may be {written}"):
        read_spans(batch(chat(1), format=written), expected)


@pytest.mark.parametrize("given", FORMATS)
@pytest.mark.parametrize("wanted", FORMATS)
def test_a_request_is_split_by_trace_and_by_size_without_changing_a_span(given, wanted):
    spans = [chat(1, "x" * 900), chat(2, "y" * 900), chat(3, trace="1" * 32), chat(4, "z" * 9000)]
    parts = list(by_trace(parse_batch(batch(*spans, format=given), given), wanted, 2000))
    assert [(key.decode(), value is None) for key, value in parts] == [
        (TRACE, False), (TRACE, False), (TRACE, True), ("1" * 32, False),
    ]  # fmt: skip
    read = [each for _, value in parts if value for each in read_spans(value, wanted)]
    assert read == read_spans(batch(*spans[:3]), "otlp_proto")


def test_a_wait_ends_by_its_own_partitions_clock():
    waiting = Waiting(7, 10, 1000)
    waiting.saw("p", 100)
    waiting.add("p", 1, "a")
    waiting.saw("other", 500)
    waiting.saw("p", 105)
    assert list(waiting.due("p")) == []
    waiting.idled("p", 2)
    assert list(waiting.due("p")) == ["a"]


def test_past_its_room_the_longest_wait_ends_first():
    waiting = Waiting(7, 10, 100)
    waiting.add("p", 60, "old")
    waiting.idled("p", 3)
    waiting.add("q", 60, "new")
    assert list(waiting.overflow()) == ["old"]


KEYS = [*{key: None for each in CONVENTIONS.values() for key in each}, *CUT_TEXT, "gen_ai.operation.name",
        "gen_ai.system_instructions", "gen_ai.retrieval.documents", "metadata",
        "llm.tools.0.tool.json_schema", "ai.operationId", "ai.prompt", "ai.prompt.messages", "ai.prompt.tools",
        "ai.response.toolCalls", "langfuse.observation.type", "langfuse.observation.input",
        "langfuse.observation.output", "gen_ai.tool.call.result", "gen_ai.tool.definitions", "input.value",
        "gen_ai.completion", "gen_ai.prompt", "traceloop.entity.output", "llm.request.functions.0.name"]  # fmt: skip
INNER = st.sampled_from(["role", "parts", "type", "content", "id", "name", "response", "tool_calls",
                         "messages", "kwargs", "args", "documents", "output", "generations"])  # fmt: skip
WORDS = st.sampled_from(
    ["", "LLM", "TOOL", "retrieval", "text", "tool_call", "tool_call_response", "[{", "[1]", "AGENT", "RETRIEVER",
     "generation", "agent", "tool", "execute_tool", "ai.generateText.doGenerate", "ai.toolCall", "assistant"]
)  # fmt: skip
VALUES = st.recursive(
    WORDS | st.integers(0, 9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(INNER, inner),
    max_leaves=8,
)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=5), st.sampled_from(FORMATS))
def test_no_attribute_costs_a_sibling_its_event(attributes, format):
    found = events(span(1, attributes), chat(2, "Mine."), format=format)
    assert found[-1].output == "Mine."
    assert all(event.digest() for event in found)


@settings(max_examples=200)
@given(st.sampled_from(FORMATS), st.floats(0, 1), st.binary(max_size=3), st.integers(0, 9))
def test_a_damaged_record_gives_spans_or_an_input_error(format, share, junk, lost):
    data = batch(retrieval(1, "A."), chat(2), format=format)
    at, traces = int(share * len(data)), Traces(10**6)
    try:
        answers = traces.take(read_spans(data[:at] + junk + data[at + lost :], format)).answers
    except InputError:
        return
    assert all(traces.event(answer)[0].to_bytes() for answer in answers)
