import pytest

from sidecar.chain.engine import Job
from sidecar.chain.screening import screen
from sidecar.config import build, load
from sidecar.events import AgentOutput
from sidecar.testing import ScriptedJudge
from tests.support.keys import openai_key

CLEAN, LEAK = "It has shipped.", f"Use {openai_key()}."
RARELY = {"confidence": {"sample": 1e-9}}


@pytest.mark.parametrize(
    ("chain", "fields", "expected"),
    [
        ({"stages": ["secrets", "confidence"]}, {"output": CLEAN}, (["confidence"], False, False)),
        ({"stages": ["secrets", "confidence"]}, {"output": LEAK}, ([], True, False)),
        ({"stages": ["secrets", "confidence"]}, {"output": " "}, ([], True, False)),
        ({"stages": ["secrets", "confidence"]}, {"output": CLEAN, "incomplete": "Cut."}, ([], False, False)),
        ({"stages": ["confidence", "secrets"]}, {"output": LEAK}, (["confidence"], True, False)),
        ({"stages": [{"all": ["secrets", "confidence"]}]}, {"output": LEAK}, (["confidence"], True, False)),
        ({"stages": ["secrets", RARELY]}, {"output": CLEAN}, ([], False, False)),
        ({"stages": ["confidence"], "sample": 1e-9}, {"output": CLEAN}, ([], False, False)),
        ({"stages": ["secrets"], "on_fail": "retry(1) -> repair"}, {"output": LEAK}, ([], True, False)),
        (
            {"stages": ["secrets"], "on_fail": "retry(1) -> repair"},
            {"output": LEAK, "attempt": 2},
            ([], True, True),
        ),
    ],
)
async def test_it_tells_what_an_event_will_wait_for_and_changes_no_verdict(chain, fields, expected):
    config = load({"chains": {"main": chain}, "cache": {"megabytes": 0}})
    engine = build.engine(config, build.resources(config, False, {"j": ScriptedJudge()}))
    screened, plain = (Job(AgentOutput(id="e", input="Where is it?", **fields)) for _ in range(2))
    engine.begin(screened)
    assert screen(screened.run) == expected
    varying = {"time": True, "stages": {"__all__": {"duration_ms"}}}
    verdict, usual = await engine.finish(screened), await engine.check(plain)
    assert verdict.model_dump(exclude=varying) == usual.model_dump(exclude=varying)
