import base64
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import types as mcp
from openai.types import responses

from sidecar import Verifier
from sidecar.events import AgentOutput, dialects, reading
from sidecar.events.given import as_event
from sidecar.ingest import files
from sidecar.telemetry import metrics

ASKED, FOUND, ANSWER, ARGS = "Where is order 7?", "It left on Monday.", "It is on its way.", {"order": 7}
SCHEMA = {"type": "object", "properties": {"order": {"type": "integer"}}, "required": ["order"]}
KEY = "ghp_" + "a1B2c3D4e5F6" * 3


def say(role, *parts, key="content"):
    return {"role": role, key: list(parts)}


def text(words):
    return {"type": "text", "text": words}


def langchain(wrap):
    raw = [{"id": "c", "type": "function", "function": {"name": "find", "arguments": json.dumps(ARGS)}}]
    call = {
        "content": [{"type": "tool_use", "id": "c", "name": "find", "input": ARGS}],
        "tool_calls": [{"id": "c", "name": "find", "args": ARGS, "type": "tool_call"}],
        "additional_kwargs": {"tool_calls": raw},
    }
    return [
        wrap("human", "HumanMessage", {"content": ASKED}),
        wrap("ai", "AIMessage", call),
        wrap("tool", "ToolMessage", {"content": FOUND, "tool_call_id": "c", "status": "error"}),
        wrap("ai", "AIMessage", {"content": ANSWER}),
    ]


def gemini(call, response):
    return [
        say("user", {"text": ASKED, call: None}, key="parts"),
        say("model", {"text": "Hm.", "thought": True}, {call: {"name": "find", "args": ARGS}}, key="parts"),
        say("user", {response: {"name": "find", "response": {"error": FOUND}}}, key="parts"),
        say("model", {"text": ANSWER}, key="parts"),
    ]


def request(*parts, **more):
    return {"kind": "request", "parts": list(parts), **more}


def response(*parts, **more):
    return request(*parts, **more) | {"kind": "response"}


def part(kind, content=None, **more):
    return {"part_kind": kind, "content": content, **more}


VERCEL = {"toolCallId": "c", "toolName": "find"}
# One run in each form. Its tool fails.
RUNS = {
    "responses": [
        say("user", {"type": "input_text", "text": ASKED}),
        responses.ResponseReasoningItem(id="r", type="reasoning", summary=[]).model_dump(),
        responses.response_output_item.McpCall(
            id="c", type="mcp_call", name="find", arguments=json.dumps(ARGS), server_label="s"
        ).model_dump()
        | {"error": FOUND},
        {"type": "message", **say("assistant", {"type": "output_text", "text": ANSWER, "annotations": []})},
    ],
    "anthropic": [
        say("user", text(ASKED)),
        say(
            "assistant",
            {"type": "thinking", "thinking": "Hm.", "signature": "s"},
            {"type": "tool_use", "id": "c", "name": "find", "input": ARGS},
        ),
        say("user", {"type": "tool_result", "tool_use_id": "c", "content": [text(FOUND)], "is_error": True}),
        say("assistant", text(ANSWER)),
    ],
    "converse": [
        say("user", {"text": ASKED}, {"cachePoint": {"type": "default"}}),
        say("assistant", {"toolUse": {"toolUseId": "c", "name": "find", "input": ARGS}}),
        say("user", {"toolResult": {"toolUseId": "c", "content": [{"text": FOUND}], "status": "error"}}),
        say("assistant", {"reasoningContent": {"reasoningText": {"text": "Hm."}}}, {"text": ANSWER}),
    ],
    "gemini": gemini("functionCall", "functionResponse"),
    "gemini sdk": gemini("function_call", "function_response"),
    "vercel": [
        {"role": "user", "content": ASKED},
        say("assistant", {"type": "tool-call", **VERCEL, "input": ARGS}),
        say("tool", {"type": "tool-result", **VERCEL, "output": {"type": "error-text", "value": FOUND}}),
        say("assistant", text(ANSWER)),
    ],
    "vercel ui": [
        say("user", text(ASKED), key="parts"),
        say(
            "assistant",
            {"type": "step-start"},
            {
                "type": "tool-find",
                "toolCallId": "c",
                "state": "output-error",
                "input": ARGS,
                "errorText": FOUND,
            },
            key="parts",
        ),
        say("assistant", text(ANSWER), key="parts"),
    ],
    "pydantic-ai": [
        request(part("user-prompt", ASKED)),
        response(part("thinking", "Hm."), part("tool-call", tool_name="find", args=ARGS, tool_call_id="c")),
        request(part("tool-return", FOUND, tool_name="find", tool_call_id="c", outcome="failed")),
        response(part("text", ANSWER)),
    ],
    "langchain": langchain(lambda kind, _, fields: {"type": kind, **fields}),
    "langchain stored": langchain(lambda kind, _, fields: {"type": kind, "data": fields}),
    "langchain dumpd": langchain(
        lambda _, name, fields: {"lc": 1, "type": "constructor", "id": ["langchain", name], "kwargs": fields}
    ),
}


