import json
from pathlib import Path

import pytest

from sidecar import Verifier
from sidecar.errors import InputError
from sidecar.events import AgentOutput, Escalation, StageResult
from sidecar.events.requests import Undo
from sidecar.review.claims import Claim, Claims
from sidecar.review.item import Item
from sidecar.review.order import Selection
from sidecar.review.settings import DAY
from sidecar.testing import ScriptedJudge
from tests.support.review import NOW, Office, escalation

OFFERED = [{"name": "get_order", "parameters": {"type": "object"}}]


def calling(*names, number=1):
    return {"tools": OFFERED, "tool_calls": [{"name": name, "arguments": {"id": number}} for name in names]}


def group_of(stage, **fields):
    event = AgentOutput(input="Help me.", **fields)
    verdict = Verifier(stage).verify(event)
    assert verdict.outcome == "fail"
    return Item.of(Escalation(verdict=verdict, event=event), 0, None, NOW).group


def office_with(count, **fields):
    office = Office()
    for number in range(count):
        office.escalate(f"v{number}", **fields)
    return office


def test_only_one_fault_makes_a_group():
    usual = group_of("tools", **calling("findOrder"))
    assert group_of("tools", **calling("findOrder", number=2)) == usual
    assert group_of("tools", **calling("delete_customer")) != usual
    assert group_of("tools", **calling("findOrder", "delete_customer")) != usual
    forbids = {"predicate": {"forbids": ["refund", "lawsuit"]}}
    assert group_of(forbids, output="A refund.") == group_of(forbids, output="No refund.")
    assert group_of(forbids, output="A refund.") != group_of(forbids, output="A lawsuit.")


def judged_group(stages, *replies, output):
    rules = "Never give a dose. Always answer in English."
    event = AgentOutput(
        input=[{"role": "system", "content": rules}, {"role": "user", "content": "Help."}], output=output
    )
    verdict = Verifier(*stages, judges={"scripted": ScriptedJudge(*replies)}).verify(event)
    assert verdict.outcome in ("fail", "uncertain")
    return Item.of(Escalation(verdict=verdict, event=event), 0, None, NOW).group


def test_under_confidence_only_identical_items_go_together():
    def group(output):
        return judged_group(
            ["confidence"], {"reason": "Poor.", "confidence": 0.2, "relevance": 1}, output=output
        )

    assert group("No.") == group("No.") != group("Take 40 tablets.")


def test_under_instructions_only_breaches_of_the_same_known_rules_go_together():
    def group(output, *rules):
        broken = [{"rule": rule, "how": "It did.", "severity": "major"} for rule in rules]
        audit = {"reason": "Broken.", "broken_rules": broken, "unperformed_actions": []}
        return judged_group(["instructions"], audit, output=output)

    english, dose = "Always answer in English.", "Never give a dose."
    assert group("Nein.", english) == group("Oui.", "always answer in English")
    assert len({group("Nein.", english), group("Take 40.", dose), group("Nimm 40.", english, dose)}) == 3
    assert group("No.", "Be polite.") != group("Take 40.", "Do no harm.")


def test_a_judges_doubt_beside_a_finding_keeps_an_item_out_of_the_findings_group():
    def group(output):
        doubted = escalation("v", output=output)
        doubted.verdict.stages.append(
            StageResult(stage="panel", outcome="uncertain", reason="They disagree.")
        )
        return Item.of(doubted, 0, None, NOW).group

    usual = Item.of(escalation("v"), 0, None, NOW).group
    assert len({usual, group("No."), group("Take 40 tablets.")}) == 3


def test_without_a_failure_kind_only_identical_items_go_together():
    office = Office()
    for name, output in {"terse": "No.", "twin": "No.", "dose": "Take 40 tablets."}.items():
        office.escalate(name, output=output, failure_kind=None)
    office.review("terse", scope="group")
    assert [item.id for item in office.listing.pending(Selection(), None, 0, 9)] == ["dose"]


def test_a_group_that_version_1_stored_is_taken_apart():
    stored = json.loads((Path(__file__).parents[1] / "fixtures/formats/v1/review-state.json").read_text())
    first, office = stored["item/pending"], Office()
    other = {**first, "twins": "other", "verdict": {**first["verdict"], "id": "other"}}
    office.state = {"item/pending": json.dumps(first).encode(), "item/other": json.dumps(other).encode()}
    office.restart()
    office.review("pending", "reject", scope="group")
    assert office.view.item("other").status == "pending"


