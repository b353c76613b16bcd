"""The gate as agents elsewhere use it: with tokens, by its OpenAPI document, and with retries."""

import secrets
import subprocess

import httpx
import jsonschema_rs
import pytest
import yaml
from fastapi.openapi.models import OpenAPI

from sidecar import ConfigError
from sidecar.config import load
from sidecar.service.http.ingest import gate_tokens
from tests.support.needs import need
from tests.support.programs import ROOT, program, run
from tests.support.service import Site, wait_for

TOKENS = {"GATE_TOKEN": secrets.token_hex(16), "NEXT_GATE_TOKEN": secrets.token_hex(16)}


@pytest.fixture(scope="module")
def gate(kafka, tmp_path_factory):
    sections = yaml.safe_load((ROOT / "examples/gate_agent.yaml").read_text())
    sections["ingest"]["gate"]["token_envs"] = list(TOKENS)
    with pytest.MonkeyPatch.context() as patch, Site(kafka, tmp_path_factory.mktemp("gate")) as site:
        for name, token in TOKENS.items():
            patch.setenv(name, token + "\n")
        with site.running("verify", "review", **sections, review={"retry_timeout": 600}) as service:
            url = f"http://127.0.0.1:{service.status.ports['ingest.gate']}"
            headers = {"authorization": f"Bearer {TOKENS['NEXT_GATE_TOKEN']}", "host": "gate.example"}
            with httpx.Client(base_url=url, headers=headers, timeout=60) as client:
                yield site, client, url


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"host": "0.0.0.0"}, "where others can reach it"),
        ({"host": ""}, "where others can reach it"),
        ({"host": "gate.example"}, "where others can reach it"),
        ({"token_envs": ["UNSET_GATE_TOKEN"]}, "set UNSET_GATE_TOKEN to a token"),
    ],
)
def test_a_gate_that_others_could_use_freely_is_refused(settings, words):
    with pytest.raises(ConfigError, match=words):
        gate_tokens(load({"ingest": {"gate": settings}}))


@pytest.mark.parametrize(
    "given", ["", "Bearer", "Bearer wrong", f"Basic {TOKENS['GATE_TOKEN']}"], ids=range(4)
)
def test_every_way_in_needs_a_token(gate, given):
    _, client, _ = gate
    for path in client.get("/openapi.json", headers={"authorization": given}).json()["paths"]:
        reply = client.post(path, json={"output": "a"}, headers={"authorization": given})
        assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")


def test_the_answers_fit_the_openapi_document(gate):
    _, client, _ = gate
    document = client.get("/openapi.json").json()
    OpenAPI.model_validate(document)
    assert not any(
        "default" in field
        for field in document["components"]["schemas"]["AgentOutput"]["properties"].values()
    )
    statuses = []
    for path, body in [("/v1/verify", {"output": {}}), ("/v1/events", [{"output": "a"}]), ("/v1/verify", {})]:
        reply = client.post(path, json=body)
        described = document["paths"][path]["post"]["responses"][str(reply.status_code)]
        schema = described["content"]["application/json"]["schema"]
        jsonschema_rs.validate(schema | {"components": document["components"]}, reply.json())
        statuses.append(reply.status_code)
    assert statuses == [200, 202, 400]


def test_a_retry_request_goes_to_the_caller_and_its_wait_to_kafka(gate):
    site, client, _ = gate
    answers = [client.post("/v1/verify", json={"id": "e", "attempt": n, "output": {}}).json() for n in (1, 3)]
    request = answers[0]["retry"]
    assert (request["event_id"], request["attempt"], request["feedback"][:7]) == ("e", 2, "schema:")
    assert (answers[1]["action"], "retry" in answers[1]) == ("escalate", False)
    assert answers[0]["id"] in [wait["verdict"]["id"] for wait in site.read("retry-waits")]
    assert "e" not in [request["event_id"] for request in site.read("retries")]


def test_the_typescript_agent_answers_again_and_then_passes(gate):
    site, _, url = gate
    strips_types = subprocess.run([program("node"), "-p", "process.features.typescript"], capture_output=True)
    need(strips_types.stdout.strip() == b"strip", "Node 22.18 or later: see .ci/tools")
    asked, shown = run("node", ROOT / "examples/gate_agent.ts", url).splitlines()
    assert asked.startswith("asked for attempt 2: schema:")
    assert shown == '{"reply":"It ships tomorrow.","order":1042}'
    wait_for(
        lambda: [v["action"] for v in site.read("verdicts") if v["agent"] == "orders"] == ["retry", "accept"]
    )
