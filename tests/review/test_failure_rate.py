from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar import Verifier
from sidecar.events import Usage
from sidecar.review.failure_rate import (
    failure_rate,
    label_counts,
    money_saved,
    stratum,
    verdict_counts,
    wilson,
)
from sidecar.testing import Reply, ScriptedJudge
from sidecar.testing.script import PASSING
from tests.support.failure_rates import simulate, verdict


def counted(*verdicts):
    counts = Counter()
    for each in verdicts:
        counts.update(verdict_counts(each))
    return counts


@pytest.mark.parametrize(
    "spells", [[(0.1, 1)], [(0.3, 0.1)], [(0.05, 1), (0.3, 0.6)], [(0.05, 1), (0.3, 0.02)]]
)
def test_the_interval_covers_the_truth_despite_a_biased_judge(spells):
    streams = [simulate(seed, spells, labels=200, events=4000) for seed in range(200)]
    found = [(truth, failure_rate(counts)) for truth, counts in streams]
    assert sum(rate.low <= truth <= rate.high for truth, rate in found) >= 186
    assert max(rate.high - rate.low for _, rate in found) < 0.2


def test_wilsons_interval_has_its_published_value():
    # Newcombe's example of 81 in 263, with the continuity correction.
    assert wilson(81 / 263, 263) == pytest.approx((0.2535, 0.3682), abs=1e-4)


def test_without_labels_there_is_only_the_judges_rate_corrected_for_sampling():
    found = failure_rate(counted(verdict("fail", probability=0.25), verdict("pass")))
    assert found == (0.8, None, None, None, 2, 0)


def test_events_that_an_outage_hid_widen_the_interval():
    counts = counted(*[verdict("pass"), verdict("unverified", "judge_unavailable")] * 500)
    for _ in range(300):
        counts.update(label_counts("pass", 1, 0.6, failed=False))
    assert failure_rate(counts).high >= 0.5


def test_a_superseding_verdict_adds_its_cost_and_no_event():
    assert verdict_counts(verdict("pass", supersedes="v0", usage=Usage(cost_usd=0.5))) == {"usd.spent": 0.5}


def test_sampling_saves_the_mean_cost_of_a_checked_event():
    counts = counted(verdict("pass", usage=Usage(cost_usd=0.5)), *[verdict("skipped", "sampled_out")] * 3)
    assert money_saved(counts).saved == 1.5


def test_the_rate_and_the_savings_allow_for_a_stage_that_is_sampled():
    judge = ScriptedJudge(
        lambda call: Reply({**PASSING, "confidence": 0.1 if "Bad" in call.user else 0.9}, usage=(100, 0)),
        price={"input": 10, "output": 0},
    )
    verifier = Verifier("secrets", {"confidence": {"sample": 0.2}}, judges={"j": judge})
    verdicts = [
        verifier.verify(id=n, input="Hi", output=f"{'Bad' if n % 2 else 'Good'} {n}") for n in range(1000)
    ]
    counts = counted(*verdicts)
    assert {stratum(each) for each in verdicts} == {"pass", "partial", "fail"}
    assert failure_rate(counts).judged == pytest.approx(0.5, abs=0.1)
    assert money_saved(counts).sampling == pytest.approx(800 * 0.001, rel=0.15)


KINDS = st.sampled_from(
    [("pass",), ("fail",), ("uncertain",), ("skipped", "sampled_out"), ("unverified", "budget")]
)


@given(st.lists(st.tuples(KINDS, st.floats(1e-6, 1), st.none() | st.booleans()), max_size=30))
def test_any_counts_give_an_ordered_interval(rows):
    counts = Counter()
    for kind, probability, failed in rows:
        counts.update(verdict_counts(one := verdict(*kind, probability=probability)))
        if failed is not None:
            counts.update(label_counts(stratum(one), probability, 0.1, failed))
    found = failure_rate(counts)
    assert (found.events, found.labels) == (len(rows), sum(row[2] is not None for row in rows))
    assert found.rate is None or 0 <= found.low <= found.rate <= found.high <= 1
