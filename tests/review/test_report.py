import json
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import InputError
from sidecar.events import StageResult
from sidecar.events.requests import Erasure, Label, Undo
from sidecar.events.verdict import Coverage, TurnRef
from sidecar.replay.history import History, Standing
from sidecar.review import failures, themes
from sidecar.review.failures import HOUR, Failures
from sidecar.review.order import Selection
from sidecar.review.report import Period, report
from sidecar.review.settings import DAY
from tests.support.review import NOW, Office, escalation, verdict

AFTER_DISMISSAL = [StageResult(stage="review", outcome="pass", details={"spent": {}})]


def count(office, *verdicts, replaces=None):
    counter = Failures(office.changelog, office.settings.retention)
    for each in verdicts:
        counter.count(json.loads(each.to_bytes()), each.to_bytes(), replaces)
    counter.save()
    office.commit()
    return counter


def ranked(office, since="7d", tenants=None, agent=None, limit=500):
    return report(office.view, Selection(tenants), Period.of(since, NOW + 60), agent, limit)


def counts(office, **asked):
    return {each.failure_kind or each.stage: each.count for each in ranked(office, **asked).failures}


def judged(name, reason, **fields):
    return verdict(name, decided_by="judge", failure_kind=None, reason=reason, **fields)


def test_failures_are_ranked_with_their_trend_and_when_they_were_first_seen():
    office = Office()
    count(office, verdict("old", outcome="pass", time=NOW - 20 * DAY))
    count(office, *(verdict(f"a{n}", time=NOW - 10 * DAY) for n in range(2)))
    office.restart()
    count(office, *(verdict(f"b{n}", time=NOW - n * DAY) for n in range(6)), verdict("c", kind="card"))
    count(office, judged("d", "Rude.", agent="sales"), verdict("e", outcome="unverified"))
    email, rude, card = ranked(office).failures
    assert (email.failure_kind, email.count, email.previous, email.new) == ("pii:email", 6, 2, False)
    assert (email.first_seen, email.last_seen) == (NOW - 10 * DAY, NOW)
    assert (email.steps, email.change) == ([0, 0, 1, 1, 1, 1, 1, 1], pytest.approx(2, abs=0.01))
    assert [each.verdict_id for each in email.examples] == ["b0", "b1", "b2"]
    assert (card.new, card.change) == (True, None)
    assert (rude.agent, rude.failure_kind, rude.stage) == ("sales", None, "judge")
    assert counts(office, agent="sales") == {"judge": 1}
    assert ranked(office, "30d").failures[0].previous is None
    top = ranked(office, limit=1)
    assert (len(top.failures), top.kinds, top.total) == (1, 3, 8)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 200), st.sampled_from("ab"), st.sampled_from(["x", "y", None]))),
    st.integers(1, 100),
    st.randoms(use_true_random=False),
)
def test_the_report_equals_a_plain_count_in_whatever_order_verdicts_came(made, hours, chance):
    verdicts = [
        verdict(f"v{n}", time=NOW - age * HOUR, kind=kind, tenant=tenant)
        for n, (age, kind, tenant) in enumerate(made)
    ]
    one, other, start = Office(), Office(), verdict("start", outcome="pass", time=NOW - 30 * DAY)
    count(one, start, *verdicts)
    for each in [start, *chance.sample(verdicts, len(verdicts))]:
        count(other, each)
    for tenants in None, ["x"]:
        mine = [(age, f"pii:{kind}") for age, kind, tenant in made if not tenants or tenant in tenants]
        found = ranked(one, f"{hours}h", tenants)
        before = Counter(kind for age, kind in mine if hours < age <= 2 * hours)
        assert {each.failure_kind: (each.count, each.previous) for each in found.failures} == {
            kind: (times, before[kind])
            for kind, times in Counter(kind for age, kind in mine if age <= hours).items()
        }
        assert found == ranked(other, f"{hours}h", tenants)


def test_each_failure_is_overturned_or_upheld_once_by_its_latest_decision():
    office = Office()
    count(office, *(verdict(name, kind=name[0]) for name in ("a1", "a2", "a3", "a4", "a5", "b1", "b2")))
    for name in "a1", "a2", "a3", "a4", "b1", "b2":
        office.escalate(name, kind=name[0])
    office.review("a1", "dismiss")
    office.review("a2", "approve")
    office.review("a2", "reject", override=True)
    office.review("a3", "reject")
    office.request(Label, subject=escalation("a3", kind="a"), label="pass")
    office.request(Label, subject=escalation("a5", kind="a"), label="fail")
    office.request(Label, subject=escalation("b2", kind="b"), label="fail")
    office.review("b1", "approve", scope="group")
    office.restart()
    assert [(each.reviewed, each.overturned_share) for each in ranked(office).failures] == [(4, 0.5), (2, 1)]

    office.request(Undo, id=office.view.item("b1").batch)
    count(office, *office.verdicts[-2:])
    assert [(each.count, each.reviewed) for each in ranked(office).failures] == [(5, 4), (2, 1)]


