"""However events are read and finished, the monitor must see them as they were written."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.drift import event_order, partition_state
from sidecar.drift.partition_state import SNAPSHOT, PartitionState, Resume, Room
from sidecar.drift.sampling import Pace, in_sample, mark_of
from sidecar.drift.settings import DriftSettings
from sidecar.drift.stream import Plan
from sidecar.events import Position
from sidecar.events.drift import Measured, Signals
from sidecar.service.verify.clocks import PartitionClock, tick
from tests.support.drift import step

PLAN = Plan(DriftSettings(reference=200))
START = 1.8e9


def written(count, refusing=lambda _: 0.02, failing=lambda _: 0.2, per_stamp=1):
    """Pairs of a partition and an event. Each of three partitions has its own language."""
    chance = random.Random(0)
    for number in range(count):
        partition, time = chance.randrange(3), START + number // per_stamp
        values, labels = {"refusal": chance.random() < refusing(number)}, {"language": "abc"[partition]}
        checks = {"failure": chance.random() < failing(number)}
        yield (
            partition,
            Measured(f"v{number}", f"e{number}", number, time, time, None, values, labels, "c@1", checks),
        )


def progress(read, opened=False):
    return Signals(kind="progress", read={f"in/{each}": time for each, time in read.items()}, opened=opened)


def batch(partition, events, time=START):
    source = Position(topic="in", partition=partition, offset=0)
    return Signals(kind="events", stream="bot", source=source, events=events, verdict_time=int(time))


def read(events, most, seed=0, judged=False):
    """The records of a role that reads slices of random partitions. With `judged`, only failures finish at once."""
    chance, events, later = random.Random(seed), list(events), []
    unread = {each: [event for partition, event in events if partition == each] for each in range(3)}
    yield progress(dict.fromkeys(unread, 0))
    while unread:
        partition, size = chance.choice(list(unread)), chance.randint(1, most)
        some, unread[partition] = unread[partition][:size], unread[partition][size:]
        slow = [event for event in some if judged and not event.checks["failure"]]
        yield batch(partition, [event._replace(checks=None) if event in slow else event for event in some])
        later += slow
        if not unread[partition]:
            del unread[partition]
        yield progress({partition: some[-1].written if partition in unread else None})
        while later and (chance.random() < 0.97 or not unread):
            event = later.pop(chance.randrange(len(later)))
            yield Signals(kind="checks", stream="bot", id=event.id, basis=event.basis, checks=event.checks)


def take(records, state=None, start=0):
    state = state or PartitionState(PLAN, Room(1, 0))
    alerts = [
        alert for offset, record in enumerate(records, start) for alert in state.take(record, offset, START)
    ]
    assert state.error is None
    return alerts


def failure(state):
    return next(row for row in state.streams["bot"].stream.status().signals if row.signal == "failure")


CHANGING = list(written(1200, step(0.02, 0.5, 600)))


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.integers(1, 600), st.integers())
def test_the_alerts_do_not_depend_on_how_partitions_are_read(most, seed):
    (alert,) = take(read(CHANGING, most, seed))
    assert [alert] == take(read(CHANGING, 1200))
    assert alert.signal == "refusal"


def test_in_the_order_of_reading_a_steady_mix_would_alert():
    events = [event for record in read(written(1500), 300) for event in record.events]
    assert take(Signals(stream="bot", id=event.id, labels=event.labels) for event in events)


def test_events_with_one_timestamp_are_spread_over_it():
    assert not take(read(written(3000, per_stamp=1000), 300))


@pytest.mark.parametrize("seed", range(3))
def test_failures_that_finish_first_are_no_drift_and_a_real_rise_is(seed):
    state = PartitionState(PLAN, Room(1, 0))
    assert not take(read(written(5000), 300, seed, judged=True), state)
    assert (state.streams["bot"].stream.position, state.streams["bot"].stream.waiting) == (5000, {})
    assert failure(state).reference == pytest.approx(0.2, abs=0.06)
    rising = written(900, failing=step(0.1, 0.6, 600))
    assert [alert.signal for alert in take(read(rising, 100, seed, judged=True))] == ["failure"]


def test_past_its_bound_it_keeps_a_sample_of_the_same_mix(monkeypatch):
    monkeypatch.setattr(event_order, "MOST_HELD", 500)
    state, events = PartitionState(PLAN, Room(1, 0)), list(written(9000))
    assert not take(read(events[:8000], 2000), state)
    counted = state.streams["bot"].stream.position
    assert 250 < counted == 8000 - state.passed["backlog"] < 8000
    assert not take(read(events[8000:], 20), state, 1000)
    assert state.streams["bot"].stream.position == counted + 1000


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.data())
def test_a_successor_holds_the_same_events_and_raises_the_same_alerts(data):
    records = list(read(written(1500, step(0.02, 0.6, 1000), step(0.2, 0.8, 1100)), 150, judged=True))
    saved, committed = sorted(data.draw(st.tuples(*[st.integers(0, len(records))] * 2)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(event_order, "MOST_HELD", data.draw(st.sampled_from([200, 2000])))
        patch.setattr(partition_state, "HORIZON", 50)
        patch.setattr(partition_state, "_LANDMARK_EVERY", 10)
        state = PartitionState(PLAN, Room(1, 0))
        take(records[:saved], state)
        stored = [state.save(name) for name in state.streams]
        take(records[saved:committed], state, saved)
        resume = Resume.model_validate_json(state.resume().to_bytes())
        successor = PartitionState(PLAN, Room(1, 0), resume)
        for snapshot in stored:
            successor.restore(SNAPSHOT.validate_json(snapshot))
        take(records[resume.read_from : committed], successor, resume.read_from)
        assert take(records[committed:], successor, committed) == take(records[committed:], state, committed)
        assert successor.streams["bot"].stream.status() == state.streams["bot"].stream.status()


def waited(waiting, seconds):
    """The stream after 400 events, of which those with these numbers never get a verdict, and one more."""
    events = [
        event._replace(checks=None) if n in waiting else event for n, (_, event) in enumerate(written(401))
    ]
    state = PartitionState(PLAN, Room(1, 0))
    take([batch(0, events[:400]), batch(0, events[400:], START + seconds), progress({0: None})], state)
    return state.streams["bot"].stream


def test_one_event_without_a_verdict_holds_the_others_for_ten_minutes_only():
    assert waited({0}, 500).waiting
    assert "failure" in {row.signal for row in waited({0}, 700).status().signals}


def test_the_quick_verdicts_of_a_long_outage_never_count_alone():
    assert waited(range(0, 400, 2), 3600).waiting
    stream = waited(range(0, 400, 2), 7 * 3600)
    assert not stream.waiting
    assert "failure" not in {row.signal for row in stream.status().signals}


def test_replicas_get_a_moment_to_name_their_partitions_and_a_silent_one_is_dropped():
    state, events = PartitionState(PLAN, Room(1, 0)), [event for _, event in written(10)]
    state.take(batch(0, events), 0, 1000)
    for offset, (record, time, counted) in enumerate(
        [
            (progress({0: START + 99}, opened=True), 1000, False),
            (progress({1: 0}, opened=True), 1001, False),
            (progress({0: START + 99}), 1100, False),
            (progress({0: START + 99}), 1130, True),
        ],
        1,
    ):
        state.take(record, offset, time)
        assert bool(state.streams) == counted


def test_a_clock_ignores_next_year_and_a_quiet_one_stays_behind_a_busy_one():
    busy, quiet = PartitionClock(), PartitionClock(busy=False)
    assert [busy.stamp(time, 1000) for time in (500, 400, 1e9, 600)] == [500, 500, 500, 600]
    tick([busy, quiet], 1000)
    assert (busy.time, quiet.time) == (600, 600)
    tick([busy, quiet], 1001)
    assert (busy.time, quiet.time) == (1000, 1000)


def test_only_a_stream_that_stays_fast_is_sampled():
    pace = Pace()
    burst = [pace.halvings("quiet" if n % 100 == 0 else "busy", START + n / 10_000) for n in range(30_000)]
    assert (set(burst[:20_000]), set(burst[20_000::100]), burst[-1]) == ({0}, {0}, 4)
    assert pace.halvings("busy", START + 60) == 0


def test_a_partition_that_sends_a_sample_is_not_outweighed():
    def sampled(record):
        if not record.events or record.source.partition or record.events[0].offset < 1000:
            return record
        kept = [event for event in record.events if in_sample(mark_of(event.id), 2)]
        return record.model_copy(update={"events": kept, "halvings": 2})

    records = [sampled(record) for record in read(written(5000), 300)]
    assert not take(records)
    assert take(record.model_copy(update={"halvings": 0}) for record in records)
