"""Gives every partition to one member of a group. The others stand by."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

from aiokafka.coordinator.assignors.abstract import AbstractPartitionAssignor

from sidecar.kafka.internals import MemberAssignment, MemberMetadata

_STARTED = time.time_ns().to_bytes(8, "big")


class SingleMemberAssignor(AbstractPartitionAssignor):  # type: ignore[misc]
    """The oldest process wins, so that a new replica does not move the role."""

    name = "sidecar-single"

    @classmethod
    def assign(cls, cluster: Any, members: Mapping[str, Any]) -> dict[str, Any]:
        active = min(members, key=lambda member: (members[member].user_data, member))
        topics = members[active].subscription
        everything = [(topic, sorted(cluster.partitions_for_topic(topic) or ())) for topic in sorted(topics)]
        return {
            member: MemberAssignment(0, everything if member == active else [], b"") for member in members
        }

    @classmethod
    def metadata(cls, topics: Iterable[str]) -> Any:
        return MemberMetadata(0, list(topics), _STARTED)

    @classmethod
    def on_assignment(cls, assignment: Any) -> None:
        pass
