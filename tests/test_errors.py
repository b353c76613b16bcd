import errno
import sqlite3

import pytest

from sidecar import cli
from sidecar.kafka.cluster import describe
from sidecar.review.view import Changelog, View


def fill_the_disk():
    view = View()
    view.db.execute("PRAGMA max_page_count = 40")
    Changelog(view).put("content", "large", bytes(2**20))


def test_a_role_names_a_full_tmpdir():
    with pytest.raises(sqlite3.OperationalError) as raised:
        fill_the_disk()
    assert "TMPDIR" in describe(raised.value)
    assert "TMPDIR" in describe(OSError(errno.ENOSPC, "No space left on device"))
    assert describe(sqlite3.OperationalError("no such table")) == "OperationalError"


def test_a_command_names_a_full_tmpdir(monkeypatch, capsys):
    monkeypatch.setattr(cli, "app", fill_the_disk)
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    assert capsys.readouterr().err.startswith("error: The folder for temporary files is full")
