"""Runs a rule that is about one reply on each reply of a whole conversation."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.conversations.dialogue import BETWEEN_REPLIES, turns
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import Exchange, exchanges, messages
from sidecar.events.results import left_unchecked
from sidecar.events.turns import WHOLE

KINDS = frozenset({"secrets", "pii", "schema", "tools", "actions", "figures"})
"""These read a reply's own calls, its shape, or what was known when it was given."""
# The stage has one entry in the verdict, so an error before a doubt would keep that from its policy.
_GRAVEST_FIRST = ("fail", "uncertain", "error", "skipped", "pass", "not_applicable")
_MOST_FINDINGS = 100


class _Reply(NamedTuple):
    event: AgentOutput
    turn: int
    start: int
    """Where its text begins in the whole's `output`."""
    calls: list[Exchange]


def check_by_turn(stage: Stage, whole: AgentOutput, context: Context) -> StageResult:
    """The gravest result, with the findings of every reply placed in the whole."""
    results = [(_checked(stage, reply.event, context), reply) for reply in _replies(whole)]
    if not results:
        return StageResult(outcome="not_applicable", reason="The agent said and did nothing.")
    results.sort(key=lambda each: _GRAVEST_FIRST.index(each[0].outcome))
    gravest, reply = results[0]
    gravest.findings = [_placed(finding, its) for result, its in results for finding in result.findings]
    del gravest.findings[_MOST_FINDINGS:]
    if gravest.outcome not in ("pass", "not_applicable"):
        gravest.reason = f"Turn {reply.turn}: {gravest.reason}"
    if left := next((result for result, _ in results if left_unchecked(result)), None):
        gravest.details = {**gravest.details, "unchecked": left.details.get("unchecked") or left.reason}
    return gravest


def _checked(stage: Stage, reply: AgentOutput, context: Context) -> StageResult:
    """A reply that cannot be checked must not hide what is found in the others."""
    try:
        return cast(StageResult, stage.check(reply, context))
    except CheckError as error:
        return StageResult(outcome="error", reason=str(error), details={"code": error.code})


def _replies(whole: AgentOutput) -> Iterator[_Reply]:
    """Each reply as the event of a turn, and likewise calls that no reply followed."""
    said, entries = messages(whole), list(whole.input or ())
    numbers = {message.path: turn.number for turn in turns(said) for message in turn.messages}
    waiting = exchanges(whole.model_copy(update={"tool_calls": []}))
    metadata = {key: value for key, value in whole.metadata.items() if key != WHOLE}
    start = 0
    for index, message in enumerate([*said, None]):
        if message and (message.role not in ("user", "assistant") or not message.text):
            continue
        calls = [each for each in waiting if each.position < index]
        waiting = waiting[len(calls) :]
        text = message.text.strip() if message and message.role == "assistant" else None
        if text is None and not calls:
            continue
        first = calls[0].position if calls else index
        own = [
            each.call.model_copy(update={"result": each.result, "is_error": each.is_error}) for each in calls
        ]
        fields = {"input": entries[:first], "output": text, "tool_calls": own, "metadata": metadata}
        yield _Reply(whole.model_copy(update=fields), numbers[said[first].path], start, calls)
        if text is not None:
            start += len(text) + len(BETWEEN_REPLIES)


def _placed(finding: Finding, reply: _Reply) -> Finding:
    part, *rest = finding.path.split("/")[1:] or [""]
    if part == "output" and not rest and finding.start is not None and finding.end is not None:
        return finding.model_copy(
            update={"start": finding.start + reply.start, "end": finding.end + reply.start}
        )
    if part not in ("output", "tool_calls"):
        return finding
    path = f"/input/{reply.calls[int(rest[0])].position}" if part == "tool_calls" and rest else "/output"
    return finding.model_copy(update={"path": path, "start": None, "end": None})
