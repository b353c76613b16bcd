import contextlib
import json
import os
import shutil
import sys

import httpx
import psutil
import pytest
import yaml

from sidecar.config import load
from sidecar.kafka import topics
from sidecar.models.library import Library
from tests.support.kubernetes import api_server, confined, free_port, started
from tests.support.programs import ROOT, run
from tests.support.service import merged, wait_for

CHART = ROOT / "helm/verdict-sidecar"
LEAST = {"kafka": {"bootstrapServers": "kafka:9092"}}
CONFIG = """
topics: {input: [a, {name: b_spans, format: otlp_proto}], prefix: V_1, partitions: 4, retention_days: 30}
kafka: {drain_seconds: 60.5, tls: true}
chains:
  zebra: {match: {agent: z}, stages: [secrets]}
  aardvark: {stages: [pii]}
review: {queues: {legal: {topic: legal.escalations}, plain: {}}}
console: {reviewers: {ana: {token_env: ANA}}, allowed_hosts: [review.example]}
ingest: {gate: {token_envs: [GATE_TOKEN]}}
audit:
"""
EVERYTHING = {
    "config": CONFIG,
    "kafka": {
        "bootstrapServers": "kafka:9093",
        "tls": {"caSecret": {"name": "ca"}, "certificateSecret": {"name": "user"}},
        "sasl": {"mechanism": "SCRAM-SHA-512", "username": "sidecar", "passwordSecret": {"name": "user"}},
    },
    "secrets": ["keys"],
    "perRole": True,
    "roleValues": {
        "audit": {"replicas": 2, "secrets": ["audit"], "kafka": {"sasl": {"username": "auditor"}}}
    },
    "otlpEndpoint": "http://collector:4318",
    "console": {"expose": True},
    "gate": {"expose": True},
    "serviceAccount": {"annotations": {"role": "sidecar"}},
    "podLabels": {"team": "1"},
    "tolerations": [{"operator": "Exists"}],
    "keda": {"enabled": True, "authentication": "kafka"},
    "podDisruptionBudget": {"enabled": True},
    "networkPolicy": {
        "enabled": True,
        "metricsFrom": [{"podSelector": {}}],
        "gateFrom": [{"namespaceSelector": {}}],
        "egress": [{"ports": [{"port": 9093}]}],
    },
    "serviceMonitor": {"enabled": True},
    "strimzi": {"enabled": True, "cluster": "main"},
}
RULE = """
import os
def holds(_):
    writable = [path for path in ("/", "/opt", "/usr", "/etc/sidecar", "/tmp") if os.access(path, os.W_OK)]
    return False, f"{os.getuid()} {writable}"
"""
OPERATORS = [
    "keda.sh/v1alpha1/ScaledObject",
    "monitoring.coreos.com/v1/ServiceMonitor",
    "kafka.strimzi.io/v1/KafkaTopic",
]


@pytest.fixture
def helm(tmp_path):
    def helm(*arguments, values=None, ok=True, kubeconfig=os.devnull):
        (file := tmp_path / "values.json").write_text(json.dumps(values))
        homes = {f"HELM_{kind}_HOME": str(tmp_path / "helm-home") for kind in ("CACHE", "CONFIG", "DATA")}
        given = ["--values", file] if values else []
        return run("helm", *arguments, *given, env={**homes, "KUBECONFIG": str(kubeconfig)}, ok=ok)

    return helm


@pytest.fixture
def example(helm, tmp_path):
    shutil.copytree(ROOT / "helm", tmp_path / "helm")
    helm("dependency", "update", "--skip-refresh", chart := tmp_path / "helm/example-agent")
    return chart


def render(helm, values, chart=CHART, release="shop"):
    return [
        each
        for each in yaml.safe_load_all(helm("template", release, chart, "-n", "prod", values=values))
        if each
    ]


def named(objects, kind):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] == kind}


