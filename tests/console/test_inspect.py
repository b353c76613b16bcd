"""The Inspect page."""

import json

import pytest

from tests.console.test_browser import HOSTILE
from tests.support.drift import events
from tests.support.service import wait_for


def upload(page, name, content):
    page.get_by_label("Export file").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    page.get_by_role("button", name="Inspect", exact=True).click()


def test_damage_is_said_first_and_an_error_names_the_file_and_clears_the_report(page):
    rows = [json.dumps(row) for row in events(600)]
    rows[61] = rows[61].replace(":", "", 1)
    page.goto("/inspect")
    upload(page, "export.json", f"[{','.join(rows)}]".encode())
    report = page.frame_locator("iframe")
    assert report.locator(".headline").inner_text().startswith("No conclusion")
    assert "export.json, item 62 and all after it" in report.locator(".headline + [role=alert]").inner_text()

    upload(page, "chats.zip", b"PK\3\4" + bytes(1_100_000))
    page.get_by_text("images may be most of it").wait_for()
    assert page.locator("iframe").is_hidden()
    assert page.get_by_text("Download JSON").is_hidden()
    upload(page, "notes.json", b'[{"colour": "red"}]')
    page.get_by_text("notes.json: no row has a known shape").wait_for()


def test_a_pasted_export_reaches_the_judge_only_with_consent_and_its_ratings_and_cost_are_shown(
    running, page, judge
):
    judge.requests.clear()
    rows = events(30, lambda n: n >= 20, agent=HOSTILE)
    page.set_default_timeout(200_000)
    page.goto("/inspect")
    page.get_by_label("Pasted export").fill(
        json.dumps([row | {"input": f"Where is {row['id']}?"} for row in rows])
    )
    page.get_by_label("Have a judge").check()
    page.get_by_role("button", name="Inspect").click()
    page.get_by_role("button", name="Cancel").click()
    assert running.ana.post("/api/inspect?judge=true", content="[]").status_code == 428
    assert not judge.requests

    page.get_by_role("button", name="Inspect").click()
    page.get_by_role("button", name="Send to the judge").click()
    row = page.frame_locator("iframe").locator("tr", has_text="Judged: relevance")
    row.wait_for()
    cells = [cell.split()[:3] for cell in row.locator("td").all_inner_texts()]
    assert cells == [[share, "of", "10"] for share in ("100%", "100%", "0%")]
    with page.expect_download() as download:
        page.get_by_text("Download JSON").click()
    report = json.loads(download.value.path().read_text())
    assert (report["turns"], report["comparison"]) == (30, "lexical")
    spend = wait_for(lambda: running.ana.get("/api/overview").json()["stages"].get("(Inspect)"))
    assert spend["calls"] == report["usage"]["calls"] == len(judge.requests) == 30
    assert spend["cost_usd"] == pytest.approx((spend["input_tokens"] + spend["output_tokens"]) * 10 / 1e6)
    assert spend["cost_usd"] > 0
