"""Tells the other replicas, and so every console, which judges are down."""

import asyncio
import contextlib
import time
import uuid
from datetime import UTC, datetime

from sidecar.events.notices import REPEAT_SECONDS, Notice
from sidecar.judge.gateway import Gateway
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.records import Outgoing

_LOOK_SECONDS = 1


async def announce(cluster: Cluster, judges: Gateway) -> None:
    """Runs until cancelled."""
    replica, told, told_at = uuid.uuid4().hex[:12], dict[str, Notice](), 0.0
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        down = {
            judge: Notice(
                kind="outage",
                judge=judge,
                replica=replica,
                problem=problem[:1000],
                since=told[judge].since if judge in told else datetime.now(UTC),
            )
            for judge, problem in judges.outages().items()
        }
        if down == told and (not down or time.monotonic() - told_at < REPEAT_SECONDS):
            continue
        back = [Notice(kind="recovery", judge=judge, replica=replica) for judge in told.keys() - down]
        topic = cluster.name(topics.NOTICES)
        with contextlib.suppress(BrokerError):
            await cluster.publish(
                *(Outgoing(topic, None, each.to_bytes()) for each in (*down.values(), *back))
            )
            told, told_at = down, time.monotonic()
