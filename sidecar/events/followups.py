"""What a verdict sends to people and agents, and what they send back."""

from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from sidecar.events.output import MAX_NESTING, AgentOutput, _too_deep
from sidecar.events.verdict import Finding, Verdict
from sidecar.events.wire import Name, Published, Time, Wire

LEAST_PROBABILITY = 1e-12
"""Estimates weigh an event by the inverse of its probability, and square that."""


class _Open(Published):
    """A verdict that a later one may supersede."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    verdict: Verdict
    event: AgentOutput | None
    """Null when it would not fit in a record: read it from `verdict.source`."""
    key: bytes | None = None
    """The input record's key, in base64. A superseding verdict gets the same, and so the same partition."""


class Escalation(_Open):
    """A verdict for a person to settle. Secrets in `event` are masked, with offsets kept."""

    queue: str = "default"
    due: Time | None = None
    sample_probability: float | None = Field(default=None, ge=LEAST_PROBABILITY, le=1)
    """Set when the verdict was drawn at random for review: the chance that it had of being drawn."""
    masked: list[Finding] = Field(default_factory=list)
    """The kind and place of each credential that the agent wrote, whether or not a stage looked for it."""


class Review(Published):
    """A decision on an escalated verdict. `approve` makes it `pass`, and `reject` makes it `fail`.

    `dismiss` says only that the finding was wrong: the rest of the chain runs, and decides.
    """

    verdict_id: Name
    decision: Literal["approve", "reject", "dismiss"]
    reviewer: Name = Field(min_length=1)
    note: str | None = None
    corrected_output: Any = None
    override: bool = False
    """Replaces an earlier decision. Without it, the first decision stands."""
    id: Name | None = None
    """Tells an override from an earlier one that said the same, which it would be taken to repeat."""
    bulk: bool = False
    """Decided together with a similar item, and not read by itself. It is no label, and its `approve` dismisses."""
    replaces: Name | None = None
    """For an override: the id of the verdict that the reviewer saw standing. If another stands, it is late."""
    scope: Literal["identical", "group"] | None = None
    """Also settles the pending items that are identical, or in its group. Then `approve` dismisses."""
    as_of: float | None = None
    """Items that entered the queue after this time, in seconds since 1970, are out of the scope."""
    leave: list[Name] = Field(default_factory=list)
    """The verdict ids of items that are out of the scope."""

    @field_validator("corrected_output")
    @classmethod
    def _within_the_limits_of_an_output(cls, output: Any) -> Any:
        if _too_deep(output):
            raise ValueError(f"nested deeper than {MAX_NESTING} levels")
        return output

    @model_validator(mode="after")
    def _dismisses_what_was_written(self) -> Self:
        if self.decision == "dismiss" and self.corrected_output is not None:
            raise ValueError("corrected_output: goes with approve or reject, and not with dismiss")
        if self.scope == "group" and self.corrected_output is not None:
            raise ValueError("A correction fits only items with the same output, not a whole group.")
        return self


class RetryRequest(Published):
    """Asks the agent to answer again, under the same event id and with this `attempt`."""

    event_id: str
    agent: str
    tenant: str | None = None
    conversation: str | None = None
    attempt: int
    feedback: str


class RetryOrigin(Wire):
    """The service that asked for a retry. A native sidecar has other chains and topics than the `review` role."""

    group: str
    inputs: list[str]
    """The topics on which the answer may come."""
    policy: str
    """The steps that the verdict's chain has for it, as in `on_fail`."""


class RetryWait(_Open):
    """What the `review` role needs to move on to the next policy step if a retry is not answered by `due`."""

    due: Time
    origin: RetryOrigin | None = None
