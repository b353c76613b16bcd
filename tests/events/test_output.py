import io
import json
import pickle
from hashlib import sha256
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import to_json

from sidecar import masking
from sidecar.events import AgentOutput, Escalation, RetryWait, reading
from sidecar.events.given import as_event
from sidecar.ingest import files
from sidecar.ingest.records import decoder
from sidecar.ingest.settings import IngestSettings, InputTopic

STORED = Path(__file__).parents[1] / "fixtures/formats/v1/events"
ASKED = [{"role": "system", "content": "Returns take 30 days."}, {"role": "user", "content": "How long?"}]


def from_kafka(record, **topic):
    return decoder(InputTopic(name="t", **topic), IngestSettings())(json.dumps(record).encode(), ())


def from_file(row):
    return next(files.read(io.BytesIO(json.dumps(row).encode())))


def as_messages(fields):
    return {**fields, "output": None, "messages": [{"role": "assistant", "content": fields["output"]}]}


ROUTES = {
    "library": lambda fields: as_event(None, fields),
    "kafka": from_kafka,
    "mapped": lambda fields: from_kafka({"a": fields}, fields={"output": "a.output", "sources": "a.sources"}),
    "file": from_file,
    "chat file": lambda fields: from_file({k: v for k, v in as_messages(fields).items() if k != "output"}),
}
COPIES = [
    lambda event: as_event(event, {}),
    lambda event: as_event(dict(event), {}),
    lambda event: AgentOutput.model_validate(dict(event)),
    lambda event: AgentOutput.model_validate_json(event.to_bytes()),
    lambda event: AgentOutput.model_validate_json(event.model_dump_json(exclude_defaults=True)),
    lambda event: event.model_copy(deep=True),
    lambda event: pickle.loads(pickle.dumps(event)),
    lambda event: AgentOutput.model_validate_json(event.to_record()),
    masking.mask_event,
]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("given", [{}, {"sources": None}, {"sources": []}, {"sources": [""]}], ids=str)
def test_absent_and_empty_sources_stay_distinct(route, given):
    event = ROUTES[route]({"output": "Write to ann@corp.io, password: " + "x7Kq" * 4, **given})
    for each in (event, *(copy(event) for copy in COPIES)):
        assert each.sources_given == (given.get("sources") is not None)
        assert not any(each.sources)


@pytest.mark.parametrize("model", [Escalation, RetryWait])
def test_an_event_stored_by_version_1_had_no_sources(model):
    stored = model.model_validate_json((STORED / f"{model.__name__}.json").read_bytes())
    assert not stored.event.sources_given
    stored.event = AgentOutput(output="a", sources=[])
    assert model.model_validate_json(stored.to_bytes()).event.sources_given


def test_the_prompt_is_the_evidence_when_retrieval_found_nothing():
    def kinds(prompt=False, **fields):
        return [
            item.kind for item in reading.evidence(AgentOutput(input=ASKED, output="a", **fields), prompt)
        ]

    assert kinds() == kinds(tool_calls=[{"name": "find"}]) == []
    assert kinds(sources=[]) == kinds(sources=[" "]) == kinds(prompt=True) == ["system", "user"]
    assert kinds(tool_calls=[{"name": "find", "result": ""}]) == ["system", "user"]


def test_a_turn_knows_that_its_history_was_cut():
    said = [{"role": role, "content": "Hi"} for role in ("user", "assistant")] * 2
    rows = io.BytesIO(json.dumps({"messages": said}).encode())
    turns = files.read(rows, settings=IngestSettings(history_messages=2))
    assert [reading.evidence_dropped(event) for event in turns] == [False, True]


@pytest.mark.parametrize(
    ("call", "tool"),
    [
        ({"name": "final_result"}, None),
        ({"name": "final_result_Refund", "result": "Final result processed."}, None),
        ({"name": "set_model_response"}, None),
        ({"name": "Refund", "result": "Returning structured response: total=9"}, None),
        ({"name": "Refund"}, {"name": "Refund", "description": "Correctly extracted `Refund` with all"}),
    ],
)
def test_an_output_tools_arguments_are_the_output_and_never_evidence(call, tool):
    event = AgentOutput(tool_calls=[{**call, "arguments": '{"total": 9}'}], tools=tool and [tool])
    assert event.output == {"total": 9}
    assert (reading.exchanges(event), reading.has_evidence(event)) == ([], False)


def test_text_beside_an_output_call_is_checked_with_it_unless_it_repeats_it():
    calls = [{"name": "final_answer", "arguments": {"answer": "Nine."}}]
    assert AgentOutput(output="Nine.", tool_calls=calls).output == "Nine."
    both = AgentOutput(output="Here it is.", tool_calls=calls)
    assert both.output == as_event(both, {}).output == {"text": "Here it is.", "result": {"answer": "Nine."}}


def test_digests_are_those_that_version_1_wrote_to_audit_trails():
    hinted = AgentOutput(
        output="x",
        tool_calls=[{"name": "a", "arguments": {"b": 1}, "result": "r", "is_error": True}],
        tools=[{"name": "a", "annotations": {"readOnlyHint": True}}],
    )
    typed = AgentOutput(tool_calls=[{"name": "final_result", "arguments": {"b": 1}}])
    for event, start in ((hinted, "dd7bc3b3115b356c2e1e4436"), (typed, "341995a67471869c036b622a")):
        assert event.digest() == as_event(event, {}).digest()
        assert event.digest().hex().startswith(start)


@given(st.none() | st.text(), st.text())
def test_the_digest_of_text_is_the_one_that_audit_trails_hold(asked, said):
    stored = sha256(to_json((asked, said, [], [], None, [], None))).digest()
    assert AgentOutput(input=asked, output=said).digest() == stored


@pytest.mark.parametrize(
    ("given", "end"), [(True, True), ("true", True), (None, False), ("2025-03-01T10:00:00Z", False)]
)
def test_only_a_true_end_ends_a_conversation_and_no_other_costs_the_event(given, end):
    assert AgentOutput.model_validate_json(json.dumps({"output": "Hi.", "end": given})).end is end
