import json
import time
from pathlib import Path
from unittest.mock import AsyncMock

import httpx
import pytest

from sidecar.budget.ledger import Entry, Ledger
from sidecar.events import AgentOutput
from sidecar.service.review.client import ReviewClient
from tests.support.review import PII, TOKENS, Console, console, decisions, escalate
from tests.support.service import wait_for


def test_every_route_needs_a_reviewer_and_is_documented(running):
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    paths = running.ana.get("/api/openapi.json").json()["paths"]
    with httpx.Client(
        base_url=running.url, headers={"Authorization": "Bearer wrong"}, verify=False
    ) as nobody:
        for path, methods in paths.items():
            for method in methods:
                assert f"`{method.upper()} {path}`" in manual
                assert nobody.request(method, path).status_code == 401
        for path in ("/", "/overview", "/drift", "/dead-letters", "/lookup", "/inspect", "/items/v"):
            assert nobody.get(path).headers["location"].startswith("/sign-in")


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_foreign_hosts_and_other_sites_are_refused(running, headers):
    assert running.ana.post("/api/next", headers=headers).status_code == 403


@pytest.mark.parametrize(
    "to", ["//other.example", "/\\other.example", "https://other.example", "\t//other.example"]
)
def test_signing_in_leads_only_to_this_host(running, to):
    reply = httpx.post(
        f"{running.url}/sign-in", params={"to": to}, data={"token": TOKENS["ana"]}, verify=False
    )
    assert reply.headers["location"][0] == "/"
    assert reply.headers["location"][1] not in "/\\\t"
    assert "HttpOnly" in reply.headers["set-cookie"]
    assert TOKENS["ana"] not in reply.headers["set-cookie"]


def test_a_reviewer_limited_to_a_tenant_sees_nothing_of_the_others(running):
    escalate(running.site, "secret", "secret-2", tenant="ours")
    private = {"agent": "support", "tenant": "ours", "conversation": "secret-talk", "output": PII}
    running.site.send({"id": "secret-turn", **private})
    escalate(running.site, "open", tenant="theirs")
    running.site.send({"id": "secret-event", "tenant": "ours", "output": "Hello."})
    group = running.pending("ours", 3)[0]["group"]
    running.ana.decide("secret-2")
    wait_for(lambda: running.ana.get("/api/lookup?id=secret-event").json()["verdicts"])
    outsider = running.outsider
    assert [item["id"] for item in outsider.pending(1)] == ["open"]
    for query in ("tenant=ours", f"group={group}", "status=settled"):
        assert outsider.get(f"/api/items?{query}").json() == []
    for wanted in ("secret", "secret-event"):
        found = outsider.get(f"/api/lookup?id={wanted}").json()
        assert found["verdicts"] == found["items"] == []
    assert outsider.get("/api/labels").text == ""
    assert outsider.post("/api/next", json={"tenant": "ours"}).json() is None
    refused = (
        outsider.get("/api/items/secret"),
        outsider.put("/api/items/secret/claim"),
        outsider.decide("secret"),
        outsider.post("/api/items/secret-2/undo"),
        outsider.get("/items/secret"),
    )
    assert [reply.status_code for reply in refused] == [404] * len(refused)
    for path in ("overview", "drift", "dead-letters", "drift/alerts/any"):
        assert outsider.get(f"/{path}").status_code == 403, path
    paths = running.ana.get("/api/openapi.json").json()["paths"]
    for path in (path for path in paths if path.startswith(("/api/drift", "/api/overview", "/api/dead"))):
        [method] = paths[path]
        assert outsider.request(method, path, json={"stream": "any"}).status_code == 403, path
    for path in (
        "/api/report",
        "/report",
        "/api/conversations?id=secret-talk",
        "/conversations?id=secret-talk",
    ):
        wait_for(
            lambda path=path: (
                "secret-turn" in running.ana.get(path).text or "pii:email" in running.ana.get(path).text
            ),
            path,
        )
        assert not any(
            words in outsider.get(path).text for words in ("secret-turn", "pii:email", "fastmail")
        ), path


