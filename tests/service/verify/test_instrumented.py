"""Real instrumentation, a real Collector and real Kafka, with a scripted model and a scripted judge."""

import contextlib
import json
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from sidecar.ingest.otlp.wire import read_spans
from sidecar.testing import Reply, ScriptedServer
from tests.support.needs import need
from tests.support.otlp import TRACE, batch, logged, logs, retrieval
from tests.support.otlp import span as a_span
from tests.support.service import wait_for

ROOT = Path(__file__).parents[3]
COLLECTOR = ROOT / ".tools" / "otelcol"

CALL = {"id": "c1", "type": "function", "function": {"name": "stock", "arguments": "{}"}}
ASKS = {"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [CALL]}}
ASKS_FOR_A_TOOL = Reply(body={"id": "r", "object": "chat.completion", "model": "scripted", "choices": [ASKS]})
# One figure is only in the retrieval span, and the other only in the tool's result.
GROUNDED, INVENTED = "It costs 47 euros, and 312 are in stock.", "It costs 53 euros."


@contextlib.contextmanager
def collector(site, encoding):
    need(COLLECTOR.exists(), "the Collector is not built: run tests/support/collector/build.sh")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    exporter = {
        "brokers": [site.bootstrap],
        "partition_traces_by_id": True,
        "partition_logs_by_trace_id": True,
    }
    topic, signals = {"topic": site.topic("spans"), "encoding": encoding}, ("traces", "logs")
    config = {
        "receivers": {"otlp": {"protocols": {"http": {"endpoint": f"127.0.0.1:{port}"}}}},
        "exporters": {"kafka": {**exporter, **dict.fromkeys(signals, topic)}},
        "service": {
            "pipelines": {signal: {"receivers": ["otlp"], "exporters": ["kafka"]} for signal in signals},
            "telemetry": {"metrics": {"level": "none"}},
        },
    }
    (path := site.folder / "collector.yaml").write_text(json.dumps(config))
    with (log := site.folder / "collector.log").open("w") as out:
        process = subprocess.Popen([COLLECTOR, "--config", path], stderr=out)
    try:
        wait_for(lambda: "Everything is ready" in log.read_text() or process.poll(), "the Collector")
        assert process.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def run_agent(url):
    with ScriptedServer(ASKS_FOR_A_TOOL, GROUNDED, ASKS_FOR_A_TOOL, INVENTED) as model:
        command = [sys.executable, "-m", "tests.support.instrumented_agent", model.url, f"{url}/v1/traces"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def settings(site, encoding, *more_stages):
    return {
        "topics": {"input": [{"name": site.topic("spans"), "format": encoding}]},
        "ingest": {"traces": {"wait_seconds": 1}},
        "chains": {"shop": {"stages": ["tools", *more_stages, {"figures": {"strict": True}}]}},
    }


def assert_verdicts(verdicts, traces):
    found = sorted((v["agent"], v["trace_id"], v["outcome"], v["stages"][-1]["outcome"]) for v in verdicts)
    assert found == [
        ("openinference", traces["openinference"], "fail", "fail"),
        ("openinference", traces["openinference"], "pass", "not_applicable"),
        ("opentelemetry", traces["opentelemetry"], "pass", "not_applicable"),
        ("opentelemetry", traces["opentelemetry"], "pass", "pass"),
    ]


def test_spans_come_out_as_verdicts_in_their_own_trace_and_ours_give_none(site):
    site.create("spans", partitions=2)
    with collector(site, "otlp_proto") as url, ScriptedServer() as judge:
        env = {"OTEL_EXPORTER_OTLP_ENDPOINT": url, "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf"}
        config = settings(site, "otlp_proto", "confidence")
        service = site.start(
            env=env | {"OTEL_BSP_SCHEDULE_DELAY": "50"}, judges={"j": judge.settings()}, **config
        )
        traces = run_agent(url)
        assert_verdicts(site.read("verdicts", 4), traces)

        def spans(name=""):
            read = [
                span for record in site.records("spans") for span in read_spans(record.value(), "otlp_proto")
            ]
            return [span for span in read if span.name.startswith(name)]

        wait_for(lambda: len(spans("verify shop")) == 4, "the verdicts' spans")
        ours = [span for span in spans() if span.scope == "verdict-sidecar"]
        assert {span.trace_id for span in ours} == set(traces.values())
        assert any(span.name.startswith("chat ") for span in ours)
        for span in spans("verify shop"):
            assert span.attributes["sidecar.event.id"] == f"{span.trace_id}-{span.parent_id}"

        counted = f'reason="own_span",topic="{site.topic("spans")}"}} {len(ours)}.0'
        wait_for(lambda: counted in service.get("/metrics").text, "our own spans to be read back")
        assert service.stop() == 0
    assert len(site.read("verdicts")) == 4
    assert site.read("dead-letters") == []


@pytest.mark.parametrize("way_in", ["collector", "gate"])
def test_spans_in_json_give_the_same_verdicts(site, way_in):
    with site.running(**settings(site, "otlp_json")) as running, contextlib.ExitStack() as stack:
        url = f"http://127.0.0.1:{running.status.ports['ingest.gate']}"
        traces = run_agent(
            stack.enter_context(collector(site, "otlp_json")) if way_in == "collector" else url
        )
        assert_verdicts(site.read("verdicts", 4), traces)


@pytest.mark.parametrize("way_in", ["collector", "gate"])
def test_log_events_meet_their_spans_on_one_partition(site, way_in):
    site.create("spans", partitions=4)
    requests = {
        "traces": batch(retrieval(1, "It costs 47 euros."), a_span(2, {"gen_ai.operation.name": "chat"})),
        "logs": logs(logged(2, "gen_ai.choice", {"message": {"content": INVENTED}}, 2 * 10**18)),
    }
    with site.running(**settings(site, "otlp_proto")) as running, contextlib.ExitStack() as stack:
        url = f"http://127.0.0.1:{running.status.ports['ingest.gate']}"
        if way_in == "collector":
            url = stack.enter_context(collector(site, "otlp_proto"))
        for signal, body in requests.items():
            headers = {"content-type": "application/x-protobuf"}
            httpx.post(f"{url}/v1/{signal}", content=body, headers=headers, timeout=60).raise_for_status()
            wait_for(lambda: site.records("spans"), "the spans")
        (verdict,) = site.read("verdicts", 1)
    assert (verdict["event_id"], verdict["outcome"]) == (f"{TRACE}-{2:016x}", "fail")
    assert len({record.partition() for record in site.records("spans")}) == 1
