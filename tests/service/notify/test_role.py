import base64
import contextlib
import json
import os
import time

import pytest

from sidecar.config import load
from sidecar.errors import ConfigError
from sidecar.notify import standing
from sidecar.service import app
from sidecar.service.notify import worker
from sidecar.testing import Reply, ScriptedServer
from tests.support.opinions import approves
from tests.support.receivers import Slack, Webhook, verdict
from tests.support.service import wait_for


def test_a_flood_is_told_whole_in_few_messages_over_a_kill_and_a_dead_receiver_holds_up_nothing(site):
    key = os.urandom(24)
    with Webhook(key) as hook, Slack() as slack, Webhook() as hung:
        env = {"HOOK": f"{hook.url}\n", "SLACK": slack.url, "HUNG": hung.url}
        env["NOTIFY_SECRET"] = "whsec_" + base64.b64encode(key).decode()
        receivers = [
            {"url_env": "HUNG"},
            {"url_env": "HOOK", "every": 1},
            {"url_env": "SLACK", "format": "slack", "events": ["escalation", "drift"], "every": 1},
        ]
        sections = {"notify": receivers, "log_level": "debug", "topics": {"partitions": 2}}
        hung.answering.clear()
        hook.outage = slack.outage = 503
        first = site.start("notify", env=env, **sections)
        site.send(*map(verdict, range(6000)), b"not JSON", None, topic="verdicts", partition=0)
        refused = wait_for(lambda: hook.requests, "a try")[0]
        wait_for(lambda: site.committed("notify", "verdicts").offset == 6002, "the commit")
        wait_for(lambda: "HTTP 503" in first.log, "the warning")
        assert first.get("/readyz").status_code == 200
        first.kill()

        # The verify role publishes some verdicts again after a crash.
        site.send(*map(verdict, range(5000, 8000)), topic="verdicts", partition=0)
        site.send(*map(verdict, range(8000, 10_000)), topic="verdicts", partition=1)
        alert = {
            "stream": "support",
            "signal": "refusal",
            "position": 9,
            "before": 0,
            "after": 1,
            "examples": [],
        }
        site.send(alert, topic="drift")
        slack.troubles = [(429, {"retry-after": "2"})]
        hook.outage = slack.outage = None
        second = site.start("notify", env=env, **sections)

        def in_slack():
            return sum(
                int(m["text"].split()[0].replace(",", "")) for m in slack.accepted if "review" in m["text"]
            )

        wait_for(lambda: min(hook.count("escalation"), in_slack()) >= 10_000, "all escalations")
        wait_for(
            lambda: hook.count("drift") and "1 drift alert" in [m["text"] for m in slack.accepted], "drift"
        )
        wait_for(lambda: hook.count("new_failure"), "the new kind")
        hung.answering.set()
        assert second.stop() == 0

    assert (hook.count("escalation"), in_slack(), hook.count("new_failure")) == (10_000, 10_000, 1)
    assert len(hook.messages("escalation")) <= 20
    assert refused.json in hook.accepted and refused.headers["webhook-id"] == refused.json["id"]
    limited = [request.status for request in slack.requests].index(429)
    assert slack.requests[limited + 1].time - slack.requests[limited].time >= 2
    assert not any(b"marmalade" in request.body for request in hook.requests + slack.requests)
    assert not any(word in first.log + second.log for word in ("private-path", env["NOTIFY_SECRET"][6:]))


def test_one_of_two_replicas_sends_history_is_no_news_and_the_other_carries_on(site, monkeypatch):
    site.create("verdicts")
    site.send(verdict(0), topic="verdicts", timestamp=int(time.time() - 3600) * 1000)
    with Webhook() as hook, contextlib.ExitStack() as later:
        monkeypatch.setenv("HOOK", hook.url)
        notify = [{"url_env": "HOOK", "every": 0.1}]
        replicas = [later.enter_context(contextlib.ExitStack()) for _ in range(2)]
        services = [replica.enter_context(site.running("notify", notify=notify)) for replica in replicas]
        site.send(verdict(1), topic="verdicts")
        wait_for(lambda: hook.count("escalation"), "the first")
        shares = [service.consumers["notify"].share for service in services]
        assert sorted(shares) == [0, 1]
        replicas[shares.index(1)].close()
        site.send(verdict(2), topic="verdicts")
        wait_for(lambda: hook.count("escalation") >= 2, "the second")
    assert [message["notices"][0]["examples"][0]["event_id"] for message in hook.accepted] == ["e1", "e2"]


def test_a_judges_outage_and_return_and_a_budget_that_runs_out_are_told(site, monkeypatch):
    monkeypatch.setattr(standing, "DOWN_SECONDS", -1)
    monkeypatch.setattr(standing, "LOW_SHARE", 1e-9)
    monkeypatch.setattr(worker, "LEDGER_SECONDS", 1)
    down = [Reply("No such key: marmalade", status=401)]
    with Webhook() as hook, ScriptedServer(lambda call: down[0] if down else approves(call)) as judge:
        monkeypatch.setenv("HOOK", hook.url)
        sections = {
            "notify": [{"url_env": "HOOK", "every": 0.1, "events": ["judge", "budget"]}],
            "judges": {"fast": judge.settings()},
            "chains": {"main": {"stages": ["confidence"]}},
            "budgets": [{"tokens": 1_000_000, "per": "month", "by": "tenant", "overrides": {"small": 10}}],
        }

        def told():
            return {notice["type"]: notice["text"] for each in hook.accepted for notice in each["notices"]}

        with site.running("verify", "notify", **sections):
            site.send({"input": "Hi", "output": "marmalade", "tenant": "large"})
            wait_for(lambda: "judge_down" in told(), "the outage")
            down.clear()
            site.send({"input": "Hi", "output": "marmalade!", "tenant": "small"})
            wait_for(lambda: len(told()) == 4, "the return, and the budget")
    assert told()["judge_back"] == "The judge “fast” answers again."
    assert told()["unverified"] == "1 from “default” (tenant “small”) could not be verified: budget."
    assert "for “large” is 0% used. It renews at 20" in told()["budget_low"]
    assert "marmalade" not in json.dumps(hook.accepted)


@pytest.mark.parametrize(
    ("url", "message"), [("", "HOOK is not set"), ("hooks.example/private", "must hold a URL")]
)
def test_a_missing_or_wrong_url_stops_the_start(monkeypatch, url, message):
    monkeypatch.setenv("HOOK", url)
    config = load({"notify": [{"url_env": "HOOK"}]})
    with pytest.raises(ConfigError, match=message) as refusal:
        app.Service(config, app.chosen(config, ["notify"]))
    assert "private" not in str(refusal.value)
