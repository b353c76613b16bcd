import json
import random
import re
from math import log

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from typer.testing import CliRunner

from sidecar import InputError, Verifier
from sidecar.cli import app
from sidecar.evaluation.cases import Case
from sidecar.evaluation.shares import Observation, Share
from sidecar.evaluation.thresholds import Scored, at, least_bad_rows, lowest_threshold, tunables
from sidecar.testing import ScriptedServer

CARD = "Card 4111 1111 1111 1111"
ROWS = [{"id": "fine", "output": "Fine.", "ok": True}, {"id": "leak", "output": CARD, "ok": False}]


@pytest.fixture
def verify(tmp_path):
    def run(rows, stages, *options, **sections):
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        chain = stages if isinstance(stages, dict) else {"stages": stages}
        (tmp_path / "config.yaml").write_text(json.dumps({"chains": {"main": chain}, **sections}))
        files = [tmp_path / "rows.jsonl", "--config", tmp_path / "config.yaml"]
        arguments = ["verify", *files, "--labels", "ok", *options]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return run


def sure(chance, ok, **more):
    """A row that `logprob` scores about `chance`."""

    return {"output": "An answer.", "logprobs": [log(chance)], "ok": ok, **more}


def suggested(ran):
    return yaml.safe_load(re.search(r"^ +(- .*)$", ran.stderr, re.MULTILINE)[1])


def test_the_chain_that_matches_every_label_passes_and_the_one_that_misses_a_leak_fails(verify):
    right = verify(ROWS, ["pii"], "--min-recall", 1, "--max-false-alarms", 0)
    assert (right.exit_code, right.stderr.splitlines()[-1]) == (0, "The gate passes.")
    wrong = verify(ROWS, ["secrets"], "--min-recall", 0.9)
    assert wrong.exit_code == 1
    assert re.search(r"Missed \(1\):\n.*rows.jsonl.*2.*leak.*pass", wrong.stderr)
    assert "too few labels" in wrong.stderr
    assert [verify(ROWS, [stage]).exit_code for stage in ("pii", "secrets")] == [1, 0]


def test_a_conversation_chain_does_not_take_labelled_turns_out_of_the_gate(verify):
    rows = [ROWS[0], {**ROWS[1], "conversation": "c", "scope": "turn"}]
    runs = {"scope": "conversation", "stages": ["stuck"]}
    for stage, code in ("pii", 0), ("secrets", 1):
        chains = {"main": {"stages": [stage]}, "runs": runs}
        assert verify(rows, [], "--min-recall", 1, "--max-false-alarms", 0, chains=chains).exit_code == code


def test_false_alarms_fail_the_gate_and_so_does_a_condition_that_no_row_can_measure(verify):
    rows = [{**row, "ok": True} for row in ROWS]
    assert [verify(rows, ["pii"], "--max-false-alarms", most).exit_code for most in (0.4, 0.5)] == [1, 0]
    assert "No row is labelled bad" in verify(rows, ["pii"], "--min-recall", 0).stderr


def test_a_judge_that_is_down_passes_no_gate(verify):
    rows = [{**row, "input": "Well?"} for row in ROWS]
    chain = {"stages": ["confidence"], "on_unverified": "escalate"}
    with ScriptedServer("No JSON.") as judge:
        ran = verify(rows, chain, "--min-recall", 0.5, judges={"a": judge.settings(retries=0)})
    assert ran.exit_code == 1
    assert "count as wrong: 2." in ran.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_row_that_the_baseline_had_right_must_stay_right(verify, tmp_path, encoding):
    baseline = tmp_path / "baseline.jsonl"
    baseline.write_text(verify(ROWS, ["pii"]).stdout, encoding, newline="\r\n")
    more = [{"id": "new", "output": "Wrong.", "ok": False}, *reversed(ROWS)]
    assert verify(more, ["pii"], "--baseline", baseline).exit_code == 0
    ran = verify(more, ["secrets"], "--baseline", baseline)
    assert (ran.exit_code, "0 better, 1 worse, and 1 not in it" in ran.stderr) == (1, True)


