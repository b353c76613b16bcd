import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.drift.allowance import DAY, Allowance
from sidecar.drift.conversations import LONGEST, Conversations
from sidecar.drift.meaning import meaning_record
from sidecar.drift.measure import checks
from sidecar.drift.settings import FalseAlarm
from sidecar.drift.stream import Stream
from sidecar.events import Verdict
from sidecar.events.drift import Signals
from tests.support.drift import alerts_of, signals, step


def row(stream, signal):
    return next(each for each in stream.status().signals if each.signal == signal)


def test_an_alert_says_what_moved_from_what_to_what_when_and_where():
    records = list(signals(6000, step(0.02, 0.3, at=1500), time=lambda number: 1e9 + 60 * number))
    (alert,) = alerts_of(records)
    assert (alert.stream, alert.signal) == ("bot", "refusal")
    assert 1500 < alert.position < 1650
    assert alert.before == pytest.approx(0.02, abs=0.012)
    assert alert.after == pytest.approx(0.3, abs=0.15)
    assert alert.onset == pytest.approx(1500, abs=40)
    assert alert.onset_time.timestamp() == pytest.approx(1e9 + 60 * 1500, abs=3000)
    assert alert.examples
    assert all(records[int(example[1:])].values["refusal"] for example in alert.examples)


@pytest.mark.parametrize("rate", [0, 0.02, 0.5, 1])
def test_a_steady_stream_is_silent(rate):
    assert not alerts_of(signals(10_000, lambda _: rate))


def test_false_alarms_stay_within_a_loose_allowance():
    loose = {"false_alarm": {"events": 1000}, "min_shift": 0.02}
    assert len(alerts_of(signals(30_000, lambda _: 0.3), **loose)) <= 30


def test_a_shift_below_the_minimum_is_not_news():
    assert not alerts_of(signals(30_000, step(0.5, 0.54, at=3000)))
    assert alerts_of(signals(30_000, step(0.5, 0.54, at=3000)), min_shift=0.02, reference=3000)


def test_a_length_that_barely_crosses_a_cut_is_not_news():
    lengths = [102] * 1100 + [104] * 500
    assert not alerts_of(Signals(stream="bot", id="", values={"length": length}) for length in lengths)


def talks(seed, rate, turns=8, open_at_once=1, count=12_000):
    """Each conversation refuses in all its turns or in none."""
    chance = random.Random(seed)
    for start in range(0, count, turns * open_at_once):
        batch = [(chance.getrandbits(32), chance.random() < rate(start)) for _ in range(open_at_once)]
        for name, refused in batch * turns:
            yield Signals(stream="bot", id="", conversation=name, values={"refusal": refused})


@pytest.mark.parametrize("open_at_once", [1, 50])
def test_conversations_of_identical_turns_raise_no_alarm(open_at_once):
    assert not [
        alert for seed in range(3) for alert in alerts_of(talks(seed, lambda _: 0.1, 8, open_at_once))
    ]


def test_they_would_if_their_turns_were_counted_apart():
    apart = (record.model_copy(update={"conversation": None}) for record in talks(0, lambda _: 0.1))
    assert alerts_of(apart)


def test_a_change_in_later_turns_only_is_found():
    late = lambda number: number > 3000 and number % 4 == 3  # noqa: E731
    assert alerts_of(signals(5000, late, conversation=lambda number: number // 4 * 65_537))


def test_one_endless_conversation_is_still_watched():
    assert alerts_of(signals(8000, step(0, 0.9, at=6000), conversation=lambda _: 7))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 5), max_size=LONGEST))
def test_a_conversation_never_weighs_more_than_one(names):
    conversations, spent = Conversations(), [0.0] * 6
    for name in names:
        spent[name] += conversations.weigh(name)
    assert max(spent) <= 1 + 1e-9


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 50_000), st.floats(0, 1e6)), min_size=1))
def test_the_allowance_keeps_to_both_limits(blocks):
    allowance = Allowance()
    taken = sum(allowance.take(events, seconds, FalseAlarm()) for events, seconds in blocks)
    events, seconds = map(sum, zip(*blocks, strict=True))
    assert 0 < taken <= min(events / 100_000, (seconds / DAY + 1) / 30) * (1 + 1e-9)


def test_a_return_is_silent_and_a_second_incident_is_not():
    rate = lambda number: 0.3 if 2000 < number < 3000 or number > 7000 else 0.02  # noqa: E731
    stream, records = Stream("bot"), list(signals(8000, rate))
    assert len(alerts_of(records[:3000], stream)) == 1
    assert row(stream, "refusal").state == "drifting"
    assert not alerts_of(records[3000:7000], stream)
    assert row(stream, "refusal").state == "steady"
    assert len(alerts_of(records[7000:], stream)) == 1


def test_getting_much_worse_is_news_again():
    first, second = alerts_of(
        signals(8000, lambda number: 0.02 if number < 1500 else 0.15 if number < 5000 else 0.8)
    )
    assert first.position < 5000 < second.position
    assert second.before == pytest.approx(0.15, abs=0.04)


