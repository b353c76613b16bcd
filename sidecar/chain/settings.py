"""An entry of the `chains` section."""

from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from sidecar.budget.account import EventBudget
from sidecar.chain.policy import PolicyStep, parse
from sidecar.chain.registry import StageSpec
from sidecar.events import AgentOutput
from sidecar.events.reading import as_text
from sidecar.events.turns import turn_kind
from sidecar.options import Options, Share
from sidecar.review.settings import Seconds


def _globs(globs: Any) -> list[str]:
    return [as_text(glob) for glob in (globs if isinstance(globs, list) else [globs])]


def _policy(policy: str) -> str:
    parse(policy)
    return policy


def mends(policy: str) -> bool:
    """Whether it asks for another answer."""
    return policy.lstrip().startswith(("retry", "repair"))


Globs = Annotated[list[str], BeforeValidator(_globs, json_schema_input_type=Any)]
Policy = Annotated[str, AfterValidator(_policy)]


class Match(Options):
    """Every field given must fit one of its globs. A field that the event lacks fits none."""

    agent: Globs | None = None
    """A glob, or a list of them."""
    tenant: Globs | None = None
    """A glob, or a list of them."""
    model: Globs | None = None
    """A glob, or a list of them."""
    metadata: dict[str, Globs] = Field(default_factory=dict)
    """Globs by metadata key."""
    turn: Literal["final", "step"] | None = None
    """`final` takes replies to the user, and `step` tool calls with no reply yet. Inner calls fit neither."""

    def fits(self, event: AgentOutput) -> bool:
        return (
            _fits(event.agent, self.agent, "agent")
            and _fits(event.tenant, self.tenant, "tenant")
            and _fits(event.model, self.model, "model")
            and (self.turn is None or self.turn == turn_kind(event))
            and all(_fits(event.metadata.get(key), globs, key) for key, globs in self.metadata.items())
        )


def _fits(value: Any, globs: list[str] | None, field: str) -> bool:
    if globs is None or value is None:
        return globs is None
    text = as_text(value)
    if any(fnmatchcase(text, glob) for glob in globs):
        return True
    for glob in globs:
        if fnmatchcase(text.casefold(), glob.casefold()):
            _point_out_case(field, glob)
    return False


@cache
def _point_out_case(field: str, glob: str) -> None:
    """Once for each glob. The event may go on to a laxer chain, where nothing else would show the slip."""
    from sidecar.telemetry.logs import log

    log.warning(
        "A chain's match missed an event only by upper and lower case. Write the name as events do.",
        field=field,
        match=glob,
    )


class ChainSettings(Options):
    """Which events a chain takes, what it checks, and what follows from each outcome."""

    stages: list[StageSpec] = Field(min_length=1)
    """In order, stopping at the first failure."""
    match: Match | None = None
    """The events that it takes. By default, all."""
    scope: Literal["turn", "conversation"] = "turn"
    """With `conversation`, it checks all the events of one conversation together, once that has ended."""
    idle: Seconds = 600
    """A conversation with no `end` has ended after so long without an event, such as `10m`."""
    shadow: bool = False
    """[Tries it on live traffic](improving.md#try-it-as-a-shadow-chain), beside the chain that decides. Nothing
    acts on its verdicts."""
    sample: Share = 1.0
    """The share of its events that it checks, chosen by event id. The rest are `skipped`."""
    budget: EventBudget = Field(default_factory=EventBudget)
    """The most that one event may use."""
    on_fail: Policy = "escalate"
    """Steps tried from left to right: `retry(n)`, `repair`, `escalate`, `escalate(queue)`, `reject`."""
    on_uncertain: Policy = "escalate"
    """The same steps, or `accept`."""
    on_unverified: Policy | None = None
    """For an event that could not be checked: `escalate`, `escalate(queue)` or `reject`. By default, nothing."""

    @property
    def policies(self) -> dict[str, tuple[PolicyStep, ...]]:
        """By the outcome that each is for."""
        given = {"fail": self.on_fail, "uncertain": self.on_uncertain, "unverified": self.on_unverified}
        return {outcome: parse(policy) for outcome, policy in given.items() if policy}

    @model_validator(mode="after")
    def _fits_its_scope(self) -> Self:
        if self.scope == "turn" and "idle" in self.model_fields_set:
            raise ValueError("`idle` needs `scope: conversation`")
        if self.scope == "conversation" and self.shadow:
            raise ValueError("a shadow chain checks turns; try this one with `sidecar replay --compare`")
        if self.scope == "conversation" and any(map(mends, (self.on_fail, self.on_uncertain))):
            raise ValueError("a conversation that has ended cannot be retried or repaired")
        return self

    @field_validator("on_unverified")
    @classmethod
    def _needs_no_finding(cls, policy: str | None) -> str | None:
        if policy and parse(policy)[0].move not in ("escalate", "reject"):
            raise ValueError("use escalate, escalate(queue) or reject; there is no finding to mend or accept")
        return policy

    @field_validator("on_fail")
    @classmethod
    def _does_not_accept(cls, policy: str) -> str:
        if parse(policy)[-1].move == "accept":
            raise ValueError("a failure cannot be accepted; `reject` publishes the verdict alone")
        return policy
