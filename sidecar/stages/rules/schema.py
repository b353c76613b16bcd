"""The `schema` stage."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cached_property, reduce
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_serializer
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import from_json, to_json
from pydantic_core.core_schema import ErrorType

from sidecar.chain.context import Context, Resources
from sidecar.chain.stage import Stage
from sidecar.errors import ConfigError
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.reading import pointer
from sidecar.events.results import passed
from sidecar.masking.values import safe_pointer
from sidecar.stages.rules.json_schema import JsonSchema, Violation
from sidecar.stages.rules.parts import MAX_FINDINGS, replies

_FENCED = re.compile(r"```[\w-]*\s(.*)```", re.DOTALL)
_SYNTAX = "json"
_STRUCTURE = frozenset({"properties", "required", "items", "prefixItems", "additionalProperties"})


class Schema(Stage):
    """Fails an output that does not fit a JSON Schema or a pydantic model, as a value or as JSON text."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    kind = "schema"

    shape: Annotated[dict[str, Any] | str | SkipJsonSchema[type[BaseModel]], Field(alias="schema")]
    """A JSON Schema, the path of a JSON file that holds one, or a pydantic model (`package.module:Model`)."""
    formats: bool = True
    """Check `format`, such as `date` or `email`."""
    fenced: bool = False
    """Accept JSON text inside a Markdown code fence."""

    @field_serializer("shape")
    def _by_name(self, shape: Any) -> Any:
        return f"{shape.__module__}:{shape.__qualname__}" if isinstance(shape, type) else shape

    @property
    def quick(self) -> bool:
        # A model's validators are the user's code.
        return self._model is None

    def prepare(self, resources: Resources) -> None:
        if self._model is None:
            _ = self._validator

    def fingerprint(self) -> Any:
        return self._model.model_json_schema() if self._model else self._schema

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        output = event.output
        if (
            type(output) is str
            and self._is_for_text
            and not event.candidates
            and self._validator.is_valid(output)
        ):
            return passed("The output fits the schema.")
        if output is None and not event.candidates:
            return StageResult(outcome="not_applicable", reason="There is no output, only tool calls.")
        if event.incomplete and isinstance(output, str) and not self._is_for_text:
            return StageResult(outcome="skipped", reason="The JSON text may have been cut.")
        broken = [
            # A pointer cannot lead into a string.
            (
                Finding(
                    kind="schema",
                    path=path if isinstance(value, str) else path + violation.path,
                    subject=violation.rule,
                ),
                violation,
            )
            for path, value in replies(event)
            for violation in (
                self._against_model(self._model, value) if self._model else self._against(value)
            )
        ]
        if not broken:
            return passed("The output fits the schema.")
        subject = "The output" if broken[0][0].path.startswith("/output") else "A candidate"
        more = "; and more" if len(broken) > 3 else ""
        return StageResult(
            outcome="fail",
            score=0.0,
            reason=f"{subject} does not fit the schema: {'; '.join(str(why) for _, why in broken[:3])}{more}.",
            findings=[finding for finding, _ in broken[:MAX_FINDINGS]],
            details={"reasons": [str(why) for _, why in broken[:MAX_FINDINGS]]} if broken[1:] else {},
        )

    def _against(self, value: Any) -> list[Violation]:
        if not isinstance(value, str) or self._is_for_text:
            return self._validator.violations(value)
        # By the standard, any text fits a schema that lists properties and names no type. No one means that.
        structured, names_text = self._intent
        as_text = self._validator.violations(value)
        may_be_text = not as_text and (names_text or not structured)
        try:
            parsed = self._parsed(value)
        except ValueError as error:
            if may_be_text:
                return []
            return as_text if as_text and not structured else [Violation("", str(error), _SYNTAX)]
        is_container = isinstance(parsed, dict | list)
        if may_be_text and not (structured and is_container):
            return []
        if not (as_text or is_container):
            return [Violation("", "is not a JSON object or array", _SYNTAX)]
        return self._validator.violations(parsed)

    def _against_model(self, model: type[BaseModel], value: Any) -> list[Violation]:
        try:
            try:
                data = self._parsed(value) if isinstance(value, str) else value
            except ValueError as error:
                if not model.__pydantic_root_model__:
                    return [Violation("", str(error), _SYNTAX)]
                data = value
            # As JSON, so that a strict model takes a date written as text.
            model.model_validate_json(to_json(data, by_alias=True))
        except ValidationError as error:
            return [
                _from_pydantic(data, fault, self._field_names)
                for fault in error.errors(include_url=False, include_input=False)[:MAX_FINDINGS]
            ]
        return []

    def _parsed(self, text: str) -> Any:
        fence = _FENCED.fullmatch(text.strip())
        if fence and not self.fenced:
            raise ValueError("is inside a Markdown code fence, and must be bare JSON")
        try:
            return from_json(fence[1] if fence else text, allow_inf_nan=False)
        except ValueError as error:
            raise ValueError(f"is not valid JSON ({error})") from None

    @cached_property
    def _field_names(self) -> set[str]:
        root = self.fingerprint()
        return {
            name for part in (root, *root.get("$defs", {}).values()) for name in part.get("properties", ())
        }

    @cached_property
    def _is_for_text(self) -> bool:
        return self._model is None and self._schema.get("type") == "string"

    @cached_property
    def _intent(self) -> tuple[bool, bool]:
        """Whether the schema describes a structure, and whether it names text as a type."""
        schemas = list(_top_level(self._schema))
        return (
            any(not _STRUCTURE.isdisjoint(schema) for schema in schemas),
            any("string" in schema.get("type", ()) for schema in schemas),
        )

    @cached_property
    def _model(self) -> type[BaseModel] | None:
        if not isinstance(self.shape, str):
            return self.shape if isinstance(self.shape, type) else None
        if self.shape.lower().endswith(".json"):
            return None
        try:
            model = resolve_name(self.shape)
        except (ImportError, AttributeError, ValueError) as error:
            raise ConfigError(
                f"{self.label}: {self.shape!r} is neither a .json file nor a model that can be imported ({error})"
            ) from None
        if not (isinstance(model, type) and issubclass(model, BaseModel)):
            raise ConfigError(f"{self.label}: {self.shape} is not a pydantic model")
        return model

    @cached_property
    def _schema(self) -> dict[str, Any]:
        if isinstance(self.shape, dict):
            return self.shape
        try:
            schema = json.loads(Path(str(self.shape)).read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise ConfigError(f"{self.label}: cannot read the schema in {self.shape}: {error}") from None
        if not isinstance(schema, dict):
            raise ConfigError(f"{self.label}: {self.shape} does not hold a JSON Schema object")
        return schema

    @cached_property
    def _validator(self) -> JsonSchema:
        try:
            return JsonSchema(self._schema, self.formats)
        except ValueError as error:
            raise ConfigError(f"{self.label}: not a usable JSON Schema: {error}") from None


def _top_level(root: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The schemas that apply to the output itself, through combinators and local references."""
    waiting: list[Any] = [root]
    followed = set()
    while waiting:
        schema = waiting.pop()
        if not isinstance(schema, dict):
            continue
        yield schema
        waiting += [part for name in ("allOf", "anyOf", "oneOf") for part in schema.get(name, ())]
        waiting += [schema.get("then"), schema.get("else")]
        reference = schema.get("$ref", "")
        if reference.startswith("#/") and reference not in followed:
            followed.add(reference)
            section, _, name = reference[2:].partition("/")
            waiting.append(root.get(section, {}).get(name) if section in ("$defs", "definitions") else None)


def _from_pydantic(data: Any, fault: Any, fields: set[str]) -> Violation:
    """pydantic's `loc` also names union members and missing fields, which a pointer cannot reach."""
    # Any other part of it is an index, or a key that the agent chose.
    rule = reduce(pointer, [*(key if key in fields else "*" for key in fault["loc"]), fault["type"]], "")
    keys = []
    for key in fault["loc"]:
        if (isinstance(data, dict) and key in data) or (
            isinstance(data, list) and isinstance(key, int) and key < len(data)
        ):
            keys.append(key)
            data = data[key]
    if fault["type"] == "missing":
        return Violation(safe_pointer("", keys), f'lacks the property "{fault["loc"][-1]}"', rule)
    # A validator's own message, and a few of pydantic's, quote the value.
    quotes = fault["type"] in ("value_error", "assertion_error", "union_tag_invalid") or "error" in fault.get(
        "ctx", ()
    )
    known = fault["type"] in get_args(ErrorType)
    detail = f": {fault['msg']}" if known and not quotes else ""
    return Violation(safe_pointer("", keys), f"breaks the rule {fault['type']}{detail}", rule)
