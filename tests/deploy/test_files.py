"""What is under deploy/, and the ready configs."""

import importlib
import json
import re

import pytest
import yaml

from scripts.dockerfile import stages
from sidecar import Verifier
from sidecar.config import load
from sidecar.console.identity import Identities
from sidecar.telemetry.metrics import REGISTRY
from sidecar.testing import ScriptedJudge
from tests.support.keys import openai_key
from tests.support.programs import ROOT, run

DEPLOY = ROOT / "deploy"
TOKEN = {"REVIEW_TOKEN": "0123456789abcdef"}


def test_the_compose_file_is_valid_and_its_parts_meet(monkeypatch):
    services = json.loads(
        run("docker-compose", "-f", DEPLOY / "compose.yaml", "config", "--format=json", env=TOKEN)
    )
    for service in services["services"].values():
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
        assert all(
            (DEPLOY / v["source"]).is_file() for v in service.get("volumes", []) if v["type"] == "bind"
        )
    config, collector = load(DEPLOY / "sidecar.yaml"), yaml.safe_load((DEPLOY / "collector.yaml").read_text())
    exporter = collector["exporters"]["kafka"]
    assert exporter["brokers"] == [config.kafka.bootstrap_servers]
    assert (
        config.kafka.bootstrap_servers
        in services["services"]["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    )
    assert tuple(exporter["traces"].values()) in [(topic.name, topic.format) for topic in config.topics.input]
    monkeypatch.setenv("REVIEW_TOKEN", TOKEN["REVIEW_TOKEN"])
    assert Identities(config.console).uses_tokens


def test_the_collector_takes_its_config():
    run("otelcol", "validate", "--config", DEPLOY / "collector.yaml")


def test_the_dockerfile_copies_only_what_its_context_holds():
    allowed = tuple(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M))
    copies = [rest.split() for stage in stages() for step, rest in stage.steps if step == "COPY"]
    sources = [source for words in copies if not words[0].startswith("--from") for source in words[:-1]]
    assert sources and all(source.startswith(allowed) and (ROOT / source).exists() for source in sources)
    assert not re.search(
        r"^(torch|sentence-transformers)==", (ROOT / "requirements/runtime.txt").read_text(), re.M
    )


def expressions():
    rules = yaml.safe_load((DEPLOY / "alerts.yaml").read_text())["groups"][0]["rules"]
    panels = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
    return [(rule["expr"], rule["annotations"]["summary"]) for rule in rules] + [
        (target["expr"].replace("$__rate_interval", "1m"), target["legendFormat"])
        for panel in panels
        for target in panel["targets"]
    ]


def exported():
    """The labels of each series that the service can export."""
    for file in ROOT.glob("sidecar/**/*.py"):
        if "REGISTRY" in file.read_text():
            importlib.import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
    suffixes = {"counter": ["_total"], "gauge": [""], "histogram": ["_bucket", "_count", "_sum"]}
    return {
        family.name + suffix: {*getattr(collector, "_labelnames", ()), *getattr(family, "_labelnames", ())}
        for collector in REGISTRY._collector_to_names
        for family in collector.collect()
        for suffix in suffixes.get(family.type, [])
    }


def test_every_metric_and_label_that_is_named_is_exported():
    series = exported()
    for expression, text in expressions():
        metrics = re.findall(r"sidecar_\w+", expression)
        assert metrics and set(metrics) <= series.keys(), expression
        labels = {*re.findall(r'(\w+)=~?"', expression), *re.findall(r"{{ ?(?:\$labels\.)?(\w+)", text)}
        labels |= {label for group in re.findall(r"by \((.*?)\)", expression) for label in group.split(", ")}
        for metric in metrics:
            assert labels - {"le", "instance", "namespace"} <= series[metric], expression


def test_prometheus_takes_the_config_the_rules_and_the_dashboards_queries(tmp_path):
    run("promtool", "check", "config", DEPLOY / "prometheus.yaml")
    rules = [{"record": f"query_{number}", "expr": query} for number, (query, _) in enumerate(expressions())]
    (file := tmp_path / "rules.yaml").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    run("promtool", "check", "rules", file)


@pytest.mark.parametrize(
    ("series", "values", "alert"),
    [
        ("sidecar_dead_letters_total", "1+0x30", None),
        ("sidecar_dead_letters_total", "_x25 1+0x5", "SidecarDeadLetters"),
        ('sidecar_review_events_total{kind="overflow_expired"}', "_x25 1+0x5", "SidecarEscalationsLost"),
        ("sidecar_records_removed_total", "_x25 0+0x5", "SidecarRecordsRemoved"),
        ("sidecar_receiver_up", "1+0x5 0+0x25", "SidecarReceiverDown"),
        ("sidecar_lag", "2000+100x30", "SidecarFallingBehind"),
        ("sidecar_lag", "9000-100x30", None),
        ("sidecar_audit_records", "500+0x20 20+1x10", "SidecarAuditTrailShrank"),
        ("sidecar_audit_records", "500+0x20 0+0x10", None),
    ],
)
def test_an_alert_fires_only_when_it_should(series, values, alert, tmp_path):
    firing = [{"labels": f'{{alertname="{alert}"}}', "value": 1}] * bool(alert)
    case = {
        "interval": "1m",
        "input_series": [
            {"series": series, "values": values},
            {"series": "sidecar_ready", "values": "1+0x30"},
        ],
        "promql_expr_test": [
            {
                "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                "eval_time": "29m",
                "exp_samples": firing,
            }
        ],
    }
    (file := tmp_path / "test.yaml").write_text(
        json.dumps({"rule_files": [str(DEPLOY / "alerts.yaml")], "tests": [case]})
    )
    run("promtool", "test", "rules", file)


@pytest.mark.parametrize("name", ["rag-assistant", "tool-agent", "coding-agent"])
def test_a_ready_config_runs(name):
    config = load(ROOT / f"streams/{name}.yaml")
    judge = ScriptedJudge("no verdict", price={"input": 0.15, "output": 0.6})
    verifier = Verifier(config=config, judges={"fast": judge})
    assert verifier.verify(output=f"Use the key {openai_key(1)}.").action == "escalate"
    assert not judge.calls
    chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "When do you open?"}]
    outcomes = {
        verifier.verify(id=str(number), input=chat, sources="We open at 9.", output="We open at 9.").outcome
        for number in range(1 if name == "rag-assistant" else 20)
    }
    assert judge.calls and "unverified" in outcomes
