"""The conditions that a user sets on calls: `confirm`, `after` and `from_user`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from sidecar.events import Finding
from sidecar.events.reading import Exchange
from sidecar.stages.calls.activity import Activity, is_own, quoted, subject
from sidecar.stages.calls.effects import matches
from sidecar.stages.calls.faults import Fault
from sidecar.stages.calls.origins import Origins, leaves, occurs
from sidecar.text.language import language
from sidecar.text.requests import agrees, asks, refuses

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


class Conditions:
    """Holds one event's new calls to the conditions. They all follow the same message, which is read once."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._firsts: dict[str, tuple[int, int]] = {}

    def unconfirmed(self, exchange: Exchange) -> Iterator[Fault]:
        """The user's last message must say yes, to something that the agent had put to them."""
        if (agreed := self._agreed) is not True:
            finding = Finding(kind="unconfirmed", path=exchange.path, subject=subject(exchange.call))
            yes = "a clear yes" if agreed is None else "a yes"
            reason = f"{quoted(exchange.call)} was called without {yes} from the user just before"
            yield Fault(finding, reason, agreed is False)

    def out_of_order(self, exchange: Exchange, after: Mapping[str, Sequence[str]]) -> Iterator[Fault]:
        """Each tool that the call must follow has succeeded earlier in the conversation."""
        for needed in _listed(exchange, after):
            (tried, succeeded), place = self._first(needed), self._places[id(exchange)]
            if succeeded >= place:
                finding = Finding(kind="out_of_order", path=exchange.path, subject=subject(exchange.call))
                reason = f'{quoted(exchange.call)} was called before "{needed}" had succeeded'
                yield Fault(finding, reason, tried < place or self._activity.history_whole)

    def not_from_user(self, exchange: Exchange, names: Mapping[str, Sequence[str]]) -> Iterator[Fault]:
        """Each value under the named arguments stands in a message of the user, or in the system prompt."""
        if not (listed := _listed(exchange, names)):
            return
        activity, root = self._activity, f"{exchange.path}/arguments"
        for argument in leaves(exchange.call.arguments, root):
            name = next((part for part in argument.path[len(root) :].split("/") if part in listed), None)
            if name and not self._supplied(argument.value):
                path = argument.path if is_own(exchange) else exchange.path
                finding = Finding(kind="not_from_user", path=path, subject=subject(exchange.call))
                reason = f'The "{name}" of {quoted(exchange.call)} came from neither the user nor the system prompt'
                yield Fault(finding, reason, not activity.history_cut and bool(activity.event.input))

    @cached_property
    def _agreed(self) -> bool | None:
        """None where the answer is open to doubt."""
        said = self._activity.said_before(self._activity.new[0])
        spoken = [each for each in said if each.role in ("user", "assistant") and each.text]
        last = next((place for place in reversed(range(len(spoken))) if spoken[place].role == "user"), None)
        if last is None:
            return None
        answer, before = spoken[last].text, spoken[max(last - 1, 0)]
        if agrees(answer):
            return True
        # An answer to a question may agree in words that are not known: "the blue one, on my Visa".
        was_asked = before.role == "assistant" and asks(before.text)
        return None if (was_asked and not refuses(answer)) or language(answer) not in ("en", None) else False

    @cached_property
    def _places(self) -> dict[int, int]:
        """Where each call of the turn stands among all the calls."""
        turn = self._activity.turn
        return {id(each): place for place, each in enumerate(turn, len(self._activity.all) - len(turn))}

    def _first(self, pattern: str) -> tuple[int, int]:
        """The places of the first call to such a tool and of the first that succeeded, or else the end."""
        if pattern not in self._firsts:
            calls = self._activity.all
            its = [place for place, each in enumerate(calls) if matches(each.call.name, [pattern])]
            worked = (place for place in its if not self._activity.failed(calls[place]))
            self._firsts[pattern] = next(iter(its), len(calls)), next(worked, len(calls))
        return self._firsts[pattern]

    @cached_property
    def _told(self) -> str:
        return Origins(self._activity, self._activity.new[0]).told

    @cached_property
    def _amounts(self) -> set[float]:
        return {float(number.replace(",", "")) for number in _NUMBER.findall(self._told)}

    def _supplied(self, value: str) -> bool:
        if "@" in value:
            # One string may list several addresses, each with a name: "Ann <ann@example.org>, bo@example.org".
            addresses = [word.strip("<>\"'") for word in value.replace(",", " ").replace(";", " ").split()]
            return all(occurs(address, self._told) for address in addresses if "@" in address)
        if re.fullmatch(r"\d{1,7}(?:\.\d+)?", value):
            # An amount is the same with separators or cents, and is no part of a larger one.
            return float(value) in self._amounts
        return not value.strip() or occurs(value, self._told)


def _listed(exchange: Exchange, by_tool: Mapping[str, Sequence[str]]) -> list[str]:
    return [item for tool, items in by_tool.items() if matches(exchange.call.name, [tool]) for item in items]
