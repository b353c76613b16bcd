"""Shadow chains against the live ones, as a page and in the API."""

import asyncio
import time

from fastapi import APIRouter, Request
from fastapi.responses import Response

from sidecar.console.context import Visiting
from sidecar.console.pages import render
from sidecar.console.reporting import Since
from sidecar.evaluation.comparison import Trial
from sidecar.events import Verdict
from sidecar.review.labels import labelled
from sidecar.review.report import Period

router = APIRouter()


@router.get("/api/shadows")
async def shadows(
    visit: Visiting, since: Since = "7d", tenant: str | None = None, agent: str | None = None
) -> list[Trial]:
    """Each shadow chain against the live ones: where they disagree, whom reviewers sided with, and the costs."""
    period, selection = Period.of(since, time.time()), visit.reviewer.selection(tenant=tenant)
    if not visit.client.config.shadow_chains:
        return []
    await visit.console.shadows.catch_up()
    decided: list[tuple[Verdict, bool]] = []
    for items in labelled(visit.client.view, selection, bulk=False):
        decided += [(item.verdict, item.label == "reject") for item in items]
        await asyncio.sleep(0)
    return visit.console.shadows.comparison.trials(period.since, decided, selection.tenants, agent)


@router.get("/shadows", include_in_schema=False)
async def shadows_page(request: Request, visit: Visiting, since: Since = "7d") -> Response:
    trials = await shadows(visit, since)
    return render(request, "shadows", trials=trials, since=since)
