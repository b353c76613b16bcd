import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.kafka.window import MAX_METADATA, Commit, Window

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats" / "v1"


def redelivered(commit, offsets):
    window = Window(commit)
    return [offset for offset in offsets if offset >= commit.offset and window.admit(offset)]


@given(offsets=st.lists(st.integers(0, 300), unique=True, max_size=60).map(sorted), data=st.data())
def test_after_any_crashes_exactly_the_unfinished_records_come_again(offsets, data):
    commit, finished = Commit(0, ""), set()
    for _ in range(4):
        window, waiting = Window(commit), [offset for offset in offsets if offset >= commit.offset]
        admitted = [
            offset for offset in waiting[: data.draw(st.integers(0, len(waiting)))] if window.admit(offset)
        ]
        for offset in admitted:
            if data.draw(st.booleans()):
                window.finish(offset)
                finished.add(offset)
        earlier, commit = commit, window.commit()
        assert commit.offset >= earlier.offset
        assert redelivered(commit, offsets) == [offset for offset in offsets if offset not in finished]


def test_runs_that_do_not_fit_are_repeated_and_never_lost():
    window = Window()
    for offset in range(10_000):
        window.admit(offset)
    for offset in range(1, 10_000, 2):
        window.finish(offset)
    commit = window.commit()
    again = set(redelivered(commit, range(10_000)))
    assert len(commit.metadata) <= MAX_METADATA
    assert not commit.whole
    assert set(range(0, 10_000, 2)) <= again
    assert 1 not in again


def test_a_commit_can_be_planned_without_finishing_anything():
    window = Window()
    for offset in range(5):
        window.admit(offset)
    assert window.commit({0, 1, 3}) == Commit(2, '{"v":1,"runs":[1,1]}')
    assert window.leading({0, 1, 3}) == {0, 1}
    assert window.commit().offset == 0


@pytest.mark.parametrize(
    "metadata", ["x", "[]", "null", '{"v":2,"runs":[1,1]}', '{"v":1,"runs":[-1,5]}', '{"v":1,"runs":7}']
)
def test_foreign_metadata_hides_no_record(metadata):
    assert redelivered(Commit(3, metadata), range(8)) == [3, 4, 5, 6, 7]


def test_a_topic_made_anew_is_not_hidden_by_old_metadata():
    window = Window(Commit(100, '{"v":1,"runs":[1,5]}'))
    assert all(window.admit(offset) for offset in range(110))


def test_version_1_commit_metadata_opens():
    stored = json.loads((FORMATS / "commit.json").read_text())
    assert redelivered(Commit(**stored), range(100, 112)) == [100, 104, 105, 107, 108, 109, 110, 111]
