"""The HTTP API of the queues. The pages and `sidecar review` use nothing but the API."""

import time
from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query
from pydantic import ConfigDict, Field

from sidecar.console.context import Visiting
from sidecar.events.wire import MAX_NAME, Name, Time, Wire
from sidecar.options import Options
from sidecar.review.claims import Claim
from sidecar.review.item import Item
from sidecar.review.listing import Detail, Queues, Summary, shown_status
from sidecar.service.decoding.source_event import source_event

MAX_OFFSET = 10_000
PAGE = 50

Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET)]
Limit = Annotated[int, Query(ge=1, le=500)]
Id = Annotated[str, Query(min_length=1, max_length=MAX_NAME)]
Tab = Annotated[
    str | None, Query(max_length=MAX_NAME, description="Your own name for this page or terminal.")
]

_WITHOUT_A_REVIEWER = {
    "overdue": "It was settled when it fell due.",
    "replaced": "A newer verdict has replaced it.",
    "undone": "Its group's decision was undone, and it is back in the queue as a new item.",
    "labelled": "It is a label, with nothing to decide.",
    "erased": "Its content was erased.",
}

router = APIRouter(prefix="/api")


class Body(Options):
    """A request's JSON, in which an unknown field is an error."""

    model_config = ConfigDict(defer_build=False)


class Wanted(Body):
    """Where to take the next item from."""

    queue: Name | None = None
    tenant: Name | None = None
    skip: list[Name] = Field(default_factory=list, max_length=1000)
    """Verdict ids to pass over."""


class Claimed(Wire):
    """A claim that stands, and for how long."""

    id: str
    until: Time
    seconds: float


@router.get("/queues")
async def queues(visit: Visiting, tenant: str | None = None) -> Queues:
    """Each queue's size."""
    return visit.listing.queues(visit.reviewer.selection(tenant=tenant), visit.sees_everything)


@router.get("/groups")
async def groups(
    visit: Visiting,
    queue: str | None = None,
    tenant: str | None = None,
    offset: Offset = 0,
    limit: Limit = PAGE,
) -> list[Summary]:
    """The oldest item of each group of repeats, in the order of work."""
    return visit.listing.groups(visit.reviewer.selection(queue, tenant), offset, limit)


@router.get("/items")
async def items(
    visit: Visiting,
    status: Literal["pending", "settled"] = "pending",
    queue: str | None = None,
    tenant: str | None = None,
    group: str | None = None,
    offset: Offset = 0,
    limit: Limit = PAGE,
) -> list[Summary]:
    """Pending items group by group, or settled ones from the latest."""
    selection = visit.reviewer.selection(queue, tenant)
    if status == "settled":
        return visit.listing.settled(selection, offset, limit)
    return visit.listing.pending(selection, group, offset, limit)


@router.get("/events/items")
async def items_of_event(visit: Visiting, id: Id) -> list[Summary]:
    """The items of an event id, or of a verdict id."""
    return visit.listing.of_event(id, visit.reviewer.selection())


@router.get("/items/{verdict_id}")
async def item(visit: Visiting, verdict_id: str) -> Detail:
    """An item with its event, its verdict and its decisions."""
    detail = visit.listing.detail(visit.item(verdict_id), visit.reviewer.name)
    if detail.has_content and detail.event is None:
        detail.event = await source_event(visit.client.cluster, visit.client.config, detail.verdict)
    return detail


@router.post("/next")
async def next_item(visit: Visiting, wanted: Wanted | None = None) -> Detail | None:
    """Claims the next item that nobody holds. Null if there is none."""
    wanted = wanted or Wanted()
    selection = visit.reviewer.selection(wanted.queue, wanted.tenant)
    verdict_id = await visit.client.claim_next(visit.reviewer.name, selection, wanted.skip)
    return None if verdict_id is None else await item(visit, verdict_id)


@router.put("/items/{verdict_id}/claim")
async def claim(visit: Visiting, verdict_id: str, tab: Tab = None) -> Claimed:
    """Claims a pending item, or renews the claim."""
    wanted = visit.item(verdict_id)
    refuse_if_settled(wanted)
    holder = await visit.client.claim(wanted.id, visit.reviewer.name, tab)
    refuse_if_held(holder, visit.reviewer.name)
    until = holder.until if holder else time.time()
    return Claimed(
        id=wanted.id, until=datetime.fromtimestamp(until, UTC), seconds=visit.client.settings.claim
    )


@router.delete("/items/{verdict_id}/claim", status_code=204)
async def release(visit: Visiting, verdict_id: str, tab: Tab = None) -> None:
    """Gives the item back, if the claim is yours and no other tab of yours holds it."""
    await visit.client.release(visit.item(verdict_id).id, visit.reviewer.name, tab)


def refuse_if_settled(item: Item) -> None:
    if item.superseded_by is not None or item.status in ("labelled", "erased"):
        raise HTTPException(409, how_settled(item))


def how_settled(item: Item) -> str:
    if item.status in _WITHOUT_A_REVIEWER or item.standing is None:
        return _WITHOUT_A_REVIEWER.get(item.status, "Nobody has decided it.")
    return f"{item.standing.reviewer} has already {shown_status(item)} it."


def refuse_if_held(holder: Claim | None, name: str) -> None:
    if holder is not None and holder.reviewer != name:
        raise HTTPException(409, f"{holder.reviewer} is working on it.")
