import asyncio
import json
import time

import pytest

from sidecar.config import load
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.service.decoding.jobs import Decoding
from tests.support.otlp import TRACE, batch, chat, retrieval
from tests.support.registry import FakeRegistry
from tests.support.service import wait_for

PARENT = f"00-{TRACE}-00f067aa0ba902b7-01"
FIGURES = {"shop": {"stages": [{"figures": {"strict": True}}]}}


def on_spans(site, wait, **more):
    topics = {"input": [{"name": site.input, "format": "otlp_proto"}]}
    return {"topics": topics, "ingest": {"traces": {"wait_seconds": wait}}, "chains": FIGURES, **more}


def test_each_topic_is_read_in_its_own_format(site):
    topics = [site.input, {"name": site.topic("mine"), "fields": {"id": "ref", "output": "reply.text"}}]
    envelope = {"specversion": "1.0", "id": "structured", "traceparent": PARENT, "data": {"output": "Hi"}}
    with site.running(topics={"input": topics}):
        site.send({"ref": "mapped", "reply": {"text": "Hi"}}, topic="mine")
        site.send(envelope, headers={"content-type": "application/cloudevents+json"})
        site.send({"output": "Hi"}, headers={"ce_id": "binary", "ce_traceparent": PARENT})
        verdicts = site.read("verdicts", 3)
    assert {v["event_id"]: v["trace_id"] for v in verdicts} == {
        "mapped": None,
        "structured": TRACE,
        "binary": TRACE,
    }


def test_a_registry_outage_is_backlog_and_only_an_unknown_schema_is_a_dead_letter(site):
    schema = {"type": "record", "name": "Reply", "fields": [{"name": "output", "type": "string"}]}
    topics = {"input": [{"name": site.input, "format": "avro"}]}
    with (
        FakeRegistry() as registry,
        site.running(topics=topics, ingest={"registry": {"url": registry.url}}) as service,
    ):
        registry.add("replies", schema)
        registry.status = 503
        site.send(b"\0\0\0\0\1\4Hi", b"\0\0\0\0\x63\4Hi", b"\0\0\0\0\1\4Ho")
        wait_for(lambda: "schema registry" in json.dumps(service.health.problems()), "the outage to show")
        assert site.read("dead-letters") == site.read("verdicts") == []
        registry.status = None
        assert sorted(verdict["source"]["offset"] for verdict in site.read("verdicts", 2)) == [0, 2]
        assert "schema 99" in site.read("dead-letters", 1)[0]["reason"]


def test_one_record_gives_many_verdicts_and_a_late_sibling_is_a_source(site):
    cut = chat(3, "", {"gen_ai.output.messages": '[{"ro'})
    site.create()
    site.send(
        batch(chat(2), cut, chat(4, "It costs 41 euros.")), b"junk", batch(retrieval(1, "Price: 40 euros."))
    )
    with site.running(**on_spans(site, 2)):
        outcomes = {verdict["event_id"][-1]: verdict["outcome"] for verdict in site.read("verdicts", 3)}
        assert outcomes == {"2": "pass", "3": "unverified", "4": "fail"}
        assert site.read("dead-letters", 1)[0]["reason"] == "not OTLP traces in protobuf"
        wait_for(lambda: site.committed().offset == 3, "the commit")


def test_an_offset_waits_for_its_trace_across_a_restart(site):
    with site.running(**on_spans(site, 600)):
        site.send(batch(chat(2)), b"junk")
        site.read("dead-letters", 1)
    assert site.committed().offset <= 0
    assert site.read("verdicts") == []
    site.send(batch(retrieval(1, "Price: 41 euros.")))
    with site.running(**on_spans(site, 1)):
        assert site.read("verdicts", 1)[0]["outcome"] == "fail"


@pytest.mark.parametrize("delivery", ["at_least_once", "exactly_once"])
def test_sources_committed_before_a_restart_are_found_again_and_by_a_replay(site, delivery):
    sections = on_spans(site, 0.1, kafka={"delivery": delivery})
    with site.running(**sections):
        site.send(batch(retrieval(1, "Price: 41 euros.")))
        wait_for(lambda: site.committed().offset == 1, "the commit")
    site.send(batch(chat(2)))
    with site.running(**sections):
        (verdict,) = site.read("verdicts", 1)
    assert verdict["outcome"] == "fail"

    async def read_again(config):
        async with Cluster(config.kafka, config.topics) as cluster, Reader(cluster, [site.input]) as reader:
            records = [record async for records in reader.until() for record in records]
            return await Decoding(config, cluster).jobs(records[1])

    (job,) = asyncio.run(read_again(load(site.config(**sections))))
    assert (job.event.id, job.event.sources[0].text) == (verdict["event_id"], "Price: 41 euros.")


@pytest.mark.parametrize("delivery", ["at_least_once", "exactly_once"])
def test_more_traces_wait_than_the_window_holds_and_each_finds_its_source(site, delivery):
    traces = [f"{n + 1:032x}" for n in range(200)]
    site.create()
    site.send(
        *(record for trace in traces for record in (batch(chat(2, trace=trace)), None)),
        *(batch(retrieval(1, "Price: 40 euros.", trace=trace)) for trace in traces),
        timestamp=int(time.time() * 1000),
    )
    with site.running(**on_spans(site, 0.5, kafka={"max_in_flight": 50, "delivery": delivery})):
        assert [verdict["outcome"] for verdict in site.read("verdicts", 200)] == ["pass"] * 200


def test_past_the_memory_limit_the_oldest_answers_stop_waiting(site):
    record = batch(chat(1))
    sections = on_spans(site, 600) | {
        "ingest": {"traces": {"wait_seconds": 600, "max_bytes": 5 * len(record)}}
    }
    with site.running(**sections):
        site.send(*[record] * 8)
        assert sorted(verdict["source"]["offset"] for verdict in site.read("verdicts", 3)) == [0, 1, 2]


def test_a_cloudevent_without_headers_continues_its_trace(site):
    envelope = {"specversion": "1.0", "id": "c", "source": "/s", "type": "t", "data": {"output": "Hi"}}
    with site.running():
        site.send({**envelope, "traceparent": f"00-{'a' * 32}-{'1' * 16}-01"})
        assert site.read("verdicts", 1)[0]["trace_id"] == "a" * 32
