import json

from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.review.highlight import marked_text, passages
from tests.support.review import verdict

_EDGE = st.none() | st.integers(-3, 25)


@settings(derandomize=True, deadline=None)
@given(
    st.text(max_size=20),
    st.lists(st.builds(Finding, kind=st.sampled_from("ab"), path=st.just(""), start=_EDGE, end=_EDGE)),
)
def test_each_character_is_shown_once_with_the_findings_that_cover_it(text, findings):
    shown = [(char, set(piece.kinds)) for piece in marked_text(text, findings) for char in piece.text]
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
    shown = passages(event, verdict("v", stages=[StageResult(outcome="fail", findings=findings)]))
    assert json.loads("".join(piece.text for piece in shown[0].pieces)) == output
    assert [piece.text for passage in shown for piece in passage.pieces if piece.kinds] == [
        "bad",
        "7",
        "someone",
    ]
