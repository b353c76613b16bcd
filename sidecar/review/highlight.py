"""An event laid out for reading, with its findings marked. Pages and the terminal both draw this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from sidecar.events import AgentOutput, Finding, Verdict
from sidecar.events.reading import as_text, messages, pointer

Marks = dict[str, list[Finding]]


class Piece(NamedTuple):
    """A run of text, with the kinds of the findings that cover it."""

    text: str
    kinds: tuple[str, ...] = ()
    """The kinds of the findings that cover it."""


class Passage(NamedTuple):
    """One part of an event, such as its task or its output, cut into pieces at its findings."""

    part: Literal["task", "output", "calls", "sources"]
    title: str
    pieces: list[Piece]
    structured: bool = False

    @property
    def marked(self) -> bool:
        return any(piece.kinds for piece in self.pieces)


def passages(event: AgentOutput, verdict: Verdict) -> list[Passage]:
    marks: Marks = defaultdict(list)
    for result in verdict.stages:
        if result.outcome in ("fail", "uncertain"):
            for finding in result.findings:
                marks[finding.path].append(finding)

    def passage(part: Any, title: str, value: Any, path: str) -> Passage:
        if isinstance(value, str):
            return Passage(part, title, list(marked_text(value, marks.get(path, ()))))
        return Passage(part, title, list(_marked_json(value, path, marks, "\n", ())), structured=True)

    found = []
    for message in messages(event):
        calls = "".join(f"\n{call.name}({as_text(call.arguments)})" for call in message.calls)
        found.append(passage("task", message.role, message.text + calls, message.path))
    if event.output is not None:
        found.append(passage("output", "", event.output, "/output"))
    for index, candidate in enumerate(event.candidates):
        found.append(passage("output", candidate.id, candidate.output, f"/candidates/{index}/output"))
    for index, call in enumerate(event.tool_calls):
        shown = call.model_dump(exclude={"id"}, exclude_none=True)
        found.append(passage("calls", call.name, shown, f"/tool_calls/{index}"))
    for index, source in enumerate(event.sources):
        title, path = f"source-{index + 1}", f"/sources/{index}"
        if isinstance(source, str):
            found.append(passage("sources", title, source, path))
        else:
            found.append(passage("sources", source.id or title, source.text, f"{path}/text"))
    return found


def marked_text(text: str, findings: Iterable[Finding]) -> Iterator[Piece]:
    """The pieces join up to `text`, however the findings overlap or overshoot."""
    edges: defaultdict[int, Counter[str]] = defaultdict(Counter, {0: Counter(), len(text): Counter()})
    for finding in findings:
        start = max(finding.start or 0, 0)
        end = len(text) if finding.end is None else min(finding.end, len(text))
        if start < end:
            edges[start][finding.kind] += 1
            edges[end][finding.kind] -= 1
    covering: Counter[str] = Counter()
    for start, end in pairwise(sorted(edges)):
        covering += edges[start]
        yield Piece(text[start:end], tuple(sorted(covering)))


def _marked_json(value: Any, path: str, marks: Marks, indent: str, kinds: tuple[str, ...]) -> Iterator[Piece]:
    findings = marks.get(path, ())
    if isinstance(value, str):
        yield Piece('"', kinds)
        yield from (Piece(piece.text, piece.kinds or kinds) for piece in marked_text(value, findings))
        yield Piece('"', kinds)
        return
    kinds = tuple(sorted({finding.kind for finding in findings})) or kinds
    if not isinstance(value, dict | list) or not value:
        yield Piece("null" if value is None else as_text(value), kinds)
        return
    named = isinstance(value, dict)
    yield Piece("{" if named else "[", kinds)
    for index, (key, item) in enumerate(value.items() if isinstance(value, dict) else enumerate(value)):
        yield Piece(f"{',' if index else ''}{indent}  ")
        if named:
            yield Piece(f'"{key}": ', kinds)
        yield from _marked_json(item, pointer(path, key), marks, f"{indent}  ", kinds)
    yield Piece(indent)
    yield Piece("}" if named else "]", kinds)
