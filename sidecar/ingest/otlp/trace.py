"""What is remembered of one trace, and what that says about each of its replies."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sidecar.events.dialects import as_text
from sidecar.ingest.otlp.attributes import loose
from sidecar.ingest.otlp.content import Kind
from sidecar.ingest.otlp.wire import Event

OVERHEAD = 400
_MAX_DEPTH = 100


class Node(NamedTuple):
    """A span's place in its trace, and what its children may take from it."""

    parent_id: str = ""
    kind: Kind | None = None
    agent: str | None = None
    conversation: str | None = None
    model: str | None = None
    tools: Any = None
    said: frozenset[int] = frozenset()
    """The fingerprints of a model's reply, or of what an agent or a chain returned."""


class Lookup(NamedTuple):
    """A tool's run, or a retrieved document. A retrieval that found nothing is one with empty text."""

    end: int
    span_id: str
    retrieved: bool
    id: str | None
    text: str | None
    flaw: str | None = None
    name: str | None = None
    arguments: Any = None
    failed: bool = False


@dataclass(slots=True)
class Trace:
    """Texts that are only compared are kept as fingerprints. `size` is about the bytes that it holds."""

    nodes: dict[str, Node] = field(default_factory=dict)
    lookups: dict[tuple[str, int], Lookup] = field(default_factory=dict)
    logged: dict[str, dict[tuple[int, int], Event]] = field(default_factory=dict)
    """By span, the messages that came as log events and wait for their reply."""
    said: set[int] = field(default_factory=set)
    """All that its models said."""
    said_under: set[tuple[str, int]] = field(default_factory=set)
    """The same, with the parent of the span that said it."""
    answered: set[int] = field(default_factory=set)
    """Replies that a user went on to answer."""
    queries: set[int] = field(default_factory=set)
    asked: dict[int, int] = field(default_factory=dict)
    """For each of the user's questions, when the last reply to it ended."""
    conversation: str | None = None
    output_tools: set[str] = field(default_factory=set)
    """The tools that only their own spans show to be typed answers, as with Strands."""
    dropped: set[tuple[str, int]] = field(default_factory=set)
    """The lookups that there was no room for."""
    last_answer: int = 0
    has_steps: bool = False
    ended: bool = False
    size: int = OVERHEAD

    def lineage(self, span_id: str) -> dict[str, Node]:
        """The span and its ancestors by their ids, as far as they have come."""
        found: dict[str, Node] = {}
        while span_id in self.nodes and span_id not in found and len(found) < _MAX_DEPTH:
            found[span_id] = node = self.nodes[span_id]
            span_id = node.parent_id
        return found

    def is_inner(self, span_id: str, end: int, text: str, question: str) -> bool:
        """Whether the trace shows that a reply went to the program, and not to the user. In doubt, it did not."""
        own, followed = fingerprint(text), end < self.last_answer
        above = list(self.lineage(span_id).values())[1:]
        if own in self.answered:
            return False
        if followed and (own in self.queries or self._is_in_tool(above)):
            return True
        # The outermost span that returned a model's words shows which of them reached the user.
        for node in reversed(above) if own in self.said else ():
            if not node.said.isdisjoint(self.said):
                # A graph's state may hold an inner reply as it was, and the last one reworded.
                return own not in node.said and (followed or len(node.said) == 1)
        # A router or a rewriter: something was looked up, and then the same question was answered again.
        again = self.asked.get(fingerprint(question), 0) if question else 0
        return end < again and any(end < lookup.end <= again for lookup in self.lookups.values())

    def _is_in_tool(self, above: list[Node]) -> bool:
        """A tool that no model called, as in an MCP server, may well be what answers the user."""
        return self.has_steps and any(node.kind in ("tool", "retrieval") for node in above)


def fingerprint(value: Any) -> int:
    """The same for a value however it was serialised or padded."""
    if isinstance(value := loose(value), str):
        return hash(value.strip())
    if isinstance(value, dict | list):
        return hash(json.dumps(value, sort_keys=True, default=str))
    return hash(as_text(value))
