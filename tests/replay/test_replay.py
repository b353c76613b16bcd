import json
import time
from datetime import UTC, datetime

import httpx
import pytest
from confluent_kafka import TopicPartition
from typer.testing import CliRunner

from sidecar.cli import app
from sidecar.errors import InputError
from sidecar.testing import Reply, ScriptedServer
from sidecar.testing.script import PASSING
from tests.support.otlp import batch, chat, retrieval
from tests.support.service import wait_for

CARD = "Card 4111 1111 1111 1111"
LENIENT = {"chains": {"all": {"stages": ["secrets"]}}}
STRICT = {"chains": {"all": {"stages": ["secrets", "pii"], "on_fail": "retry(2) -> escalate"}}}


def replay(site, *arguments, exits=0, **sections):
    """The JSON lines that it prints; the last is the summary."""
    command = ["replay", "--json", "--config", str(site.config_file(**sections)), *arguments]
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert result.exit_code == exits, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def standing(site):
    verdicts = site.read("verdicts")
    superseded = {verdict["supersedes"] for verdict in verdicts}
    return [verdict for verdict in verdicts if verdict["id"] not in superseded]


def live(site, events, **sections):
    with site.running(**sections):
        site.send(*events, key=b"k")
        wait_for(lambda: len(site.read("verdicts")) + len(site.read("dead-letters")) == len(events))


def answers(count):
    return [{"id": f"e{number}", "input": "Hi", "output": f"Answer {number}"} for number in range(count)]


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


def judged(server, cap=None, **judge):
    return {
        "judges": {"j": server.settings(price={"input": 1, "output": 2}, **judge)},
        "chains": {"all": {"stages": ["confidence"]}},
        "budgets": [{"tokens": cap, "per": "month"}] if cap else [],
    }


def test_after_a_spent_budget_one_replay_leaves_nothing_unverified_and_a_second_does_nothing(site, server):
    live(site, answers(40), **judged(server, 5000))
    waiting = sum(verdict["outcome"] == "unverified" for verdict in standing(site))
    signals, commit, calls = len(site.records("signals", 1)), site.committed().offset, server.usage.calls

    [refused] = replay(site, "--unverified", exits=3, **judged(server, 5000))
    assert (refused["unverified"], refused["published"]) == ({"budget": waiting}, 0)
    [estimate] = replay(site, "--unverified", "--dry-run", **judged(server, 10**6))
    assert server.usage.calls == calls

    [done] = replay(site, "--unverified", **judged(server, 10**6))
    assert done["published"] == estimate["events"] == waiting > 20
    assert estimate["usage"] == pytest.approx(done["usage"], rel=0.05)
    site.read("verdicts", 40 + waiting)
    assert [verdict["outcome"] for verdict in standing(site)] == ["pass"] * 40
    assert {record.key() for record in site.records("verdicts")} == {b"k"}

    [again] = replay(site, "--unverified", **judged(server, 10**6))
    assert (again["events"], again["published"], server.usage.calls) == (0, 0, 40)
    assert (len(site.records("signals")), site.committed().offset) == (signals, commit)


def test_after_an_outage_one_replay_is_enough_and_a_repeated_event_is_paid_for_once(site, server):
    server.script(Reply("Down.", status=503))
    live(site, answers(10) + answers(2), **judged(server, outage_wait=0.2))
    assert {verdict["cause"] for verdict in standing(site)} == {"judge_unavailable"}
    server.script(PASSING)
    [estimate] = replay(site, "--unverified", "--dry-run", **judged(server))
    [done] = replay(site, "--unverified", **judged(server))
    assert 0.5 < estimate["usage"]["cost_usd"] / done["usage"]["cost_usd"] < 5
    site.read("verdicts", 22)
    assert [verdict["outcome"] for verdict in standing(site)] == ["pass"] * 10

    server.script("Not a reply.")
    [failed] = replay(site, "--from-offset", "0", exits=3, **judged(server))
    assert (failed["unverified"], failed["published"]) == ({"bad_reply": 10}, 0)


