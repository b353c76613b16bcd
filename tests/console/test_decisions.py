"""Nothing is decided that the reviewer did not mean, in Chromium and over the API."""

import json
from functools import partial

import httpx
import pytest

from sidecar import Verifier
from sidecar.console.app import serve
from sidecar.console.identity import COOKIE
from sidecar.events import AgentOutput
from sidecar.events.drift import Example
from sidecar.kafka.cluster import BrokerError, Cluster
from tests.console.test_command import review
from tests.console.test_drift import alert as drift_alert
from tests.support.command import sidecar
from tests.support.keys import noise, openai_key
from tests.support.review import PII, TOKENS, Console, console, decisions, escalate
from tests.support.service import wait_for

LINK = f"https://files.acme.io/bill?token={noise(32)}"
REVIEWERS = {name: {"token_env": f"TOKEN_{name}"} for name in TOKENS}


def call(tenant, name, number):
    calls = {"tools": [{"name": "get_order"}], "tool_calls": [{"name": name, "arguments": {"id": number}}]}
    return {"id": f"{name}-{number}", "agent": "desk", "tenant": tenant, **calls}


def detail(running, item_id):
    return running.ana.get(f"/api/items/{item_id}").json()


def correct(page, text):
    page.locator("#correct").click()
    page.get_by_label("Corrected output").fill(text)
    page.keyboard.press("Control+Enter")


def test_a_group_decision_asks_once_dismisses_one_fault_and_can_be_undone(running, page):
    running.site.send(
        *(call("tools", "findOrder", n) for n in range(300)), call("tools", "delete_customer", 0)
    )
    running.pending("tools", 301)
    page.goto("/?tenant=tools")
    assert page.locator(".excerpt").all_inner_texts() == ["findOrder(id: 0)", "delete_customer(id: 0)"]
    page.locator("a.row").first.click()
    page.wait_for_url("/items/*")
    lead = page.url
    for key in "gaa":
        page.keyboard.press(key)
    asked = page.locator("dialog[open]").inner_text()
    assert all(part in asked for part in ("Dismiss 300 items?", "findOrder(id: 1)", ":findOrder"))
    page.keyboard.press("Escape")
    page.locator("dialog[open]").wait_for(state="detached")
    assert running.ana.queues(tenant="tools")["pending"] == 301

    page.get_by_role("button", name="Approve").click()
    page.keyboard.press("Enter")
    page.get_by_text("Dismissed findOrder-0 and 299 more").wait_for()
    assert [item["event_id"] for item in running.pending("tools", 1)] == ["delete_customer-0"]
    dismissed = decisions(running.site, 300, "tools")
    assert {verdict["reason"] for verdict in dismissed} == {"Dismissed in review."}

    page.goto(lead)
    page.get_by_role("button", name="Undo for all").click()
    page.get_by_text("Undone: 300 back in the queue.").wait_for()
    running.pending("tools", 301)
    groups = running.ana.get("/api/groups?tenant=tools").json()
    assert sorted(group["group_size"] for group in groups) == [1, 300]
    page.get_by_role("link", name="as a new item").click()
    page.get_by_role("button", name="Approve").wait_for()
    standing = {v["supersedes"] for v in running.site.read("verdicts") if v["action"] == "escalate"}
    assert {verdict["id"] for verdict in dismissed} <= standing


def test_a_second_press_does_not_decide_the_next_item(running, page):
    escalate(running.site, "press-1", "press-2", tenant="press")
    running.pending("press", 2)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto("/items/press-1?tenant=press")
    page.keyboard.press("a")
    page.wait_for_url("/items/press-2?*")
    for _ in range(3):
        page.clock.run_for(500)
        assert page.locator("#approve").is_disabled()
        page.keyboard.press("a")
    page.clock.run_for(1000)
    page.keyboard.press("r")
    assert [verdict["action"] for verdict in decisions(running.site, 2, "press")] == ["accept", "reject"]

    page.wait_for_url("/?tenant=press")
    page.goto("/items/press-1")
    page.get_by_role("button", name="Override: reject").dblclick()
    page.get_by_text("Rejected event-press-1").wait_for()
    assert page.get_by_role("button", name="Override: reject").is_disabled()
    assert len(detail(running, "press-1")["decisions"]) == 2


