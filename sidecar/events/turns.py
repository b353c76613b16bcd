"""Whether an event is a turn's reply, a step on the way to it, or a whole conversation."""

from sidecar.events.output import AgentOutput

TURN_KIND = "turn_kind"
"""The key in `metadata` under which a reader that has seen more than the event says what it is."""
WHOLE = "whole_conversation"
"""The key in `metadata` that marks a joined conversation. Its `input` holds every message, the last reply too."""


def turn_kind(event: AgentOutput) -> str:
    """`final` for a reply, `step` for tool calls with no reply yet, `inner` for a reply that no user saw."""
    if (said := event.metadata.get(TURN_KIND)) in ("final", "step", "inner"):
        return str(said)
    silent = event.output is None or (isinstance(event.output, str) and not event.output.strip())
    return "step" if silent and event.tool_calls and not event.candidates else "final"
