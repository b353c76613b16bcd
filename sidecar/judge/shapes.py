"""A reply type as a judge is told of it: a JSON Schema for the server, and a short sketch for the prompt."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import BaseModel

Node = dict[str, Any]

_BOUND = re.compile("min|max|exclusive|multipleOf|uniqueItems")


class Shape(NamedTuple):
    """The form of a reply, once as a JSON Schema and once in brief for the prompt."""

    schema: Node
    sketch: str
    size: int
    """The schema's length in bytes. Some providers count it as input."""


@lru_cache(maxsize=512)
def shape(reply: type[BaseModel]) -> Shape:
    full = reply.model_json_schema()
    inlined = _inlined(full, full.get("$defs", {}))
    schema = {"title": re.sub(r"\W", "_", reply.__name__)[:64], **_closed(inlined)}
    return Shape(schema, _sketch(inlined), len(json.dumps(schema)))


def is_closed(schema: Any) -> bool:
    """Whether every value has a fixed form, as the strict modes of providers require."""
    if "anyOf" in schema:
        return all(map(is_closed, schema["anyOf"]))
    if schema.get("type") == "object":
        return "properties" in schema and all(map(is_closed, schema["properties"].values()))
    if schema.get("type") == "array":
        return "items" in schema and is_closed(schema["items"])
    return "type" in schema


def unbounded(schema: Node) -> Node:
    """Without limits on numbers and lengths, which Anthropic refuses. The reply is still held to them."""
    return _mapped({key: value for key, value in schema.items() if not _BOUND.match(key)}, unbounded)


def _mapped(node: Node, visit: Callable[[Node], Node]) -> Node:
    if "properties" in node:
        node["properties"] = {name: visit(child) for name, child in node["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = visit(node[key])
    for key in ("anyOf", "oneOf", "prefixItems"):
        if key in node:
            node[key] = [visit(child) for child in node[key]]
    return node


def _inlined(node: Node, definitions: Node) -> Node:
    if reference := node.get("$ref"):
        name = reference.rpartition("/")[2]
        # A class's docstring is for programmers; a field's description is for the judge.
        target = _less(definitions.get(name, {}), "description")
        return _inlined(target | _less(node, "$ref"), _less(definitions, name))
    return _mapped(_less(node, "$defs", "title", "default"), lambda child: _inlined(child, definitions))


def _closed(node: Node) -> Node:
    """Descriptions are left to the sketch, so that they are not paid for twice."""
    node = _mapped(_less(node, "description"), _closed)
    if "const" in node:
        node["enum"] = [node.pop("const")]
    if "properties" in node:
        node |= {"required": list(node["properties"]), "additionalProperties": False}
    return node


def _less(node: Node, *keys: str) -> Node:
    return {key: value for key, value in node.items() if key not in keys}


def _sketch(node: Node) -> str:
    if "properties" in node:
        members = (f'"{name}": {_described(child)}' for name, child in node["properties"].items())
        return f"{{{', '.join(members)}}}"
    if choices := node.get("anyOf") or node.get("oneOf"):
        return " or ".join(map(_sketch, choices))
    if "enum" in node or "const" in node:
        return "|".join(
            json.dumps(value, ensure_ascii=False) for value in node.get("enum", [node.get("const")])
        )
    if "items" in node:
        fixed = node.get("minItems") == node.get("maxItems", -1)
        count = f" {node['minItems']} in all" if fixed else ""
        return f"[{_sketch(node['items'])}, ...{count}]"
    if isinstance(node.get("additionalProperties"), dict):
        return f'{{"name": {_sketch(node["additionalProperties"])}, ...}}'
    if "minimum" in node and "maximum" in node:
        return f"{node['type']} from {node['minimum']:g} to {node['maximum']:g}"
    return str(node.get("type", "any value"))


def _described(node: Node) -> str:
    description = node.get("description", "").rstrip(".")
    return f"{_sketch(node)} ({description})" if description else _sketch(node)