def test_a_second_decision_needs_override_and_labels_are_exported_as_events(running):
    escalate(running.site, "l1", "l2", tenant="labels", output="The same words.")
    running.pending("labels", 2)
    assert running.ana.decide("l1", reviewer="ben").status_code == 422
    assert running.ana.decide("l1", scope="group", corrected_output="x").status_code == 422
    assert running.ana.decide("l1", corrected_output="x" * 300_000).status_code == 413
    assert running.ana.decide("l1", corrected_output="x" * 1_100_000).status_code == 413
    unreadable = r'{"decision": "reject", "corrected_output": "\ud800"}'
    as_json = {"Content-Type": "application/json"}
    assert running.ana.post("/api/items/l1/decision", content=unreadable, headers=as_json).status_code == 422
    assert running.ana.decide("l1", scope="identical").json()["others"] == 1
    assert running.ben.decide("l1", "reject").json() == {"detail": "ana has already dismissed it."}
    standing = running.ben.decide("l1", "reject", override=True, note="No.").json()["superseded_by"]
    assert decisions(running.site, 3, "labels")[-1]["id"] == standing
    assert "as an override" in running.ana.get(f"/items/{standing}").text

    [line] = running.ana.get("/api/labels?tenant=labels").text.splitlines()
    label = json.loads(line)
    assert (label["label"], label["reviewer"], label["note"]) == ("fail", "ben", "No.")
    assert AgentOutput.model_validate_json(line).output == "The same words."
    assert len(running.ana.get("/api/labels?tenant=labels&bulk=true").text.splitlines()) == 2


def test_a_decision_that_the_role_is_slow_to_answer_is_reported_as_sent_and_still_counts(
    running, monkeypatch
):
    escalate(running.site, "slow", tenant="slow")
    running.pending("slow", 1)
    monkeypatch.setattr(ReviewClient, "_until", AsyncMock(return_value=False))
    reply = running.ana.decide("slow")
    assert (reply.status_code, reply.json()["result"]) == (202, "sent")
    assert decisions(running.site, 1, "slow")[0]["outcome"] == "pass"


def test_a_look_up_says_why_an_event_was_not_checked(running):
    running.site.send({"id": "stray", "agent": "unknown", "output": "Hello."})
    [verdict] = wait_for(lambda: running.ana.get("/api/lookup?id=stray").json()["verdicts"])
    assert (verdict["outcome"], verdict["cause"]) == ("skipped", "no_chain")
    assert "Not checked: no chain" in running.ana.get("/lookup?id=stray").text
    assert "It is still waiting" in running.ana.get("/lookup?id=never-sent").text


def test_a_look_up_finds_the_dead_letter_of_a_record_that_could_not_be_read(running):
    running.site.send({"id": "brokén", "outptu": "<b>Hello</b>"}, b"{'id': 'printed'}", {"id": "brokén-2"})
    wait_for(lambda: running.ana.get("/api/lookup?id=brokén-2").json()["dead_letters"])
    [letter] = running.ana.get("/api/lookup?id=brokén").json()["dead_letters"]
    assert "outptu" in letter["excerpt"]
    place = "{topic}:{partition}:{offset}".format(**letter["source"])
    assert running.ana.get("/api/lookup", params={"id": place}).json()["dead_letters"] == [letter]
    assert running.ana.get("/api/lookup?id=printed").json()["dead_letters"]
    shown = running.ana.get("/lookup?id=brokén").text
    assert ("could not be used" in shown, "<b>" in shown) == (True, False)
    assert running.outsider.get("/api/lookup?id=brokén").json()["dead_letters"] is None


def test_a_correction_that_changes_nothing_does_not_let_the_output_through(running):
    escalate(running.site, "same", tenant="same", output="Bad \x9b2J \u202e words.")
    running.pending("same", 1)
    assert (
        running.ana.decide("same", "reject", corrected_output="Bad \x9b2J \u202e words.").status_code == 422
    )
    for decision in ("reject", "approve", "reject", "approve"):
        assert running.ana.decide("same", decision, override=True).status_code == 200
    assert [verdict["outcome"] for verdict in decisions(running.site, 4, "same")] == ["fail", "pass"] * 2
    assert running.ana.get("/api/labels?tenant=same").content.isascii()


def test_a_judged_inspection_spends_from_the_shared_budgets(site, judge):
    export = json.dumps([{"input": "Where?", "output": f"In aisle {number}."} for number in range(300)])
    sections = {"judges": {"scripted": judge.settings()}, "budgets": [{"tokens": 4000, "per": "month"}]}
    with console(site, **sections) as url:
        query = {"judge": True, "confirm": judge.settings()["model"]}
        report = Console(url).post("/api/inspect", params=query, content=export).json()
    spent = report["usage"]["input_tokens"] + report["usage"]["output_tokens"]
    assert 0 < spent <= 4000
    assert "4,000 tokens per month" in report["notes"][-1]
    ledger = Ledger()
    for record in site.records("ledger"):
        ledger.apply(Entry.model_validate_json(record.value()), time.time())
    assert [balance.taken for balance in ledger.balances.values()] == [spent]


def test_an_export_that_is_too_large_or_unreadable_is_refused_with_the_cause(running):
    assert "over 1 MB" in running.ana.post("/api/inspect", content=b" " * 1_100_000).json()["detail"]
    reply = running.ana.post("/api/inspect?name=notes.json", content=b'[{"colour": "red"}]')
    assert reply.status_code == 422
    assert "output" in reply.json()["detail"]
