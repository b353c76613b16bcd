"""Asks a broker what its ACLs would deny, with requests that change nothing."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sidecar.kafka.internals import Connection, TopicFacts

Resource = Literal["topic", "group", "transactional id"]
Operation = Literal["Read", "Write", "Describe", "DescribeConfigs"]

# Bits of Kafka's AclOperation.
_BITS = {"Read": 3, "Write": 4, "Describe": 8, "DescribeConfigs": 10}


class Acl(NamedTuple):
    """One permission that a role needs, such as Read on a topic."""

    resource: Resource
    name: str
    operation: Operation
    prefixed: bool = False

    def __str__(self) -> str:
        return f"{self.operation} on the {self.resource} {self.name}{'*' * self.prefixed}"


async def denied(connection: Connection, wanted: Collection[Acl]) -> list[Acl]:
    """What the broker does not tell counts as allowed: the roles report a denial when they meet it."""
    topics = await connection.topics({acl.name for acl in wanted if acl.resource == "topic"})
    return [acl for acl in wanted if await _is_denied(connection, acl, topics.get(acl.name))]


async def _is_denied(connection: Connection, acl: Acl, topic: TopicFacts | None) -> bool:
    if acl.resource == "transactional id":
        return await connection.refuses("transact", f"{acl.name}0" if acl.prefixed else acl.name)
    if acl.resource == "group":
        return await connection.refuses("join" if acl.operation == "Read" else "describe", acl.name)
    if topic is None:
        return False
    told = topic.operations >> _BITS["Describe"] & 1
    return topic.denied or bool(told and not topic.operations >> _BITS[acl.operation] & 1)
