"""Makes one event of a conversation's turns, each of which may repeat all, some or none of its history."""

from collections.abc import Sequence
from typing import NamedTuple

from sidecar.conversations.dialogue import BETWEEN_REPLIES, response, written
from sidecar.events import AgentOutput
from sidecar.events.output import MAX_SOURCES
from sidecar.events.reading import DROPPED, Message, as_text, evidence_dropped, messages
from sidecar.events.turns import TURN_KIND, WHOLE, turn_kind

_Line = tuple[str, str]


class _Part(NamedTuple):
    history: list[Message]
    lines: list[_Line]
    response: list[Message]


def join(events: Sequence[AgentOutput], left_out: int = 0) -> AgentOutput:
    """`events` are in order. The result's `input` is the whole dialogue, and its `output` all the replies."""
    whole = [message for _, message in told(events)]
    last, replies = events[-1], [text for role, text in _lines(whole) if role == "assistant"]
    sources = {as_text(source): source for event in events for source in event.sources}
    metadata = {key: value for key, value in last.metadata.items() if key not in (DROPPED, TURN_KIND)} | {
        WHOLE: True
    }
    if left_out or evidence_dropped(events[0]) or len(sources) > MAX_SOURCES:
        metadata[DROPPED] = max(left_out, 1)
    return AgentOutput(
        id=last.conversation or last.id,
        agent=last.agent,
        model=last.model,
        tenant=last.tenant,
        conversation=last.conversation,
        time=last.time,
        metadata=metadata,
        input=list(written(whole)),
        output=BETWEEN_REPLIES.join(replies) if replies or not last.tool_calls else None,
        tool_calls=[] if replies else last.tool_calls,
        tools=list({tool.name: tool for event in events for tool in event.tools or ()}.values()) or None,
        incomplete=next((event.incomplete for event in events if event.incomplete), None),
        end=last.end,
        **(
            {"sources": list(sources.values())[-MAX_SOURCES:]}
            if any(event.sources_given for event in events)
            else {}
        ),
    )


def told(events: Sequence[AgentOutput]) -> list[tuple[int, Message]]:
    """Each message once, the system's first, with the index of the event that brought it."""
    instructions: dict[str, Message] = {}
    parts = []
    # A model's call for the program's own use, such as to word a search, is no part of what was said.
    outer = [(index, event) for index, event in enumerate(events) if turn_kind(event) != "inner"]
    for index, event in outer or enumerate(events):
        # Their paths mean nothing in the whole, so they carry the index.
        reply = [] if event.metadata.get(WHOLE) else response(event)
        said, own = ([each._replace(path=str(index)) for each in its] for its in (messages(event), reply))
        instructions |= {message.text: message for message in said if message.role == "system"}
        history = [part for message in said if message.role != "system" for part in _apart(message)]
        parts.append(_Part(history, _lines(history), own))
    if not all(event.time for event in events) and _go_back_to_the_start(parts):
        parts.sort(key=lambda part: len(part.lines))
    whole: list[Message] = []
    for part in parts:
        _merge(whole, part)
    return [(int(message.path), message) for message in (*instructions.values(), *whole)]


def _go_back_to_the_start(parts: Sequence[_Part]) -> bool:
    """Then the histories' lengths tell the order, better than the order of arrival does."""
    lengths = [len(part.lines) for part in parts if _lines(part.response)]
    return len({tuple(part.lines[:1]) for part in parts}) == 1 and len(set(lengths)) == len(lengths)


def _apart(message: Message) -> list[Message]:
    """Text beside calls becomes a message of its own, as it is when it comes as an event."""
    if message.text and message.calls:
        return [message._replace(calls=()), message._replace(text="")]
    return [message]


def _is_spoken(message: Message) -> bool:
    return message.role in ("user", "assistant") and bool(message.text)


def _lines(said: Sequence[Message]) -> list[_Line]:
    """What the two sides said. Histories are aligned by it, since many producers leave calls out of theirs."""
    return [(message.role, message.text.strip()) for message in said if _is_spoken(message)]


def _after(said: Sequence[Message], lines: int) -> int:
    """The index that follows so many lines."""
    return [0, *(index + 1 for index, message in enumerate(said) if _is_spoken(message))][lines]


def _merge(whole: list[Message], part: _Part) -> None:
    known, lines = _lines(whole), part.lines
    overlap = next(
        (n for n in range(min(len(known), len(lines)), 0, -1) if known[-n] == lines[0] and known[-n:] == lines[:n]),
        0,
    )  # fmt: skip
    if not overlap and any(role == "assistant" for role, _ in lines):
        # The history starts earlier than what is known, or has a reply that was edited since.
        seen = set(known)
        shared = [index for index, line in enumerate(lines[:-1]) if line in seen]
        if shared and lines[shared[0]] == known[0]:
            whole[:0] = part.history[: _after(part.history, shared[0] + 1) - 1]
        overlap = shared[-1] + 1 if shared else 0
    new = part.history[_after(part.history, overlap) :]
    unanswered = _after(whole, len(known))
    if overlap and new and not _is_spoken(new[0]):
        # It repeats the calls of an earlier event that had no reply yet, and may have their results.
        del whole[unanswered:]
    whole += new
    # Some producers send a turn's calls both in its history and as its own.
    own = {call.id for message in part.response for call in message.calls if call.id}
    start = _after(whole, len(_lines(whole)))
    whole[start:] = [
        message
        for message in whole[start:]
        if message.call_id not in own and not (message.calls and own.issuperset(c.id for c in message.calls))
    ]
    _drop_announced(whole, own)
    whole += part.response


def _drop_announced(whole: list[Message], ids: set[str]) -> None:
    """A step with text beside its calls brought them without results, and the turn's reply brings them again."""
    for index in reversed(range(len(whole)) if ids else ()):
        message = whole[index]
        if message.role in ("user", "tool"):
            return
        if message.calls and ids.issuperset(call.id for call in message.calls):
            del whole[index]
