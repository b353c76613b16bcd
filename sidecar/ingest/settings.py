"""Input topics and their formats, and the `ingest` section."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from sidecar.options import Options

RecordFormat = Literal["json", "cloudevents", "avro", "json_schema", "otlp_proto", "otlp_json"]
FileFormat = Literal[
    "events", "chatgpt", "claude", "openai", "agent-log", "envelopes", "codex-exec", "otlp", "dataset"
]
EventField = Literal[
    "id", "agent", "model", "tenant", "conversation", "time", "metadata", "input", "output", "sources",
    "tool_calls", "tools", "candidates", "logprobs", "attempt", "end",
]  # fmt: skip
Count = Annotated[int, Field(ge=1)]
MIB = 1024 * 1024


class InputTopic(Options):
    """A topic to verify. A bare name stands for a topic of our own JSON."""

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,249}$")]
    """The topic's name."""
    format: RecordFormat = "json"
    """How its records are encoded. `avro` needs `ingest.registry`."""
    fields: dict[EventField, str] = Field(default_factory=dict)
    """A JMESPath expression for each field of the event that the record has under another name."""

    @property
    def has_spans(self) -> bool:
        return self.format in ("otlp_proto", "otlp_json")

    @property
    def needs_registry(self) -> bool:
        return self.format == "avro"

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, topic: Any) -> Any:
        return {"name": topic} if isinstance(topic, str) else topic

    @field_validator("fields")
    @classmethod
    def _expressions_compile(cls, fields: dict[EventField, str]) -> dict[EventField, str]:
        if fields:
            from sidecar.ingest.fields import FieldMap

            FieldMap(fields)
        return fields

    @model_validator(mode="after")
    def _spans_take_no_fields(self) -> Self:
        if self.fields and self.has_spans:
            raise ValueError("fields: spans are read by their conventions, so they take no mapping")
        return self


def event_topic(inputs: Iterable[InputTopic]) -> str | None:
    """Where we publish events. A topic in another format has other readers, whom our JSON would break."""
    return next((topic.name for topic in inputs if topic.format == "json" and not topic.fields), None)


class RegistrySettings(Options):
    """A schema registry with Confluent's HTTP API."""

    url: Annotated[str, Field(pattern=r"^https?://[^@\s]+$")]
    """Its address, without credentials."""
    username: str | None = None
    """The user or API key, for basic authentication."""
    password_env: str | None = None
    """The environment variable that holds that user's password."""
    ca_file: str | None = None
    """Certificates to trust in place of the system's."""
    timeout_seconds: Annotated[float, Field(gt=0)] = 10
    """How long one request may take."""


class TraceSettings(Options):
    """How spans are put together into events."""

    wait_seconds: Annotated[float, Field(ge=0, le=600)] = 7
    """How long an answer waits for the rest of its trace. OpenTelemetry's SDKs export every 5 seconds."""
    lookback_seconds: Annotated[float, Field(ge=0, le=86_400)] = 300
    """How far back a new owner of a partition, or a replay, reads to find an answer's sources."""
    max_bytes: Count = 64 * MIB
    """Memory for the sources of recent traces, and as much again for the answers that wait."""


class GateSettings(Options):
    """HTTP ways in, for agents that have no Kafka client."""

    enabled: bool = False
    """Whether the `verify` role listens. Setting any other key here turns it on."""
    host: str = "127.0.0.1"
    """Any address but loopback needs `token_envs`."""
    token_envs: list[str] = Field(default_factory=list)
    """The environment variables that each hold a token. With any, a request needs one as its bearer token."""
    port: Annotated[int, Field(ge=0, le=65535)] = 8082
    """The port of `/v1/events`, `/v1/traces` and `/v1/verify`."""
    max_requests: Count = 256
    """Requests served at once. Any more get 503 with `Retry-After`."""
    timeout_seconds: Annotated[float, Field(gt=0)] = 10
    """How long to wait for a request's body, and then for Kafka's acknowledgement."""
    verify_seconds: Annotated[float, Field(gt=0)] = 120
    """The longest that `/v1/verify` takes. A caller may ask for less. Stages that have not finished are errors."""

    @model_validator(mode="before")
    @classmethod
    def _on_if_configured(cls, gate: Any) -> Any:
        if isinstance(gate, bool):
            return {"enabled": gate}
        return {"enabled": True, **gate} if isinstance(gate, dict) and gate else gate


class IngestSettings(Options):
    """Limits and services for reading records, requests and files."""

    max_record_bytes: Count = 8 * MIB
    """The largest Kafka record or HTTP body, after decompression."""
    max_row_chars: Count = 64 * MIB
    """The longest row of a file: one line, or one conversation of an export."""
    max_unpacked_bytes: Count = 16 * 1024 * MIB
    """The most that one zip or gzip file may unpack to."""
    history_messages: Count = 1000
    """The most earlier messages in the `input` of a turn read from a file."""
    history_chars: Count = 500_000
    """The most text in those messages. The newest message and the system prompt always stay."""
    registry: RegistrySettings | None = None
    """The schema registry, for `avro` topics."""
    traces: TraceSettings = Field(default_factory=TraceSettings)
    """How OTLP spans are put together."""
    gate: GateSettings = Field(default_factory=GateSettings)
    """The HTTP ways in."""
