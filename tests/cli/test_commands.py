import json
import socket
import subprocess
import sys

import psutil
import pytest

from sidecar.cli import COMMANDS
from sidecar.testing import Reply, ScriptedServer
from tests.support.command import sidecar

GOOD, CARD = '{"output": "Fine."}\n', '{"output": "Pay with 4111 1111 1111 1111."}\n'


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_takes_a_config(command):
    from typer.testing import CliRunner

    from sidecar.cli import app

    shown = CliRunner().invoke(app, [command, "--help"])
    assert shown.exit_code == 0
    assert "--config" in shown.output or "Commands:" in shown.output


@pytest.mark.parametrize("arguments", [["--help"], ["verify", "-"], ["check", "Fine.", "--stage", "pii"]])
def test_help_and_rules_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "sidecar", *arguments]
    done = subprocess.run(command, input=GOOD, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"litellm", "onnxruntime", "torch", "numpy", "river", "fastapi", "aiokafka"}


@pytest.mark.parametrize(
    ("rows", "outcomes", "status"),
    [
        (GOOD, ["pass"], 0),
        (CARD + GOOD, ["fail", "pass"], 1),
        (GOOD + '{"agent": 1}\n' + GOOD, ["pass"] * 2, 2),
        ("", [], 2),
    ],
)
def test_verify_prints_a_verdict_a_line_and_exits_by_the_worst(rows, outcomes, status):
    done = sidecar("verify", "-", stdin=rows)
    assert ([verdict["outcome"] for verdict in lines(done)], done.returncode) == (outcomes, status)


def test_verify_keeps_the_input_order_while_judges_answer_out_of_order(tmp_path):
    good = json.dumps({"reason": "Fine.", "confidence": 0.9, "relevance": 0.9})
    with ScriptedServer(Reply(good, delay=0.5), "garbage", good) as server:
        config = {"judges": {"j": server.settings()}, "chains": {"a": {"stages": ["confidence"]}}}
        (file := tmp_path / "config.yaml").write_text(json.dumps(config))
        rows = "".join(json.dumps({"id": n, "input": "Count.", "output": str(n)}) + "\n" for n in range(20))
        done = sidecar("--config", file, "verify", "-", stdin=rows)
    assert [verdict["event_id"] for verdict in lines(done)] == list(map(str, range(20)))
    assert (done.returncode, server.peak > 1) == (3, True)


def test_what_emit_publishes_tail_shows(site):
    config = site.config_file()
    with site.running():
        assert sidecar("emit", "-", "--config", config, "--dry-run", stdin=GOOD).stdout.count("Fine.") == 1
        assert sidecar("emit", "-", "--config", config, stdin=GOOD + CARD).returncode == 0
        shown = sidecar("tail", "--config", config, "--from-beginning", "--outcome", "fail", "-n", 1)
    assert [verdict["event_id"] for verdict in lines(shown)] == ["row-2"]
    assert len(site.records("outputs")) == 2


def test_an_agents_text_cannot_act_on_the_terminal():
    from sidecar import Verifier
    from sidecar.cli.tail import line

    shown = line(Verifier().verify(id="\x1b[2J[red]\u202e\n", output="Fine.")).plain
    assert "\\x1b[2J[red]\\u202e\\n" in shown


@pytest.mark.parametrize("command", [["run"], ["tail"], ["emit", "-"]])
def test_an_unreachable_broker_gives_one_message(command):
    address = f"127.0.0.1:{unused_port()}"
    free = {"SIDECAR_HTTP__PORT": "0", "SIDECAR_CONSOLE__PORT": "0"}
    done = sidecar(*command, stdin=GOOD, env={"SIDECAR_KAFKA__BOOTSTRAP_SERVERS": address, **free})
    [message] = [line for line in done.stderr.splitlines() if not line.startswith("{")]
    assert (done.returncode, message.startswith(f"error: Cannot reach Kafka at {address}")) == (2, True)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("kafka: {grup: a}", "did you mean 'group'"),
        ("judges: {j: {model: openai/gpt-5.4-mini}}", "OPENAI_API_KEY"),
        ("kafka: {tls: {ca_file: missing.pem}}", "missing.pem"),
    ],
)
def test_a_bad_config_or_a_missing_key_gives_one_message(tmp_path, config, words):
    (file := tmp_path / "config.yaml").write_text(config)
    done = sidecar("run", "--config", file)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert words in done.stderr


def test_the_demo_shows_each_kind_of_outcome_and_leaves_no_process(tmp_path):
    marker = {"TMPDIR": str(tmp_path)}
    done = sidecar("demo", env=marker)
    assert done.returncode == 0, done.stderr
    assert "14 records: 7 pass" in done.stdout
    assert all(
        words in done.stdout
        for words in (
            "leaked-key",
            "card-number",
            "false-refund",
            "Conversation: The user asked the same thing 3 times",
            "dead letter",
            "off topic",
            "0 judge calls",
        )
    )
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if str(tmp_path) in " ".join(p.info["cmdline"] or ())
    ]
