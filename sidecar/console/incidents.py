"""Drift in the API and as pages: each stream's incident, its examples, and accepting a change."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import Response
from pydantic import Field

from sidecar.console.api import Limit, Offset
from sidecar.console.context import Visit, Visiting
from sidecar.console.drift import DriftBoard, DriftState, Incident, Incidents
from sidecar.console.pages import render
from sidecar.events import AgentOutput, DriftAlert
from sidecar.events.drift import Example
from sidecar.events.wire import MAX_NAME, Name, Wire
from sidecar.masking import mask_event
from sidecar.service.decoding.source_event import events_at
from sidecar.service.monitor import actions
from sidecar.service.review.search import is_erased

_PAGE = 20
_PATIENCE = 10

router = APIRouter()

Search = Annotated[str, Query(max_length=MAX_NAME)]


class Accepting(Wire):
    """Which changes of a stream are its new normal."""

    model_config = Wire.model_config | {"extra": "forbid"}

    stream: Name
    signals: list[Name] = Field(default_factory=list, max_length=64)
    """None listed means all that are open."""
    position: int | None = None
    """The incident's, as it was read. An alert that has come since is then not accepted unseen."""


class ShownExample(Wire):
    """An example of a change. `event` is null once it is erased, or its input topic no longer has it."""

    event_id: str
    event: AgentOutput | None


class Examples(Wire):
    """An alert, with events from before and after its change. Secrets in them are masked."""

    alert: DriftAlert
    before: list[ShownExample]
    after: list[ShownExample]


class Queued(Wire):
    """What became of an alert's examples."""

    sent: int
    """Those that Kafka still held. The next three counts add up to it."""
    pending: int
    """In the `drift` queue now."""
    known: int
    """In another queue, or decided already."""
    coming: int
    """On the topic, for the `review` role to take in."""
    gone: int


@router.get("/api/drift")
async def drift(visit: Visiting) -> DriftState:
    """The latest windows of some streams, and the latest alerts."""
    return _board(visit).state()


@router.get("/api/drift/incidents")
async def incidents(
    visit: Visiting, stream: Search = "", offset: Offset = 0, limit: Limit = _PAGE
) -> Incidents:
    """One for each stream that has changed, and whose name contains `stream`."""
    return _board(visit).incidents(offset, limit, stream.strip())


@router.post("/api/drift/accept")
async def accept(visit: Visiting, accepting: Accepting, response: Response) -> Incident:
    """Makes a stream learn its normal again, and waits for the monitor. A repeat changes nothing."""
    board, stream = _board(visit), accepting.stream
    incident = board.incident(stream)
    if incident.status is None:
        raise HTTPException(404, "The monitor follows no stream of this name.")
    position = incident.position if accepting.position is None else accepting.position

    def unaccepted() -> list[str]:
        return [
            change.signal
            for change in board.incident(stream).changes
            if (change.signal in accepting.signals if accepting.signals else change.state == "open")
            and change.state != "accepted"
            and (change.alert is None or position is None or change.alert.position <= position)
        ]

    if signals := unaccepted():
        await actions.accept(visit.client.cluster, stream, signals, position)
        response.status_code = 200 if await _soon(lambda: not unaccepted()) else 202
    return board.incident(stream)


@router.post("/api/drift/alerts/{alert_id}/accept", status_code=204)
async def accept_alert(visit: Visiting, alert_id: str) -> None:
    """Makes the alert's stream learn the normal of its signal again. A repeat changes nothing."""
    alert = _alert(visit, alert_id)
    await actions.accept(visit.client.cluster, alert.stream, [alert.signal], alert.position)


@router.get("/api/drift/alerts/{alert_id}/examples")
async def examples(visit: Visiting, alert_id: str) -> Examples:
    """Events from before and after the alert's change."""
    alert, client = _alert(visit, alert_id), visit.client
    places = [each.source for each in (*alert.sources_before, *alert.sources) if each.source]
    found = [
        (place, event)
        for place, event in await events_at(client.cluster, client.config, places)
        if not await is_erased(client.cluster, client.view, event)
    ]

    def shown(ids: list[str], sources: list[Example]) -> list[ShownExample]:
        wanted = [(each.source, each.event_id) for each in sources]
        events = {event.id: mask_event(event) for place, event in found if (place, event.id) in wanted}
        return [ShownExample(event_id=event_id, event=events.get(event_id)) for event_id in ids]

    return Examples(
        alert=alert,
        before=await asyncio.to_thread(shown, alert.examples_before, alert.sources_before),
        after=await asyncio.to_thread(shown, alert.examples, alert.sources),
    )


@router.post("/api/drift/alerts/{alert_id}/review")
async def review_examples(visit: Visiting, alert_id: str) -> Queued:
    """Sends the alert's examples to the `drift` queue, and waits to see where they are."""
    alert, client = _alert(visit, alert_id), visit.client
    sent = await actions.send_to_review(client.config, client.cluster, alert)

    def counted() -> Counter[bool]:
        items = filter(None, (client.view.item(each.verdict_id) for each in alert.sources))
        return Counter(item.queue == actions.QUEUE and item.settled is None for item in items)

    await _soon(lambda: counted().total() >= sent)
    counts = counted()
    sent = max(sent, counts.total())
    return Queued(
        sent=sent,
        pending=counts[True],
        known=counts[False],
        coming=sent - counts.total(),
        gone=len(alert.sources) - sent,
    )


@router.get("/drift", include_in_schema=False)
async def drift_page(request: Request, visit: Visiting, stream: Search = "", offset: Offset = 0) -> Response:
    return render(
        request,
        "drift",
        listed=await incidents(visit, stream, offset),
        drift=await drift(visit),
        enabled=visit.console.client.config.drift.enabled,
        wanted=stream,
        offset=offset,
        size=_PAGE,
    )


@router.get("/drift/alerts/{alert_id}", include_in_schema=False)
async def examples_page(request: Request, visit: Visiting, alert_id: str) -> Response:
    return render(request, "examples", examples=await examples(visit, alert_id))


def _board(visit: Visit) -> DriftBoard:
    visit.require_all_tenants()
    return visit.console.drift


def _alert(visit: Visit, alert_id: str) -> DriftAlert:
    if (alert := _board(visit).alert(alert_id)) is None:
        raise HTTPException(404, "No signal's latest alert has this id.")
    return alert


async def _soon(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while not condition() and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    return condition()
