"""What all wire models share."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

MAX_NAME = 512

_PLAINER = {
    "tuple_type": "Input should be a list",
    "model_type": "Input should be a mapping of keys to values",
}
_set_values, _set_given, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


def _zoned(time: datetime) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def null_means(default: Callable[[], Any]) -> BeforeValidator:
    """Many producers write `null` for a field that they do not have."""
    return BeforeValidator(lambda value: default() if value is None else value)


Name = Annotated[str, Field(max_length=MAX_NAME)]
Time = Annotated[datetime, AfterValidator(_zoned)]


class Wire(BaseModel):
    """Ignores unknown fields, so that a newer producer does not break an older reader."""

    model_config = ConfigDict(coerce_numbers_to_str=True, hide_input_in_errors=True)

    @classmethod
    def of_valid(cls, fields: dict[str, Any]) -> Self:
        """Takes fields unchecked, and defaults for the rest. `model_construct` is slower than validation."""
        defaults, factories = _defaults(cls)
        values = defaults | fields
        for name, factory in factories:
            if name not in fields:
                values[name] = factory()
        return cls.of_all(values)

    @classmethod
    def of_all(cls, values: dict[str, Any]) -> Self:
        """Takes a value for every field, unchecked, and keeps the dict."""
        made = object.__new__(cls)
        _set_values(made, values)
        _set_given(made, _all_fields(cls))
        _set_extra(made, None)
        _set_private(made, None)
        return made

    def to_bytes(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self)


@cache
def _defaults(model: type[Wire]) -> tuple[dict[str, Any], list[tuple[str, Any]]]:
    """Every field is in the first, so that instances keep the order of the model's fields."""
    fields = model.model_fields.items()
    factories = [(name, field.default_factory) for name, field in fields if field.default_factory]
    return {name: field.default for name, field in fields}, factories


@cache
def _all_fields(model: type[Wire]) -> set[str]:
    """One set serves every instance: nothing is ever added to a set that already has them all."""
    return set(model.model_fields)


class Published(Wire):
    """A record that the service publishes, which names the version of its format."""

    schema_version: Literal[1] = 1


def explain(error: ValidationError) -> str:
    """Names the first field at fault, and never quotes its value."""
    first, *others = error.errors(include_url=False, include_input=False)
    parts, message = first["loc"], _PLAINER.get(first["type"]) or first["msg"].removeprefix("Value error, ")
    # A field that takes text or a structure fails twice. The second failure says what the structure lacks.
    if parts[-1:] == ("str",) and others and others[0]["loc"][: len(parts) - 1] == parts[:-1]:
        inner = ".".join(str(part) for part in others[0]["loc"][len(parts) :])
        parts, message = (
            parts[:-1],
            f"must be text, or else{f' at {inner}' if inner else ''}: {others[0]['msg']}",
        )
    place = ".".join(str(part) for part in parts)
    return f"{place}: {message}" if place else message