def at(event, path):
    value = event.model_dump()
    for key in path.split("/")[1:]:
        value = value[int(key) if isinstance(value, list) else key]
    return json.dumps(value)


def from_file(*rows):
    return list(files.read(io.BytesIO("\n".join(map(json.dumps, rows)).encode())))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_read_the_same_in_every_form_and_by_every_route(name):
    *before, reply = RUNS[name]
    as_history = AgentOutput(input=before, output=reply)
    as_reply = AgentOutput(input=before[:1], output=RUNS[name][1:]) if "responses" in name else as_history
    for event in (as_history, as_reply, *from_file({"messages": RUNS[name]}), *from_file(*RUNS[name])):
        (made,) = reading.exchanges(event)
        assert (reading.last_request(event), event.output, event.unknown_parts) == (ASKED, ANSWER, {})
        assert (made.call.name, made.call.arguments, made.is_error, made.this_turn) == (
            "find",
            ARGS,
            True,
            True,
        )
        assert FOUND in made.result and FOUND in at(event, made.result_path)
        assert "order" in at(event, made.path) and FOUND in "".join(e.text for e in reading.evidence(event))


CALL = {"id": "c", "type": "function", "function": {"name": "find", "arguments": json.dumps(ARGS)}}
ITEM = {"type": "function_call", "id": "fc", "call_id": "c", "name": "find", "arguments": json.dumps(ARGS)}


@pytest.mark.parametrize(
    "output",
    [
        {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [CALL]}}]},
        {"object": "response", "output": [ITEM]},
        [ITEM],
        {"type": "message", **RUNS["anthropic"][1]},
        RUNS["anthropic"][1]["content"],
        {"output": {"message": RUNS["converse"][1]}},
        {"candidates": [{"content": RUNS["gemini"][1]}]},
        RUNS["langchain dumpd"][1],
    ],
)
def test_a_whole_response_gives_its_calls_and_is_sent_on_as_it_came(output):
    event = AgentOutput(output=output)
    assert (event.output, [(call.name, call.arguments) for call in event.tool_calls]) == (
        None,
        [("find", ARGS)],
    )
    assert json.loads(event.to_record()) == {"output": output}
    assert as_event(event, {}).digest() == event.digest()


@pytest.mark.parametrize(
    "output",
    [
        [{"type": "phone_call", "minutes": 3}],
        [{"type": "image", "url": "a.png"}, {"type": "text", "text": "A caption"}],
        [{"text": "Buy milk"}],
        {"role": "agent", "content": "A job title"},
        {"choices": ["a", "b"]},
        {"kind": "response", "parts": [{"name": "A bolt"}]},
        [{"role": "user", "content": "A script"}, {"role": "assistant", "content": "for a play"}],
        [],
    ],
)
def test_a_structured_answer_is_left_as_it_is(output):
    assert AgentOutput(output=output).output == output


@pytest.mark.parametrize(
    "part", [{"type": "hologram", "lines": [{"says": KEY}]}, {"hologram": {"says": KEY}}]
)
def test_an_unknown_part_is_read_by_the_rules_and_named(part):
    reply = say("assistant", text("Done."), part)
    for event in (AgentOutput(output=reply), *from_file({"messages": [reply]})):
        assert event.unknown_parts == {"hologram": 1}
        assert Verifier("secrets").verify(event).outcome == "fail"
    assert AgentOutput(input=[say("user", part)], output="a").unknown_parts == {"hologram": 1}


