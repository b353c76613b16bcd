import asyncio
import json
import time

import httpx
from confluent_kafka import TopicPartition

from benchmarks import conversations
from sidecar.config import load
from sidecar.replay.replayer import replay
from sidecar.replay.selection import Selection
from sidecar.service.publishing import Outputs
from sidecar.telemetry.metrics import PASSED_OVER
from sidecar.testing import ScriptedServer
from tests.support.conversations import SMOOTH, STUCK, events
from tests.support.opinions import approves
from tests.support.otlp import batch, chat, span
from tests.support.service import wait_for
from tests.support.spans import attributes, receiver, spans_in


def chains(*stages, idle="1h"):
    return {"runs": {"scope": "conversation", "idle": idle, "stages": stages or ["stuck"]}}


def wholes(site, count):
    def read():
        found = [verdict for verdict in site.read("verdicts") if verdict["scope"] == "conversation"]
        return len(found) >= count and found

    return wait_for(read, f"{count} verdicts on conversations")


def test_a_conversation_is_checked_escalated_superseded_and_replayed(site):
    site.create(partitions=3)
    first, second, last = events(STUCK, end=True)
    with ScriptedServer(approves) as judge:
        sections = {"chains": chains("stuck", "resolution"), "judges": {"a": judge.settings()}}
        with site.running("verify", "conversations", **sections) as service:
            site.send(last, first, last, partition=2)
            [early] = wholes(site, 1)
            assert (early["outcome"], early["usage"]["calls"], early["event_id"]) == ("pass", 1, "c")
            site.send(second, first, partition=0)
            later = wholes(site, 2)[1]
            assert (later["supersedes"], later["failure_kind"]) == (early["id"], "stuck:asked_again")
            assert [turn["event_id"] for turn in later["coverage"]["turns"]] == ["c-1", "c-2", "c-3"]
            [escalation] = site.read("escalations", 1)
            assert [each["content"] for each in escalation["event"]["input"]] == [*sum(STUCK, ())]
            url = f"http://127.0.0.1:{service.status.ports['http']}/metrics"
            wait_for(lambda: 'closed_by="end",outcome="fail"' in httpx.get(url).text, "the metric")
            assert not [
                line
                for line in httpx.get(url).text.splitlines()
                if "sidecar_verdicts_" in line and "runs" in line
            ]
    stored = b"".join(
        record.value() for name in ("turns", "conversation-state") for record in site.records(name)
    )
    assert b"c-2" in stored and b"refund" not in stored

    asyncio.run(replay(load(site.config(chains=chains({"stuck": {"times": 4}}))), Selection()))
    replayed = wholes(site, 3)[2]
    assert (replayed["supersedes"], replayed["outcome"]) == (later["id"], "pass")


def test_after_a_restart_turns_that_retention_removed_give_unverified(site):
    site.create()
    *start, last = events(SMOOTH, end=True)
    with site.running("conversations", chains=chains()):
        site.send(*start, *events(SMOOTH, "lost")[:1])
        site.records("conversation-state", 2)
    for removal in site.admin.delete_records([TopicPartition(site.input, 0, 3)]).values():
        removal.result(30)
    site.send(last)
    with site.running("conversations", chains=chains(idle=2)):
        verdicts = {verdict["conversation"]: verdict for verdict in wholes(site, 2)}
    assert {(each["outcome"], each["cause"]) for each in verdicts.values()} == {("unverified", "incomplete")}
    assert "2 of its 3 turns can no longer be read" in verdicts["c"]["reason"]
    assert verdicts["lost"]["coverage"]["closed_by"] == "idle"


def test_with_start_latest_earlier_conversations_are_left_alone(site):
    site.create()
    site.send(*events(SMOOTH, "old", end=True))
    with site.running("conversations", chains=chains(), kafka={"start": "latest"}):
        site.send(*events(SMOOTH, "new", end=True))
        wholes(site, 1)
    assert {json.loads(record.value())["conversation"] for record in site.records("turns")} == {"new"}


