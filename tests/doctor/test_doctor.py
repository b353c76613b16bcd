import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sidecar.testing import Reply, ScriptedServer
from tests.support.command import sidecar
from tests.support.kubernetes import free_port
from tests.support.registry import FakeRegistry


def doctor(config, *arguments, env=None):
    done = sidecar("doctor", "--json", "--config", config, *arguments, env=env)
    checks = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == any(check["status"] == "problem" for check in checks), done.stderr
    return {(check["part"], check["status"]): check["message"] for check in checks}


@pytest.fixture
def collector():
    class Traces(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200 if self.path == "/v1/traces" else 404)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Traces) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_sound_set_up_passes_and_no_topic_is_made(site, collector):
    with ScriptedServer("ready") as judge:
        config = site.config_file(judges={"fast": judge.settings()}, drift={"semantic": True})
        found = doctor(config, env={"OTEL_EXPORTER_OTLP_ENDPOINT": collector})
        assert len(judge.requests) == 1
    parts = ("broker", "ACLs", "judges", "chains", "models", "collector")
    assert found.keys() == {("topics", "warning"), *((part, "ok") for part in parts)}
    assert "took a span" in found["collector", "ok"] and site.input in found["topics", "warning"]
    assert not any(name.startswith(site.prefix) for name in site.admin.list_topics(timeout=30).topics)


def test_one_run_names_every_problem(collector, tmp_path):
    with ScriptedServer(Reply("no", status=401)) as wrong, ScriptedServer("ready") as right:
        config = {
            "kafka": {"bootstrap_servers": f"127.0.0.1:{free_port()}"},
            "judges": {"fast": wrong.settings(fallbacks=["spare"]), "spare": right.settings()},
            "models": {"offline": True, "cache_dir": str(tmp_path)},
            "audit": {},
        }
        (file := tmp_path / "config.yaml").write_text(json.dumps(config))
        found = doctor(file, env={"OTEL_EXPORTER_OTLP_ENDPOINT": f"{collector}/wrong"})
    words = {
        "broker": "connection refused",
        "keys": "AUDIT_KEY is not set",
        "judges": "'fast'",
        "models": "sidecar models pull",
        "collector": "OTEL_EXPORTER_OTLP_ENDPOINT",
    }
    assert all(text in found[part, "problem"] for part, text in words.items()), found
    assert "spare" in found["judges", "ok"]


def test_topics_that_would_lose_state_are_named(site):
    site.create("review-state", partitions=2)
    site.create("audit")
    site.create("ledger", retention_ms="1000")
    config = site.config_file(audit={}, budgets=[{"tokens": 1, "per": "day"}], judges={"j": {"model": "a/b"}})
    done = sidecar("doctor", "--role=review", "--role=audit", "--config", config, env={"AUDIT_KEY": "weak"})
    for words in (
        "review-state has 2 partitions",
        "set cleanup.policy=compact",
        "audit would lose its oldest",
        "ledger could forget what was spent",
    ):
        assert words in done.stdout
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("status", "expected", "words"),
    [(None, "ok", "answers"), (401, "problem", "refused the login"), (404, "problem", "ingest.registry.url")],
)
def test_the_schema_registry_is_asked(site, status, expected, words):
    with FakeRegistry() as registry:
        registry.status = status
        topics = {"input": [{"name": site.input, "format": "avro"}]}
        found = doctor(site.config_file(topics=topics, ingest={"registry": {"url": registry.url}}))
    assert words in found["registry", expected]


def test_a_review_role_that_takes_up_retries_needs_the_judges_too(site):
    judges = {"j": {"model": "openai/m", "api_key_env": "NO_SUCH_KEY"}}
    chains = {"all": {"stages": ["confidence"], "on_fail": "retry(1) -> repair"}}
    found = doctor(site.config_file(judges=judges, chains=chains), "--role=review", "--no-call")
    assert "NO_SUCH_KEY" in found["judges", "problem"]


def test_acls_are_printed_without_a_broker():
    assert sidecar("doctor", "--acls", "--role=monitor").stdout.splitlines() == [
        "--operation Read --group verdict-sidecar.monitor --topic verify.signals",
        "--operation DescribeConfigs --operation Write --topic verify.drift",
        "--operation DescribeConfigs --operation Read --operation Write --topic verify.monitor-state",
        "--operation Write --resource-pattern-type prefixed --transactional-id verdict-sidecar.monitor.",
    ]
