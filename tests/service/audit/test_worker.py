import json
from collections import Counter

import pytest

from sidecar.audit.check import Checker, check
from sidecar.audit.lines import Checkpoint
from sidecar.config import load
from sidecar.events import Verdict
from sidecar.service.audit import config_record, trail_topic
from tests.support.audit import KEY, OTHER_KEY, OTHER_SECRET, SECRET, Keys
from tests.support.command import sidecar
from tests.support.service import wait_for

ON = {"audit": {}, "drift": {"enabled": False}}


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("AUDIT_KEY", SECRET)


def verdict(number, **fields):
    given = {"event_id": "e", "agent": "a", "time": 0, "outcome": "pass", "action": "accept", "reason": ""}
    return Verdict(id=f"v{number}", **given | fields).to_bytes()


def lines(site):
    return [line for record in site.records("audit") for line in (record.value() or b"").splitlines()]


def recorded(site, kind, count=0):
    def enough():
        found = [json.loads(line)["data"] for line in lines(site) if f'"kind":"{kind}"'.encode() in line[:99]]
        return len(found) >= count and [found]

    return wait_for(enough, f"{count} of {kind}")[0]


def intact(site, key=KEY, **options):
    return check(lines(site), Checker(key.public, **options))


@pytest.mark.parametrize("cloudevents", ["off", "binary", "structured"])
def test_verdicts_and_reviews_are_recorded_without_their_text(site, cloudevents):
    chains = {"main": {"stages": ["pii", {"schema": {"schema": {"description": "zebra"}}}]}}
    with site.running(
        "verify", "review", "audit", verdicts={"cloudevents": cloudevents}, chains=chains, **ON
    ):
        event = {"id": "e1", "input": "zebra", "output": {"zebra": "Write to ann.lee@gmail.com"}}
        site.send(event, event)
        [failed] = recorded(site, "verdict", 1)
        review = {"id": "r1", "verdict_id": failed["id"], "decision": "reject", "reviewer": "kim"}
        site.send(review | {"note": "a zebra", "corrected_output": "no zebra"}, topic="reviews")
        _, settled = recorded(site, "verdict", 2)
        [kept] = recorded(site, "review", 1)
    assert (failed["event_id"], failed["outcome"], len(failed["content_hash"])) == ("e1", "fail", 64)
    assert (settled["supersedes"], settled["decided_by"]) == (failed["id"], "review")
    assert kept.items() >= {**review, "note_hash": KEY.text_hash(b"a zebra")}.items()
    assert not any(b"zebra" in line or b"gmail" in line for line in lines(site))
    assert intact(site)


def test_no_record_stops_the_trail(site):
    odd = [b"zebra", b"[]", b'{"id": "x", "outcome": []}', b"[" * 5000, verdict(1, event_id="zebra" * 9000)]
    many = verdict(2, stages=[{"stage": "s" * 99, "outcome": "pass"}] * 999)
    with site.running("audit", **ON):
        site.send(*odd, None, many, topic="verdicts")
        site.send(b"\xff zebra", {"verdict_id": "zebra"}, topic="reviews")
        assert len(recorded(site, "unreadable", 7)) == 7
        assert [each["id"] for each in recorded(site, "verdict", 1)] == ["v2"]
    assert intact(site) and not any(b"zebra" in line for line in lines(site))


def test_a_restart_reads_the_horizon_alone_and_knows_its_verdicts(site, monkeypatch):
    sections = ON | {"audit": {"horizon": 300}}
    site.create("audit", **{"max.message.bytes": "65536"})
    with site.running("audit", **sections):
        site.send(*map(verdict, range(6000)), topic="verdicts")
        recorded(site, "verdict", 6000)
    parsed, parse = [], trail_topic.parse
    monkeypatch.setattr(trail_topic, "parse", lambda text: parsed.append(text) or parse(text))
    with site.running("audit", **sections):
        site.send(*map(verdict, [5700, 5999, 5699, 6000]), topic="verdicts")
        assert [each["id"] for each in recorded(site, "verdict", 6002)[6000:]] == ["v5699", "v6000"]
    assert len(parsed) < 1000
    assert intact(site)


