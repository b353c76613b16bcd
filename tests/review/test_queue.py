import json
from datetime import timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import InputError
from sidecar.review import lookup, order, overflow
from sidecar.review.claims import Claim, Claims
from sidecar.review.decisions import MAX_DECISIONS, Unusable
from sidecar.review.order import Selection
from sidecar.review.overview import overview
from sidecar.review.retries import Retries
from sidecar.review.settings import DAY
from tests.support.keys import openai_key
from tests.support.review import NOW, Office, escalation

FORMATS = Path(__file__).parents[1] / "fixtures/formats/v1"


@pytest.mark.parametrize(
    ("review", "outcome", "action"),
    [
        ({"decision": "approve"}, "pass", "accept"),
        ({"decision": "reject"}, "fail", "reject"),
        ({"decision": "reject", "corrected_output": ""}, "fail", "repair"),
        ({"decision": "approve", "corrected_output": {"a": 1}}, "pass", "repair"),
    ],
)
def test_a_review_yields_one_superseding_verdict(review, outcome, action):
    office = Office()
    office.escalate("v", tenant="acme")
    office.review("v", **review)
    [verdict] = office.verdicts
    assert (verdict.outcome, verdict.action, verdict.decided_by) == (outcome, action, "review")
    assert (verdict.supersedes, verdict.event_id, verdict.tenant) == ("v", "event-v", "acme")
    assert verdict.repaired_output == review.get("corrected_output")
    assert verdict.id != "v"
    assert verdict.usage.calls == 0


def test_the_first_decision_stands_and_a_later_one_is_recorded():
    office = Office()
    office.escalate("v")
    office.review("v", "reject")
    office.review("v", "approve", "ben")
    assert [verdict.outcome for verdict in office.verdicts] == ["fail"]
    assert [(made.reviewer, made.effect) for made in office.view.item("v").decisions] == [
        ("ana", "first"),
        ("ben", "late"),
    ]


def test_overrides_form_a_chain_and_a_repeated_one_counts_once():
    office = Office()
    office.escalate("v")
    office.review("v", "reject")
    office.review("v", "approve", override=True)
    office.review("v", "approve", override=True)
    office.review(office.verdicts[-1].id, "reject", override=True)
    office.review("v", "approve", override=True, id="again")
    assert [verdict.outcome for verdict in office.verdicts] == ["fail", "pass", "fail", "pass"]
    ids = ["v", *(verdict.id for verdict in office.verdicts)]
    assert [verdict.supersedes for verdict in office.verdicts] == ids[:-1]
    assert len(set(ids)) == 5


def test_an_old_override_never_undoes_a_newer_one():
    office = Office()
    office.escalate("v")
    office.review("v", "reject")
    office.review("v", "approve", "ben", override=True)
    office.review("v", "reject", "cy", override=True)
    office.review("v", "approve", "ben", override=True)
    office.review("v", "approve", "read-late", sent=NOW - 1, override=True)
    assert [verdict.outcome for verdict in office.verdicts] == ["fail", "pass", "fail"]
    assert "give it a new id" in office.published[-1].reason
    office.review(office.verdicts[-1].id, "approve", "slow-clock", sent=NOW - 1, override=True)
    assert office.view.item("v").standing.reviewer == "slow-clock"


def test_a_flood_of_late_reviews_keeps_the_standing_one():
    office = Office()
    office.escalate("v")
    office.review("v", "reject")
    office.review("v", "approve", "boss", override=True)
    for number in range(3 * MAX_DECISIONS):
        office.review("v", "reject", f"late-{number}")
    item = office.view.item("v")
    assert (len(item.decisions), item.standing.reviewer) == (MAX_DECISIONS, "boss")


def test_a_review_before_its_escalation_waits_through_a_restart():
    office = Office()
    office.review("v", "reject")
    office.review("v", "approve", "ben")
    office.restart()
    office.escalate("v")
    assert [verdict.outcome for verdict in office.verdicts] == ["fail"]
    assert not office.view.counts["early"]


def test_a_review_of_an_unknown_verdict_ends_as_a_dead_letter():
    office = Office(unmatched="1h")
    office.review("nobody")
    office.sweep(3500)
    assert not office.published
    office.sweep(200)
    [letter] = office.published
    assert isinstance(letter, Unusable)
    assert (letter.source.topic, json.loads(letter.value)["verdict_id"]) == ("reviews", "nobody")
    assert not office.state


def test_an_oversized_review_is_a_dead_letter_and_the_item_stays():
    office = Office()
    office.escalate("v")
    office.review("v", corrected_output="x" * 300_000)
    assert "256 KB" in office.published[0].reason
    assert office.view.item("v").status == "pending"


def test_a_note_is_masked_in_the_verdict():
    office = Office()
    office.escalate("v")
    office.review("v", note=f"It leaked {openai_key(1)}")
    assert office.verdicts[0].reason.startswith("Approved in review: It leaked")
    assert openai_key(1).encode() not in office.verdicts[0].to_bytes()


