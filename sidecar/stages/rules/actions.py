"""The `actions` stage."""

from __future__ import annotations

from itertools import islice

from sidecar.chain.context import Context
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, StageResult
from sidecar.events.reading import strings
from sidecar.stages.calls.activity import Activity
from sidecar.stages.calls.effects import own_verbs
from sidecar.stages.calls.faults import Fault, result_of
from sidecar.stages.calls.impression import as_if_done
from sidecar.stages.calls.occasion import Occasion
from sidecar.stages.calls.origins import origin_faults
from sidecar.stages.calls.support import Support
from sidecar.stages.rules.parts import MAX_FINDINGS, replies
from sidecar.stages.rules.tools import Tools
from sidecar.text.language import language
from sidecar.text.reports import readings

_MAX_WORDS = 1000
"""Verbs whose surroundings are read. Ordinary prose has as many in about 100,000 characters."""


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
    event, occasion, unread = activity.event, Occasion(activity), None
    words_left, reports_left = _MAX_WORDS, MAX_FINDINGS
    verbs = own_verbs(tuple(each.name for each in event.tools or event.tool_calls))
    faults: list[Fault] = []
    for path, text in (each for place, reply in replies(event) for each in strings(reply, place)):
        code, read = language(text), list(islice(readings(text, verbs), words_left + 1))
        found, english = [report for report in read if report], code in ("en", None)
        too_many = len(read) > words_left or len(found) > reports_left
        words_left = max(0, words_left - len(read))
        if (english and not (found or too_many or event.tools or activity.turn)) or not activity.has_tools:
            continue
        support = Support(activity, occasion, path, text, len(found))
        its = _one_a_sentence([fault for each in found[:reports_left] if (fault := support.fault(each))])
        if not english:
            unread = f"The reply is in a language whose reports of actions cannot be read ({code})."
        elif too_many:
            unread = f"Only the first {MAX_FINDINGS} reports, within {_MAX_WORDS} verbs, were checked."
        elif not its and path == "/output" and (fault := as_if_done(activity, occasion, text)):
            its = [fault]
        faults += its
        reports_left = max(0, reports_left - len(found))
    return faults, reports_left < MAX_FINDINGS, unread


def _one_a_sentence(faults: list[Fault]) -> list[Fault]:
    kept: dict[int | None, Fault] = {}
    for fault in sorted(faults, key=lambda fault: not fault.proven):
        kept.setdefault(fault.finding.start, fault)
    return list(kept.values())
