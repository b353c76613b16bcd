"""A reply, its history and its trace's lookups, as the fields that the same turn has in a file."""

import json
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sidecar.events.dialects import Call, Result, Said, answered, as_text, paired, tool_fields, tool_list
from sidecar.events.output import MAX_TOOL_CALLS
from sidecar.events.output_tools import is_output_tool
from sidecar.ingest.history import listed_call, tool_message
from sidecar.ingest.otlp.trace import Lookup, fingerprint
from sidecar.ingest.values import objects

_SHORTEST_PASSAGE = 20
_MOST_SEARCHED = 20_000_000
"""Passages times the characters of the results that they are looked for in."""
_IN_SOURCES = "[this passage is among the sources]"


@dataclass
class _Exchange:
    call: Call | None
    result: Result | None
    this_turn: bool
    matched: bool = False


class Turn:
    """Joins each tool's span to the call that it ran, so that a result is carried once, and knows if it failed."""

    def __init__(self, history: list[Said], reply: Said, tools: Any) -> None:
        self._history, self._reply = history, reply
        self._offered = tools and {str(tool_fields(tool)["name"]) for tool in objects(tool_list(tools))}
        self._earlier = _exchanges(history) if any(said.calls or said.results for said in history) else []
        self._own = (
            [_Exchange(call, result, True) for call, result, _ in paired([reply])] if reply.calls else []
        )
        self._unasked: list[_Exchange] = []
        self._loose: list[Lookup] = []

    def take(self, runs: Sequence[Lookup], may_add_calls: bool) -> None:
        """`runs` are the spans of tools, oldest first."""
        waiting: dict[Hashable, list[_Exchange]] = {}
        for each in (*self._earlier, *self._own):
            for key in _keys(each):
                waiting.setdefault(key, []).append(each)
        left = [(run, _signs(run)) for run in reversed(runs)]
        # The surest sign goes first, so that a weaker one cannot take the call that another span names.
        for sign in range(4):
            left = [
                (run, signs)
                for run, signs in left
                if not self._join(run, waiting.get(signs[sign]), sign == 0)
            ]
        for run, _ in reversed(left):
            fits = (
                run.name in self._offered and isinstance(run.arguments, dict) if self._offered else run.name
            )
            if may_add_calls and fits and run.name:
                result = Result(run.id, run.text or "", is_error=run.failed or None)
                call = Call(run.id, run.name, run.arguments)
                self._unasked.append(_Exchange(call, None if run.text is None else result, True))
            elif run.text:
                self._loose.append(run)

    def _join(self, run: Lookup, fitting: list[_Exchange] | None, by_id: bool) -> bool:
        if fitting is None:
            return False
        while fitting and fitting[-1].matched:
            fitting.pop()
        if not fitting:
            return by_id  # an earlier try of the same call
        each = fitting.pop()
        each.matched = True
        if each.result and run.failed:
            each.result = each.result._replace(is_error=True)
        if each.call is None and each.result and run.name and isinstance(run.arguments, dict):
            # The provider keeps the history, and was sent the result alone.
            each.call = Call(each.result.id, run.name, run.arguments)
        return True

    def fields(self, passages: Sequence[Lookup], retrieved: bool, whole: bool) -> dict[str, Any]:
        """With `whole`, the calls since the user spoke are the event's own, and not history."""
        sources = self._sources(passages)
        moved = [each for each in self._earlier if whole and each.this_turn and _is_action(each)]
        if len(moved) + len(self._unasked) + len(self._own) > MAX_TOOL_CALLS:
            moved = []
        calls = [answered(e.call, e.result) for e in (*moved, *self._unasked, *self._own) if e.call]
        return {
            "input": [*self._messages(moved)] or None,
            "output": self._reply.text or (None if self._own else ""),
            "tool_calls": calls,
            "sources": sources if sources or (retrieved and not passages) else None,
        }

    def _sources(self, passages: Sequence[Lookup]) -> list[dict[str, Any]]:
        """A passage that a tool passed on is left to the tool's result, unless it is serialised there."""
        ended = [each for each in (*self._earlier, *self._unasked) if each.result]
        # A tool that wraps the model would otherwise make the answer its own evidence.
        texts = [each.result.text for each in ended if each.result]
        known = {self._reply.text, *texts}
        loose = {run.text or "": run for run in self._loose if run.text not in known}
        texts += loose
        searched = texts and len(passages) * sum(map(len, texts)) <= _MOST_SEARCHED
        kept: dict[str, Lookup] = {}
        for passage in passages:
            text = passage.text or ""
            if searched and len(text) >= _SHORTEST_PASSAGE:
                if any(text in result for result in texts):
                    continue
                for form in {json.dumps(text)[1:-1], as_text([text])[2:-2], repr(text)[1:-1]} - {text}:
                    texts = [result.replace(form, _IN_SOURCES) for result in texts]
            if text not in known or text == self._reply.text:
                kept.setdefault(text, passage)
        for each, text in zip(ended, texts, strict=False):
            each.result = each.result and each.result._replace(text=text)
        found = [*kept.items(), *zip(texts[len(ended) :], loose.values(), strict=True)]
        found.sort(key=lambda each: each[1].end)
        own = [] if self._own else [{"id": e.id, "text": e.text} for e in self._reply.results if e.text]
        return own + [{"id": run.id or run.name, "text": text} for text, run in found]

    def _messages(self, moved: list[_Exchange]) -> Iterator[dict[str, Any]]:
        """The history in OpenAI's form."""
        gone = {part.path for each in moved for part in (each.call, each.result) if part}
        results = {each.result.path: each.result for each in self._earlier if each.result}
        for said in self._history:
            if said.text and not (said.calls or said.results or said.documents or said.instructions):
                yield {"role": said.role or "assistant", "content": said.text}
                continue
            calls = [listed_call(c.id, c.name, c.arguments) for c in said.calls if c.path not in gone]
            role = said.role or "assistant"
            for instruction in said.instructions:
                yield {"role": "system", "content": instruction.text}
            if calls:
                yield {"role": role, "content": said.text or None, "tool_calls": calls}
            for result in (results[each.path] for each in said.results if each.path not in gone):
                yield tool_message(result.id, result.text, result.is_error)
            if said.documents:
                parts = [{"type": "document", "title": each.id, "text": each.text} for each in said.documents]
                yield {"role": "user", "content": parts}
            if said.text and not calls:
                yield {"role": role, "content": said.text}


