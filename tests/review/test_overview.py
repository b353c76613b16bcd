import json

import pytest

from sidecar.events import StageResult, Usage
from sidecar.events.notices import Notice
from sidecar.review import lookup, pulse
from sidecar.review.overview import overview
from sidecar.review.settings import DAY
from sidecar.review.tally import MAX_NAMES, Counted, Tally
from tests.support.review import NOW, Office, verdict


def tallied(office, *verdicts):
    tally = Tally(office.changelog)
    for each in verdicts:
        tally.count(json.loads(each.to_bytes()), each.to_bytes())
    tally.save()
    office.commit()
    return tally


def test_outcomes_and_spend_add_up_over_restarts_and_a_replay_counts_only_its_cost():
    office, usage = Office(), Usage(calls=1, input_tokens=10, cost_usd=0.25)
    paid = {
        "usage": usage,
        "stages": [StageResult(stage="grounded", outcome="fail", usage=usage, judges={"j": usage})],
    }
    tallied(office, verdict("a", **paid), verdict("b", outcome="pass"), verdict("c", outcome="pass"))
    office.restart()
    tallied(office, verdict("d", outcome="skipped", cause="sampled_out", time=NOW - 60))
    tallied(office, verdict("e", supersedes="a", **paid))
    for period in ("1h", "24h", "30d"):
        seen = overview(office.view, period, NOW)
        assert (seen.outcomes, seen.causes) == ({"fail": 1, "pass": 2, "skipped": 1}, {"sampled_out": 1})
        assert seen.stages["grounded"].cost_usd == seen.judges["j"].cost_usd == 0.5
    assert overview(office.view, "1h", NOW).steps[-2].outcomes == {"skipped": 1}


def test_tallies_are_bounded_in_names_and_in_time():
    office = Office()
    tally = tallied(office, *(verdict(f"v{n}", agent=f"agent-{n}") for n in range(300)))
    agents = overview(office.view, "1h", NOW).agents
    assert (len(agents), sum(agent.events for agent in agents)) == (MAX_NAMES + 1, 300)
    tally.prune(NOW + 32 * DAY)
    office.commit()
    assert not office.state


def test_sampled_labels_give_the_true_rate_and_bulk_decisions_are_no_labels():
    office = Office()
    tallied(office, *(verdict(f"v{n}", outcome="pass") for n in range(200)))
    for number in range(20):
        office.escalate(f"v{number}", outcome="pass", queue="sample", sample_probability=0.1)
        office.review(f"v{number}", "reject" if number < 6 else "approve")
    office.review("v5", "approve", override=True)
    office.escalate("read")
    office.escalate("unread")
    office.review("read", "approve")
    office.review("unread", "reject", bulk=True)
    seen = overview(office.view, "1h", NOW)
    [agent] = seen.agents
    assert (agent.judged, agent.rate, agent.labels) == (0, pytest.approx(0.25), 20)
    assert [
        (a.sampled, a.failed, a.failed_and_rejected, a.passed, a.passed_and_approved) for a in seen.agreement
    ] == [
        (False, 1, 0, 0, 0),
        (True, 0, 0, 20, 15),
    ]


def test_the_index_finds_recent_verdicts_knows_repeats_after_a_restart_and_forgets_old_ones():
    office = Office()
    for half in range(2):
        index = lookup.Index(1000, office.changelog)
        assert all(index.add(f"e{n}", f"v{n}", n % 3, n) for n in range(half * 2500, half * 2500 + 2500))
        index.save()
        office.commit()
        office.restart()
    index = lookup.Index(1000, office.changelog)
    assert not index.add("e4999", "v4999", 0, 9999)
    assert index.add("e4000", "second attempt", 1, 2**40)
    index.save()
    assert list(lookup.places(office.view, "e4000")) == [(1, 2**40), (1, 4000)]
    assert list(lookup.places(office.view, "v4001")) == [(2, 4001)]
    assert list(lookup.places(office.view, "e1")) == []
    assert 1000 <= lookup.indexed(office.view) <= 1000 + 2 * lookup.BLOCK


def test_a_call_with_no_price_does_not_hide_what_the_others_cost():
    def judged(name, **judges):
        usage = sum(judges.values(), Usage())
        result = StageResult(stage="jury", outcome="pass", usage=usage, judges=judges)
        return verdict(name, outcome="pass", usage=usage, stages=[result])

    office, priced, free = Office(), Usage(calls=1, cost_usd=0.003), Usage(calls=1, cost_usd=None)
    tallied(office, *(judged(f"v{number}", hosted=priced) for number in range(334)))
    tallied(office, judged("mixed", hosted=priced, local=free))
    office.restart()
    seen = overview(office.view, "24h", NOW)
    assert (seen.spend.cost_usd, seen.spend.calls, seen.spend.unpriced_calls) == (1.005, 336, 1)
    assert [seen.steps[-1].cost_usd, seen.agents[0].spent_usd] == pytest.approx([1.005] * 2)
    assert (seen.judges["local"].cost_usd, seen.judges["local"].unpriced_calls) == (None, 1)


def test_a_replay_of_what_is_no_longer_counted_takes_nothing_below_zero():
    office = Office()
    replayed = verdict("new", outcome="pass", supersedes="old").to_bytes()
    tally, old = Tally(office.changelog), Counted(outcome="unverified", cause="budget", time=NOW - 60)
    tally.count(json.loads(replayed), replayed, old.to_bytes())
    tally.save()
    seen = overview(office.view, "1h", NOW)
    assert (seen.outcomes, seen.causes) == ({"pass": 1}, {})


def test_an_outage_ends_when_each_replica_has_recovered_or_fallen_silent():
    office = Office()
    for replica, kind in [("a", "outage"), ("b", "outage"), ("c", "outage"), ("a", "recovery")]:
        pulse.hear(office.changelog, Notice(kind=kind, judge="main", replica=replica), NOW)
    assert [(each.judge, each.replicas) for each in pulse.outages(office.view, NOW + 30)] == [("main", 2)]
    assert pulse.outages(office.view, NOW + 60) == []
    pulse.beat(office.changelog, 0, NOW, NOW + 60)
    office.commit()
    assert list(office.state) == ["pulse/now"]