def days(rate, count, per_day=4800, seed=0):
    """`rate` takes the time in days."""
    when = lambda number: number / per_day  # noqa: E731
    return signals(
        count * per_day, lambda number: rate(when(number)), seed, time=lambda number: when(number) * DAY
    )


def nights(day):
    return 0.3 if day % 1 > 0.7 else 0.03


@pytest.mark.parametrize("cycle", [nights, lambda day: 0.3 + 0.25 * math.sin(day * math.tau)])
def test_a_daily_cycle_alerts_only_at_first(cycle):
    alerts = alerts_of(days(cycle, 8))
    assert 2 <= len(alerts) <= 4  # twice for each direction
    assert alerts[-1].time.timestamp() < 3 * DAY


@pytest.mark.parametrize("first", [0, 3])
def test_an_incident_that_repeats_yesterdays_is_no_cycle(first):
    twice = lambda day: 0.4 if int(day) in (first, first + 1) and 0.5 < day % 1 < 0.7 else 0.03  # noqa: E731
    assert [int(day) for day in alert_days(twice, first + 3, 4800)] == [first, first + 1]


@pytest.mark.parametrize(
    "incident",
    [
        pytest.param(lambda day: 0.3 * (3.3 < day < 3.45), id="at another hour"),
        pytest.param(lambda day: 0.95 * (3.75 < day < 4), id="far larger"),
        pytest.param(lambda day: 0.3 * (day > 3.7), id="that does not end"),
    ],
)
def test_a_cycle_does_not_hide_an_incident(incident):
    alerts = alerts_of(days(lambda day: max(nights(day), incident(day)), 5))
    assert len([alert for alert in alerts if alert.time.timestamp() > 3 * DAY]) == 1


def weekends(day):
    return 0.3 if day % 7 >= 5 else 0.03


def alert_days(rate, count, per_day=700, seed=0):
    return [alert.time.timestamp() / DAY for alert in alerts_of(days(rate, count, per_day, seed))]


def test_a_weekly_cycle_alerts_in_its_first_two_weeks_only():
    assert [int(day) for day in alert_days(weekends, 35)] == [5, 12]


@pytest.mark.parametrize(
    "incident",
    [
        pytest.param(lambda day: 0.3 * (23.2 < day < 23.8), id="on another day"),
        pytest.param(lambda day: 0.95 * (19 < day < 21), id="far larger"),
        pytest.param(lambda day: 0.3 * (day > 19), id="that does not end"),
    ],
)
def test_a_weekly_cycle_does_not_hide_an_incident(incident):
    assert len(alert_days(lambda day: max(weekends(day), incident(day)), 25)) == 3


def judged(version, failing, count=3000):
    chance = random.Random(1)

    def checks(number):
        failed = chance.random() < failing(number)
        return {"failure": failed, "score.judge": 0.2 if failed else 0.9}

    return signals(count, lambda _: 0.02, basis=lambda number: f"main@{version(number)}", checks=checks)


def test_failures_and_scores_are_watched():
    alerts = alerts_of(judged(lambda _: 1, step(0.05, 0.5, at=1500)))
    assert {(alert.signal, alert.chain) for alert in alerts} == {
        ("failure", "main@1"),
        ("score.judge", "main@1"),
    }


def test_a_new_chain_version_is_not_blamed_on_the_agent_even_while_both_run():
    version = lambda number: 1 if number < 1500 or (number < 2500 and number % 2) else 2  # noqa: E731
    stream = Stream("bot")
    assert not alerts_of(judged(version, lambda number: 0.05 if version(number) == 1 else 0.5, 5000), stream)
    assert row(stream, "failure").reference == pytest.approx(0.5, abs=0.06)


