from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.horizon import Horizon

MARKS, LENGTHS = st.lists(st.integers(0, 8), max_size=40), st.integers(1, 6)


@settings(derandomize=True)
@given(MARKS, LENGTHS)
def test_a_mark_is_new_unless_it_is_among_the_last_that_were_kept(marks, length):
    horizon, kept = Horizon(length), []
    for mark in marks:
        new = mark not in kept[-length:]
        assert horizon.add(mark) == new
        if new:
            kept.append(mark)


@settings(derandomize=True)
@given(MARKS, LENGTHS)
def test_a_repeat_depends_only_on_the_last_offsets(marks, length):
    horizon = Horizon(length)
    for offset, mark in enumerate(marks):
        assert horizon.repeats(mark, offset) == (mark in marks[max(offset - length + 1, 0) : offset])
