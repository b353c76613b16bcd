"""pydantic-ai's own messages. A request holds the system prompt, the user's words and tools' results at once."""

from collections.abc import Iterator
from typing import Any

from sidecar.events.dialects.said import Role, as_object, as_text

INSTRUCTION = "pydantic-ai-instruction"
"""The type given to a part that is the application speaking to the model."""

_ROLES: dict[str, Role] = {"request": "user", "response": "assistant"}
_TYPES = {
    "system-prompt": INSTRUCTION, "instruction-delta": INSTRUCTION, "builtin-tool-call": "tool-call",
    "tool-return": "tool_result", "builtin-tool-return": "tool_result", "retry-prompt": "tool_result",
    "text-content": "text", "structured-content": "text", "image-url": "image", "audio-url": "audio",
    "video-url": "video", "document-url": "file", "uploaded-file": "file", "binary": "binary",
    "cache-point": "cachePoint",
}  # fmt: skip
# The framework's bookkeeping, and its complaints about a reply, which quote that reply and are no evidence.
_UNSEEN = (
    "retry-feedback", "instruction-baseline", "tool-availability-delta", "capability-load-delta",
    "model-settings-delta",
)  # fmt: skip


def role_of(message: dict[str, Any]) -> Role | None:
    """None for any other value, such as a structured answer that has a `kind`."""
    kind, parts = message.get("kind"), message.get("parts")
    if not (isinstance(kind, str) and isinstance(parts, list)):
        return None
    return _ROLES.get(kind) if all("part_kind" in as_object(part) for part in parts) else None


def typed_parts(message: dict[str, Any], path: str) -> Iterator[tuple[Any, str]]:
    """Each part under a `type` that the shared reader knows, with its pointer."""
    for index, part in enumerate(message["parts"]):
        kind, content, place = as_text(part["part_kind"]), part.get("content"), f"{path}/parts/{index}"
        if kind in _UNSEEN or (kind == "retry-prompt" and part.get("tool_name") is None):
            continue
        if kind == "capability" and as_object(part.get("rendering")).get("voice") == "instruction":
            kind = "system-prompt"
        if kind in ("user-prompt", "file", "capability"):
            listed = isinstance(content, list)
            for number, item in enumerate(content if listed else [content]):
                typed = _evidence(item) if kind == "capability" else _typed(item)
                yield typed, f"{place}/content/{number}" if listed else f"{place}/content"
        elif kind == "speech":
            yield part.get("transcript") or {"type": "audio"}, place
        elif _TYPES.get(kind) == "tool_result":
            failed = kind == "retry-prompt" or part.get("outcome") not in (None, "success")
            yield (
                {**part, "type": "tool_result", "content": _returned(content), "is_error": failed or None},
                place,
            )
        else:
            yield {**part, "type": _TYPES.get(kind, kind)}, place
    if message.get("instructions"):
        yield {"type": INSTRUCTION, "content": message["instructions"]}, f"{path}/instructions"


def _typed(item: Any) -> Any:
    kind = as_text(as_object(item).get("kind"))
    return {**item, "type": _TYPES.get(kind, kind)} if kind else item


def _evidence(item: Any) -> Any:
    """What the application gives the model as data was not said by the user."""
    item = _typed(item)
    text = item.get("content") if as_object(item).get("type") == "text" else item
    return {"type": "document", "text": text} if isinstance(text, str) else item


def _returned(content: Any) -> Any:
    """A tool may return files, alone or among other values."""
    items = content if isinstance(content, list) else [content]
    files = [as_object(item).get("kind") == "binary" and "media_type" in item for item in items]
    return (
        [_typed(item) if file else item for item, file in zip(items, files, strict=True)]
        if any(files)
        else content
    )