def test_a_correction_keeps_a_masked_link_and_is_opened_again(running, page):
    running.site.send({"id": "link", "agent": "desk", "tenant": "link", "output": f"{PII} Your bill: {LINK}"})
    [item] = running.pending("link", 1)
    page.goto(f"/items/{item['id']}?tenant=link")
    masked = page.get_by_label("Corrected output").input_value().removeprefix(PII)
    assert masked.endswith("*" * 32)
    correct(page, "")
    page.get_by_role("button", name="Go back").click()
    assert detail(running, item["id"])["status"] == "pending"
    page.keyboard.press("Escape")
    correct(page, f"Ask us.{masked}")
    page.get_by_text("Corrected link").wait_for()
    assert decisions(running.site, 1, "link")[0]["repaired_output"] == f"Ask us. Your bill: {LINK}"

    page.goto("/?status=settled&tenant=link")
    assert page.locator(".row .badge").inner_text() == "corrected"
    page.goto(f"/items/{item['id']}")
    assert page.get_by_label("Corrected output").input_value() == f"Ask us.{masked}"
    correct(page, f"Call us.{masked}")
    assert decisions(running.site, 2, "link")[1]["repaired_output"] == f"Call us. Your bill: {LINK}"
    for path in (f"/api/items/{item['id']}", "/api/labels?tenant=link", "/api/lookup?id=link"):
        assert LINK not in running.ana.get(path).text, path


def test_a_correction_of_calls_is_json(running, page):
    running.site.send(call("mended", "findOrder", 7))
    [item] = running.pending("mended", 1)
    page.goto(f"/items/{item['id']}?tenant=mended")
    correct(page, page.get_by_label("Corrected output").input_value().replace("findOrder", "get_order"))
    [verdict] = decisions(running.site, 1, "mended")
    assert verdict["repaired_output"] == [{"name": "get_order", "arguments": {"id": 7}}]


def test_an_override_from_an_old_page_is_refused_and_the_history_stays(running, page):
    escalate(running.site, "old", tenant="old")
    running.pending("old", 1)
    first = running.ana.decide("old", note="Looks fine").json()["superseded_by"]
    page.goto("/items/old")
    again = {"override": True, "replaces": first, "note": "It names a customer"}
    assert (
        running.ben.decide("old", "reject", **again).json()
        == running.ben.decide("old", "reject", **again).json()
    )
    page.get_by_label("Note").fill("Our own address")
    page.get_by_role("button", name="Override: dismiss").click()
    page.get_by_text("It has changed since you read it. ben has already rejected it.").wait_for()
    page.get_by_role("link", name="Reload").click()
    page.get_by_text("It names a customer").wait_for()
    page.get_by_role("button", name="Override: dismiss").click()
    page.get_by_text("Dismissed event-old").wait_for()
    notes = ["Our own address", "It names a customer", "Looks fine"]
    assert page.locator(".history blockquote").all_inner_texts() == notes
    assert len(decisions(running.site, 3, "old")) == 3


@pytest.mark.parametrize("arrives", ["late", "never"])
def test_a_decision_that_kafka_did_not_confirm_is_sent_again_and_counts_once(
    running, page, monkeypatch, arrives
):
    escalate(running.site, arrives, tenant=arrives)
    running.pending(arrives, 1)
    publish, on_the_wire = Cluster.publish, []

    async def unanswered(cluster, *records):
        if not records[0].topic.endswith(".reviews"):
            return await publish(cluster, *records)
        on_the_wire.extend(records)
        raise BrokerError("Kafka did not take the records: timed out.")

    monkeypatch.setattr(Cluster, "publish", unanswered)
    page.goto(f"/items/{arrives}?tenant={arrives}")
    page.keyboard.press("r")
    page.get_by_text("may or may not take effect").wait_for()
    if arrives == "late":
        running.site.send(on_the_wire[0].value, topic="reviews")
    monkeypatch.undo()
    page.get_by_text(f"Rejected event-{arrives}").wait_for()
    assert len(detail(running, arrives)["decisions"]) == len(decisions(running.site, 1, arrives)) == 1


def test_closing_one_of_two_tabs_keeps_the_claim(running, page):
    escalate(running.site, "tabs", tenant="tabs")
    running.pending("tabs", 1)
    second = page.context.new_page()
    for tab in (page, second):
        with tab.expect_response("**/claim?*"):
            tab.goto("/items/tabs")
    second.goto("/lookup")

    def released():
        claims = [each for each in running.site.read("review-claims") if each.get("verdict_id") == "tabs"]
        return any(claim["until"] == claim["time"] for claim in claims)

    wait_for(released, "the release")
    assert running.ben.put("/api/items/tabs/claim").json() == {"detail": "ana is working on it."}
    page.goto("/lookup")
    wait_for(lambda: running.ben.put("/api/items/tabs/claim").is_success, "the last release")


