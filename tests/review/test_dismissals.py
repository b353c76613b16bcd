import pytest
from pydantic import ValidationError

from sidecar.events import Review, StageResult
from tests.support.review import NOW, Office, verdict

# As an older version wrote them, with no `unchecked`.
STAGES = [StageResult(stage="pii", outcome="fail"), StageResult(stage="grounded", outcome="skipped")]


def open_ones(office):
    return office.review_queue.dismissals.oldest(10)


def test_a_persons_approval_passes_and_lists_what_did_not_run():
    office = Office()
    office.escalate("v", stages=STAGES, failure_kind="pii:email")
    office.review("v", "approve")
    [passed] = office.verdicts
    assert (passed.outcome, passed.unchecked, passed.failure_kind) == ("pass", ["grounded"], None)


@pytest.mark.parametrize("review", [{"decision": "dismiss"}, {"decision": "approve", "bulk": True}])
def test_a_dismissal_passes_at_once_only_if_no_stage_is_left_and_else_outlasts_a_restart(review):
    office = Office(max_settled=1, history=1)
    office.escalate("done")
    office.escalate("left", stages=STAGES)
    office.review("left", **review)
    office.review("done", **review)
    office.sweep(later=60)
    office.restart()
    assert [(each.supersedes, each.outcome) for each in office.verdicts] == [("done", "pass")]
    assert open_ones(office) == ["left"]
    assert office.review_queue.dismissals.pending("left").item.status == "dismissed"


def test_a_due_time_accepts_nothing_before_the_rest_of_the_chain_has_run():
    office = Office(queues={"default": {"due": 60, "on_due": "accept"}})
    office.escalate("v", stages=STAGES, due=NOW + 60)
    office.sweep(later=120)
    assert not office.verdicts
    _, dismissal, earlier, _ = office.review_queue.dismissals.pending("v")
    accepted = dismissal.outcome(earlier, verdict("rest", outcome="pass"))
    assert (accepted.outcome, accepted.action, accepted.cause) == ("fail", "accept", "overdue")
    assert dismissal.outcome(earlier, verdict("rest")).action == "escalate"


def test_an_override_takes_the_place_of_a_dismissal_that_is_under_way():
    office = Office()
    office.escalate("v", stages=STAGES)
    office.review("v", "dismiss")
    pending = office.review_queue.dismissals.pending("v")
    office.review("v", "reject", override=True)
    assert not office.review_queue.dismissals.end(pending, verdict("rest", outcome="pass"))
    assert [(each.supersedes, each.action) for each in office.verdicts] == [("v", "reject")]


def test_a_verdict_that_is_escalated_again_gets_its_own_reviews_even_early_ones():
    office = Office()
    office.escalate("v", stages=STAGES)
    office.review("v", "dismiss")
    pending = office.review_queue.dismissals.pending("v")
    again = pending.dismissal.outcome(pending.earlier, verdict("rest"))
    assert office.review_queue.dismissals.end(pending, again)
    office.review("v", "approve", override=True)
    office.review(again.id, "reject")
    office.escalate(again.id)
    assert [(each.supersedes, each.action) for each in office.verdicts] == [(again.id, "reject")]


@pytest.mark.parametrize(
    ("rest", "labels"), [({"outcome": "pass"}, ["pass"]), ({}, []), ({"action": "reject"}, [])]
)
def test_a_dismissal_is_exported_as_a_pass_only_if_the_rest_of_the_chain_passed(rest, labels):
    office = Office()
    office.escalate("v", stages=STAGES)
    office.review("v", "dismiss")
    office.review_queue.dismissals.end(office.review_queue.dismissals.pending("v"), verdict("rest", **rest))
    assert [line["label"] for line in office.export(bulk=True)] == labels
    if rest:
        office.review("v", "reject", override=True)
        assert [line["label"] for line in office.export()] == ["fail"]


def test_a_dismissal_carries_no_correction():
    with pytest.raises(ValidationError, match="corrected_output"):
        Review(verdict_id="v", decision="dismiss", reviewer="ana", corrected_output="x")
