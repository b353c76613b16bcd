"""Takes up a chain where an earlier verdict left it: after an unanswered retry, or a dismissed finding."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

from pydantic_core import to_json

from sidecar.budget.account import Amount
from sidecar.chain.action import act
from sidecar.chain.chain import Chain
from sidecar.chain.conclusion import conclusion, not_checked
from sidecar.chain.outcome import DISMISSED
from sidecar.chain.policy import PolicyStep
from sidecar.chain.run import Run
from sidecar.chain.stage import walk
from sidecar.events import NO_USAGE, AgentOutput, Finding, StageResult, Usage, Verdict
from sidecar.events.reading import pointer
from sidecar.events.results import unchecked
from sidecar.events.verdict import verdict_id

_STARS = b"****"


def has_stars(value: Any) -> bool:
    """Whether secrets may have been masked in it, as they are in the events that review stores."""
    return _STARS in to_json(value)


async def after_retry(
    chain: Chain | None,
    event: AgentOutput | None,
    earlier: Verdict,
    masked: bool,
    policy: Sequence[PolicyStep] = (),
) -> Verdict:
    """The next step of `policy`, which by default is the chain's."""
    policy = policy or (chain.policy(earlier) if chain else ())
    moves = [step.move for step in policy]
    steps = policy[moves.index("retry") + 1 :] if "retry" in moves else [PolicyStep("escalate")]
    # What the earlier verdict spent stays on it, so that sums over the topic are right.
    stages = [result.model_copy(update={"usage": NO_USAGE}) for result in earlier.stages]
    reason = f"{earlier.reason} The agent did not answer the retry request."
    verdict = _following(earlier, {"reason": reason, "stages": stages, "usage": NO_USAGE})
    run, mended = None, False
    if chain and event:
        output = _unstarred(event.output, "/output", [f for result in stages for f in result.findings])
        mended, event = output != event.output, event.with_output(output)
        # A mask must not go out as the answer, nor pass for a clean tool call.
        if not ((masked or mended) and has_stars(_written(event))):
            run = _run(chain, event, earlier.usage)
            run.entries = stages
    await act(steps, verdict, run, mended)
    return verdict


async def after_dismissal(
    chain: Chain, event: AgentOutput, earlier: Verdict, decision: StageResult, masked: bool
) -> Verdict:
    """The stages that objected count as passed, and those left unchecked run."""
    spent = earlier.usage + _spent_before(earlier, decision.stage)
    run = _run(chain, event, spent)
    if starred := masked and has_stars(_written(event)):
        run.given = {
            step.label: _blind(step.label)
            for step in chain.every_step
            if any(stage.kind == "secrets" for stage in walk([step.stage]))
        }
    if event.incomplete:
        run.given |= chain.left_out_if_incomplete()
    run.given |= _standing(earlier, chain)
    result = await run.in_order(chain.steps_for(event), event, None)
    decision = decision.model_copy(update={"details": {**decision.details, "spent": spent.model_dump()}})
    run.entries.append(decision)
    fields = {"cause": None, "failure_kind": None, "stages": run.entries, "usage": run.usage}
    verdict = _following(earlier, {**fields, "chain_version": chain.version, **conclusion(run, result)})
    if verdict.outcome == "pass":
        verdict.decided_by = decision.stage
        verdict.reason = decision.reason + not_checked(unchecked(run.entries))
    else:
        # The conversation has moved on, so no agent is asked to answer again.
        steps = [step for step in chain.policy(verdict) if step.move != "retry"]
        await act(steps, verdict, None if starred else run)
    return verdict


def _following(earlier: Verdict, fields: dict[str, Any]) -> Verdict:
    names = earlier.tenant, earlier.agent, earlier.event_id, earlier.attempt
    new = {"id": verdict_id(*names, b"", earlier.chain_version, earlier.id), "supersedes": earlier.id}
    undecided = {"action": "none", "queue": None, "repaired_output": None}
    return earlier.model_copy(update={**new, "time": datetime.now(UTC), **undecided, **fields})


