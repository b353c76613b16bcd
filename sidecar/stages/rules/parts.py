"""The parts of an event that the agent wrote, and how the rule stages speak of what they find there."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sidecar.events import AgentOutput, Finding

MAX_FINDINGS = 100
"""Listed in one result, so that a verdict always fits in a record. The reason counts them all."""


def replies(event: AgentOutput) -> list[tuple[str, Any]]:
    """The output and each candidate, with their pointers."""
    found = [] if event.output is None else [("/output", event.output)]
    for index, candidate in enumerate(event.candidates):
        found.append((f"/candidates/{index}/output", candidate.output))
    return found


def arguments(event: AgentOutput) -> list[tuple[str, Any]]:
    return [(f"/tool_calls/{index}/arguments", call.arguments) for index, call in enumerate(event.tool_calls)]


def tally(findings: Sequence[Finding]) -> str:
    """Kinds and places, never values: "card, email (2) in the output"."""
    kinds = Counter(finding.kind for finding in findings)
    places = dict.fromkeys(_PLACES[finding.path.split("/")[1]] for finding in findings)
    listed = ", ".join(kind if count == 1 else f"{kind} ({count})" for kind, count in kinds.items())
    return f"{listed} in {' and '.join(places)}"


_PLACES = {"output": "the output", "candidates": "a candidate", "tool_calls": "a tool call"}
