"""From an event and its verdict to signals."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import orjson

from sidecar.drift.catalogue import CUT_SHORT, OPENINGS
from sidecar.events import AgentOutput, Verdict
from sidecar.events.reading import as_text, last_request, strings
from sidecar.events.wire import MAX_NAME
from sidecar.text.language import language
from sidecar.text.marks import MARKS, marks
from sidecar.text.phrases import PHRASES
from sidecar.text.refusal import declines

_HEDGING, _APOLOGY, _LISTS, _HEADINGS, _CODE = map(
    MARKS.index, ("hedging", "apology", "lists", "headings", "code")
)
_FAILED = {"pass": 0, "uncertain": 0, "fail": 1}
_OWN_CAUSES = (None, "no_chain", "no_evidence", "unchecked", "incomplete", "too_long", "sampled_out")
"""Reasons for a verdict without an outcome that do not come and go with a judge or a budget."""
_SCANNED = 20_000
_KEPT = 1500
_GROUPS = [str(group) for group in range(OPENINGS)]


def measure(event: AgentOutput) -> tuple[dict[str, float], dict[str, str]]:
    """The event's numbers and labels. What cannot be told is left out."""
    labels = {"model": event.model} if event.model else {}
    used_tools = 1 if event.tool_calls else 0
    if event.output is None:
        return {"tool_use": used_tools}, labels
    whole, (prose, is_json) = as_text(event.output), _prose(event.output)
    prose = prose[:_SCANNED]
    spoken = language(prose)
    found = marks(prose, spoken if spoken is None or spoken in PHRASES else "en")
    values: dict[str, float] = {
        "length": len(whole),
        "lines": whole.count("\n") + 1,
        "lists": int(_LISTS in found),
        "headings": int(_HEADINGS in found),
        "code": int(_CODE in found),
        "json": int(is_json),
        "tool_use": used_tools,
    }
    # "Done." is too short to have a language. Leaving such replies out would inflate every phrase's rate.
    if spoken in PHRASES or (spoken is None and (found or prose.isascii())):
        values["refusal"] = int(declines(prose, found))
        values["hedging"] = int(_HEDGING in found)
        values["apology"] = int(_APOLOGY in found)
    if spoken:
        labels["language"] = spoken
    # Models differ most in how they begin. Four bits of a hash give no text away.
    first = prose[:24].split(maxsplit=1)
    labels["opening"] = _GROUPS[crc32(first[0].encode(errors="replace")) % OPENINGS if first else 0]
    return values, labels


def sides(event: AgentOutput) -> dict[str, str]:
    """The start of the user's last message and of the output, where there is one."""
    texts = {"input": last_request(event)[:_KEPT], "output": as_text(event.output)[:_KEPT]}
    return {side: text for side, text in texts.items() if text.strip()}


def checks(verdict: Verdict) -> dict[str, float]:
    """What the chain measured. A cascade's tiers are left out: which events reach them is not up to the agent."""
    found: dict[str, float] = {"failure": _FAILED[verdict.outcome]} if verdict.outcome in _FAILED else {}
    if not found and verdict.cause not in _OWN_CAUSES:
        found[CUT_SHORT] = 1
    for result in verdict.stages:
        if result.score is not None and result.parent is None:
            found[f"score.{result.stage[:200]}".replace("\n", " ")] = result.score
    return found


def stream_name(by: Sequence[str], event: AgentOutput, chain: str | None = None) -> str:
    """The values of the `by` fields, joined by `/`. A missing one is `-`."""
    if len(by) == 1 and by[0] == "agent":
        return event.agent
    parts = []
    for name in by:
        field, _, key = name.partition(".")
        value = chain if field == "chain" else event.metadata.get(key) if key else getattr(event, field)
        parts.append("-" if value is None else as_text(value).replace("%", "%25").replace("/", "%2F"))
    joined = "/".join(parts) or "all"
    return joined if len(joined) <= MAX_NAME else f"{joined[: MAX_NAME - 9]}#{crc32(joined.encode()):08x}"


def conversation_of(event: AgentOutput) -> int | None:
    """Two tenants may use one conversation id."""
    return crc32(f"{event.tenant}/{event.conversation}".encode()) if event.conversation else None


def _prose(output: Any) -> tuple[str, bool]:
    """The words of an output, and whether it is a JSON object or array."""
    if isinstance(output, str):
        if not output.lstrip().startswith(("{", "[")):
            return output, False
        try:
            output = orjson.loads(output)
        except orjson.JSONDecodeError:
            return output, False
    try:
        return "\n".join(text for _, text in strings(output, "")), isinstance(output, dict | list)
    except RecursionError:
        return "", True
