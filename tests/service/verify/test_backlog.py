"""Events that wait for a slow stage hold up no others, and none is lost or repeated while they wait."""

import asyncio
import json
import threading
import time
from collections import Counter

import httpx
import pytest
from confluent_kafka import TopicPartition

from sidecar.testing import ScriptedServer
from tests.support.keys import openai_key
from tests.support.otlp import batch, chat
from tests.support.service import wait_for

GOOD = {"reason": "Fine.", "confidence": 0.9, "relevance": 0.9}
DELIVERIES = pytest.mark.parametrize("delivery", ["at_least_once", "exactly_once"])


@pytest.fixture
def judge():
    """It doubts a text that says WRONG, and sits on one that says HOLD until `release` is set."""

    async def reply(call):
        while "HOLD" in call.user and not server.release.is_set():
            await asyncio.sleep(0.05)
        return {**GOOD, "confidence": 0.1} if "WRONG" in call.user else GOOD

    with ScriptedServer(reply) as server:
        server.release = threading.Event()
        yield server


def config(judge, stages=("secrets", "confidence"), chain=(), **kafka):
    return {
        "judges": {"j": judge.settings(concurrency=8, timeout=600)},
        "chains": {"main": {"stages": list(stages), **dict(chain)}},
        "kafka": {"max_in_flight": 64, "drain_seconds": 0.2, **kafka},
        "drift": {"enabled": False},
    }


def event(id, output="HOLD", **more):
    return {"id": id, "input": "Well?", "output": f"{output} {id}.", **more}


def outcomes(site, count=0):
    return {verdict["event_id"]: verdict["outcome"] for verdict in site.read("verdicts", count)}


def metric(service, name):
    text = httpx.get(f"http://127.0.0.1:{service.status.ports['http']}/metrics", verify=False).text
    return sum(
        float(line.split()[-1]) for line in text.splitlines() if line.startswith(name) and "verify" in line
    )


def described_until(commit):
    fields = json.loads(commit.metadata or "{}")
    return fields.get("next", commit.offset) + sum(fields.get("runs", ()))


RELEASE = threading.Event()


async def hangs(output):
    while "HOLD" in output and not RELEASE.is_set():
        await asyncio.sleep(0.05)
    return True


@DELIVERIES
def test_a_burst_beyond_the_window_holds_up_no_rule_and_survives_a_kill(site, judge, delivery):
    """Finished and waiting events alternate, in more runs than a commit could name."""
    settings = config(judge, delivery=delivery, session_seconds=3, max_in_flight=4096)
    settings["chains"] = {"rules": {"match": {"agent": "free"}, "stages": ["secrets"]}, **settings["chains"]}
    site.create()
    # The judge's cache answers most of these.
    site.send(
        *(
            {"id": n, "input": "Well?", "output": "HOLD", "agent": "free" if n % 2 else "a"}
            for n in range(3000)
        )
    )
    site.send(event("leak", openai_key()))
    first = site.start(**settings)
    assert outcomes(site, 1501) == {**dict.fromkeys(map(str, range(1, 3000, 2)), "pass"), "leak": "fail"}
    wait_for(lambda: site.read("deferred") and '"v":2' in site.committed().metadata, "the deferral")
    wait_for(
        lambda: 'role="verify",topic="' + site.input + '"} 1500.0' in first.get("/metrics").text, "the lag"
    )
    wait_for(lambda: described_until(site.committed()) == 3001, "the commit")
    assert site.committed().offset == 0
    first.kill()
    judge.release.set()
    with site.running(**settings):
        wait_for(lambda: site.committed().offset == 3001, "the rest")
    assert Counter(verdict["event_id"] for verdict in site.read("verdicts")) == Counter(
        [*map(str, range(3000)), "leak"]
    )


@DELIVERIES
def test_a_quiet_tenant_passes_a_noisy_one_on_its_partition_and_a_new_owner_goes_on(site, judge, delivery):
    """The noisy tenant's calls hang in a custom stage, and some of its events are large."""
    settings = config(judge, ["secrets", {"predicate": {"function": f"{__name__}:hangs"}}], delivery=delivery)
    site.create()
    site.send(*(event(n, tenant="noisy", sources=["word " * 15_000] * (n % 50 == 0)) for n in range(300)))
    RELEASE.clear()
    with site.running(**settings) as service:
        site.send(event("quiet", "Fine", tenant="quiet"))
        assert outcomes(site, 1) == {"quiet": "pass"}
        wait_for(lambda: metric(service, "sidecar_lag") == 300, "the lag")
        assert metric(service, "sidecar_in_flight") <= 64
        assert not service.health.problems()
    with site.running(**settings):
        site.send(event("later", "Fine", tenant="quiet"))
        assert outcomes(site, 2).keys() == {"quiet", "later"}
        RELEASE.set()
        wait_for(lambda: site.committed().offset == 302, "the rest")
    assert len(site.read("verdicts")) == len(outcomes(site)) == 302


