import json

from tests.support.command import sidecar
from tests.support.conversations import SMOOTH, STUCK, events


def test_conversations_follow_their_turns_and_labels_score_them(tmp_path):
    rows = [*events(STUCK, "bad", ok=False), *events(SMOOTH, "good", ok=True), {"output": "Alone."}]
    (file := tmp_path / "turns.jsonl").write_text(
        "\n".join(map(json.dumps, rows[::2] + rows[1::2] + rows[:1]))
    )
    (config := tmp_path / "c.yaml").write_text("chains: {runs: {scope: conversation, stages: [stuck]}}")
    done = sidecar("verify", file, "--config", config, "--labels", "ok")
    *turns, bad, good = map(json.loads, done.stdout.splitlines())
    assert [verdict["scope"] for verdict in turns] == ["turn"] * 8
    assert [(each["event_id"], each["outcome"]) for each in (bad, good)] == [
        ("bad", "fail"),
        ("good", "pass"),
    ]
    assert len(bad["coverage"]["turns"]) == 3
    assert done.returncode == 1
    table = [line.split() for line in done.stderr.splitlines()]
    assert ["stuck", "good", "1", "0", "0", "0"] in [line[:6] for line in table]
