"""Finds what became of an event: its verdicts, or the dead letter that took their place."""

import asyncio
import contextlib
import json
import re
import time
from collections import deque
from itertools import islice

from sidecar.events import DeadLetter, Verdict
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import SEEKING_MS, Reader
from sidecar.kafka.records import Partition
from sidecar.review import lookup
from sidecar.review.order import Selection
from sidecar.review.view import View
from sidecar.service.decoding.verdicts import verdict_of
from sidecar.service.review.reading import UNREADABLE

MAX_FOUND = 20
MAX_LETTERS = 10_000
_SECONDS = 10
_LETTER_SECONDS = 3
"""Letters that hold whole records can be a thousand times the usual size."""


async def verdicts(cluster: Cluster, view: View, wanted: str, selection: Selection) -> list[Verdict]:
    """Those on the event with this id, or the verdict with it, oldest first."""
    topic, found = cluster.name(topics.VERDICTS), []
    places = list(islice(lookup.places(view, wanted), 10 * MAX_FOUND))
    if not places:
        return []
    async with asyncio.timeout(_SECONDS), Reader(cluster, [topic], "latest", SEEKING_MS) as reader:
        for place in places:
            record = await reader.one(Partition(topic, place.partition), place.offset)
            verdict = verdict_of(record) if record else None
            if verdict and wanted in (verdict.event_id, verdict.id) and selection.covers(verdict.tenant):
                found.append(verdict)
            if len(found) == MAX_FOUND:
                break
    return sorted(found, key=lambda verdict: verdict.time)


async def dead_letters(cluster: Cluster, wanted: str) -> list[DeadLetter]:
    """Of the latest, those whose record names this id, or would have been given it.

    A record that cannot be read has no sure id, so its excerpt is searched for any field with that value.
    """
    written = "|".join(re.escape(form) for form in _json_forms(wanted))
    field = re.compile(rf"""["']\s*:\s*(?:{written})(?![\w.])""")
    # No JSON escapes these, so most letters need not be parsed.
    plain = max(re.split("[^A-Za-z0-9_-]", wanted), key=len).encode()
    found: deque[DeadLetter] = deque(maxlen=MAX_FOUND)
    topic = cluster.name(topics.DEAD_LETTERS)
    async with asyncio.timeout(_SECONDS), Reader(cluster, [topic], "latest", SEEKING_MS) as reader:
        ends, until = await reader.positions(), time.monotonic() + _LETTER_SECONDS
        reader.seek({part: max(0, end - MAX_LETTERS // len(ends)) for part, end in ends.items()})
        async for records in reader.until(ends):
            for record in records:
                if plain not in (record.value or b""):
                    continue
                with contextlib.suppress(*UNREADABLE):
                    letter = DeadLetter.model_validate_json(record.value or b"")
                    if record.key == wanted.encode() or field.search(letter.excerpt):
                        found.append(letter.model_copy(update={"record": None}))
            if time.monotonic() > until:
                break
            await asyncio.sleep(0)
    return sorted(found, key=lambda letter: letter.time)


def _json_forms(text: str) -> set[str]:
    """Producers differ in what they escape, some send numbers, and one fault is a printed Python dict."""
    bare = [text] if text.isdigit() else []
    return {json.dumps(text), json.dumps(text, ensure_ascii=False), repr(text), *bare}
