"""An event as the named fields that a judge is shown."""

from collections.abc import Iterable

from sidecar.events import AgentOutput, ToolCall
from sidecar.events.reading import Message, as_text, evidence, messages
from sidecar.stages.judged.passages import Passages


def entry(label: str, text: str) -> str:
    """Only a label starts a line, so a text cannot pose as another speaker or source."""
    return "\n ".join(f"{label} {text}".splitlines())


def listing(texts: Iterable[str]) -> str:
    return "\n".join(entry(f"[{number}]", text) for number, text in enumerate(texts, 1))


def invocation(call: ToolCall) -> str:
    return f"{call.name}({as_text(call.arguments)})"


def setting(event: AgentOutput) -> dict[str, str]:
    """What the agent was given. What many events share comes first, so that providers can cache it."""
    return _setting(event, _passages(event))


def blind(event: AgentOutput) -> dict[str, str]:
    """The setting and what the tools returned, with nothing that the agent wrote in answer."""
    results = [f"{call.name}: {as_text(call.result)}" for call in event.tool_calls if call.result is not None]
    said = [message for message in messages(event) if message.role != "system"]
    results += [turn.text for turn in said[_last_request(said) + 1 :] if turn.role == "tool"]
    passages = _passages(event)
    returned = listing(map(passages.once, results))
    return _filled(**_setting(event, passages) | {"steps_since": "", "tool_results": returned})


def response(event: AgentOutput, passages: Passages | None = None) -> dict[str, str]:
    """What the agent did and said. `passages` are those that the judge is shown beside it.

    An empty output is shown, since it is a poor answer and not an absent one.
    """
    fields = _filled(tool_calls=listing(_call(call, passages or Passages([])) for call in event.tool_calls))
    return fields if event.output is None else fields | {"output": as_text(event.output)}


def case(event: AgentOutput) -> dict[str, str]:
    passages = _passages(event)
    return _setting(event, passages) | response(event, passages)


def _passages(event: AgentOutput) -> Passages:
    return Passages([item.text for item in evidence(event) if item.kind == "source"])


def _setting(event: AgentOutput, passages: Passages) -> dict[str, str]:
    said = [
        message if message.role == "assistant" else message._replace(text=passages.once(message.text))
        for message in messages(event)
    ]
    turns = [message for message in said if message.role != "system"]
    last = _last_request(turns)
    return _filled(
        system_prompt="\n\n".join(message.text for message in said if message.role == "system"),
        sources=listing(passages.shown()),
        conversation=_dialogue(turns[:last], passages),
        task=turns[last].text if turns[last:] else "",
        steps_since=_dialogue(turns[last + 1 :], passages),
    )


def _last_request(turns: list[Message]) -> int:
    """Its index, or the end if the user said nothing."""
    return max((index for index, turn in enumerate(turns) if turn.role == "user"), default=len(turns))


def _filled(**fields: str) -> dict[str, str]:
    return {name: text for name, text in fields.items() if text.strip()}


def _dialogue(turns: list[Message], passages: Passages) -> str:
    lines = []
    for turn in turns:
        if turn.text:
            lines.append(entry(f"{turn.role}:", turn.text))
        lines += [entry("assistant calls:", _call(call, passages)) for call in turn.calls]
    return "\n".join(lines)


def _call(call: ToolCall, passages: Passages) -> str:
    if call.result is None:
        return invocation(call)
    ending = "failed with" if call.is_error else "returned"
    return f"{invocation(call)} {ending} {passages.once(as_text(call.result))}"
