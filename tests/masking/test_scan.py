"""A long text is read only around its triggers, and gives what a short one gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.masking import mask_secrets, scan
from tests.support.keys import noise, openai_key, private_key

PASSWORD = "k3" + noise(12) + "Z"
SNIPPETS = [
    openai_key(),
    openai_key(1).replace("-", "\u2011"),
    "4111 1111 1111 1111",
    "Order number 4111111111111111",
    "Call me on 415 555 2671",
    "mara [at] mailbox [dot] example",
    f"The password for the admin account is {PASSWORD}",
    f"mysql -u root -p{PASSWORD}",
    f"api_key={noise(9000)}",
]


def found(text):
    return [(hit.kind, text[hit.start : hit.end], hit.sure) for hit in scan.everything(text)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(SNIPPETS), st.integers(0, 200), st.sampled_from(["é a ", "语言文。"]))
def test_a_hit_is_the_same_wherever_a_block_ends(snippet, shift, filler):
    [alone] = found(f"Here. {snippet} too.")
    for length in (shift * 40, scan._BLOCK - scan._MARGIN - shift):
        assert found(f"{filler * (length // 4)}Here. {snippet} too. {filler * 2000}") == [alone]


@pytest.mark.parametrize("header", [str, lambda key: key.replace("PRIVATE KEY", "PRIVATE\u00a0KEY")])
def test_a_private_key_across_blocks_is_masked_whole(header):
    key = header(private_key())
    lines = key.splitlines()
    key = "\n".join([lines[0], *lines[1:-1] * 20, lines[-1]])
    assert mask_secrets(f"{'word ' * 600}{key} end") == f"{'word ' * 600}{'*' * len(key)} end"


def test_a_column_goes_on_far_below_its_heading():
    text = "user,password\n" + "guest,none\n" * 2000 + f"admin,{PASSWORD}\n"
    assert found(text) == [("password", PASSWORD, True)]


def test_only_the_text_around_a_trigger_is_read_and_only_once(monkeypatch):
    read = []
    monkeypatch.setattr(scan, "memory", scan._Memory())
    monkeypatch.setattr(
        scan,
        "DETECTORS",
        [each._replace(find=lambda text: read.append(len(text)) or ()) for each in scan.DETECTORS],
    )
    history = f"{'word ' * 20_000}mara@mailbox.example {'word ' * 20_000}"
    scan.everything(history)
    assert 0 < sum(read) < 10_000
    read.clear()
    scan.everything(history + "And one more turn.")
    assert read == []


def test_what_is_remembered_is_bounded():
    memory = scan._Memory()
    for number in range(100):
        memory.reading(f"{number}@mailbox.example " + "word " * 20_000)
    assert sum(map(len, memory._readings)) < 1.1 * scan._REMEMBERED
