import json
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sidecar import AgentOutput, ConfigError, Verdict, Verifier
from sidecar.sinks import FileSink, LoggerSink
from tests.support.keys import openai_key

SAMPLE = Path(__file__).parent / "fixtures" / "formats" / "v1" / "file-sink.jsonl"


def test_many_threads_append_whole_lines_to_a_private_file(tmp_path):
    path = tmp_path / "verdicts.jsonl"
    verifier = Verifier("secrets", sinks=[FileSink(path, events=True)])
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda n: verifier.verify(output=f"{n}\n" * 5000), range(40)))
    written = [Verdict.model_validate_json(line) for line in path.read_bytes().splitlines()]
    assert sorted(written, key=lambda v: v.id) == sorted(verdicts, key=lambda v: v.id)
    assert path.stat().st_mode & 0o077 == 0


def test_events_are_written_only_when_asked_for_and_never_with_a_secret(tmp_path):
    plain, full, key = tmp_path / "plain", tmp_path / "full", openai_key(1)
    Verifier("secrets", sinks=[FileSink(plain), FileSink(full, events=True)]).verify(output=f"Use {key}")
    assert "Use " not in plain.read_text()
    assert json.loads(full.read_text())["event"]["output"] == f"Use {'*' * len(key)}"


def test_a_file_of_the_first_format_still_opens():
    line = json.loads(SAMPLE.read_text())
    assert (Verdict(**line).outcome, AgentOutput(**line["event"]).output) == ("pass", "Paris.")


def test_a_file_that_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(ConfigError, match="No such file"):
        FileSink(tmp_path / "missing" / "verdicts.jsonl")


def test_the_logger_gets_outcomes_and_no_text():
    records, logger = [], logging.Logger("test")
    logger.addFilter(records.append)
    verifier = Verifier({"predicate": {"forbids": "Lyon"}}, sinks=[LoggerSink(logger)])
    verifier.verify(output="Paris", agent="line\nbreak")
    verifier.verify(output="Lyon")
    assert [(r.levelname, r.verdict["outcome"]) for r in records] == [("INFO", "pass"), ("WARNING", "fail")]
    assert not any(text in record.getMessage() for record in records for text in ("Paris", "Lyon", "\n"))
