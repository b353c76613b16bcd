"""What a span holds, whichever convention wrote it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sidecar.events.dialects import Said

Kind = Literal["model", "agent", "chain", "tool", "retrieval"]


@dataclass(slots=True)
class Content:
    """A `chain` is any other step of a framework. It gives no event, but may name an agent or hold its answer."""

    kind: Kind
    name: Any = None
    """The tool's, or the agent's where only this convention says so."""
    inputs: list[Said] = field(default_factory=list)
    outputs: list[Said] = field(default_factory=list)
    """One for each choice."""
    tools: Any = None
    call_id: Any = None
    arguments: Any = None
    """A tool's arguments, or a retrieval's query."""
    result: Any = None
    """What a tool, a chain or an agent returned."""
    documents: list[tuple[Any, str]] | None = None
    """Each document's id and text. None where the span does not say what was found."""
