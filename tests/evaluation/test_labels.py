import json
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from sidecar import InputError, Verifier
from sidecar.cli.labels import show_scoreboard
from sidecar.evaluation.labels import Scoreboard, auroc, is_good
from sidecar.testing import Reply, ScriptedJudge

scores = st.lists(st.sampled_from([0, 0.25, 0.5, 0.9, 1]), min_size=1)


@given(scores, scores)
def test_auroc_is_the_share_of_pairs_in_the_right_order(good, bad):
    pairs = [(a > b) + (a == b) / 2 for a in good for b in bad]
    assert auroc(Counter(good), Counter(bad)) == pytest.approx(sum(pairs) / len(pairs))


def test_labels_are_read_as_people_write_them():
    assert all(is_good(label) is True for label in (True, 1, 1.0, "1", "TRUE", " Pass ", "supported"))
    assert all(is_good(label) is False for label in (False, 0, 0.0, "false", "Fail", "unsupported"))
    assert is_good(None) is is_good(" ") is None


@pytest.mark.parametrize("label", ["maybe", 0.5, 2, 10, [True], ".0"])
def test_an_unknown_label_is_refused_with_those_known(label):
    with pytest.raises(InputError, match=r"is not known\. A good output is one of: true"):
        is_good(label)


def test_each_stage_has_its_confusion_table_auroc_and_cost():
    def confident(call):
        return Reply({"reason": "", "confidence": call.fields["output"], "relevance": 1}, usage=(1000, 0))

    judge = ScriptedJudge(confident, price={"input": 1, "output": 1})
    verifier, board = Verifier("pii", "confidence", judges={"a": judge}), Scoreboard()
    rows = [("good", "0.9"), ("good", "0.4"), ("bad", "0.6"), ("bad", "0.1"), ("bad", "?"), (None, "0.7")]
    for label, output in [*rows, ("bad", "Card 4111 1111 1111 1111")]:
        board.add(label, verifier.verify(output=output))
    console = Console(record=True, width=100)
    show_scoreboard(board, console)
    lines = [" ".join(line.split()) for line in console.export_text().splitlines()]
    assert lines[3:9] == [
        "pii good 2 0 0 0 0.625 0 0.0000",
        "bad 3 0 1 0",
        "confidence good 1 0 1 0 0.750 5 0.0050",
        "bad 1 0 1 2",
        "Overall good 1 0 1 0 0.833 5 0.0050",
        "bad 1 0 2 1",
    ]
    assert lines[-1] == "Left out for want of a label: 1."


def test_the_command_prints_verdicts_and_then_the_table(tmp_path):
    rows = [{"output": "Fine.", "ok": True}, {"output": "Card 4111 1111 1111 1111", "ok": False}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = [sys.executable, "-m", "sidecar", "verify", "rows.jsonl", "--labels", "ok"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert [json.loads(line)["outcome"] for line in ran.stdout.splitlines()] == ["pass", "fail"]
    assert "Overall good 1 0 0 0 1.000" in " ".join(ran.stderr.split())