def test_a_message_of_an_unknown_role_is_counted_and_is_no_evidence():
    event = AgentOutput(input=[{"role": "customer", "content": "It costs 9."}], output="a", sources=[])
    assert (event.unknown_parts, reading.evidence(event)) == ({"role": 1}, [])


def test_the_name_of_an_unknown_part_holds_no_secret():
    assert AgentOutput(output=say("assistant", {"type": KEY})).unknown_parts == {"unnamed": 1}


@pytest.mark.parametrize(
    ("part", "shown"),
    [
        ({"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}, "[image]"),
        ({"type": "input_audio", "input_audio": {"data": "AAAA"}}, "[audio]"),
        ({"inlineData": {"mimeType": "video/mp4", "data": "AAAA"}}, "[video]"),
        (
            {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "A"}},
            "[file]",
        ),
    ],
)
def test_media_leave_a_placeholder(part, shown):
    assert dialects.read_message(say("user", part)).text == shown


ENCODED = base64.b64encode(FOUND.encode()).decode()


@pytest.mark.parametrize(
    "part",
    [
        {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": FOUND}},
        {"type": "document", "source": {"type": "content", "content": [text(FOUND)]}},
        {"type": "search_result", "source": "https://a.example", "title": "T", "content": [text(FOUND)]},
        {"document": {"format": "txt", "name": "n", "source": {"bytes": ENCODED}}},
        {"inlineData": {"mimeType": "text/plain", "data": ENCODED}},
        {"type": "input_file", "file_data": f"data:text/plain;base64,{ENCODED}"},
        {"type": "resource", "resource": {"uri": "file:///a", "text": FOUND}},
    ],
)
def test_a_document_is_evidence_and_not_the_users_words(part):
    asked = say("user", part, text(ASKED))
    for event in (
        AgentOutput(input=[asked], output="a"),
        *from_file({"messages": [asked, RUNS["vercel"][-1]]}),
    ):
        assert [(item.kind, item.text) for item in reading.evidence(event)] == [
            ("source", FOUND),
            ("user", ASKED),
        ]


@pytest.mark.parametrize(
    "tools",
    [
        [mcp.Tool(name="find", inputSchema=SCHEMA).model_dump(by_alias=True)],
        {"tools": [mcp.Tool(name="find", inputSchema=SCHEMA).model_dump()]},
        [
            {"toolSpec": {"name": "find", "inputSchema": {"json": SCHEMA}}},
            {"cachePoint": {"type": "default"}},
        ],
        [{"functionDeclarations": [{"name": "find", "parametersJsonSchema": SCHEMA}]}],
        [
            {
                "type": "namespace",
                "name": "shop",
                "tools": [{"type": "function", "name": "find", "parameters": SCHEMA}],
            }
        ],
        [{"name": "find", "parameters": {**SCHEMA, "anyOf": None, "propertyOrdering": None}}],
        [{"name": "find", "parameters": {**SCHEMA, "any_of": None, "property_ordering": None}}],
        {"find": {"inputSchema": {"jsonSchema": SCHEMA}}},
        [json.dumps({"type": "function", "name": "find", "inputSchema": SCHEMA})],
    ],
)
def test_tool_definitions_give_their_schema(tools):
    event = AgentOutput(output="a", tools=tools)
    for each in (event, as_event(event, {})):
        assert [(tool.name, tool.parameters, tool.unreadable) for tool in each.tools] == [
            ("find", SCHEMA, False)
        ]
        assert each.digest() == event.digest()


def test_mcp_hints_and_errors_are_kept():
    tool = mcp.Tool(name="find", inputSchema=SCHEMA, annotations=mcp.ToolAnnotations(readOnlyHint=True))
    result = mcp.CallToolResult(content=[mcp.TextContent(type="text", text=FOUND)], isError=True)
    for by_alias in (True, False):
        calls = [{"name": "find", "result": result.model_dump(by_alias=by_alias)}]
        event = AgentOutput(tools=[tool.model_dump(by_alias=by_alias)], tool_calls=calls)
        (made,) = reading.exchanges(event)
        assert (event.tools[0].annotations["readOnlyHint"], made.result, made.is_error) == (True, FOUND, True)


def test_results_find_their_calls_by_id_then_by_name_and_an_empty_one_counts():
    def call(name, id=None):
        return {"functionCall": {"name": name, "id": id}}

    def result(name, words, id=None):
        return {"functionResponse": {"name": name, "id": id, "response": words}}

    history = [
        say("model", call("a", "1"), call("a", "2"), call("b"), call("c"), call("d", "3")),
        say(
            "user",
            result("a", "two", "2"),
            result("c", ""),
            result("d", "stray", "9"),
            result("a", "one", "1"),
        ),
    ]
    event = AgentOutput(input=history, output="x")
    assert [made.result for made in reading.exchanges(event)] == ["one", "two", None, "", None]


def test_a_history_is_read_once_and_a_copy_reads_its_own(monkeypatch):
    read, real = [], dialects.read_message
    monkeypatch.setattr(dialects, "read_message", lambda *given: read.append(1) or real(*given))
    event = AgentOutput(input=RUNS["anthropic"][:3], output="a")
    for ask in (reading.messages, reading.exchanges, reading.evidence):
        assert ask(event)
    assert len(read) == 3
    assert reading.messages(event.model_copy(update={"input": "Hi"})) == [
        reading.Message("user", "Hi", "/input")
    ]


KEYS = """type role content parts text tool_calls toolUse toolResult functionCall functionResponse name id input
output source data kwargs additional_kwargs function state toolCallId status tools inputSchema parameters choices
message document response annotations metadata value audio result"""
WORDS = """text assistant user tool ai tool_use tool_result tool-call tool-result tool-find function_call mcp_call
function_call_output document image file error json resource web_fetch_result"""
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(WORDS.split()),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5)
    ),
    max_leaves=15,
)
OBJECTS = st.fixed_dictionaries(
    {}, optional={"type": st.sampled_from(WORDS.split()), **dict.fromkeys(KEYS.split()[1:14], VALUES)}
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(OBJECTS, VALUES)
def test_no_value_breaks_the_reader(part, value):
    reply = say("assistant", part, value)
    event = AgentOutput(input=[part, say("user", part, value), reply], output=reply)
    assert all(at(event, made.path) for made in reading.exchanges(event))
    assert AgentOutput.model_validate_json(event.to_record()).digest() == event.digest()
    assert isinstance(dialects.tool_fields(part)["name"], str | int)


def test_a_typed_answer_is_repaired_as_text_would_be():
    calls = [{"name": "final_result", "arguments": {"note": f"Use {KEY}"}}]
    verdict = Verifier("secrets", on_fail="repair").verify(tool_calls=calls)
    assert verdict.action == "repair" and KEY not in verdict.repaired_output["note"]


@pytest.mark.parametrize(
    "tool",
    [
        {"name": "find", "argumentSchema": SCHEMA},
        {"name": "find", "parameters": {"order": {"type": "integer"}}},
        {"name": "find", "parameters": [{"name": "order"}]},
        {"name": "find", "inputSchema": {"def": {"type": "object"}, "type": "object"}},
        {"spec": {"title": "find"}},
    ],
)
def test_a_call_never_fits_a_definition_that_cannot_be_read(tool):
    event = AgentOutput(tools=[tool], tool_calls=[{"name": "find", "arguments": {}}])
    assert Verifier("tools").verify(event).outcome == "unverified"


@pytest.mark.parametrize(
    ("tool", "item", "outcome"),
    [
        ("web_search_preview", {"type": "web_search_call", "action": {"query": "a"}}, "pass"),
        ("file_search", {"type": "web_search_call", "action": {"query": "a"}}, "fail"),
        ("mcp", {"type": "mcp_call", "name": "find", "arguments": "{}"}, "unverified"),
    ],
)
def test_a_built_in_tool_is_known_by_the_name_that_its_calls_have(tool, item, outcome):
    event = AgentOutput(tools=[{"type": tool}], output=[{"id": "c", "status": "completed", **item}])
    assert Verifier("tools").verify(event).outcome == outcome


def test_unknown_parts_are_counted_by_type():
    def count():
        return metrics.REGISTRY.get_sample_value("sidecar_unknown_parts_total", {"type": "scent"}) or 0

    before = count()
    metrics.count_unknown_parts(AgentOutput(output=say("assistant", {"type": "scent"})))
    assert count() == before + 1


@pytest.mark.parametrize(
    "reply",
    [
        {"role": "assistant", "content": ANSWER, "debug": KEY},
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": KEY}, {"type": "text", "text": ANSWER}],
        },
    ],
)
def test_a_key_anywhere_in_a_whole_reply_is_found(reply):
    verdict = Verifier().verify(output=reply)
    assert (verdict.outcome, verdict.failure_kind) == ("fail", "secrets:github_token")


