"""What replicas tell the `review` role for the overview, beside verdicts. None of it holds an event's text."""

from typing import Literal

from pydantic import Field, field_validator

from sidecar.events.verdict import Usage
from sidecar.events.wire import Name, Published, Time

_MOST = 1e15
REPEAT_SECONDS = 15
"""An outage is told again this often, so that it ends by itself if its replica does."""


class Notice(Published):
    """`outage` and `recovery` are one replica's view of a judge. `inspection` is what the console spent on one."""

    kind: Literal["outage", "recovery", "inspection"]
    judge: Name
    replica: Name = "-"
    problem: str = Field(default="", max_length=1000)
    since: Time | None = None
    usage: Usage | None = None

    @field_validator("usage")
    @classmethod
    def _can_be_summed(cls, usage: Usage | None) -> Usage | None:
        if usage and not all(0 <= (amount or 0) <= _MOST for _, amount in usage):
            raise ValueError("is out of range")
        return usage
