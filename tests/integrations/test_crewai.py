"""crewai pins versions that the rest of the suite does not use, so it runs from an environment of its own."""

import json
import os
import subprocess
from pathlib import Path

from sidecar.testing import Reply, ScriptedServer
from tests.support.needs import need
from tests.support.opinions import approves, objects

PYTHON = Path(__file__).parents[2] / ".venv-crewai" / "bin" / "python"
OFFLINE = {
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_DISABLE_TRACKING": "true",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "OTEL_SDK_DISABLED": "true",
    "ANONYMIZED_TELEMETRY": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}
RIGHT = "Paris is the capital."


def agent(call):
    if "check it" in call.user and "convergence" not in call.user:
        function = {
            "name": "verify_claim",
            "arguments": json.dumps({"claim": "Paris it is.", "evidence": None}),
        }
        message = {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": function}]}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
        return Reply(body={"id": "1", "object": "chat.completion", "model": "scripted", "choices": [choice]})
    return RIGHT if "check it" in call.user or "is: false" in call.user else "Lyon is the capital."


def judge(call):
    if "Atlantis" in call.user:
        return "Garbage."
    return objects(call) if "Lyon" in call.fields.get("output", "") else approves(call)


def test_a_real_crew_runs_through_the_guardrail_and_the_tool(tmp_path):
    need(PYTHON.exists(), "an environment .venv-crewai with the crewai extra")
    with ScriptedServer(agent) as agents, ScriptedServer(judge) as judges:
        ran = subprocess.run(
            [PYTHON, Path(__file__).with_name("crew.py"), agents.url, judges.url],
            env={"PATH": os.environ["PATH"], "HOME": str(tmp_path), **OFFLINE},
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
    assert ran.returncode == 0, ran.stderr
    happened = json.loads(next(line for line in ran.stdout.splitlines() if line.startswith('{"retried"')))
    assert happened["retried"] == happened["with_tool"] == RIGHT
    assert "The verdict on your output is: false.\n- As scripted." in agents.calls[1].user
    assert judges.calls[0].fields == {"task": "Name the capital of France.", "output": "Lyon is the capital."}
    assert any('"verdict":"true"' in call.user for call in agents.calls)
    assert happened["unverified"].startswith("raised: The output could not be verified.")
    assert sum("Atlantis" in call.user for call in agents.calls) == 1
    assert (happened["async_tool"]["verdict"], happened["async_tool"]["convergence"]) == ("false", 1)
    assert happened["library"] == "pass", "the rest of the library must work on the versions that crewai pins"