def test_an_ended_session_keeps_the_note_and_leads_back(running, page):
    escalate(running.site, "expired", tenant="expired")
    running.pending("expired", 1)
    page.goto("/items/expired?tenant=expired")
    page.get_by_label("Note").fill("Long thought")
    page.context.clear_cookies()
    page.get_by_role("button", name="Reject").click()
    page.locator("#problem").get_by_role("link", name="Sign in again").click()
    page.get_by_label("Your reviewer token").fill(TOKENS["ana"])
    page.keyboard.press("Enter")
    page.wait_for_url("/items/expired?*")
    page.get_by_role("button", name="Reject").click()
    assert decisions(running.site, 1, "expired")[0]["reason"] == "Rejected in review: Long thought"


def test_a_copied_cookie_dies_with_its_sign_out_on_every_replica(running, page):
    page.goto("/lookup")
    copied = {"Cookie": f"{COOKIE}={page.context.cookies()[0]['value']}"}
    other = httpx.post(f"{running.url}/sign-in", data={"token": TOKENS["ana"]}, verify=False).cookies[COOKIE]
    here = Console(running.url, **copied)
    assert here.get("/api/queues").is_success
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("/sign-in")
    assert (here.get("/api/queues").status_code, here.decide("any").status_code) == (401, 401)
    # A console that starts later knows only what is on Kafka.
    replica = {"console": {"reviewers": REVIEWERS}, "kafka": {"group": f"{running.site.prefix}-2"}}
    # With drift on, the shared monitor would go on waiting for this replica's input after it has left.
    replica |= {"topics": {"input": running.site.topic("nothing")}, "drift": {"enabled": False}}
    with running.site.running("verify", servers=[serve], **replica) as service:
        url = f"http://127.0.0.1:{wait_for(lambda: service.status.ports.get('console'))}"
        assert Console(url, **copied).get("/api/queues").status_code == 401
        assert Console(url, Cookie=f"{COOKIE}={other}").get("/api/queues").is_success


def test_the_terminal_dismisses_and_undoes_a_group(running):
    escalate(running.site, "t1", "t2", "t3", tenant="terminal", chain="desk", unchecked=["tools"])
    running.pending("terminal", 3)
    where = {"token": TOKENS["ben"]}
    assert review("--url", running.url, "decide", "t1", "dismiss", **where).startswith("Dismissed. ")
    [verdict] = decisions(running.site, 1, "terminal")
    assert [stage["stage"] for stage in verdict["stages"]] == ["pii", "tools", "review"]
    shown = review("--url", running.url, "work", "--tenant", "terminal", typed="g\nd\nn\nd\ny\n", **where)
    assert shown.count("Dismiss this and 1 other item? [y/n]") == 2
    assert "sidecar review undo t2" in shown
    assert review("--url", running.url, "undo", "t2", **where) == "Undone. Back in the queue: 2.\n"
    running.pending("terminal", 2)


def test_a_missed_leak_is_labelled_reproduced_and_forgotten(running, page):
    whose = {"agent": "desk", "tenant": "loop"}
    leak = {"id": "missed", "conversation": "c1", "output": f"Use {openai_key()}", **whose}
    running.site.send(leak, {"id": "fine", "output": "Hello.", **whose})
    wait_for(
        lambda: all(
            running.ana.get(f"/api/lookup?id={name}").json()["verdicts"] for name in ("missed", "fine")
        )
    )
    page.goto("/lookup?id=missed")
    assert page.locator(".exchange").inner_text() == "Use " + "*" * len(openai_key())
    page.get_by_label("Note on the label").fill("A customer complained")
    page.get_by_role("button", name="Should fail").click()
    page.get_by_text("Labelled fail.").wait_for()
    page.get_by_role("link", name="Open", exact=True).click()
    page.get_by_text("labelled it fail").wait_for()

    def terminal(*arguments, **more):
        return review("--url", running.url, *arguments, token=TOKENS["ben"], **more)

    assert terminal("label", "fine", "pass").startswith("Labelled pass.")
    exported = terminal("export", "--tenant", "loop")
    assert openai_key() not in exported
    missed, fine = map(json.loads, exported.splitlines())
    assert (missed["label"], missed["outcome"], missed["made_up"]) == ("fail", "pass", ["openai_key"])
    assert Verifier("secrets").verify(AgentOutput(**missed)).outcome == "fail"

    assert running.outsider.post("/api/labels", json={"id": "fine", "label": "fail"}).status_code == 404
    for forgetting in ({"conversation": "c1"}, {"tenant": "loop"}):
        assert running.outsider.post("/api/forget", json=forgetting).status_code == 403
    assert "erased" not in terminal("forget", "--conversation", "c1", typed="n\n")
    assert terminal("forget", "--conversation", "c1", "--yes") == "Items erased: 1.\n"
    assert json.loads(terminal("export", "--tenant", "loop")) == fine
    assert running.ana.post("/api/labels", json={"id": "missed", "label": "fail"}).status_code == 410

    def trail():
        return b"".join(record.value() or b"" for record in running.site.records("audit"))

    wait_for(lambda: b'"request":"forget"' in trail(), "the erasure's entry")
    assert b"complained" not in trail()
    assert sidecar("audit", "verify", "--config", running.site.config_file(audit={})).returncode == 0


