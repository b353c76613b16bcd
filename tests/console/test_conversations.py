from tests.support.conversations import SMOOTH, STUCK, events
from tests.support.service import wait_for


def test_a_conversation_is_found_by_its_id_with_its_turns_verdicts(running, page):
    key = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0dF2hJ4"
    said = [(f"<b>Hello</b>, I am {key}", "Your card is 4111 1111 1111 1111."), *STUCK]
    whose = {"agent": "support", "tenant": "talkative"}
    running.site.send(
        *events(said, "a/b ü", history=True, end=True, **whose), *events(SMOOTH, "going", **whose)
    )

    def found(name, reviewer=running.ana):
        return reviewer.get("/api/conversations", params={"id": name}).json()

    [ended] = wait_for(
        lambda: [each for each in found("a/b ü") if each["verdicts"] and each["turns"][-1]["verdicts"]]
    )
    assert [turn["verdicts"][0]["outcome"] for turn in ended["turns"]] == ["fail", "pass", "pass", "pass"]
    [going] = found("going")
    assert (ended["open"], going["open"], going["verdicts"], len(going["turns"])) == (False, True, [], 3)
    assert found("a/b ü", running.outsider) == found("nobody") == []

    page.goto("/conversations")
    page.get_by_label("Conversation id").fill("a/b ü")
    page.keyboard.press("Enter")
    page.get_by_text("Turn 4").wait_for()
    text = page.inner_text("main")
    assert "asked the same thing 3 times (turns 2, 3 and 4)" in text
    assert text.count("<b>Hello</b>") == 1
    assert key not in page.content()
    page.get_by_role("link", name="Review it").first.click()
    page.wait_for_url("/items/*")
    page.get_by_role("link", name="a/b ü", exact=True).click()
    page.get_by_text("Turn 4").wait_for()


def test_a_dismissed_finding_on_a_conversation_leaves_a_verdict_on_the_conversation(running):
    running.site.send(*events(STUCK, "dismissed", end=True, agent="support", tenant="patient"))
    [item] = running.pending("patient", 1)
    running.ana.put(f"/api/items/{item['id']}/claim").raise_for_status()
    running.ana.post(f"/api/items/{item['id']}/decision", json={"decision": "dismiss"}).raise_for_status()

    def latest():
        [shown] = running.ana.get("/api/conversations", params={"id": "dismissed"}).json()
        return shown["verdicts"][-1]

    wait_for(lambda: latest()["outcome"] == "pass", "the verdict after the dismissal")
    assert (latest()["scope"], len(latest()["coverage"]["turns"])) == ("conversation", 3)
