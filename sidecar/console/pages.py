"""The pages. Each renders what the API returns."""

import time
from collections import defaultdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, PackageLoader

from sidecar.console import api, insight, plots, wording
from sidecar.console.context import Visiting, console_of
from sidecar.console.identity import COOKIE, SESSION_SECONDS
from sidecar.drift import catalogue
from sidecar.events.wire import MAX_NAME
from sidecar.review.highlight import Passage, passages
from sidecar.review.overview import Period
from sidecar.service.review.client import MAX_BULK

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
_templates.tests["past"] = wording.past
_templates.globals.update(link=wording.link, spark=plots.spark, show=catalogue.show)


def render(request: Request, page: str, code: int = 200, /, **values: Any) -> HTMLResponse:
    path = request.url.path
    return HTMLResponse(
        _templates.get_template(f"{page}.html").render(
            reviewer=getattr(request.state, "reviewer", None),
            signed_in=COOKIE in request.cookies,
            section="/" if path.startswith("/items/") else path,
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
    parts: defaultdict[str, list[Passage]] = defaultdict(list)
    for passage in passages(item.event, item.verdict) if item.event else ():
        parts[passage.part].append(passage)
    filters = {"queue": queue, "tenant": tenant}
    group = await api.items(visit, group=item.group, limit=_EXAMPLES + 1) if item.similar else []
    similar = [other for other in group if other.id != item.id][:_EXAMPLES]
    return render(
        request, "item", item=item, passages=parts, filters=filters, similar=similar, max_bulk=MAX_BULK
    )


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
        drift=await insight.drift(visit),
    )


@router.get("/lookup")
async def lookup_page(
    request: Request, visit: Visiting, id: Annotated[str, Query(max_length=MAX_NAME)] = ""
) -> Response:
    wanted = id.strip()
    return render(
        request, "lookup", wanted=wanted, found=await insight.look_up(visit, wanted) if wanted else None
    )


@router.get("/inspect")
async def inspect_page(request: Request, visit: Visiting) -> Response:
    inspector = visit.console.inspector
    return render(
        request, "inspect", inspector=inspector, may_judge=inspector.judge and visit.sees_everything
    )


@router.get("/sign-in")
async def sign_in_page(request: Request, to: str = "/") -> Response:
    return render(request, "sign_in", to=to)


@router.post("/sign-in")
async def sign_in(request: Request, token: Annotated[str, Form()] = "", to: str = "/") -> Response:
    identities = console_of(request).identities
    if (name := identities.owner(token)) is None:
        return render(request, "sign_in", 401, to=to, refused=True)
    # Anything but a path on this host would make the page a redirector.
    response = RedirectResponse("/" + to.lstrip("/\\"), 303)
    response.set_cookie(
        COOKIE,
        identities.session(name, int(time.time()) + SESSION_SECONDS),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.headers.get("origin", "").startswith("https:"),
    )
    return response


@router.post("/sign-out")
async def sign_out() -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response
