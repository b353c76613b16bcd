"""Messages, and the requests and responses that hold them."""

import re
from collections.abc import Iterator
from typing import Any

from sidecar.events.dialects import calls, pydantic_ai
from sidecar.events.dialects.content import MEDIA, TEXTS, document_text, placeholder, text_of
from sidecar.events.dialects.said import (
    Document,
    Result,
    Role,
    Said,
    as_name,
    as_object,
    as_text,
    first,
    key_of,
)

_ROLES: dict[str, Role] = {
    "system": "system", "developer": "system", "user": "user", "human": "user",
    "tool": "tool", "function": "tool",
    "assistant": "assistant", "ai": "assistant", "model": "assistant",
    "bot": "assistant", "agent": "assistant",
}  # fmt: skip
# Reasoning, which no user sees, and marks that hold nothing that was said.
_HIDDEN = frozenset({
    "thinking", "redacted_thinking", "reasoning", "redacted-reasoning", "reasoning_text", "summary_text",
    "reasoningContent", "reasoning_content", "cachePoint", "step-start", "source", "source-url",
    "source-document", "item_reference", "compaction", "compaction_trigger", "mcp_list_tools",
    "mcp_approval_response", "tool-approval-request", "tool-approval-response", "token_budget",
})  # fmt: skip
# Bedrock's and Gemini's parts have no `type`: the one key that is set says what they are.
_KEYED = (
    "toolUse", "toolResult", "functionCall", "function_call", "functionResponse", "function_response",
    "toolCall", "tool_call", "toolResponse", "tool_response", "executableCode", "executable_code",
    "codeExecutionResult", "code_execution_result", "inlineData", "inline_data", "fileData", "file_data",
    "image", "audio", "video", "document", "searchResult", "reasoningContent", "cachePoint",
    "citationsContent", "guardContent",
)  # fmt: skip
_PLAIN = {"role", "content", "name", "tool_call_id"}
_SIGNATURES = {"thought", "thoughtSignature", "thought_signature"}
_LISTS_OF_CALLS = ("tool_calls", "toolCalls", "invalid_tool_calls", "function_call", "toolInvocations")
_BESIDE_CONTENT = frozenset({"refusal", "audio", "additional_kwargs", *_LISTS_OF_CALLS})
_LOOSE = ("bot", "agent", "model")
_TYPE_NAME = re.compile(r"[A-Za-z][A-Za-z_.-]{0,39}[0-9_]{0,10}")


def role_named(name: Any) -> Role | None:
    return _ROLES.get(str(name).strip().lower())


def read_message(message: Any, path: str = "", separator: str = "\n") -> Said:
    """One message, or one item of OpenAI's Responses API. `separator` joins its text parts."""
    if not isinstance(message, dict):
        return read_content(message, path, separator)
    if message.keys() <= _PLAIN and type(text := message.get("content")) is str:
        # Most messages are this plain.
        role, id = role_named(message.get("role")), as_name(message.get("tool_call_id"))
        if role == "tool":
            return Said(
                role, results=[Result(id, text, f"{path}/content", None, as_name(message.get("name")))]
            )
        if role:
            return Said(role, text, f"{path}/content")
    if "kind" in message and (role := pydantic_ai.role_of(message)):
        said = Said(role, path=f"{path}/parts")
        texts = [_part(part, place, said) for part, place in pydantic_ai.typed_parts(message, path)]
        said.text = separator.join(filter(None, texts))
        return _with_own_files(said, separator)
    role, message, path = _opened(message, path)
    kind = _kind(message) if role is None and "role" not in message else None
    if kind and (kind in _HIDDEN or calls.is_result(kind) or calls.is_call(kind, message)):
        said = Said("tool" if calls.is_result(kind) else "assistant", path=path)
        said.text = _part(message, path, said)
        return said
    key = "parts" if message.get("parts") else "content"
    if role is None and message.get(key) is None and not key_of(message, *_LISTS_OF_CALLS):
        said = Said(path=path)
        said.text = _unknown(message, said)
        return said
    if role == "tool" and not _holds_results(message.get(key)):
        fields = {**message, "id": None, "output": None}
        if key == "parts":
            fields["content"] = read_content(message[key]).text
        return Said(role, path=path, results=[calls.read_result("", fields, path)])
    said = read_content(message.get(key), f"{path}/{key}", separator)
    said.role = role
    if role is None:
        said.unknown.append("role")
    if said.documents:
        _with_own_files(said, separator)
    if not _BESIDE_CONTENT.isdisjoint(message):
        _beside_content(message, path, said, separator)
    return said


def _with_own_files(said: Said, separator: str) -> Said:
    """A file that the agent wrote is part of its answer, and no evidence for it."""
    if said.role in ("assistant", None):
        said.text = separator.join(filter(None, (said.text, *(each.text for each in said.documents))))
        said.documents.clear()
    return said


