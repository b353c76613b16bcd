"""The HTTP API that explains the traffic: look-up, the overview, dead letters and inspection."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request

from sidecar.console.api import Id, items_of_event
from sidecar.console.context import Visit, Visiting
from sidecar.events import AgentOutput, DeadLetter, Verdict
from sidecar.events.notices import Notice
from sidecar.events.wire import MAX_NAME, Wire
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError
from sidecar.kafka.records import Outgoing
from sidecar.review import lookup
from sidecar.review.listing import Summary
from sidecar.review.overview import Overview, Period, overview
from sidecar.review.pulse import pulse
from sidecar.service.decoding.source_event import source_event
from sidecar.service.review import search
from sidecar.telemetry.logs import log

_MOST_EVENTS = 3

router = APIRouter(prefix="/api")


class Found(Wire):
    """What a look-up found."""

    verdicts: list[Verdict]
    """Oldest first."""
    superseded_by: dict[str, str]
    """For each of them that no longer stands, the id of the one that took its place."""
    events: dict[str, AgentOutput]
    """If asked for: those of the latest verdicts that stand, by verdict id, with secrets masked."""
    items: list[Summary]
    dead_letters: list[DeadLetter] | None
    """Unreadable records with the id or position. Null for someone limited to tenants: they have no sure tenant."""
    searched: int
    """How many of the latest verdicts were searched."""
    lag: int | None
    """The events that waited to be verified, when last counted. Null for someone limited to tenants."""


@router.get("/lookup")
async def look_up(visit: Visiting, id: Id, events: bool = False) -> Found:
    """The verdicts, review items and dead letters of an event id, a verdict id or a record's position."""
    selection, view = visit.reviewer.selection(), visit.client.view
    latest = pulse(view)
    verdicts = await search.history(visit.client.cluster, visit.client.config, view, id, selection)
    superseded_by = {verdict.supersedes: verdict.id for verdict in verdicts if verdict.supersedes}
    standing = [each for each in verdicts if each.id not in superseded_by and each.scope == "turn"]
    return Found(
        searched=lookup.indexed(view),
        items=await items_of_event(
            visit, verdicts[0].event_id if verdicts and search.position_in(id) else id
        ),
        verdicts=verdicts,
        superseded_by=superseded_by,
        events=await _events(visit, standing[-_MOST_EVENTS:]) if events else {},
        dead_letters=await search.dead_letters(visit.client.cluster, id) if visit.sees_everything else None,
        lag=latest.lag if latest and visit.sees_everything else None,
    )


async def _events(visit: Visit, verdicts: list[Verdict]) -> dict[str, AgentOutput]:
    client, found = visit.client, {}
    for verdict in verdicts:
        event = await source_event(client.cluster, client.config, verdict)
        # Not by this verdict's time: one that only settles an erased event comes after the erasure.
        if event and not await search.is_erased(client.cluster, client.view, event):
            found[verdict.id] = event
    return found


@router.get("/overview")
async def summary(visit: Visiting, period: Period = "1h") -> Overview:
    """Outcomes, spend, lag, failure rates, and agreement with reviewers."""
    visit.require_all_tenants()
    return overview(visit.client.view, period, time.time())


@router.get("/dead-letters")
async def dead_letters(visit: Visiting) -> list[DeadLetter]:
    """The latest records that could not be used, the latest first."""
    visit.require_all_tenants()
    return (await search.dead_letters(visit.client.cluster))[::-1]


@router.post("/inspect")
async def inspect(
    request: Request,
    visit: Visiting,
    name: Annotated[str, Query(max_length=MAX_NAME)] = "the export",
    embeddings: bool = False,
    judge: bool = False,
    confirm: str | None = None,
    page: bool = False,
) -> Any:
    """The drift report on the export that is the body."""
    inspector = visit.console.inspector
    if judge:
        if inspector.judge is None or not visit.sees_everything:
            raise HTTPException(403, "Judging needs a judge in the config, and a reviewer of all tenants.")
        if confirm != inspector.judge:
            raise HTTPException(428, f"Text will leave for a judge. To agree, add confirm={inspector.judge}")
    answer = await inspector.inspect(request, name, embeddings, judge)
    if usage := answer["report"]["usage"]:
        notice, cluster = (
            Notice(kind="inspection", judge=answer["report"]["judge"], usage=usage),
            visit.console.client.cluster,
        )
        try:
            await cluster.publish(Outgoing(cluster.name(topics.NOTICES), None, notice.to_bytes()))
        except BrokerError as error:
            # The report is paid for, and must not be lost with it.
            log.warning("an inspection's spend is missing from the overview", error=str(error))
    return answer if page else answer["report"]