def test_lint_passes(helm, example):
    for chart, values in [(CHART, LEAST), (CHART, EVERYTHING), (example, None)]:
        assert "0 chart(s) failed" in helm("lint", "--strict", chart, values=values)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"kafka": {"bootstrapServers": ""}}, "Set kafka.bootstrapServers"),
        ({"replica": 2}, "replica"),
        ({"config": {"chains": {}}}, "want string"),
        ({"config": "chains: ["}, "not a YAML mapping"),
        ({"console": {"expose": True}}, "needs console.reviewers"),
        ({"gate": {"expose": True}}, "needs ingest.gate.token_envs"),
        ({"gate": {"expose": True}, "config": "ingest: {gate: true}"}, "needs ingest.gate.token_envs"),
        ({"gate": {"expose": True}, "roles": ["review"]}, "needs the verify role"),
        ({"keda": {"enabled": True}, "kafka": {"tls": {"enabled": True}}}, "keda.authentication"),
        ({"roleValues": {"verify": {"replicas": 2}}}, "needs perRole"),
        ({"roles": ["monitor", "review", "audit"]}, "leaves the audit role off"),
        ({"config": "kafka: {sasl: {mechanism: PLAIN, username: u, password: p}}"}, "no password"),
        ({"config": "kafka: {tls: {key_password: p}}"}, "no password"),
    ],
)
def test_a_mistake_in_the_values_is_named(helm, values, words):
    assert words in helm("template", CHART, values=merged(LEAST, values), ok=False)


def test_each_option_shapes_what_is_rendered(helm, monkeypatch):
    objects = render(helm, EVERYTHING)
    workloads = {name.rpartition("-")[2]: each["spec"] for name, each in named(objects, "Deployment").items()}
    assert {role: spec.get("replicas") for role, spec in workloads.items()} == {
        "verify": None, "monitor": 1, "review": 1, "audit": 2,
    }  # fmt: skip
    for role, spec in workloads.items():
        (container,) = spec["template"]["spec"]["containers"]
        assert container["args"] == ["run", f"--role={role}"]
        assert spec["template"]["spec"]["terminationGracePeriodSeconds"] == 86
        assert container["envFrom"] == [{"secretRef": {"name": "audit" if role == "audit" else "keys"}}]
        with monkeypatch.context() as patch:
            for variable in container["env"]:
                patch.setenv(variable["name"], variable.get("value", "from a Secret"))
            config = load(
                yaml.safe_load(named(objects, "ConfigMap")["shop-verdict-sidecar"]["data"]["sidecar.yaml"])
            )
        assert list(config.chains) == ["zebra", "aardvark"]
        assert config.kafka.sasl.username == ("auditor" if role == "audit" else "sidecar")
        assert ("shop-verdict-sidecar-console.prod.svc" in config.console.allowed_hosts) == (role == "review")
        assert "review.example" in config.console.allowed_hosts
        ports = {port["name"]: port["containerPort"] for port in container["ports"]}
        exposed = ("0.0.0.0", config.ingest.gate.port) if role == "verify" else ("127.0.0.1", None)
        assert (config.ingest.gate.host, ports.get("gate")) == exposed
        ready = "/readyz?serving" if role in ("verify", "review") else "/readyz"
        assert container["readinessProbe"]["httpGet"]["path"] == ready

    gate = named(objects, "Service")["shop-verdict-sidecar-gate"]["spec"]
    assert gate["selector"] == workloads["verify"]["selector"]["matchLabels"]
    (scaler,) = named(objects, "ScaledObject").values()
    assert scaler["spec"]["scaleTargetRef"]["name"] == "shop-verdict-sidecar-verify"
    assert [(t["metadata"]["consumerGroup"], t["metadata"]["topic"]) for t in scaler["spec"]["triggers"]] == [
        (config.kafka.group, topic.name) for topic in config.topics.input
    ]
    (policy,) = named(objects, "NetworkPolicy").values()
    assert policy["spec"]["ingress"] == [
        {"ports": [{"port": "sidecar-http"}], "from": [{"podSelector": {}}]},
        {"ports": [{"port": "gate"}], "from": [{"namespaceSelector": {}}]},
    ]
    wanted = {topic.name(config.topics): topic for topic in topics.OWN} | {
        "legal.escalations": topics.ESCALATIONS
    }
    assert {
        each["spec"]["topicName"]: (each["spec"]["partitions"], each["spec"]["config"])
        for each in named(objects, "KafkaTopic").values()
    } == {
        name: (topic.partitions(config.topics), topic.config(config.topics) | {"min.insync.replicas": "2"})
        for name, topic in wanted.items()
    }


