"""The connection to a cluster: its topics, their size limits, and a writer for what no record caused."""

import asyncio
import contextlib
import ssl
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any, Self

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.conn import collect_hosts, create_conn

from sidecar.errors import SidecarError
from sidecar.kafka.headers import tolerate_any_header
from sidecar.kafka.records import Outgoing, Partition
from sidecar.kafka.security import client_arguments
from sidecar.kafka.settings import KafkaSettings, TopicSettings
from sidecar.kafka.topics import Topic
from sidecar.kafka.writer import DEFAULT_LIMIT, Writer

_CONNECT_SECONDS = 10
_PUBLISH_SECONDS = 30
# The batch's header, and the growth of data that does not compress.
_MARGIN = 0.97

_ACLS = {
    errors.TopicAuthorizationFailedError: "the topic",
    errors.GroupAuthorizationFailedError: "the group",
    errors.TransactionalIdAuthorizationFailed: "the transactional id",
    errors.ClusterAuthorizationFailedError: "the cluster",
}


class BrokerError(SidecarError):
    """The broker refuses us, or lacks something that we need."""


class BrokerUnreachable(BrokerError):
    """Worth trying again."""


def describe(error: BaseException) -> str:
    """A failure in words, with no text that could have come from a record."""
    if isinstance(error, SidecarError):
        return str(error)
    if resource := _ACLS.get(type(error)):
        return f"the broker's ACLs deny access to {resource} {' '.join(map(str, error.args))}".strip()
    return str(error) if isinstance(error, errors.KafkaError) else type(error).__name__


def check_fetcher(client: Any) -> None:
    """A consumer whose fetch task has died raises nothing, and looks as if its topics were quiet."""
    if (task := client._fetcher._fetch_task).done():
        raise errors.KafkaError("the client stopped fetching") from (
            None if task.cancelled() else task.exception()
        )


async def close_client(client: Any) -> None:
    """A consumer that cannot reach its coordinator would wait for it without end."""
    stopping = asyncio.ensure_future(client.stop())
    await asyncio.wait([stopping], timeout=3)
    stopping.cancel()
    if not stopping.done() or stopping.cancelled() or stopping.exception():
        coordinator = client._coordinator
        for name in ("_coordination_task", "_heartbeat_task", "_commit_refresh_task"):
            if task := getattr(coordinator, name, None):
                task.cancel()
        if client._fetcher:
            client._fetcher._fetch_task.cancel()
        await client._client.close()


