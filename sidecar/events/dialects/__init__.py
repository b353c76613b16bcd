"""The one reader of messages, tool calls, results and tool definitions, in every vendor's form.

Events, files, spans and requests all come through here. It takes JSON values and never refuses one:
a part that it does not know becomes text, which the rules read, and its type is named.
"""

from sidecar.events.dialects.calls import call_fields
from sidecar.events.dialects.content import result_text
from sidecar.events.dialects.definitions import CALLED_AS, tool_fields, tool_list
from sidecar.events.dialects.messages import (
    read_content,
    read_message,
    request_messages,
    response_messages,
    role_named,
)
from sidecar.events.dialects.pairing import paired
from sidecar.events.dialects.said import (
    UNKNOWN_PARTS,
    Call,
    Document,
    Result,
    Role,
    Said,
    answered,
    as_object,
    as_text,
)

__all__ = [
    "CALLED_AS",
    "UNKNOWN_PARTS",
    "Call",
    "Document",
    "Result",
    "Role",
    "Said",
    "answered",
    "as_object",
    "as_text",
    "call_fields",
    "paired",
    "read_content",
    "read_message",
    "request_messages",
    "response_messages",
    "result_text",
    "role_named",
    "tool_fields",
    "tool_list",
]
