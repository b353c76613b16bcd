"""An event laid out for reading, with its findings and a judge's quotations marked. Pages and the terminal draw this.

A passage is labelled as verdicts cite it: `call-13`, `tool-7`, `source-2`.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sidecar.events import AgentOutput, Finding, StageResult, Verdict
from sidecar.events.reading import Exchange, exchanges, messages
from sidecar.events.turns import WHOLE
from sidecar.review.marking import Display, Piece, Span, pieces

Part = Literal["task", "output", "calls", "sources"]
_ORDER: tuple[Part, ...] = ("task", "output", "calls", "sources")


@dataclass
class Passage:
    """One message, call, result, source or output."""

    part: Part
    kind: Literal["system", "user", "assistant", "call", "result", "error", "source", "output"]
    label: str
    path: str
    display: Display
    tool: str = ""
    anchor: str = ""
    spans: list[Span] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    """The kinds of the findings that are about it as a whole."""

    @property
    def title(self) -> str:
        about = {"call": "{}", "result": "result of {}", "error": "error from {}"}.get(self.kind, "")
        return " · ".join(filter(None, (self.label, self.tool and about.format(self.tool))))

    @property
    def pieces(self) -> list[Piece]:
        return list(pieces(self.display.text, self.spans))

    @property
    def marked(self) -> bool:
        return bool(self.spans or self.flags)


class Link(NamedTuple):
    """Leads to a place on the page. `anchor` is empty for a quotation that is nowhere in the event."""

    anchor: str
    label: str
    quote: str = ""


class Point(NamedTuple):
    """A finding, or a judge's ruling on one claim, with what it rests on."""

    stage: str
    kind: str
    text: str
    why: str
    place: Link | None
    grounds: list[Link]


class Layout:
    """The passages of an event, and the `findings` and a judge's `rulings` that lead into them."""

    def __init__(self, event: AgentOutput, verdict: Verdict | None = None) -> None:
        self.passages = sorted(_passages(event), key=lambda passage: _ORDER.index(passage.part))
        self.is_conversation = bool(event.metadata.get(WHOLE))
        self.findings: list[Point] = []
        self.rulings: list[Point] = []
        self._by_path: dict[str, Passage] = {}
        self._by_label = defaultdict[str, list[Passage]](list)
        for number, passage in enumerate(self.passages):
            passage.anchor = f"passage-{number}"
            self._by_path.setdefault(passage.path, passage)
            self._by_label[passage.label].append(passage)
        for result in verdict.stages if verdict else ():
            self._add(result)
        if self.is_conversation:
            # Its output only repeats the replies.
            self.passages = [each for each in self.passages if each.part != "output" or each.marked]

    def of(self, part: Part) -> list[Passage]:
        return [passage for passage in self.passages if passage.part == part]

    @property
    def request(self) -> Passage | None:
        """What the user said last."""
        return next((passage for passage in reversed(self.passages) if passage.kind == "user"), None)

    def _add(self, result: StageResult) -> None:
        explained = defaultdict[str, deque[Point]](deque)
        for ruling in self._rulings(result):
            self.rulings.append(ruling)
            explained[ruling.kind].append(ruling)
        if result.outcome not in ("fail", "uncertain"):
            return
        listed = result.details.get("reasons", None if result.findings[1:] else [result.reason])
        reasons = iter(listed if isinstance(listed, list) else ())
        for finding in result.findings:
            place, text = self._mark(finding)
            if alike := explained[finding.kind]:
                point = alike.popleft()._replace(place=place)
            else:
                why = str(next(reasons, finding.subject or ""))
                point = Point(result.stage, finding.kind, text, why, place, self._calls(finding))
            self.findings.append(point)

    def _rulings(self, result: StageResult) -> Iterator[Point]:
        """Any program may write `details`, so nothing is assumed of them."""
        for claim in _records(result.details.get("claims")):
            if "claim" in claim and "status" in claim:
                grounds = [
                    self._quote(str(each["quote"]), self._by_label.get(str(each.get("source") or "?"), []))
                    for each in (claim, *_records(claim.get("more")))
                    if each.get("quote")
                ]
                why = str(claim.get("note") or "")
                yield Point(result.stage, str(claim["status"]), str(claim["claim"]), why, None, grounds)
        prompts = [passage for passage in self.passages if passage.kind == "system"]
        for breach in _records(result.details.get("broken_rules")):
            why = f"{breach.get('how', '')} ({breach.get('severity', 'no severity')})"
            yield Point(
                result.stage, "broken_rule", "", why, None, [self._quote(str(breach.get("rule")), prompts)]
            )

    def _quote(self, quotation: str, sources: list[Passage]) -> Link:
        # A call and its result share a label, and the result is the evidence.
        for source in reversed(sources):
            if places := source.display.quoted(quotation):
                anchor = f"{source.anchor}-{len(source.spans)}"
                source.spans.append(Span(*places[0], None, anchor))
                source.spans += (Span(*place, None) for place in places[1:])
                return Link(anchor, source.label, quotation)
        return Link(sources[-1].anchor, sources[-1].label, quotation) if sources else Link("", "", quotation)

    def _mark(self, finding: Finding) -> tuple[Link | None, str]:
        """Where it lies, and the words that it covers if it names some."""
        if (passage := self._holder(finding.path)) is None:
            return None, ""
        label = passage.title or "output"
        start, end = passage.display.locate(finding) or (0, 0)
        if start >= end or (finding.start is None and end - start == len(passage.display.text)):
            passage.flags.append(finding.kind)
            return Link(passage.anchor, label), ""
        anchor = f"{passage.anchor}-{len(passage.spans)}"
        passage.spans.append(Span(start, end, finding.kind, anchor))
        return Link(anchor, label), passage.display.text[start:end]

    def _holder(self, path: str) -> Passage | None:
        """The passage that holds a place, or else the first that lies within it."""
        around = path
        while around:
            if around in self._by_path:
                return self._by_path[around]
            around = around.rpartition("/")[0]
        return next((passage for passage in self.passages if passage.path.startswith(f"{path}/")), None)

    def _calls(self, finding: Finding) -> list[Link]:
        """For a finding in the reply that names a tool, the last calls of it."""
        if not finding.path.startswith(("/output", "/candidates")):
            return []
        calls = [each for each in self.passages if each.kind == "call" and each.tool == finding.subject]
        return [Link(call.anchor, call.title) for call in calls[-3:]]


