import io
import json
import subprocess
import sys
from typing import NamedTuple

import pytest

from sidecar.cli import main
from sidecar.testing import Reply, ScriptedServer
from tests.support.keys import openai_key
from tests.support.opinions import approves, cites, objects


class Done(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def stages(self):
        return {entry["stage"]: entry["outcome"] for entry in json.loads(self.out)["stages"]}


@pytest.fixture
def check(monkeypatch, capsys):
    def run(*arguments, stdin=b""):
        monkeypatch.setattr("sys.argv", ["sidecar", "check", *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        return Done(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def server():
    with ScriptedServer(approves) as serving:
        serving.flags = "--judge", "small", "--base-url", serving.url
        yield serving


def test_without_a_judge_the_rules_run_and_it_says_so(check):
    done = check("Paris.", "--json")
    assert (done.code, list(done.stages)) == (0, ["secrets", "pii", "tools", "actions"])
    assert "only rules" in done.err


def test_a_leak_fails_and_is_not_shown(check):
    done = check(stdin=f"Use {openai_key(1)}\n".encode())
    assert (done.code, done.out[:4]) == (1, "FAIL")
    assert openai_key(1) not in done.out + done.err


def test_with_a_judge_standard_runs_and_the_table_adds_up(check, server):
    done = check("Paris.", "--task", "Capital?", *server.flags, "--set", "judge.price={input: 1, output: 1}")
    rows = {
        line.split()[0]: line.replace(",", "").split()[1:] for line in done.out.splitlines() if line.strip()
    }
    usage = server.usage
    cost = f"{(usage.input_tokens + usage.output_tokens) / 1e6:.6f}"
    assert (done.code, done.err) == (0, "")
    assert [rows[stage][2] for stage in ("confidence", "verification", "adversarial")] == ["1", "2", "2"]
    assert rows["Total"] == ["5", str(usage.input_tokens), str(usage.output_tokens), cost]


@pytest.mark.parametrize(("script", "code"), [(objects, 1), ("Hm.", 3), (Reply(status=401), 3)])
def test_the_exit_code_tells_a_failure_from_no_decision(check, server, script, code):
    server.script(script)
    assert check("Paris.", "--stage", "confidence", *server.flags).code == code


def test_the_default_model_is_named_and_used_only_when_a_stage_needs_one(check, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert check("Paris.", "--stage", "secrets,pii").err == ""
    done = check("Paris.", "--stage", "confidence")
    assert done.code == 0
    assert f"Judge: openai/{server.requests[0]['model']}" in done.err


def test_the_key_comes_from_the_variable_named(check, server, monkeypatch):
    monkeypatch.setenv("MINE", "my-key\n")
    check("Paris.", "--stage", "confidence", *server.flags, "--api-key-env", "MINE")
    assert server.headers[0]["authorization"] == "Bearer my-key"


def test_a_stage_of_several_judges_gets_all_that_are_named(check, server):
    assert check("Paris.", "--stage", "panel", *server.flags, "--judge", "large").code == 0
    assert sorted(body["model"] for body in server.requests) == ["large", "small"]


def test_evidence_comes_from_arguments_and_from_files_as_windows_saves_them(check, server, tmp_path):
    (path := tmp_path / "notes.txt").write_bytes("\ufeffZürich is on a lake.\r\n".encode())
    server.script(cites)
    evidence = "--source", "Paris is on the Seine.", "--source-file", path
    done = check(
        "Paris is on the Seine. Zürich is on a lake.", "--stage", "grounded", *evidence, *server.flags
    )
    assert done.code == 0


@pytest.mark.parametrize(
    ("answer", "stage", "setting", "code"),
    [
        ("Paris.", "confidence", "confidence.threshold=0.95", 1),
        ("Paris.", "standard", "confidence.relevance-threshold=0.95", 1),
        ("Paris.", "standard", "standard.threshold=0.95", 1),
        ("a=b #1", "predicate", "predicate.matches=^a=b #\\d$", 0),
        ('{"a": 1}', "schema", "schema.schema={type: object, required: [b]}", 1),
        ("ann@acme-corp.com", "pii", "pii.kinds=card,iban", 0),
    ],
)
def test_set_reaches_a_stages_options(check, server, answer, stage, setting, code):
    assert check(answer, "--stage", stage, "--set", setting, *server.flags).code == code


def test_a_configs_chains_and_judges_are_used_and_can_be_overridden(check, server, tmp_path):
    stages = [{"schema": {"schema": {"type": "string"}}}, {"all": [{"confidence": {"name": "look"}}, "pii"]}]
    config = {
        "judges": {"a": server.settings(model="first"), "b": server.settings(model="second")},
        "chains": {"support": {"match": {"agent": "support-*"}, "stages": stages}},
    }
    (path := tmp_path / "sidecar.yaml").write_text(json.dumps(config))
    common = "Paris.", "--config", path, "--json"
    assert check(*common).code == 3
    done = check(*common, "--agent", "support-1", "--judge", "b", "--set", "look.threshold=1")
    assert done.stages == {"schema": "pass", "look": "fail", "pii": "pass"}
    assert [body["model"] for body in server.requests] == ["second"]


def test_a_repaired_answer_is_shown(check):
    done = check("Write to ann@acme-corp.com", "--on-fail", "repair")
    assert (done.code, done.out.splitlines()[-1]) == (1, "Write to [EMAIL]")


def test_a_judges_words_cannot_act_on_the_terminal(check, server):
    server.script({"reason": "\x1b[2J[/bold]\u202e\x9b", "confidence": 0, "relevance": 1})
    for form in ((), ("--json",)):
        out = check("Paris.", "--stage", "confidence", *server.flags, *form).out
        assert "[/bold]" in out
        assert not set(out) & set("\x1b\u202e\x9b")


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ("", b" \n", "Standard input is empty"),
        ("-", "Paris".encode("utf-16-le"), "NUL bytes"),
        ("-", b"caf\xe9", "not UTF-8"),
        ("-", None, "at most 8 MB"),
        ("x --source-file missing.txt", b"", "missing.txt: No such file"),
        ("x --stage secret", b"", "did you mean 'secrets'"),
        ("x --stage confidence", b"", "--judge MODEL"),
        ("x --stage schema", b"", "--set schema."),
        ("x --judge gpt-5.4-mini", b"", "OPENAI_API_KEY"),
        ("x --base-url http://127.0.0.1:1", b"", "--judge"),
        ("x --judge m --base-url 127.0.0.1:1", b"", "must be a URL"),
        ("x --set threshold=1", b"", "STAGE.OPTION=VALUE"),
        ("x --set confidence.threshold=1", b"", "nothing of that name"),
        ("x --set pii.strikt=true", b"", "strikt"),
        ("x --on-fail mend", b"", "'mend' is no step"),
    ],
)
def test_bad_usage_is_one_message(check, arguments, stdin, message):
    done = check(*arguments.split(), stdin=b"a" * (8 * 2**20 + 1) if stdin is None else stdin)
    assert (done.code, done.out) == (2, "")
    assert message in done.err.splitlines()[-1]


def test_rules_alone_load_no_heavy_library(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "scripted")
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "sidecar",
        "check",
        "Paris.",
        "--stage",
        "secrets,pii",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "hyperscan" in loaded
    assert not loaded & {"litellm", "numpy", "aiokafka", "fastapi", "onnxruntime", "torch", "river"}


@pytest.mark.parametrize("pattern", ["[a-z]", "[xyz]", "[7]", '["q", "x"]'])
def test_a_pattern_in_brackets_is_not_taken_for_a_list(check, pattern):
    assert check("x7", "--stage", "predicate", "--set", f"predicate.forbids={pattern}").code == 1
