"""Reads a verdict's event again from its input topic."""

import asyncio
import contextlib
from collections.abc import Collection

from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.events import AgentOutput, Position, Verdict
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import SEEKING_MS, Reader
from sidecar.kafka.records import Partition
from sidecar.masking import mask_event
from sidecar.service.decoding.jobs import Decoding
from sidecar.service.decoding.turns import read_turns, whole_of

_SECONDS = 10


async def source_event(cluster: Cluster, config: Config, verdict: Verdict) -> AgentOutput | None:
    """With secrets masked. None once retention has removed it."""
    event = await original_event(cluster, config, verdict)
    return event and await asyncio.to_thread(mask_event, event)


async def original_event(cluster: Cluster, config: Config, verdict: Verdict) -> AgentOutput | None:
    """Unmasked: for a chain to check, and never to show or store."""
    if coverage := verdict.coverage:
        [turns] = await read_turns(cluster, config, [coverage.turns])
        if len(turns) < len(coverage.turns):
            return None
        return await asyncio.to_thread(whole_of, verdict, coverage, turns)
    for _, event in await events_at(cluster, config, [verdict.source] if verdict.source else []):
        if (event.id, event.tenant) == (verdict.event_id, verdict.tenant):
            return event
    return None


async def events_at(
    cluster: Cluster, config: Config, places: Collection[Position]
) -> list[tuple[Position, AgentOutput]]:
    """Unmasked. A record may hold several events, and one that is gone or unreadable gives none."""
    names = {topic.name for topic in config.topics.input} & {place.topic for place in places}
    if not names:
        return []
    async with asyncio.timeout(_SECONDS), Reader(cluster, names, "latest", SEEKING_MS) as reader:
        records = [await reader.one(Partition(each.topic, each.partition), each.offset) for each in places]
    found, decoding = [], Decoding(config, cluster)
    for place, record in zip(places, records, strict=True):
        with contextlib.suppress(InputError):
            found += [(place, job.event) for job in (await decoding.jobs(record) if record else ())]
    return found
