from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.evaluation.comparison import Comparison, Side
from sidecar.events import Usage
from tests.support.review import NOW, verdict

PAID = Usage(calls=2, cost_usd=0.25)


def sides(name, live, shadow, cause=None, usage=PAID, **fields):
    verdicts = [
        verdict(name, outcome=live, chain="main", **fields),
        verdict(name, outcome=shadow, chain="trial", chain_version="v", cause=cause, usage=usage, **fields),
    ]
    return [(Side.model_validate_json(each.to_bytes()), each.chain == "trial") for each in verdicts]


TRAFFIC = [
    *sides("agreed", "pass", "pass"),
    *sides("caught", "fail", "fail"),
    *sides("noise", "fail", "pass"),
    *sides("lost", "fail", "pass"),
    *sides("found", "pass", "fail", tenant="theirs"),
    *sides("broke", "fail", "unverified", "budget"),
    *sides("unsampled", "fail", "skipped", "sampled_out"),
    *sides("reviewed", "pass", "fail", supersedes="earlier"),
    sides("alone", "pass", "fail")[1],
]
DECIDED = [
    (verdict("noise"), True),
    (verdict("noise"), False),
    (verdict("lost"), True),
    (verdict("caught"), True),
]


def trials(traffic, since=NOW - 60, expire=NOW, **wanted):
    with closing(Comparison()) as comparison:
        for side, shadow in traffic:
            comparison.add(side, shadow)
        comparison.expire(expire)
        return comparison.trials(since, DECIDED, **wanted)


@settings(max_examples=20)
@given(st.permutations(TRAFFIC * 2))
def test_each_pair_counts_once_in_any_order(traffic):
    [trial] = trials(traffic)
    assert (trial.compared, trial.not_compared, trial.both_flagged) == (5, 2, 1)
    assert trial.only_live.model_dump() == {"events": 2, "for_live": 1, "for_shadow": 1}
    assert trial.only_shadow.model_dump() == {"events": 1, "for_live": 0, "for_shadow": 0}
    assert (trial.live_usage, trial.shadow_usage) == (Usage(), Usage(calls=10, cost_usd=1.25))
    sidings = {each.live.event_id: each.sided_with for each in trial.examples}
    assert sidings == {"event-noise": "shadow", "event-lost": "live", "event-found": None}


def test_a_reviewer_sees_only_their_tenants_and_the_period_asked_for():
    [trial] = trials(TRAFFIC, tenants=["theirs"])
    assert (trial.compared, trial.only_live.for_live, len(trial.examples)) == (1, 0, 1)
    assert trials(TRAFFIC, tenants=[]) == trials(TRAFFIC, agent="other") == []
    assert trials(TRAFFIC, since=NOW + 7200) == trials(TRAFFIC, expire=NOW + 31 * 86_400) == []


def test_one_unknown_price_makes_the_cost_unknown():
    [trial] = trials(TRAFFIC + sides("unpriced", "pass", "pass", usage=Usage(calls=1, cost_usd=None)))
    assert trial.shadow_usage == Usage(calls=11, cost_usd=None)
