import pytest

from sidecar.testing import ScriptedServer
from tests.support.spans import attributes, receiver, spans_in

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
REPLY = {"reason": "judge-words", "confidence": 0.9, "relevance": 0.9}


@pytest.mark.parametrize("protocol", ["grpc", "http/protobuf"])
def test_64_events_at_once_are_counted_exactly_in_verdicts_and_in_the_producers_trace(site, protocol):
    spans = []
    with (
        ScriptedServer(REPLY, latency=0.3) as server,
        receiver(protocol, lambda r: spans.extend(spans_in(r))) as env,
    ):
        process = site.start(
            env=env,
            judges={"j": server.settings(price={"input": 1, "output": 2})},
            chains={"main": {"stages": ["secrets", "confidence"], "budget": {"tokens": 3000, "calls": 1}}},
        )
        events = [
            {"tenant": "acme", "input": "agent-words", "output": "agent-words " * n} for n in range(1, 65)
        ]
        site.send(*events, headers=[("traceparent", f"00-{TRACE}-{PARENT}-01".encode())])
        verdicts = site.read("verdicts", 64)
        metrics = process.get("/metrics").text
        assert process.stop() == 0
    named = {
        name: [span for span in spans if span.name.startswith(name)] for name in ("verify", "stage", "chat")
    }
    assert [len(found) for found in named.values()] == [64, 64, 64]
    assert {verdict["outcome"] for verdict in verdicts} == {"pass"}
    for kind in ("input_tokens", "output_tokens"):
        counted = getattr(server.usage, kind)
        assert sum(verdict["usage"][kind] for verdict in verdicts) == counted
        assert sum(attributes(span).get(f"gen_ai.usage.{kind}", 0) for span in spans) == counted
        for name in ("verify", "stage"):
            assert sum(attributes(span)[f"sidecar.usage.{kind}"] for span in named[name]) == counted
    assert max(v["usage"]["input_tokens"] + v["usage"]["output_tokens"] for v in verdicts) <= 3000
    assert {span.trace_id.hex() for span in spans} == {TRACE}
    assert {verdict["span_id"] for verdict in verdicts} == {PARENT}
    assert {span.parent_span_id.hex() for span in named["verify"]} == {PARENT}
    for parent, child in (("verify", "stage"), ("stage", "chat")):
        assert {span.parent_span_id for span in named[child]} == {span.span_id for span in named[parent]}
    root = attributes(named["verify"][0])
    assert (root["sidecar.stage.secrets.outcome"], root["sidecar.tenant"]) == ("pass", "acme")
    assert named["verify"][0].events[0].name == "gen_ai.evaluation.result"
    assert "-words" not in f"{spans}{metrics}{process.log}"


def test_sampling_keeps_every_failure_even_from_a_trace_that_was_sampled_out(site):
    spans = []
    with receiver("http/protobuf", lambda request: spans.extend(spans_in(request))) as env:
        process = site.start(env=env, tracing={"sample": 0})
        events = [{"output": "Fine."}] * 20 + [{"output": "Pay with 4111 1111 1111 1111."}]
        site.send(*events, headers=[("traceparent", f"00-{TRACE}-{PARENT}-00".encode())])
        site.read("verdicts", 21)
        process.stop()
    assert [attributes(span)["sidecar.outcome"] for span in spans] == ["fail"]
