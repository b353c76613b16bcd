import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from pydantic import BaseModel

from sidecar import Verifier
from sidecar.chain.failure_kind import LONGEST_PART, failure_kind
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.telemetry import metrics, spans
from sidecar.testing import ScriptedJudge
from sidecar.testing.script import PASSING
from tests.support.keys import noise, openai_key


class Order(BaseModel):
    total: int
    lines: dict[str, int] = {}


def kinds(stage, *outputs):
    return [Verifier(stage).verify(output=output).failure_kind for output in outputs]


def test_two_patterns_are_two_kinds_and_one_pattern_is_one():
    assert kinds(
        {"predicate": {"forbids": ["sorry", r"as an AI\b"]}}, "sorry", "So sorry!", "as an AI", "ok"
    ) == [
        "predicate:forbidden:sorry",
        "predicate:forbidden:sorry",
        r"predicate:forbidden:as an AI\b",
        None,
    ]


def test_patterns_that_hold_personal_data_are_masked_and_stay_apart():
    addresses = ["jane.roe@gmail.com", "john.roe@gmail.com"]
    assert kinds({"predicate": {"forbids": addresses}}, *addresses) == [
        "predicate:forbidden:[EMAIL] #1",
        "predicate:forbidden:[EMAIL] #2",
    ]


@pytest.mark.parametrize("schema", [Order, Order.model_json_schema()])
def test_two_schema_paths_are_two_kinds_and_no_key_of_the_agents_is_in_them(schema):
    outputs = [{}, {"total": "x"}, "prose", {"total": 1, "lines": {"zebra": "x"}}]
    *found, again = kinds({"schema": {"schema": schema}}, *outputs, '{"total": 1, "lines": {"yak": "y"}}')
    assert len(set(found)) == len(outputs)
    assert again == found[-1]
    assert "total" in found[0] and "zebra" not in again


def test_two_kinds_of_secret_are_two_kinds():
    keys = openai_key(), "ghp_" + noise(36)
    first, second = kinds("secrets", *keys)
    assert first != second and first.startswith("secrets:") and second.startswith("secrets:")


def test_a_judges_free_reason_makes_no_kind():
    verifier = Verifier("confidence", judges={"j": ScriptedJudge({**PASSING, "confidence": 0.1})})
    verdict = verifier.verify(input="Hi", output="Bye")
    assert (verdict.outcome, verdict.failure_kind) == ("fail", None)


@given(st.lists(st.text(min_size=1).map(lambda end: "x" * 70 + end), min_size=2, max_size=2, unique=True))
def test_a_kind_is_short_and_printable_and_keeps_subjects_apart(subjects):
    findings = [Finding(kind="k", path="", subject=subject) for subject in subjects]
    keys = {failure_kind(StageResult(stage="s", outcome="fail", findings=[f]), False) for f in findings}
    assert len(keys) == 2
    assert all(key.isprintable() and len(key) <= LONGEST_PART + 4 for key in keys)


def test_the_metric_takes_only_so_many_kinds(monkeypatch):
    monkeypatch.setattr(metrics, "_failure_kinds", metrics.Labels(1))
    verifier = Verifier(config={"chains": {"kinds": {"stages": [{"predicate": {"forbids": list("abc")}}]}}})
    for output in "aabc":
        metrics.VERDICTS.count(verifier.verify(output=output))
    for agent, kind in ("default", "predicate:forbidden:a"), (metrics.OTHER, metrics.OTHER):
        labels = {"chain": "kinds", "agent": agent, "kind": kind}
        assert metrics.REGISTRY.get_sample_value("sidecar_failures_total", labels) == 2


def test_two_tools_that_are_not_on_offer_are_two_kinds():
    verifier = Verifier("tools")
    verdicts = [verifier.verify(tool_calls=[{"name": name}], tools=["look"]) for name in ("wipe", "pay")]
    assert [each.failure_kind for each in verdicts] == ["tools:unknown_tool:wipe", "tools:unknown_tool:pay"]


def test_a_verdicts_span_has_its_kind_and_its_unchecked_stages():
    verdict = Verifier({"predicate": {"forbids": "sorry"}}, "pii").verify(output="sorry")
    span = TracerProvider(sampler=ALWAYS_ON, shutdown_on_exit=False).get_tracer("test").start_span("verify")
    spans.end_verdict(span, AgentOutput(output="sorry"), verdict, ())
    assert span.attributes["sidecar.failure_kind"] == "predicate:forbidden:sorry"
    assert span.attributes["sidecar.unchecked"] == ("pii",)
