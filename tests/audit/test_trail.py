import json
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from sidecar import AgentOutput, Verifier
from sidecar.audit.hash_chain import AuditError
from sidecar.audit.stores import FileStore, Store
from sidecar.audit.trail import AuditTrail
from sidecar.errors import InputError
from sidecar.events import Review
from tests.support import audit, keys
from tests.support.audit import OTHER_SECRET, SECRET


class Table(Store):
    def __init__(self):
        self.db, self.refuses = sqlite3.connect(":memory:", isolation_level=None), False
        self.db.execute("create table trail (line blob)")

    @contextmanager
    def lock(self):
        with self.db:
            self.db.execute("begin immediate")
            yield
            if self.refuses:
                raise OSError("the commit failed")

    def last(self):
        return self.db.execute("select line, max(rowid) from trail").fetchone()[0]

    def append(self, line):
        self.db.execute("insert into trail values (?)", [line])

    def lines(self):
        return (line for (line,) in self.db.execute("select line from trail order by rowid"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "trail.jsonl"


def records(trail):
    return [json.loads(line) for line in trail.store.lines()]


@pytest.mark.parametrize(
    "store", [lambda path: None, str, lambda path: FileStore(path, sync=True), lambda _: Table()]
)
def test_a_sink_keeps_hashes_and_no_text(store, path):
    trail = AuditTrail(store(path), key=SECRET)
    event = AgentOutput(
        id="e1", input="Zebra?", output={"zebra": "ann.lee@gmail.com"}, metadata={"a": "zebra"}
    )
    verdict = Verifier("pii", sinks=[trail], config={"verdicts": {"metadata": ["a"]}}).verify(event)
    note = "A zebra."
    trail.review(
        Review(verdict_id=verdict.id, decision="reject", reviewer="kim", note=note, corrected_output=note)
    )
    trail.record("data.read", {"table": "orders", "with": keys.openai_key(1)}, content=note)
    first, second, third = (record["data"] for record in records(trail))
    assert (first["id"], first["outcome"], first["stages"][0][:2]) == (verdict.id, "fail", ["pii", "fail"])
    assert first["content_hash"] == trail.content_hash(event)
    assert first["verdict_hash"] == trail.text_hash(verdict.to_bytes())
    assert second["note_hash"] == third["text_hash"] == trail.text_hash(note)
    assert trail.text_hash(note) != AuditTrail(key=OTHER_SECRET).text_hash(note)
    stored = b"".join(trail.store.lines()).decode()
    assert "zebra" not in stored.lower() and "gmail" not in stored and keys.openai_key(1) not in stored
    assert trail.verify().checkpoint.seq == 3


def test_the_content_hash_is_that_of_the_engine(monkeypatch):
    monkeypatch.setenv("AUDIT_KEY", SECRET)
    event = AgentOutput(output="hello")
    assert Verifier("pii", config={"audit": {}}).verify(event).content_hash == AuditTrail().content_hash(
        event
    )


@pytest.mark.parametrize("shared", [True, False])
def test_threads_lose_no_record(path, shared):
    trail = AuditTrail(path, key=SECRET)

    def write(_):
        mine = trail if shared else AuditTrail(path, key=SECRET)
        return [mine.record("login").seq for _ in range(100)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(seq for seqs in pool.map(write, range(4)) for seq in seqs) == list(range(1, 401))
    assert trail.verify().checkpoint.seq == 400
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_processes_lose_no_record(path):
    audit.write_at_once(audit.Ours(path), each=150)
    assert AuditTrail(path, key=SECRET).verify().checkpoint.seq == 600


@pytest.mark.parametrize("before", [0, 2])
def test_a_write_can_be_torn_at_any_byte(path, before):
    trail = AuditTrail(path, key=SECRET)
    for _ in range(before + 1):
        trail.record("login", {"who": "é"})
    *kept, line = path.read_bytes().splitlines(keepends=True)
    for fragment in [*(line[:cut] for cut in range(1, len(line))), b"\0" * 4096, line[:9] + b"\0" * 99]:
        path.write_bytes(b"".join(kept) + fragment)
        (trail := AuditTrail(path, key=SECRET)).record("logout")
        kinds = [record["kind"] for record in records(trail)]
        assert kinds[before:] == ["login" if fragment == line[:-1] else "torn", "logout"]
        assert trail.verify()


def test_long_records_are_built_on(path):
    for _ in range(3):
        AuditTrail(path, key=SECRET).record("big", {"numbers": "1 " * 16_000})
    assert AuditTrail(path, key=SECRET).verify().checkpoint.seq == 3


@pytest.mark.parametrize(
    "content", [b"my notes", b"my notes\n", b"my notes\n{", b"x" * 200_000, b'{"v":1,"seq":' + b"1" * 200_000]
)
def test_another_kind_of_file_is_refused_and_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(AuditError):
        AuditTrail(path, key=SECRET)
    assert path.read_bytes() == content


def test_a_writer_never_signs_on_top_of_a_forgery(path):
    trail = AuditTrail(path, key=SECRET)
    for number in range(3):
        trail.record("login", {"n": number})
    path.write_bytes(b"\n".join(audit.rehashed(audit.edited(path.read_bytes().splitlines(), 2))) + b"\n")
    with pytest.raises(AuditError, match="signed record"):
        trail.record("login")


def test_what_is_cut_off_beneath_a_writer_stays_missing(path):
    trail = AuditTrail(path, key=SECRET)
    for _ in range(3):
        trail.record("login")
    path.write_bytes(path.read_bytes().splitlines(keepends=True)[0])
    assert trail.verify().fault.record == 2
    trail.record("login")
    assert AuditTrail(path, key=SECRET).verify().fault.record == 2


def test_a_commit_that_fails_leaves_no_gap():
    trail = AuditTrail(table := Table(), key=SECRET)
    trail.record("login")
    table.refuses = True
    with pytest.raises(OSError):
        trail.record("login")
    table.refuses = False
    assert trail.record("login").seq == 2 and trail.verify()


def test_a_new_key_needs_the_old_one_once(path):
    (old := AuditTrail(path, key=SECRET)).record("login")
    with pytest.raises(AuditError, match="another key"):
        AuditTrail(path, key=OTHER_SECRET)
    AuditTrail(path, key=OTHER_SECRET, previous_key=SECRET)
    with pytest.raises(AuditError, match="another key"):
        old.record("login")
    (new := AuditTrail(path, key=OTHER_SECRET)).record("logout")
    assert [record["kind"] for record in records(new)] == ["login", "key", "key", "logout"]
    assert new.verify() and old.verify()


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("key", {}),
        ("verdict", {}),
        ('a"', {}),
        ("a\n", {}),
        ("a", {"x": object()}),
        ("a", {"x": "\ud800"}),
        ("a", {"x": "y " * 20_000}),
    ],
)
def test_an_event_that_cannot_be_stored_is_refused(kind, data):
    with pytest.raises(InputError):
        AuditTrail(key=SECRET).record(kind, data)


def test_data_that_looks_like_the_format_stays_data():
    trail = AuditTrail(key=SECRET)
    trail.record("odd", {"a": 'x\n{"v":1', "prev": "0" * 64, "tag": float("nan"), "hash": 10**30})
    assert trail.verify() and records(trail)[0]["data"]["hash"] == 10**30


def test_a_verdict_with_a_huge_number_is_recorded():
    trail = AuditTrail(key=SECRET)
    verifier = Verifier("secrets", sinks=[trail], config={"verdicts": {"metadata": ["n"]}})
    assert verifier.verify(output="a", metadata={"n": 10**400}).id == records(trail)[0]["data"]["id"]