def test_compare_shows_what_would_change_and_a_replay_supersedes_without_asking_for_retries(site):
    live(site, [{"id": "good", "output": "Hello"}, {"id": "card", "output": CARD}], **LENIENT)
    change, summary = replay(site, "--since", "1h", "--compare", **STRICT)
    assert (change["before"]["outcome"], change["after"]["outcome"]) == ("pass", "fail")
    assert (change["after"]["event_id"], summary["events"], len(site.read("verdicts"))) == ("card", 2, 2)

    replay(site, "--from-offset", "1", "--to-offset", "1", **STRICT)
    new = site.read("verdicts", 3)[2]
    assert (new["supersedes"], new["action"]) == (change["before"]["id"], "escalate")
    assert site.read("escalations", 1)[0]["verdict"]["id"] == new["id"]
    assert site.read("retries") == []

    reviewed = {**new, "id": "reviewed", "supersedes": new["id"], "decided_by": "review", "outcome": "pass"}
    site.send(reviewed, b"junk", topic="verdicts")
    site.send({"output": "Not reached yet"})
    [summary] = replay(site, "--since", "2020-01-01", **STRICT)
    assert (summary["published"], summary["left"]) == (1, {"reviewed": 1, "pending": 1})


def test_compare_goes_by_what_the_old_chain_said_and_not_by_what_followed(site):
    live(site, [{"id": name, "output": CARD} for name in ("approved", "dismissed", "unanswered")], **STRICT)
    approved, dismissed, unanswered = site.read("verdicts")
    cleared = {"outcome": "pass", "action": "accept"}
    review = {"stage": "review", "outcome": "pass"}

    def after(verdict, **changes):
        return {**verdict, "id": f"{verdict['id']}+", "supersedes": verdict["id"], **changes}

    escalated = after(approved, action="escalate")
    site.send(
        escalated,
        after(escalated, decided_by="review", **cleared),
        after(dismissed, decided_by="secrets", stages=[review], **cleared),
        after(unanswered, action="reject"),
        topic="verdicts",
    )
    [unchanged] = replay(site, "--since", "1h", "--compare", **STRICT)
    assert (unchanged["events"], unchanged["changed"]) == (3, 0)
    *changes, _ = replay(site, "--since", "1h", "--compare", **LENIENT)
    assert {each["before"]["id"] for each in changes} == {approved["id"], dismissed["id"], unanswered["id"]}


def test_a_time_range_goes_by_the_records_own_times_also_where_the_service_never_ran(site):
    site.create()
    hour = int(time.time()) // 3600 * 3600
    for age in (3, 2, 1):
        site.send({"id": f"{age}h", "output": "Hello"}, timestamp=(hour - 3600 * age) * 1000)
    since, until = (datetime.fromtimestamp(hour - 3600 * age, UTC).isoformat() for age in (2, 1))
    replay(site, "--since", since, "--until", until)
    assert [verdict["event_id"] for verdict in site.read("verdicts", 1)] == ["2h"]


def test_dead_letters_are_read_again_with_the_mended_config_and_only_once(site):
    live(site, [{"answer": "Hello"}, b"{broken", {"output": "Fine"}], **LENIENT)
    mended = {"topics": {"input": [{"name": site.input, "fields": {"output": "answer"}}]}, **LENIENT}
    [first] = replay(site, "--dead-letters", exits=3, **mended)
    [second] = replay(site, "--dead-letters", exits=3, **mended)
    assert [(each["published"], each["left"]) for each in (first, second)] == [
        (1, {"unreadable": 1}),
        (0, {"unreadable": 1}),
    ]
    assert site.read("verdicts", 2)[1]["source"]["offset"] == 0
    assert len(site.read("dead-letters")) == 2


def test_without_its_config_a_replay_passes_nothing_by_the_default_rules(site, server):
    live(site, answers(3), **judged(server, 1))
    for selection in (["--unverified"], ["--since", "1h"]):
        [summary] = replay(site, *selection, exits=3)
        assert (summary["published"], summary["left"]) == (0, {"no_config": 3})
    elsewhere = {"chains": {"all": {"match": {"agent": "other"}, "stages": ["secrets"]}}}
    [summary] = replay(site, "--unverified", exits=3, **elsewhere)
    assert (summary["published"], summary["unverified"]) == (0, {"no_chain": 3})


