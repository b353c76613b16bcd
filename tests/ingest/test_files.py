import gzip
import io
import json
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import InputError
from sidecar.ingest import rows as row_reader
from sidecar.ingest.files import read
from sidecar.ingest.settings import IngestSettings
from tests.support.exports import SAMPLES, chatgpt, jsonl


def events(data, skipped=None, **limits):
    origin = io.BytesIO(data) if isinstance(data, bytes) else data
    on_skip = None if skipped is None else skipped.append
    return list(read(origin, None, on_skip, settings=IngestSettings(**limits)))


def outputs(data, skipped=None, **limits):
    return [event.output for event in events(data, skipped, **limits)]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


SAVED = {
    "bom": lambda rows: b"\xef\xbb\xbf" + jsonl(rows),
    "files joined with their boms": lambda rows: b"".join(b"\xef\xbb\xbf" + jsonl([row]) for row in rows),
    "crlf": lambda rows: jsonl(rows).replace(b"\n", b"\r\n"),
    "blank lines": lambda rows: b"\n \n" + jsonl(rows).replace(b"\n", b"\n\n"),
    "no last newline": lambda rows: jsonl(rows)[:-1],
    "utf-16": lambda rows: jsonl(rows).decode().encode("utf-16"),
    "array": lambda rows: json.dumps(rows).encode(),
    "indented array": lambda rows: json.dumps(rows, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    "indented objects": lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows).encode(),
    "gzip": lambda rows: gzip.compress(jsonl(rows)),
    "zip": lambda rows: zipped({
        "user.json": '{"email": "a"}', "empty.json": "[]", "chat.html": "<p>", "__MACOSX/x.json": "\0",
        "export/conversations.json": json.dumps(rows),
    }),
    "zip in a zip": lambda rows: zipped({"inner.zip": zipped({"log.jsonl": jsonl(rows)})}),
}  # fmt: skip


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_as_users_save_it_gives_the_same_turns(saved):
    for rows in SAMPLES.values():
        assert events(SAVED[saved](rows)) == events(jsonl(rows))


def test_shards_are_read_in_order_from_a_folder_or_a_zip(tmp_path):
    shards = {f"conversations-{n}.json": json.dumps([chatgpt(id=f"c{n}")]) for n in (10, 2, 1)}
    for name, text in shards.items():
        (tmp_path / name).write_text(text)
    assert [event.conversation for event in events(tmp_path)][::2] == ["c1", "c2", "c10"]
    assert events(zipped(shards)) == events(tmp_path)


def test_a_zip_can_come_through_a_pipe():
    out, into = os.pipe()
    os.write(into, zipped({"a.jsonl": '{"output": "a"}'}))
    os.close(into)
    with os.fdopen(out, "rb") as pipe:
        assert outputs(pipe) == ["a"]


def test_a_line_is_yielded_before_the_next_is_written():
    out, into = os.pipe()
    os.write(into, b'{"output": "a"}\n')
    with os.fdopen(out, "rb") as pipe:
        assert next(read(pipe)).output == "a"
    os.close(into)


@pytest.mark.parametrize("line", [0, 1, 2])
@pytest.mark.parametrize("bad", [b'{"output": "cut he', b'{"output":', b"Title", b'{"output": "\xff"}', b"7"])
def test_a_bad_line_is_a_fault_and_costs_no_other(line, bad):
    lines, skipped = [b'{"output": "a"}', b' {"output": "b"}'], []
    lines.insert(line, bad)
    assert outputs(b"\n".join(lines), skipped) == ["a", "b"]
    assert [(each.place, each.fault) for each in skipped] == [(f"<stream>, line {line + 1}", True)]
    with pytest.raises(InputError, match=f"line {line + 1}"):
        outputs(b"\n".join(lines))


def test_a_cut_array_gives_its_whole_items_and_a_fault():
    skipped = []
    assert outputs(b'[{"output": "a"}, {"output": "\xff"}, {"output": "b"}, {"outp', skipped) == ["a", "b"]
    assert [each.reason for each in skipped] == [
        "not UTF-8 text",
        "the file is cut off before the array ends",
    ]


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_half_an_emoji_does_not_cost_the_row(form):
    row = r'{"output": "a\ud83d \ude00 \ud83d\ude00 \\ud83d\ude00"}'
    assert outputs(form.format(row).encode()) == ["a\ufffd \ufffd 😀 \\ud83d\ufffd"]
    assert outputs(form.format(r'{"output": "\\ud83d\ude00"}').encode()) == ["\\ud83d\ufffd"]


@pytest.mark.parametrize("save", [jsonl, SAVED["array"]])
def test_a_row_may_be_long_but_not_past_the_limit(save):
    data, skipped = save([{"output": "x" * 3_000_000}, {"output": "b"}][::-1]), []
    assert [len(output) for output in outputs(data)] == [1, 3_000_000]
    assert outputs(data, skipped, max_row_chars=1000) == ["b"]
    assert "ingest.max_row_chars" in skipped[0].reason


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.jsonl": data})])
def test_an_archive_past_the_limit_is_refused(pack):
    with pytest.raises(InputError, match="max_unpacked_bytes"):
        events(pack(b"\n" * 1_000_000), [], max_unpacked_bytes=10_000)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"id,reply\n1,secret\n", "line 1: not valid JSON"),
        (b'{"answer": "secret"}', "an event needs `output`"),
        (b"[" * 100_000, "nested too deeply"),
        (zipped({"a.jsonl": "secret" * 100})[:-30], "damaged"),
        (gzip.compress(b"secret" * 100)[:-12], "damaged"),
        (zipped({"user.json": "{}"}), "no .json, .jsonl or .csv file of a known format"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_gets_a_message_that_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause) as raised:
        events(data, [])
    assert "secret" not in str(raised.value)


def test_a_missing_file_and_an_unknown_format_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.jsonl: no such file"):
        events(tmp_path / "gone.jsonl")
    with pytest.raises(InputError, match="use one of agent-log, chatgpt"):
        list(read(tmp_path, "csv"))


def test_a_broken_shard_is_a_fault_and_the_rest_are_read():
    skipped = []
    assert outputs(zipped({"1.json": '[{"mapp', "2.json": '[{"output": "a"}]'}), skipped) == ["a"]
    assert [(each.place, each.fault) for each in skipped] == [("<stream>/1.json", True)]


def test_progress_ends_at_the_size_of_the_file(tmp_path):
    size, seen = (tmp_path / "a.jsonl").write_bytes(jsonl([{"output": "x" * 1000}] * 1000)), []
    list(read(tmp_path, on_progress=lambda *both: seen.append(both)))
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == (size, size)


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(VALUES, max_size=4), st.integers(1, 40), st.booleans(), st.sampled_from([None, 1]))
def test_where_the_buffer_ends_never_changes_an_array(values, chunk, ascii, indent):
    data = json.dumps([{"output": value} for value in values], ensure_ascii=ascii, indent=indent).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(row_reader, "_CHUNK", chunk)
        assert outputs(data) == values


@settings(max_examples=300)
@given(st.sampled_from(list(SAVED)), st.floats(0, 1), st.binary(max_size=4), st.integers(0, 30))
def test_no_damage_crashes_the_reader(saved, share, junk, lost):
    data = SAVED[saved](SAMPLES["openai lines"])
    at = int(share * len(data))
    try:
        found = events(data[:at] + junk + data[at + lost :], [])
    except InputError:
        return
    assert all(event.to_bytes() for event in found)