def test_a_label_goes_to_the_event_that_was_named_where_two_share_an_id(running):
    def looked_up(count):
        verdicts = running.ana.get("/api/lookup?id=reused").json()["verdicts"]
        return len(verdicts) == count and verdicts

    for count, output in enumerate(["The first.", "The second."], 1):
        running.site.send({"id": "reused", "agent": "desk", "tenant": "reused", "output": output})
        first = wait_for(partial(looked_up, count))[0]
    assert running.ana.post("/api/labels", json={"id": "reused", "label": "fail"}).status_code == 409
    running.ana.post("/api/labels", json={"id": first["id"], "label": "fail"}).raise_for_status()
    assert running.ana.get("/api/labels?tenant=reused").json()["output"] == "The first."


def test_no_page_shows_what_was_forgotten_though_kafka_still_has_it(running):
    def turn(name):
        whose = {"agent": "desk", "tenant": "shy", "conversation": "hush"}
        running.site.send({"id": name, "output": f"{name} words", **whose})
        return wait_for(lambda: running.ana.get(f"/api/lookup?id={name}").json()["verdicts"])[0]

    def alert(*verdicts):
        sources = [Example(event_id=v["event_id"], verdict_id=v["id"], source=v["source"]) for v in verdicts]
        examples = [each.event_id for each in sources]
        made = drift_alert("shy", id="shy", sources=sources).model_copy(update={"examples": examples})
        running.site.send(made.to_bytes(), topic="drift")
        wait_for(
            lambda: (
                len(running.ana.get("/api/drift/alerts/shy/examples").json().get("after", []))
                == len(verdicts)
            )
        )

    def shown(name):
        paths = "/conversations?id=hush", "/drift/alerts/shy", f"/lookup?id={name}"
        texts = [*((path, f"{name} words") for path in paths), (paths[-1], "No personal data found.")]
        return [text in running.ana.get(path).raise_for_status().text for path, text in texts]

    first = turn("earlier")
    alert(first)
    wait_for(lambda: all(shown("earlier")), "the pages")
    running.ana.post("/api/forget", json={"conversation": "hush"}).raise_for_status()
    alert(first, turn("afterwards"))
    wait_for(lambda: all(shown("afterwards")), "the later turn")
    assert not any(shown("earlier"))
    assert "Its content was erased." in running.ana.get("/lookup?id=earlier").text


def test_behind_a_proxy_a_random_sample_is_decided_and_gives_the_true_rate(site):
    proxy = {"header": "X-Forwarded-User", "addresses": ["127.0.0.1/32"]}
    sections = {
        "console": {"proxy": proxy},
        "review": {"review_sample": 0.5},
        "chains": {"all": {"stages": ["pii"]}},
    }
    with console(site, "verify", **sections) as url:
        assert Console(url).get("/api/queues").status_code == 401
        assert "You are not signed in" in Console(url).get("/sign-in", follow_redirects=True).text
        zoe = Console(url, **{"X-Forwarded-User": "zoe@acme.io"})
        site.send(*({"id": f"e{n}", "agent": "desk", "output": f"Aisle {n}."} for n in range(40)))
        wait_for(lambda: [agent["events"] for agent in zoe.get("/api/overview").json()["agents"]] == [40])
        wait_for(lambda: site.committed().offset == 40)
        drawn = zoe.pending(len(site.read("escalations")))
        assert 0 < len(drawn) < 40
        assert {(item["queue"], item["sample_probability"]) for item in drawn} == {("sample", 0.5)}
        assert zoe.decide(drawn[0]["id"], "reject", scope="group").json()["others"] == 0
        [agent] = zoe.get("/api/overview").json()["agents"]
        assert (agent["labels"], agent["judged"], agent["rate"]) == (1, 0, 1)
        assert decisions(site, 1)[0]["stages"][0]["details"]["reviewer"] == "zoe@acme.io"