def _run(chain: Chain, event: AgentOutput, spent: Usage) -> Run:
    """With what is left of the limits that the config sets for one event."""
    run, limits = Run(chain, event, off_loop=True), chain.settings.budget
    left = {
        unit: max(0, limit - used)
        for unit, used in zip(Amount._fields, Amount.of(spent), strict=True)
        if (limit := getattr(limits, unit)) is not None
    }
    run.budget = chain.budget.model_copy(update=left)
    return run


def _spent_before(earlier: Verdict, review: str) -> Usage:
    """By the verdicts before it, if it followed a dismissal itself."""
    spent = [entry.details.get("spent") for entry in earlier.stages if entry.stage == review]
    return sum((Usage.model_validate(usage) for usage in spent if usage), NO_USAGE)


def _standing(earlier: Verdict, chain: Chain) -> dict[str, StageResult]:
    """The results that need no second run. After a change to the chain, only what was dismissed."""
    entries = list(takewhile(lambda entry: entry.parent != "repair", earlier.stages))
    # A verdict that had to be made smaller has no entries.
    if not entries and earlier.outcome in ("fail", "uncertain"):
        entries = [StageResult(stage=earlier.decided_by or "", outcome="fail")]
    standing: dict[str, StageResult] = {}
    for entry in entries:
        if entry.parent is not None:
            continue
        tiers = [inner for inner in entries if inner.parent == entry.stage and _objected(inner)]
        if tiers and (
            entry.outcome == "error" or (_objected(entry) and _stopped_short(chain, entry, entries))
        ):
            # Such as a cascade whose last stage has yet to answer. It runs again, and gets past these.
            standing |= {tier.stage: _dismissed(tier) for tier in tiers}
        elif _objected(entry):
            standing[entry.stage] = _dismissed(entry)
        elif earlier.chain_version == chain.version and entry.outcome in ("pass", "not_applicable"):
            standing[entry.stage] = entry.model_copy(
                update={"usage": NO_USAGE, "judges": None, "details": _left_out(entry)}
            )
    return standing


def _objected(entry: StageResult) -> bool:
    """Now, or in a verdict before this one."""
    return entry.outcome in ("fail", "uncertain") or DISMISSED in entry.details


def _stopped_short(chain: Chain, entry: StageResult, entries: list[StageResult]) -> bool:
    """Whether the last of the stages nested in it never ran."""
    last = [step.stage.nested()[-1:] for step in chain.every_step if step.label == entry.stage]
    labels = {chain.step(stage).label for stages in last for stage in walk(stages)}
    return bool(labels) and labels.isdisjoint(each.stage for each in entries)


def _dismissed(entry: StageResult) -> StageResult:
    reason, details = "Its finding was dismissed.", {**_left_out(entry), DISMISSED: True}
    return StageResult(stage=entry.stage, parent=entry.parent, outcome="pass", reason=reason, details=details)


def _left_out(entry: StageResult) -> dict[str, Any]:
    return {key: value for key, value in entry.details.items() if key == "unchecked"}


def _blind(label: str) -> StageResult:
    reason = "Secrets are masked in the stored event, and its input record is gone."
    return StageResult(stage=label, outcome="error", reason=reason, details={"code": "masked"})


def _written(event: AgentOutput) -> Any:
    return event.output, event.candidates, [call.arguments for call in event.tool_calls]


def _unstarred(value: Any, path: str, findings: list[Finding]) -> Any:
    """With a placeholder, as a repair would put, for each finding that has been starred."""
    if isinstance(value, dict):
        return {key: _unstarred(item, pointer(path, key), findings) for key, item in value.items()}
    if isinstance(value, list):
        return [_unstarred(item, pointer(path, index), findings) for index, item in enumerate(value)]
    if isinstance(value, str):
        spans = {
            (f.start, f.end): f.kind for f in findings if f.path == path and f.start is not None and f.end
        }
        for (start, end), kind in sorted(spans.items(), reverse=True):
            if set(value[start:end]) == {"*"}:
                value = f"{value[:start]}[{kind.upper()}]{value[end:]}"
    return value
