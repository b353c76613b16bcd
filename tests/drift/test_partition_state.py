from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.drift import partition_state
from sidecar.drift.detectors import Detectors
from sidecar.drift.meaning import meaning_record
from sidecar.drift.partition_state import SNAPSHOT, PartitionState, Room
from sidecar.drift.settings import DriftSettings
from sidecar.drift.status import status_of
from sidecar.drift.stream import Plan
from sidecar.events.drift import DriftAlert, Signals
from tests.support.drift import signals, step

PLAN = Plan(DriftSettings(reference=100))
STORED = Path(__file__).parents[1] / "fixtures" / "formats" / "v1"


def recorded():
    chance = np.random.default_rng(0)
    extras = {
        "time": lambda number: 40.0 * number,
        "conversation": lambda number: number // 2 * 65_537,
        "labels": lambda number: {"language": "en" if number < 300 else "de"},
        "checks": lambda _: {"score.judge": chance.random()},
        "basis": lambda number: f"main@{number // 250}",
    }
    for pair in zip(
        *(signals(500, step(0.02, 0.9, 250), stream=name, **extras) for name in "ab"), strict=True
    ):
        yield from pair
        yield meaning_record(pair[0], "m", {"output": chance.normal(size=8)})


RECORDS = list(recorded())


def take(held, records, start=0):
    return [alert for offset, record in enumerate(records, start) for alert in held.take(record, offset, 0)]


def new_held(streams=10, semantic=10, resume=None):
    return PartitionState(PLAN, Room(streams, semantic), resume)


UNBROKEN = take(new_held(), RECORDS)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.integers(3, len(RECORDS)), min_size=3, max_size=3).map(sorted))
def test_streams_saved_at_different_offsets_resume_to_the_same_alerts(cuts):
    held, alerts, stored = new_held(), [], []
    for name, start, end in zip(["a", "b", None], [0, *cuts], cuts, strict=False):
        alerts += take(held, RECORDS[start:end], start)
        stored += [held.save(name)] if name else []
    committed, successor = cuts[-1], new_held(resume=held.resume())
    for snapshot in stored:
        successor.restore(SNAPSHOT.validate_json(snapshot))
    take(successor, RECORDS[:committed])
    assert len(UNBROKEN) >= 4
    assert alerts + take(successor, RECORDS[committed:], committed) == UNBROKEN


def test_a_copy_counts_once_within_the_horizon(monkeypatch):
    monkeypatch.setattr(partition_state, "HORIZON", 10)
    held, (first, *others) = new_held(), signals(30, lambda _: 0)
    take(held, [first, *others[:8]])
    held.take(first, 9, 0)
    assert held.passed == {"duplicate": 1}
    take(held, [*others[8:], first], 10)
    assert held.streams["bot"].stream.position == 31
    assert len(held._recent._latest) <= 10


def test_streams_and_semantic_streams_have_their_own_caps():
    held = new_held(streams=2, semantic=1)
    a, b, c = (Signals(stream=name, id=name) for name in "abc")
    take(held, [a, b, meaning_record(a, "m", {})])
    take(held, [c, meaning_record(b, "m", {})], 3)
    assert held.passed == {"too_many_streams": 1, "too_many_semantic_streams": 1}
    held.drop("a")
    c.id = "later"
    take(held, [c, meaning_record(c, "m", {})], 5)
    assert held.streams["c"].stream.meaning


@pytest.mark.parametrize(
    ("old_by", "learned", "days", "gives_way"),
    [
        (["agent", "tenant"], True, 0, True),
        (None, False, 0, True),
        (None, True, 0, False),
        (None, True, 2, True),
        (["agent"], False, 0, False),
        (["agent"], False, 2, True),
        (["agent"], True, 2, False),
        (["agent"], True, 8, True),
    ],
)
def test_a_dead_stream_on_any_partition_gives_way_and_a_live_one_does_not(old_by, learned, days, gives_way):
    room = Room(1, 0)
    one, other = PartitionState(PLAN, room), PartitionState(PLAN, room)
    take(one, signals(120 if learned else 1, lambda _: 0, stream="old", by=lambda _: old_by))
    other.take(Signals(stream="new", id="n", by=["agent"]), 0, days * 86_400)
    assert ("new" in other.streams, one.dropped) == (gives_way, {"old"} if gives_way else set())


def test_a_stream_is_idle_after_thirty_days():
    held = new_held()
    take(held, RECORDS[:1])
    assert (held.idle(29 * 86_400), held.idle(31 * 86_400)) == ([], ["a"])


NAMES = st.sampled_from(
    ["refusal", "length", "language", "model", "failure", "score.x", "output_topics", "new"]
)
NUMBERS = st.dictionaries(NAMES, st.floats(0, 1e12))
ANY_RECORD = st.builds(
    Signals,
    kind=st.sampled_from(["event"] * 6 + ["meaning", "meaning", "accept"]),
    stream=st.just("s"),
    id=st.just(""),
    time=st.none() | st.floats(0, 2e11),
    conversation=st.none() | st.integers(0, 2**32 - 1),
    values=NUMBERS,
    labels=st.dictionaries(NAMES, st.text(max_size=2)),
    basis=st.sampled_from(["", "a@1", "a@2", "\n"]),
    checks=NUMBERS,
    vectors=st.dictionaries(st.sampled_from(["input", "output"]), st.sampled_from(["AAAA", "f39/", "AQ=="])),
)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(ANY_RECORD, st.integers(1, 60)), max_size=8))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_valid_records_leave_a_state_that_can_be_shown_and_stored(runs):
    held = PartitionState(Plan(DriftSettings(reference=20)), Room(1, 1))
    records = [Signals(stream="s", id="")] + [record for record, times in runs for _ in range(times)]
    take(held, [record.model_copy(update={"id": str(number)}) for number, record in enumerate(records)])
    assert held.error is None
    restored = SNAPSHOT.validate_json(held.save("s"))
    assert restored.stream.status() == held.streams["s"].stream.status()


def test_the_stored_formats_still_open():
    held = new_held()
    held.restore(SNAPSHOT.validate_json((STORED / "drift-stream.json").read_bytes()))
    later = [record for record in RECORDS[600:] if record.stream == "a"]
    assert {"refusal", "language"} <= {alert.signal for alert in take(held, later, 600)}
    name, status = status_of(b"status/0/a", (STORED / "drift-status.json").read_bytes())
    assert (name, status.events, status.state) == ("a", 200, "steady")
    assert DriftAlert.model_validate_json((STORED / "drift-alert.json").read_bytes()).examples
    assert Signals.model_validate_json((STORED / "drift-signals.json").read_bytes()).values


def test_a_stream_whose_state_fails_learns_again_and_is_not_blind_for_ever():
    held, records = (
        PartitionState(Plan(DriftSettings()), Room(1, 1)),
        list(signals(3000, step(0, 0.5, at=2500))),
    )
    for offset in range(1100):
        held.take(records[offset], offset, 0)
    held.streams["bot"].stream.track.detectors = Detectors()
    alerts = take(held, records[1100:], 1100)
    assert (held.passed, [alert.signal for alert in alerts]) == ({"error": 1}, ["refusal"])
