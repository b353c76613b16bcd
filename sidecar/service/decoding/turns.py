"""Reads the turns of conversations again from the input topics."""

import asyncio
import contextlib
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from sidecar.chain.conversation import whole_event
from sidecar.config import Config
from sidecar.conversations.roster import content_mark
from sidecar.errors import InputError
from sidecar.events import AgentOutput
from sidecar.events.verdict import Coverage, TurnRef
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import SEEKING_MS, Reader
from sidecar.kafka.records import Partition, Record
from sidecar.service.decoding.jobs import Decoding
from sidecar.telemetry.logs import log

_AT_ONCE = 64
"""A record of spans can be far larger than the turn that is wanted from it."""
_SECONDS = 120


class Whose(Protocol):
    """Names a conversation, as its verdict does."""

    @property
    def tenant(self) -> str | None: ...
    @property
    def agent(self) -> str: ...
    @property
    def conversation(self) -> str | None: ...


class Read(NamedTuple):
    """A turn's event, unmasked, and its record's time."""

    turn: TurnRef
    event: AgentOutput
    timestamp: int


async def read_turns(
    cluster: Cluster, config: Config, wanted: Sequence[Sequence[TurnRef]]
) -> list[list[Read]]:
    """For each conversation, those of its turns that are still there, in order. One pass serves them all."""
    inputs = {topic.name for topic in config.topics.input}
    places: defaultdict[Partition, defaultdict[int, list[tuple[int, TurnRef]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for number, turns in enumerate(wanted):
        for turn in turns:
            if (source := turn.source) and source.topic in inputs:
                places[Partition(source.topic, source.partition)][source.offset].append((number, turn))
    found: list[dict[int, Read]] = [{} for _ in wanted]
    decoding, names = Decoding(config, cluster), {partition.topic for partition in places}
    if places:
        async with asyncio.timeout(_SECONDS) as limit, Reader(cluster, names, "latest", SEEKING_MS) as reader:
            async for record in _records(reader, places):
                # For each record: a long pass that was given up would only be tried again, whole.
                limit.reschedule(asyncio.get_running_loop().time() + _SECONDS)
                with contextlib.suppress(InputError):
                    events = [job.event for job in await decoding.jobs(record)]
                    for number, turn in places[Partition(record.topic, record.partition)][record.offset]:
                        if event := _among(events, turn, record.topic in decoding.span_topics):
                            found[number][id(turn)] = Read(turn, event, record.timestamp)
    return [
        _in_order([its[id(turn)] for turn in turns if id(turn) in its])
        for turns, its in zip(wanted, found, strict=True)
    ]


def whole_of(whose: Whose, coverage: Coverage, turns: Sequence[Read]) -> AgentOutput:
    """A conversation that cannot be put together is `incomplete`, which gives `unverified`."""
    why = "Its turns can no longer be read from the input topic."
    try:
        if turns:
            return whole_event([turn.event for turn in turns], coverage)
    except Exception as error:
        log.error("a conversation could not be put together", exc_info=error)
        why = f"Putting its turns together failed with {type(error).__name__}."
    return missing(whose, why)


def missing(whose: Whose, why: str) -> AgentOutput:
    """Stands in for a conversation's content."""
    name = whose.conversation
    return AgentOutput(id=name, conversation=name, tenant=whose.tenant, agent=whose.agent, incomplete=why)


async def _records(reader: Reader, places: Mapping[Partition, Collection[int]]) -> AsyncIterator[Record]:
    for partition in places.keys() & reader.partitions:
        offsets = sorted(places[partition])
        for start in range(0, len(offsets), _AT_ONCE):
            for record in (await reader.these(partition, set(offsets[start : start + _AT_ONCE]))).values():
                yield record
            await asyncio.sleep(0)


def _among(events: list[AgentOutput], turn: TurnRef, from_spans: bool) -> AgentOutput | None:
    """A topic that was made anew has other events at the same offsets. One made of spans may have grown."""
    for event in events:
        if event.id == turn.event_id and (from_spans or content_mark(event) == turn.content):
            return event
    return None


def _in_order(turns: list[Read]) -> list[Read]:
    """Events with times, or from one partition, are in order already. The rest go by their records' times."""
    partitions = {(source.topic, source.partition) for each in turns if (source := each.turn.source)}
    if len(partitions) < 2 or all(each.turn.time is not None for each in turns):
        return turns
    return sorted(turns, key=lambda each: (each.timestamp, each.turn.end, _counted(each.turn.event_id)))


def _counted(name: str) -> list[Any]:
    """Sorts `turn-2` before `turn-10`."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split("([0-9]+)", name))]
