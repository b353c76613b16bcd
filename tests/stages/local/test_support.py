import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.events import AgentOutput
from sidecar.events.reading import evidence
from sidecar.stages.local.support.cases import Dossier
from sidecar.stages.local.support.passages import LONGEST, read
from sidecar.stages.local.support.statements import statements
from sidecar.stages.local.support.switches import Switches

TEXT = st.text() | st.lists(st.sampled_from(["No ", "wifi ", "Zed ", "12 ", ". ", "\n", "_", "x" * 300])).map(
    "".join
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=4),
    max_leaves=12,
)


def passages(value):
    return [passage.text for passage in read(json.dumps(value)).passages]


def test_a_nested_value_names_the_record_that_it_belongs_to():
    flights = [{"flight_number": f"HAT{n}", "prices": {"economy": n * 100}} for n in (1, 2)]
    assert passages(flights) == [
        "flight number: HAT1.",
        "flight number: HAT1, prices - economy: 100.",
        "flight number: HAT2.",
        "flight number: HAT2, prices - economy: 200.",
    ]


def test_text_that_only_looks_like_json_is_prose():
    assert [passage.text for passage in read("[1] Owls hunt at night.").passages] == [
        "[1] Owls hunt at night."
    ]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("It offers takeout and outdoor seating, but no Wi-Fi.", (0, 0)),
        ("It offers Wi-Fi and outdoor seating.", (1, 0)),
        ("It doesn't do take-out.", (1, 0)),
        ("There is no music.", (0, 1)),
    ],
)
def test_a_claim_is_held_against_yes_or_no_fields(claim, expected):
    fields = {"OutdoorSeating": True, "WiFi": "no", "take_out": True, "music": None}
    assert Switches(read(json.dumps(fields)).switches).disputes(claim) == expected


def test_talk_about_the_sources_is_left_out_of_a_claim_but_not_of_its_place():
    output = "Based on the given passages, **owls** hunt at night (Passage 2)."
    [statement] = statements(AgentOutput(output=output))
    assert (statement.text, statement.place.end) == ("Owls hunt at night.", len(output))


def test_a_repeated_source_is_read_once():
    event = AgentOutput(output="Owls hunt.", sources=["Owls hunt mice at night."])
    first, second = (Dossier(list(statements(event)), evidence(event)) for _ in range(2))
    assert first.readings[0] is second.readings[0]


@pytest.mark.parametrize(("claims", "wide"), [(3, True), (4, False)])
def test_an_output_of_few_claims_is_read_against_more_evidence(claims, wide):
    talk = [f"Guest {name} will bring a dish of something warm along with her." for name in "ABCDEFGHIJ"]
    event = AgentOutput(output="The guests bring dishes. " * claims, sources=[" ".join(talk)])
    case = Dossier(list(statements(event)), evidence(event)).cases(np.ones((0, 1), np.float32))[0]
    assert all(line in case.premise for line in talk) == wide


@given(JSON)
def test_json_evidence_is_cut_small_and_loses_no_word(value):
    def values(item):
        if isinstance(item, dict | list):
            return [
                leaf
                for child in (item.values() if isinstance(item, dict) else item)
                for leaf in values(child)
            ]
        return [item]

    found = passages([value])
    assert all(len(text) <= 2 * LONGEST for text in found)
    if any("Zed" in str(leaf) for leaf in values(value)):
        assert "Zed" in "".join(found)


@given(JSON, st.lists(JSON.map(json.dumps) | TEXT, min_size=1, max_size=3))
def test_every_claim_of_any_event_gets_a_case(output, sources):
    event = AgentOutput(output=[output], sources=[*sources, "Owls hunt."])
    claims = list(statements(event))
    dossier = Dossier(claims, evidence(event))
    cases = dossier.cases(np.ones((len(dossier.texts), 1), np.float32))
    assert [case.statement for case in cases] == claims
    assert all(case.premise != "" and np.isfinite(list(case.signals.values())).all() for case in cases)