def _opened(message: dict[str, Any], path: str) -> tuple[Role | None, dict[str, Any], str]:
    """The role and the fields, out of the two wrappers in which LangChain serialises a message."""
    name = message.get("role")
    if name is not None:
        return role_named(name), message, path
    name = message.get("type")
    if isinstance(message.get("kwargs"), dict) and isinstance(message.get("id"), list) and message["id"]:
        name, message, path = message["id"][-1], message["kwargs"], f"{path}/kwargs"
    elif "content" in as_object(message.get("data")):
        message, path = message["data"], f"{path}/data"
    elif "content" not in message:
        return pydantic_ai.role_of(message), message, path
    name = message.get("role") or as_text(name).removesuffix("Chunk").removesuffix("Message")
    return role_named(name), message, path


def _holds_results(content: Any) -> bool:
    return isinstance(content, list) and any(
        isinstance(part, dict) and (calls.is_result(kind := _kind(part)) or kind == "tool-approval-response")
        for part in content
    )


def _beside_content(message: dict[str, Any], path: str, said: Said, separator: str) -> None:
    extra = as_object(message.get("additional_kwargs"))
    texts = [said.text or as_text(message.get("refusal") or extra.get("refusal"))]
    if audio := as_object(message.get("audio") or extra.get("audio")):
        texts.append(as_text(audio.get("transcript")) or "[audio]")
    for holder, place in ((message, path), (extra, f"{path}/additional_kwargs")):
        for key in _LISTS_OF_CALLS:
            if listed := holder.get(key):
                texts += _listed_calls(listed, f"{place}/{key}", said)
    said.text = separator.join(filter(None, texts))


def _listed_calls(listed: Any, path: str, said: Said) -> Iterator[str]:
    """LangChain may hold one call three times: as a part, parsed, and as the provider sent it."""
    known = {(call.id, call.name) for call in said.calls}
    names = {name for _, name in known}
    for index, item in enumerate(listed if isinstance(listed, list) else [listed]):
        place = f"{path}/{index}" if isinstance(listed, list) else path
        call, result = calls.read_call(as_text(as_object(item).get("type")), as_object(item), place)
        if call is None:
            yield _unknown(item, said, "tool_call") if item else ""
        elif (call.id, call.name) not in known and (call.id or call.name not in names):
            said.calls.append(call)
            said.results += [result] if result else []


def read_content(content: Any, path: str = "", separator: str = "\n") -> Said:
    """A message's content: text, a part, a list of parts, or a structured answer."""
    if isinstance(content, dict) and _is_known(content):
        said = Said(path=path)
        said.text = _part(content, path, said)
    elif isinstance(content, list):
        said = Said(path=path)
        texts = [_part(part, f"{path}/{index}", said) for index, part in enumerate(content)]
        said.text = separator.join(filter(None, texts))
    else:
        said = Said(None, as_text(content), path)
    return said


def _kind(part: dict[str, Any]) -> str:
    if isinstance(kind := part.get("type"), str):
        return kind
    if isinstance(part.get("text"), str):
        return "reasoning" if part.get("thought") else "text"
    return next((key for key in _KEYED if isinstance(part.get(key), dict)), "")


def _part(part: Any, path: str, said: Said) -> str:
    """Adds what the part holds to `said`, and returns its text."""
    if not isinstance(part, dict):
        return as_text(part)
    kind = _kind(part)
    if kind in TEXTS:
        return text_of(part)
    if kind in _HIDDEN or (not kind and all(part[key] is None for key in part.keys() - _SIGNATURES)):
        return ""
    body = part
    if kind and "type" not in part:
        body, path = part[kind], f"{path}/{kind}"
    if calls.is_result(kind):
        said.results.append(calls.read_result(kind, body, path))
        return ""
    if calls.is_call(kind, body):
        call, result = calls.read_call(kind, body, path)
        if call:
            said.calls.append(call)
            said.results += [result] if result else []
            return ""
    elif kind in MEDIA:
        if (text := document_text(body)) is None:
            return placeholder(kind, body)
        if text:
            said.documents.append(Document(as_name(first(body, "title", "name", "filename")), text, path))
        return ""
    elif kind == pydantic_ai.INSTRUCTION:
        said.instructions += (Document(None, text_of(part), path),)
        return ""
    elif kind == "citationsContent":
        return document_text(body) or ""
    elif kind == "guardContent":
        return as_text(as_object(body.get("text")).get("text", "[image]"))
    return _unknown(part, said)