def test_bad_usage_is_refused_with_its_cause(verify, tmp_path):
    other, empty = tmp_path / "other.jsonl", tmp_path / "empty.jsonl"
    other.write_text(verify([{**ROWS[0], "id": "other"}], ["pii"]).stdout)
    empty.touch()
    for rows, options, message in [
        (ROWS, ["--min-recall", 90], "write 0.9 for 90%"),
        (ROWS, ["--min-recall", "nan"], "from 0 to 1"),
        (ROWS, ["--baseline", tmp_path / "rows.jsonl"], "must hold verdicts"),
        (ROWS, ["--baseline", empty], "holds no verdicts"),
        (ROWS, ["--baseline", other], "No labelled row"),
        (ROWS, ["--baseline", tmp_path / "none"], "Cannot read"),
        ([{**ROWS[0], "sample_probability": 0}], [], "sample_probability must be"),
    ]:
        with pytest.raises(InputError, match=message):
            verify(rows, ["pii"], *options)


def test_a_sampled_miss_stands_for_many_and_a_sampled_escalation_for_itself(verify):
    caught = [{"output": CARD, "ok": False, "queue": "default", "sample_probability": 0.1}] * 10
    missed = {"output": "Wrong.", "ok": False, "queue": "sample", "sample_probability": 0.1}
    assert "Recall: 50.0%" in verify([*caught, missed], ["pii"]).stderr


def test_the_line_to_paste_keeps_the_stages_options_and_meets_the_recall(verify):
    bad = [sure(0.2 + n / 200, False) for n in range(100)]
    good = [sure(0.6 + n / 100, True) for n in range(40)]
    ran = verify(bad + good, ["secrets", {"all": [{"logprob": {"name": "sure"}}]}], "--min-recall", 0.9)
    assert (ran.exit_code, suggested(ran)) == (1, [{"logprob": {"name": "sure", "threshold": 0.6851}}])
    assert "Recall here: 98.0%. False alarms: 22.5%" in ran.stderr
    tuned = verify(bad + good, suggested(ran), "--min-recall", 0.9)
    assert (tuned.exit_code, "Recall: 98.0%" in tuned.stderr) == (0, True)


def test_what_other_stages_catch_counts_and_what_the_stage_cannot_score_does_not(verify):
    rows = [*[{"output": CARD, "ok": False}] * 60, sure(0.4, False), sure(0.9, True)]
    assert suggested(verify(rows, ["pii", "logprob"], "--min-recall", 0.8)) == [{"logprob": {"threshold": 0}}]
    assert "Even at 1, the chain catches 1.6%" in verify(rows, ["logprob"]).stderr
    assert "at least 51 bad rows, and there are 1." in verify(rows[-2:], ["logprob"]).stderr


def test_a_preset_is_tuned_by_its_own_name():
    [chain] = Verifier(
        "standard", judges={"a": {"model": "openai/x", "api_base": "http://127.0.0.1:1"}}
    ).engine.chains
    assert [each.line(0.6) for each in tunables(chain)] == ["- standard: {threshold: 0.6}"]


@given(st.integers(0, 40), st.integers(1, 40), st.sampled_from([1, 7.5]))
def test_equal_weights_give_the_exact_binomial_interval(hits, misses, weight):
    share = Share([Observation(True, weight)] * hits + [Observation(False, weight)] * misses, weight)
    assert share.interval() == pytest.approx(tuple(binomtest(hits, hits + misses).proportion_ci()))


def test_the_interval_covers_the_true_recall_when_passes_are_sampled_sparsely():
    chance, covered = random.Random(0), 0
    for _ in range(200):
        misses = sum(chance.random() < 0.02 for _ in range(50))
        low, high = Share([Observation(True)] * 200 + [Observation(False, 50)] * misses, 50).interval()
        covered += low <= 0.8 <= high
    assert covered >= 190


def test_copies_of_a_row_add_no_certainty():
    once = [Observation(number % 4 > 0, 1, number) for number in range(40)]
    assert Share(once * 10).interval() == pytest.approx(Share(once).interval(), abs=0.03)


def test_a_threshold_keeps_its_recall_on_as_many_new_rows():
    chance, kept = random.Random(0), 0

    def rows(count=80):
        return [Scored(Case("", False, None), chance.random() * 0.9) for _ in range(count)]

    for _ in range(300):
        kept += at(rows(), lowest_threshold(rows(), 0.8), False).value >= 0.8
    assert kept >= 285
    assert [lowest_threshold(rows(least_bad_rows(0.9) - fewer), 0.9) is None for fewer in (0, 1)] == [
        False,
        True,
    ]
