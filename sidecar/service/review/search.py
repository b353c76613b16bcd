"""Finds what became of an event: its verdicts, or the dead letter that took their place."""

import asyncio
import contextlib
import re
import time
from itertools import islice

from sidecar.config import Config
from sidecar.events import AgentOutput, DeadLetter, Position, Verdict
from sidecar.events.ids import probable_id
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import SEEKING_MS, Reader
from sidecar.kafka.records import Partition
from sidecar.review import lookup
from sidecar.review.erasures import erased_until, unless_forgotten
from sidecar.review.order import Selection
from sidecar.review.view import View
from sidecar.service.decoding.source_event import events_at
from sidecar.service.decoding.verdicts import verdict_to_show
from sidecar.service.review.reading import UNREADABLE

MAX_FOUND = 20
MAX_LETTERS = 10_000
_SECONDS = 10
_LETTER_SECONDS = 3
"""Letters that hold whole records can be a thousand times the usual size."""
_POSITION = re.compile(r"([\w.-]+)[/:](\d{1,9})[@:](\d{1,18})", re.ASCII)


def position_in(text: str) -> Position | None:
    """Pages print `topic/0@12`. An event that came without an id is named `topic:0:12`."""
    found = _POSITION.fullmatch(text)
    return Position(topic=found[1], partition=int(found[2]), offset=int(found[3])) if found else None


async def history(
    cluster: Cluster, config: Config, view: View, wanted: str, selection: Selection
) -> list[Verdict]:
    """The verdicts of an event id, a verdict id or a record's position, with all that came after. Oldest first."""
    found = await verdicts(cluster, view, wanted, selection)
    if not found and (place := position_in(wanted)):
        for _, event in (await events_at(cluster, config, [place]))[:MAX_FOUND]:
            of_event = await verdicts(cluster, view, event.id or "", selection)
            found += [verdict for verdict in of_event if verdict.source == place]
    elif found and found[0].event_id != wanted:
        for verdict in await verdicts(cluster, view, found[0].event_id, selection):
            if verdict.supersedes in [each.id for each in found]:
                found.append(verdict)
    return found


async def verdicts(cluster: Cluster, view: View, wanted: str, selection: Selection) -> list[Verdict]:
    """Those on the event with this id, or the verdict with it, oldest first."""
    topic, found = cluster.name(topics.VERDICTS), []
    places = list(islice(lookup.places(view, wanted), 10 * MAX_FOUND))
    if not places:
        return []
    async with asyncio.timeout(_SECONDS), Reader(cluster, [topic], "latest", SEEKING_MS) as reader:
        for place in places:
            record = await reader.one(Partition(topic, place.partition), place.offset)
            verdict = verdict_to_show(record) if record else None
            if verdict and wanted in (verdict.event_id, verdict.id) and selection.covers(verdict.tenant):
                found.append(unless_forgotten(view, verdict))
            if len(found) == MAX_FOUND:
                break
    return sorted(found, key=lambda verdict: verdict.time)


async def is_erased(cluster: Cluster, view: View, event: AgentOutput) -> bool:
    """For an event from its input topic. One that was first checked after the erasure is not covered by it."""
    if (until := erased_until(view, event)) < 0:
        return False
    found = await verdicts(cluster, view, event.id or "", Selection([event.tenant or ""]))
    return not found or found[0].time.timestamp() <= until


async def dead_letters(cluster: Cluster, wanted: str | None = None) -> list[DeadLetter]:
    """Of the latest, those whose record has this id or position; without one, the very latest. Oldest first."""
    place = position_in(wanted or "")
    # No JSON escapes these, so most letters need not be parsed.
    plain = b"" if place else max(re.split("[^A-Za-z0-9_-]", wanted or ""), key=len).encode()
    found: list[DeadLetter] = []
    topic = cluster.name(topics.DEAD_LETTERS)
    async with asyncio.timeout(_SECONDS), Reader(cluster, [topic], "latest", SEEKING_MS) as reader:
        ends, until = await reader.positions(), time.monotonic() + _LETTER_SECONDS
        # Transaction markers take offsets too.
        reach = MAX_LETTERS // len(ends) if wanted else 2 * MAX_FOUND
        reader.seek({part: max(0, end - reach) for part, end in ends.items()})
        async for records in reader.until(ends):
            for record in records:
                if plain not in (record.value or b""):
                    continue
                with contextlib.suppress(*UNREADABLE):
                    letter = DeadLetter.model_validate_json(record.value or b"")
                    named = letter.event_id or probable_id(letter.excerpt)
                    if wanted in (None, named) or letter.source == place:
                        found.append(letter.model_copy(update={"record": None}))
            if time.monotonic() > until:
                break
            await asyncio.sleep(0)
    return sorted(found, key=lambda letter: letter.time)[-MAX_FOUND:]