class Bus:
    def __init__(self, settings: KafkaSettings, topics: TopicSettings) -> None:
        tolerate_any_header()
        self.settings = settings
        self.topics = topics
        self.arguments = client_arguments(settings)
        self._limits: dict[str, int] = {}
        self._writer: Writer | None = None
        self._starting = asyncio.Lock()

    async def __aenter__(self) -> Self:
        await self.reach()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            await writer.stop()

    def name(self, topic: Topic) -> str:
        return topic.name(self.topics)

    def group(self, role: str) -> str:
        return self.settings.group if role == "verify" else f"{self.settings.group}.{role}"

    def limit(self, topic: str) -> int:
        """The largest `Outgoing.size` that the topic takes."""
        return int(self._limits.get(topic, DEFAULT_LIMIT) * _MARGIN) - 200

    def writer(self, transactional_id: str | None = None) -> Writer:
        return Writer(self.settings, self.arguments, self._limits, transactional_id)

    async def publish(self, *records: Outgoing) -> None:
        """Returns once Kafka has them. After a `BrokerError` it may have some."""
        for record in records:
            if record.size() > self.limit(record.topic):
                raise BrokerError(f"A record of {record.size():,} bytes is too large for {record.topic}.")
        writer = None
        try:
            async with asyncio.timeout(_PUBLISH_SECONDS):
                writer = await self._shared_writer()
                await writer.send(records)
        except (errors.KafkaError, TimeoutError) as error:
            # After a failed batch, an idempotent producer's sequence numbers are of no use.
            if writer is self._writer:
                await self.close()
            raise BrokerError(f"Kafka did not take the records: {describe(error)}.") from None

    async def reach(self) -> None:
        """Raises a `BrokerError` that says why no broker answers. The client's own error does not."""
        arguments = {**self.arguments, "request_timeout_ms": _CONNECT_SECONDS * 1000}
        failure = BrokerError("kafka.bootstrap_servers names no broker.")
        try:
            hosts = collect_hosts(arguments.pop("bootstrap_servers"))
        except ValueError:
            raise BrokerError(
                "kafka.bootstrap_servers must be host:port, with no scheme before it."
            ) from None
        for host, port, _ in hosts:
            try:
                connection = await create_conn(host, port, **arguments)
            except (OSError, errors.KafkaError, ValueError) as error:
                failure = _why(f"{host}:{port}", error)
            else:
                connection.close()
                return
        raise failure

    @contextlib.asynccontextmanager
    async def admin(self) -> AsyncIterator[Any]:
        client = AIOKafkaAdminClient(**self.arguments)
        try:
            await client.start()
            yield client
        except (errors.KafkaError, TimeoutError) as error:
            kind = BrokerError if type(error) in _ACLS else BrokerUnreachable
            raise kind(f"Kafka did not answer as expected: {describe(error)}.") from None
        finally:
            await client.close()

    async def committed(self, role: str) -> dict[Partition, int]:
        """Below these offsets, the role has finished every record."""
        async with self.admin() as admin:
            offsets = await admin.list_consumer_group_offsets(self.group(role))
        return {
            Partition(*partition): stored.offset
            for partition, stored in offsets.items()
            if stored.offset >= 0
        }

    async def ensure(self, wanted: Mapping[str, Topic]) -> None:
        """Creates the topics that are missing, where it may, and learns the size limit of each."""
        async with self.admin() as admin:
            # Asking about a topic by name would make some brokers create it, with their own defaults.
            found = {topic["topic"]: topic for topic in await admin.describe_topics()}
            if missing := {name: topic for name, topic in wanted.items() if name not in found}:
                await self._create(admin, missing)
            for name, topic in wanted.items():
                if topic.ordered and name in found and len(found[name]["partitions"]) != 1:
                    raise BrokerError(f"The topic {name} must have exactly one partition.")
            await self._learn_limits(admin, wanted)

    async def _create(self, admin: Any, missing: Mapping[str, Topic]) -> None:
        settings = self.topics
        if not settings.create:
            raise BrokerError(
                f"These topics are missing, or hidden by the broker's ACLs: {', '.join(missing)}."
            )
        replicas = settings.replication or min(3, len((await admin.describe_cluster())["brokers"]))
        in_sync = {"min.insync.replicas": "2"} if replicas > 2 else {}
        reply = await admin.create_topics(
            [
                NewTopic(
                    name, topic.partitions(settings), replicas, topic_configs=topic.config(settings) | in_sync
                )
                for name, topic in missing.items()
            ]
        )
        for name, code, *message in reply.topic_errors:
            error = errors.for_code(code)
            if error in _ACLS:
                raise BrokerError(
                    f"The topic {name} is missing or hidden, and the ACLs do not let us create it."
                )
            if error not in (errors.NoError, errors.TopicAlreadyExistsError):
                raise BrokerError(f"Cannot create the topic {name}: {message[0] or error.__name__}")
        async with asyncio.timeout(_PUBLISH_SECONDS):
            while not missing.keys() <= set(await admin.list_topics()):  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def _learn_limits(self, admin: Any, names: Iterable[str]) -> None:
        """Needs the DescribeConfigs ACL. Without it, the writer learns a lower limit from a refusal."""
        asked = [
            ConfigResource(ConfigResourceType.TOPIC, name, {"max.message.bytes": None}) for name in names
        ]
        for reply in await admin.describe_configs(asked):
            for _code, _message, _type, name, entries in reply.resources:
                for key, value, *_ in entries:
                    if key == "max.message.bytes":
                        self._limits[name] = int(value)

    async def _shared_writer(self) -> Writer:
        async with self._starting:
            if self._writer is None:
                writer = self.writer()
                try:
                    await writer.start()
                except BaseException:
                    await writer.stop()
                    raise
                self._writer = writer
            return self._writer


def _why(address: str, error: Exception) -> BrokerError:
    if isinstance(error, errors.SaslAuthenticationFailed | errors.AuthenticationFailedError):
        return BrokerError(
            f"Kafka at {address} refused the login: check the user name and password in kafka.sasl."
        )
    if isinstance(error, errors.UnsupportedSaslMechanismError | errors.IllegalSaslStateError):
        return BrokerError(f"Kafka at {address} does not offer this kafka.sasl.mechanism.")
    if isinstance(error, ssl.SSLCertVerificationError):
        return BrokerError(
            f"The certificate of {address} is not trusted ({error.verify_message}): see kafka.tls."
        )
    if isinstance(error, ssl.SSLError | errors.KafkaError | ConnectionResetError):
        return BrokerUnreachable(
            f"{address} closed the connection: check that kafka.tls and kafka.sasl suit it."
        )
    cause = "no answer" if isinstance(error, TimeoutError) else getattr(error, "strerror", None) or error
    cause = "connection refused" if isinstance(error, ConnectionRefusedError) else cause
    return BrokerUnreachable(
        f"Cannot reach Kafka at {address} ({cause}). Check kafka.bootstrap_servers, or start `sidecar broker`."
    )
