"""The evidence as numbered sources for a judge, and the way back from its quotations to them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sidecar.events import AgentOutput
from sidecar.events.reading import Evidence, Exchange, exchanges
from sidecar.stages.judged.parts import size, split
from sidecar.stages.judged.passages import POINTER, Passages
from sidecar.stages.judged.quotations import occurs, says_something, words
from sidecar.stages.judged.render import entry, invocation

_ENTRY = re.compile(r"^\[(\d+)\] (.*)\n", re.MULTILINE)
_ORIGINS = {"source": "passage", "tool": "tool result", "system": "system prompt", "user": "user"}
_BETWEEN_MEMBERS = re.compile(r',\s*(?="[^"]{1,80}":)')
_EMPTY = "(empty)"
_SCRATCHPAD = "think"
"""The usual name of a tool that only takes down the agent's reasoning, which is no evidence."""


class Exhibit(NamedTuple):
    """One numbered source."""

    id: str
    origin: str
    """One line on where the text is from. For a tool's result it holds the call, which is the agent's word."""
    text: str


def exhibits(event: AgentOutput, grounds: Sequence[Evidence]) -> list[Exhibit]:
    """The passages, and then the rest in the order that it happened. What came back empty is shown too."""
    retrieved = [item for item in grounds if item.kind == "source"]
    passages = Passages([item.text for item in retrieved])
    found = [
        Exhibit(item.id, _ORIGINS["source"], text)
        for item, text in zip(retrieved, passages.shown(), strict=True)
    ]
    if event.sources_given and not retrieved:
        found.append(Exhibit("sources", "what retrieval found", _EMPTY))
    answered = {each.result_path: each for each in exchanges(event) if each.result is not None}
    # An event's own calls come after its history.
    for item in sorted(grounds, key=lambda item: item.path.startswith("/tool_calls/")):
        exchange = answered.pop(item.path, None)
        if item.kind != "source" and not (exchange and exchange.call.name == _SCRATCHPAD):
            origin = _result_of(exchange) if exchange else _ORIGINS[item.kind]
            found.append(Exhibit(item.id, origin, passages.once(item.text)))
    blank = [each for each in answered.values() if each.call.name != _SCRATCHPAD]
    return found + [Exhibit(each.call.name, _result_of(each), _EMPTY) for each in blank]


def _result_of(exchange: Exchange) -> str:
    call = " ".join(invocation(exchange.call).splitlines())
    return f"{'error from' if exchange.is_error else 'result of'} {call}"


def written(number: int, origin: str, text: str) -> str:
    return entry(f"[{number}]", f"({origin})\n{text}")


def packs(sources: Sequence[Exhibit], limit: int) -> Iterator[str]:
    """The sources in as few texts of `limit` bytes as their order allows."""
    pack: list[str] = []
    used = 0
    for number, source in enumerate(sources, 1):
        for piece in _pieces(number, source, limit):
            if pack and used + size(piece) > limit:
                yield "\n".join(pack)
                pack, used = [], 0
            pack.append(piece)
            used += size(piece) + 1
    yield "\n".join(pack)


def _pieces(number: int, source: Exhibit, limit: int) -> list[str]:
    """Each piece of a long source keeps its number and its origin."""
    whole = written(number, source.origin, source.text)
    if size(whole) <= limit:
        return [whole]
    heading, _, text = whole.partition("\n ")
    if size(heading) > limit // 2:
        heading = f"[{number}] ({source.origin.partition('(')[0][:80]}, with long arguments)"
    return [f"{heading}\n {piece}" for piece in split(text, limit - size(heading) - 2)]


class Seen:
    """A pack as the judge saw it, masked, which is where its quotations must be."""

    def __init__(self, pack: str) -> None:
        self._texts: dict[int | None, str] = {}
        self._origins: dict[int | None, str] = {}
        _, *found = _ENTRY.split(pack)
        for number, origin, text in zip(map(int, found[::3]), found[1::3], found[2::3], strict=True):
            self._origins[number] = words(origin)
            self._texts[number] = self._texts.get(number, "") + words(POINTER.sub("", text))

    def holds(self, source: int | None, quotation: str) -> bool:
        """Whether the words are in that source, or in the call that heads it."""
        if source not in self._texts:
            return False
        shown = self._origins[source] + self._texts[source][1:]
        # A judge that quotes a JSON record leaves out the members that do not matter.
        members = _BETWEEN_MEMBERS.split(POINTER.sub("", quotation))
        return all(not words(member).strip() or occurs(member, shown) for member in members)

    def proves(self, source: int | None, quotation: str) -> bool:
        """Whether a quotation that it holds counts: more than "the", and more than the agent's own arguments."""
        text = self._texts[source]
        if not text.strip():
            # A result such as [] has no word to quote.
            return bool(quotation.strip())
        return any(
            says_something(member) and (occurs(member, text) or not occurs(member, self._origins[source]))
            for member in _BETWEEN_MEMBERS.split(POINTER.sub("", quotation))
        )