def _unknown(part: Any, said: Said, kind: str = "") -> str:
    """Each value on a line with its key, unescaped, since a key such as `password` says what a value is."""
    fields = as_object(part)
    keys = [key for key, value in fields.items() if value is not None]
    kind = kind or as_text(first(fields, "type", "part_kind") or (keys[0] if len(keys) == 1 else ""))
    # The name goes into metrics and verdicts, which hold no text of an agent's.
    said.unknown.append(kind if _TYPE_NAME.fullmatch(kind) else "unnamed")
    if "type" not in fields:
        return as_text(part)
    lines = []
    waiting: list[tuple[str, Any]] = [("", {key: fields[key] for key in keys if key != "type"})]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += reversed(value.items())
        elif isinstance(value, list):
            waiting += ((key, item) for item in reversed(value))
        elif value is not None:
            lines.append(as_text(value) if key == "text" else f"{key}: {as_text(value)}")
    return "\n".join(lines) or f"[{said.unknown[-1]}]"


def _is_known(part: Any) -> bool:
    """Whether it is surely a part of a message, and no structured answer that happens to have a `type`."""
    if not isinstance(part, dict):
        return False
    kind = _kind(part)
    if kind in TEXTS:
        return "type" in part and key_of(part, "text", "refusal") is not None
    if kind in _HIDDEN:
        return key_of(part, "signature", "summary", "encrypted_content", "reasoningContent") is not None
    if not calls.is_call(kind, part) or kind in ("custom", "program"):
        return False
    if "type" not in part or kind in ("function_call", "tool_call", "tool_use", "tool-call"):
        return True
    return key_of(part, "call_id", "toolCallId", "function") is not None or {"id", "status"} <= part.keys()


def _is_reply(message: Any) -> bool:
    if not isinstance(message, dict):
        return False
    role, fields, _ = _opened(message, "")
    # A structured answer may well have a `role` of "agent", or a `type` of "model".
    named = message.get("role", "assistant") in ("assistant", "model") and message.get("type") not in _LOOSE
    return (
        role == "assistant" and named and any(key in fields for key in ("content", "parts", *_LISTS_OF_CALLS))
    )


def response_messages(response: Any) -> list[Any] | None:
    """The messages of a provider's response, of a reply, or of a reply's parts. None for any other value."""
    if isinstance(response, dict):
        if _is_reply(response):
            return [response]
        if _holds_nothing(response):
            return [{"role": "assistant", "content": ""}]
        inner = response.get("output")
        if response.get("object") == "response" and isinstance(inner, list):
            return inner
        for key, field in (("choices", "message"), ("candidates", "content")):
            if isinstance(response.get(key), list):
                found = [as_object(each).get(field) for each in response[key]]
                return found if found and all(map(_is_reply, found)) else None
        message = as_object(inner).get("message")
        return [message] if _is_reply(message) else None
    if not isinstance(response, list) or not all(isinstance(item, dict) for item in response):
        return None
    roles = {_opened(item, "")[0] for item in response}
    if any(map(_is_reply, response)):
        return None if roles & {"user", "system"} else response
    known = [item for item in response if _is_known(item)]
    if known and (len(known) == len(response) or any(_kind(item) not in TEXTS for item in known)):
        return [{"role": "assistant", "content": response}]
    return None


def _holds_nothing(response: dict[str, Any]) -> bool:
    """Whether it is a provider's response with no message, as when a filter blocked it or tokens ran out."""
    if response.get("object") == "response":
        return response.get("output") == [] and response.get("status") not in ("queued", "in_progress")
    if response.get("object") == "chat.completion":
        return response.get("choices") == []
    candidates = response.get("candidates") or []
    if not isinstance(candidates, list) or any("text" in as_object(each) for each in candidates):
        return False
    stopped = any(key_of(as_object(each), "finishReason", "finish_reason") for each in candidates)
    blocked = key_of(
        as_object(first(response, "promptFeedback", "prompt_feedback")), "blockReason", "block_reason"
    )
    contents = (as_object(each).get("content") or {} for each in candidates)
    return bool(stopped or blocked) and all(
        isinstance(each, dict) and not any(value for key, value in each.items() if key != "role")
        for each in contents
    )


def request_messages(request: dict[str, Any]) -> list[Any] | None:
    """The messages of a provider's request, with its system prompt first. None if it has none."""
    listed = first(request, "messages", "contents")
    if listed is None and "model" in request:
        listed = request.get("input")
    if isinstance(listed, str):
        listed = [{"role": "user", "content": listed}]
    if not isinstance(listed, list):
        return None
    settings = {**as_object(request.get("config")), **request}
    system = first(settings, "system", "instructions", "systemInstruction", "system_instruction")
    system = as_object(system).get("parts", system)
    # Gemini takes a message without a role as the user's.
    listed = [{**each, "role": "user"} if _lacks_role(each) else each for each in listed]
    return [{"role": "system", "content": system}, *listed] if system else listed


def _lacks_role(message: Any) -> bool:
    return isinstance(message, dict) and message.keys() <= {"parts", "role"} and not message.get("role")
