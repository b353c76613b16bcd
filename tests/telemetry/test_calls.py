import asyncio

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from sidecar import Verifier
from sidecar.telemetry import metrics, spans
from sidecar.testing import Reply, ScriptedJudge
from tests.support.opinions import approves

PRICE = {"input": 1, "output": 4}


@pytest.fixture
def finished(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(spans, "tracer", provider.get_tracer("test"))
    monkeypatch.setattr(spans, "enabled", lambda: True)
    return exporter.get_finished_spans


async def test_tokens_are_on_call_spans_alone_and_add_up_to_what_the_judge_counted(finished):
    judge = ScriptedJudge(Reply("private words", status=429), approves, price=PRICE, latency=0.005)
    verifier = Verifier("standard", judges={"j": judge})
    events = [{"input": f"private task {n}", "output": "private answer", "tenant": "acme"} for n in range(64)]
    verdicts = await asyncio.gather(*map(verifier.averify, events))

    by_id = {span.context.span_id: span for span in finished()}
    calls = [span for span in finished() if "gen_ai.usage.input_tokens" in span.attributes]
    assert len(calls) == judge.usage.calls == 64 * 5
    for call in calls:
        assert (call.name, call.attributes["sidecar.tenant"]) == ("chat scripted", "acme")
        assert by_id[call.parent.span_id].name == f"stage {call.attributes['sidecar.stage']}"

    def total(name):
        return sum(span.attributes.get(name, 0) for span in finished())

    assert total("gen_ai.usage.input_tokens") == total("llm.token_count.prompt") == judge.usage.input_tokens
    assert total("gen_ai.usage.output_tokens") == judge.usage.output_tokens
    assert total("llm.cost.total") == pytest.approx(sum(verdict.usage.cost_usd for verdict in verdicts))
    assert [s.attributes["error.type"] for s in finished() if "error.type" in s.attributes] == [
        "rate_limited"
    ]
    assert not any("private" in span.to_json() for span in finished())


async def test_a_reservation_is_marked_and_an_unknown_cost_is_left_out(finished):
    await Verifier("confidence", judges={"j": ScriptedJudge(Reply("Hm.", usage=False))}).averify(output="Hi.")
    assert finished()[0].attributes["sidecar.usage.estimated"] is True
    assert "llm.cost.total" not in finished()[0].attributes


async def test_spend_is_counted_by_owner_up_to_a_cap_on_labels(monkeypatch):
    monkeypatch.setattr(metrics, "_owners", metrics.Labels(1))
    judge = ScriptedJudge(
        Reply({"reason": "", "confidence": 1, "relevance": 1}, usage=(100, 10)), price=PRICE
    )
    verifier = Verifier("confidence", judges={"metered": judge})
    for tenant in "abca":
        await verifier.averify(output="Hi.", agent="bot", tenant=tenant)

    def value(name, **labels):
        return metrics.REGISTRY.get_sample_value(name, {"judge": "metered", **labels})

    assert (
        value("sidecar_tokens_total", stage="confidence", agent="bot", tenant="a", direction="input") == 100
    )
    others = value("sidecar_cost_usd_total", stage="confidence", agent="(other)", tenant="(other)")
    assert others == pytest.approx(2 * 140e-6)
    assert value("sidecar_judge_calls_total", result="answered") == 3
    assert (value("sidecar_judge_cache_hits_total"), value("sidecar_judge_up")) == (1, 1)