def test_no_judge_is_paid_for_history_or_past_a_budget(site):
    site.create()
    site.send(*events(SMOOTH, "old", end=True), timestamp=int(time.time() - 2 * 86_400) * 1000)
    site.send(*events(SMOOTH, "new", end=True))
    with ScriptedServer(approves) as judge:
        spend = {"judges": {"a": judge.settings()}, "budgets": [{"tokens": 1, "per": "day"}]}
        with site.running("conversations", chains=chains("resolution"), **spend):
            causes = {each["event_id"]: each["cause"] for each in wholes(site, 2)}
        assert (causes, judge.usage.calls) == ({"old": "history", "new": "budget"}, 0)


def test_its_span_joins_the_trace_of_its_latest_turn_and_holds_no_text(site):
    spans, trace = [], "4bf92f3577b34da6a3ce929d0e0e4736"
    with receiver("http/protobuf", lambda request: spans.extend(spans_in(request))) as env:
        process = site.start("conversations", env=env, chains=chains())
        site.send(
            *events(STUCK, end=True), headers=[("traceparent", f"00-{trace}-00f067aa0ba902b7-01".encode())]
        )
        wholes(site, 1)
        assert process.stop() == 0
    [span] = spans
    assert (span.trace_id.hex(), attributes(span)["sidecar.scope"]) == (trace, "conversation")
    assert "refund" not in f"{span}{process.log}"


def test_a_fault_of_ours_on_one_conversation_gives_unverified_and_stops_no_other(site, monkeypatch):
    def faulty(self, job, verdict, of=Outputs.of):
        if verdict.outcome == "fail":
            raise RuntimeError
        return of(self, job, verdict)

    monkeypatch.setattr(Outputs, "of", faulty)
    site.create()
    site.send(*events(STUCK, "a", end=True), *events(SMOOTH, "b", end=True))
    with site.running("conversations", chains=chains()):
        assert {each["event_id"]: each["outcome"] for each in wholes(site, 2)} == {
            "a": "unverified",
            "b": "pass",
        }


def test_deployments_that_share_a_prefix_keep_to_their_own_conversations(site):
    theirs = {"kafka": {"group": f"{site.prefix}-b"}, "topics": {"input": site.topic("other")}}
    for topic, said in (("outputs", STUCK), ("other", SMOOTH)):
        site.create(topic)
        site.send(*events(said, topic, end=True), topic=topic)
    with (
        site.running("conversations", chains=chains()),
        site.running("conversations", chains=chains(), **theirs),
    ):
        wholes(site, 2)
    assert sorted(each["outcome"] for each in wholes(site, 2)) == ["fail", "pass"]


def test_shuffled_conversations_survive_a_kill_and_a_rebalance(site):
    assert conversations.delivery(site, 150, partitions=2, idle=3).faults == {}


def test_spans_make_a_conversation_and_are_counted_once(site):
    site.create()
    spans = [span(9, {"http.method": "GET"})]
    for number, (user, reply) in enumerate(STUCK, 1):
        asked = {"session.id": "s", "gen_ai.input.messages": json.dumps([{"role": "user", "content": user}])}
        spans.append(chat(number, reply, asked, trace=f"{number:032x}"))
    site.send(*(batch(each) for each in spans))
    topics = {"input": [{"name": site.input, "format": "otlp_proto"}]}
    sections = {"topics": topics, "ingest": {"traces": {"wait_seconds": 0.2}}, "chains": chains(idle=3)}
    with site.running("verify", "conversations", **sections):
        wait_for(lambda: len(wholes(site, 1)[-1]["coverage"]["turns"]) == 3, "a verdict on all turns")
        site.read("verdicts", len(STUCK) + len(wholes(site, 1)))
    verdict = wholes(site, 1)[-1]
    assert (verdict["conversation"], verdict["failure_kind"]) == ("s", "stuck:asked_again")
    [metric] = PASSED_OVER.collect()
    ours = [each for each in metric.samples if each.labels["topic"] == site.input]
    assert [each.value for each in ours if each.name.endswith("_total")] == [1]