@pytest.mark.parametrize(
    ("on_due", "status", "actions"),
    [
        ("wait", "pending", []),
        ("drop", "dropped", []),
        ("reject", "overdue", ["reject"]),
        ("accept", "overdue", ["accept"]),
    ],
)
def test_the_due_action_is_taken_once_and_never_makes_a_pass(on_due, status, actions):
    office = Office(queues={"default": {"due": 60, "on_due": on_due}})
    office.escalate("v", due=NOW + 60)
    office.sweep(59)
    assert office.view.item("v").status == "pending"
    office.sweep(2)
    office.sweep(2)
    assert office.view.item("v").status == status
    assert [(v.outcome, v.action, v.cause) for v in office.verdicts] == [
        ("fail", a, "overdue") for a in actions
    ]


def test_a_review_sent_in_time_beats_the_due_action_after_an_outage():
    office = Office(queues={"default": {"due": 60, "on_due": "reject"}})
    office.escalate("v", due=NOW + 60)
    office.sweep(3600, heard=NOW)
    office.review("v", "approve")
    office.sweep()
    assert [verdict.outcome for verdict in office.verdicts] == ["pass"]


def test_a_due_action_never_rejects_a_pass_that_was_only_sampled():
    office = Office(queues={"sample": {"due": 60, "on_due": "reject"}})
    office.escalate("v", outcome="pass", queue="sample", sample_probability=0.1, due=NOW + 60)
    office.sweep(100)
    assert (office.view.item("v").status, office.verdicts) == ("dropped", [])


def test_a_replay_closes_the_item():
    office = Office()
    office.escalate("v")
    office.review_queue.replaced("v", "replayed", NOW)
    office.review("v")
    assert (office.view.item("v").status, office.verdicts) == ("replaced", [])


def test_a_review_of_a_replays_verdict_waits_for_that_verdicts_own_item():
    office = Office()
    office.escalate("v")
    office.review_queue.replaced("v", "replayed", NOW)
    office.review("replayed", "reject")
    office.escalate("replayed", supersedes="v")
    office.review("v", override=True)
    assert [(verdict.supersedes, verdict.outcome) for verdict in office.verdicts] == [("replayed", "fail")]


def test_what_fell_due_before_the_role_read_it_is_not_accepted_unseen():
    office = Office(queues={"default": {"due": 60, "on_due": "accept"}})
    office.escalate("v", due=NOW - 3600)
    office.sweep(59)
    assert not office.verdicts
    office.sweep(2)
    assert [verdict.action for verdict in office.verdicts] == ["accept"]


def test_samples_still_leave_when_their_queue_is_given_a_topic():
    sample = Office(queues={"sample": {"topic": "labels"}}).settings.queue("sample")
    assert (sample.topic, sample.priority, sample.due, sample.on_due) == ("labels", -1, 7 * DAY, "drop")


def test_a_settled_item_is_small_whatever_its_event_held():
    office = Office()
    office.escalate("v", metadata={"blob": "x" * 400_000})
    office.review("v")
    assert len(office.state["item/v"]) < 2000
    with pytest.raises(InputError, match="too large"):
        office.escalate("w", conversation="x" * 600_000)


def test_a_claim_cannot_hold_an_item_for_good():
    claims = Claims()
    claims.apply(Claim(verdict_id="v", reviewer="ana", time=NOW, until=1e300))
    assert claims.holder("v", NOW) is None


def test_the_overflow_is_counted_and_a_quiet_tenant_still_gets_in():
    office = Office(max_pending=100)
    for number in range(130):
        office.escalate(f"v{number}", tenant="loud")
    office.escalate("quiet", tenant="quiet")
    office.restart()
    assert (office.view.counts["pending"], overflow.waiting(office.view)) == (101, 30)
    assert office.view.item("quiet") is not None
    assert not office.published


def test_no_due_time_accepts_what_came_from_the_overflow():
    office, waited = (
        Office(queues={"default": {"due": 60, "on_due": "accept"}}),
        escalation("v", due=NOW + 60),
    )
    office.review_queue.readmit(waited, waited.to_bytes(), None, NOW + 30)
    office.sweep(DAY)
    assert (office.view.item("v").status, office.verdicts) == ("pending", [])


def test_five_reviewers_keep_up_with_twenty_failures_a_second():
    office, most = Office(), 0
    for second in range(120):
        for number in range(20):
            office.escalate(f"v{second}-{number}", tenant=f"t{number % 5}", kind=f"k{number % 3}")
        # Each of the five takes ten seconds over a decision.
        if second % 2:
            item = office.view.item(order.next_item(office.view, office.settings, Selection(), set()))
            office.review(item.id, "reject", scope="group")
        most = max(most, office.view.counts["pending"])
    assert most <= 20 * 20


_JSON = st.recursive(
    st.none() | st.floats() | st.integers(-(10**400), 10**400) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=40)
