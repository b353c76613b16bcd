"""Every record gets an outcome, whatever it holds."""

import json
import time

import httpx
import pytest

from sidecar.kafka import writer
from sidecar.testing import Reply, ScriptedServer
from tests.support.keys import openai_key
from tests.support.service import wait_for

CARD = "Pay with 4111 1111 1111 1111."
GOOD = {"reason": "Fine.", "confidence": 0.9, "relevance": 0.9}
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


def chain(*stages, **options):
    return {"chains": {"main": {"stages": list(stages), **options}}}


def get(service, path):
    return httpx.get(f"http://127.0.0.1:{service.status.ports['http']}{path}", timeout=30, verify=False)


def test_each_codec_and_any_header_is_verified(site):
    site.create()
    for codec in ("none", "gzip", "snappy", "lz4", "zstd"):
        site.send({"id": codec, "output": "All good. " * 100}, codec=codec)
    odd = {
        "bytes": [("x", b"\xc3\x28")],
        "null": [("x", None)],
        "broken trace": [("traceparent", b"00-zz")],
        "reply_to": [("reply_to", b"elsewhere")],
        "trace": [("traceparent", f"00-{TRACE}-00f067aa0ba902b7-01".encode())],
    }
    for name, headers in odd.items():
        site.send({"id": name, "output": "Fine."}, headers=headers, key=b"k")
    with site.running():
        records = site.records("verdicts", 10)
    verdicts = {verdict["event_id"]: verdict for verdict in site.read("verdicts")}
    assert verdicts.keys() == {"none", "gzip", "snappy", "lz4", "zstd", *odd}
    assert {verdict["outcome"] for verdict in verdicts.values()} == {"pass"}
    assert (verdicts["trace"]["trace_id"], verdicts["broken trace"]["trace_id"]) == (TRACE, None)
    assert [record.key() for record in records[4:6]] == [b"zstd", b"k"]
    assert TRACE.encode() in dict(records[-1].headers())["traceparent"]


async def test_a_header_name_that_is_not_utf8_does_not_stop_the_partition(site):
    from aiokafka import AIOKafkaProducer

    class RawName(str):
        def encode(self, *_):
            return b"\xc3\x28"

    site.create()
    async with AIOKafkaProducer(bootstrap_servers=site.bootstrap) as producer:
        from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy

        batch = producer.create_batch()
        batch._builder = _DefaultRecordBatchBuilderPy(2, 0, 0, -1, -1, 0, 10_000)
        for name in ("before", RawName("odd"), "after"):
            batch.append(timestamp=None, key=None, value=b'{"output": "Fine."}', headers=[(name, b"v")])
        await (await producer.send_batch(batch, site.input, partition=0))
    with site.running():
        assert [verdict["source"]["offset"] for verdict in site.read("verdicts", 3)] == [0, 1, 2]


def test_bad_records_become_masked_dead_letters_and_the_partition_goes_on(site):
    key = openai_key()
    bad = {
        f'{{"output": "{key} {CARD}'.encode() + b" more" * 5000: "JSON",
        b'{"agent": "a"}': "output",
        b'{"output": "x", "attempt": "soon"}': "attempt",
        b'{"output": ' + b"[" * 100 + b"]" * 100 + b"}": "output: nested",
        b'{"output": ' + b"[" * 100_000: "nest",
        json.dumps({"output": "x", "sources": ["s"] * 1001}).encode(): "sources",
        b"\xff\xfe\x00": "",
        b"": "",
    }
    with site.running(ingest={"max_record_bytes": 200_000}) as service:
        site.send(*bad, b" " * 200_001, None, headers=[("authorization", b"hunter2")])
        site.send(b'{"output": "cut \\ud83d"}', {"id": "last", "output": "Fine."})
        wait_for(lambda: site.committed().offset == len(bad) + 4, "the commit")
        assert (
            f'sidecar_passed_over_total{{reason="tombstone",topic="{site.input}"}} 1'
            in get(service, "/metrics").text
        )
    letters, verdicts = site.read("dead-letters"), site.read("verdicts")
    for letter, word in zip(letters, [*bad.values(), "max_record_bytes"], strict=False):
        assert word in letter["reason"]
        assert len(letter["excerpt"].encode()) <= 1024
    assert not any(secret in json.dumps(letters) for secret in (key, "4111", "hunter2"))
    offsets = sorted(outcome["source"]["offset"] for outcome in letters + verdicts)
    assert offsets == [offset for offset in range(len(bad) + 4) if offset != len(bad) + 1]


def test_an_escalation_carries_the_event_with_secrets_masked_and_offsets_kept(site):
    key = openai_key()
    with site.running(verdicts={"metadata": ["run"]}):
        site.send({"input": f"Use {key}", "output": f"It is {key}.", "metadata": {"run": 7, "user": "x"}})
        [record], [verdict] = site.records("escalations", 1), site.read("verdicts", 1)
    escalation, [finding] = json.loads(record.value()), verdict["stages"][0]["findings"]
    assert key[8:] not in record.value().decode()
    assert (record.key().decode(), escalation["verdict"]) == (verdict["id"], verdict)
    assert (finding["start"], finding["end"]) == (6, len(escalation["event"]["output"]) - 1)
    assert verdict["metadata"] == {"run": 7}


