"""The drift page."""

from datetime import UTC, datetime
from types import SimpleNamespace

from sidecar.console.drift import DriftBoard
from sidecar.drift.status import Acceptance, SignalStatus, StreamStatus
from sidecar.events import DriftAlert
from tests.support.drift import REFUSAL, events, step
from tests.support.service import wait_for


def alert(stream, signal="refusal", position=500, **more):
    return DriftAlert(
        stream=stream, signal=signal, position=position, before=0.1, after=0.4, examples=[], **more
    )


def record(value, key=None, timestamp=1):
    return SimpleNamespace(key=key, value=value and value.to_bytes(), timestamp=timestamp)


def status(stream, accepted=None, **states):
    return StreamStatus(
        stream=stream,
        events=900,
        state="drifting" if "drifting" in states.values() else "steady",
        alerts=1,
        time=None,
        semantic=False,
        signals=[SignalStatus(signal=name, title=name, state=state) for name, state in states.items()],
        accepted=accepted or {},
    )


def test_each_change_has_its_state_and_old_alerts_are_put_in_plain_words():
    board = DriftBoard(None)
    for signal in ("refusal", "length", "lists"):
        board.take_alert(record(alert("bot", signal)))
    board.take_alert(record(alert("bot", "opening", category="9", summary="Group 9 rose.")))
    accepted = {"length": Acceptance(position=600), "opening": Acceptance(position=100)}
    states = {"refusal": "drifting", "length": "learning", "opening": "drifting", "code": "drifting"}
    board.take_status(record(status("bot", accepted, **states), b"status/1/bot", timestamp=9))
    board.take_status(record(status("bot"), b"status/0/bot"))
    board.take_status(record(None, b"status/0/bot"))
    changes = {change.signal: change for change in board.incident("bot").changes}
    assert {signal: change.state for signal, change in changes.items()} == {
        **dict.fromkeys(["refusal", "opening", "code"], "open"),
        "length": "accepted",
        "lists": "over",
    }
    assert changes["opening"].alert.summary.startswith("Replies begin differently")


def test_every_incident_is_counted_and_can_be_reached(running, page):
    now = datetime.now(UTC)
    running.site.send(
        *(alert(f"many-{n}", id=f"m{n}", time=now).to_bytes() for n in range(65)), topic="drift"
    )
    wait_for(lambda: running.ana.get("/api/drift/incidents?stream=many-").json()["total"] == 65)
    page.goto("/drift?stream=many-")
    assert page.get_by_text("65 incidents").is_visible()
    seen = page.locator(".incident h2 bdi").all_inner_texts()
    for offset in (20, 40, 60):
        page.get_by_role("link", name="More").click()
        page.wait_for_url(f"**offset={offset}")
        seen += page.locator(".incident h2 bdi").all_inner_texts()
    assert len(set(seen)) == 65
    assert running.ana.post("/api/drift/accept", json={"stream": "many-1"}).status_code == 404
    assert running.outsider.get("/api/drift/incidents").status_code == 403


def test_an_incident_shows_before_and_after_and_is_accepted_whole_and_once(running, page):
    def incident():
        found = running.ana.get("/api/drift/incidents?stream=refuser").json()["incidents"]
        return found[0] if found else {"status": None}

    def send(count, refusing, first):
        made = events(count, refusing, agent="refuser", tenant="refuser")
        running.site.send(*(event | {"id": f"r{first + n}"} for n, event in enumerate(made)))
        wait_for(lambda: (incident()["status"] or {}).get("events") == first + count)

    send(800, step(0, 1, at=400), 0)
    assert "drifting." in running.ana.get("/overview").text
    page.goto("/drift?stream=refuser")
    assert page.locator(".incident").count() == 1
    assert page.locator(".incident .drifting polyline").count()
    page.locator("li", has_text="Refusals rose").get_by_text("Compare examples").click()
    page.wait_for_url("**/drift/alerts/*")
    assert "you can follow it in the app" in page.locator(".before").inner_text()
    assert REFUSAL not in page.locator(".before").inner_text()
    assert page.locator(".after").inner_text().count(REFUSAL) == 5

    page.get_by_role("button", name="Send the later ones").click()
    page.get_by_text("5 examples are in the drift queue.").wait_for()
    queued = running.ana.get("/api/items?queue=drift&tenant=refuser").json()
    assert len(queued) == 5
    running.ana.decide(queued[0]["id"])
    page.reload()
    page.get_by_role("button", name="Send the later ones").click()
    page.get_by_text(
        "4 examples are in the drift queue. 1 example is in another queue, or decided"
    ).wait_for()

    page.goto("/drift?stream=refuser")
    stale = {"stream": incident()["stream"], "position": incident()["position"]}
    page.get_by_role("button", name="Accept all as normal").click()
    page.locator(".incident h2 .badge.accepted").wait_for()
    assert page.locator(".incident button").count() == 0
    assert "learning its new normal" in page.locator(".incident").inner_text()

    send(300, lambda _: 1, 800)
    learned = incident()
    assert not any(change["learning"] for change in learned["changes"])
    assert (
        running.ben.post(f"/api/drift/alerts/{learned['changes'][0]['alert']['id']}/accept").status_code
        == 204
    )
    assert running.ben.post("/api/drift/accept", json=stale).json() == learned
    send(20, lambda _: 1, 1100)
    assert incident()["changes"] == learned["changes"]
