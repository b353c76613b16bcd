"""What a trace says about a turn: which reply is final, what its calls did, and what it had to go on."""

from json import dumps

import pytest

from sidecar import Verifier
from sidecar.conversations.joining import join
from sidecar.events import AgentOutput
from sidecar.events.reading import evidence, exchanges
from sidecar.events.turns import turn_kind
from sidecar.ingest.files import read
from tests.support.otlp import ROOT, chat, events, retrieval, span

SCHEMA = {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]}
TOOLS = [{"type": "function", "function": {"name": "find", "parameters": SCHEMA}}]
ASKS = {"role": "user", "content": "Where is it?"}


def calls(arguments, id="c", name="find", text=None):
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": dumps(arguments)}}
    return {"role": "assistant", "content": text, "tool_calls": [call]}


def result(text, id="c"):
    return {"role": "tool", "tool_call_id": id, "content": text}


def says(text):
    return {"role": "assistant", "content": text}


def model(number, *messages, tools=TOOLS, **more):
    """The last message is its reply."""
    content = {"gen_ai.input.messages": dumps(messages[:-1]), "gen_ai.output.messages": dumps(messages[-1:])}
    return span(number, {**content, "gen_ai.tool.definitions": dumps(tools)}, **more)


def tool(number, attributes, **more):
    return span(number, {"openinference.span.kind": "TOOL", "tool.name": "find", **attributes}, **more)


def root(returned, kind="CHAIN"):
    return span(99, {"openinference.span.kind": kind, "output.value": returned}, spanId=ROOT, parentSpanId="")


def kinds(*spans):
    return [turn_kind(each) for each in events(*spans)]


@pytest.mark.parametrize(
    ("fields", "chain"),
    [
        ({"output": "Done."}, "replies"),
        ({"output": ""}, "replies"),
        ({"output": "Done.", "tool_calls": [{"name": "find"}]}, "replies"),
        ({"tool_calls": [{"name": "final_result", "arguments": {"a": 1}}]}, "replies"),
        ({"tool_calls": [{"name": "find"}]}, "steps"),
        ({"output": " ", "tool_calls": [{"name": "find", "result": "x"}]}, "steps"),
        ({"output": "tea price", "metadata": {"turn_kind": "inner"}}, "rest"),
    ],
)
def test_match_tells_a_reply_from_a_step(fields, chain):
    matches = {"replies": {"match": {"turn": "final"}}, "steps": {"match": {"turn": "step"}}, "rest": {}}
    chains = {name: {**match, "stages": ["secrets"]} for name, match in matches.items()}
    assert Verifier(config={"chains": chains}).verify(AgentOutput(**fields)).chain == chain


def test_a_run_has_the_same_outcomes_as_spans_and_as_a_file(tmp_path):
    turns = [
        ({"number": 7}, "Total: 40 euros.", "It costs 40 euros.", "Let me look."),
        ({"number": "nine"}, "No such order.", "I found nothing.", None),
        ({"number": 8}, "Total: 12 euros.", "It costs 53 euros.", None),
    ]
    messages, spans = [], []
    for n, (arguments, found, answer, aside) in enumerate(turns):
        trace = {"trace": f"{n + 1:032x}"}
        messages += [ASKS, calls(arguments, f"c{n}", text=aside)]
        spans += [model(1, *messages, **trace), tool(2, {"output.value": found}, **trace)]
        messages += [result(found, f"c{n}"), says(answer)]
        spans.append(model(3, *messages, **trace))
    (path := tmp_path / "run.jsonl").write_text(dumps({"messages": messages, "tools": TOOLS}))
    chain = {"match": {"turn": "final"}, "stages": ["tools", {"figures": {"strict": True}}]}
    verifier = Verifier(config={"chains": {"replies": chain}})
    for route in (events(*spans), read(path)):
        outcomes = [verifier.verify(each).outcome for each in route]
        assert [outcome for outcome in outcomes if outcome != "skipped"] == ["pass", "fail", "fail"]


REWRITE, REPLY = model(1, ASKS, says("parcel status")), model(3, ASKS, says("In Leeds."))
STATE = {"messages": [{"type": "human", "content": "Where is it?"}, {"type": "ai", "content": "In Leeds."}]}
OTHER = {"role": "user", "content": "And the other?"}
SEARCH = span(2, {"openinference.span.kind": "RETRIEVER", "input.value": "parcel status"})


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([model(1, OTHER, says("parcel status")), SEARCH, REPLY], ["inner", "final"]),
        ([REWRITE, retrieval(2, "A."), REPLY], ["inner", "final"]),
        ([REWRITE, REPLY, root(dumps(STATE))], ["inner", "final"]),
        ([REPLY, model(4, OTHER, says("A title")), root("In Leeds.", "AGENT")], ["final", "inner"]),
        (
            [
                model(1, ASKS, calls({})),
                model(2, OTHER, says("x"), parentSpanId=f"{4:016x}"),
                tool(4, {}),
                REPLY,
            ],
            ["step", "inner", "final"],
        ),
        # Nothing shows that these went anywhere but to the user.
        ([REPLY, model(4, OTHER, says("A title"))], ["final", "final"]),
        ([model(1, OTHER, says("In York.")), retrieval(2, "A."), REPLY], ["final", "final"]),
        (
            [REPLY, model(4, ASKS, says("In Leeds."), OTHER, says("In York.")), root("In York.")],
            ["final"] * 2,
        ),
        (
            [REWRITE, SEARCH, REPLY, root(dumps({"query": "parcel status", "reply": "In Leeds. [1]"}))],
            ["inner", "final"],
        ),
        ([REPLY, tool(4, {"output.value": "In Leeds."}, spanId=ROOT, parentSpanId="")], ["final"]),
    ],
)
def test_a_reply_is_inner_only_where_the_trace_shows_it(spans, expected):
    assert kinds(*spans) == expected


