"""Reads a verdict's event again from its input topic."""

import asyncio
import contextlib

from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.events import AgentOutput, Verdict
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
    source = verdict.source
    if source is None or source.topic not in (topic.name for topic in config.topics.input):
        return None
    async with asyncio.timeout(_SECONDS), Reader(cluster, [source.topic], "latest", SEEKING_MS) as reader:
        record = await reader.one(Partition(source.topic, source.partition), source.offset)
    with contextlib.suppress(InputError):
        for job in await Decoding(config, cluster).jobs(record) if record else ():
            if (job.event.id, job.event.tenant) == (verdict.event_id, verdict.tenant):
                return job.event
    return None
