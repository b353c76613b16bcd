"""The sections of the config."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sidecar.audit.settings import AuditSettings
from sidecar.budget.settings import SharedBudget
from sidecar.chain.settings import ChainSettings, Match
from sidecar.conversations.settings import ConversationSettings
from sidecar.drift.settings import DriftSettings
from sidecar.ingest.settings import IngestSettings, InputTopic
from sidecar.judge.settings import CacheSettings, JudgeSettings
from sidecar.kafka.settings import KafkaSettings, TopicSettings
from sidecar.kafka.topics import OWN
from sidecar.models.settings import ModelSettings
from sidecar.notify.settings import Receivers
from sidecar.options import Options, Share
from sidecar.review.settings import ConsoleSettings, ReviewSettings
from sidecar.scores.settings import ScoreServers

MOST_SHADOW_CHAINS = 64


def _input_topics(topics: Any) -> Any:
    listed = topics if isinstance(topics, list) else [topics]
    return [{"name": topic} if isinstance(topic, str) else topic for topic in listed]


class Topics(TopicSettings):
    """The topics that the service reads, and those that it makes."""

    input: Annotated[
        list[InputTopic],
        Field(min_length=1),
        BeforeValidator(_input_topics, json_schema_input_type=str | InputTopic | list[str | InputTopic]),
    ] = Field(default_factory=lambda: [InputTopic(name="agent.outputs")])
    """A topic's name, or a list of topics with their formats. By default `agent.outputs`."""


class HttpSettings(Options):
    """Serves /livez, /readyz and /metrics, which hold no agent content."""

    host: str = "127.0.0.1"
    """`0.0.0.0` lets probes and Prometheus in from other hosts."""
    port: int = Field(default=8080, ge=0, le=65535)
    """0 takes a free port."""
    stuck_seconds: float = Field(default=60, gt=0)
    """/livez fails when a consume loop has not turned for this long."""


class VerdictSettings(Options):
    """How verdicts are published."""

    metadata: list[str] = Field(default_factory=list)
    """The keys of an event's `metadata` that its verdict carries on."""
    cloudevents: Literal["off", "binary", "structured"] = "off"
    """Publishes verdicts as CloudEvents."""


class DeadLetterSettings(Options):
    """What is published about a record that cannot be read."""

    whole_record: bool = False
    """Adds the record's value, unmasked, where it fits."""


class TracingSettings(Options):
    """The exporter follows the standard `OTEL_*` variables."""

    sample: Share | None = None
    """Exports this share of the passes that called no judge, and every other verdict."""


class Config(Options):
    """The whole config. Every section has defaults, so an empty file is valid."""

    kafka: KafkaSettings = Field(default_factory=KafkaSettings)
    """The cluster, and how we consume from it."""
    topics: Topics = Field(default_factory=Topics)
    """What we read, and how our own topics are named and made."""
    ingest: IngestSettings = Field(default_factory=IngestSettings)
    """Limits on input, and the ways in besides plain JSON."""
    judges: dict[str, JudgeSettings] = Field(default_factory=dict)
    """By name. A stage that names no judge uses the first."""
    cache: CacheSettings = Field(default_factory=CacheSettings)
    """Judges' replies."""
    models: ModelSettings = Field(default_factory=ModelSettings)
    """Local models."""
    chains: dict[str, ChainSettings] = Field(default_factory=dict)
    """By name; an event gets the first turn chain that matches, and joins the first conversation chain that does.
    It also gets every shadow chain that matches.
    With no live turn chain: `secrets`, `pii`, `tools`, `actions`, and with a judge `grounded`."""
    conversations: ConversationSettings = Field(default_factory=ConversationSettings)
    """The `conversations` role, which is on when a chain has `scope: conversation`."""
    budgets: list[SharedBudget] = Field(default_factory=list)
    """Caps on spend, across all replicas."""
    verdicts: VerdictSettings = Field(default_factory=VerdictSettings)
    """What verdicts carry."""
    dead_letters: DeadLetterSettings = Field(default_factory=DeadLetterSettings)
    """What dead letters carry."""
    drift: DriftSettings = Field(default_factory=DriftSettings)
    """The `monitor` role."""
    review: ReviewSettings = Field(default_factory=ReviewSettings)
    """The `review` role."""
    console: ConsoleSettings = Field(default_factory=ConsoleSettings)
    """The review console and its HTTP API."""
    audit: AuditSettings | None = None
    """The `audit` role, which is off without this section."""
    notify: Receivers = Field(default_factory=list)
    """Webhooks for the `notify` role, which is off with none."""
    scores: ScoreServers = Field(default_factory=list)
    """Servers for the `scores` role, which is off with none."""
    http: HttpSettings = Field(default_factory=HttpSettings)
    """Health and metrics."""
    tracing: TracingSettings = Field(default_factory=TracingSettings)
    """Spans."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """No level logs agent or judge text."""
    native_sidecar: bool = False
    """In an agent's own Pod: waits for Kafka at start, and stays ready while Kafka or a judge is down."""

    @model_validator(mode="before")
    @classmethod
    def _empty_sections_are_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            key: value for key, value in given.items() if value is not None or key not in cls.model_fields
        }

    @property
    def live_chains(self) -> dict[str, ChainSettings]:
        return {name: chain for name, chain in self.chains.items() if not chain.shadow}

    @property
    def shadow_chains(self) -> dict[str, ChainSettings]:
        return {name: chain for name, chain in self.chains.items() if chain.shadow}

    @property
    def has_conversations(self) -> bool:
        return any(chain.scope == "conversation" for chain in self.chains.values())

    def model_post_init(self, _context: Any) -> None:
        self.kafka.allow_events_of(self.ingest.max_record_bytes)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        inputs = [topic.name for topic in self.topics.input]
        own = {topic.name(self.topics) for topic in OWN} | set(self.review.topics)
        for topic in self.topics.input:
            if inputs.count(topic.name) > 1 or topic.name in own:
                raise ValueError(
                    f"topics.input: {topic.name} is listed twice, or is a topic that we publish to"
                )
            if topic.needs_registry and not self.ingest.registry:
                raise ValueError(f"topics.input: the format of {topic.name} needs ingest.registry")
        if len(self.shadow_chains) > MOST_SHADOW_CHAINS:
            raise ValueError(f"chains: at most {MOST_SHADOW_CHAINS} may have `shadow: true`")
        takes_all: dict[str, str] = {}
        for name, chain in self.live_chains.items():
            if first := takes_all.get(chain.scope):
                raise ValueError(f"chains.{name} can never run, since {first} has no `match` and comes first")
            if chain.match in (None, Match()):
                takes_all[chain.scope] = name
            for queue in {policy[-1].queue for policy in chain.policies.values()}:
                if queue != "default" and self.review.queues and queue not in self.review.queues:
                    raise ValueError(f"chains.{name} escalates to {queue!r}, which is not in review.queues")
        return self
