import random

import pytest

from sidecar.notify import failures
from sidecar.notify.failures import DAY, HOUR, FailureWatch

START = 500_000 * HOUR


def news(hours):
    """`hours` has the number of verdicts in each, and their chance of failing."""
    watch, chance = FailureWatch(), random.Random(1)
    return [
        (hour, found[0])
        for hour, (count, share) in enumerate(hours)
        for _ in range(count)
        if (found := watch.count("a", "turn", "k" if chance.random() < share else None, START + hour * HOUR))
    ]


@pytest.mark.parametrize(
    ("later", "surges"),
    [
        ([(300, 0.03)] * 60, []),
        ([(9000, 0.03)], []),
        ([(20, 0.2)], []),
        ([(300, 0.25)] * 5, [(6, "surging")]),
    ],
    ids=["steady", "more traffic", "too few to tell", "a surge is told once"],
)
def test_only_a_clear_rise_in_the_share_is_a_surge(later, surges):
    assert news([(300, 0.03)] * 6 + later) == [(0, "new"), *surges]


def test_a_kind_is_new_for_each_agent_and_again_after_a_month_without_it():
    watch = FailureWatch()
    seen = [("a", 0), ("a", 20), ("b", 20), ("a", 45), ("a", 76), ("a", 1)]
    found = [bool(watch.count(agent, "turn", "k", START + days * DAY)) for agent, days in seen]
    assert found == [True, False, True, False, True, False]


def test_memory_is_bounded_and_what_is_in_use_stays(monkeypatch):
    monkeypatch.setattr(failures, "MAX_SERIES", 10)
    watch = FailureWatch()
    for hour in range(100):
        watch.count("a", "turn", f"once-{hour}", START + hour * HOUR)
        assert bool(watch.count("a", "turn", "often", START + hour * HOUR)) == (hour == 0)
    assert len(watch.series) == 10
    assert max(len(series.hours) for series in watch.series.values()) == 25
