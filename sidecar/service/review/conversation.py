"""Puts a conversation together for a reviewer: its verdicts, its turns, and theirs."""

import asyncio
import contextlib
from itertools import islice
from zlib import crc32

from sidecar.config import Config
from sidecar.conversations.roster import Roster
from sidecar.events import AgentOutput, Verdict
from sidecar.events.verdict import Coverage, TurnRef
from sidecar.events.wire import Wire
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import SEEKING_MS, Reader
from sidecar.kafka.records import Partition
from sidecar.masking import mask_event
from sidecar.review import lookup
from sidecar.review.erasures import unless_forgotten
from sidecar.review.order import Selection
from sidecar.review.view import View
from sidecar.service.conversations.marks import TurnMark
from sidecar.service.decoding.turns import read_turns
from sidecar.service.decoding.verdicts import verdict_to_show
from sidecar.service.review.search import is_erased

RECENT_TURNS = 200_000
"""How far back one partition of the turns topic is searched, for turns that no verdict covers yet."""
_MOST_OWNERS, _MOST_VERDICTS, _SECONDS = 5, 20, 20

_Owner = tuple[str | None, str]


class ShownTurn(Wire):
    """`event` has its secrets masked, and is null once it is erased, or retention has removed it."""

    turn: TurnRef
    event: AgentOutput | None
    verdicts: list[Verdict]
    """Oldest first, so the last one stands."""


class ShownConversation(Wire):
    """One agent's conversation with one tenant."""

    tenant: str | None
    agent: str
    verdicts: list[Verdict]
    """On the whole, oldest first. There are none while it is open."""
    turns: list[ShownTurn]
    left_out: int
    open: bool
    """Whether it has turns that its latest verdict does not cover."""


async def find(
    cluster: Cluster, config: Config, view: View, wanted: str, selection: Selection
) -> list[ShownConversation]:
    """Several agents or tenants may use one id."""
    if not config.has_conversations:
        return []
    async with (
        asyncio.timeout(_SECONDS),
        Reader(cluster, [cluster.name(topics.VERDICTS)], "latest", SEEKING_MS) as reader,
    ):
        wholes: dict[_Owner, list[Verdict]] = {}
        for verdict in await _verdicts(reader, view, wanted):
            if verdict.coverage:
                wholes.setdefault((verdict.tenant, verdict.agent), []).append(verdict)
        marks = await _marks(cluster, wanted)
        shown = []
        for owner in islice((each for each in wholes | marks if selection.covers(each[0])), _MOST_OWNERS):
            verdicts = wholes.get(owner, [])
            covered = (verdicts[-1].coverage if verdicts else None) or Coverage(turns=[], closed_by="idle")
            roster, is_open = _roster(covered, marks.get(owner, []), config)
            [read] = await read_turns(cluster, config, [roster.turns])
            turns = []
            gone = [turn for turn in roster.turns if not any(each.turn is turn for each in read)]
            for turn, event in [
                *((turn, None) for turn in gone),
                *((each.turn, each.event) for each in read),
            ]:
                its = [
                    verdict
                    for verdict in await _verdicts(reader, view, turn.event_id)
                    if (verdict.tenant, verdict.agent) == owner and verdict.source == turn.source
                ]
                masked = None
                if event and not await is_erased(cluster, view, event):
                    masked = await asyncio.to_thread(mask_event, event)
                turns.append(ShownTurn(turn=turn, event=masked, verdicts=its))
            tenant, agent = owner
            shown.append(
                ShownConversation(
                    tenant=tenant,
                    agent=agent,
                    verdicts=verdicts,
                    turns=turns,
                    left_out=roster.left_out,
                    open=is_open,
                )
            )
    return shown


def _roster(covered: Coverage, marked: list[TurnRef], config: Config) -> tuple[Roster, bool]:
    """The turns that a verdict covered with those that came since, and whether there are any of those."""
    roster = Roster(turns=covered.turns, left_out=covered.left_out)
    if covered.left_out:
        # The marks before the first turn that was kept are of those left out.
        keys = [turn.key for turn in marked]
        marked = marked[keys.index(covered.turns[0].key) :] if covered.turns[0].key in keys else marked
    added = [roster.add(turn, config.conversations) for turn in marked]
    return roster, any(added)


async def _verdicts(reader: Reader, view: View, event_id: str) -> list[Verdict]:
    found, topic = [], reader.partitions[0].topic
    for place in list(islice(lookup.places(view, event_id), _MOST_VERDICTS)):
        record = await reader.one(Partition(topic, place.partition), place.offset)
        if record and (verdict := verdict_to_show(record)) and verdict.event_id == event_id:
            found.append(unless_forgotten(view, verdict))
    return sorted(found, key=lambda verdict: verdict.time)


async def _marks(cluster: Cluster, wanted: str) -> dict[_Owner, list[TurnRef]]:
    topic, key, found = cluster.name(topics.TURNS), wanted.encode(), dict[_Owner, list[TurnRef]]()
    async with Reader(cluster, [topic], "latest", SEEKING_MS) as reader:
        partition = Partition(topic, crc32(key) % len(reader.partitions))
        end = (await reader.positions())[partition]
        reader.seek({partition: max(end - RECENT_TURNS, 0)})
        async for records in reader.until({partition: end}):
            for record in records:
                if record.key == key:
                    with contextlib.suppress(ValueError):
                        mark = TurnMark.model_validate_json(record.value or b"")
                        found.setdefault((mark.tenant, mark.agent), []).append(mark.turn)
            await asyncio.sleep(0)
    return found
