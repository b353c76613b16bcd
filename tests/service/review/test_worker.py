import asyncio
import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from confluent_kafka import TopicPartition

from sidecar.chain.engine import Engine
from sidecar.config import load
from sidecar.events import RetryWait
from sidecar.kafka.local import LocalKafka
from sidecar.replay.replayer import replay
from sidecar.replay.selection import Selection
from sidecar.review.overflow import Stretch
from sidecar.review.view import View
from sidecar.telemetry.metrics import REGISTRY
from tests.support.keys import openai_key
from tests.support.review import PII, TOKENS, Console, console, decisions, escalate, escalation
from tests.support.service import Site, wait_for

TRACE = b"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


def review(verdict_id, decision="approve"):
    return {"verdict_id": verdict_id, "decision": decision, "reviewer": "ana"}


def lost():
    return REGISTRY.get_sample_value("sidecar_review_events_total", {"kind": "overflow_expired"}) or 0


def expire(site, topic):
    """What retention does."""
    [done] = site.admin.delete_records([TopicPartition(site.topic(topic), 0, -1)]).values()
    done.result(30)


def test_any_producers_review_supersedes_under_the_inputs_key_and_trace(site):
    sections = {
        "chains": {"all": {"stages": ["pii"], "on_fail": "escalate(privacy)"}},
        "review": {"queues": {"privacy": {"topic": site.topic("privacy")}}},
    }
    with console(site, "verify", **sections):
        site.send({"id": "e1", "output": PII}, key=b"\xff\x00key", headers=[("traceparent", TRACE)])
        escalated = site.read("privacy", 1)[0]["verdict"]
        site.send(
            b"not json", None, review(escalated["id"], "maybe"), review(escalated["id"]), topic="reviews"
        )
        site.send(b"[]", {"id": "junk", "event_id": 3}, topic="verdicts")
        site.send({"verdict": {}}, topic="privacy")
        record = wait_for(lambda: [r for r in site.records("verdicts") if b'"review"' in r.value()])[0]
        letters = site.read("dead-letters", 3)
    assert (record.key(), dict(record.headers())["traceparent"]) == (b"\xff\x00key", TRACE)
    assert json.loads(record.value())["supersedes"] == escalated["id"]
    assert any(letter["reason"].startswith("decision:") for letter in letters)
    replayed = asyncio.run(replay(load(site.config(**sections)), Selection(dead_letters=True)))
    assert (replayed.events, replayed.left) == (0, {})


def test_two_consoles_share_claims_and_deciding_at_once_gives_one_verdict(site, monkeypatch):
    for name, token in TOKENS.items():
        monkeypatch.setenv(f"TOKEN_{name}", token)
    reviewers = {"reviewers": {name: {"token_env": f"TOKEN_{name}"} for name in TOKENS}}
    names = [f"v{number}" for number in range(8)]
    with console(site, console=reviewers) as first, console(site, console=reviewers) as second:
        both = [
            Console(url, Authorization=f"Bearer {t}")
            for url, t in zip((first, second), TOKENS.values(), strict=False)
        ]
        escalate(site, *names)
        assert both[0].pending(8) == both[1].pending(8)
        with ThreadPoolExecutor(2) as pool:
            taken = list(pool.map(lambda each: each.post("/api/next").json()["id"], both))
            assert taken[0] != taken[1]
            wait_for(lambda: both[1].get(f"/api/items/{taken[0]}").json()["claimed_by"], "the claim")
            assert "ana is working" in both[1].decide(taken[0]).json()["detail"]
            assert both[1].put(f"/api/items/{taken[0]}/claim").status_code == 409
            for each, held in zip(both, taken, strict=True):
                each.delete(f"/api/items/{held}/claim")
            winners = {}
            for name in names:
                replies = pool.map(Console.decide, both, [name] * 2, ["approve", "reject"])
                codes = [reply.status_code for reply in replies]
                assert sorted(codes) == [200, 409]
                winners[name] = ["pass", "fail"][codes.index(200)]
    assert [(v["supersedes"], v["outcome"]) for v in decisions(site, 8)] == list(winners.items())


def test_killing_the_role_at_any_point_loses_no_item_and_no_decision(site):
    sections = {"drift": {"enabled": False}, "kafka": {"session_seconds": 1, "commit_seconds": 0.02}}
    chance, names, reviewed = random.Random(6), [], []
    for kill in range(3):
        role = site.start("review", console={"enabled": False}, **sections)
        new = [f"v{kill}-{number}" for number in range(600)]
        site.send(*map(review, new[:100]), topic="reviews")
        escalate(site, *new)
        site.send(*map(review, new[50:400]), topic="reviews")
        time.sleep(chance.random() * 0.1)
        role.kill()
        names, reviewed = names + new, reviewed + new[:400]
    with console(site, **sections) as url:
        decisions(site, len(reviewed))
        Console(url).pending(len(names) - len(reviewed))
    assert sorted(verdict["supersedes"] for verdict in decisions(site, 1)) == sorted(reviewed)


