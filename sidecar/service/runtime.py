"""What the parts of one running service share."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property

from sidecar.chain.context import Resources
from sidecar.chain.engine import Engine
from sidecar.config import Config, build
from sidecar.kafka import topics
from sidecar.kafka.bus import Bus
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.topics import Topic


@dataclass
class Runtime:
    config: Config
    roles: tuple[str, ...] = ()
    consumers: dict[str, Consumer] = field(default_factory=dict)
    ports: dict[str, int] = field(default_factory=dict)
    """Where each HTTP server listens, by name, once it does."""
    connected: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the broker has answered and the topics exist."""
    stopping: asyncio.Event = field(default_factory=asyncio.Event)

    @cached_property
    def bus(self) -> Bus:
        return Bus(self.config.kafka, self.config.topics)

    @cached_property
    def resources(self) -> Resources:
        return build.resources(self.config, patient=True)

    @cached_property
    def engine(self) -> Engine:
        """Built on first use, so that a role that checks nothing needs no judge's key and no model."""
        return build.engine(self.config, self.resources)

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
