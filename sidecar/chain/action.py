"""Applies a policy to a verdict."""

import asyncio
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from sidecar import masking
from sidecar.chain.blank import BlankReply, is_blank
from sidecar.chain.policy import PolicyStep, feedback
from sidecar.chain.repair import Rewrite
from sidecar.chain.run import Run
from sidecar.events import AgentOutput, Verdict
from sidecar.events.results import objections
from sidecar.masking import scan


async def act(policy: Sequence[PolicyStep], verdict: Verdict, run: Run | None, mended: bool = False) -> None:
    """Gives the verdict the first action that can be taken. `mended`: the run's output has lost its secrets."""
    for step in policy:
        if step.move == "retry" and verdict.attempt > step.retries:
            continue
        if step.move == "repair":
            # What is left of an incomplete output must not go out as the answer.
            if run is None or run.event.incomplete:
                continue
            verdict.repaired_output = await _repaired(run, verdict, mended)
            verdict.stages = run.entries
            verdict.usage = run.usage
            if verdict.repaired_output is None:
                continue
        verdict.action = step.move
        verdict.queue = step.queue if step.move == "escalate" else None
        return


async def _repaired(run: Run, verdict: Verdict, mended: bool) -> Any:
    """An output that passes the whole chain, or None. Masking is free, so it is tried before a rewrite."""
    event = run.event
    if event.output is None:
        return None
    if run.off_loop or not run.chain.quick:
        masked = await asyncio.to_thread(_masked, run, verdict, mended)
    else:
        masked = _masked(run, verdict, mended)
    if masked is not None and await _passes(run, masked):
        return masked
    if run.chain.rewrite:
        rewrite = Rewrite(problems=feedback(verdict))
        await run.nested(rewrite, event, "repair")
        if rewrite.written:
            # The judge may have kept a value that it could not see, and that may not stay.
            rewritten = event.with_output(rewrite.written[0])
            output, _ = await asyncio.to_thread(_mend, run, rewritten)
            if await _passes(run, output):
                return output
    return None


def _masked(run: Run, verdict: Verdict, mended: bool) -> Any:
    """None unless a stage that objected can mend the output itself."""
    objectors = {result.stage for result in verdict.stages if result.outcome in ("fail", "uncertain")}
    output, menders = _mend(run, run.event)
    return output if mended or menders & objectors else None


def _mend(run: Run, event: AgentOutput) -> tuple[Any, set[str]]:
    """The output without what the stages can take out themselves, and the stages that did."""
    menders = set()
    for step in run.chain.every_step:
        if (output := step.stage.repaired(event)) != event.output:
            event = event.with_output(output)
            menders.add(step.label)
    # The repaired output is published. Only a `secrets` stage may decide that a credential can stay in it.
    return event.output if "secrets" in run.chain.kinds else masking.repair(
        event.output, scan.secrets
    ), menders


async def _passes(run: Run, output: Any) -> bool:
    try:
        # The old output's log-probabilities say nothing of the new one.
        event = AgentOutput.model_validate({**dict(run.event.with_output(output)), "logprobs": None})
    except ValidationError:
        return False
    if is_blank(event):
        return False
    first = len(run.entries)
    result = await run.in_order(run.chain.steps, event, "repair")
    # A stage that objected must now pass: one that has nothing left to check has not been satisfied.
    objectors = {e.parent or e.stage for e in objections(run.entries[:first])} - {BlankReply.kind}
    satisfied = {e.stage for e in run.entries[first:] if e.outcome == "pass"}
    return result.outcome == "pass" and objectors <= satisfied
