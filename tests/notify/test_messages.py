import json
from urllib.parse import parse_qs, urlsplit

import jsonschema_rs
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sidecar.budget.leased import LeasedPool
from sidecar.budget.ledger import Balance, Key, Ledger
from sidecar.budget.settings import SharedBudget
from sidecar.config import load
from sidecar.errors import ConfigError
from sidecar.events import DriftAlert
from sidecar.events.notices import Notice
from sidecar.notify import messages, news, signing
from sidecar.notify.digest import Digest
from sidecar.notify.failures import FailureWatch
from sidecar.notify.standing import Standing
from tests.support.receivers import Slack, verdict

CONSOLE = "https://review.example"


def digests(found):
    by_event = {}
    for event, notice in found:
        by_event.setdefault(event, Digest(event=event, opened=0)).add(notice)
    return by_event


def of(*verdicts):
    failures = FailureWatch()
    return digests(each for v in verdicts for each in news.of_verdict(news.VerdictFacts(**v), failures, 0))


def lines(digest):
    return [(n["text"], n["url"].removeprefix(CONSOLE)) for n in messages.as_json(digest, CONSOLE)["notices"]]


@settings(max_examples=10)
@given(st.text(min_size=1, max_size=512))
@example("<!channel> <https://other.example|Open> *bold* @here\n\u202e&queue=x")
@example("語" * 500)
def test_names_stay_text_in_slack_and_links_lead_only_to_the_console(name):
    many = [verdict(n, agent=f"{n // 2}{name}"[:512], tenant=name, event_id=name) for n in range(120)]
    for digest in of(*many).values():
        message = messages.as_slack(digest, CONSOLE)
        jsonschema_rs.validate(Slack.MESSAGE, message)
        assert message["text"] in (
            "120 verdicts were escalated for review", f"{digest.count} failure kinds are new or surging",
        )  # fmt: skip
        assert len(json.dumps(message["blocks"], ensure_ascii=False)) < 12_000
        for line in message["blocks"][1]["elements"][0]["elements"]:
            words, link = line["elements"]
            assert words["text"].isprintable() and link["url"].startswith(f"{CONSOLE}/")
            assert parse_qs(urlsplit(link["url"]).query).get("queue", ["default"]) == ["default"]


def test_each_notice_says_what_happened_and_where_to_look_and_quotes_no_reason():
    spent = {"outcome": "unverified", "action": "none", "cause": "budget", "failure_kind": None}
    found = of(verdict(1), verdict(2, tenant="a&b"), verdict(3, tenant="a&b"), verdict(4, **spent))
    assert {event: lines(digest) for event, digest in found.items()} == {
        "escalation": [
            (
                "2 from “support” (tenant “a&b”) in the queue “default”: tools:loop:search.",
                "/?queue=default&tenant=a%26b",
            ),
            ("1 from “support” in the queue “default”: tools:loop:search.", "/items/v1"),
        ],
        "new_failure": [("New for “support”: tools:loop:search.", "/lookup?id=e1")],
        "budget": [("1 from “support” could not be verified: budget.", "/lookup?id=e4")],
    }
    assert not any(b"marmalade" in digest.to_bytes() for digest in found.values())


def test_a_reviewers_rejection_is_no_new_failure():
    assert of(verdict(1, action="reject", supersedes="v0")) == {}


def test_a_surge_and_an_alert_with_no_summary_are_put_in_words():
    day = [verdict(n, time="2027-01-01T10:00Z", action="none", failure_kind=None) for n in range(999)]
    hour = [verdict(n, time="2027-01-01T11:00Z") for n in range(10)]
    surge = lines(of(*day, verdict(0, time="2027-01-01T10:00Z"), *hour)["new_failure"])[1][0]
    assert surge.endswith("in 10 of 10 verdicts this hour, against 0.1% in the day before.")
    alert = DriftAlert(stream="c/s", signal="cascade_recall", position=1, before=0.95, after=0.7, examples=[])
    (digest,) = digests(news.of_drift(alert, 0)).values()
    assert lines(digest) == [("“c/s”: cascade_recall went from 0.95 to 0.7.", "/drift?stream=c%2Fs")]
    with pytest.raises(ValueError, match="finite"):
        list(news.of_drift(alert.model_copy(update={"after": float("inf")}), 0))


def test_what_many_replicas_see_of_a_judge_is_told_once_and_the_latest_comes_last():
    blip = [(0, "outage", 0), (3, "recovery", None)]
    lasting = [(100, "outage", 100), (115, "outage", 100), (116, "outage", 101), (130, "outage", 100)]
    over = [(140, "recovery", None), (146, "outage", 101), (150, "recovery", None)]
    again_and_after_a_silence = [(215, "outage", 200), (915, "outage", 900)]
    standing, found = Standing(), []
    for time, kind, since in blip + lasting + over + again_and_after_a_silence:
        found += standing.of_judge(Notice(kind=kind, judge="j", problem="hangs", since=since), time)
    assert [notice.first for _, notice in found] == [115, 140, 215, 915]
    assert [text for text, _ in lines(digests(found)["judge"])] == [
        "The judge “j” answers again.", "The judge “j” is down: it hangs.",
    ]  # fmt: skip


def test_a_budget_is_low_once_in_a_window_by_what_is_spent_and_not_what_is_leased():
    pool, now = LeasedPool([SharedBudget(tokens=100, per="day", by="tenant")], Ledger()), 1000
    (label,) = pool.rules
    for tenant, taken, held in [("a", 85, 0), ("b", 85, 20), ("c", 79, 0)]:
        pool.ledger.balances[Key(label, tenant, 86_400)] = Balance(taken, 0, {"replica": (held, now)})
    standing = Standing()
    assert lines(digests(standing.of_budgets(pool, now))["budget"]) == [
        (f"The budget {label} for “a” is 85% used. It renews at 1970-01-02 00:00 UTC.", "/overview")
    ]
    assert not list(Standing.model_validate_json(standing.to_bytes()).of_budgets(pool, now + 1))


@pytest.mark.parametrize("secret", ["short", "whsec_not base64 at all, though long", "whsec_YWJj"])
def test_a_weak_or_garbled_secret_is_refused_without_being_quoted(secret):
    with pytest.raises(ConfigError, match=r"^NOTIFY_SECRET must hold `whsec_` and then at least 16 bytes"):
        signing.key_of(secret, "NOTIFY_SECRET")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"notify": [{"url_env": "https://hooks.example/private"}]}, "name of an environment variable"),
        ({"notify": [{"url_env": "A"}, {"url_env": "A"}]}, "same url_env"),
        ({"notify": [{"url_env": "A", "events": ["escalations"]}]}, "'escalation'"),
        ({"scores": [{"format": "phoenix", "url": "localhost:6006"}]}, "begins with https://"),
        ({"scores": [{"format": "langfuse", "url": "https://a:private@x.example"}]}, "no password"),
        ({"scores": [{"format": "phoenix", "url": "http://a.example"}] * 2}, "different names"),
    ],
)
def test_a_mistake_in_the_config_is_named_and_no_secret_is_quoted(config, message):
    with pytest.raises(ConfigError, match=message) as refusal:
        load(config)
    assert "private" not in str(refusal.value)
