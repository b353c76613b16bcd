"""The `kafka` section, and how topics are made."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PrivateAttr, SecretStr, TypeAdapter, model_validator

from sidecar.options import Options


def _joined(servers: Any) -> Any:
    return ",".join(map(str, servers)) if isinstance(servers, list) else servers


def _switched(tls: Any) -> Any:
    if isinstance(tls, str | int):
        return {} if TypeAdapter(bool).validate_python(tls) else None
    return tls


class TlsSettings(Options):
    """`tls: true` trusts the system's authorities. The broker's name is always checked."""

    ca_file: Path | None = None
    """Authorities to trust instead of the system's, in PEM."""
    cert_file: Path | None = None
    """Our certificate, for mutual TLS."""
    key_file: Path | None = None
    """Its private key, unless `cert_file` holds that too."""
    key_password: SecretStr | None = None
    """The private key's password. Set it from the environment."""


class SaslSettings(Options):
    """How to log in to the broker."""

    mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER", "AWS_MSK_IAM"]
    """`AWS_MSK_IAM` needs the `msk` extra."""
    username: str | None = None
    """The user, or for OAUTHBEARER the client id."""
    password: SecretStr | None = None
    """The password, or for OAUTHBEARER the client secret. Set it from the environment."""
    password_env: str | None = None
    """The variable that holds the password."""
    token_url: str | None = None
    """For OAUTHBEARER: the OIDC token endpoint, asked with the client-credentials grant."""
    scope: str | None = None
    """For OAUTHBEARER: the scope to ask for."""
    extensions: dict[str, str] = Field(default_factory=dict)
    """For OAUTHBEARER: SASL extensions, such as `logicalCluster`."""
    region: str | None = None
    """For AWS_MSK_IAM: the cluster's region."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        needs: dict[str, object] = {"username": self.username, "password": self.password or self.password_env}
        if self.mechanism == "OAUTHBEARER":
            needs["token_url"] = self.token_url
        elif self.mechanism == "AWS_MSK_IAM":
            needs = {"region": self.region}
        if missing := [name for name, value in needs.items() if not value]:
            raise ValueError(f"{self.mechanism} needs {' and '.join(missing)}")
        return self


class KafkaSettings(Options):
    """How to reach the broker, and how records are read and committed."""

    bootstrap_servers: Annotated[str, BeforeValidator(_joined, json_schema_input_type=str | list[str])] = (
        "localhost:9092"
    )
    """`host:port`, several in a list or with commas between."""
    group: str = Field(default="verdict-sidecar", min_length=1)
    """The `verify` role's consumer group. Other groups and all transactional ids start with it."""
    delivery: Literal["at_least_once", "exactly_once"] = "at_least_once"
    """With `exactly_once`, a `read_committed` consumer never sees a verdict twice."""
    start: Literal["earliest", "latest"] = "earliest"
    """Where a new group starts. A group that has run reads all that it has not seen, on new partitions too."""
    judge_history: bool = False
    """Also pays judges for records that were over a day old when the group first started."""
    tls: Annotated[
        TlsSettings | None, BeforeValidator(_switched, json_schema_input_type=TlsSettings | bool | None)
    ] = None
    """Encrypts the connection."""
    sasl: SaslSettings | None = None
    """Logs in to the broker."""
    compression: Literal["none", "gzip", "snappy", "lz4", "zstd"] = "snappy"
    """For what we publish; the client's `lz4` is at its slowest level. All four codecs are always read."""
    max_in_flight: int = Field(default=4096, ge=1)
    """Records that a role holds at once."""
    max_in_flight_bytes: int = Field(default=32 * 2**20, ge=1)
    """Bytes of records that a role holds at once, uncompressed. The last record to enter may go past it."""
    max_deferred: int = Field(default=500_000, ge=0)
    """Events that may wait for slow stages outside the window, at about 250 bytes each. Past that, intake waits."""
    commit_seconds: float = Field(default=0.1, gt=0, le=10)
    """The time between commits, which is the work that a crash repeats."""
    drain_seconds: float = Field(default=20, ge=0)
    """How long work in progress may take to finish, on a stop or a rebalance."""
    session_seconds: float = Field(default=10, ge=1)
    """How long a silent replica keeps its partitions."""
    max_poll_seconds: float = Field(default=300, ge=1)
    """Kafka's `max.poll.interval.ms`. Slow stages do not count toward it."""
    _largest_record: int = PrivateAttr(16 * 2**20)

    @property
    def largest_record(self) -> int:
        """The bytes above which a record is not even unpacked."""
        return self._largest_record

    def allow_events_of(self, size: int) -> None:
        """Twice as much leaves room for a key and headers, and for the verdict in an escalation."""
        self._largest_record = max(self._largest_record, 2 * size)


class TopicSettings(Options):
    """What our own topics are called, and how they are created."""

    prefix: str = Field(default="verify", pattern=r"^[A-Za-z0-9._-]+$")
    """Starts the name of every topic that we publish to."""
    create: bool = True
    """Creates missing topics, where the broker allows it."""
    partitions: int = Field(default=6, ge=1)
    """For topics that we create, except those that need a single order."""
    replication: int | None = Field(default=None, ge=1)
    """For topics that we create. By default 3, or the number of brokers if that is fewer."""
    retention_days: float = Field(default=7, gt=0)
    """For topics that we create, except state, the ledger and the audit trail."""
