"""What a role declares, and what it is given. Each role's folder has a `role.py` that builds on this one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from sidecar.chain.context import Resources
from sidecar.chain.engine import Engine
from sidecar.config import Config
from sidecar.kafka.access import Acl
from sidecar.kafka.cluster import Cluster, group_of
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.topics import Topic
from sidecar.service.status import Status


@dataclass(frozen=True)
class Needs:
    """What a role uses under one config. The topics to create and the ACLs to ask for both follow from it."""

    reads: Collection[Topic]
    writes: Collection[Topic]
    acls: Collection[Acl] = ()
    """Any beyond those on its topics and its own consumer group, such as on its transactional ids."""
    engine: bool = False
    """It runs chains. The engine is then built at start, and shares budgets and cascades with other replicas."""


@dataclass(frozen=True)
class Parts:
    """What the service has built for its roles. A role's `build` hands each of its classes only what that needs."""

    config: Config
    cluster: Cluster
    status: Status
    resources: Resources
    engine: Callable[[], Engine]
    """Gives the one engine. A process whose roles never call it needs no judge's key and no model."""
    consumers: Mapping[str, Consumer]
    """Those of this process, by name. It is filled once every role is built."""


Server = Callable[[], Coroutine[Any, Any, None]]
"""Runs beside the consumers, from before Kafka has answered until it is cancelled."""


@dataclass(frozen=True)
class Work:
    """What the service runs for a role."""

    consumers: Sequence[Consumer]
    servers: Sequence[Server] = ()


class Role(ABC):
    """One job of the service, which `sidecar run --role` can run alone. It holds no state."""

    name: ClassVar[str]

    def why_off(self, config: Config) -> str | None:
        """If the config turns the role off, the end of the sentence "The role is off, because ..."."""
        return None

    @abstractmethod
    def needs(self, config: Config) -> Needs:
        """Asked only of a role that is on."""

    @abstractmethod
    def build(self, parts: Parts) -> Work:
        """Import the worker here, so that a process loads only the roles that it runs."""

    def group(self, config: Config) -> str:
        """Its consumer group, whose name its transactional ids begin with."""
        return group_of(config.kafka, self.name)
