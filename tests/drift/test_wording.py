# ruff: noqa: E501

import pytest

from sidecar.drift.catalogue import KINDS
from sidecar.drift.wording import summary
from sidecar.events.drift import Signals
from tests.support.drift import alerts_of


@pytest.mark.parametrize("signal", [name for name, kind in KINDS.items() if not kind.named])
def test_a_category_that_is_only_a_number_is_not_named(signal):
    said = summary(signal, "9", 0.1, 0.4)
    assert "9" not in said
    assert "rose from 10.0% to 40.0%" in said


def test_a_language_is_named_in_full():
    assert summary("language", "es", 0.5, 0.1) == "Replies in Spanish fell from 50.0% to 10.0%."
    assert summary("language", "(other)", 0, 0.1).startswith("Replies in other languages rose")


@pytest.mark.parametrize(
    ("signal", "before", "after", "said"),
    [
        ("lines", 1, 2, "Replies have more lines: from 1.0 to 2.0 on average. Those of at least 2 lines went from 0% to 100%."),
        ("score.judge", 0.85, 0.75, "The average score of the stage judge fell from 0.850 to 0.750. Events that score under 0.8 went from 0% to 100%."),
        ("input_meaning", 0.12, 0.17, "Requests are less like the earlier ones in their subject. Unfamiliar ones went from 0% to 100%."),
    ],
)  # fmt: skip
def test_an_amount_is_told_in_its_own_terms(signal, before, after, said):
    values = [before] * 1100 + [after] * 100
    (alert,) = alerts_of(Signals(stream="bot", id="", values={signal: value}) for value in values)
    assert alert.summary == said
