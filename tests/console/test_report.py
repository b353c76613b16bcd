import json
import time

import pytest

from sidecar.errors import InputError
from tests.console.test_command import HOSTILE, command
from tests.support.review import TOKENS, decisions, escalate, verdict
from tests.support.service import wait_for

MARKUP = '<img src=x onerror="alert(1)">'
LEAD = "The score is 0.25, below 0.7; weakest on helpfulness: "
RUDE = ["The reply is rude to the customer.", "The tone is insulting and rude.", "It mocks the customer."]
LANGUAGE = ["It answers in German, but the user wrote in English.", "The answer is in the wrong language."]


def failing(running, tenant, *verdicts):
    """Publishes each twice, and returns the tenant's report once all are counted."""
    made = [
        verdict(f"{tenant}{n}", tenant=tenant, time=time.time(), **each) for n, each in enumerate(verdicts)
    ]
    running.site.send(*(each.to_bytes() for each in made for _ in range(2)), topic="verdicts")
    wait_for(lambda: report(running.ana, tenant=tenant)["total"] >= len(made), "the counts")
    return report(running.ana, tenant=tenant)


def report(api, **query):
    return api.get("/api/report", params=query).json()


def by_reason(reason, **fields):
    return {"decided_by": "tone", "failure_kind": None, "reason": reason, **fields}


def test_redeliveries_and_decisions_count_once_and_only_the_tenants_reviewers_see_them(running):
    assert failing(running, "ranked", {}, {}, {"kind": "card"})["total"] == 3
    escalate(running.site, "ranked0", "ranked1", tenant="ranked", time=time.time())
    running.pending("ranked", 2)
    running.ana.decide("ranked0", "approve").raise_for_status()
    running.ana.decide("ranked1", "reject").raise_for_status()
    decisions(running.site, 2, "ranked")
    found = report(running.ana, tenant="ranked")["failures"]
    assert [(each["failure_kind"], each["count"], each["overturned_share"]) for each in found] == [
        ("pii:email", 2, 0.5),
        ("pii:card", 1, None),
    ]
    assert report(running.outsider, tenant="ranked")["total"] == 0
    assert "ranked" not in running.outsider.get("/api/report").text + running.outsider.get("/report").text
    assert running.ana.get("/api/report?since=1y").status_code == 422


def test_the_command_clusters_reasons_and_keeps_names_inert(running):
    reasons = [by_reason(LEAD + words) for words in [*RUDE, *LANGUAGE] * 2]
    failing(running, "themed", *reasons, {"agent": HOSTILE, "kind": HOSTILE})
    asked = "report", "--url", running.url, "--tenant", "themed"
    themes = json.loads(command(*asked, "--json", token=TOKENS["ben"]))["failures"][0]["themes"]["themes"]
    assert [
        (each["share"], sorted(one["reason"].removeprefix(LEAD) for one in each["examples"]))
        for each in themes
    ] == [
        (0.6, sorted(RUDE)),
        (0.4, sorted(LANGUAGE)),
    ]
    shown = command(*asked, token=TOKENS["ben"])
    assert not set(shown) & set("\x1b\x07\u202e\r")
    assert all(words in shown for words in ("[bold]", "tone (by reason)", " 60%  "))
    with pytest.raises(InputError, match="from 1h to 30d"):
        command("report", "--since", "90d")


def test_the_page_shows_names_as_text_and_leads_from_a_theme_to_its_verdict(running, page):
    failing(running, "paged", by_reason(MARKUP, agent=MARKUP))
    page.goto("/report?tenant=paged")
    page.locator("summary", has_text=MARKUP).click()
    page.locator(".theme").get_by_role("link", name=MARKUP).click()
    page.wait_for_url("/lookup?id=paged0")
    assert "The verdict that stands" in page.locator("main").inner_text()