def test_conversation_and_shadow_chains_turn_their_roles_on_in_both_modes(helm, example):
    config = "chains: {runs: {scope: conversation, stages: [stuck]}, trial: {shadow: true, stages: [pii]}}"
    values = {"config": config, "kafka": {"bootstrapServers": "kafka:9092"}}
    for objects in (render(helm, values), render(helm, {"verdict-sidecar": values}, example)):
        (deployment,) = named(objects, "Deployment").values()
        pod = deployment["spec"]["template"]["spec"]
        container = pod.get("initContainers", pod["containers"])[0]
        assert container["args"][:4] == ["run", "--role=verify", "--role=conversations", "--role=shadow"]


def test_receivers_and_score_servers_turn_their_roles_on(helm):
    config = "{notify: [{url_env: HOOK}], scores: [{format: phoenix, url: 'http://phoenix:6006'}]}"
    (deployment,) = named(render(helm, LEAST | {"config": config}), "Deployment").values()
    assert {"--role=notify", "--role=scores"} <= set(
        deployment["spec"]["template"]["spec"]["containers"][0]["args"]
    )


def test_a_changed_config_restarts_the_pods(helm, example):
    def annotations(values, chart):
        (deployment,) = named(render(helm, values, chart), "Deployment").values()
        return deployment["spec"]["template"]["metadata"]["annotations"]

    change = {"config": "log_level: debug"}
    assert annotations(LEAST, CHART) != annotations(LEAST | change, CHART)
    assert annotations(None, example) != annotations({"verdict-sidecar": change}, example)


def test_an_api_server_takes_both_modes_under_restricted_pod_security(helm, example, tmp_path):
    with api_server(tmp_path) as (api, kubeconfig):
        # These stand in for the operators' definitions, so only the metadata of such objects is checked.
        for group, version, kind in (name.split("/") for name in OPERATORS):
            schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
            spec = {
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            }
            spec["versions"] = [{"name": version, "served": True, "storage": True, "schema": schema}]
            definition = {"metadata": {"name": f"{kind.lower()}s.{group}"}, "spec": spec}
            api.post(
                "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=definition
            ).raise_for_status()
            wait_for(lambda path=f"/apis/{group}/{version}": api.get(path).is_success)
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        api.post(
            "/api/v1/namespaces", json={"metadata": {"name": "prod", "labels": labels}}
        ).raise_for_status()
        api.post("/api/v1/namespaces/prod/serviceaccounts", json={"metadata": {"name": "default"}})
        for release, chart, values in [
            ("least", CHART, LEAST),
            ("x" * 53, CHART, EVERYTHING),
            ("agent", example, None),
        ]:
            helm("install", release, chart, "-n", "prod", values=values, kubeconfig=kubeconfig)

        # The level is enforced on Pods, which no controller is here to make.
        def admit(spec):
            pod = {"metadata": {"name": "pod"}, "spec": spec}
            return api.post("/api/v1/namespaces/prod/pods?dryRun=All&fieldValidation=Strict", json=pod)

        deployments = api.get("/apis/apps/v1/namespaces/prod/deployments").json()["items"]
        assert len(deployments) == 6
        for spec in (deployment["spec"]["template"]["spec"] for deployment in deployments):
            assert (reply := admit(spec)).status_code == 201, reply.text
            del spec.get("initContainers", spec["containers"])[0]["securityContext"]
            assert "violates PodSecurity" in admit(spec).text