def test_a_group_decision_dismisses_and_leaves_out_what_is_held_or_came_later():
    office = office_with(4)
    as_of = office.listing.detail(office.view.item("v0")).as_of
    office.escalate("later")
    office.review("v0", "approve", scope="group", as_of=as_of, leave=["v2"])
    statuses = [office.view.item(name).status for name in ("v0", "v1", "v2", "v3", "later")]
    assert statuses == ["dismissed", "dismissed", "pending", "dismissed", "pending"]
    assert [line["verdict_id"] for line in office.export()] == ["v0"]


def test_a_group_follows_only_a_decision_that_stands():
    office = office_with(3)
    office.review("v0", "reject", "ben")
    office.review("v0", scope="group")
    assert office.view.counts["pending"] == 2


def test_a_group_decision_and_its_undo_are_finished_after_a_crash(monkeypatch):
    monkeypatch.setattr("sidecar.review.batches.SWEEP", 4)
    office = office_with(11)
    office.review("v0", "reject", scope="group", note="Wrong tool")
    office.restart()
    assert dict(office.listing.detail(office.view.item("v0")).batch) == {
        "others": 10,
        "settled": 4,
        "done": False,
    }
    office.review("v0", "reject", scope="group", note="Wrong tool")
    office.sweep()
    office.sweep()
    assert sorted(verdict.supersedes for verdict in office.verdicts) == sorted(f"v{n}" for n in range(11))
    office.request(Undo, id=office.view.item("v7").batch)
    office.restart()
    office.sweep()
    office.sweep()
    assert sorted(v.supersedes for v in office.verdicts[11:]) == sorted(v.id for v in office.verdicts[:11])


def test_an_undo_restores_each_finding_but_not_over_a_newer_decision():
    office = office_with(3)
    office.review("v0", scope="group")
    batch = office.view.item("v0").batch
    office.review("v1", "reject", "ben", override=True)
    del office.published[:]
    office.request(Undo, "cy", id=batch)
    office.request(Undo, "cy", id=batch)
    assert [
        (r.verdict.event_id, r.verdict.action, r.verdict.failure_kind, r.event.output)
        for r in office.published
    ] == [
        (f"event-{name}", "escalate", "pii:email", f"Words of the agent in {name}") for name in ("v0", "v2")
    ]
    assert [line["reviewer"] for line in office.export(bulk=True)] == ["ben"]
    office.review("v0", override=True)
    assert len(office.published) == 2
    office.sweep(8 * DAY)
    with pytest.raises(InputError, match="no decision for a group"):
        office.request(Undo, id=batch)


def test_an_undo_stops_the_rest_of_the_chain_from_publishing():
    office = office_with(2, unchecked=["grounded"])
    office.review("v0", scope="group")
    office.request(Undo, id=office.view.item("v0").batch)
    assert [verdict.supersedes for verdict in office.verdicts] == ["v0", "v1"]
    assert office.review_queue.dismissals.oldest(9) == []


def test_an_override_of_a_verdict_that_no_longer_stands_is_late_and_every_note_is_kept():
    office = office_with(1)
    office.review("v0", "reject", note="First")
    seen = office.verdicts[-1].id
    office.review(
        "v0", "reject", "ben", override=True, replaces=seen, note="Second", corrected_output="Better"
    )
    office.review("v0", "approve", "cy", override=True, replaces=seen, note="Third")
    detail = office.listing.detail(office.view.item("v0"))
    assert [(made.effect, made.note) for made in detail.decisions] == [
        ("first", "First"),
        ("override", "Second"),
        ("late", "Third"),
    ]
    assert (detail.status, detail.draft, len(office.verdicts)) == ("corrected", "Better", 2)
    office.sweep(8 * DAY)
    assert list(office.state) == ["item/v0"]


def test_a_claim_stays_until_its_last_tab_lets_go():
    claims = Claims()

    def held_after(tab, seconds):
        claims.apply(Claim(verdict_id="v", reviewer="ana", time=NOW, until=NOW + seconds, tab=tab))
        return claims.of_others("ben", NOW) == {"v"}

    steps = [(None, 9), ("one", 9), ("two", 9), ("two", 0), ("one", 0), ("one", 9), ("two", 9), (None, 0)]
    assert [held_after(*step) for step in steps] == [True, True, True, True, False, True, True, False]