def test_no_record_on_any_of_its_topics_stops_the_role_or_the_console(site):
    def changed(name, **fields):
        made = json.loads(escalation(name).to_bytes())
        return made | {"verdict": made["verdict"] | fields}

    costly = {"calls": 1, "cost_usd": 1e308}
    odd = [
        changed("costly-1", usage=costly),
        changed("costly-2", usage=costly),
        changed("stage", usage={"calls": 1}, stages=[{"outcome": "pass", "usage": {"calls": 10**400}}]),
        changed("ancient", time="0001-01-01T00:00:00+23:00"),
        changed(""),
        changed("a/b"),
        changed("long-1", agent="a" * 600_000),
        changed("long-2", agent="b" * 600_000),
    ]
    junk = [b"\xff", b"[]", b"{}", b"7", b'{"schema_version": 1, "expires": []}', b'{"schema_version": "x"}']
    with console(site) as url:
        site.send(*(each["verdict"] for each in odd), *junk, None, topic="verdicts")
        site.send(*odd, *junk, None, topic="escalations")
        for topic in ("reviews", "retry-waits", "review-claims"):
            site.send(*junk, None, topic=topic)
        for key in (b"item/x", b"block/x", b"\xff"):
            site.send(*junk, topic="review-state", key=key)
        escalate(site, "before")
        Console(url).pending(1)
    with console(site) as url:
        api = Console(url)
        assert api.decide("before").status_code == 200
        assert api.get("/overview?period=30d").status_code == 200
    assert len(site.read("dead-letters")) == len(odd) + 3 * len(junk)


def test_a_member_that_gets_the_role_back_reads_on_in_its_view(site):
    with (
        mock.patch("sidecar.service.review.worker.View", side_effect=View) as built,
        # The oldest process is the active one, so this one gives way.
        mock.patch("sidecar.kafka.single._STARTED", b"\xff" * 8),
        console(site) as url,
    ):
        escalate(site, "a", "b", "c")
        assert Console(url).pending(3) and Console(url).decide("a").status_code == 200
        other = site.start("review", console={"enabled": False}, drift={"enabled": False})
        site.send(review("b"), topic="reviews")
        decisions(site, 2)
        other.stop()
        site.send(*(review(name, "reject") for name in "abc"), topic="reviews")
        Console(url).pending(0)
    assert [verdict["outcome"] for verdict in decisions(site, 3)] == ["pass", "pass", "fail"]
    assert built.call_count == 1


def test_an_overflow_whose_topic_was_made_again_ends_and_is_counted_as_lost(site):
    site.create("review-state")
    stretch = Stretch(topic=site.topic("escalations"), partition=0, first=50, last=60, count=11)
    site.send(stretch.to_bytes(), topic="review-state", key=f"overflow/{stretch.topic}/0".encode())
    before = lost()
    with console(site):
        wait_for(lambda: lost() == before + 11)


def test_a_broker_outage_loses_nothing_and_the_console_says_what_is_wrong(kafka, tmp_path):
    with (
        LocalKafka(heap_mb=256) as broker,
        Site(broker.bootstrap, tmp_path) as site,
        mock.patch("sidecar.kafka.cluster._PUBLISH_SECONDS", 3),
        console(site) as url,
    ):
        api = Console(url)
        escalate(site, "a", "b", "c")
        api.pending(3)
        assert api.decide("a").status_code == 200
        broker.kill(0)
        assert len(api.pending(2)) == 2
        refused = api.decide("b", "reject")
        assert (refused.status_code, "Kafka has not confirmed it" in refused.text) == (504, True)
        broker.restart(0)
        wait_for(lambda: api.decide("b", "reject").is_success)
        escalate(site, "d")
        site.send(review("c"), topic="reviews")
        assert sorted(verdict["supersedes"] for verdict in decisions(site, 3)) == ["a", "b", "c"]
        wait_for(lambda: [item["id"] for item in api.pending(1)] == ["d"])