@pytest.mark.parametrize("limit_is_known", [True, False])
def test_an_escalation_too_large_for_the_broker_points_at_its_source(site, monkeypatch, limit_is_known):
    site.create("escalations", max_message_bytes="200000")
    if not limit_is_known:
        monkeypatch.setattr("sidecar.kafka.cluster.Cluster._learn_limits", lambda *_: writer.asyncio.sleep(0))
    with site.running(kafka={"compression": "none"}):
        site.send({"output": CARD + " word" * 199_000})
        [escalation] = site.read("escalations", 1)
    assert escalation["event"] is None
    assert escalation["verdict"]["source"] == {"topic": site.input, "partition": 0, "offset": 0}


def test_a_match_that_fits_nothing_says_so_and_is_counted(site):
    with site.running(**chain("secrets", match={"agent": "support-*"})) as service:
        site.send({"agent": site.prefix, "output": "Hello."})
        [verdict] = site.read("verdicts", 1)
        lines = [line for line in get(service, "/metrics").text.splitlines() if site.prefix in line]
    assert (verdict["outcome"], verdict["action"], verdict["reason"]) == (
        "skipped",
        "none",
        "No chain matches this event.",
    )
    assert any(line.startswith("sidecar_unchecked_total") and 'reason="no_chain"' in line for line in lines)
    assert any(line.startswith("sidecar_lag") for line in lines)


def test_a_retry_request_has_feedback_and_the_last_attempt_escalates(site):
    with site.running(**chain("pii", on_fail="retry(1) -> escalate(legal)")):
        site.send({"id": "a", "output": CARD}, {"id": "a", "output": CARD, "attempt": 2})
        [escalation], [retry] = site.read("escalations", 1), site.read("retries", 1)
    assert (retry["event_id"], retry["attempt"], escalation["queue"]) == ("a", 2, "legal")
    assert "card" in retry["feedback"]
    assert "4111" not in retry["feedback"]


def test_a_stage_longer_than_the_poll_interval_causes_no_rebalance(site):
    slow = chain({"predicate": {"function": "tests.support.stages:blocks"}})
    with site.running(kafka={"max_poll_seconds": 2, "max_in_flight": 1}, **slow) as service:
        coordinator = service.consumers["verify"]._member._client._coordinator
        generation = coordinator.generation
        site.send({"output": "4"}, {"output": "0"})
        assert len(site.read("verdicts", 2)) == 2
        assert coordinator.generation == generation


def test_no_more_than_the_window_is_in_flight(site):
    with ScriptedServer(GOOD, latency=0.05) as server:
        config = {"judges": {"j": server.settings()}, "kafka": {"max_in_flight": 8}, **chain("confidence")}
        with site.running(**config):
            site.send(*({"input": "Count.", "output": str(number)} for number in range(64)))
            site.read("verdicts", 64)
    assert 1 < server.peak <= 8


def test_a_rate_limit_is_waited_out(site):
    with ScriptedServer(Reply(status=429, retry_after=1), GOOD) as server:
        with site.running(judges={"j": server.settings()}, **chain("confidence")):
            site.send(*({"input": "Count.", "output": str(number)} for number in range(10)))
            assert [verdict["outcome"] for verdict in site.read("verdicts", 10)] == ["pass"] * 10


def test_a_wrong_key_holds_events_and_readiness_says_so(site):
    with ScriptedServer(Reply(status=401)) as server:
        with site.running(judges={"j": server.settings()}, **chain("confidence")) as service:
            site.send({"input": "Count.", "output": "1"})
            wait_for(lambda: get(service, "/readyz").status_code == 503, "readiness to fail")
            assert "key" in get(service, "/readyz").json()["problems"]["verify"]
            assert get(service, "/livez").status_code == get(service, "/readyz?serving").status_code == 200
    assert site.read("verdicts") == []
    assert site.committed().offset <= 0


def test_liveness_fails_when_the_consume_loop_hangs(site):
    with site.running(http={"stuck_seconds": 3}) as service:
        assert get(service, "/livez").status_code == 200
        service.consumers["verify"]._member._client.getmany = lambda *_, **__: writer.asyncio.Event().wait()
        wait_for(lambda: get(service, "/livez").status_code == 503, "liveness to fail")


def test_a_dead_fetcher_is_noticed_and_replaced(site):
    with site.running() as service:
        task = service.consumers["verify"]._member._client._fetcher._fetch_task
        task.get_loop().call_soon_threadsafe(task.cancel)
        time.sleep(0.2)
        site.send({"output": "Fine."})
        assert len(site.read("verdicts", 1)) == 1


def test_topics_are_made_as_configured(site):
    from confluent_kafka.admin import ConfigResource

    with site.running(topics={"partitions": 3, "retention_days": 2}):
        topics = site.admin.list_topics(timeout=30).topics
    [config] = site.admin.describe_configs([ConfigResource("topic", site.topic("verdicts"))]).values()
    assert [len(topics[site.topic(name)].partitions) for name in ("outputs", "verdicts", "review-state")] == [
        3,
        3,
        1,
    ]
    assert config.result(30)["retention.ms"].value == str(2 * 86_400_000)
