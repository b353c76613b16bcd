"""What the parts of one running service share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name

from sidecar.chain.context import Resources
from sidecar.chain.engine import Engine
from sidecar.config import Config, build
from sidecar.events import AgentOutput, Verdict
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.records import Outgoing
from sidecar.kafka.topics import Topic

SignalPublisher = Callable[[AgentOutput, Verdict, CommitGroup], Outgoing | None]


@dataclass
class Runtime:
    config: Config
    roles: tuple[str, ...] = ()
    consumers: dict[str, Consumer] = field(default_factory=dict)
    ports: dict[str, int] = field(default_factory=dict)
    """Where each HTTP server listens, by name, once it does."""
    checks: dict[str, Callable[[], str | None]] = field(default_factory=dict)
    """More for /readyz to ask, by name: each gives its problem, if it has one."""
    connected: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the broker has answered and the topics exist."""
    stopping: asyncio.Event = field(default_factory=asyncio.Event)

    @cached_property
    def cluster(self) -> Cluster:
        return Cluster(self.config.kafka, self.config.topics)

    @cached_property
    def resources(self) -> Resources:
        return build.resources(self.config, patient=True)

    @cached_property
    def engine(self) -> Engine:
        """Built on first use, so that a role that checks nothing needs no judge's key and no model."""
        return build.engine(self.config, self.resources)

    @cached_property
    def tap(self) -> SignalPublisher | None:
        """Gives each live verdict's drift signals."""
        if not self.config.drift.enabled:
            return None
        tap: SignalPublisher = resolve_name("sidecar.service.verify.signals:tap")(self)
        return tap

    def topics(self) -> dict[str, Topic]:
        """Every topic that this config uses, by name."""
        config = self.config
        unused = {
            *([] if config.audit else [topics.AUDIT]),
            *([] if config.budgets else [topics.LEDGER]),
            *([] if config.drift.enabled else [topics.SIGNALS, topics.MONITOR_STATE]),
        }
        return {
            **{topic.name: topics.INPUT for topic in config.topics.input},
            **dict.fromkeys(config.review.topics, topics.ESCALATIONS),
            **{topic.name(config.topics): topic for topic in topics.OWN if topic not in unused},
        }
