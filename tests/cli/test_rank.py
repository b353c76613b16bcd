import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sidecar.cli import app
from sidecar.errors import SidecarError
from sidecar.testing import ScriptedServer
from tests.support.opinions import approves, contrasts, objects


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.diff": "quality 4", "b.diff": "quality 9", "log.txt": "3 tests failed"}.items():
        Path(name).write_text(text)
    with ScriptedServer(approves) as server:
        yield server


def rank(server, *arguments, **options):
    return CliRunner().invoke(
        app, ["rank", "--base-url", server.url, "--judge", "one", *arguments], **options
    )


def test_files_are_ranked_with_criteria_context_weights_and_evidence(server):
    ran = rank(
        server,
        *("a.diff", "b.diff", "--task", "Fix it.", "--context", "A hot path.", "--output", "out.json"),
        *("--criterion", "correct=2: Tests pass: all of them.", "--criterion", "small"),
        *("--judge", "two", "--weight", "two=3", "--evidence", "log.txt", "--evidence-for", "a.diff=log.txt"),
    )
    assert ran.exit_code == 0
    assert "'b.diff' is the best of 2 candidates." in ran.stdout
    assert "Candidate Wins Score correct small" in " ".join(ran.stdout.split())
    assert "b.diff 1 0.47 0.47 0.47 a.diff 0 0.21" in " ".join(ran.stdout.split())
    details = json.loads(Path("out.json").read_text())["stages"][0]["details"]
    assert {name: model["weight"] for name, model in details["models"].items()} == {"one": 1, "two": 3}
    assert next(call.fields for call in server.calls if call.fields["second"] == "quality 9") == {
        "criteria": "[1] correct: Tests pass: all of them.\n[2] small",
        "background": "A hot path.",
        "sources": "[1] 3 tests failed",
        "task": "Fix it.",
        "first": "quality 4\n\nEvidence for this candidate:\n3 tests failed",
        "second": "quality 9",
    }


def test_candidates_come_from_text_and_standard_input(server):
    ran = rank(server, "-", "--candidate", "quality 12", "--repeats", "3", "--json", input="quality 3")
    verdict = json.loads(ran.stdout)
    assert (verdict["stages"][0]["details"]["winner"], verdict["usage"]["calls"]) == ("1", 4)


@pytest.mark.parametrize(
    ("script", "files", "status"),
    [
        (lambda call: contrasts(call, "T", "A"), ["a.diff", "b.diff"], 3),
        ("Garbage.", ["a.diff", "b.diff"], 3),
        (objects, ["a.diff"], 1),
        (approves, ["a.diff"], 0),
    ],
)
def test_the_exit_status_tells_a_winner_from_a_failure_and_from_doubt(server, script, files, status):
    server.script(script)
    assert rank(server, *files).exit_code == status


def test_a_name_is_not_markup_or_a_control_code(server):
    ran = rank(server, "a.diff", "b.diff", "--criterion", "[/b]\x1b[2J")
    assert (ran.exit_code, "\x1b" in ran.stdout, "[/b]" in ran.stdout) == (0, False, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give the candidates"),
        (["a.diff", "a.diff"], "named twice"),
        (["a.diff", "missing"], "missing: No such file"),
        (["a.diff", "--weight", "oen=2"], "one of: one"),
        (["a.diff", "--weight", "one=heavy"], "--weight one=heavy"),
        (["a.diff", "--weight", "one=0"], "--weight one=0"),
        (["a.diff", "--criterion", "size=big"], "weight"),
        (["a.diff", "--evidence-for", "c.diff=log.txt"], "The candidates are: a.diff"),
        (["a.diff", "--output", "nowhere/out.json"], "cannot be written"),
        (["a.diff", "--output", "./a.diff"], "overwrite an input"),
        (["a.diff", "--evidence-for", "a.diff=log.txt", "--output", "log.txt"], "overwrite an input"),
        (["a.diff", "--set", "rnak.repeats=2"], "nothing of that name"),
    ],
)
def test_a_mistake_is_named_before_any_call(server, arguments, message):
    error = rank(server, *arguments).exception
    assert isinstance(error, SidecarError)
    assert message in str(error)
    assert server.calls == []
