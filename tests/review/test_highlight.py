import json

from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.conversations.joining import join
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import evidence
from sidecar.review.highlight import Layout
from sidecar.review.marking import Display, Span, pieces
from tests.support.review import verdict

_EDGE = st.none() | st.integers(-3, 25)


@settings(derandomize=True, deadline=None)
@given(
    st.text(max_size=20),
    st.lists(st.builds(Finding, kind=st.sampled_from("ab"), path=st.just(""), start=_EDGE, end=_EDGE)),
)
def test_each_character_is_shown_once_with_the_findings_that_cover_it(text, findings):
    display = Display(text := f">{text}", "")
    spans = [Span(*display.locate(finding), finding.kind) for finding in findings]
    shown = [(char, set(piece.kinds)) for piece in pieces(text, spans) for char in piece.text]
    assert shown == [
        (char, {f.kind for f in findings if (f.start or 0) <= at and (f.end is None or at < f.end)})
        for at, char in enumerate(text)
    ]


def test_findings_are_marked_inside_json_and_tool_calls():
    output = {"a/b": ["😀 bad word"], "total": 7, "none": None}
    event = AgentOutput(output=output, tool_calls=[{"name": "pay", "arguments": {"to": "someone"}}])
    findings = [
        Finding(kind="word", path="/output/a~1b/0", start=2, end=5),
        Finding(kind="schema", path="/output/total"),
        Finding(kind="argument", path="/tool_calls/0/arguments/to"),
    ]
    shown = Layout(event, verdict("v", stages=[StageResult(outcome="fail", findings=findings)])).passages
    assert json.loads("".join(piece.text for piece in shown[0].pieces)) == output
    assert [piece.text for passage in shown for piece in passage.pieces if piece.kinds] == [
        "bad",
        "7",
        "someone",
    ]


def test_a_conversation_is_laid_out_in_order_with_each_reply_once():
    whole = join([AgentOutput(input=f"Question {n}?", output=f"Answer {n}.") for n in (1, 2)])
    assert [(each.part, each.display.text) for each in Layout(whole).passages] == [
        ("task", text) for text in ("Question 1?", "Answer 1.", "Question 2?", "Answer 2.")
    ]


def quoted(value, quotation):
    display = Display(value, "")
    return [display.text[start:end] for start, end in display.quoted(quotation)]


def test_a_quotation_is_found_whatever_the_judge_did_to_its_layout():
    record = '{"id": 15, "city": "Z\\u00fcrich", "seats": 5, "price": 1.10}'
    assert quoted(record, "5") == ["5"]
    assert quoted(record, '"city":"Z\\u00fcrich", "price":1.10') == ['city": "Zürich', 'price": 1.10']
    assert quoted("Trains run, at peak times, every six minutes.", "trains run ... SIX minutes") == [
        "Trains run",
        "six minutes",
    ]
    assert quoted("列车每六分钟一班。", "六分钟") == ["六分钟"]
    assert quoted(record, "Geneva") == quoted(record, "[]") == []


def test_json_text_is_indented_only_if_nothing_is_lost_and_its_findings_move_with_it():
    for text in ('{"a": 1, "a": 2}', '["\\ud800"]', "[" * 5000 + "]" * 5000, '{"cut": '):
        assert Display(text, "").text == text
    text = '{"cc":"jo@x.org","to":"jo@x.org"}'
    display = Display(text, "")
    start, end = display.locate(Finding(kind="email", path="", start=text.rindex("jo"), end=len(text) - 2))
    assert (display.text[:start], display.text[start:end]) == (
        '{\n  "cc": "jo@x.org",\n  "to": "',
        "jo@x.org",
    )


def test_passages_have_the_labels_that_verdicts_cite_and_odd_details_do_no_harm():
    call = {"id": "c", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    history = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Where?"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "Aisle 4"},
    ]
    event = AgentOutput(input=history, tool_calls=[{"name": "map", "result": "North"}], sources=["A plan."])
    details = {"claims": [3, {"claim": 1, "status": [], "quote": {}, "more": 2}], "broken_rules": [{}]}
    odd = StageResult(outcome="fail", details=details, findings=[Finding(kind="x", path="/nowhere")])
    shown = Layout(event, verdict("v", stages=[odd])).passages
    assert {(item.id, item.text) for item in evidence(event)} <= {(p.label, p.display.text) for p in shown}
    assert [p.title for p in shown if p.part == "calls"] == [
        "assistant-3 · find",
        "tool-4 · result of find",
        "call-1 · map",
        "call-1 · result of map",
    ]
