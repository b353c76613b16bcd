"""The HTTP API that explains the traffic: look-up, the overview, drift and inspection."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request

from sidecar.console.api import Id, items_of_event
from sidecar.console.context import Visit, Visiting
from sidecar.console.drift import DriftState
from sidecar.events import DeadLetter, DriftAlert, Verdict
from sidecar.events.wire import MAX_NAME, Wire
from sidecar.review import lookup
from sidecar.review.listing import Summary
from sidecar.review.overview import Overview, Period, overview
from sidecar.service.monitor import actions
from sidecar.service.review import search

router = APIRouter(prefix="/api")


class Found(Wire):
    verdicts: list[Verdict]
    """Oldest first."""
    superseded_by: dict[str, str]
    """For each of them that no longer stands, the id of the one that took its place."""
    items: list[Summary]
    dead_letters: list[DeadLetter] | None
    """Unreadable records with the id or position. Null for someone limited to tenants: they have no sure tenant."""
    searched: int
    """How many of the latest verdicts were searched."""
    lag: int | None
    """The most events that waited to be verified in the last minutes. Null for someone limited to tenants."""


@router.get("/lookup")
async def look_up(visit: Visiting, id: Id) -> Found:
    """The verdicts, review items and dead letters of an event id, a verdict id or a record's position."""
    selection, view = visit.reviewer.selection(), visit.client.view
    lags = [step.lag for step in overview(view, "1h", time.time()).steps[-2:] if step.lag is not None]
    verdicts = await search.history(visit.client.cluster, visit.client.config, view, id, selection)
    return Found(
        searched=lookup.indexed(view),
        items=await items_of_event(
            visit, verdicts[0].event_id if verdicts and search.position_in(id) else id
        ),
        verdicts=verdicts,
        superseded_by={verdict.supersedes: verdict.id for verdict in verdicts if verdict.supersedes},
        dead_letters=await search.dead_letters(visit.client.cluster, id) if visit.sees_everything else None,
        lag=lags[-1] if lags and visit.sees_everything else None,
    )


@router.get("/overview")
async def summary(visit: Visiting, period: Period = "1h") -> Overview:
    """Outcomes, spend, lag, failure rates, and agreement with reviewers."""
    visit.require_all_tenants()
    return overview(visit.client.view, period, time.time())


@router.get("/drift")
async def drift(visit: Visiting) -> DriftState:
    """Each stream's latest windows, and the latest alerts."""
    visit.require_all_tenants()
    return visit.console.drift.state()


@router.post("/drift/alerts/{alert_id}/accept", status_code=204)
async def accept_change(visit: Visiting, alert_id: str) -> None:
    """Makes the alert's stream learn the normal of its signal again."""
    alert = await _alert(visit, alert_id)
    await actions.accept(visit.client.cluster, alert.stream, [alert.signal])


@router.post("/drift/alerts/{alert_id}/review")
async def review_examples(visit: Visiting, alert_id: str) -> dict[str, int]:
    """Sends the alert's examples to the `drift` queue."""
    alert = await _alert(visit, alert_id)
    return {"sent": await actions.send_to_review(visit.client.config, visit.client.cluster, alert)}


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
    return answer if page else answer["report"]


async def _alert(visit: Visit, alert_id: str) -> DriftAlert:
    for alert in (await drift(visit)).alerts:
        if alert.id == alert_id:
            return alert
    raise HTTPException(404, "None of the latest alerts has this id.")
