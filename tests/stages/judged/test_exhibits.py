"""What a judge is shown of an agent's evidence, and which of its rulings stand."""

import json

import pytest

from tests.support.opinions import approves, each, entries, judged, ruling

SEARCH = {"name": "search", "arguments": {"to": "Oslo"}, "result": []}
SUM = {"name": "calculate", "arguments": {"expression": "120 + 95"}, "result": 215}
FARES = {"name": "fares", "result": {"out": 120, "meal": False, "back": 59}}
PASSAGE = (
    'The café’s "winter" menu runs from November to March.\nDogs are welcome on the terrace all year round.'
)


def ruled(output, answer, *calls, stage="grounded", **settings):
    on = {"output": output, "tool_calls": list(calls)}
    return judged(stage, lambda call: each(call, "claims", lambda _: answer), on=on, **settings)


def test_a_result_is_headed_by_its_call_wherever_it_was_recorded():
    said = [
        {"role": "assistant", "tool_calls": [SEARCH | {"id": "a", "result": None}, {"id": "b", "name": "pay"}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "b", "content": "No.", "is_error": True}]},
        {"role": "tool", "tool_call_id": "a", "content": "[]"},
    ]  # fmt: skip
    calls = [SUM, {"name": "notes", "result": ""}, {"name": "think", "result": "It must be $215."}]
    _, judge = judged("grounded", approves, on={"input": said, "tool_calls": calls, "output": "It is $215."})
    assert list(entries(judge.calls[0].fields["sources"]).values()) == [
        "(error from pay())\n No.",
        '(result of search({"to":"Oslo"}))\n []',
        '(result of calculate({"expression":"120 + 95"}))\n 215',
        "(result of notes())\n (empty)",
    ]
    assert "The arguments are the agent's own words" in judge.calls[0].system


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (ruling("absent"), "pass"),
        (ruling("supported", (1, "[]")), "pass"),
        (ruling("supported", (1, '"to":"Oslo"'), (1, "[]")), "pass"),
        (ruling("supported", (1, "no flights")), "fail"),
        (ruling("supported"), "fail"),
    ],
)
def test_an_empty_result_supports_an_absence(answer, outcome):
    assert ruled("There are no flights to Oslo.", answer, SEARCH)[0].outcome == outcome


def test_the_agents_own_arguments_support_nothing():
    result, _ = ruled("The way back is $95.", ruling("supported", (2, "120 + 95")), FARES, SUM)
    assert (result.outcome, result.findings[0].kind) == ("fail", "uncited")


@pytest.mark.parametrize("verdict", ["supported", "derived", "gloss"])
def test_a_claim_may_rest_on_several_quotations_and_each_must_stand(verdict):
    answer = ruling(verdict, (1, '"out": 120'), (1, '"back": 59'), note="120 + 59 = 179")
    result, _ = ruled("Both ways cost $179.", answer, FARES)
    [claim] = result.details["claims"]
    assert (result.outcome, claim["status"], claim["note"]) == ("pass", verdict, "120 + 59 = 179")
    assert claim["more"] == [{"source": "call-1", "quote": '"back": 59'}]
    invented = ruling(verdict, (1, '"out": 120'), (1, '"back": 95'))
    assert ruled("Both ways cost $215.", invented, FARES)[0].outcome == "fail"


@pytest.mark.parametrize(("back", "outcome"), [(59, "pass"), (120, "fail")])
def test_a_record_may_be_quoted_without_the_members_that_do_not_matter(back, outcome):
    answer = ruling("supported", (1, f'"out": 120, "back": {back}'))
    assert ruled(f"It is $120 out and ${back} back.", answer, FARES)[0].outcome == outcome


def test_advice_is_not_a_claim():
    result, _ = ruled("I suggest booking soon.", ruling("advice"), FARES)
    assert (result.outcome, result.details["claims"][0]["status"]) == ("not_applicable", "advice")


def test_each_part_of_a_long_result_is_headed_by_its_call():
    long = SEARCH | {"result": "A flight leaves at noon. " * 800}
    _, judge = ruled("No flight is late.", ruling("absent"), long, context_tokens=8192)
    assert len(judge.calls) > 1
    assert all(call.fields["sources"].startswith("[1] (result of search({") for call in judge.calls)


@pytest.mark.parametrize("stage", ["grounded", "instructions", "confidence", "verification"])
@pytest.mark.parametrize(
    "written", [json.dumps, repr, lambda rows: json.dumps({"content": json.dumps(rows)})]
)
def test_a_retrieved_passage_reaches_the_judge_once(stage, written):
    rows = written([{"page_content": PASSAGE, "page": 4}])
    said = [
        {"role": "system", "content": f"Use this:\n{PASSAGE}"},
        {"role": "user", "content": "Are dogs allowed?"},
        {"role": "tool", "content": rows},
    ]
    on = {
        "input": said,
        "sources": [rows, PASSAGE, PASSAGE],
        "tool_calls": [{"name": "search", "result": rows}],
        "output": "Yes, outside.",
    }
    _, judge = judged(stage, approves, on=on)
    assert judge.calls[0].user.count("Dogs are welcome") == 1
    assert PASSAGE.replace("\n", "\n ") in judge.calls[0].user


def test_an_output_without_the_part_named_is_checked_whole():
    result, _ = ruled("It is free.", ruling("unsupported"), FARES, stage={"grounded": {"path": "/answer"}})
    assert result.outcome == "fail"


@pytest.mark.parametrize(
    "output", [42, False, {"credit_score": 800}, {"order_id": 7}, {"rows": [{"end": 5}]}]
)
def test_a_number_or_a_flag_alone_is_a_claim(output):
    assert ruled(output, ruling("unsupported"), FARES)[0].outcome == "fail"
