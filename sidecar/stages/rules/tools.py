"""The `tools` stage."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from pydantic import Field
from pydantic_core import from_json, to_json

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.errors import CheckError
from sidecar.events import AgentOutput, Finding, StageResult, Tool, ToolCall
from sidecar.events.reading import Exchange
from sidecar.stages.calls.activity import Activity, is_own, quoted, subject
from sidecar.stages.calls.conditions import Conditions
from sidecar.stages.calls.effects import matches
from sidecar.stages.calls.faults import Fault, result_of
from sidecar.stages.calls.repeats import identity, is_waiting, repeats
from sidecar.stages.rules.json_schema import JsonSchema
from sidecar.stages.rules.parts import MAX_FINDINGS

_PATIENCE = 10
"""How many times `max_repeats` a job may be polled while it says that it has not finished."""


class Tools(Stage):
    """Fails a call to a tool that is not on offer, arguments that do not fit, loops, and breaches of your rules."""

    kind = "tools"
    version = 2

    max_repeats: int = Field(default=2, ge=1)
    """How often the same call may be made in a turn while nothing changes. Across turns, it may fail twice as often."""
    max_calls: int | None = Field(default=None, ge=1)
    """The most calls in one turn."""
    writes: tuple[str, ...] | None = None
    """The tools that change something, by name or by a pattern such as `update_*`. By default inferred."""
    confirm: tuple[str, ...] = ()
    """Tools that may be called only when the user has just agreed."""
    after: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For a tool, those that must have succeeded earlier in the conversation."""
    from_user: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For a tool, the arguments that only the user or the system prompt may supply."""

    @property
    def quick(self) -> bool:
        return True

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        has_rules = bool(self.max_calls or self.confirm or self.after or self.from_user)
        activity = Activity(event, self.writes)
        if not (event.tool_calls or (has_rules and activity.turn)):
            return StageResult(outcome="not_applicable", reason="There are no tool calls.")
        offered = None if event.tools is None else activity.tools
        faults = [
            *self._loops(activity),
            *(islice(self._breaches(activity), MAX_FINDINGS) if has_rules else ()),
        ]
        unchecked: CheckError | None = None
        for index, call in enumerate(event.tool_calls):
            try:
                faults += _faults(call, index, offered)
            except CheckError as error:
                unchecked = error
        if faults:
            result = result_of(faults)
            if unchecked:
                result.details["unchecked"] = str(unchecked)
            return result
        if unchecked:
            raise unchecked
        reason = "The tool calls are well formed." if offered is None else "The calls fit the tools on offer."
        return StageResult(outcome="pass", score=1.0, reason=reason)

    def _breaches(self, activity: Activity) -> Iterator[Fault]:
        if self.max_calls and len(activity.turn) > self.max_calls:
            finding = Finding(kind="too_many_calls", path=activity.new[-1].path, subject="max_calls")
            yield Fault(finding, f"The turn has {len(activity.turn)} calls, and {self.max_calls} are allowed")
        conditions = Conditions(activity)
        for exchange in activity.new:
            if matches(exchange.call.name, self.confirm):
                yield from conditions.unconfirmed(exchange)
            yield from conditions.out_of_order(exchange, self.after)
            yield from conditions.not_from_user(exchange, self.from_user)

    def _loops(self, activity: Activity) -> Iterator[Fault]:
        looping = {}
        if self._may_loop(activity):
            for exchange, times, _ in repeats(activity, activity.turn):
                if times > self.max_repeats * (_PATIENCE if is_waiting(exchange) else 1):
                    looping[exchange.path] = exchange, f"was made {times} times"
        # A user may well ask for another try, so a failure takes longer to be a loop across turns.
        if any(each.result is None or activity.failed(each) for each in activity.new):
            failed_before = set()
            for exchange, times, failing in repeats(activity, self._like_the_new(activity)):
                key = identity(exchange.call)
                if times > 2 * self.max_repeats and (
                    failing or (exchange.result is None and key in failed_before)
                ):
                    looping.setdefault(
                        exchange.path, (exchange, f"was made {times} times, and keeps failing")
                    )
                if failing:
                    failed_before.add(key)
        # The reason gives the highest count.
        for exchange, how in reversed(looping.values()):
            if is_own(exchange):
                finding = Finding(kind="loop", path=exchange.path, subject=subject(exchange.call))
                yield Fault(finding, f"The same call to {quoted(exchange.call)} {how}")

    def _may_loop(self, activity: Activity) -> bool:
        calls = [each.call for each in activity.turn]
        if len(calls) <= self.max_repeats:
            return False
        names = Counter(call.name for call in calls)
        same = Counter(identity(call) for call in calls if names[call.name] > self.max_repeats)
        return max(same.values(), default=0) > self.max_repeats

    def _like_the_new(self, activity: Activity) -> list[Exchange]:
        """All the calls, unless the conversation has too few with the new ones' names to hold a loop."""
        names = Counter(each.call.name for each in activity.all)
        often = any(names[each.call.name] > 2 * self.max_repeats for each in activity.new)
        return activity.all if often else []


def _faults(call: ToolCall, index: int, offered: dict[str, Tool] | None) -> Iterator[Fault]:
    path = f"/tool_calls/{index}"

    def fault(kind: str, place: str, reason: str) -> Fault:
        return Fault(Finding(kind=kind, path=f"{path}/{place}", subject=subject(call)), reason)

    tool = offered.get(call.name) if offered else None
    if tool is None and offered and "" in offered:
        raise CheckError(f"A tool's name could not be read, and may be that of {quoted(call)}.")
    if offered is not None and tool is None:
        yield fault("unknown_tool", "name", f"The tool {quoted(call)} is not on offer")
        return
    parameters = tool.parameters if tool else None
    given = {} if call.arguments is None else call.arguments
    if not isinstance(given, dict) and (parameters or {}).get("type") not in ("string", "array"):
        yield fault(
            "malformed_arguments", "arguments", f"The arguments to {quoted(call)} are not a JSON object"
        )
    elif tool and tool.unreadable:
        raise CheckError(
            f"The definition of {quoted(call)} is in an unknown form, so the call was not held to it."
        )
    elif parameters:
        try:
            validator = _validator(to_json(parameters))
        except ValueError as error:
            raise CheckError(
                f"The parameters of {quoted(call)} are not a usable JSON Schema: {error}"
            ) from None
        for violation in validator.violations(given):
            reason = f"The arguments to {quoted(call)} do not fit its schema: {violation}"
            yield fault("invalid_arguments", f"arguments{violation.path}", reason)


@lru_cache(maxsize=256)
def _validator(parameters: bytes) -> JsonSchema:
    # Providers do not enforce `format`, and tools are written to expect that.
    return JsonSchema(_standard(from_json(parameters)), formats=False)


def _standard(schema: Any) -> Any:
    """Gemini writes types in capitals, and OpenAPI has `nullable` for a second type."""
    if isinstance(schema, list):
        return [_standard(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: item if key in ("const", "enum") else _standard(item) for key, item in schema.items()}
    if isinstance(name := copy.get("type"), str):
        copy["type"] = [name.lower(), "null"] if copy.get("nullable") is True else name.lower()
    return copy