def test_a_service_with_the_default_rules_can_be_replayed_with_them(site):
    live(site, answers(2))
    assert replay(site, "--since", "1h")[0]["published"] == 2


def test_an_unverified_event_that_was_on_no_topic_is_counted(site, server):
    with site.running(**judged(server, 1)) as service:
        url = f"http://127.0.0.1:{service.status.ports['ingest.gate']}/v1/verify"
        wait_for(
            lambda: httpx.post(url, json=answers(1)[0], timeout=60).headers["Sidecar-Recorded"] == "true"
        )
    assert replay(site, "--unverified", exits=3, **judged(server))[0]["left"] == {"no_record": 1}
    assert replay(site, "--unverified", "--until", "1h", **judged(server))[0]["left"] == {}


def test_replay_is_not_paced_and_leaves_what_pacing_left_out_unless_asked(site, server):
    paced = judged(server) | {"budgets": [{"tokens": 40_000, "per": "month", "pace": True}]}
    live(site, answers(30) + [{"answer": f"Answer {number}"} for number in range(30)], **paced)
    out = sum(verdict["cause"] == "paced" for verdict in standing(site))
    assert out > 0 and replay(site, "--unverified", **paced)[0]["left"] == {"paced": out}
    assert replay(site, "--unverified", "--dry-run", **judged(server))[0]["events"] == out
    assert replay(site, "--paced", **paced)[0]["published"] == out
    mended = {"topics": {"input": [{"name": site.input, "fields": {"input": "answer", "output": "answer"}}]}}
    [summary] = replay(site, "--dead-letters", **paced, **mended)
    assert summary["outcomes"] == [{"before": None, "after": "pass", "events": 30}]


def test_what_no_replay_can_mend_is_named(site):
    only_tools = {"chains": {"all": {"stages": ["tools"]}}}
    live(site, answers(3), **only_tools)
    next(iter(site.admin.delete_records([TopicPartition(site.input, 0, 1)]).values())).result(30)
    [summary] = replay(site, "--unverified", exits=3, **only_tools)
    assert (summary["events"], summary["left"]) == (0, {"gone": 1, "uncheckable": 2})
    assert replay(site, "--unverified", "--from-offset", "1", **LENIENT)[0]["published"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Say what to replay"),
        (["--since", "yesterday"], "--since takes a time"),
        (["--since", "1h", "--until", "2h"], "ends before it starts"),
        (["--unverified", "--topic", "other"], "not an input topic"),
        (["--unverified", "--partition", "7"], "partition 7"),
        (["--from-offset", "5"], "one partition"),
    ],
)
def test_a_selection_that_makes_no_sense_gets_a_message(site, arguments, message):
    site.create(partitions=2)
    with pytest.raises(InputError, match=message):
        replay(site, "--dry-run", *arguments)


def test_of_a_record_of_spans_only_the_unverified_answer_is_replayed_with_its_traces_sources(site):
    spans = {
        "topics": {"input": [{"name": site.input, "format": "otlp_proto"}]},
        "ingest": {"traces": {"wait_seconds": 0.1}},
    }
    figures = {"chains": {"all": {"stages": [{"figures": {"strict": True}}]}}}
    with site.running(**spans, **LENIENT):
        site.send(batch(retrieval(1, "Price: 41 euros.")), batch(chat(2), chat(3)))
        first, _ = site.read("verdicts", 2)
    site.send({**first, "id": "u", "supersedes": first["id"], "outcome": "unverified"}, topic="verdicts")
    [summary] = replay(site, "--unverified", **spans, **figures)
    new = site.read("verdicts", 4)[3]
    assert (summary["events"], new["event_id"], new["supersedes"]) == (1, first["event_id"], "u")
    assert new["outcome"] == "fail"


def test_a_failed_attempt_whose_retry_passed_is_left_alone(site):
    mended = [{"id": "mended", "output": CARD}, {"id": "mended", "output": "No card.", "attempt": 2}]
    live(site, [*mended, {"id": "silent", "output": CARD}], **STRICT)
    [done] = replay(site, "--since", "1h", **STRICT)
    assert done["left"] == {"retried": 1}
    assert [each["verdict"]["event_id"] for each in site.read("escalations", 1)] == ["silent"]