@given(_JSON, st.text(max_size=9), st.datetimes(timezones=st.just(timezone(timedelta(hours=-23)))))
def test_any_content_can_be_queued_listed_and_decided(value, text, due):
    office = Office()
    office.review("v", note=text, corrected_output=value)
    made = escalation("v", output=[value], metadata={"m": value}, tenant=text).model_copy(update={"due": due})
    office.review_queue.readmit(made, made.to_bytes(), None, NOW)
    office.commit()
    office.restart()
    assert office.listing.detail(office.view.item("v")).status == (
        "approved" if value is None else "corrected"
    )


def test_a_correction_cannot_be_nested_deeper_than_an_output():
    with pytest.raises(ValueError, match="nested deeper"):
        Office().review("v", corrected_output=json.loads("[" * 198 + "]" * 198))


def test_pending_bytes_are_capped_too():
    office = Office(max_pending=50, max_pending_mb=1)
    for number in range(5):
        office.escalate(f"v{number}", output="x" * 400_000)
    assert (office.view.counts["pending"], overflow.waiting(office.view)) == (3, 2)


def test_a_review_is_kept_for_as_long_as_its_escalation_may_be_in_the_overflow():
    office = Office(max_pending=1)
    office.escalate("first")
    office.escalate("second")
    office.review("second")
    office.sweep(5 * DAY)
    assert not office.published
    office.escalate("second")
    assert [verdict.supersedes for verdict in office.verdicts] == ["second"]


def test_samples_cannot_crowd_out_escalations():
    office = Office(max_pending=20)
    for number in range(50):
        office.escalate(f"s{number}", outcome="pass", queue="sample", sample_probability=0.5)
    office.escalate("v")
    assert office.view.item("v") is not None
    assert not overflow.waiting(office.view)


def test_settled_items_lose_their_content_and_later_their_place_while_pending_ones_stay():
    office = Office()
    office.escalate("v")
    office.review("v", "reject", note="Words of the reviewer", corrected_output="Words put right")
    office.sweep(7 * DAY + 1)
    assert list(office.state) == ["item/v"]
    assert b"words" not in office.state["item/v"].lower()
    [label] = office.export()
    assert (label["label"], label["reviewer"], "output" in label) == ("fail", "ana", False)
    office.review("v", override=True, note="More words")
    assert (office.verdicts[-1].outcome, list(office.state)) == ("pass", ["item/v"])
    office.escalate("waits")
    office.sweep(1000 * DAY)
    assert sorted(office.state) == ["content/waits", "item/waits"]


def test_the_view_stops_growing():
    office, sizes = Office(max_settled=100), []
    for batch in range(6):
        for number in range(150):
            office.escalate(f"v{batch}-{number}", tenant=f"t{batch}", kind=f"k{number}")
            office.review(f"v{batch}-{number}")
        office.sweep()
        sizes.append(office.view.size())
    assert sizes[-1] <= sizes[0] * 1.1
    assert (len(office.state), office.view.tenant_queues) == (200, {})


_NAMES = st.sampled_from("abcde")
_STEPS = st.one_of(
    st.tuples(st.just("escalate"), _NAMES),
    st.tuples(
        st.just("review"), _NAMES, st.sampled_from(["approve", "reject"]), st.sampled_from(["ana", "ben"])
    ),
    st.tuples(st.sampled_from(["restart", "sweep"])),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(_STEPS, max_size=25))
def test_in_any_order_each_item_gets_one_verdict_from_its_first_review(steps):
    office = Office()
    for name, *arguments in steps:
        getattr(office, name)(*arguments)
    escalated = {step[1] for step in steps if step[0] == "escalate"}
    first = {step[1]: step[2] for step in reversed(steps) if step[0] == "review" and step[1] in escalated}
    assert sorted((v.supersedes, v.action == "accept") for v in office.verdicts) == sorted(
        (name, decision == "approve") for name, decision in first.items()
    )
    live = +office.view.counts, +office.view.sizes, +office.view.opinions, set(office.view.tenant_queues)
    office.restart()
    assert live == (
        +office.view.counts,
        +office.view.sizes,
        +office.view.opinions,
        set(office.view.tenant_queues),
    )
    assert office.view.counts["pending"] == len(escalated) - len(first)


def test_stored_state_of_version_1_opens():
    office = Office()
    stored = json.loads((FORMATS / "review-state.json").read_text())
    office.state = {key: json.dumps(value).encode() for key, value in stored.items()}
    office.restart()
    settled = office.listing.detail(office.view.item("settled"))
    assert (settled.status, settled.note, settled.event.input) == ("rejected", "Too long", "A question?")
    assert overflow.waiting(office.view) == 1
    assert list(lookup.places(office.view, "event-pending")) == [(2, 41)]
    assert overview(office.view, "30d", NOW).outcomes == {"fail": 1}
    assert Retries(office.settings, office.changelog).unanswered(NOW + 999, 9)[0].wait.verdict.id == "retried"
    office.review("pending")
    office.escalate("early")
    assert [verdict.supersedes for verdict in office.verdicts] == ["pending", "early"]
    assert Claim.model_validate_json((FORMATS / "review-claim.json").read_bytes()).reviewer == "ana"


def test_state_from_a_newer_version_is_refused():
    with pytest.raises(InputError, match="newer version"):
        Office().view.apply("item/v", b'{"schema_version": 2}')
