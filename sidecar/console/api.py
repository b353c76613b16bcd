"""The HTTP API of the queues. The pages and `sidecar review` use nothing but the API."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field, ValidationError
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

from sidecar.console.context import Visiting
from sidecar.console.wording import pretty
from sidecar.events import Review
from sidecar.events.wire import MAX_NAME, Name, Time, Wire, explain
from sidecar.options import Options
from sidecar.review.claims import Claim
from sidecar.review.item import Choice, Item
from sidecar.review.listing import Detail, Queues, Summary
from sidecar.review.order import Scope
from sidecar.review.queue import MAX_REVIEW_BYTES
from sidecar.service.decoding.source_event import source_event

MAX_OFFSET = 10_000
PAGE = 50

Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET)]
Limit = Annotated[int, Query(ge=1, le=500)]
Id = Annotated[str, Query(min_length=1, max_length=MAX_NAME)]

router = APIRouter(prefix="/api")


class _Body(Options):
    model_config = ConfigDict(defer_build=False)


class Wanted(_Body):
    queue: Name | None = None
    tenant: Name | None = None
    skip: list[Name] = Field(default_factory=list, max_length=1000)
    """Verdict ids to pass over."""


class Claimed(Wire):
    id: str
    until: Time
    seconds: float


class Ruling(_Body):
    decision: Choice
    note: str | None = Field(default=None, max_length=4000)
    corrected_output: Any = None
    override: bool = False
    """Needed for an item that is settled, or that someone else holds."""
    scope: Scope = "item"
    as_of: float | None = None
    """From the item as it was read. Without it, the scope is all that is pending now."""


class Ruled(Wire):
    result: Literal["stands", "sent"]
    """`sent` is safely on the reviews topic, and the `review` role has yet to answer."""
    others: int
    """The similar items that were decided with it."""
    superseded_by: str | None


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
    detail = visit.listing.detail(visit.item(verdict_id))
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
async def claim(visit: Visiting, verdict_id: str) -> Claimed:
    """Claims a pending item, or renews the claim."""
    wanted = visit.item(verdict_id)
    _refuse_if_settled(wanted)
    holder = await visit.client.claim(wanted.id, visit.reviewer.name)
    _refuse_if_held(holder, visit.reviewer.name)
    until = holder.until if holder else time.time()
    return Claimed(
        id=wanted.id, until=datetime.fromtimestamp(until, UTC), seconds=visit.client.settings.claim
    )


@router.delete("/items/{verdict_id}/claim", status_code=204)
async def release(visit: Visiting, verdict_id: str) -> None:
    """Gives the item back, if the claim is yours."""
    await visit.client.release(visit.item(verdict_id).id, visit.reviewer.name)


@router.post("/items/{verdict_id}/decision")
async def decide(visit: Visiting, verdict_id: str, ruling: Ruling, response: Response) -> Ruled:
    """Publishes a Review in your name, and waits to hear whether it stands."""
    subject, name, now = visit.item(verdict_id), visit.reviewer.name, time.time()
    if ruling.corrected_output is not None and ruling.scope == "group":
        raise HTTPException(422, "A correction fits only items with the same output, not a whole group.")
    if not ruling.override:
        _refuse_if_settled(subject)
        _refuse_if_held(visit.client.claims.holder(subject.id, now), name)
    review = _review(subject, name, ruling)
    event = None if review.corrected_output is None else visit.listing.detail(subject).event
    if event and pretty(event.output) == pretty(review.corrected_output):
        raise HTTPException(422, "The correction is the same as the output. To let that through, approve it.")
    decided = await visit.client.decide(subject, review, ruling.scope, ruling.as_of or now)
    subject = visit.item(subject.id)
    if decided.result == "too_late":
        raise HTTPException(409, _how_settled(subject))
    response.status_code = 202 if decided.result == "sent" else 200
    return Ruled(result=decided.result, others=decided.others, superseded_by=subject.superseded_by)


@router.get("/labels")
async def labels(
    visit: Visiting, queue: str | None = None, tenant: str | None = None, bulk: bool = False
) -> StreamingResponse:
    """People's decisions as JSON Lines. `bulk` adds those that were made for a whole group."""
    pages = visit.listing.labels(visit.reviewer.selection(queue, tenant), bulk)

    async def lines() -> AsyncIterator[bytes]:
        for page in pages:
            # In ASCII, so that no control code in an agent's text reaches a terminal.
            yield "".join(f"{json.dumps(to_jsonable_python(label))}\n" for label in page).encode()
            await asyncio.sleep(0)

    download = {"Content-Disposition": 'attachment; filename="labels.jsonl"'}
    return StreamingResponse(lines(), media_type="application/jsonl", headers=download)


def _review(subject: Item, reviewer: str, ruling: Ruling) -> Review:
    """As the role will read it. To take an item from its holder is not to override what they then decide."""
    standing = subject.superseded_by if ruling.override else None
    fields = {
        "verdict_id": subject.id,
        "reviewer": reviewer,
        "override": standing is not None,
        "id": standing,
    }
    try:
        value = to_json({**dict(ruling), **fields})
        review = Review.model_validate_json(value)
    except ValidationError as error:
        raise HTTPException(422, explain(error)) from None
    except PydanticSerializationError:
        raise HTTPException(422, "corrected_output: not valid Unicode, or nested too deeply") from None
    if len(review.to_bytes()) >= MAX_REVIEW_BYTES:
        raise HTTPException(413, f"A review can take {MAX_REVIEW_BYTES // 1024} KB at most.")
    return Review.model_validate_json(review.to_bytes())


def _refuse_if_settled(item: Item) -> None:
    if item.superseded_by is not None:
        raise HTTPException(409, _how_settled(item))


def _how_settled(item: Item) -> str:
    if item.standing is None:
        return "It was settled when it fell due." if item.status == "overdue" else "A replay has replaced it."
    return f"{item.standing.reviewer} has already {item.status} it."


def _refuse_if_held(holder: Claim | None, name: str) -> None:
    if holder is not None and holder.reviewer != name:
        raise HTTPException(409, f"{holder.reviewer} is working on it.")
