"""Types for judges' replies. A value that is not plainly one of those allowed makes the reply unreadable."""

from functools import lru_cache
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model

from sidecar.events.reading import as_text

_YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}


class Strict(BaseModel):
    """The base of every reply."""

    model_config = ConfigDict(allow_inf_nan=False, hide_input_in_errors=True, defer_build=True)


def word(value: Any) -> Any:
    """A one-word answer, whatever its case, and whether or not it was written as a JSON boolean."""
    return str(value).strip().lower() if isinstance(value, str | bool) else value


def _yes_or_no(value: Any) -> bool:
    answer = _YES_OR_NO.get(str(word(value)))
    if answer is None:
        raise ValueError("neither true nor false")
    return answer


def _not_a_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("not a number")
    return value


def _said(value: Any) -> str:
    if not (text := as_text(value).strip()):
        raise ValueError("empty")
    return text


YesNo = Annotated[bool, BeforeValidator(_yes_or_no)]
Unit = Annotated[float, Field(ge=0, le=1), BeforeValidator(_not_a_boolean)]
Prose = Annotated[str, BeforeValidator(as_text)]
"""An explanation, which may be empty."""
Statement = Annotated[str, BeforeValidator(_said)]
"""Text that a later call builds on, and that therefore may not be empty."""


class Item(Strict):
    """The answer on one of several numbered things."""

    number: int


ItemT = TypeVar("ItemT", bound=Item)


class Items(Strict, Generic[ItemT]):
    """A reply with one numbered entry for each thing that was asked about."""

    items: list[ItemT]

    def in_order(self) -> list[ItemT]:
        return sorted(self.items, key=lambda item: item.number)


@lru_cache(maxsize=256)
def numbered(item: type[ItemT], count: int) -> type[Items[ItemT]]:
    """A reply with one `item` for each number from 1 to `count`, so that nothing can be passed over."""

    def complete(items: list[ItemT]) -> list[ItemT]:
        if sorted(each.number for each in items) != list(range(1, count + 1)):
            raise ValueError(f"needs one entry for each number from 1 to {count}")
        return items

    # In the schema, the range keeps a model that counts from 0 from doing so.
    ranged = create_model(item.__name__, __base__=item, number=(int, Field(ge=1, le=count)))
    listed: Any = list[ranged]  # type: ignore[valid-type]
    field = Annotated[listed, Field(min_length=count, max_length=count), AfterValidator(complete)]
    return create_model(f"{item.__name__}List", __base__=Items, items=(field, ...))
