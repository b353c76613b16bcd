import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from sidecar.stages.cascade import bound
from sidecar.stages.cascade.calibration import Calibration, Observation, Promise
from sidecar.stages.cascade.learning import Revision, SharedLearning, Subject
from sidecar.stages.cascade.route import route
from tests.support.cascades import best_saving, run, stream

SUBJECT = Subject("support", "v1", "cascade", Promise(0.9, 0.05), 1)


def failure(score, blind=True, sliced=False, epoch=0):
    return Observation(epoch, "e", (score,), True, sliced, blind)


@settings(max_examples=20)
@given(st.floats(0.5, 0.999), st.floats(0.01, 0.5))
def test_all_refits_together_risk_at_most_five_percent(recall, share):
    passable = Promise(recall, share).passable
    fits = [bound.fit(number, passable) for number in range(10)]
    assert passable * (1 - share) <= 1 - recall + 1e-12
    assert sum(binom.cdf(fit.misses, fit.failures, passable) for fit in fits) <= 0.05
    assert [fit.failures for fit in fits[:5]] == sorted({fit.failures for fit in fits[:5]})


def test_the_promise_holds_and_saves_most_of_what_hindsight_would():
    streams = [stream(seed, 6000, 0.3, 0.97) for seed in range(20)]
    outcomes = [run(*each, seed=seed) for seed, each in enumerate(streams)]
    assert sum(outcome.recall >= 0.9 for outcome in outcomes) >= 19
    shares = [
        o.saved / best_saving(failed, scores[:, 0])
        for o, (failed, scores) in zip(outcomes, streams, strict=True)
    ]
    assert np.median(shares) > 0.78


@pytest.mark.parametrize("score", [0.0, 0.5, 1.0])
def test_a_tier_that_gives_everything_one_score_passes_nothing(score):
    failed, _ = stream(0, 5000, 0.1, 0.9)
    assert run(failed, np.full((5000, 1), score)).saved == 0


def test_good_traffic_alone_is_no_evidence():
    assert run(*stream(0, 5000, 0, 0.97)).saved == 0


def test_two_tiers_save_more_than_either_and_a_useless_one_does_no_harm():
    failed, scores = stream(1, 10_000, 0.2, 0.85, 0.85, 0.5)
    together = run(failed, scores)
    assert together.recall >= 0.9
    assert together.saved > max(run(failed, scores[:, [tier]]).saved for tier in (0, 1))


def test_it_falls_back_when_the_tier_turns_useless_and_learns_again():
    failed, scores = stream(2, 15_000, 0.2, 0.97)
    scores[3000:6000] = 1.0
    outcome = run(failed, scores)
    [fallback] = outcome.fallbacks
    assert 3000 < fallback < 4000
    assert not outcome.passed_cheaply[fallback:6000].any()


def test_the_sample_is_renewed_without_end_in_bounded_space():
    calibration, chance = Calibration(), random.Random(0)
    for number in range(4000):
        calibration = calibration.after(
            failure(chance.random() / (1 if number < 1200 else 2)), SUBJECT.promise, 1
        )
    assert calibration.threshold < 0.5
    assert len(calibration.to_bytes()) < 3000


def test_only_fair_samples_of_this_epoch_are_evidence():
    for seen in (failure(0.1, blind=False), failure(0.1, epoch=1)):
        assert Calibration().after(seen, SUBJECT.promise, 1).failures == 0


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["observe", "write", "read"])), max_size=80))
def test_racing_replicas_agree_and_count_each_failure_once(steps):
    replicas, offsets, log = [SharedLearning() for _ in range(3)], [0, 0, 0], []
    finish = [(number, step) for step in ("read", "write") for number in range(3)] * 6
    for number, step in [*steps, *finish]:
        if step == "observe":
            replicas[number].observe(SUBJECT, failure(0.1))
        elif step == "write":
            log += [revision.to_bytes() for revision in replicas[number].propose()]
        else:
            for value in log[offsets[number] :]:
                replicas[number].read(Revision.model_validate_json(value))
            offsets[number] = len(log)
    observed = sum(step == "observe" for _, step in steps)
    assert [replica.calibration(SUBJECT).failures for replica in replicas] == [observed] * 3


def test_the_first_format_opens():
    stored = (Path(__file__).parents[2] / "fixtures/formats/v1/cascade-lesson.json").read_bytes()
    learning = SharedLearning()
    learning.read(Revision.model_validate_json(stored))
    calibration = learning.calibration(SUBJECT)
    assert [route(calibration, (score,), sliced=False).why for score in (0.61, 0.62)] == ["doubt", "safe"]
