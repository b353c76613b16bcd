"""The HTTP API that decides an item or its group, and takes a group's decision back."""

import asyncio
import time
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from sidecar.console.api import Body, how_settled, item, refuse_if_held, refuse_if_settled
from sidecar.console.context import Visit, Visiting
from sidecar.console.wording import pretty
from sidecar.events import Review
from sidecar.events.requests import Undo
from sidecar.events.wire import Name, Wire, explain
from sidecar.review import corrections, order
from sidecar.review.batches import stored_batch
from sidecar.review.decisions import moved_on
from sidecar.review.item import Choice, Item
from sidecar.review.listing import Detail
from sidecar.review.queue import MAX_REVIEW_BYTES
from sidecar.review.superseding import digest
from sidecar.service.decoding.source_event import original_event

router = APIRouter(prefix="/api")


class Ruling(Body):
    """A decision as a reviewer sends it."""

    decision: Choice
    note: str | None = Field(default=None, max_length=4000)
    corrected_output: Any = None
    override: bool = False
    """Needed for an item that is settled, or that someone else holds."""
    replaces: Name | None = None
    """With `override`: the item's `superseded_by` as it was read. Refused if another verdict stands by now."""
    scope: order.Scope = "item"
    as_of: float | None = None
    """From the item as it was read. Without it, the scope is all that is pending now."""


class Ruled(Wire):
    """What became of a decision."""

    id: str
    """The item's."""
    result: Literal["stands", "sent"]
    """`sent` is safely on the reviews topic, and the `review` role has yet to answer."""
    others: int
    """The similar items that are decided with it."""
    superseded_by: str | None


class Undone(Wire):
    """`returned` items are on their way back to the queue. While it is only `sent`, more may follow."""

    result: Literal["stands", "sent"]
    returned: int
    kept: int
    """Items that stay as they are: decided again since, or without their content."""


@router.post("/items/{verdict_id}/decision")
async def decide(visit: Visiting, verdict_id: str, ruling: Ruling, response: Response) -> Ruled:
    """Publishes a Review in your name, and waits to hear whether it stands. To repeat it does no harm."""
    subject = visit.item(verdict_id)
    review = _review(visit, subject, ruling)
    if review.corrected_output is not None:
        review.corrected_output = await _correction(visit, await item(visit, subject.id), review)
    if len(review.to_bytes()) >= MAX_REVIEW_BYTES:
        raise HTTPException(413, f"A review can take {MAX_REVIEW_BYTES // 1024} KB at most.")
    mark = digest(review)
    if not _stands(subject := visit.item(subject.id), mark):
        _refuse_if_unwanted(visit, subject, ruling)
        if not await visit.client.decide(review):
            response.status_code = 202
            return Ruled(id=subject.id, result="sent", others=0, superseded_by=subject.superseded_by)
        if not _stands(subject := visit.item(subject.id), mark):
            raise HTTPException(409, how_settled(subject))
    batch = stored_batch(visit.client.view, subject.batch)
    return Ruled(
        id=subject.id,
        result="stands",
        others=batch.others if batch else 0,
        superseded_by=subject.superseded_by,
    )


@router.post("/items/{verdict_id}/undo")
async def undo(visit: Visiting, verdict_id: str, response: Response) -> Undone:
    """Takes back the decision for a group that settled this item. Its items return to their queue."""
    subject = visit.item(verdict_id)
    if subject.batch is None or stored_batch(visit.client.view, subject.batch) is None:
        raise HTTPException(409, "No decision for a group stands on this item, or it is too old to undo.")
    batch = await visit.client.undo(Undo(id=subject.batch, reviewer=visit.reviewer.name))
    if batch is None:
        response.status_code = 202
        return Undone(result="sent", returned=0, kept=0)
    return Undone(result="stands", returned=batch.returned, kept=batch.settled + 1 - batch.returned)


def _stands(subject: Item, mark: str) -> bool:
    return subject.standing is not None and subject.standing.digest == mark and not subject.undone_by


def _refuse_if_unwanted(visit: Visit, subject: Item, ruling: Ruling) -> None:
    if not ruling.override or subject.status == "labelled" or moved_on(visit.client.view, subject):
        refuse_if_settled(subject)
        refuse_if_held(visit.client.claims.holder(subject.id, time.time()), visit.reviewer.name)
    elif "replaces" in ruling.model_fields_set and ruling.replaces != subject.superseded_by:
        raise HTTPException(409, f"It has changed since you read it. {how_settled(subject)}")


def _review(visit: Visit, subject: Item, ruling: Ruling) -> Review:
    """As the role will read it. To take an item from its holder is not to override what they then decide."""
    name, now = visit.reviewer.name, time.time()
    standing = (ruling.replaces or subject.superseded_by) if ruling.override else None
    fields = {
        **dict(ruling),
        "verdict_id": subject.id,
        "reviewer": name,
        "override": standing is not None,
        "id": standing,
        "replaces": standing,
        "scope": None,
    }
    if ruling.scope != "item":
        held = sorted(visit.client.claims.of_others(name, now))
        as_of = ruling.as_of or order.latest_arrival(visit.client.view, subject)
        fields |= {"scope": ruling.scope, "as_of": as_of, "leave": held}
    try:
        return Review.model_validate_json(Review.model_validate_json(to_json(fields)).to_bytes())
    except ValidationError as error:
        raise HTTPException(422, explain(error)) from None
    except PydanticSerializationError:
        raise HTTPException(422, "corrected_output: not valid Unicode, or nested too deeply") from None


async def _correction(visit: Visit, detail: Detail, review: Review) -> Any:
    correction, output = review.corrected_output, detail.event and corrections.draft(detail.event)
    if detail.event and pretty(output) == pretty(correction):
        raise HTTPException(422, "The correction is the same as the output. To let that through, approve it.")
    if not corrections.has_masks(correction):
        return correction
    original = await original_event(visit.client.cluster, visit.client.config, detail.verdict)
    shown = [output, detail.corrected_output]
    whole = await asyncio.to_thread(corrections.unmasked, correction, shown, original, detail.verdict)
    if whole != correction and review.scope:
        raise HTTPException(
            422, "The asterisks hide a value that may differ in the others. Correct this one alone."
        )
    return whole
