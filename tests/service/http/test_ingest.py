import asyncio
import contextlib
import gzip
import json
import socket
import threading
from unittest import mock

import httpx
import pytest
from google.rpc.status_pb2 import Status
from starlette.datastructures import Headers
from starlette.testclient import TestClient

from sidecar.config import build, load
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.service.http import ingest
from sidecar.service.http.origin_check import LOOPBACK, refusal
from sidecar.service.status import Status as ServiceStatus
from sidecar.testing import Reply, ScriptedServer
from tests.support.keys import openai_key
from tests.support.otlp import TRACE, batch, chat
from tests.support.service import Site, wait_for

PROTOBUF = {"content-type": "application/x-protobuf"}
GZIP = {"content-encoding": "gzip"}


@pytest.fixture(scope="module")
def served(kafka, tmp_path_factory):
    with Site(kafka, tmp_path_factory.mktemp("gate")) as site:
        topics = {"input": [site.input, {"name": site.topic("spans"), "format": "otlp_proto"}]}
        ingest = {"max_record_bytes": 2_000_000, "traces": {"wait_seconds": 0}}
        with site.running(topics=topics, ingest=ingest) as service:
            url = f"http://127.0.0.1:{service.status.ports['ingest.gate']}"
            with httpx.Client(base_url=url, timeout=60) as client:
                yield site, client


def found(site, topic, id):
    def matching():
        return [row for row in site.read(topic) if row.get("verdict", row).get("event_id") == id]

    return wait_for(matching, f"{id} on {topic}")[0]


@pytest.mark.parametrize(
    ("body", "headers", "count"),
    [
        (b'{"output": "Hi"}', {}, 1),
        (gzip.compress(b'[{"output": "a"}, {"output": "b"}]'), GZIP, 2),
        (b'{"output": "a"}\r\n\r\n{"output": "b"}\n', {"content-type": "application/x-ndjson"}, 2),
        (b"Hi", {"ce-id": "cloud", "content-type": "text/plain"}, 1),
    ],
    ids=["one", "gzip array", "lines", "cloudevent"],
)
def test_posted_events_get_verdicts_in_the_callers_trace(served, body, headers, count):
    site, client = served
    reply = client.post(
        "/v1/events", content=body, headers={**headers, "traceparent": f"00-{TRACE}-{'1' * 16}-01"}
    )
    assert reply.status_code == 202
    verdicts = [found(site, "verdicts", id) for id in reply.json()["ids"]]
    assert [(verdict["outcome"], verdict["trace_id"]) for verdict in verdicts] == [("pass", TRACE)] * count


def test_a_batch_with_a_bad_event_publishes_nothing(served):
    site, client = served
    reply = client.post("/v1/events", json=[{"id": "first", "output": "a"}, {"input": "b"}])
    assert (reply.status_code, reply.json()["error"][:25]) == (400, "event 1: output: required")
    assert "first" not in [event["id"] for event in site.read("outputs")]


def test_verify_answers_with_the_verdict_and_records_it(served):
    site, client = served
    reply = client.post("/v1/verify", json={"id": "gated", "output": f"Use {openai_key(1)}"})
    assert (reply.json()["outcome"], reply.headers["sidecar-recorded"]) == ("fail", "true")
    assert found(site, "verdicts", "gated") == found(site, "escalations", "gated")["verdict"] == reply.json()
    assert found(site, "signals", "gated")["id"] == reply.json()["id"]


def test_traces_are_keyed_by_trace_and_a_span_too_large_is_reported(served):
    site, client = served
    body = gzip.compress(batch(chat(1), chat(2, "x" * 1_200_000), format="otlp_json"))
    reply = client.post("/v1/traces", content=body, headers={**GZIP, "content-type": "application/json"})
    assert (reply.status_code, reply.json()["partialSuccess"]["rejectedSpans"]) == (200, "1")
    assert [record.key() for record in site.records("spans", 1)] == [TRACE.encode()]
    assert found(site, "verdicts", f"{TRACE}-{1:016x}")["outcome"] == "pass"


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/v1/events", b" " * 2_000_001, {}, 413),
        ("/v1/events", gzip.compress(b" " * 20_000_000), GZIP, 413),
        ("/v1/events", json.dumps({"output": "x" * 1_500_000}), {}, 413),
        ("/v1/events", json.dumps([{"output": "x"}] * 1001), {}, 413),
        ("/v1/events", b"junk", GZIP, 400),
        ("/v1/events", b"{}", {"content-encoding": "br"}, 415),
        ("/v1/traces", b"{}", {"content-type": "text/plain"}, 415),
        ("/v1/verify", b"[", {}, 400),
        ("/v1/verify?timeout=nan", b'{"output": "a"}', {}, 400),
        ("/v1/verify", b'{"output": "a"}', {"origin": "https://shop.example"}, 403),
        ("/v1/verify", b'{"output": "a"}', {"host": "shop.example"}, 403),
    ],
    ids=range(11),
)
def test_what_cannot_be_taken_is_refused_with_a_reason(served, path, body, headers, status):
    reply = served[1].post(path, content=body, headers=headers)
    assert reply.status_code == status
    assert all(reply.json().values())


def test_an_otlp_client_gets_its_error_as_a_status(served):
    reply = served[1].post("/v1/traces", content=b"junk", headers=PROTOBUF)
    assert (reply.status_code, Status.FromString(reply.content).message) == (
        400,
        "not OTLP traces in protobuf",
    )


