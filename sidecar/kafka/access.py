"""Asks a broker what its ACLs would deny, with requests that change nothing."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from aiokafka import errors
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.coordination import FindCoordinatorRequest
from aiokafka.protocol.group import HeartbeatRequest
from aiokafka.protocol.transaction import EndTxnRequest
from aiokafka.protocol.types import Array, Boolean, Int16, Int32, Schema, String

Resource = Literal["topic", "group", "transactional id"]
Operation = Literal["Read", "Write", "Describe", "DescribeConfigs"]

# Bits of Kafka's AclOperation.
_BITS = {"Read": 3, "Write": 4, "Describe": 8, "DescribeConfigs": 10}
_NO_SUCH_PRODUCER = 2**62
_TEXT = String("utf-8")


class Acl(NamedTuple):
    resource: Resource
    name: str
    operation: Operation
    prefixed: bool = False

    def __str__(self) -> str:
        return f"{self.operation} on the {self.resource} {self.name}{'*' * self.prefixed}"


# aiokafka stops at version 5 of Metadata, and version 8 tells what we may do with each topic.
class _MetadataResponse(Response):  # type: ignore[misc]
    API_KEY, API_VERSION = 3, 8
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        ("brokers", Array(("node_id", Int32), ("host", _TEXT), ("port", Int32), ("rack", _TEXT))),
        ("cluster_id", _TEXT),
        ("controller_id", Int32),
        (
            "topics",
            Array(
                ("error_code", Int16),
                ("topic", _TEXT),
                ("is_internal", Boolean),
                (
                    "partitions",
                    Array(
                        ("error_code", Int16),
                        *((name, Int32) for name in ("partition", "leader", "leader_epoch")),
                        *((name, Array(Int32)) for name in ("replicas", "isr", "offline_replicas")),
                    ),
                ),
                ("topic_authorized_operations", Int32),
            ),
        ),
        ("cluster_authorized_operations", Int32),
    )


class _MetadataStruct(RequestStruct):  # type: ignore[misc]
    API_KEY, API_VERSION, RESPONSE_TYPE = 3, 8, _MetadataResponse
    SCHEMA = Schema(
        ("topics", Array(_TEXT)),
        ("allow_auto_topic_creation", Boolean),
        ("include_cluster_authorized_operations", Boolean),
        ("include_topic_authorized_operations", Boolean),
    )


class _TopicOperations(Request[_MetadataStruct]):  # type: ignore[misc]
    API_KEY = 3

    def __init__(self, topics: list[str]) -> None:
        self._topics = topics

    def build(self, struct: Any) -> Any:
        return struct(self._topics, False, False, True)


async def denied(connection: Any, wanted: Collection[Acl]) -> list[Acl]:
    """What the broker does not tell counts as allowed: the roles report a denial when they meet it."""
    topics = await _topic_operations(connection, {acl.name for acl in wanted if acl.resource == "topic"})
    return [
        acl
        for acl in wanted
        if (
            not topics.get(acl.name, -1) >> _BITS[acl.operation] & 1
            if acl.resource == "topic"
            else await _is_refused(connection, acl)
        )
    ]


async def _topic_operations(connection: Any, names: set[str]) -> dict[str, int]:
    try:
        reply = await connection.send(_TopicOperations(sorted(names)))
    except NotImplementedError:
        return {}
    operations = {}
    for code, name, _internal, _partitions, allowed in reply.topics:
        if errors.for_code(code) is errors.TopicAuthorizationFailedError:
            operations[name] = 0
        elif not code and allowed >> _BITS["Describe"] & 1:
            operations[name] = allowed
    return operations


async def _is_refused(connection: Any, acl: Acl) -> bool:
    """Any broker checks the ACL first, and only then finds that there is no such member or producer."""
    if acl.resource == "transactional id":
        request = EndTxnRequest(acl.name + "0" * acl.prefixed, _NO_SUCH_PRODUCER, 0, False)
    elif acl.operation == "Read":
        request = HeartbeatRequest(acl.name, 0, "acl-check")
    else:
        request = FindCoordinatorRequest(acl.name, 0)
    try:
        reply = await connection.send(request)
    except (NotImplementedError, errors.IncompatibleBrokerVersion):
        return False
    return errors.for_code(reply.error_code) in (
        errors.GroupAuthorizationFailedError,
        errors.TransactionalIdAuthorizationFailed,
    )