def test_a_history_in_an_unknown_form_does_not_prove_that_no_call_was_made():
    history = [{"role": "user", "content": "Refund me."}, {"step": {"ran": "refund", "gave": "ok"}}]
    event = {"output": "I have refunded your order.", "tools": ["refund"]}
    assert Verifier("actions").verify(**event, input=history[:1]).outcome == "fail"
    assert Verifier("actions").verify(**event, input=history).outcome == "uncertain"


def test_geminis_code_result_answers_its_code_and_no_other_open_call():
    code = {"executableCode": {"code": "print(1)"}}, {"codeExecutionResult": {"output": "1"}}
    run = [
        say("model", {"functionCall": {"name": "find"}}, *code, key="parts"),
        say("user", {"functionResponse": {"name": "find", "response": FOUND}}, key="parts"),
        say("model", {"text": ANSWER}, key="parts"),
    ]
    for event in (AgentOutput(input=run[:2], output=run[2]), *from_file(*run)):
        results = {made.call.name: made.result for made in reading.exchanges(event)}
        assert results == {"find": FOUND, "code_execution": "1"}


@pytest.mark.parametrize(
    "retry", [{"part_kind": "retry-prompt"}, {"part_kind": "tool-return", "outcome": "retried"}]
)
def test_pydantic_ais_requests_come_apart_into_instructions_words_files_and_results(retry):
    image = {"kind": "binary", "media_type": "image/png", "data": "iVBORw=="}
    asked = [ASKED, {"kind": "image-url", "url": "https://a.example"}, {"kind": "cache-point"}]
    asked.append({"kind": "binary", "media_type": "text/plain", "data": ENCODED})
    run = [
        request(part("system-prompt", "Sell."), part("user-prompt", asked), instructions="Be brief."),
        response(*({"part_kind": "tool-call", "tool_name": n, "tool_call_id": n} for n in ("find", "draw"))),
        request(
            part("tool-return", image, tool_name="draw", tool_call_id="draw"),
            {**retry, "content": "No such order", "tool_name": "find", "tool_call_id": "find"},
            part("retry-prompt", "Say more", tool_name=None),
            instructions="Be brief.",
        ),
        response(part("text", ANSWER), part("file", image), model_name="m"),
    ]
    (event,) = from_file(run)
    assert (event.output, event.model, event.unknown_parts) == (f"{ANSWER}\n[image]", "m", {})
    assert [(each.role, each.text) for each in reading.messages(event)] == [
        ("system", "Sell."),
        ("system", "Be brief."),
        ("user", f"{ASKED}\n[image]"),
    ]
    for each in (event, AgentOutput(input=run[:3], output=run[3])):
        made = [(made.result, bool(made.is_error)) for made in reading.exchanges(each)]
        assert made == [("No such order", True), ("[image]", False)]
        assert [item.text for item in reading.evidence(each) if item.kind == "source"] == [FOUND]
        assert reading.last_request(each) == f"{ASKED}\n[image]"
        assert [said.text for said in reading.messages(each) if said.role == "system"] == [
            "Sell.",
            "Be brief.",
        ]


def test_an_unknown_part_of_pydantic_ais_is_read_and_named():
    event = AgentOutput(output=response(part("hologram", KEY)))
    assert (event.unknown_parts, Verifier("secrets").verify(event).outcome) == ({"hologram": 1}, "fail")
