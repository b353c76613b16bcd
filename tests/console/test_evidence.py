"""The item page and look-up lead to the evidence."""

import json

from sidecar import Verifier
from sidecar.events import AgentOutput, Escalation
from sidecar.testing import ScriptedJudge
from tests.support.review import PII, decisions
from tests.support.service import wait_for

ASKED = "Which of my parcels is late, and can you refund it?"
TOOLS = [
    {"name": "get_parcel", "description": "Where a parcel is.", "parameters": {"type": "object"}},
    {"name": "refund_order", "parameters": {"type": "object"}},
]
CONTRAST = """() => [...document.querySelectorAll(".badge")].map((badge) => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    const light = (...colours) => {
        for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
            .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const { color, backgroundColor } = getComputedStyle(badge);
    const ratio = light(color) / light(getComputedStyle(badge.parentElement).backgroundColor, backgroundColor);
    return Math.max(ratio, 1 / ratio);
})"""


def show(running, page, tenant, stages, judge=None, **fields):
    """Opens the item that these stages make of an event."""
    event = AgentOutput(id=tenant, tenant=tenant, **fields)
    verdict = Verifier(*stages, judges={"scripted": judge} if judge else None).verify(event)
    running.site.send(
        Escalation(verdict=verdict, event=event, queue="default").to_bytes(), topic="escalations"
    )
    running.pending(tenant, 1)
    page.goto(f"/items/{verdict.id}")


def jumped_to(page):
    """The passage that the last link led to, which must now be in view."""
    assert page.evaluate(
        "(({top}) => top >= 0 && top < innerHeight)(document.querySelector(':target').getBoundingClientRect())"
    )
    return page.locator(".passage:target, .passage:has(.anchor:target)").last


def test_a_cited_call_is_numbered_and_a_click_away_with_the_quotation_marked(running, page):
    calls = [
        {
            "name": "get_parcel",
            "arguments": {"parcel": number},
            "result": json.dumps(
                {"scans": list(range(30)), "state": "held at customs" if number == 13 else "here"}
            ),
        }
        for number in range(1, 22)
    ]
    ruling = {"number": 1, "note": "One is held.", "verdict": "contradicted"}
    judge = ScriptedJudge(
        {"items": [ruling | {"quotes": [{"source": 14, "quote": '"state":"Held at customs"'}]}]}
    )
    fields = {
        "input": ASKED,
        "tool_calls": calls,
        "tools": TOOLS,
        "output": "All of your parcels have arrived.",
    }
    show(running, page, "calls", ["grounded"], judge, **fields)
    assert "contradicted by call-13" in page.locator("h1").inner_text()
    assert "One is held." in page.locator(".findings").inner_text()

    page.locator(".findings").get_by_role("link", name="call-13").click()
    result = jumped_to(page)
    assert result.locator("h3").inner_text() == "call-13 · result of get_parcel"
    assert result.locator("mark.quoted").inner_text() == 'state": "held at customs'
    assert result.locator(".text").inner_text().startswith('{\n  "scans": [\n    0,')
    assert page.evaluate(
        "[...document.querySelectorAll('.text')].every((t) => t.scrollHeight <= t.clientHeight + 1)"
    )
    assert page.locator(".tools summary").all_inner_texts() == ["get_parcel", "refund_order"]


def test_a_false_report_leads_to_its_call_and_the_last_request_is_never_folded(running, page):
    history = [
        {"role": role, "content": "Hello."} for role in ("system", "user", "assistant", "user", "assistant")
    ]
    history.append({"role": "user", "content": ASKED})
    for name, result in [("get_parcel", "Late."), ("refund_order", "Error: the card has expired")]:
        history += [
            {
                "role": "assistant",
                "tool_calls": [{"id": name, "function": {"name": name, "arguments": "{}"}}],
            },
            {"role": "tool", "tool_call_id": name, "content": result},
        ]
    stages = ["actions", {"predicate": {"max_length": 500}}, "grounded"]
    show(
        running,
        page,
        "acts",
        stages,
        ScriptedJudge(),
        input=history,
        tools=TOOLS,
        output="I have refunded your order.",
    )
    assert page.get_by_text(ASKED).is_visible()
    assert "grounded" in page.locator("dt:text('Not checked by') + dd").inner_text()
    assert "failed action" in page.locator(".findings").inner_text()
    page.locator(".findings").get_by_role("link", name="assistant-9 · refund_order").click()
    assert "card has expired" in jumped_to(page).locator("+ .passage").inner_text()


def test_every_broken_schema_rule_is_listed(running, page):
    properties = {name: {"type": "integer"} for name in "abcde"}
    schema = {"type": "object", "properties": properties, "required": ["total"]}
    show(running, page, "schema", [{"schema": {"schema": schema}}], output=dict.fromkeys("abcde", "one"))
    assert set(page.locator(".findings .why").all_inner_texts()) == {
        'it lacks the property "total"',
        *(f"/{name} is not of type integer" for name in "abcde"),
    }
    assert page.locator(".output mark").all_inner_texts() == ["one"] * 5


def test_badges_can_be_read_in_light_and_dark(page):
    page.goto("/lookup")
    page.evaluate(
        """document.querySelector("main").innerHTML = ["page", "card"].map((back) => `<p data-back="${back}">`
            + ["pass", "fail", "uncertain", "unverified", "skipped"].map((n) => `<b class="badge ${n}">x</b>`).join("")
        ).join("");
        document.querySelectorAll("[data-back]").forEach((p) => (p.style.background = `var(--${p.dataset.back})`))"""
    )
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        ratios = page.evaluate(CONTRAST)
        assert len(ratios) == 10
        assert min(ratios) >= 4.5


def test_a_look_up_leads_with_the_verdict_that_stands_by_any_name_that_pages_print(running, page):
    running.site.send({"id": "twice", "agent": "support", "tenant": "stands", "output": PII})
    [item] = running.pending("stands", 1)
    running.ana.decide(item["id"])
    decisions(running.site, 1, "stands")
    wait_for(lambda: running.ana.get("/api/lookup?id=twice").json()["superseded_by"])
    page.goto("/lookup?id=twice")
    printed = page.locator("dt:text('Record') + dd").first.inner_text()
    for wanted in ("twice", item["id"], printed):
        page.goto(f"/lookup?id={wanted}")
        first, second = page.locator(".verdict").all_inner_texts()
        assert first.startswith("The verdict that stands")
        assert "Approved in review" in first
        assert second.startswith("Superseded verdict")
    assert running.outsider.get("/api/lookup", params={"id": printed}).json()["verdicts"] == []


def test_a_dead_letter_is_found_by_its_own_id_however_late_and_by_no_other_field(running):
    running.site.send(
        {"agent": "lost-agent", "metadata": {"id": "inner"}, "input": "x" * 20_000, "id": "late"}
    )

    def letters(wanted):
        return running.ana.get("/api/lookup", params={"id": wanted}).json()["dead_letters"]

    [letter] = wait_for(lambda: letters("late"))
    assert letters("{topic}/{partition}@{offset}".format(**letter["source"])) == [letter]
    assert letters("lost-agent") == letters("inner") == []
    assert running.ana.get("/api/dead-letters").json()[0] == letter
    assert running.outsider.get("/api/dead-letters").status_code == 403
