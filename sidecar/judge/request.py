"""What a stage asks of a judge, and what it gets back."""

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel

ReplyT = TypeVar("ReplyT", bound=BaseModel)

MAX_PARTS = 64
"""Into how many calls a stage may split text that is too long for its judge."""


@dataclass(frozen=True, slots=True)
class Request:
    """A stage's question to a judge, with our instructions kept apart from the text under test."""

    instructions: str
    """Our own words. They go first, so that providers can cache them."""
    fields: dict[str, str] = field(default_factory=dict)
    """Untrusted text by name, in order. The gateway masks each, and wraps it so that it cannot break out."""
    max_tokens: int = 512
    temperature: float = 0.0
    top_logprobs: int = 0
    """How many alternatives to ask for with each token, where the provider gives them."""
    cache: bool = True
    """False for a stage that samples on purpose."""


class Token(NamedTuple):
    """One token of a reply, and the tokens that the judge might have written in its place."""

    text: str
    alternatives: dict[str, float]
    """Log-probabilities by token text."""


class Answer(NamedTuple, Generic[ReplyT]):
    """A judge's parsed reply, and who gave it."""

    reply: ReplyT
    judge: str
    """The judge that answered, which may be a fallback."""
    model: str
    tokens: list[Token] | None = None
    fields: dict[str, str] | None = None
    """The fields as the judge saw them, masked. Look for its quotations in these."""


class Text(BaseModel):
    """As a reply type: the judge's words as they are, with no JSON asked for."""

    text: str


class PlannedCall(NamedTuple):
    """A call that a stage makes on an event that fits the judge's context. Budgets come from these."""

    judge: str | None
    max_tokens: int
    optional: bool = False
    """Made on some events only, and not at all without a judge."""
