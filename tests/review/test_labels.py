import re
from pathlib import Path

import pytest

from sidecar import Verifier
from sidecar.events import AgentOutput, RetryWait
from sidecar.events.requests import Erasure, Label
from sidecar.events.verdict import Coverage, TurnRef
from sidecar.kafka import topics
from sidecar.masking import mask_event
from sidecar.masking.keys import FORMATS
from sidecar.masking.made_up import _values, leaks, with_made_up_secrets
from sidecar.masking.scan import secrets
from sidecar.review.overview import overview
from sidecar.review.retries import Retries
from sidecar.review.tally import Tally
from tests.support.keys import noise, openai_key, private_key
from tests.support.review import NOW, Office, escalation


def test_a_label_changes_no_verdict_and_no_estimate():
    office, drawn = Office(), escalation("v", outcome="pass", sample_probability=0.5)
    tally = Tally(office.changelog)
    tally.count(drawn.verdict.model_dump(mode="json"), drawn.verdict.to_bytes())
    tally.save()
    office.escalate("v", outcome="pass", sample_probability=0.5)
    for label in ("pass", "fail"):
        office.request(Label, label=label, note="A complaint", subject=drawn)
    office.review("label.v", override=True)
    [line] = office.export()
    assert (line["label"], line["verdict_id"], line["sample_probability"]) == ("fail", "v", None)
    assert (line["output"], line["note"]) == ("Words of the agent in v", "A complaint")
    seen = overview(office.view, "30d", NOW)
    assert ([agent.labels for agent in seen.agents], seen.agreement) == ([0], [])
    assert (office.verdicts, office.view.item("v").status) == ([], "pending")


def test_of_a_label_and_a_decision_the_later_is_exported():
    office = Office()
    office.escalate("v")
    office.review("v", "approve")
    office.request(Label, "ben", label="fail", subject=escalation("v"))
    assert [line["reviewer"] for line in office.export()] == ["ben"]
    office.review("v", "reject", "cy", override=True)
    assert [line["reviewer"] for line in office.export()] == ["cy"]


@pytest.mark.parametrize(
    "output",
    [
        f"Use **{openai_key()}** to sign in.",
        f"Here:\n{private_key()}",
        f"postgres://app:{noise(14)}@db.internal/orders",
        f"Authorization: Bearer {noise(40)}",
        "eyJ" + f"{noise(33)}.eyJ{noise(60)}.{noise(43)}",
        f"Your password is K9!{noise(9)}",
        {"api_key": noise(32), "aws": "AKIA" + noise(16, "ABCDEFGHJKLMNP234567")},
    ],
    ids=["key", "private", "url", "header", "jwt", "password", "json"],
)
def test_an_exported_leak_fails_again_with_a_made_up_value(output):
    event, verifier = AgentOutput(output=output, sources=[str(output)]), Verifier("secrets")
    stored = mask_event(event).model_dump(mode="json", exclude_defaults=True)
    fields, kinds = with_made_up_secrets(stored, leaks(event))
    before, again = (verifier.verify(each).stages[0].findings for each in (event, AgentOutput(**fields)))
    assert again == before != []
    assert kinds == sorted({finding.kind for finding in before})
    assert not any(hit.value in str(fields) for hit in secrets(str(output)))


def test_a_value_can_be_made_up_for_every_providers_key():
    for key in FORMATS:
        values = (value for size in (20, 34, 36, 90) for value in _values(key.kind, size))
        assert any((hit.kind, hit.sure) == (key.kind, True) for value in values for hit in secrets(value)), (
            key
        )


@pytest.mark.parametrize(
    ("erasure", "gone"),
    [
        ({"event_id": "event-a"}, {"a", "whole"}),
        ({"conversation": "talk"}, {"a", "b", "whole", "theirs"}),
        ({"conversation": "talk", "tenant": "acme"}, {"a", "b", "whole"}),
        ({"tenant": "acme"}, {"a", "b", "c", "whole"}),
    ],
)
@pytest.mark.parametrize("still_on_their_way", [False, True])
def test_an_erasure_leaves_no_words_of_what_it_names_and_all_of_the_rest(
    erasure, gone, still_on_their_way, monkeypatch
):
    monkeypatch.setattr("sidecar.review.erasures.SWEEP", 3)
    office, talk = Office(), {"tenant": "acme", "conversation": "talk"}
    whole = {**talk, "coverage": Coverage(turns=[TurnRef(event_id="event-a")], closed_by="end")}
    items = {
        "a": talk,
        "b": talk,
        "c": {"tenant": "acme"},
        "whole": whole,
        "theirs": {**talk, "tenant": "other"},
    }
    if still_on_their_way:
        office.request(Erasure, **erasure)
    for name, fields in items.items():
        office.escalate(name, metadata={"user": f"Words in {name}"}, **fields)
        office.review(name, "reject", note=f"Words in {name}")
        office.review(name, "reject", "ben", override=True, corrected_output=f"Words in {name}")
    if not still_on_their_way:
        office.request(Erasure, **erasure)
    office.restart()
    office.sweep()
    kept = set(re.findall(r"(?i)words (?:of the agent in|of|in) (\w+)", str(office.state)))
    assert kept == {line["verdict_id"] for line in office.export()} == items.keys() - gone


def test_what_waited_when_it_was_erased_is_rejected_and_later_events_are_kept():
    office, retried = Office(), escalation("retried", tenant="acme")
    office.escalate("pending", tenant="acme")
    office.escalate("sample", tenant="acme", outcome="pass", sample_probability=0.5)
    office.escalate("drift", tenant="acme", outcome="pass", action="escalate", queue="drift")
    office.escalate("dismissed", tenant="acme", unchecked=["grounded"])
    office.review("dismissed", "dismiss")
    wait = RetryWait(verdict=retried.verdict, event=retried.event, due=retried.verdict.time)
    Retries(office.settings, office.changelog).asked(wait, wait.to_bytes(), None, NOW)
    office.request(Erasure, tenant="acme")
    office.request(Label, label="fail", subject=escalation("passed", tenant="acme"))
    assert sorted((each.supersedes, each.action, each.cause) for each in office.verdicts) == [
        (name, "reject", "erased") for name in ("dismissed", "pending", "retried")
    ]
    assert "words" not in str(office.state).lower()
    office.escalate("new", tenant="acme", time=NOW + 60)
    assert office.view.item("new").has_content


def test_an_erasure_also_meets_an_early_review_and_what_expires_in_the_overflow():
    office = Office()
    office.review("early", "reject", note="Words of a note")
    office.request(Erasure, tenant="acme")
    office.escalate("early", tenant="acme")
    office.review_queue.expire(
        escalation("over", tenant="acme", metadata={"user": "Words"}), None, office.now
    )
    office.commit()
    assert "words" not in str(office.state).lower()
    assert [(each.cause, each.metadata) for each in office.verdicts] == [("erased", {})] * 2


def test_the_manual_says_of_every_topic_whether_it_holds_text():
    manual = (Path(__file__).parents[2] / "docs/retention.md").read_text()
    assert [topic.suffix for topic in topics.OWN if f"`verify.{topic.suffix}`" not in manual] == []
