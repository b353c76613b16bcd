import json
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.audit.check import Checker, check
from sidecar.audit.hash_chain import HashChain
from sidecar.audit.keys import Keys
from sidecar.audit.lines import MAX_BATCH, Checkpoint, parse
from sidecar.audit.stores import FileStore
from sidecar.errors import InputError
from tests.support import audit
from tests.support.audit import KEY, OTHER_KEY, batched, deleted, edited, rehashed, swapped
from tests.support.needs import need

SAMPLES = Path(__file__).parents[1] / "fixtures/formats/v1"
sizes = st.lists(st.integers(1, 6), min_size=2, max_size=6)


def checked(lines, key=KEY, **options):
    return check((line + b"\n" for line in lines), Checker(key.public, **options))


def last(lines):
    return parse(lines[-1]).checkpoint


@pytest.mark.parametrize("case", audit.CASES)
def test_a_file_names_its_first_bad_record_and_survives_accidents(case, tmp_path):
    assert audit.outcome(audit.Ours, tmp_path / "trail", case) == audit.CASES[case][1]


def test_orca_verify_finds_the_simple_changes_and_misses_the_rest(tmp_path):
    need(find_spec("orcaverify"), "orca-verify is not installed")
    # Whether its four writers collide is a matter of timing, so that case is the benchmark's alone.
    cases = [case for case in audit.CASES if "at once" not in case]
    found = [audit.outcome(audit.Orca, tmp_path / str(number), case) for number, case in enumerate(cases)]
    assert found == [7, 7, 7, None, None, None, "error"]


@given(sizes, st.data(), st.sampled_from([edited, deleted, swapped]))
def test_the_public_key_places_a_change_exactly(sizes, data, change):
    lines = batched(*sizes)
    number = data.draw(st.integers(1, len(lines) - 1))
    fault = checked(change(lines, number)).fault
    assert (fault.record, fault.through) == (number, None)


@given(sizes, st.data(), st.sampled_from([edited, deleted, swapped]))
def test_the_secret_places_a_rehash_exactly_and_the_public_key_between_signatures(sizes, data, change):
    lines = batched(*sizes)
    assert rehashed(lines) == lines
    number = data.draw(st.integers(1, len(lines) - 1))
    forged = rehashed(change(lines, number))
    assert checked(forged, keys=Keys(KEY)).fault.record == number
    fault = checked(forged).fault
    assert number - max(sizes) < fault.record <= number <= (fault.through or fault.record)


@given(sizes, st.data())
def test_no_byte_can_change_unnoticed(sizes, data):
    lines = batched(*sizes)
    whole = bytearray(b"\n".join(lines))
    whole[data.draw(st.integers(0, len(whole) - 1))] ^= data.draw(st.integers(1, 255))
    assert not checked(bytes(whole).split(b"\n"), against=last(lines))


@given(st.lists(st.binary(max_size=40) | st.sampled_from(batched(2, 1))))
def test_any_lines_give_a_report_and_only_the_trail_passes(lines):
    if checked(lines):
        assert [line for line in lines if line.strip()] in (batched(2, 1), batched(2))


def test_a_bad_signature_is_found_among_the_thousands_that_a_later_one_covers():
    lines = batched(*[1] * 2100)
    assert checked(lines).checkpoint.seq == 2100
    record = json.loads(lines[1203]) | {"signature": "0" * 128}
    lines[1203] = audit.encoded(record)
    assert checked(lines).fault.record == checked(rehashed(lines)).fault.record == 1204


def test_a_trail_is_not_trusted_for_the_key_that_it_holds():
    forged = batched(3, 3, chain=HashChain(Keys(OTHER_KEY)))
    assert checked(forged, OTHER_KEY)
    assert checked(forged).fault.record == checked(forged, against=last(forged)).fault.record == 1


def test_another_key_cannot_go_on_from_a_true_beginning():
    chain = HashChain(Keys(KEY))
    lines = batched(3, chain=chain)
    lines += batched(1, 1, chain=HashChain(Keys(OTHER_KEY), chain.head._replace(key=OTHER_KEY)))
    assert checked(lines).fault.record == 4


def test_handing_over_to_the_trusted_key_earns_a_forger_nothing():
    forger = HashChain(Keys(OTHER_KEY))
    lines = batched(3, chain=forger) + batched(0, chain=HashChain(Keys(KEY), forger.head))[:1]
    assert parse(lines[-1]).next_key() == KEY.public
    assert checked(lines).fault.record == 1


def test_either_key_verifies_a_rotated_trail_and_the_old_one_signs_no_more():
    old = HashChain(Keys(KEY))
    lines = batched(3, chain=old)
    new = HashChain(Keys(OTHER_KEY, KEY), old.head)
    lines += batched(2, chain=new)
    assert checked(lines).checkpoint == checked(lines, OTHER_KEY).checkpoint == last(lines)
    stolen = new.head._replace(key=KEY, checkpoint=new.head.checkpoint._replace(key=KEY.public))
    lines += batched(1, chain=HashChain(Keys(KEY), stolen))
    assert checked(lines).fault.record == 8


def test_records_with_no_signature_are_at_fault():
    lines = batched(2, MAX_BATCH, 5)
    assert checked(lines[:-1]).fault.record == 3 + MAX_BATCH
    bare = [line.partition(b',"key":')[0].removesuffix(b"}") + b"}" for line in lines[2:]]
    assert checked(rehashed(lines[:2] + bare)).fault.record == 3


def test_a_checkpoint_tells_a_trail_from_another_under_the_same_key():
    lines, other = batched(4, 4), batched(2, 8)
    assert checked(other) and checked(lines, against=last(lines[:4]))
    assert "not the trail" in checked(other, against=last(lines)).fault.problem


def test_a_lost_beginning_is_a_fault_unless_the_check_starts_later():
    lines = batched(4, 4, 4)
    assert checked(lines[5:]).fault.record == 1
    assert checked(lines[5:], first=6) and checked([b"junk", *lines], first=6)
    assert checked(lines[6:], first=6).fault.record == 6
    assert checked(lines, first=13).fault.record == 13
    with pytest.raises(InputError, match="before the first"):
        checked(lines, first=6, against=last(lines[:4]))


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"seq": 1e999}', last(batched(2))._replace(seq=1).to_json()]
)
def test_a_damaged_checkpoint_is_refused(text):
    with pytest.raises(InputError, match="checkpoint"):
        Checkpoint.from_json(text)


def test_the_stored_formats_still_open():
    checkpoint = Checkpoint.from_json((SAMPLES / "audit-checkpoint.json").read_text())
    store = FileStore(SAMPLES / "audit-trail.jsonl")
    assert check(store.lines(), Checker(KEY.public, checkpoint)).checkpoint == checkpoint
    assert {json.loads(line)["kind"] for line in store.lines()} == {
        "verdict",
        "review",
        "login",
        "torn",
        "key",
    }
