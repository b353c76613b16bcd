"""The parts that are content: text, documents and media, in a message or in a tool's answer."""

import base64
from typing import Any

from sidecar.events.dialects.said import as_object, as_text, first, key_of

TEXTS = frozenset({"text", "input_text", "output_text", "refusal", "knowledge"})
DOCUMENTS = frozenset({"document", "search_result", "searchResult", "text-plain", "resource"})
_MEDIA = {
    "image": ("image", "image_url", "input_image", "image-data", "image-url", "image-file-id", "image_file",
              "computer_screenshot"),
    "audio": ("audio", "input_audio", "output_audio", "audio_url"),
    "video": ("video", "video_url"),
    "file": ("file", "input_file", "file-data", "file-url", "file-id", "media", "blob", "uri", "binary",
             "container_upload", "inlineData", "inline_data", "fileData", "file_data", *DOCUMENTS),
}  # fmt: skip
MEDIA = {kind: medium for medium, kinds in _MEDIA.items() for kind in kinds}
_MIME_TYPES = ("mime_type", "mimeType", "media_type", "mediaType", "modality")
_PAYLOADS = ("data", "base64", "blob", "image_url", "input_audio", "file_data", "file_id", "fileId")


def text_of(part: dict[str, Any]) -> str:
    text = first(part, "text", "refusal", "content")
    return as_text(text.get("value", text) if isinstance(text, dict) else text)


def placeholder(kind: str, body: dict[str, Any]) -> str:
    """Such as `[image]`. It says that something was there, which no stage can read."""
    medium = as_text(first(body, *_MIME_TYPES)).partition("/")[0]
    return f"[{medium if medium in _MEDIA else MEDIA[kind]}]"


def document_text(body: dict[str, Any]) -> str | None:
    """The text of a document or a text file. None for one that is not text, or is only pointed to."""
    inner = as_object(first(body, "source", "resource", "file"))
    for holder in (inner, body):
        text = first(holder, "text", "content") if holder.get("type") != "blob" else None
        if isinstance(text, list):
            return "\n".join(as_text(as_object(block).get("text", "[image]")) for block in text)
        if isinstance(text, str):
            return text
        if holder.get("type") == "text" and isinstance(holder.get("data"), str):
            return str(holder["data"])
    plain = body.get("format") in ("txt", "md", "csv", "html") or any(
        as_text(first(holder, *_MIME_TYPES)).startswith("text/") for holder in (inner, body)
    )
    return _decoded(first({**body, **inner}, "bytes", "data", "base64", "blob", "file_data", "url"), plain)


def _decoded(data: Any, plain: bool) -> str | None:
    if not isinstance(data, str) or not (plain or data.startswith("data:text/")):
        return None
    try:
        # Google's SDK writes the URL-safe alphabet.
        return base64.b64decode(data.rpartition(";base64,")[2], b"-_", validate=True).decode()
    except ValueError:
        # The Vercel AI SDK and boto3 take the text itself where base64 could stand.
        return None if data.startswith(("http:", "https:", "data:")) else data


def result_text(content: Any) -> str:
    """A tool's answer, from text, content parts, MCP's result or any other JSON."""
    if isinstance(content, str):
        return content
    if is_mcp_result(content):
        parts, structured = content["content"], first(content, "structuredContent", "structured_content")
        return "\n".join(map(_result_part, parts)) or as_text(structured)
    # A tool may answer with a list of rows, which is data and not a list of content parts.
    if isinstance(content, list) and any(map(_is_content, content)):
        return "\n".join(map(_result_part, content))
    return as_text(content)


def is_mcp_result(value: Any) -> bool:
    if not (isinstance(value, dict) and isinstance(value.get("content"), list)):
        return False
    known = {"content", "isError", "is_error", "structuredContent", "structured_content", "_meta", "meta"}
    return value.keys() <= known | {"resultType", "result_type"}


def reports_error(result: Any) -> bool | None:
    """What MCP's result says of itself."""
    flag = first(result, "isError", "is_error") if isinstance(result, dict) else None
    return flag if isinstance(flag, bool) else None


def _is_content(part: Any) -> bool:
    if not isinstance(part, dict) or not isinstance(kind := part.get("type"), str):
        return False
    if kind in TEXTS:
        return "text" in part
    if kind in ("search_result", "web_search_result"):
        return key_of(part, "content", "encrypted_content") is not None
    # A row such as {"type": "file", "name": "a.txt"} holds no file.
    holds = key_of(part, *_PAYLOADS) or key_of(part, "source", "resource")
    return kind in MEDIA and bool(holds)


def _result_part(part: Any) -> str:
    if not _is_content(part):
        return as_text(part)
    kind = part["type"]
    if kind in TEXTS:
        return text_of(part)
    if kind == "web_search_result":
        return as_text({key: value for key, value in part.items() if key != "encrypted_content"})
    return document_text(part) or placeholder(kind, part)


def converse_result_text(blocks: Any) -> str:
    """Bedrock's blocks have no `type`: each is named by its one key."""
    if not isinstance(blocks, list):
        return as_text(blocks)
    texts = []
    for block in blocks:
        kind = key_of(as_object(block), "text", "json", "document", "searchResult", "image", "video")
        if kind is None or kind in ("text", "json"):
            texts.append(as_text(block[kind] if kind else block))
        else:
            body = as_object(block[kind])
            texts.append(document_text(body) or placeholder(kind, body))
    return "\n".join(texts)