def test_kill_9_loses_no_verdict_repeats_none_and_forks_nothing(site):
    site.create("verdicts", partitions=3)
    sent, checkpoints = 0, []
    for _ in range(2):
        process = site.start(
            "audit", kafka={"commit_seconds": 0.01, "max_in_flight": 200, "session_seconds": 3}, **ON
        )
        # Each round delivers the last one's final verdicts again.
        site.send(*map(verdict, range(max(sent - 500, 0), sent + 8000)), topic="verdicts")
        recorded(site, "verdict", sent + 1)
        process.kill()
        sent += 8000
        logged = [line for line in process.log.splitlines() if "audit checkpoint" in line]
        checkpoints += map(Checkpoint.from_json, logged)
    with site.running("audit", **ON):
        for number, size in Counter(record.partition() for record in site.records("verdicts")).items():
            wait_for(lambda: site.committed("audit", "verdicts", number).offset == size)  # noqa: B023
    assert sorted(each["id"] for each in recorded(site, "verdict")) == sorted(f"v{n}" for n in range(sent))
    assert checkpoints and all(intact(site, against=checkpoint) for checkpoint in checkpoints)


def test_a_change_of_config_or_key_is_recorded_and_a_wrong_key_waits(site, monkeypatch):
    def start(sample):
        with site.running("audit", chains={"main": {"stages": ["pii"], "sample": sample}}, **ON):
            pass

    for sample in (1, 1, 0.5):
        start(sample)
    first, second = recorded(site, "config", 2)
    assert (first["chains"]["main"]["sample"], second["changed"]) == (1, ["chains.main"])
    monkeypatch.setenv("AUDIT_KEY", OTHER_SECRET)
    monkeypatch.setenv("AUDIT_KEY_PREVIOUS", SECRET)
    start(0.5)
    assert recorded(site, "key", 2) == [{"next": OTHER_KEY.public}] * 2
    assert recorded(site, "config", 3)[-1]["changed"] == []
    stale = site.start("audit", ready=False, env={"AUDIT_KEY": SECRET, "AUDIT_KEY_PREVIOUS": ""}, **ON)
    wait_for(lambda: "another key" in stale.get("/readyz").text)
    assert intact(site).checkpoint.seq == intact(site, OTHER_KEY).checkpoint.seq == 5


def test_the_commands_check_kafka_and_a_foreign_record_shows_but_stops_nothing(site, tmp_path):
    def audit(*arguments):
        return sidecar("audit", *arguments, "--config", site.config_file(**ON))

    assert "Record 1: missing" in audit("verify").stdout
    with site.running("audit", **ON):
        site.send(*map(verdict, range(600)), topic="verdicts")
        recorded(site, "verdict", 600)
    (last := tmp_path / "last.json").write_text(audit("checkpoint").stdout)
    assert audit("export", "--checkpoint", last, "--out", out := tmp_path / "export").returncode == 0
    assert out.read_bytes().splitlines() == lines(site)
    site.send(site.records("audit")[0].value(), *[b"junk"] * 20, topic="audit")
    with site.running("audit", **ON):
        site.send(verdict(600), topic="verdicts")
        recorded(site, "verdict", 601)
    assert "Record 602: missing or out of order" in audit("verify").stdout
    assert "records 602 to 602" in audit("verify", "--from", 602).stdout


def test_a_config_too_large_to_outline_is_still_recorded():
    chains = {f"chain-{number}": {"stages": ["pii"], "match": {"agent": "a"}} for number in range(600)}
    config = load({"chains": chains})
    _, data = config_record.change(config, Keys(KEY), None)
    assert config_record.change(config, Keys(KEY), json.loads(data)) is None
    chains["chain-7"]["stages"] = ["secrets"]
    _, data = config_record.change(load({"chains": chains}), Keys(KEY), json.loads(data))
    assert json.loads(data)["changed"] == ["chains"]
