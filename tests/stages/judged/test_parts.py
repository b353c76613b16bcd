import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.errors import CheckError
from sidecar.stages.judged.parts import divide, size, split

separators = st.sampled_from([" ", ". ", "\n", "。", "", "é", "😀"])


def numbered_text(gaps):
    """No stretch of it occurs twice, so each piece has one place."""
    return "".join(f"<{index}x{index}>{gap}" for index, gap in enumerate(gaps))


@given(st.lists(separators, max_size=200), st.integers(200, 900))
def test_pieces_fit_and_leave_nothing_out(gaps, limit):
    text, covered = numbered_text(gaps), 0
    for piece in split(text, limit):
        start = text.rindex(piece, 0, covered + len(piece))
        assert size(piece) <= limit
        covered = start + len(piece)
    assert covered == len(text)


@given(st.lists(st.lists(separators, max_size=60), min_size=1, max_size=3), st.integers(900, 2500))
def test_each_part_fits_and_has_every_field(texts, room):
    fields = {f"field{index}": numbered_text(gaps) for index, gaps in enumerate(texts)} | {"kept": "k" * 50}
    try:
        parts = divide(fields, room, whole=["kept"])
    except CheckError as error:
        assert error.code == "too_long"
        return
    assert all(sum(map(size, part.values())) <= room for part in parts)
    assert all(part.keys() == fields.keys() and part["kept"] == fields["kept"] for part in parts)


def test_a_short_field_stays_whole_beside_a_long_one():
    parts = divide({"source": "A long text. " * 500, "output": "Short."}, 2000)
    assert [part["output"] for part in parts] == ["Short."] * 4
    assert parts[1]["source"].startswith("(part 2 of 4)\nA long text.")


@pytest.mark.parametrize("lead", range(180, 205))
def test_a_card_number_is_not_divided(lead):
    card = "4111 1111 1111 1111"
    pieces = split(("word " * 50)[:lead] + f" {card} " + "word " * 50, 210)
    assert all(card in piece for piece in pieces if "111" in piece)
