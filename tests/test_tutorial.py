"""The programs of docs/tutorial.md, on a real broker, give what the page says that they do."""

import re
from pathlib import Path

import yaml
from typer.testing import CliRunner

from sidecar.cli import app, tail
from sidecar.events import Verdict
from tests.support.service import wait_for

PAGE = (Path(__file__).parents[1] / "docs/tutorial.md").read_text(encoding="utf-8")
AGENT, TRAFFIC = re.findall(r"^```python\n(.*?)^```", PAGE, re.M | re.S)


def sidecar(*arguments):
    ran = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert ran.exit_code == 0, ran.output
    return ran.stdout


def run(program, site):
    exec(program.replace('"localhost:9092"', "config=config"), {"config": site.config()})


def test_from_a_ready_config_to_a_review_and_an_alert(site, tmp_path, monkeypatch):
    sidecar("init", "--config", tmp_path / "sidecar.yaml")
    chains = yaml.safe_load((tmp_path / "sidecar.yaml").read_text())["chains"]
    assert {"chains": chains} == yaml.safe_load(re.search(r"```yaml\n(chains:.*?)```", PAGE, re.S)[1])
    monkeypatch.setenv("SIDECAR_CONFIG", str(site.config_file()))

    with site.running("verify", "review", "monitor", chains=chains):
        run(AGENT, site)
        verdicts = {each["event_id"]: Verdict.model_validate(each) for each in site.read("verdicts", 2)}
        assert [tail.line(verdict).plain in PAGE for verdict in verdicts.values()] == [True, True]

        wait_for(lambda: "A-1207" in sidecar("review", "list", "--json"), "the item")
        sidecar("review", "decide", "A-1207", "reject")
        decided = site.read("verdicts", 3)[-1]
        assert (decided["action"], decided["supersedes"]) == ("reject", verdicts["A-1207"].id)

        run(TRAFFIC, site)
        wait_for(lambda: "refusal" in [alert["signal"] for alert in site.read("drift")], "an alert")
