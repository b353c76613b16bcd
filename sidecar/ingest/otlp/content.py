"""What a span holds, whichever convention wrote it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sidecar.events.reading import as_text

Kind = Literal["model", "agent", "tool", "retrieval"]


@dataclass
class Content:
    """Messages are in OpenAI's form. `evidence` is (id, text), with None for an id that is not known."""

    kind: Kind
    inputs: list[dict[str, Any]] = field(default_factory=list)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    tools: Any = None
    evidence: list[tuple[Any, str]] = field(default_factory=list)


def message(role: Any, text: str, calls: list[dict[str, Any]] | None = None) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": as_text(role) or "assistant", "content": text or None}
    return {**fields, "tool_calls": calls} if calls else fields


def call(id: Any, name: Any, arguments: Any) -> dict[str, Any]:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
