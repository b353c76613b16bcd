import gzip
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from sidecar.cli import app
from sidecar.errors import SidecarError
from tests.support import audit
from tests.support.audit import KEY, OTHER_KEY, SECRET
from tests.support.command import sidecar

TRUST = "--public-key", KEY.public
LINES = audit.batched(3, 3, 3)
WHOLE = b"\n".join(LINES) + b"\n"


def run(*arguments, secret=None):
    return CliRunner().invoke(app, ["audit", *map(str, arguments)], env={"AUDIT_KEY": secret})


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "trail.jsonl").write_bytes(WHOLE)
    return path


def test_an_export_verifies_with_the_public_key_alone(path, tmp_path):
    (key := tmp_path / "key.pub").write_text(run("public-key", secret=SECRET).stdout)
    (last := tmp_path / "last.json").write_text(run("checkpoint", path, secret=SECRET).stdout)
    exported = run("export", path, secret=SECRET).stdout
    assert exported.encode() == WHOLE
    done = sidecar("audit", "verify", "-", "--public-key", key, "--checkpoint", last, stdin=exported)
    assert (done.returncode, done.stdout) == (0, f"Intact: records 1 to 9, signed by {KEY.public}.\n")
    path.write_bytes(b"\n".join(LINES[:6]))
    assert run("verify", path, *TRUST).exit_code == 0
    for command in ("verify", "checkpoint", "export"):
        result = run(command, path, *TRUST, "--checkpoint", last)
        assert result.exit_code == 1 and "Record 7: missing" in result.output


def test_no_key_and_the_wrong_key_never_pass(path):
    assert "--public-key" in str(run("verify", path).exception)
    assert run("verify", path, "--public-key", OTHER_KEY.public, secret=SECRET).exit_code == 1
    assert run("verify", path, secret=run("keygen").stdout).exit_code == 1
    mistaken = run("verify", path, "--public-key", SECRET).exception
    assert isinstance(mistaken, SidecarError) and SECRET not in str(mistaken)


def test_a_missing_file_is_a_broken_trail(tmp_path):
    result = run("verify", tmp_path / "gone", *TRUST, "--json")
    assert (result.exit_code, json.loads(result.stdout)["fault"]["record"]) == (1, 1)


def test_a_broken_trail_is_exported_whole_and_overwrites_nothing(path, tmp_path):
    path.write_bytes(b"\n".join(audit.edited(LINES, 2)))
    assert run("export", path, *TRUST, "--out", out := tmp_path / "out").exit_code == 1
    assert out.read_bytes() == path.read_bytes()
    assert "exists" in str(run("export", path, *TRUST, "--out", path).exception)


def test_a_part_verifies_from_its_first_record(path, tmp_path):
    run("export", path, *TRUST, "--from", 5, "--out", out := tmp_path / "out")
    assert out.read_bytes().splitlines() == LINES[4:]
    assert [run("verify", out, *TRUST, *more).exit_code for more in ([], ["--from", 5])] == [1, 0]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + WHOLE,
        WHOLE.replace(b"\n", b"\r\n"),
        WHOLE.replace(b"\n", b"\n\n"),
        WHOLE[:-1],
        WHOLE + WHOLE[:30],
    ],
)
def test_what_editors_and_crashes_do_to_a_file_is_no_fault(path, saved):
    path.write_bytes(saved)
    assert json.loads(run("verify", path, *TRUST, "--json").stdout)["checkpoint"]["seq"] == 9
    assert run("verify", path, *TRUST).exit_code == 0


@pytest.mark.parametrize("saved", [WHOLE.decode().encode("utf-16"), gzip.compress(WHOLE, mtime=0)])
def test_a_file_in_another_form_is_told_from_tampering(path, saved):
    path.write_bytes(saved)
    assert "compressed or in UTF-16" in str(run("verify", path, *TRUST).exception)


def test_an_export_does_not_act_on_a_terminal(path):
    path.write_bytes(b"\x1b[2J\n")
    screen, terminal = os.openpty()
    subprocess.run([sys.executable, "-m", "sidecar", "audit", "export", path, *TRUST], stdout=terminal)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert shown.read(99).strip() == rb"\x1b[2J"
