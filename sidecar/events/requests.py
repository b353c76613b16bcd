"""What people ask of the `review` role, besides a decision. These share the reviews topic with `Review`."""

from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, TypeAdapter, model_validator

from sidecar.events.followups import Escalation, Review
from sidecar.events.wire import Name, Published


class _Request(Published):
    id: Name = Field(min_length=1)
    reviewer: Name = Field(min_length=1)


class Undo(_Request):
    """Takes back a decision that was made for a group. `id` is the `batch` of its items."""

    request: Literal["undo"] = "undo"


class Label(_Request):
    """What a person says of an event that nobody asked about. It changes no verdict."""

    request: Literal["label"] = "label"
    label: Literal["pass", "fail"]
    note: str | None = None
    subject: Escalation


class Erasure(_Request):
    """Erases the stored content of an event, a conversation or a tenant."""

    request: Literal["forget"] = "forget"
    event_id: Name | None = Field(default=None, min_length=1)
    conversation: Name | None = Field(default=None, min_length=1)
    tenant: Name | None = Field(default=None, min_length=1)
    """Alone, all of this tenant. Beside one of the others, it keeps the erasure to this tenant."""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.event_id and self.conversation) or not (self.event_id or self.conversation or self.tenant):
            raise ValueError("name an event, a conversation or a tenant; only a tenant goes with another")
        return self


Request = Undo | Label | Erasure


def review_or_request(value: bytes) -> Review | Request:
    """A record of the reviews topic. Raises ValidationError."""
    return _reader().validate_json(value) if b'"request"' in value else Review.model_validate_json(value)


def _kind(fields: Any) -> str:
    """A review may have fields that we do not know, and one of them may be called `request`."""
    is_request = isinstance(fields, dict) and "verdict_id" not in fields
    return str(fields.get("request")) if is_request else "review"


@cache
def _reader() -> TypeAdapter[Review | Request]:
    return TypeAdapter(
        Annotated[
            Annotated[Review, Tag("review")]
            | Annotated[Undo, Tag("undo")]
            | Annotated[Label, Tag("label")]
            | Annotated[Erasure, Tag("forget")],
            Discriminator(_kind),
        ]
    )
