"""The `notify` section."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from sidecar.audit.settings import Variable
from sidecar.options import Options
from sidecar.review.settings import DAY, Seconds

Event = Literal["escalation", "drift", "budget", "judge", "new_failure"]


class ReceiverSettings(Options):
    """A webhook, and what it is told."""

    url_env: Variable
    """The variable that holds the webhook's URL. Logs and metrics know the receiver by this name."""
    format: Literal["slack", "json"] = "json"
    """`slack` is for a Slack incoming webhook."""
    events: list[Event] = Field(default_factory=lambda: list(get_args(Event)), min_length=1)
    """By default all. `new_failure` covers failure kinds that are new, and those that surge."""
    every: Annotated[Seconds, Field(le=DAY)] = 60
    """The least time between two messages on one of `events`. In a flood it doubles, up to 16 times this."""
    secret_env: Variable | None = None
    """The variable that holds the secret which signs requests. By default `NOTIFY_SECRET`, if that is set."""


def _distinct(receivers: list[ReceiverSettings]) -> list[ReceiverSettings]:
    if len({receiver.url_env for receiver in receivers}) < len(receivers):
        raise ValueError("two receivers have the same url_env; list all of its events in one")
    return receivers


Receivers = Annotated[list[ReceiverSettings], AfterValidator(_distinct)]