def test_a_successor_counts_only_if_it_found_more_and_a_replay_takes_the_place_of_all_before():
    office, history = Office(), History()
    line = [
        verdict("first"),
        verdict("unanswered", supersedes="first", time=NOW + 1),
        verdict("further", supersedes="unanswered", kind="card", stages=AFTER_DISMISSAL, time=NOW + 2),
    ]
    count(office, *line)
    assert counts(office) == {"pii:email": 1, "pii:card": 1}
    history.add_verdicts(SimpleNamespace(value=each.to_bytes(), headers=()) for each in line)
    counted = history.counted(Standing("further", *[None] * 8))
    history.close()
    count(office, verdict("replayed", supersedes="further", kind="iban"), replaces=counted.to_bytes())
    assert counts(office) == {"pii:iban": 1}


def test_a_conversation_that_goes_on_counts_as_its_latest_verdict_says():
    office, seen = Office(), []
    for n, fields in enumerate([{"outcome": "pass"}, {}, {}, {"outcome": "unverified"}, {"kind": "card"}]):
        earlier = f"v{n - 1}" if n else None
        count(office, verdict(f"v{n}", scope="conversation", event_id="c", supersedes=earlier, **fields))
        seen.append(counts(office))
    assert seen == [{}, *[{"pii:email": 1}] * 3, {"pii:card": 1}]


def test_a_tenant_sees_nothing_of_another():
    office = Office()
    count(office, verdict("theirs", tenant="b", time=NOW - DAY), judged("x", "Secret.", tenant="b"))
    count(office, verdict("ours", tenant="a"))
    office.escalate("theirs", tenant="b", time=NOW - DAY)
    office.review("theirs")
    [ours] = ranked(office, tenants=["a"]).failures
    assert (ours.count, ours.first_seen, ours.reviewed, len(ours.examples)) == (1, NOW, 0, 1)
    assert not themes.draw(office.view, Selection(["a"]), Period.of("7d", NOW), "support", "judge")


@pytest.mark.parametrize("what", [{"tenant": "a"}, {"conversation": "c"}, {"event_id": "e"}])
def test_forgetting_erases_reasons_also_of_verdicts_yet_to_be_read_and_keeps_the_counts(what):
    office, whose = Office(), {"tenant": "a", "conversation": "c"}
    coverage = Coverage(turns=[TurnRef(event_id="e")], closed_by="end")
    count(office, judged("turn", "Private.", event_id="e", **whose), judged("other", "Kept."))
    count(office, judged("whole", "Private.", scope="conversation", coverage=coverage, **whose))
    office.request(Erasure, **what)
    count(office, judged("late", "Private.", event_id="e", **whose))
    assert not any(b"Private" in value for value in office.state.values())
    [found] = ranked(office).failures
    assert (found.count, [each.reason for each in found.examples]) == (4, ["Kept."])


def test_reasons_are_masked_and_expire_before_the_counts_and_first_seen_outlasts_both():
    office = Office()
    counter = count(office, judged("v", "It gave away jo.marsh@fastmail.com."))
    assert ranked(office).failures[0].examples[0].reason == "It gave away [EMAIL]."
    counter.prune(NOW + 8 * DAY)
    assert [(each.count, each.examples) for each in ranked(office).failures] == [(1, [])]
    count(office, judged("w", "Again.", time=NOW + 50 * DAY)).prune(NOW + 70 * DAY)
    [later] = report(office.view, Selection(), Period.of("30d", NOW + 70 * DAY), None, 5).failures
    assert (office.view.counts["failure"], later.first_seen) == (1, NOW)


def test_names_are_bounded_and_no_failure_is_lost_from_the_total(monkeypatch):
    for name, most in {"MAX_OF_TENANT": 5, "MAX_OF_DAY": 10, "MAX_EXAMPLES_OF_DAY": 4}.items():
        monkeypatch.setattr(failures, name, most)
    office = Office()
    count(office, *(verdict(f"a{n}", tenant="flood", kind=f"k{n % 20}") for n in range(100)))
    assert counts(office, tenants=["flood"])["(other)"] == 75
    assert not ranked(office, tenants=["flood"]).incomplete
    count(office, *(verdict(f"b{n}", tenant=f"t{n}") for n in range(50)))
    assert (counts(office)["pii:email"], ranked(office).total, office.view.counts["failure"]) == (50, 150, 11)
    assert office.view.counts["failure-example"] <= 4 + 11
    assert ranked(office, tenants=["t49"]).incomplete


def test_a_busy_tenant_weighs_more_in_the_themes_than_a_quiet_one_with_as_many_examples():
    office = Office()
    for tenant, times in {"busy": 800, "quiet": 100, "also quiet": 100}.items():
        count(office, *(judged(f"v{len(tenant)}.{n}", tenant, tenant=tenant) for n in range(times)))
    drawn = themes.draw(office.view, Selection(), Period.of("7d", NOW), "support", "judge")
    vectors = np.array([[each.words == "busy", each.words != "busy"] for each in drawn], np.float32)
    found = themes.themes(drawn, vectors)
    assert found.reasons == themes.MAX_REASONS
    assert [theme.share for theme in found.themes] == pytest.approx([0.8, 0.2], abs=0.04)


@pytest.mark.parametrize("since", ["", "week", "-1d", "59m", "31d", "nan", "7"])
def test_a_period_that_is_not_kept_is_refused(since):
    with pytest.raises(InputError, match="from 1h to 30d"):
        Period.of(since, NOW)