@contextlib.contextmanager
def pod(objects, folder, errors=()):
    """Runs the sidecar's container until its start-up probe passes. Yields its spec and a way to probe it.

    By its end it must have logged `errors`, and no others.
    """
    (deployment,) = named(objects, "Deployment").values()
    spec = deployment["spec"]["template"]["spec"]
    (container,) = spec.get("initContainers", spec["containers"])
    library = Library()
    models = library.pull(library.settings.embedder, "embedder").parent
    command, environment = confined(container, spec["volumes"], objects, folder, models)
    assert environment["SIDECAR_HTTP__HOST"] == "0.0.0.0"
    # The only changes: a test stays on loopback, and a download would fail.
    environment |= {"SIDECAR_HTTP__HOST": "127.0.0.1", "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    with started(command, log := folder / "pod.log", environment) as sandbox:

        def probe(kind, path=None):
            assert sandbox.poll() is None, log.read_text()
            target = container[f"{kind}Probe"]["httpGet"]
            try:
                return httpx.get(
                    f"http://127.0.0.1:{ports[target['port']]}{path or target['path']}", timeout=30
                )
            except httpx.TransportError:
                return httpx.Response(599)

        wait_for(lambda: probe("startup").is_success, "the start-up probe")
        yield spec, probe
        psutil.Process(sandbox.pid).children()[0].terminate()
        assert sandbox.wait(spec["terminationGracePeriodSeconds"]) == 0, log.read_text()
    logged = [
        json.loads(line)["event"] for line in log.read_text().splitlines() if '"level": "error"' in line
    ]
    assert logged == list(errors), log.read_text()


def test_the_rendered_deployment_verifies_an_event_unprivileged_and_offline(helm, site, tmp_path):
    chain = {
        "stages": ["secrets", {"similarity": {"threshold": 0}}, {"predicate": {"function": "rule:holds"}}]
    }
    config = {
        "kafka": {"group": site.prefix},
        "topics": site.config()["topics"],
        "chains": {"all": chain},
        "audit": {},
    }
    values = {
        "config": json.dumps(config),
        "kafka": {"bootstrapServers": site.bootstrap},
        "ports": {"http": free_port(), "console": free_port()},
        "secrets": ["keys"],
        "env": [{"name": "PYTHONPATH", "value": "/rules"}],
        "volumes": [{"name": "rules", "configMap": {"name": "rules"}}],
        "volumeMounts": [{"name": "rules", "mountPath": "/rules", "readOnly": True}],
    }
    existing = [
        {"kind": "Secret", "metadata": {"name": "keys"}, "data": {"AUDIT_KEY": os.urandom(32).hex()}},
        {"kind": "ConfigMap", "metadata": {"name": "rules"}, "data": {"rule.py": RULE}},
    ]
    with pod(render(helm, values) + existing, tmp_path) as (_, probe):
        wait_for(lambda: probe("readiness").is_success, "readiness")
        site.send({"input": "When does the shop open?", "output": "The shop opens at nine in the morning."})
        (verdict,) = site.read("verdicts", 1)
        assert [stage["outcome"] for stage in verdict["stages"]] == ["pass", "pass", "fail"]
        assert "10001 ['/tmp']" in verdict["reason"]
        site.records("audit", 1), site.records("review-state", 1)
        wait_for(lambda: "sidecar_drift_embedder_up 1" in probe("liveness", "/metrics").text, "the embedder")


@pytest.mark.parametrize("broker", ["up", "down"])
def test_the_rendered_sidecar_serves_its_agent_with_green_probes(helm, example, site, tmp_path, broker):
    values = {
        "config": json.dumps({"topics": {"prefix": site.prefix, "partitions": 1}}),
        "kafka": {"bootstrapServers": site.bootstrap if broker == "up" else f"127.0.0.1:{free_port()}"},
        "ports": {"http": free_port(), "gate": free_port()},
    }
    objects = render(helm, {"verdict-sidecar": values}, example, site.prefix)
    errors = ["verdicts of /v1/verify were never recorded"] if broker == "down" else []
    with pod(objects, tmp_path, errors) as (spec, probe):
        assert spec["initContainers"][0]["restartPolicy"] == "Always"
        (agent,) = spec["containers"]
        environment = {variable["name"]: variable["value"] for variable in agent["env"]}
        with started([sys.executable, *agent["command"][1:]], said := tmp_path / "agent.log", environment):
            assert wait_for(said.read_text).startswith("pass")
        if broker == "down":
            wait_for(lambda: "Cannot reach Kafka" in probe("readiness").text)
        else:
            wait_for(lambda: not probe("readiness").json()["problems"])
            httpx.post(
                f"{environment['VERDICT_URL']}/v1/events", json={"output": "Hi."}, timeout=60
            ).raise_for_status()
            own = f"prod.{site.prefix}.outputs"
            wait_for(lambda: any((v.get("source") or {}).get("topic") == own for v in site.read("verdicts")))
            assert f"prod.{site.prefix}.sidecar" in {
                g.group_id for g in site.admin.list_consumer_groups().result(30).valid
            }
        assert probe("liveness").is_success and probe("readiness").is_success