def _records(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _passages(event: AgentOutput) -> Iterator[Passage]:
    yield from _history(event)
    if event.output is not None:
        yield _passage("output", "output", "", "/output", event.output)
    for index, candidate in enumerate(event.candidates):
        yield _passage("output", "output", candidate.id, f"/candidates/{index}/output", candidate.output)
    for index, call in enumerate(event.tool_calls):
        label, path = f"call-{index + 1}", f"/tool_calls/{index}"
        arguments = Display({} if call.arguments is None else call.arguments, f"{path}/arguments")
        yield Passage("calls", "call", label, path, arguments, call.name)
        if call.result is not None:
            kind = "error" if call.is_error else "result"
            yield _passage("calls", kind, label, f"{path}/result", call.result, call.name)
    for index, source in enumerate(event.sources):
        label, path = f"source-{index + 1}", f"/sources/{index}"
        if isinstance(source, str):
            yield _passage("sources", "source", label, path, source)
        else:
            yield _passage("sources", "source", source.id or label, f"{path}/text", source.text)


def _history(event: AgentOutput) -> Iterator[Passage]:
    """What follows the user's last words is this turn's work, and goes with the calls. A conversation stays whole."""
    said, made, answered = messages(event), dict[int, Exchange](), dict[str | None, Exchange]()
    for exchange in exchanges(event):
        made[id(exchange.call)] = answered[exchange.result_path] = exchange
    asked = max((index for index, message in enumerate(said) if message.role == "user"), default=-1)
    if event.metadata.get(WHOLE):
        asked = len(said)
    for index, message in enumerate(said):
        part: Part = "task" if index <= asked or message.role == "system" else "calls"
        label = f"{'document' if message.document else message.role}-{index + 1}"
        if message.document:
            yield _passage("sources", "source", label, message.path, message.text)
        elif message.role == "tool":
            tool = answered[message.path].call.name if message.path in answered else ""
            kind = "error" if message.is_error else "result"
            yield _passage(part, kind, label, message.path, message.text, tool)
        elif message.text:
            yield _passage(part, message.role, label, message.path, message.text)
        for call in message.calls:
            # One that is not among the exchanges is repeated in the event's own calls, and shown there.
            if own := made.get(id(call)):
                yield _passage(part, "call", label, own.path, call.arguments or {}, call.name)


def _passage(part: Part, kind: Any, label: str, path: str, value: Any, tool: str = "") -> Passage:
    return Passage(part, kind, label, path, Display(value, path), tool)
