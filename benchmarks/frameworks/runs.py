"""What is run, and with which settings."""

import os
import shutil
import subprocess
import threading
from pathlib import Path
from typing import NamedTuple

from benchmarks.frameworks.scripted import Scripted

_AGENTS = Path(__file__).parent / "agents"
_OTLP = ("opentelemetry-sdk", "opentelemetry-exporter-otlp-proto-http")
_NODE_OTLP = tuple(
    f"@opentelemetry/{name}" for name in ("api", "sdk-trace-node", "resources", "exporter-trace-otlp-proto")
)
# Instrumentations of the same client need different versions of its helpers, so each group is installed apart.
PACKAGES = {
    "strands": (*_OTLP, "strands-agents[openai]>=1.20"),
    "pydantic": (*_OTLP, "pydantic-ai-slim[openai]>=1.60"),
    "a": (*_OTLP, "openai", "langfuse", "agno", "openinference-instrumentation-agno"),
    "b": (*_OTLP, "langgraph", "langchain", "langchain-openai", "openinference-instrumentation-langchain",
          "openai-agents", "openinference-instrumentation-openai-agents", "openinference-instrumentation-openai",
          "opentelemetry-instrumentation-openai", "opentelemetry-instrumentation-langchain", "langfuse"),
    "older": (*_OTLP, "opentelemetry-sdk<1.39", "openai<2", "opentelemetry-instrumentation-openai<0.48"),
    "c": (*_OTLP, "openai", "httpx", "opentelemetry-instrumentation-openai-v2",
          "opentelemetry-util-genai<1"),
    "js": (*_NODE_OTLP, "ai@6", "@ai-sdk/openai@3", "zod"),
    "js7": (*_NODE_OTLP, "ai@7", "@ai-sdk/openai", "@ai-sdk/otel", "zod"),
}  # fmt: skip
_NO_TELEMETRY = {"AGNO_TELEMETRY": "false", "LANGSMITH_TRACING": "false", "DO_NOT_TRACK": "1"}
_OPT_IN, _LATEST = "OTEL_SEMCONV_STABILITY_OPT_IN", "gen_ai_latest_experimental"
_WITH_TOOLS = f"{_LATEST},gen_ai_tool_definitions"
_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_OTEL = {"INSTRUMENTATION": "opentelemetry.instrumentation.openai_v2"}
_OPENLLMETRY = {"INSTRUMENTATION": "opentelemetry.instrumentation.openai"}
_OPENINFERENCE = {"INSTRUMENTATION": "openinference.instrumentation.openai"}


class Run(NamedTuple):
    """A program in `agents/`, the group of packages that it needs, and its environment."""

    program: str
    group: str
    env: dict[str, str] = {}  # noqa: RUF012


RUNS = {
    "strands": Run("strands_agent.py", "strands"),
    "strands-latest": Run("strands_agent.py", "strands", {_OPT_IN: _WITH_TOOLS}),
    "strands-typed": Run("strands_agent.py", "strands", {"TYPED": "1"}),
    "strands-latest-typed": Run("strands_agent.py", "strands", {"TYPED": "1", _OPT_IN: _WITH_TOOLS}),
    "strands-hidden": Run("strands_agent.py", "strands", {_OPT_IN: "gen_ai_unredacted_attributes="}),
    "agno": Run("agno_agent.py", "a"),
    "langfuse": Run("openai_loop.py", "a", {"INSTRUMENTATION": "langfuse"}),
    "pydantic-ai": Run("pydantic_agent.py", "pydantic"),
    "pydantic-ai-typed": Run("pydantic_agent.py", "pydantic", {"TYPED": "1"}),
    "pydantic-ai-hidden": Run("pydantic_agent.py", "pydantic", {"HIDE_CONTENT": "1"}),
    "vercel": Run("vercel_agent.mjs", "js"),
    "vercel-7": Run("vercel_agent.mjs", "js7", {"OTEL_PACKAGE": "1"}),
    "vercel-hidden": Run("vercel_agent.mjs", "js", {"HIDE_CONTENT": "1"}),
    "langgraph": Run("langgraph_agent.py", "b", {"INSTRUMENTATION": "openinference"}),
    "langgraph-langfuse": Run("langgraph_agent.py", "b", {"INSTRUMENTATION": "langfuse"}),
    "langgraph-openllmetry": Run("langgraph_agent.py", "b", {"INSTRUMENTATION": "openllmetry"}),
    "openai-agents": Run("openai_agents_agent.py", "b", {"API": "responses"}),
    "openai-agents-chat": Run("openai_agents_agent.py", "b", {"API": "chat_completions"}),
    "openinference": Run("openai_loop.py", "b", _OPENINFERENCE),
    "openllmetry": Run("openai_loop.py", "b", _OPENLLMETRY),
    "openllmetry-older": Run("openai_loop.py", "older", _OPENLLMETRY),
    "openllmetry-hidden": Run("openai_loop.py", "b", {**_OPENLLMETRY, "TRACELOOP_TRACE_CONTENT": "false"}),
    "otel": Run("openai_loop.py", "c", {**_OTEL, _OPT_IN: _LATEST, _CAPTURE: "span_only"}),
    "otel-logs": Run("openai_loop.py", "c", {**_OTEL, _CAPTURE: "true"}),
    "otel-logs-latest": Run("openai_loop.py", "c", {**_OTEL, _OPT_IN: _LATEST, _CAPTURE: "event_only"}),
    "otel-hidden": Run("openai_loop.py", "c", _OTEL),
}


def install(group: str, folder: Path) -> None:
    """With uv or npm, into a folder of the group's own."""
    place = folder / group
    if place.exists():
        return
    if group.startswith("js"):
        subprocess.run(
            ["npm", "install", "--ignore-scripts", "--prefix", place, *PACKAGES[group]], check=True
        )
    else:
        subprocess.run(["uv", "venv", place], check=True)
        subprocess.run(["uv", "pip", "install", "--python", place, *PACKAGES[group]], check=True)


def exports(run: Run, folder: Path) -> list[tuple[str, bytes]]:
    """Runs the program, with none of the caller's keys or exporters, and gives what it exported."""
    place = folder / run.group
    if run.group.startswith("js"):
        command = ["node", shutil.copy(_AGENTS / run.program, place)]
    else:
        command = [place / "bin" / "python", _AGENTS / run.program]
    with Scripted() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        local = {"SCRIPTED_URL": server.url, "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none"}
        env = {"PATH": os.environ["PATH"], **local, **_NO_TELEMETRY, **run.env}
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
        server.shutdown()
    if done.returncode:
        raise RuntimeError(f"{run.program} failed:\n{done.stderr[-2000:]}")
    return server.exports
