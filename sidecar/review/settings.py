"""The `review` and `console` sections."""

import re
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, IPvAnyNetwork, model_validator

from sidecar.options import BaseUrl, Options, Share

SAMPLE_QUEUE = "sample"
DAY = 86_400
LONGEST_CLAIM = 3600
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": DAY}


def _seconds(value: Any) -> Any:
    written = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhd])", value) if isinstance(value, str) else None
    return float(written[1]) * _UNITS[written[2]] if written else value


Seconds = Annotated[
    float, Field(gt=0, le=3650 * DAY), BeforeValidator(_seconds, json_schema_input_type=float | str)
]
"""A number of seconds, or a number with a unit: `90s`, `15m`, `4h`, `7d`."""


class QueueSettings(Options):
    """One review queue: where its escalations go, how urgent they are, and what happens when one is due."""

    topic: str | None = Field(default=None, pattern=r"^[A-Za-z0-9._-]{1,249}$")
    """Its own topic, in place of the escalations topic."""
    priority: int = Field(default=0, ge=-1000, le=1000)
    """Queues with a higher priority are worked first."""
    due: Seconds | None = None
    """How long an item may wait, in seconds or as `15m`, `4h`, `7d`."""
    on_due: Literal["wait", "reject", "accept", "drop"] = "wait"
    """`wait` marks the item overdue; `reject` and `accept` publish a verdict; `drop` just closes it."""

    @model_validator(mode="after")
    def _action_has_a_time(self) -> Self:
        if self.on_due != "wait" and self.due is None:
            raise ValueError("on_due needs due")
        return self


class SampleSettings(Options):
    """How many verdicts go to people at random, so that the true failure rate can be estimated."""

    share: Share | None = None
    """The share of all verdicts that go to review."""
    per_day: int | None = Field(default=None, gt=0)
    """About how many verdicts a day go to review, over all replicas."""

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_share(cls, value: Any) -> Any:
        return {"share": value} if isinstance(value, int | float | str) else value

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if (self.share is None) == (self.per_day is None):
            raise ValueError("give either share or per_day")
        return self


class ReviewSettings(Options):
    """The review queues, and how long items wait and are kept."""

    queues: dict[str, QueueSettings] = Field(default_factory=dict)
    """By name. One not listed has the defaults. Those of `sample` are priority -1, and to drop after 7 days."""
    review_sample: Annotated[
        SampleSettings | None,
        BeforeValidator(lambda value: value, json_schema_input_type=SampleSettings | Share | None),
    ] = None
    """Sends verdicts of every outcome to review at random: a share, such as `0.01`, or `{per_day: 100}`."""
    retry_timeout: Seconds = 300
    """How long an agent has to answer a retry request, before the policy's next step is taken."""
    claim: Annotated[Seconds, Field(le=LONGEST_CLAIM)] = 120
    """How long an item stays with the reviewer who opened it. An open page renews the claim."""
    max_pending: int = Field(default=100_000, gt=0)
    """Further items wait on their topic until there is room. Quiet tenants get a tenth more."""
    max_pending_mb: int = Field(default=2048, gt=0)
    """The most megabytes of pending items."""
    retention: Seconds = 7 * DAY
    """How long a settled item keeps its content."""
    history: Seconds = 90 * DAY
    """How long a settled item keeps its decision, which holds no content."""
    max_settled: int = Field(default=200_000, gt=0)
    """The most settled items. The oldest are forgotten first."""
    unmatched: Seconds = DAY
    """How long a review waits for its escalation, before it becomes a dead letter."""
    lookup: int = Field(default=2_000_000, gt=0)
    """How many of the latest verdicts can be looked up by event id. Each takes 20 bytes."""

    def queue(self, name: str) -> QueueSettings:
        given = self.queues.get(name) or QueueSettings()
        if name != SAMPLE_QUEUE:
            return given
        usual = {"priority": -1, "due": 7 * DAY, "on_due": "drop"}
        return given.model_copy(update={key: usual[key] for key in usual.keys() - given.model_fields_set})

    def topic_of(self, queue: str) -> str | None:
        """The queue's own topic, if it has one."""
        return self.queues[queue].topic if queue in self.queues else None

    def due(self, queue: str, now: datetime) -> datetime | None:
        """When an item that enters the queue `now` is due."""
        seconds = self.queue(queue).due
        return None if seconds is None else now + timedelta(seconds=seconds)

    @property
    def topics(self) -> list[str]:
        """The queues' own topics."""
        return sorted({queue.topic for queue in self.queues.values() if queue.topic})


class ReviewerSettings(Options):
    """One reviewer's token, and the tenants whose items they may see."""

    token_env: str | None = None
    """The environment variable that holds this reviewer's token, of at least 16 characters."""
    tenants: list[str] | None = None
    """The only tenants whose items and verdicts this reviewer sees. Absent: all."""


class ProxySettings(Options):
    """A proxy that signs reviewers in, and names them in a header."""

    header: str = Field(min_length=1)
    """The header in which the proxy names the signed-in user, such as `X-Forwarded-User`."""
    addresses: list[IPvAnyNetwork] = Field(min_length=1)
    """The proxy's addresses or networks. The header counts only on connections from these."""


class ConsoleSettings(Options):
    """Where the review console listens, and who may use it."""

    enabled: bool = True
    """Whether a process with the `review` role serves the console."""
    host: str = "127.0.0.1"
    """Any address but loopback needs `reviewers` with tokens, or `proxy`."""
    port: int = Field(default=8081, ge=0, le=65535)
    """The port of the console and its HTTP API."""
    url: BaseUrl | None = None
    """The address at which people reach it, for links in notifications. By default `http://localhost:PORT`."""
    allowed_hosts: list[str] = Field(default_factory=list)
    """The names under which the console is reached, besides `localhost`. Other Host headers are refused."""
    reviewers: dict[str, ReviewerSettings] = Field(default_factory=dict)
    """By name. Behind a proxy, only those listed are let in, unless none is."""
    proxy: ProxySettings | None = None
    """A proxy that signs users in and names them in a header."""
    max_upload_mb: int = Field(default=32, gt=0)
    """The largest export that the Inspect page takes."""

    @property
    def address(self) -> str:
        return self.url or f"http://localhost:{self.port}"

    @model_validator(mode="after")
    def _reviewers_can_sign_in(self) -> Self:
        for name, reviewer in self.reviewers.items():
            if reviewer.token_env is None and self.proxy is None:
                raise ValueError(f"reviewers.{name} needs token_env, since there is no proxy")
        return self
