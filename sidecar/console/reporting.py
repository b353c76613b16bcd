"""The failure report: its API and its page."""

import asyncio
import time
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from sidecar.console import report_wording
from sidecar.console.api import PAGE, Limit
from sidecar.console.context import Visiting
from sidecar.console.pages import render
from sidecar.review import themes
from sidecar.review.report import Period, Report, report

Since = Annotated[str, Query(max_length=20, description="From `1h` to `30d`.")]

router = APIRouter()


@router.get("/api/report")
async def failures(
    visit: Visiting,
    since: Since = "7d",
    tenant: str | None = None,
    agent: str | None = None,
    limit: Limit = PAGE,
) -> Report:
    """The period's failures by agent and kind, the most frequent first."""
    selection, period = visit.reviewer.selection(tenant=tenant), Period.of(since, time.time())
    return report(visit.client.view, selection, period, agent or None, limit)


@router.get("/api/report/themes")
async def themes_of_reasons(
    visit: Visiting, agent: str, stage: str, since: Since = "7d", tenant: str | None = None
) -> themes.Themes:
    """Clusters the reasons of failures that have no kind. The first call loads the local embedder."""
    selection, period = visit.reviewer.selection(tenant=tenant), Period.of(since, time.time())
    drawn = themes.draw(visit.client.view, selection, period, agent, stage)
    if not drawn:
        return themes.Themes(reasons=0, themes=[], other_share=0)
    embedder = await asyncio.to_thread(visit.console.models.embedder)
    return themes.themes(drawn, await embedder.embed([each.words for each in drawn]))


@router.get("/report", include_in_schema=False)
async def report_page(
    request: Request,
    visit: Visiting,
    since: Since = "7d",
    tenant: str | None = None,
    agent: str | None = None,
    limit: Limit = PAGE,
) -> Response:
    found = await failures(visit, since, tenant, agent, limit)
    asked = {"since": since, "tenant": tenant, "agent": agent, "limit": limit}
    return render(request, "report", report=found, say=report_wording, **asked)
