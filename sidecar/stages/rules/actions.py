"""The `actions` stage."""

from __future__ import annotations

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, StageResult
from sidecar.events.reading import strings
from sidecar.stages.calls.activity import Activity
from sidecar.stages.calls.effects import own_verbs
from sidecar.stages.calls.faults import Fault, result_of
from sidecar.stages.calls.origins import origin_faults
from sidecar.stages.calls.support import Support
from sidecar.stages.rules.parts import MAX_FINDINGS, replies
from sidecar.stages.rules.tools import Tools
from sidecar.text.language import language
from sidecar.text.reports import reports


class Actions(Stage):
    """Finds actions reported as done that failed or never happened, invented ids and planted recipients."""

    kind = "actions"
    needs_whole_event = True

    writes: tuple[str, ...] | None = None
    """The tools that change something. By default the `writes` of the chain's `tools`, or else inferred."""

    @property
    def quick(self) -> bool:
        return True

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        if not (event.tools or event.tool_calls or isinstance(event.input, list)):
            return StageResult(outcome="not_applicable", reason="The agent has no tools.")
        activity = Activity(event, self._writes(context))
        faults, reported, unread = _reply_faults(activity)
        more, unchecked = origin_faults(activity, reported)
        faults, unchecked = faults + more, unread or unchecked
        looked = reported or any(activity.effect(each).changes is not False for each in activity.new)
        if faults:
            result = result_of(faults)
        elif looked:
            result = StageResult(
                outcome="pass", score=1.0, reason="Nothing in the calls or the reply is unfounded."
            )
        elif unchecked:
            result = StageResult(outcome="skipped", reason=unchecked)
        else:
            result = StageResult(outcome="not_applicable", reason="No action was taken or reported.")
        if unchecked:
            result.details["unchecked"] = unchecked
        return result

    def _writes(self, context: Context | None) -> tuple[str, ...] | None:
        if self.writes is None and context is not None:
            for stage in context.stages:
                if isinstance(stage, Tools) and stage.writes is not None:
                    return stage.writes
        return self.writes


def _reply_faults(activity: Activity) -> tuple[list[Fault], bool, str | None]:
    """What is wrong with the reply, whether it reports anything, and why any of it was left unread."""
    event, left, unread = activity.event, MAX_FINDINGS, None
    verbs = own_verbs(tuple(each.name for each in event.tools or event.tool_calls))
    faults: list[Fault] = []
    for place, reply in replies(event):
        for path, text in strings(reply, place):
            code, found = language(text), reports(text, left + 1, verbs)
            english = code in ("en", None)
            if (english and not found and not activity.turn) or not activity.has_tools:
                continue
            support = Support(activity, path, text)
            its = _one_a_sentence([fault for each in found[:left] if (fault := support.fault(each))])
            if not english:
                unread = f"The reply is in a language whose reports of actions cannot be read ({code})."
            elif len(found) > left:
                unread = f"Only the first {MAX_FINDINGS} reports of an action were checked."
            elif not its and path == "/output" and (fault := support.passed_over()):
                its = [fault]
            faults += its
            left = max(0, left - len(found))
    return faults, left < MAX_FINDINGS, unread


def _one_a_sentence(faults: list[Fault]) -> list[Fault]:
    kept: dict[int | None, Fault] = {}
    for fault in sorted(faults, key=lambda fault: not fault.proven):
        kept.setdefault(fault.finding.start, fault)
    return list(kept.values())
