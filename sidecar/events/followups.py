"""What a verdict sends to people and agents, and what they send back."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from sidecar.events.output import AgentOutput
from sidecar.events.verdict import Verdict
from sidecar.events.wire import Name, Published, Time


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
    sample_probability: float | None = Field(default=None, gt=0, le=1)
    """Set when the verdict was drawn at random for review: the chance that it had of being drawn."""


class Review(Published):
    """A person's decision. `approve` makes the verdict `pass`, and `reject` makes it `fail`."""

    verdict_id: Name
    decision: Literal["approve", "reject"]
    reviewer: Name = Field(min_length=1)
    note: str | None = None
    corrected_output: Any = None
    override: bool = False
    """Replaces an earlier decision. Without it, the first decision stands."""
    bulk: bool = False
    """Decided together with a similar item, and not read by itself. It does not count as a label."""


class RetryRequest(Published):
    """Asks the agent to answer again, under the same event id and with this `attempt`."""

    event_id: str
    agent: str
    tenant: str | None = None
    conversation: str | None = None
    attempt: int
    feedback: str


class RetryWait(_Open):
    """What the `review` role needs to move on to the next policy step if a retry is not answered by `due`."""

    due: Time
