import json
import sys

import pytest

from sidecar import Verifier
from sidecar.testing import Reply, ScriptedJudge, ScriptedServer
from tests.support.needs import need
from tests.support.opinions import approves, objects

CANDIDATES = [{"id": "weak", "output": "quality 2"}, {"id": "strong", "output": "quality 9"}]


@pytest.fixture
def mcp():
    from importlib.util import find_spec

    need(find_spec("mcp"), "the mcp extra")
    import mcp

    return mcp


def connect(mcp, config=None, **judges):
    from sidecar.integrations.mcp import build

    return mcp.Client(build(Verifier(config=config, judges=judges), list(judges)))


async def test_a_real_client_uses_a_server_configured_by_environment_alone(mcp):
    with ScriptedServer(approves) as server:
        environment = {
            "SIDECAR_JUDGE": "one,two",
            "SIDECAR_BASE_URL": server.url,
            "SIDECAR_API_KEY_ENV": "MY_KEY",
            "SIDECAR_SET": "judge.retries=0 budget.calls=20",
            "MY_KEY": "a-test-key",
        }
        command = mcp.StdioServerParameters(
            command=sys.executable, args=["-m", "sidecar", "mcp"], env=environment
        )
        async with mcp.Client(command) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            prompts = [prompt.name for prompt in (await client.list_prompts()).prompts]
            asked = [(await client.get_prompt(name, {"task": "Fix the leak."})).messages for name in prompts]
            evaluated = await client.call_tool("evaluate", {"output": "Paris", "task": "Capital of France?"})
            claimed = await client.call_tool("verify_claim", {"claim": "Water is wet."})
            ranked = await client.call_tool("rank", {"candidates": CANDIDATES, "criteria": ["clarity"]})
    assert list(tools) == ["evaluate", "verify_claim", "rank"]
    assert all(tool.description and tool.output_schema for tool in tools.values())
    assert prompts == ["compare_patches", "audit_candidate", "run_ensemble"]
    assert all("Fix the leak." in messages[0].content.text for messages in asked)
    stages = [(stage["stage"], stage["outcome"]) for stage in evaluated.structured_content["stages"]]
    assert stages == [("confidence", "pass"), ("verification", "pass"), ("adversarial", "pass")]
    assert [(vote["judge"], vote["vote"]) for vote in claimed.structured_content["votes"]] == [
        ("one", "true"),
        ("two", "true"),
    ]
    assert json.loads(ranked.content[0].text)["stages"][0]["details"]["winner"] == "strong"
    assert server.usage.calls == 5 + 2 + 4
    assert server.headers[0]["authorization"] == "Bearer a-test-key"


async def test_stages_and_their_options_can_be_chosen(mcp):
    judge = ScriptedJudge(objects)
    arguments = {
        "output": "It is free.",
        "system_prompt": "Be brief.",
        "stages": ["secrets", "rubric"],
        "options": {"rubric": {"criteria": ["clarity"]}},
    }
    async with connect(mcp, a=judge) as client:
        verdict = (await client.call_tool("evaluate", arguments)).structured_content
    assert (verdict["outcome"], verdict["decided_by"]) == ("fail", "rubric")
    assert judge.calls[0].fields == {
        "criteria": "[1] clarity",
        "system_prompt": "Be brief.",
        "output": "It is free.",
    }


@pytest.mark.parametrize("output", ['{"a": 1}', "[1, 2]", "null", "42"])
async def test_an_output_that_looks_like_json_stays_text(mcp, output):
    judge = ScriptedJudge(approves)
    async with connect(mcp, a=judge) as client:
        await client.call_tool("evaluate", {"output": output, "task": output, "stages": ["confidence"]})
    assert judge.calls[0].fields == {"task": output, "output": output}


async def test_all_calls_share_one_cache_and_one_budget(mcp):
    judge = ScriptedJudge(lambda call: Reply(approves(call), usage=(1000, 500)))
    async with connect(mcp, {"budgets": [{"tokens": 4000, "per": "day"}]}, a=judge) as client:
        results = [await client.call_tool("verify_claim", {"claim": claim}) for claim in "AABC"]
    assert [result.structured_content["checked"] for result in results] == [True, True, True, False]
    assert len(judge.calls) == 2


async def test_without_a_judge_the_rules_still_run(mcp):
    async with connect(mcp) as client:
        verdict = (
            await client.call_tool("evaluate", {"output": "Card 4111 1111 1111 1111"})
        ).structured_content
        refused = await client.call_tool("verify_claim", {"claim": "Water is wet."})
    assert (verdict["outcome"], verdict["decided_by"]) == ("fail", "pii")
    assert refused.is_error
    assert "needs a judge" in refused.content[0].text


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("evaluate", {"output": "x", "stages": ["predicate"]}, "stages"),
        (
            "evaluate",
            {"output": "x", "stages": ["pii"], "options": {"pii": {"presidio": True}}},
            "options.pii",
        ),
        ("evaluate", {"output": "x", "options": {"rubric": {}}}, "options.rubric"),
        ("evaluate", {"output": "x", "options": {"standard": {"treshold": 1}}}, "threshold"),
        ("verify_claim", {"claim": ""}, "empty"),
        ("rank", {"candidates": CANDIDATES, "judges": {"b": 2}}, "unknown judge 'b'"),
        ("rank", {"candidates": []}, "candidates"),
    ],
)
async def test_a_bad_call_is_told_why_and_costs_nothing(mcp, tool, arguments, message):
    judge = ScriptedJudge(approves)
    async with connect(mcp, a=judge) as client:
        result = await client.call_tool(tool, arguments)
    assert (result.is_error, judge.calls) == (True, [])
    assert message in result.content[0].text