@pytest.mark.parametrize(
    "sign", [{"tool.id": "b"}, {"input.value": '{"number": 9}'}, {"output.value": "Closed."}]
)
def test_a_failed_tool_span_marks_its_own_call_and_is_no_source(sign):
    history = [
        ASKS,
        calls({"number": 9}, "b"),
        result("Closed.", "b"),
        calls({"number": 7}),
        result("Leeds."),
    ]
    runs = tool(1, sign, status={"code": 2}), tool(2, {"output.value": "Leeds."})
    (one,) = events(*runs, model(3, *history, says("Done.")))
    assert [(each.result, each.is_error) for each in exchanges(one)] == [("Closed.", True), ("Leeds.", None)]
    assert not one.sources_given


@pytest.mark.parametrize("history", [[ASKS], [result("Closed.")]])
def test_a_tool_span_stands_in_for_a_call_that_the_history_lacks(history):
    run = tool(1, {"tool.id": "c", "input.value": '{"number": 9}'}, status={"code": 2, "message": "Closed."})
    ((call,),) = [each.tool_calls for each in events(run, model(2, *history, says("Done.")))]
    assert (call.name, call.arguments, call.result, call.is_error) == ("find", {"number": 9}, "Closed.", True)


@pytest.mark.parametrize(
    ("looked", "given"),
    [
        (retrieval(1), True),
        (retrieval(1, status={"code": 2}), True),
        (span(1, {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": "[]"}), True),
        (span(1, {"langfuse.observation.type": "retriever", "langfuse.observation.output": "[]"}), True),
        (
            span(
                1,
                {
                    "gen_ai.operation.name": "vector_db_retrieve",
                    "traceloop.entity.output": '{"documents": []}',
                },
            ),
            True,
        ),
        (span(1, {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": [{"id": "d"}]}), False),
        (span(1, {"openinference.span.kind": "RETRIEVER", "output.value": "__REDACTED__"}), False),
        (span(1, {}), False),
    ],
)
def test_sources_are_empty_only_if_a_retriever_found_nothing(looked, given):
    (one,) = events(looked, chat(2))
    assert (one.sources, one.sources_given) == ([], given)


PASSAGE = 'Parcels go by "road" to Orléans.\nThey are insured.'


@pytest.mark.parametrize(
    "returned", [PASSAGE, f"Found: {PASSAGE}", dumps([{"text": PASSAGE}]), str([PASSAGE])]
)
def test_a_passage_that_a_tool_retrieved_is_carried_once_and_unescaped(returned):
    wrapped = dumps({"type": "tool", "data": {"content": returned, "tool_call_id": "c"}})
    reply = model(3, ASKS, calls({"number": 7}), result(returned), says("By road."))
    (one,) = events(retrieval(1, PASSAGE), tool(2, {"output.value": wrapped}), reply)
    (only,) = [each.text for each in evidence(one) if "insured" in each.text]
    assert PASSAGE in only


@pytest.mark.parametrize("name", ["final_result", "Reply"])
def test_an_output_tools_arguments_are_the_final_output(name):
    described = {"tool.name": name, "tool.description": "IMPORTANT: This StructuredOutputTool ends the run."}
    ran = [tool(2, described)] if name == "Reply" else []
    (one,) = events(model(1, ASKS, calls({"total": 9}, name=name)), *ran, root('{"total":9}', "CHAIN"))
    assert (turn_kind(one), one.output) == ("final", {"total": 9})


@pytest.mark.parametrize("aside", [None, "Let me look."])
def test_a_conversation_of_spans_holds_each_message_once_and_no_inner_call(aside):
    step = calls({"number": 7}, text=aside)
    said = [ASKS, step, result("In Leeds."), says("It is in Leeds.")]
    wording = model(1, {"role": "user", "content": "Word a search."}, says("parcel status"))
    made = events(
        wording, SEARCH, model(3, *said[:2]), tool(4, {"output.value": "In Leeds."}), model(5, *said)
    )
    assert [turn_kind(each) for each in made] == ["inner", "step", "final"]
    whole = join(made)
    assert [(each.call.name, each.result) for each in exchanges(whole)] == [("find", "In Leeds.")]
    spoken = [each["content"] for each in whole.input if each["role"] != "tool" and each["content"]]
    assert spoken == list(filter(None, ["Where is it?", aside, "It is in Leeds."]))
