"""The steps of docs/improving.md, on a real broker: run, review, export, gate, tune, shadow and switch."""

import json
import re
from contextlib import closing
from math import log

import yaml
from typer.testing import CliRunner

from sidecar.cli import app
from tests.support.review import Console, console
from tests.support.service import wait_for

LAX = {"stages": ["secrets", {"logprob": {"threshold": 0.3}}]}
SAMPLED = {"review_sample": {"share": 1}}


def sidecar(*arguments, exits=0):
    ran = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert ran.exit_code == exits, ran.output
    return ran


def answer(name, chance):
    return {
        "id": name,
        "agent": "support",
        "input": "Well?",
        "output": f"On {name}.",
        "logprobs": [log(chance)],
    }


def test_from_reviewers_decisions_to_a_better_live_chain(site, tmp_path):
    labels, baseline = tmp_path / "labels.jsonl", tmp_path / "baseline.jsonl"
    bad = [answer(f"bad-{n}", 0.205 + n / 100) for n in range(30)]
    good = [answer(f"good-{n}", 0.8 + n / 100) for n in range(5)]

    with console(site, "verify", chains={"main": LAX}, review=SAMPLED) as url, closing(Console(url)) as api:
        site.send(*bad, *good)
        for item in api.pending(35):
            decision = "reject" if item["event_id"].startswith("bad") else "approve"
            assert api.decide(item["id"], decision).is_success
        api.pending(0)
        labels.write_text(sidecar("review", "export", "--url", url).stdout)

    gate = ["verify", labels, "--labels", "label", "--min-recall", 0.8, "--max-false-alarms", 0.05]
    before = sidecar(*gate, "--config", site.config_file(chains={"main": LAX}), exits=1)
    assert "from 10 of 30 bad rows" in before.stderr
    baseline.write_text(before.stdout)
    tuned = {"stages": ["secrets", *yaml.safe_load(re.search(r"^ +(- .*)$", before.stderr, re.MULTILINE)[1])]}
    after = sidecar(*gate, "--config", site.config_file(chains={"main": tuned}), "--baseline", baseline)
    assert "20 better, 0 worse" in after.stderr

    both = {"main": LAX, "trial": {**tuned, "shadow": True}}
    with console(site, "verify", "shadow", chains=both) as url, closing(Console(url)) as api:
        site.send(
            answer("clear", 0.9), answer("plain", 0.1), answer("subtle", 0.4), answer("<b>shy</b>", 0.45)
        )
        site.read("shadow-verdicts", 4)
        wait_for(lambda: site.committed().offset == 39, "the live verdicts")
        assert [item["event_id"] for item in api.pending(1)] == ["plain"]
        sidecar("review", "label", "subtle", "fail", "--url", url)
        wait_for(lambda: api.get("/api/shadows").json()[0]["only_shadow"]["for_shadow"], "the label")
        page = api.get("/shadows").text
        assert ("&lt;b&gt;shy" in page, "<b>shy" in page, 'href="/shadows"' in page) == (True, False, True)
        assert api.get("/api/shadows", params={"tenant": "another"}).json() == []
        report = sidecar("report", "--url", url, "--no-themes").stdout
        assert "4 events compared, 1 flagged by both" in report
        assert "Flagged by shadow alone: 2. Reviewers sided with live on 0, and with shadow on 1." in report
    offline = sidecar("report", "--config", site.config_file(chains=both), "--no-themes", "--json")
    [trial] = json.loads(offline.stdout)["shadows"]
    assert trial["only_shadow"] == {"events": 2, "for_live": 0, "for_shadow": 1}

    with site.running(chains={"main": tuned}):
        site.send(answer("switched", 0.4))
        [verdict] = wait_for(lambda: [v for v in site.read("verdicts") if v["event_id"] == "switched"])
    assert (verdict["action"], verdict["chain_version"]) == ("escalate", trial["version"])
