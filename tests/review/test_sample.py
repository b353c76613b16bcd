import pytest

from sidecar.review.sample import Sampler
from sidecar.review.settings import DAY, ReviewSettings


def sampler(setting):
    return Sampler(ReviewSettings(review_sample=setting).review_sample)


def test_a_share_is_drawn_with_its_probability_and_the_same_on_redelivery():
    drawn = [[sampler(0.1).draw(f"v{n}", 0) for n in range(4000)] for _ in range(2)]
    assert drawn[0] == drawn[1]
    assert set(drawn[0]) == {None, 0.1}
    assert drawn[0].count(0.1) == pytest.approx(400, abs=60)


@pytest.mark.parametrize(("verdicts", "share"), [(5000, 1), (40_000, 1), (20_000, 0.5)])
def test_a_daily_number_is_met_at_any_rate_and_its_probabilities_are_honest(verdicts, share):
    daily = sampler({"per_day": 400})
    drawn = [p for n in range(verdicts) if (p := daily.draw(f"v{n}", n * DAY / verdicts, share))]
    assert len(drawn) == pytest.approx(400 * share, rel=0.2)
    assert sum(1 / probability for probability in drawn) == pytest.approx(verdicts, rel=0.2)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"review_sample": {}}, "either share or per_day"),
        ({"review_sample": 5}, "less than or equal to 1"),
        ({"queues": {"q": {"on_due": "reject"}}}, "on_due needs due"),
        ({"claim": "soon"}, "valid number"),
    ],
)
def test_settings_that_cannot_work_are_refused(wrong, message):
    with pytest.raises(ValueError, match=message):
        ReviewSettings(**wrong)
