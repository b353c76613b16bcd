"""What a verdict sends to people and agents, and what they send back."""

from typing import Any, Literal

from pydantic import Field

from sidecar.events.output import AgentOutput
from sidecar.events.verdict import Verdict
from sidecar.events.wire import Name, Published, Time


class Escalation(Published):
    """A verdict for a person to settle. Secrets in `event` are masked, with offsets kept."""

    verdict: Verdict
    event: AgentOutput | None
    """Null when it would not fit in a record: read it from `verdict.source`."""
    queue: str = "default"
    due: Time | None = None
    sample_probability: float | None = None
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


class RetryRequest(Published):
    """Asks the agent to answer again, under the same event id and with this `attempt`."""

    event_id: str
    agent: str
    tenant: str | None = None
    conversation: str | None = None
    attempt: int
    feedback: str


class RetryWait(Published):
    """What the `review` role needs to move on to the next policy step if a retry is not answered by `due`."""

    verdict: Verdict
    event: AgentOutput | None
    due: Time
