"""The pages. Each renders what the API returns."""

import time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader

from sidecar.console import api, insight, plots, wording
from sidecar.console.context import Visiting, console_of
from sidecar.console.identity import COOKIE
from sidecar.drift import catalogue
from sidecar.events.wire import MAX_NAME
from sidecar.review.highlight import Layout
from sidecar.review.overview import Period

_EXAMPLES = 4

router = APIRouter(include_in_schema=False)

_templates = Environment(
    loader=PackageLoader("sidecar.console"),
    autoescape=True,
    finalize=wording.revealed,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update({function.__name__: function for function in wording.FILTERS})
_templates.filters["laid_out"] = Layout
_templates.tests["past"] = wording.past
_templates.globals.update(link=wording.link, spark=plots.spark, show=catalogue.show)


def render(request: Request, page: str, code: int = 200, /, **values: Any) -> HTMLResponse:
    path = request.url.path
    return HTMLResponse(
        _templates.get_template(f"{page}.html").render(
            reviewer=getattr(request.state, "reviewer", None),
            has_shadows=bool(console_of(request).client.config.shadow_chains),
            signed_in=COOKIE in request.cookies,
            section="/" if path.startswith("/items/") else "/" + path.split("/")[1],
            broker_away=console_of(request).broker.away_since,
            **values,
        ),
        code,
    )


@router.get("/")
async def queue_page(
    request: Request,
    visit: Visiting,
    status: Literal["pending", "settled"] = "pending",
    queue: str | None = None,
    tenant: str | None = None,
    group: str | None = None,
    offset: api.Offset = 0,
) -> Response:
    if status == "settled" or group:
        items = await api.items(visit, status, queue, tenant, group, offset, api.PAGE + 1)
    else:
        items = await api.groups(visit, queue, tenant, offset, api.PAGE + 1)
    return render(
        request,
        "queue",
        queues=await api.queues(visit, tenant),
        items=items[: api.PAGE],
        status=status,
        group=group,
        filters={"queue": queue, "tenant": tenant},
        previous=max(offset - api.PAGE, 0) if offset else None,
        following=offset + api.PAGE
        if len(items) > api.PAGE and offset + api.PAGE <= api.MAX_OFFSET
        else None,
    )


@router.get("/items/{verdict_id}")
async def item_page(
    request: Request, visit: Visiting, verdict_id: str, queue: str | None = None, tenant: str | None = None
) -> Response:
    item = await api.item(visit, verdict_id)
    filters = {"queue": queue, "tenant": tenant}
    group = await api.items(visit, group=item.group, limit=_EXAMPLES + 1) if item.similar else []
    similar = [other for other in group if other.id != item.id][:_EXAMPLES]
    return render(request, "item", item=item, filters=filters, similar=similar)


@router.get("/overview")
async def overview_page(request: Request, visit: Visiting, period: Period = "1h") -> Response:
    overview = await insight.summary(visit, period)
    return render(
        request,
        "overview",
        overview=overview,
        plots=plots.plots(overview),
        order=plots.OUTCOMES,
        queues=await api.queues(visit),
        drift=visit.console.drift.state(),
        now=time.time(),
    )


@router.get("/lookup")
async def lookup_page(
    request: Request, visit: Visiting, id: Annotated[str, Query(max_length=MAX_NAME)] = ""
) -> Response:
    wanted = id.strip()
    found = await insight.look_up(visit, wanted, events=True) if wanted else None
    return render(request, "lookup", wanted=wanted, found=found)


@router.get("/dead-letters")
async def dead_letters_page(request: Request, visit: Visiting) -> Response:
    return render(request, "dead_letters", letters=await insight.dead_letters(visit))


@router.get("/inspect")
async def inspect_page(request: Request, visit: Visiting) -> Response:
    inspector = visit.console.inspector
    return render(
        request, "inspect", inspector=inspector, may_judge=inspector.judge and visit.sees_everything
    )
