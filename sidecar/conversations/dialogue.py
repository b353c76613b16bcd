"""A conversation as one list of messages, and that list as numbered turns."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sidecar.events import AgentOutput
from sidecar.events.reading import Message, as_text, messages
from sidecar.events.turns import WHOLE

BETWEEN_REPLIES = "\n\n"


class Turn(NamedTuple):
    """What the user said, and all that the agent did until the user spoke again. Turns count from 1."""

    number: int
    messages: list[Message]

    def said(self, role: str) -> list[Message]:
        return [message for message in self.messages if message.role == role and message.text]


def response(event: AgentOutput) -> list[Message]:
    """The event's own calls, results and reply, as messages."""
    found = []
    for index, call in enumerate(event.tool_calls):
        if call is event.output_call:
            continue
        path = f"/tool_calls/{index}"
        found.append(Message("assistant", "", path, (call,)))
        if call.result is not None or call.is_error:
            found.append(Message("tool", as_text(call.result), f"{path}/result", (), call.id, call.is_error))
    replies = [event.output] if event.output is not None else [each.output for each in event.candidates]
    return found + [Message("assistant", text, "/output") for reply in replies if (text := as_text(reply))]


def dialogue(event: AgentOutput) -> list[Message]:
    """Every message up to the end of the event, whether that is one turn or a whole conversation."""
    return messages(event) if event.metadata.get(WHOLE) else messages(event) + response(event)


def turns(said: Sequence[Message]) -> list[Turn]:
    """A greeting before the user's first message belongs to the first turn. System messages are left out.

    Where the user's side was not recorded, each reply ends a turn.
    """
    one_sided = not any(message.role == "user" for message in said)
    found: list[Turn] = []
    heard = answered = False
    for message in said:
        if message.role == "system":
            continue
        replied = one_sided and found and found[-1].said("assistant")
        if not found or replied or (message.role == "user" and heard and answered):
            found.append(Turn(len(found) + 1, []))
        found[-1].messages.append(message)
        heard, answered = heard or message.role == "user", message.role != "user"
    return found


def written(said: Sequence[Message]) -> Iterator[dict[str, Any]]:
    """One entry of `input` for each message, which `reading.messages` reads back as it was."""
    for message in said:
        if message.role == "tool" and (message.is_error or not message.text):
            # OpenAI's form has no place for an error's mark, and an empty message would be passed over.
            result = {"tool_use_id": message.call_id, "content": message.text, "is_error": message.is_error}
            yield {"role": "user", "content": [{"type": "tool_result", **result}]}
            continue
        entry: dict[str, Any] = {"role": message.role, "content": message.text}
        if message.call_id:
            entry["tool_call_id"] = message.call_id
        if message.calls:
            entry["tool_calls"] = [
                {"id": call.id, "name": call.name, "arguments": call.arguments} for call in message.calls
            ]
        yield entry
