"""An MCP server whose tools evaluate an answer, check a claim and rank candidates. Needs the `mcp` extra."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from sidecar.chain.registry import stage_class
from sidecar.claims import ClaimResult, claim_event
from sidecar.errors import SidecarError
from sidecar.events import Candidate, ToolCall, Verdict
from sidecar.integrations import mcp_prompts
from sidecar.masking import mask_secrets
from sidecar.options import Share
from sidecar.stages.judged.panel import Mode
from sidecar.stages.judged.scoring import Criterion
from sidecar.stages.judged.voting import Weight
from sidecar.verifier import Verifier

# The caller is a model, and may have read anything. So `predicate` and `schema`, whose options can name code
# or files, and options that choose a model to download, are for the config alone.
StageName = Literal[
    "standard", "confidence", "verification", "adversarial", "self_consistency", "logprob", "grounded",
    "faithful", "instructions", "rubric", "panel", "jury", "secrets", "pii", "tools", "actions", "figures",
]  # fmt: skip
_RULES = ("secrets", "pii", "tools", "actions", "figures")

Task = Annotated[str | None, Field(description="What was asked.")]
Sources = Annotated[list[str] | None, Field(description="Evidence, as text: documents, logs, test output.")]
Bench = Annotated[
    list[str] | dict[str, Weight] | None,
    Field(description="Names of this server's judges, or names with weights. By default, all of them."),
]


def build(verifier: Verifier, names: list[str]) -> MCPServer:
    """All calls share the verifier's judges, cache and budgets. `names` are the judges asked by default."""
    server = MCPServer(
        "verdict-sidecar",
        version=version("verdict-sidecar"),
        log_level="WARNING",
        instructions=(
            "Gets a second opinion from other models. Only the outcome `pass` is a pass: `uncertain` and "
            f"`unverified` mean that nothing was established. Judges: {', '.join(names) or 'none'}."
        ),
    )
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True))

    def stage(kind: str, options: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in options.items() if value is not None}
        return {kind: ({"judges": names} if "judges" in stage_class(kind).model_fields else {}) | given}

    async def run(stages: list[dict[str, Any]], event: dict[str, Any]) -> Verdict:
        with _told_to_the_caller():
            chosen = await asyncio.to_thread(verifier.using, *stages) if stages else verifier
            return await chosen.averify(event)

    @tool
    async def evaluate(
        output: Annotated[str, Field(description="The answer to check.")],
        task: Task = None,
        stages: Annotated[
            list[StageName] | None,
            Field(description="In order, stopping at the first failure. By default, the server's own chain."),
        ] = None,
        options: Annotated[
            dict[StageName, dict[str, Any]] | None,
            Field(
                description='For judged stages, such as {"rubric": {"criteria": ["clarity"], "threshold": 0.8}}.'
            ),
        ] = None,
        sources: Sources = None,
        system_prompt: Annotated[str | None, Field(description="The rules, for `instructions`.")] = None,
        tool_calls: list[ToolCall] | None = None,
    ) -> Verdict:
        """Checks one answer. `grounded` and `faithful` need sources; `verification` needs the task."""
        chosen = stages or (["standard"] if names and not verifier.config.live_chains else [])
        options = options or {}
        if stray := [name for name in options if name not in chosen or name in _RULES]:
            raise ToolError(f"options.{stray[0]}: only a judged stage that is in `stages` takes options.")
        said = [
            {"role": role, "content": text}
            for role, text in (("system", system_prompt), ("user", task))
            if text
        ]
        event = {"output": output, "input": said, "sources": sources, "tool_calls": tool_calls}
        return await run([stage(name, options.get(name, {})) for name in chosen], event)

    @tool
    async def verify_claim(
        claim: Annotated[str, Field(description="A statement that is complete in itself.")],
        sources: Sources = None,
        mode: Annotated[
            Mode,
            Field(
                description="adversarial: false until proven. resistant: needs strong evidence. calibrative: even."
            ),
        ] = "adversarial",
        judges: Bench = None,
        min_confidence: Share = 0.5,
    ) -> ClaimResult:
        """Has the judges vote on whether a claim is true. Gives confidence, convergence and dissent."""
        with _told_to_the_caller():
            event = claim_event(claim, sources)
        panel = stage("panel", {"mode": mode, "judges": judges, "min_confidence": min_confidence})
        return ClaimResult.of(await run([panel], event))

    @tool
    async def rank(
        candidates: Annotated[
            list[Candidate], Field(min_length=1, description="One alone is graded: an audit.")
        ],
        task: Task = None,
        criteria: list[Criterion | str] | None = None,
        context: Annotated[str | None, Field(description="Background for the judges.")] = None,
        sources: Sources = None,
        judges: Bench = None,
        repeats: Annotated[int, Field(description="Calls for each judge and pair, rounded up to even.")] = 1,
    ) -> Verdict:
        """Picks the best candidate.

        `stages[0].details` has the winner, the ranking and each criterion's scores.
        """
        options = {"criteria": criteria, "context": context, "judges": judges, "repeats": repeats}
        return await run(
            [stage("rank", options)], {"input": task, "sources": sources, "candidates": candidates}
        )

    for prompt in (mcp_prompts.compare_patches, mcp_prompts.audit_candidate, mcp_prompts.run_ensemble):
        server.prompt()(prompt)
    return server


@contextmanager
def _told_to_the_caller() -> Iterator[None]:
    try:
        yield
    except SidecarError as error:
        raise ToolError(mask_secrets(str(error))) from None
