"""A whole conversation with its turns' verdicts, as a page and in the API."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from sidecar.console.api import Id
from sidecar.console.context import Visiting
from sidecar.console.pages import render
from sidecar.conversations.dialogue import turns
from sidecar.conversations.joining import told
from sidecar.events.reading import Message
from sidecar.events.wire import MAX_NAME
from sidecar.service.review import conversation
from sidecar.service.review.conversation import ShownConversation, ShownTurn

router = APIRouter()


class _Row(NamedTuple):
    """An event, with the messages that it adds to the conversation and their turns' numbers."""

    shown: ShownTurn
    lines: list[tuple[int, Message]]


@router.get("/api/conversations")
async def conversations(visit: Visiting, id: Id) -> list[ShownConversation]:
    """The conversations with this id: each with its verdicts, its turns, and their verdicts."""
    client = visit.client
    return await conversation.find(client.cluster, client.config, client.view, id, visit.reviewer.selection())


@router.get("/conversations", include_in_schema=False)
async def conversation_page(
    request: Request, visit: Visiting, id: Annotated[str, Query(max_length=MAX_NAME)] = ""
) -> Response:
    found = await conversations(visit, wanted) if (wanted := id.strip()) else []
    return render(
        request,
        "conversation",
        wanted=wanted,
        found=[(each, _rows(each)) for each in found],
        enabled=visit.client.config.has_conversations,
    )


def _rows(shown: ShownConversation) -> list[_Row]:
    there = [each for each in shown.turns if each.event]
    events = [each.event for each in there if each.event]
    said = [(index, message) for index, message in told(events) if message.role != "system"]
    numbers = {
        id(message): turn.number for turn in turns([each for _, each in said]) for message in turn.messages
    }
    rows = {index: _Row(there[index], []) for index in (*(index for index, _ in said), *range(len(there)))}
    for index, message in said:
        rows[index].lines.append((numbers[id(message)], message))
    return [*(_Row(each, []) for each in shown.turns if not each.event), *rows.values()]