def test_items_outlive_their_topic_and_the_overflow_comes_in_as_room_is_made(site):
    with console(site, review={"max_pending": 2}) as url:
        escalate(site, "old-1", "old-2")
        Console(url).pending(2)
    expire(site, "escalations")
    with console(site, review={"max_pending": 2}) as url:
        api = Console(url)
        escalate(site, "new-1", "new-2", "new-3")
        wait_for(lambda: api.queues()["overflow"] == 3)
        assert "The queue is full" in api.get("/").text
        wait_for(lambda: REGISTRY.get_sample_value("sidecar_review_overflow") == 3)
        assert api.decide("old-1", "reject", scope="group").json()["others"] == 1
        wait_for(lambda: api.queues()["overflow"] == 1)
        assert [item["id"] for item in api.pending(2)] == ["new-1", "new-2"]

        before = lost()
        expire(site, "escalations")
        api.decide("new-1", "reject")
        wait_for(lambda: lost() == before + 1)
    assert {verdict["action"] for verdict in decisions(site, 3)} == {"reject"}


def test_an_overflow_that_retention_is_about_to_remove_gets_a_verdict_that_a_review_can_override(site):
    site.create("escalations", retention_ms=str(100 * 86_400_000))
    days_ago = [int((time.time() - days * 86_400) * 1000) for days in (91, 89)]
    escalate(site, "queued")
    for name, sent in zip(("expiring", "waiting"), days_ago, strict=True):
        site.send(escalation(name).to_bytes(), topic="escalations", timestamp=sent)
    with console(site, review={"max_pending": 1}) as url:
        [expired] = decisions(site, 1)
        assert [expired[key] for key in ("supersedes", "action", "cause")] == [
            "expiring",
            "reject",
            "expired",
        ]
        api = Console(url)
        wait_for(lambda: api.queues()["overflow"] == 1)
        site.send(review("expiring") | {"decision": "approve", "override": True}, topic="reviews")
        assert [verdict["action"] for verdict in decisions(site, 2)] == ["reject", "accept"]


def test_an_unanswered_retry_escalates_and_then_falls_due_but_an_answered_one_does_not(site):
    sections = {
        "chains": {"all": {"stages": ["pii"], "on_fail": "retry(1) -> escalate"}},
        "review": {"retry_timeout": 0.5, "queues": {"default": {"due": 0.1, "on_due": "reject"}}},
    }
    site.create()
    site.send({"id": "answered", "output": PII}, {"id": "silent", "output": PII})
    site.send({"id": "answered", "output": "Write to us.", "attempt": 2})
    with console(site, "verify", **sections):
        decisions(site, 1)
    actions = {"answered": [], "silent": []}
    for verdict in site.read("verdicts"):
        actions[verdict["event_id"]].append(verdict["action"])
    assert actions == {"answered": ["retry", "accept"], "silent": ["retry", "escalate", "reject"]}


def test_a_retry_whose_next_step_breaks_goes_to_a_person(site):
    site.create("retry-waits")
    wait = RetryWait(verdict=escalation("v", action="retry").verdict, event=None, due=0)
    site.send(wait.to_bytes(), topic="retry-waits")
    with mock.patch.object(Engine, "resume", side_effect=RuntimeError), console(site) as url:
        assert Console(url).pending(1)[0]["event_id"] == "event-v"


def test_a_review_that_waited_out_an_outage_beats_the_due_time(site):
    site.create("escalations")
    site.create("reviews")
    escalate(site, "reviewed", "forgotten", due=time.time() - 60)
    site.send(review("reviewed"), topic="reviews")
    with console(site, review={"queues": {"default": {"due": 1, "on_due": "reject"}}}):
        given = {verdict["supersedes"]: verdict["action"] for verdict in decisions(site, 2)}
    assert given == {"reviewed": "accept", "forgotten": "reject"}


def test_an_event_too_large_for_its_escalation_is_read_from_its_source_and_masked(site):
    with console(site, "verify") as url:
        site.send({"id": "big", "output": f"{openai_key(2)} " + "word " * 206_000})
        api = Console(url)
        item = api.get(f"/api/items/{api.pending(1)[0]['id']}").json()
    assert site.read("escalations", 1)[0]["event"] is None
    assert item["event"]["output"].count("word") == 206_000
    assert openai_key(2) not in item["event"]["output"]


def test_the_example_consumer_settles_what_its_rule_covers(site):
    example = Path(__file__).parents[3] / "examples/queue_consumer.py"
    with console(site, "verify") as url:
        site.send(
            {"id": "theirs", "output": PII}, {"id": "ours", "output": "Write to noor@acme-support.com."}
        )
        command = [sys.executable, example, site.config_file()]
        with subprocess.Popen(command) as consumer:
            try:
                [verdict] = decisions(site, 1)
            finally:
                consumer.kill()
        assert [item["event_id"] for item in Console(url).pending(1)] == ["theirs"]
    assert (verdict["event_id"], verdict["outcome"]) == ("ours", "pass")