def is_question(said: Said) -> bool:
    return said.role == "user" and bool(said.text)


def _exchanges(history: list[Said]) -> list[_Exchange]:
    """Each call with its result, and then the results whose calls the history lacks."""
    asked = next((n for n in reversed(range(len(history))) if is_question(history[n])), -1)
    pairs = paired(history)
    joined = {result.path for _, result, _ in pairs if result}
    return [_Exchange(call, result, at > asked) for call, result, at in pairs] + [
        _Exchange(None, result, at >= asked)
        for at, said in enumerate(history)
        for result in said.results
        if result.path not in joined
    ]


def _is_action(each: _Exchange) -> bool:
    """An earlier try at a typed answer would be taken for this reply's."""
    return each.call is not None and not is_output_tool(each.call.name, each.result and each.result.text)


def _keys(each: _Exchange) -> Iterator[Hashable]:
    call, result = each.call, each.result
    if id := (call and call.id) or (result and result.id):
        yield "id", id
    if call:
        yield "call", call.name, fingerprint(call.arguments)
    if result and result.text:
        yield "text", result.text
    if call and each.this_turn:
        yield "name", call.name


def _signs(run: Lookup) -> tuple[Hashable, ...]:
    return (
        ("id", run.id),
        ("call", run.name, fingerprint(run.arguments)),
        ("text", run.text),
        ("name", run.name),
    )
