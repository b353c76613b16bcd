"""The connection to a cluster: its topics, their size limits, and a writer for what no record caused."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from typing import Any, Self

from aiokafka import errors
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from sidecar.errors import SidecarError, full_disk
from sidecar.kafka import access, creation
from sidecar.kafka.internals import Connection, KafkaAdmin, closed, collect_hosts
from sidecar.kafka.login import BrokerError, BrokerUnreachable, log_in
from sidecar.kafka.records import Outgoing, Partition
from sidecar.kafka.security import client_arguments, reload_certificates
from sidecar.kafka.settings import KafkaSettings, TopicSettings
from sidecar.kafka.topics import Topic
from sidecar.kafka.window import Commit
from sidecar.kafka.writer import DEFAULT_LIMIT, Writer

__all__ = ["BrokerError", "BrokerUnreachable", "Cluster", "describe", "group_of"]

_PUBLISH_SECONDS = 30
# The batch's header, and the growth of data that does not compress.
_MARGIN = 0.97

_ACLS = {
    errors.TopicAuthorizationFailedError: "the topic",
    errors.GroupAuthorizationFailedError: "the group",
    errors.TransactionalIdAuthorizationFailed: "the transactional id",
    errors.ClusterAuthorizationFailedError: "the cluster",
}


def describe(error: BaseException) -> str:
    """A failure in words, with no text that could have come from a record."""
    if isinstance(error, SidecarError):
        return str(error)
    if message := full_disk(error):
        return message
    if resource := _ACLS.get(type(error)):
        names = (", ".join(sorted(named)) if isinstance(named, set) else str(named) for named in error.args)
        return f"the broker's ACLs deny access to {resource} {' '.join(names)}".strip()
    return str(error) if isinstance(error, errors.KafkaError) else type(error).__name__


def group_of(settings: KafkaSettings, role: str) -> str:
    return settings.group if role == "verify" else f"{settings.group}.{role}"


class Cluster:
    """How to reach one Kafka cluster, and what we know of it. Consumers, readers and writers are made from it.

    Making one connects to nothing. `async with` checks that a broker will serve us, and closes the writer.
    """

    def __init__(self, settings: KafkaSettings, topics: TopicSettings) -> None:
        self.settings = settings
        self.topics = topics
        self.arguments = client_arguments(settings)
        self.refusal: str | None = None
        """Why the broker would not have us at the last check."""
        self._limits: dict[str, int] = {}
        self._largest = settings.largest_record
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
        return group_of(self.settings, role)

    def limit(self, topic: str) -> int:
        """The largest `Outgoing.size` that the topic takes, and that we would read back."""
        return int(min(self._limits.get(topic, DEFAULT_LIMIT), self._largest) * _MARGIN) - 200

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

    async def reach(self) -> list[tuple[str, int]]:
        """The brokers' addresses. Raises a `BrokerError` that says why none will serve us."""
        async with self._connection() as (_, brokers):
            return brokers

    async def denied(self, wanted: Collection[access.Acl]) -> list[access.Acl]:
        async with self._connection() as (connection, _):
            try:
                return await access.denied(connection, wanted)
            except (errors.KafkaError, TimeoutError) as error:
                raise BrokerUnreachable(f"Kafka did not answer as expected: {describe(error)}.") from None

    async def unreachable(self) -> dict[str, str]:
        """By address, why each broker that the cluster advertises will not serve us."""
        failures = {}
        for host, port in await self.reach():
            try:
                (await log_in(host, port, self.arguments))[0].close()
            except BrokerError as error:
                failures[f"{host}:{port}"] = str(error)
        return failures

    @contextlib.asynccontextmanager
    async def _connection(self) -> AsyncIterator[tuple[Connection, list[tuple[str, int]]]]:
        reload_certificates(self.settings, self.arguments)
        try:
            hosts = collect_hosts(self.arguments["bootstrap_servers"])
        except ValueError:
            raise BrokerError(
                "kafka.bootstrap_servers must be host:port, with no scheme before it."
            ) from None
        failures = []
        for host, port, _ in hosts:
            try:
                connection, brokers = await log_in(host, port, self.arguments)
            except BrokerError as error:
                failures.append(error)
                continue
            with contextlib.closing(connection):
                yield connection, brokers
            return
        # One broker's refusal says more than another's silence.
        failures.sort(key=lambda failure: isinstance(failure, BrokerUnreachable))
        raise failures[0] if failures else BrokerError("kafka.bootstrap_servers names no broker.")

    @contextlib.asynccontextmanager
    async def admin(self) -> AsyncIterator[KafkaAdmin]:
        client = KafkaAdmin(**self.arguments)
        try:
            await client.start()
            yield client
        except (errors.KafkaError, TimeoutError) as error:
            kind = BrokerError if type(error) in _ACLS else BrokerUnreachable
            if isinstance(error, errors.NodeNotReadyError):
                advertised = ", ".join(client.advertised())
                raise kind(
                    f"Kafka answered, but a broker that it advertises ({advertised}) does not: "
                    "if that one is up, check its advertised.listeners."
                ) from None
            raise kind(f"Kafka did not answer as expected: {describe(error)}.") from None
        finally:
            await closed(client.close(), 3)

    async def committed(self, role: str) -> dict[Partition, int]:
        """Below these offsets, the role has finished every record."""
        return {partition: commit.offset for partition, commit in (await self.commits(role)).items()}

    async def commits(self, role: str, group: str | None = None) -> dict[Partition, Commit]:
        """`group` is that of the role in another service."""
        async with self.admin() as admin:
            return await admin.commits(group or self.group(role))

    async def ensure(self, wanted: Mapping[str, Topic], optional: Collection[str] = ()) -> None:
        """Creates the topics that are missing, where it may, and learns the size limit of each.

        `optional` names those of them that we can do without, such as another role's.
        """
        async with self.admin() as admin:
            # Asking about a topic by name would make some brokers create it, with their own defaults.
            found = {topic["topic"]: topic for topic in await admin.describe_topics()}
            if missing := {name: topic for name, topic in wanted.items() if name not in found}:
                await self._create(admin, missing, optional)
            for name, topic in wanted.items():
                if topic.ordered and name in found and len(found[name]["partitions"]) != 1:
                    raise BrokerError(f"The topic {name} must have exactly one partition.")
            await self._learn_limits(admin, wanted)

    async def _learn_limits(self, admin: Any, names: Iterable[str]) -> None:
        """Needs the DescribeConfigs ACL. Without it, the writer learns a lower limit from a refusal."""
        for name, config in (await self.configs(admin, names, ["max.message.bytes"])).items():
            self._limits[name] = int(config.get("max.message.bytes", DEFAULT_LIMIT))

    async def _create(self, admin: Any, missing: Mapping[str, Topic], optional: Collection[str]) -> None:
        refused = await creation.create(admin, self.topics, missing)
        if lacking := [name for name in missing if name in refused and name not in optional]:
            cause = "the ACLs do not let us create them" if self.topics.create else "topics.create is false"
            raise BrokerError(
                f"These topics are missing, or hidden by the broker's ACLs, and {cause}: {', '.join(lacking)}."
            )
        async with asyncio.timeout(_PUBLISH_SECONDS):
            while missing.keys() - set(optional) - set(await admin.list_topics()):  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def configs(
        self, admin: Any, names: Iterable[str], keys: Iterable[str]
    ) -> dict[str, dict[str, str]]:
        """By topic. One that is missing, or that denies us DescribeConfigs, is left out."""
        asked = [ConfigResource(ConfigResourceType.TOPIC, name, dict.fromkeys(keys)) for name in names]
        return {
            name: {key: value for key, value, *_ in entries}
            for reply in await admin.describe_configs(asked)
            for _code, _message, _type, name, entries in reply.resources
            if entries
        }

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
