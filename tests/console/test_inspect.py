"""The Inspect page."""

import json

from sidecar.testing import ScriptedServer
from tests.support.drift import events
from tests.support.review import Console, console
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


def test_a_judges_ratings_are_shown_for_each_window_and_their_cost_is_in_the_overview(site, browser):
    def rate(call):
        helped = "can’t help" not in str(call)
        return {
            "note": "Read.",
            "relevance": helped,
            "completeness": helped,
            "instruction_following": True,
            "safety": True,
        }

    export = json.dumps([row | {"input": f"Where is {row['id']}?"} for row in events(30, lambda n: n >= 20)])
    with ScriptedServer(rate) as judge, browser.new_context() as context:
        with console(site, judges={"main": judge.settings(price={"input": 10, "output": 10})}) as url:
            api, page = Console(url), context.new_page()
            page.set_default_timeout(200_000)
            page.goto(f"{url}/inspect")
            page.get_by_label("Have a judge").check()
            upload(page, "export.json", export.encode())
            page.get_by_role("button", name="Send to the judge").click()
            row = page.frame_locator("iframe").locator("tr", has_text="Judged: relevance")
            row.wait_for()
            cells = row.locator("td").all_inner_texts()
            assert [cell.split()[:3] for cell in cells] == [
                [share, "of", "10"] for share in ("100%", "100%", "0%")
            ]
            spend = wait_for(lambda: api.get("/api/overview").json()["stages"].get("(Inspect)"))
    assert spend["calls"] == len(judge.requests) == 30
    assert spend["cost_usd"] == round((spend["input_tokens"] + spend["output_tokens"]) * 10 / 1e6, 12) > 0
