"""The HTTP API that labels any event, exports labels, and erases what is stored."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from pydantic import Field, ValidationError
from pydantic_core import to_json, to_jsonable_python

from sidecar.console.api import Body
from sidecar.console.context import Visit, Visiting
from sidecar.events import Escalation, Verdict
from sidecar.events.requests import Erasure, Label
from sidecar.events.wire import Name, Wire, explain
from sidecar.kafka import topics
from sidecar.masking import mask_event
from sidecar.masking.made_up import leaks
from sidecar.review import labels
from sidecar.review.erasures import is_forgotten
from sidecar.review.superseding import REVIEW
from sidecar.service.decoding.source_event import original_event, source_event
from sidecar.service.review import search

router = APIRouter(prefix="/api")


class Labelling(Body):
    """What a person says of an event."""

    id: Name = Field(min_length=1)
    """An event id, or the id of one of its verdicts."""
    label: Literal["pass", "fail"]
    note: str | None = Field(default=None, max_length=4000)
    tenant: Name | None = None


class Labelled(Wire):
    """`id` is the item that holds the label."""

    result: Literal["stands", "sent"]
    id: str
    event_id: str


class Forgetting(Body):
    """An event, a conversation or a tenant. Beside one of the others, `tenant` keeps it to that tenant."""

    event_id: Name | None = None
    conversation: Name | None = None
    tenant: Name | None = None


class Forgot(Wire):
    """While it is only `sent`, the counts are not known."""

    result: Literal["stands", "sent"]
    items: int = 0
    rejected: int = 0
    """Of those items, the ones that still waited for a verdict."""


@router.get("/labels")
async def export(
    visit: Visiting, queue: str | None = None, tenant: str | None = None, bulk: bool = False
) -> StreamingResponse:
    """People's decisions as JSON Lines. `bulk` adds those that were made for a whole group."""
    client = visit.client
    pages = labels.labelled(client.view, visit.reviewer.selection(queue, tenant), bulk)

    async def lines() -> AsyncIterator[bytes]:
        for page in pages:
            for item in page:
                content, fetched = client.view.content(item.id), None
                if content and content.event is None:
                    fetched = await source_event(client.cluster, client.config, content.verdict)
                line = labels.export_line(client.view, item, fetched)
                # In ASCII, so that no control code in an agent's text reaches a terminal.
                yield f"{json.dumps(to_jsonable_python(line))}\n".encode()
            await asyncio.sleep(0)

    download = {"Content-Disposition": 'attachment; filename="labels.jsonl"'}
    return StreamingResponse(lines(), media_type="application/jsonl", headers=download)


@router.post("/labels")
async def label(visit: Visiting, labelling: Labelling, response: Response) -> Labelled:
    """Labels any event, also one that passed. Its verdict stays as it is."""
    verdict = await _labelled_verdict(visit, labelling)
    request = Label(
        id=uuid.uuid4().hex,
        reviewer=visit.reviewer.name,
        label=labelling.label,
        note=labelling.note,
        subject=await _subject(visit, verdict),
    )
    cluster = visit.client.cluster
    room = min(cluster.limit(cluster.name(topic)) for topic in (topics.REVIEWS, topics.REVIEW_STATE))
    if len(request.to_bytes()) > room - 1024:
        request.subject.event = None
    stands = await visit.client.label(request)
    response.status_code = 200 if stands else 202
    return Labelled(
        result="stands" if stands else "sent", id=labels.label_id(verdict.id), event_id=verdict.event_id
    )


@router.post("/forget")
async def forget(visit: Visiting, forgetting: Forgetting, response: Response) -> Forgot:
    """Erases stored content from the queues and from exports. It cannot be undone."""
    if not forgetting.tenant or not visit.reviewer.selection().covers(forgetting.tenant):
        visit.require_all_tenants()
    try:
        erasure = Erasure(id=uuid.uuid4().hex, reviewer=visit.reviewer.name, **dict(forgetting))
    except ValidationError as error:
        raise HTTPException(422, explain(error)) from None
    if (forgotten := await visit.client.forget(erasure)) is None:
        response.status_code = 202
        return Forgot(result="sent")
    return Forgot(result="stands", items=forgotten.items, rejected=forgotten.rejected)


async def _labelled_verdict(visit: Visit, labelling: Labelling) -> Verdict:
    """What the chain last said of the event, since that is what the label is held against."""
    client, selection = visit.client, visit.reviewer.selection(tenant=labelling.tenant)
    found = await search.verdicts(client.cluster, client.view, labelling.id, selection)
    if not found:
        raise HTTPException(404, "None of the latest verdicts has this event id or verdict id.")
    if len({_event(verdict) for verdict in found}) > 1:
        firsts = ", ".join(verdict.id for verdict in found if not verdict.supersedes)
        raise HTTPException(409, f"Several events have this id. Name one by its verdict: {firsts}.")
    named = found[-1]
    if named.event_id != labelling.id:
        found = await search.verdicts(client.cluster, client.view, named.event_id, selection)
    by_chain = [each for each in found if _event(each) == _event(named) and not _by_review(each)]
    return by_chain[-1] if by_chain else named


def _event(verdict: Verdict) -> object:
    """Producers use an id again, so turns are told apart by their records. A conversation is checked again."""
    record = verdict.source if verdict.scope == "turn" else None
    return (
        verdict.tenant,
        verdict.agent,
        verdict.conversation,
        verdict.attempt,
        verdict.scope,
        to_json(record),
    )


def _by_review(verdict: Verdict) -> bool:
    return verdict.decided_by == REVIEW or any(result.stage == REVIEW for result in verdict.stages)


async def _subject(visit: Visit, verdict: Verdict) -> Escalation:
    client = visit.client
    if is_forgotten(client.view, verdict):
        raise HTTPException(410, "This event's content was erased.")
    for stored in map(client.view.content, (verdict.id, labels.label_id(verdict.id))):
        if stored and stored.event:
            return stored
    if (event := await original_event(client.cluster, client.config, verdict)) is None:
        raise HTTPException(410, "The event is no longer on its input topic, so there is nothing to label.")
    return await asyncio.to_thread(
        lambda: Escalation(verdict=verdict, event=mask_event(event), masked=leaks(event))
    )