def gate_application(sections, status):
    """With the engine behind it."""
    config = load(sections)
    engine = build.engine(config, build.resources(config, patient=True))
    return ingest.Gate(
        config, Cluster(config.kafka, config.topics), status, engine, None
    ).application(), engine


@contextlib.contextmanager
def without_kafka(connected, **sections):
    """Its broker is a socket of this test's own that never answers."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        kafka = {"bootstrap_servers": f"127.0.0.1:{silent.getsockname()[1]}"}
        app, engine = gate_application({"kafka": kafka, **sections}, status := ServiceStatus())
        if connected:
            status.connected.set()
        with TestClient(app, base_url="http://localhost") as client:
            yield client, engine


@pytest.mark.parametrize("connected", [False, True])
def test_nothing_is_acknowledged_that_kafka_does_not_have(connected):
    with without_kafka(connected, ingest={"gate": {"timeout_seconds": 0.3}}) as (client, _):
        reply = client.post("/v1/events", json={"output": "a"})
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
        reply = client.post("/v1/verify", json={"output": "a"})
        assert (reply.json()["outcome"], reply.headers["sidecar-recorded"]) == ("pass", "false")
        assert client.post("/v1/traces", content=batch(chat(1)), headers=PROTOBUF).status_code == 404


@pytest.mark.parametrize(
    ("down", "query", "cause"), [(True, "", "judge_unavailable"), (False, "?timeout=1", "timeout")]
)
def test_verify_gives_what_did_run_when_the_judge_is_down_or_too_slow_for_the_caller(down, query, cause):
    reply = Reply(status=503) if down else Reply(hang=True)
    with ScriptedServer(reply) as server:
        sections = {"judges": {"j": server.settings()}, "chains": {"c": {"stages": ["confidence", "pii"]}}}
        with without_kafka(False, **sections) as (client, _):
            clean, leak = (
                client.post(f"/v1/verify{query}", json={"input": "Hi", "output": output}).json()
                for output in ("Hello.", "Card 4111 1111 1111 1111")
            )
    assert (clean["outcome"], clean["cause"], clean["unchecked"]) == ("unverified", cause, ["confidence"])
    assert (leak["outcome"], leak["decided_by"]) == ("fail", "pii")


def test_verdicts_of_verify_are_drawn_for_review_and_recorded_once_kafka_is_back(site):
    sections = {"review": {"review_sample": 1}}
    with site.running(**sections) as service:
        url = f"http://127.0.0.1:{service.status.ports['ingest.gate']}/v1/verify"
        with mock.patch.object(service.cluster, "publish", side_effect=BrokerError("It is away.")):
            replies = [httpx.post(url, json={"id": name, "output": "Hello."}, timeout=60) for name in "abc"]
        assert {reply.headers["sidecar-recorded"] for reply in replies} == {"false"}
        assert [each["id"] for each in site.read("verdicts", 3)] == [reply.json()["id"] for reply in replies]
        assert [each["sample_probability"] for each in site.read("escalations", 3)] == [1] * 3


def test_requests_past_the_limit_are_turned_away(monkeypatch):
    entered, leave = threading.Event(), threading.Event()

    async def check(job):
        entered.set()
        await asyncio.to_thread(leave.wait)
        return await type(engine).check(engine, job)

    with without_kafka(False, ingest={"gate": {"max_requests": 1}}) as (client, engine):
        monkeypatch.setattr(engine, "check", check)
        statuses = []
        slow = threading.Thread(
            target=lambda: statuses.append(client.post("/v1/verify", json={"output": "a"}))
        )
        slow.start()
        entered.wait(60)
        statuses.append(client.post("/v1/verify", json={"output": "a"}))
        leave.set()
        slow.join()
    assert [reply.status_code for reply in statuses] == [503, 200]


@pytest.mark.parametrize(
    ("method", "headers", "served"),
    [
        ("POST", {"host": "[::1]:8082"}, True),
        ("POST", {"origin": "http://localhost:1"}, True),
        ("POST", {"origin": "http://localhost:2"}, False),
        ("POST", {"origin": "null"}, False),
        ("POST", {"sec-fetch-site": "same-site"}, False),
        ("POST", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, False),
        ("GET", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, True),
        ("GET", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}, False),
        ("GET", {"host": "localhost.shop.example", "sec-fetch-site": "same-origin"}, False),
        ("GET", {"host": "["}, False),
    ],
)
def test_the_guard_serves_programs_and_our_own_pages_only(method, headers, served):
    assert (refusal(method, Headers({"host": "localhost:1", **headers}), LOOPBACK) is None) == served


def test_the_gate_is_off_until_it_is_configured():
    assert not load({}).ingest.gate.enabled
    assert load({"ingest": {"gate": {"port": 9000}}}).ingest.gate.enabled


def test_bodies_that_are_still_arriving_count_toward_the_memory_limit():
    app, _ = gate_application({"ingest": {"max_record_bytes": 2000, "gate": {"port": 0}}}, ServiceStatus())

    async def upload_all():
        async def slowly():
            yield b" " * 1999
            await asyncio.Event().wait()

        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://localhost"
        ) as client:
            uploads = [asyncio.create_task(client.post("/v1/events", content=slowly())) for _ in range(9)]
            refused = await next(asyncio.as_completed(uploads, timeout=60))
            for upload in uploads:
                upload.cancel()
            await asyncio.wait(uploads)
            return refused, await client.post("/v1/events", content=b" " * 1999)

    refused, later = asyncio.run(upload_all())
    assert (refused.status_code, later.status_code) == (503, 400)