def test_a_new_chain_version_leaves_the_other_signals_armed():
    stream = Stream("bot")
    alerts_of(judged(lambda number: number // 100, lambda _: 0.1, 1200), stream)
    assert (row(stream, "refusal").state, row(stream, "failure").state) == ("steady", "learning")
    assert len(stream.track.watches) == 6


def test_a_stream_of_many_chains_keeps_a_bounded_set_of_signals():
    stream = Stream("bot")
    many = {"basis": lambda number: f"chain{number % 200}@1", "checks": lambda _: {"failure": 0}}
    assert alerts_of(signals(1400, step(0.02, 0.5), **many), stream)
    assert len(stream.track.watches) == 64


def test_accepting_makes_the_new_level_normal():
    stream = Stream("bot")
    assert alerts_of(signals(2000, step(0.02, 0.4)), stream)
    alerts_of([Signals(kind="accept", stream="bot", id="a", accepted=["refusal"])], stream)
    assert (row(stream, "refusal").state, row(stream, "length").state) == ("learning", "steady")
    (alert,) = alerts_of(signals(3000, step(0.4, 0.02, at=2000)), stream)
    assert alert.before > 0.3 > alert.after


def test_a_new_language_is_named():
    (alert,) = alerts_of(
        signals(2000, lambda _: 0, labels=lambda n: {"language": "es" if n > 1200 and n % 3 == 0 else "en"})
    )
    assert (alert.signal, alert.category) in (("language", "es"), ("language", "en"))
    assert abs(alert.after - alert.before) == pytest.approx(1 / 3, abs=0.1)


def test_the_window_rolls_and_an_unknown_signal_is_not_zero():
    stream = Stream("bot")
    alerts_of(signals(2000, step(0, 1, at=1200)), stream)
    assert (row(stream, "refusal").window, row(stream, "refusal").reference) == (1, 0)
    alerts_of([Signals(stream="bot", id="", values={"length": 400})] * 700, stream)
    assert (row(stream, "refusal").window, row(stream, "refusal").known) == (None, 0)


def test_a_slow_stream_does_not_wait_for_a_full_block():
    stream = Stream("bot")
    alerts_of(signals(3, lambda _: 1, time=lambda number: 3600 * number), stream)
    assert row(stream, "refusal").known == 3


def embedded(count, strays, model=lambda _: "m"):
    """Vectors near one subject. `strays` gives the sides that are near another, by number."""
    chance = np.random.default_rng(0)
    usual, other = chance.normal(size=(2, 64))
    for number, record in enumerate(signals(count, lambda _: 0)):
        centres = {side: other if side in strays(number) else usual for side in ("input", "output")}
        yield record
        yield meaning_record(
            record, model(number), {side: at + chance.normal(size=64) for side, at in centres.items()}
        )


@pytest.mark.parametrize("side", ["input", "output"])
def test_new_questions_are_told_from_new_answers(side):
    (alert,) = alerts_of(embedded(1500, lambda number: [side] * (number > 1000 and number % 10 == 0)))
    assert alert.signal == f"{side}_meaning"
    assert all(example.endswith("0") for example in alert.examples[:2])


def test_a_new_embedding_model_is_not_blamed_on_the_agent():
    stream = Stream("bot")
    assert not alerts_of(
        embedded(2600, step([], ["input", "output"], 1100), step("old", "new", 1100)), stream
    )
    assert row(stream, "output_meaning").state == "steady"


@pytest.mark.parametrize("per_day", [30, 300, 3000])
def test_a_change_does_not_pass_for_its_own_daily_cycle(per_day):
    (alert,) = alerts_of(signals(6000, step(0.02, 0.4, at=5000), time=lambda number: number * DAY / per_day))
    assert 5000 < alert.position < 5080


def accept(*names, position=None):
    return [Signals(kind="accept", stream="bot", id="a", time=1e9, accepted=list(names), position=position)]


@pytest.mark.parametrize("names", [(), ("refusal",)])
def test_an_acceptance_shows_and_a_second_one_keeps_the_new_normal(names):
    stream = Stream("bot")
    (alert,) = alerts_of(signals(2000, step(0.02, 0.4)), stream)
    assert stream.status().acceptance_of(alert) is None
    alerts_of([*accept(*names), *signals(600, lambda _: 0.4), *accept(*names)], stream)
    alerts_of([*signals(600, lambda _: 0.4), *accept(*names)], stream)
    assert stream.status().acceptance_of(alert).time.timestamp() == 1e9
    assert (stream.status().state, row(stream, "refusal").state) == ("steady", "steady")

    (later,) = alerts_of(signals(500, lambda _: 0.95), stream)
    alerts_of(accept(*names, position=alert.position), stream)
    assert (stream.status().acceptance_of(later), row(stream, "refusal").state) == (None, "drifting")
    alerts_of(accept(*names, position=later.position), stream)
    assert stream.status().acceptance_of(later)


@pytest.mark.parametrize("at", [1000, 2010, 4990])
def test_an_alert_has_contrasting_examples_from_before_the_change(at):
    records = list(signals(at + 500, step(0.02, 0.3, at)))
    (alert,) = alerts_of(records)
    numbers = [int(example[1:]) for example in alert.examples_before]
    assert len(numbers) == 5
    assert all(
        at - 2100 < number < alert.onset and not records[number].values["refusal"] for number in numbers
    )
    assert [example.verdict_id for example in alert.sources_before] == [f"bot-v{each}" for each in numbers]


@pytest.mark.parametrize("share", [0.03, 0.3, 1])
def test_a_spent_budget_is_no_rise_in_failures_and_hides_no_later_one(share):
    chance = random.Random(1)

    def found(number):
        failed = chance.random() < (0.2 if number < 3500 else 0.6)
        spent = not failed and 1500 < number < 3000 and chance.random() < share
        outcome, cause = ("unverified", "budget") if spent else ("fail" if failed else "pass", None)
        return checks(Verdict.of_valid({"outcome": outcome, "cause": cause}))

    (alert,) = alerts_of(signals(3700, lambda _: 0, basis=lambda _: "main@1", checks=found))
    assert (alert.signal, alert.position > 3500) == ("failure", True)
