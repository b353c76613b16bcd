"""The tools on offer."""

import contextlib
import re
from typing import Any

from pydantic_core import from_json

from sidecar.events.dialects.calls import unwrapped
from sidecar.events.dialects.said import as_object, first, key_of

_LATER_SCHEMA_KEYS = ("inputSchema", "parametersJsonSchema", "parameters_json_schema", "args_schema")
_GROUPS = ("functionDeclarations", "function_declarations", "tools")
_SCHEMA_WORDS = {
    "type", "properties", "required", "additionalProperties", "patternProperties", "$ref", "$schema", "anyOf",
    "oneOf", "allOf", "not", "enum", "const", "items", "if", "title", "description", "any_of",
}  # fmt: skip
_LIKE_A_SCHEMA = re.compile(r"\w*(schema|param|arg|input|propert)", re.I)
_OF_THE_RESULT = re.compile(r"output|response|result|return", re.I)
_NO_SCHEMA = ("schema_key", "input_examples", "inputExamples", "input_image_mask")
# Google's SDK writes the keywords of its schemas in snake case.
_GEMINI_WORDS = re.compile(r"any_of|additional_properties|(min|max)_(items|length|properties)")
CALLED_AS = {
    "web_search_preview": "web_search", "web_search_preview_2025_03_11": "web_search",
    "web_search_2025_08_26": "web_search", "computer_use_preview": "computer",
    "programmatic_tool_calling": "program", "mcp": "", "mcp_toolset": "", "mcp_servers": "",
}  # fmt: skip
"""Built-in tools whose calls have another name. An MCP server's tools have names that only the provider knows."""


def tool_list(tools: Any) -> Any:
    """A flat list, from a list or from a mapping of names to tools. Any other value is left to be refused."""
    tools = _parsed(tools)
    if isinstance(tools, dict):
        if not key_of(tools, *_GROUPS, "toolSpec") and not isinstance(first(tools, "name", "type"), str):
            return [{"name": name, **as_object(tool)} for name, tool in tools.items()]
        tools = [tools]
    if not isinstance(tools, list):
        return tools
    flat = []
    for tool in map(_parsed, tools):
        if not isinstance(tool, dict):
            flat.append(tool)
        elif (key := key_of(tool, *_GROUPS)) and isinstance(tool[key], list):
            flat += tool[key]
            flat += _built_in({name: value for name, value in tool.items() if name != key})
        elif "cachePoint" not in tool:
            flat += _built_in(tool) or [tool]
    return flat


def _built_in(tool: dict[str, Any]) -> list[str]:
    """Gemini offers its own tools as keys, such as `{"googleSearch": {}}`."""
    if "name" in tool or "type" in tool:
        return []
    names = [re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower() for key in tool if tool[key] is not None]
    own = (
        "google_",
        "code_execution",
        "url_context",
        "file_search",
        "computer_use",
        "retrieval",
        "mcp_servers",
    )
    return names if all(name.startswith(own) for name in names) else []


def tool_fields(given: dict[str, Any]) -> dict[str, Any]:
    """One tool, under the names of `Tool`."""
    tool = unwrapped(as_object(first(given, "toolSpec", "systemTool")) or given)
    # A provider's built-in tool, such as web search, has a type and no name.
    fields = {"name": tool.get("type"), "parameters": tool.get("input_schema"), **tool}
    if fields["parameters"] is None and (key := key_of(tool, "input_schema", *_LATER_SCHEMA_KEYS)):
        schema = as_object(tool[key])
        wrapper = key_of(schema, "json", "jsonSchema")
        fields.update(parameters=schema[wrapper] if wrapper else tool[key], schema_key=key)
    schema = _parsed(fields["parameters"])
    if schema is None:
        readable = not any(_may_be_a_schema(key, value) for key, value in tool.items())
    else:
        readable = isinstance(schema, dict) and (not schema or _is_schema(schema))
    if isinstance(schema, dict) and _is_geminis(schema):
        schema = _from_gemini(schema)
    fields["parameters"] = schema if isinstance(schema, dict) else None
    if not isinstance(fields["name"], str | int):
        fields["name"], readable = "", False
    if not isinstance(fields.get("annotations"), dict):
        # LangChain's MCP adapter keeps the hints in `metadata`.
        hints = {key: value for key, value in as_object(tool.get("metadata")).items() if key.endswith("Hint")}
        fields["annotations"] = hints or None
    elif any(key.endswith("_hint") for key in fields["annotations"]):
        fields["annotations"] = {_camel(key): value for key, value in fields["annotations"].items()}
    return fields if readable else {**fields, "unreadable": True}


def _may_be_a_schema(key: str, value: Any) -> bool:
    if not value or not isinstance(value, dict | list | str) or key in _NO_SCHEMA:
        return False
    has_fields = isinstance(as_object(value).get("properties"), dict)
    return not _OF_THE_RESULT.match(key) and (has_fields or _LIKE_A_SCHEMA.match(key) is not None)


def _is_schema(schema: dict[str, Any]) -> bool:
    """A Zod object, or a bare mapping of names to types, would let any arguments through."""
    if key_of(schema, "_def", "def", "~standard"):
        return False
    words = schema.keys() & _SCHEMA_WORDS
    return bool(words - {"title", "description"}) or words == schema.keys()


def _is_geminis(schema: dict[str, Any]) -> bool:
    """Google's SDK writes every keyword, with null for those that are not set."""
    return "property_ordering" in schema or ("propertyOrdering" in schema and None in schema.values())


def _from_gemini(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_from_gemini(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    own = _is_geminis(schema)
    return {
        _camel(key) if own and _GEMINI_WORDS.fullmatch(key) else key: _from_gemini(value)
        for key, value in schema.items()
        if value is not None
    }


def _camel(name: str) -> str:
    return re.sub(r"_([a-z])", lambda found: found[1].upper(), name)


def _parsed(value: Any) -> Any:
    """Spans and database columns hold JSON as text."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            return from_json(value)
    return value