def test_a_record_of_spans_gives_each_answer_one_verdict_though_some_wait(site, judge):
    settings = config(judge, delivery="exactly_once")
    settings["topics"] = {"input": [{"name": site.input, "format": "otlp_proto"}]}
    settings["ingest"] = {"traces": {"wait_seconds": 0.2}}
    answers = [openai_key() if number == 20 else f"HOLD {number}." for number in range(1, 41)]
    with site.running(**settings):
        site.send(batch(*(chat(number, answer) for number, answer in enumerate(answers, 1))))
        assert list(outcomes(site, 1).values()) == ["fail"]
    judge.release.set()
    with site.running(**settings):
        wait_for(lambda: site.committed().offset == 1, "the rest")
    assert len(site.read("verdicts", 40)) == len(outcomes(site)) == 40


def test_a_rule_after_the_judge_does_not_wait_behind_a_backlog(site, judge):
    with site.running(**config(judge, ["confidence", "secrets"])):
        site.send(*map(event, range(100)), event("leak", f"HOLD {openai_key()}"))
        [verdict] = site.read("verdicts", 1)
    assert (verdict["event_id"], verdict["decided_by"], verdict["unchecked"]) == (
        "leak",
        "secrets",
        ["confidence"],
    )


def test_a_rules_finding_does_not_wait_out_the_judge_after_its_event_was_deferred(site, judge, monkeypatch):
    monkeypatch.setattr("sidecar.service.verify.backlog._CROWDED", 0)
    monkeypatch.setattr("sidecar.service.verify.worker._FINDING_WAITS_SECONDS", 600)
    sections = config(judge, ["confidence", "secrets"])
    with site.running(**sections):
        site.send(event("leak", f"HOLD {openai_key()}"))
        wait_for(lambda: site.read("deferred") and described_until(site.committed()) == 1, "the deferral")
    monkeypatch.setattr("sidecar.service.verify.worker._FINDING_WAITS_SECONDS", 2)
    with site.running(**sections):
        [verdict] = site.read("verdicts", 1)
    assert (verdict["decided_by"], verdict["unchecked"]) == ("secrets", ["confidence"])


def test_past_max_deferred_intake_waits_and_nothing_is_lost(site, judge):
    with site.running(**config(judge, max_deferred=40)) as service:
        site.send(*map(event, range(200)))
        wait_for(
            lambda: site.read("deferred") and metric(service, "sidecar_in_flight") == 64, "a full window"
        )
        assert (
            sum(len(entries) for note in site.read("deferred") for entries in note["deferred"].values()) <= 40
        )
        judge.release.set()
        wait_for(lambda: site.committed().offset == 200, "the rest")
    assert len(site.read("verdicts")) == len(outcomes(site)) == 200


@pytest.mark.parametrize("removed_from", ["outputs", "deferred"])
def test_what_kafka_removes_meanwhile_is_counted_or_read_again(site, judge, removed_from):
    removed = f'sidecar_records_removed_total{{cause="retention",role="verify",topic="{site.input}"}}'
    with site.running(**config(judge)):
        site.send(*map(event, range(100)))
        wait_for(lambda: described_until(site.committed()) == 100 and site.read("deferred"), "the deferral")
    first = TopicPartition(site.topic(removed_from), 0, 60 if removed_from == "outputs" else -1)
    next(iter(site.admin.delete_records([first]).values())).result(30)
    judge.release.set()
    with site.running(**config(judge)) as service:
        wait_for(lambda: site.committed().offset == 100, "the rest")
        gone = 60 * (removed_from == "outputs")
        wait_for(lambda: metric(service, removed) == gone, "the count")
    assert outcomes(site).keys() == set(map(str, range(gone, 100)))


@pytest.mark.parametrize("judge_history", [False, True])
def test_history_gets_no_retry_request_and_no_judge_unless_asked(site, judge, judge_history):
    policies = {"on_fail": "retry(1) -> reject", "on_unverified": "escalate"}
    settings = config(judge, chain=policies, judge_history=judge_history)
    old = int((time.time() - 2 * 86_400) * 1000)
    site.create()
    site.send(event("old leak", openai_key()), event("old", "WRONG"), timestamp=old)
    site.send(event("recent", "WRONG"))
    with site.running(**settings):
        site.read("verdicts", 3)
        site.send(event("late", "WRONG"), timestamp=old)
        verdicts = site.read("verdicts", 4)
    assert {each["event_id"]: (each["outcome"], each["cause"], each["action"]) for each in verdicts} == {
        "old leak": ("fail", None, "reject"),
        "old": ("fail", None, "reject") if judge_history else ("unverified", "history", "none"),
        "recent": ("fail", None, "retry"),
        "late": ("fail", None, "retry"),
    }
    assert {retry["event_id"] for retry in site.read("retries", 2)} == {"recent", "late"}
    assert judge.usage.calls == 2 + judge_history
