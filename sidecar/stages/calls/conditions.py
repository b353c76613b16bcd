"""The conditions that a user sets on calls: `confirm`, `after` and `from_user`."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sidecar.events import Finding
from sidecar.events.reading import Exchange
from sidecar.stages.calls.activity import Activity, is_own, quoted, subject
from sidecar.stages.calls.effects import matches
from sidecar.stages.calls.faults import Fault
from sidecar.stages.calls.origins import Origins, leaves, occurs
from sidecar.text.language import language
from sidecar.text.requests import agrees, asks, refuses

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def unconfirmed(activity: Activity, exchange: Exchange) -> Iterator[Fault]:
    """The user's last message must say yes, to something that the agent had put to them."""
    spoken = [
        each for each in activity.said_before(exchange) if each.role in ("user", "assistant") and each.text
    ]
    last = next((place for place in reversed(range(len(spoken))) if spoken[place].role == "user"), None)
    answer = "" if last is None else spoken[last].text
    if agrees(answer):
        return
    # An answer to a question may agree in words that are not known: "the blue one, on my Visa".
    was_asked = (
        bool(last) and spoken[(last or 0) - 1].role == "assistant" and asks(spoken[(last or 0) - 1].text)
    )
    open_to_doubt = (was_asked and not refuses(answer)) or not answer or language(answer) not in ("en", None)
    finding = Finding(kind="unconfirmed", path=exchange.path, subject=subject(exchange.call))
    reason = f"{quoted(exchange.call)} was called without a {'clear ' * open_to_doubt}yes from the user just before"
    yield Fault(finding, reason, not open_to_doubt)


def out_of_order(
    activity: Activity, exchange: Exchange, after: Mapping[str, Sequence[str]]
) -> Iterator[Fault]:
    """Each tool that the call must follow has succeeded earlier in the conversation."""
    for needed in _listed(exchange, after):
        earlier = [each for each in activity.before(exchange) if matches(each.call.name, [needed])]
        if all(map(activity.failed, earlier)):
            finding = Finding(kind="out_of_order", path=exchange.path, subject=subject(exchange.call))
            reason = f'{quoted(exchange.call)} was called before "{needed}" had succeeded'
            yield Fault(finding, reason, bool(earlier) or activity.history_whole)


def not_from_user(
    activity: Activity, exchange: Exchange, names: Mapping[str, Sequence[str]]
) -> Iterator[Fault]:
    """Each value under the named arguments stands in a message of the user, or in the system prompt."""
    if not (listed := _listed(exchange, names)):
        return
    origins, root = Origins(activity, exchange), f"{exchange.path}/arguments"
    for argument in leaves(exchange.call.arguments, root):
        name = next((part for part in argument.path[len(root) :].split("/") if part in listed), None)
        if name and not _supplied(argument.value, origins.told):
            path = argument.path if is_own(exchange) else exchange.path
            finding = Finding(kind="not_from_user", path=path, subject=subject(exchange.call))
            reason = (
                f'The "{name}" of {quoted(exchange.call)} came from neither the user nor the system prompt'
            )
            yield Fault(finding, reason, not activity.history_cut and bool(activity.event.input))


def _supplied(value: str, told: str) -> bool:
    if "@" in value:
        # One string may list several addresses, each with a name: "Ann <ann@example.org>, bo@example.org".
        addresses = [word.strip("<>\"'") for word in value.replace(",", " ").replace(";", " ").split()]
        return all(occurs(address, told) for address in addresses if "@" in address)
    if re.fullmatch(r"\d{1,7}(?:\.\d+)?", value):
        # An amount is the same with separators or cents, and is no part of a larger one.
        return float(value) in {float(number.replace(",", "")) for number in _NUMBER.findall(told)}
    return not value.strip() or occurs(value, told)


def _listed(exchange: Exchange, by_tool: Mapping[str, Sequence[str]]) -> list[str]:
    return [item for tool, items in by_tool.items() if matches(exchange.call.name, [tool]) for item in items]
