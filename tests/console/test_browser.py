from urllib.parse import quote

from tests.support.review import PII, decisions, escalate

HOSTILE = '</textarea><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}"'


def opened(page, event_id):
    page.wait_for_selector(f'#item[data-event="{event_id}"]', state="attached")
    page.wait_for_load_state()
    page.wait_for_selector("#approve:enabled")


def test_a_failed_event_appears_and_is_approved_by_keyboard(running, page):
    page.goto("/?tenant=keys")
    assert page.get_by_text("Nothing to review").is_visible()
    running.site.send(
        {"id": "e1", "agent": "support", "tenant": "keys", "input": "Whom do I ask?", "output": PII}
    )
    page.get_by_text("1 pending").wait_for()
    page.wait_for_load_state()
    page.keyboard.press("n")
    opened(page, "e1")
    assert page.locator("mark").all_inner_texts() == ["jo.marsh@fastmail.com"]
    [item] = running.pending("keys", 1)
    assert item["claimed_by"] == "ana"

    page.keyboard.press("Control+a")
    page.keyboard.press("t")
    page.keyboard.type("rare case\n")
    page.keyboard.press("a")
    page.get_by_text("Approved e1").wait_for()
    assert page.get_by_text("Nothing to review").is_visible()
    [verdict] = decisions(running.site, 1, "keys")
    assert (verdict["supersedes"], verdict["outcome"], verdict["action"]) == (item["id"], "pass", "accept")
    assert verdict["reason"] == "Approved in review: rare case"
    assert verdict["stages"][0]["details"]["reviewer"] == "ana"


def test_a_dismissed_finding_lets_the_rest_of_the_chain_decide(running, page):
    escalate(running.site, "d1", tenant="dismiss", chain="support", output=PII, unchecked=["grounded"])
    [item] = running.pending("dismiss", 1)
    page.goto(f"/items/{item['id']}?tenant=dismiss")
    assert page.get_by_text("Not checked by grounded.").is_visible()
    page.keyboard.press("d")
    page.get_by_text("Dismissed event-d1").wait_for()
    [verdict] = decisions(running.site, 1, "dismiss")
    assert (verdict["outcome"], verdict["stages"][0]["details"]) == ("pass", {"dismissed": True})


def test_next_correct_and_one_decision_for_a_group_work_by_keyboard(running, page):
    escalate(running.site, "g1", "g2", "g3", "held", tenant="group")
    escalate(running.site, "json", tenant="group", kind="schema", output={"n": 1})
    running.pending("group", 5)
    running.ben.put("/api/items/held/claim")
    page.goto("/items/g1?tenant=group")
    page.keyboard.press("n")
    opened(page, "event-json")
    page.keyboard.press("c")
    page.get_by_label("Corrected output").fill('{"n": 12345678901234567890}')
    page.keyboard.press("Control+Enter")
    opened(page, "event-g2")
    page.keyboard.press("g")
    page.keyboard.press("r")
    page.keyboard.press("Enter")
    page.get_by_text("Rejected event-g2 and 2 more").wait_for()
    given = {verdict["supersedes"]: verdict for verdict in decisions(running.site, 4, "group")}
    assert given.pop("json")["repaired_output"] == {"n": 12345678901234567890}
    assert {name: verdict["action"] for name, verdict in given.items()} == dict.fromkeys(
        ["g1", "g2", "g3"], "reject"
    )
    page.goto("/items/held")
    page.get_by_text("ben is working on it.").wait_for()


def test_agent_text_stays_text_and_every_page_fits_a_phone(running, page):
    event = dict.fromkeys(("id", "tenant", "conversation", "model", "input", "sources"), HOSTILE)
    running.site.send({**event, "agent": "support", "output": f"{HOSTILE} \u202e {'x' * 300} {PII}"})
    [item] = running.pending(HOSTILE, 1)
    page.set_viewport_size({"width": 360, "height": 700})
    found = (
        f"/{name}?id={wanted}" for name, wanted in [("lookup", item["id"]), ("conversations", quote(HOSTILE))]
    )
    lists = ("/", "/overview", "/inspect", "/report", "/drift", "/dead-letters")
    for path in (*lists, *found, f"/items/{item['id']}"):
        assert page.goto(path).ok
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    assert page.locator(".output .text").inner_text().startswith(f"{HOSTILE} ⟨U+202E⟩")
    assert page.locator("textarea").input_value().startswith(f"{HOSTILE} \u202e")
