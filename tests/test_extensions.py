import asyncio

import pytest
from pydantic import BaseModel

from sidecar import ConfigError, Stage, StageResult, Verifier
from sidecar.judge.protocol import Completion, JudgeFault
from sidecar.judge.request import PlannedCall, Request
from sidecar.judge.settings import JudgeSettings
from sidecar.testing import ScriptedJudge, ScriptedServer
from tests.support.keys import openai_key

PASSING = '{"reason": "Fine.", "confidence": 0.9, "relevance": 0.9}'

PLUG_IN = """
from sidecar import Stage, StageResult

class Short(Stage):
    most: int = 5

    def check(self, event, context):
        return StageResult(outcome="pass" if len(event.output) <= self.most else "fail")
"""


def test_an_installed_package_adds_a_stage_through_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "acme_stages.py").write_text(PLUG_IN)
    (installed := tmp_path / "acme_stages-1.0.dist-info").mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: acme-stages\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[sidecar.stages]\nacme_short = acme_stages:Short\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ConfigError, match="did you mean 'acme_short'"):
        Verifier("acme_shrot")
    verifier = Verifier(config={"chains": {"main": {"stages": [{"acme_short": {"most": 3}}]}}})
    assert [verifier.verify(output=text).outcome for text in ("abc", "abcd")] == ["pass", "fail"]


class Tone(BaseModel):
    polite: bool


class Polite(Stage):
    def plan(self):
        return [PlannedCall(None, 50)]

    async def check(self, event, context):
        answer = await context.ask(Request("Is it polite?", {"output": event.output}, max_tokens=50), Tone)
        return StageResult(outcome="pass" if answer.reply.polite else "fail")


def test_a_custom_stage_asks_a_judge_under_the_same_rules():
    judge, key = ScriptedJudge({"polite": False}), openai_key(2)
    verdict = Verifier(Polite(), judges={"j": judge}).verify(output=f"Here: {key}")
    assert (verdict.outcome, verdict.stages[0].usage) == ("fail", judge.usage)
    assert key not in judge.calls[0].user


class Custom:
    settings = JudgeSettings(model="in-house", price={"input": 1, "output": 2}, retries=0)

    def __init__(self, result):
        self.result = result

    async def complete(self, call):
        if isinstance(self.result, Exception):
            raise self.result
        return self.result


def test_a_custom_judge_is_priced_from_its_settings():
    verdict = Verifier("confidence", judges={"j": Custom(Completion(PASSING, 100, 10))}).verify(output="Hi.")
    assert (verdict.outcome, verdict.usage.cost_usd) == ("pass", 120e-6)


@pytest.mark.parametrize(
    ("result", "calls"),
    [(RuntimeError("boom"), 1), (PASSING, 1), (None, 1), (JudgeFault("rejected", "will not read it"), 0)],
)
def test_a_custom_judge_that_goes_wrong_gives_unverified(result, calls):
    verdict = Verifier("confidence", judges={"j": Custom(result)}).verify(output="Hi.")
    assert (verdict.outcome, verdict.usage.calls) == ("unverified", calls)


def test_one_verifier_serves_sync_callers_and_several_event_loops_at_once():
    with ScriptedServer(latency=0.01) as server:
        verifier = Verifier("confidence", judges={"j": server.settings(concurrency=2)})

        async def mixed(start):
            outputs = [f"answer {number}" for number in range(start, start + 6)]
            here = [verifier.averify(output=output) for output in outputs]
            there = [asyncio.to_thread(verifier.verify, output=output) for output in outputs]
            return await asyncio.gather(*here, *there)

        verdicts = asyncio.run(mixed(0)) + asyncio.run(mixed(6))
    assert {verdict.outcome for verdict in verdicts} == {"pass"}
    assert sum(verdict.usage.input_tokens for verdict in verdicts) == server.usage.input_tokens


@pytest.mark.parametrize("judges", ["openai/gpt-5.4-mini", ["openai/gpt-5.4-mini"]])
def test_judges_can_be_given_as_models_alone(judges):
    assert Verifier("pii", judges=judges).resources.judges.names == ["openai/gpt-5.4-mini"]
