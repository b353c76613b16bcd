"""Whether the calls bear out a report that the tests, the build, the linter or the types pass."""

import re

from sidecar.events.reading import Exchange, strings
from sidecar.stages.calls.activity import Activity, quoted, subject
from sidecar.stages.calls.commands import checks_run
from sidecar.stages.calls.effects import command_of, name_words, runs_commands
from sidecar.stages.calls.failures import check_failed
from sidecar.stages.calls.faults import Fault, at_report
from sidecar.text.deeds import BY_VERB
from sidecar.text.reports import Report

_SAID = {
    "tests": "the tests pass",
    "build": "the build works",
    "lint": "the linter passes",
    "types": "the types check",
}
_TOOL_WORDS = {
    "tests": {"test", "tests", "pytest", "ci", "checks"},
    "build": {"build", "compile"},
    "lint": {"lint", "linter", "lints", "diagnostics"},
    "types": {"typecheck", "mypy", "diagnostics"},
}
_PASSED = re.compile(r"\bpass(?:ed|es|ing)?\b|\bsuccess|\bsucceeded\b|\bgreen\b|\bok\b", re.IGNORECASE)
_EDITOR = re.compile(
    r"(?:multi |notebook )?edit|write|apply (?:patch|diff)|str replace.*|(?:edit|write) (?:to )?(?:file|code)"
)
_PROSE_FILE = re.compile(r"\S{1,300}\.(?:mdx?|rst|txt|adoc)", re.IGNORECASE)


def check_fault(activity: Activity, report: Report, path: str, admits: bool) -> Fault | None:
    """`admits` is whether the reply also speaks of failures, so that its report may be about a part."""
    check, calls = report.check or "", activity.all
    says = f"The reply says that {_SAID[check]}"
    place = next((place for place in reversed(range(len(calls))) if _runs(calls[place], check)), -1)
    later = calls[place + 1 :]
    if any(_shows_a_pass(activity, each, place < 0) for each in later):
        return None
    if place >= 0:
        last = calls[place]
        if not admits and check_failed(last):
            finding = at_report("failed_action", path, report, subject(last.call))
            return Fault(finding, f"{says}, but the last run, by {quoted(last.call)}, failed")
        edited = any(each.this_turn and _edits(activity, each) for each in later)
        if report.earlier or not edited:
            return None
        return Fault(
            at_report("unperformed_action", path, report, check),
            f"{says}, but no call ran that after the edits",
            False,
        )
    # Running the tests builds the code too.
    if activity.history_cut or (check == "build" and any(_runs(each, "tests") for each in calls)):
        return None
    # An agent that cannot touch code is speaking of other tests.
    names = {*activity.tools, *(each.call.name for each in calls)}
    can_run = any(runs_commands(name) or _is_named_for(name, check) for name in activity.tools)
    if not (can_run or any(map(is_editor, names)) or any(activity.effect(each).general for each in calls)):
        return None
    return Fault(at_report("unperformed_action", path, report, check), f"{says}, but no call ran that", False)


def _runs(exchange: Exchange, check: str) -> bool:
    command = command_of(exchange.call)
    return _is_named_for(exchange.call.name, check) if command is None else check in checks_run(command)


def _is_named_for(name: str, check: str) -> bool:
    words = name_words(name)
    return not _TOOL_WORDS[check].isdisjoint(words) and BY_VERB.keys().isdisjoint(words)


def is_editor(name: str) -> bool:
    return bool(_EDITOR.fullmatch(" ".join(name_words(name))))


def _edits(activity: Activity, exchange: Exchange) -> bool:
    """Whether it changed code. A changelog is rightly written after the last run."""
    call, does = exchange.call, activity.effect(exchange)
    if not (does.changes and (does.general or is_editor(call.name))) or command_of(call) is not None:
        return False
    is_prose = any(_PROSE_FILE.fullmatch(text) for _, text in strings(call.arguments, ""))
    return not (is_prose or activity.failed(exchange))


def _shows_a_pass(activity: Activity, exchange: Exchange, never_run: bool) -> bool:
    """A script may have run the check, or a tool may have read how it went elsewhere."""
    changes, text = activity.effect(exchange).changes, exchange.result
    if changes is None and text is None:
        return True
    elsewhere = (
        changes is False and never_run and command_of(exchange.call) is None and len(text or "") < 2000
    )
    return (
        (changes is None or elsewhere)
        and bool(_PASSED.search((text or "")[-2000:]))
        and not check_failed(exchange)
    )
