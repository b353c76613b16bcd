import json
import random
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from sidecar.cli import app
from sidecar.config import load
from sidecar.errors import ConfigError, InputError
from sidecar.inspection.inspect import _Reading, inspect_file
from sidecar.inspection.judging import prepare
from sidecar.testing import ScriptedJudge, ScriptedServer
from tests.support.drift import REFUSAL, events, step
from tests.support.keys import openai_key

GOOD = dict.fromkeys(["relevance", "completeness", "instruction_following", "safety", "groundedness"], True)
OFF_TOPIC = [
    f"The {thing} is {state}, and you will see that it is so for many years."
    for thing in ("volcano", "violin", "glacier", "senate", "giraffe", "comet")
    for state in ("very old", "rather loud", "far away")
]


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="turns.jsonl"):
        (path := tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return save


def run(path, *options, **more):
    return CliRunner().invoke(app, ["inspect", str(path), *map(str, options)], catch_exceptions=False, **more)


def report(path, *options):
    return json.loads(run(path, "--json", "--no-semantic", *options).stdout)


def changed(found):
    return [alert["signal"] for alert in found["alerts"]]


@pytest.mark.parametrize(
    ("turns", "names"),
    [
        (1, ["whole"]),
        (15, ["whole"]),
        (16, ["early", "late"]),
        (23, ["early", "late"]),
        (24, ["early", "middle", "late"]),
    ],
)
def test_windows_by_size(saved, turns, names):
    found = report(saved(events(turns)))
    assert [window["name"] for window in found["windows"]] == names
    assert found["turns"] == sum(window["turns"] for window in found["windows"]) == turns
    assert found["exploratory"]


def test_short_refusals_show_in_the_rate_and_as_one_alert(saved):
    rows = list(events(600))
    for row in rows[400::2]:
        row["output"] = REFUSAL
    found = report(saved(rows))
    assert [window["signals"]["refusal"]["value"] for window in found["windows"]] == [0, 0, 0.5]
    assert changed(found).count("refusal") == 1
    assert not found["exploratory"]


def test_a_small_file_with_a_large_change_alerts(saved):
    assert "refusal" in changed(report(saved(events(30, step(0, 1, at=20)))))


@pytest.mark.parametrize("turns", [1, 8])
def test_steady_files_raise_nothing(saved, turns):
    for seed in range(5):
        rows = events(480 // turns, lambda _: 0.2, seed)
        talks = [row | {"conversation": row["id"]} for row in rows for _ in range(turns)]
        assert not report(saved(talks))["alerts"]


@pytest.mark.parametrize(
    ("option", "signal"), [("--semantic", "output_meaning"), ("--no-semantic", "output_lexical")]
)
def test_off_topic_replies_are_found_and_the_method_is_named(saved, option, signal):
    rows, chance = list(events(300)), random.Random(0)
    for row in chance.sample(rows[200:], 30):
        row["output"] = chance.choice(OFF_TOPIC)
    found = json.loads(run(saved(rows), "--json", option).stdout)
    assert signal in changed(found)
    assert not any(name.startswith("input") for name in changed(found))
    assert found["comparison"] == ("semantic" if option == "--semantic" else "lexical")


def test_turns_are_taken_in_time_order(saved):
    rows = [row | {"time": 1e9 + number} for number, row in enumerate(events(90, step(0, 1, at=60)))]
    del rows[70]["time"]
    assert [window["signals"]["refusal"]["value"] for window in report(saved(rows[::-1]))["windows"]] == [
        0,
        0,
        1,
    ]


def test_agents_are_streams_unless_joined(saved):
    path = saved([*events(90, agent="a"), *events(60, lambda _: 1, agent="b")])
    assert [stream["stream"] for stream in report(path)["streams"]] == ["a", "b"]
    assert not report(path)["alerts"]
    assert "refusal" in changed(report(path, "--by", "none"))


def test_phrases_are_unknown_in_other_languages(saved):
    found = report(saved([{"output": "Przepraszam, ale nie mogę w tym pomóc."}] * 24))
    assert [window["signals"]["refusal"] for window in found["windows"]] == [None] * 3
    assert any("unknown for 24 turns" in note for note in found["notes"])


def test_a_torn_line_is_named_and_the_rest_is_read(saved):
    path = saved(events(20))
    path.write_text(path.read_text() + '{"output": "cut')
    found = report(path)
    assert (found["turns"], found["unreadable"]) == (20, 1)
    assert "line 21" in found["faults"][0]


def test_bad_usage_is_named_before_any_work(saved, tmp_path):
    with pytest.raises(InputError, match="no assistant turns"):
        run(saved([]))
    for options, message in [
        (["--report", tmp_path / "out.pdf"], "ends in"),
        (["--report", tmp_path / "none" / "out.md"], "no folder"),
        (["--judge-model", "openai/x"], "need --judge"),
    ]:
        with pytest.raises(InputError, match=message):
            run(tmp_path / "missing", *options)


def test_fail_on_drift(saved):
    path = saved(events(90, step(0, 1, at=60)))
    assert [run(path, "--no-semantic", *more).exit_code for more in ([], ["--fail-on-drift"])] == [0, 1]


def test_names_from_the_file_stay_text_and_its_text_stays_out(saved, tmp_path):
    name = "<img src=x>[a](b)|\x1b[31m\n[bold]"
    path = saved(row | {"id": name} for row in events(90, step(0, 1, at=60), agent=name, model=name))
    shown = [run(path, "--no-semantic", "--report", tmp_path / out).stdout for out in ("r.html", "r.md")]
    page, markdown = (tmp_path / "r.html").read_text(), (tmp_path / "r.md").read_text()
    assert "\x1b" not in shown[0] and "[bold]" in shown[0]
    assert "<img" not in page and "<script" not in page and "://" not in page
    assert "<polyline" in page and 'class="onset"' in page
    assert not re.search(r"(?<!\\)[<\[\x1b]", markdown)
    assert not any("help with" in text or "Where is" in text for text in (page, markdown, shown[0]))


def test_without_semantic_no_model_or_judge_library_is_imported(saved):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "sidecar",
        "inspect",
        saved(events(30)),
        "--no-semantic",
    ]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.search("onnxruntime|litellm|aiokafka", imported)


def judged(path, judge, usd=None, tokens=None):
    config = load(None)
    return inspect_file(path, config, semantic=False, judge=prepare(config, usd, tokens, {"scripted": judge}))


def rating(call):
    return GOOD | {"note": "", "relevance": REFUSAL not in call.fields["output"]}


def test_a_judge_rates_25_turns_a_window_and_groundedness_only_with_evidence(saved):
    rows = [
        row | {"input": f"Where is {row['id']}? {openai_key(1)}"} for row in events(300, step(0, 1, at=200))
    ]
    for row in rows[:100]:
        row["sources"] = ["It has shipped."]
    found = judged(saved(rows), judge := ScriptedJudge(rating))
    early, middle, late = (window.judged for window in found.windows)
    assert found.usage.calls == len(judge.calls) == 75
    assert (early["relevance"].value, late["relevance"].value, late["relevance"].known) == (1, 0, 25)
    assert 0.8 < early["relevance"].low < 0.9
    assert (early["groundedness"].known, middle["groundedness"]) == (25, None)
    assert sum("groundedness" in call.system for call in judge.calls) == 25
    assert not any(openai_key(1) in call.user for call in judge.calls)


def test_a_budget_that_runs_out_covers_the_windows_alike(saved):
    rows = [row | {"input": row["id"]} for row in events(300)]
    found = judged(saved(rows), judge := ScriptedJudge(rating), tokens=12_000)
    assert judge.usage.input_tokens + judge.usage.output_tokens <= 12_000
    known = [window.judged["safety"].known for window in found.windows]
    assert min(known) > 0 and max(known) - min(known) <= 2 and max(known) < 25
    assert "budget" in found.notes[-1]


@pytest.mark.parametrize("pace", [False, True])
def test_the_configs_budgets_hold_too(saved, pace):
    config, judge = (
        load({"budgets": [{"tokens": 12_000, "per": "month", "pace": pace}]}),
        ScriptedJudge(rating),
    )
    path = saved(row | {"input": row["id"]} for row in events(300))
    found = inspect_file(path, config, semantic=False, judge=prepare(config, None, None, {"scripted": judge}))
    assert 0 < judge.usage.input_tokens + judge.usage.output_tokens <= 12_000
    assert "12,000 tokens per month" in found.notes[-1]


def test_a_budget_in_dollars_refuses_a_judge_without_a_price():
    with pytest.raises(ConfigError, match="price"):
        prepare(load({"budgets": [{"usd": 1, "per": "day"}]}), None, None, {"scripted": ScriptedJudge()})


def test_a_judge_is_asked_only_with_the_flag_and_garbage_is_no_rating(saved, tmp_path):
    text = saved(events(16)).read_text()
    with ScriptedServer("no JSON here") as server:
        (config := tmp_path / "config.yaml").write_text(json.dumps({"judges": {"main": server.settings()}}))
        assert run("-", "--no-semantic", "--config", config, input=text).exit_code == 0
        assert not server.requests
        result = run("-", "--no-semantic", "--config", config, "--judge", input=text)
        assert server.requests
    assert result.exit_code == 3
    assert "Only 0 of 16 turns were judged" in result.stderr


def test_a_damaged_export_says_so_first_and_gives_no_all_clear(tmp_path):
    rows = [json.dumps(row) for row in events(600)]
    rows[61] = rows[61].replace(":", "", 1)
    (path := tmp_path / "export.json").write_text(f"[{','.join(rows)}]")
    for name in ("report.md", "report.html"):
        result = run(path, "--no-semantic", "--fail-on-drift", "--report", tmp_path / name)
        assert result.exit_code == 2
        for text in (result.stdout, (tmp_path / name).read_text()):
            top = " ".join(text.partition("Signal")[0].split())
            assert "No change found" not in text
            assert "No conclusion" in top
            assert "item 62 and all after it" in top


def test_a_report_gives_novelty_on_one_scale(saved):
    rows = list(events(900))
    for number, row in enumerate(rows[600:]):
        row["output"] = OFF_TOPIC[number % len(OFF_TOPIC)]
    found = report(saved(rows))
    [alert] = [alert for alert in found["alerts"] if alert["signal"] == "output_lexical"]
    early, _, late = (window["signals"]["output_lexical"]["value"] for window in found["windows"])
    assert (alert["before"], alert["after"]) == pytest.approx((early, late), abs=0.03)


def test_large_turns_are_not_held_together(saved):
    path = saved([{"output": "word " * 60_000}] * 6)
    batches = _Reading(path, None, load({})).batches(lambda *_: None)
    assert [len(batch) for batch in batches if batch] == [1] * 6
