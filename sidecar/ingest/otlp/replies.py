"""Undoes what instrumentation does to messages and results, so that the shared reader can read them."""

from typing import Any

from sidecar.events import dialects
from sidecar.events.dialects import Said, as_text
from sidecar.events.dialects.content import converse_result_text
from sidecar.ingest.otlp.attributes import loose
from sidecar.ingest.values import as_object, first, objects

_BETWEEN_PARTS = "\0\ue000\0"
_MOST_CHOICES = 8
_PASSAGES = ("page_content", "content", "text")


def messages(given: list[Any]) -> list[Said]:
    read = [dialects.read_message(each, f"/{index}") for index, each in enumerate(given)]
    for said in read:
        if said.results:
            said.results = [each._replace(text=_without_blocks(each.text)) for each in said.results]
    return read


def request(value: Any) -> list[Said]:
    """The messages in a whole request, a list of messages or a bare prompt."""
    given = dialects.request_messages(value) if isinstance(value, dict) else value
    if isinstance(given, list) and len(given) == 1 and isinstance(given[0], list):
        given = given[0]  # LangChain's batch of one
    if isinstance(given, list) and all(isinstance(each, dict) for each in given):
        return messages(given)
    return [Said("user", as_text(value))] if value else []


def response(value: Any) -> list[Said]:
    """The choices in a provider's whole response or a framework's. None of them, for any other value."""
    fields = as_object(value)
    if isinstance(generations := fields.get("generations"), list):
        each_one = [each for batch in generations for each in objects(batch)]
        return replies([each.get("message") or reply(each.get("text")) for each in each_one], True)
    given = fields.get("messages", value)
    found = dialects.response_messages(list(map(loose, given)) if isinstance(given, list) else given)
    return replies(found or [], "choices" in fields or "candidates" in fields)


def reply(content: Any, calls: Any = None) -> dict[str, Any]:
    return {"role": "assistant", "content": content, "tool_calls": calls}


def replies(given: list[Any], are_choices: bool | None = None) -> list[Said]:
    """One for each choice. With `are_choices` unknown, streamed pieces give themselves away by their text."""
    read = [_with_written_calls(dialects.read_message(each, "", _BETWEEN_PARTS)) for each in given]
    for said in read:
        if _BETWEEN_PARTS in said.text:
            said.text = _joined(said.text.split(_BETWEEN_PARTS))
    if are_choices or len(read) < 2:
        return read
    spaced = any(said.text.startswith(" ") or said.text.endswith(" ") for said in read)
    if are_choices is None and len(read) <= _MOST_CHOICES and not spaced:
        return read
    whole = Said("assistant", _joined([said.text for said in read if said.text]))
    for said in read:
        whole.results += said.results
        whole.unknown += said.unknown
    # A stream's last piece may repeat the calls of those before it.
    calls = (call for said in read for call in said.calls)
    whole.calls = list({call.id or (call.name, as_text(call.arguments)): call for call in calls}.values())
    return [whole]


def _joined(pieces: list[str]) -> str:
    """Whole sentences get a line each. Streamed pieces get nothing between them, or a key could hide in two."""
    if len(pieces) == 1:
        return pieces[0]
    if len(pieces) > 2 and pieces[-1] == "".join(pieces[:-1]):
        return pieces[-1]
    whole = all(" " in piece and piece.endswith((".", "!", "?", ":")) for piece in pieces[:-1])
    return ("\n" if whole and not any(piece[:1].isspace() for piece in pieces) else "").join(pieces)


def _with_written_calls(said: Said) -> Said:
    """Some instrumentation puts a reply's calls, or all its parts, in its text as JSON."""
    value = loose(said.text)
    if isinstance(value, str) or said.calls:
        return said
    found = dialects.response_messages(value) or dialects.response_messages([value]) or ()
    written = [dialects.read_message(each) for each in found]
    return written[0] if len(written) == 1 and written[0].calls else said


def parts_in(content: Any) -> Any:
    """Content that was a list of parts before it was written as text. Any other content stays as it is."""
    parts = loose(content)
    if not (parts and isinstance(parts, list) and all("type" in as_object(part) for part in parts)):
        return content
    return content if dialects.read_content(parts).unknown else parts


def _without_blocks(text: str) -> str:
    """Strands writes a result as Bedrock's blocks."""
    blocks = loose(text) if text.startswith(('[{"text":', '[{"json":')) else None
    if isinstance(blocks, list) and all(len(as_object(block)) == 1 for block in blocks):
        return converse_result_text(blocks)
    return text


def tool_result(value: Any) -> tuple[str | None, bool]:
    """A tool's answer without the framework's wrappers, and whether those say that it failed."""
    if value is None:
        return None, False
    inner = loose(value)
    if as_object(inner).keys() == {"output", "kwargs"}:
        value = inner = inner["output"]  # OpenLLMetry
    fields = as_object(inner)
    if "tool_call_id" in as_object(first(fields, "data", "kwargs") or fields):
        for result in dialects.read_message(fields).results:
            return result.text, bool(result.is_error)
    failed = first(fields, "isError", "is_error") is True
    return _without_blocks(dialects.result_text(value)), failed


def documents(value: Any) -> list[tuple[Any, str]] | None:
    """The id and text of each document that a retriever returned."""
    found = value.get("documents", [value]) if isinstance(value, dict) else value
    if isinstance(found, str):
        found = [found]
    if not isinstance(found, list):
        return None
    opened = [as_object(each).get("kwargs", each) for each in found]
    return [
        (each.get("id"), as_text(first(each, *_PASSAGES)))
        if isinstance(each, dict)
        else (None, as_text(each))
        for each in opened
    ]


def delivered(result: Any) -> list[Any]:
    """The answers that an agent's or a graph's return value may have given its user."""
    value = loose(result)
    fields = as_object(as_object(value).get("outputs", value))
    texts = [each for each in fields.values() if isinstance(each, str)]
    if "messages" not in fields:
        texts.append(value)
    for given in reversed(objects(fields.get("messages"))):
        said = dialects.read_message(given)
        if said.role == "user":
            break
        texts += [said.text] if said.role == "assistant" else []
    return texts
