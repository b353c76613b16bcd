"""Runs real crews against the scripted servers whose URLs it is given, and prints what happened as JSON."""

import asyncio
import json
import sys

from crewai import LLM, Agent, Crew, Task

from sidecar import CheckError, Verifier
from sidecar.integrations.crewai import VerifyClaimTool, guardrail

agent_url, judge_url = sys.argv[1:]
judges = {name: {"model": "openai/scripted", "api_base": judge_url} for name in "ab"}
tool = VerifyClaimTool(judges, "calibrative", min_confidence=0.6)


def run(description, tools=()):
    llm = LLM(model="openai/gpt-5.4-mini", base_url=agent_url, api_key="unused")
    agent = Agent(role="Geographer", goal="Answer", backstory="Knows maps.", llm=llm, tools=list(tools))
    task = Task(
        description=description, expected_output="A sentence.", agent=agent, guardrail=guardrail(judges)
    )
    try:
        return Crew(agents=[agent], tasks=[task], tracing=False).kickoff().raw
    except CheckError as error:
        return f"raised: {error}"


every_field = {
    "output": "Paris.",
    "sources": [{"id": "atlas", "text": "Paris is on the Seine."}],
    "tool_calls": [{"name": "find", "arguments": {}}],
    "tools": ["find"],
    "candidates": [{"id": "a", "output": "Paris."}],
}
happened = {
    "retried": run("Name the capital of France."),
    "with_tool": run("Name the capital of France, and check it.", [tool]),
    "unverified": run("Name the capital of Atlantis."),
    "async_tool": json.loads(asyncio.run(tool.arun(claim="Lyon is the capital.", evidence="An atlas."))),
    "library": Verifier("secrets", "tools", "grounded", "rank", judges=judges).verify(every_field).outcome,
}
print(f"\n{json.dumps(happened)}")
