"""Rows of evaluation data sets, as ragas and deepeval save them."""

from collections.abc import Iterator
from typing import Any

from sidecar.errors import InputError
from sidecar.events.dialects import read_message
from sidecar.ingest.formats.events import Events
from sidecar.ingest.formats.reader import Turn
from sidecar.ingest.values import as_object, first, parse

_QUESTIONS = ("user_input", "question", "input")
_ANSWERS = ("response", "answer", "actual_output", "actualOutput", "actualoutput")
# deepeval's `context` is what should have been retrieved, so it serves only where there is nothing else.
_PASSAGES = ("retrieved_contexts", "contexts", "retrieval_context", "retrievalContext", "sources", "context")


class Datasets(Events):
    """Expected answers and reference passages stay in the row: the agent never saw them."""

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        if "messages" in row:
            return False
        if isinstance(row.get("user_input"), list) or row.get("turns"):
            return True
        return any(name in row for name in _QUESTIONS) and any(name in row for name in _ANSWERS)

    def take(self, row: dict[str, Any]) -> Iterator[Turn] | None:
        turns = row.get("turns") or row.get("user_input")
        if row.get("turns") or (isinstance(turns, list) and first(row, *_ANSWERS) is None):
            return self._conversation(row, parse(turns) if isinstance(turns, str) else turns)
        output = next((row[name] for name in _ANSWERS if row.get(name) is not None), None)
        if output is None and not _calls(row):
            raise InputError("the row has no answer to verify: `response` or `actual_output` is required")
        fields = {
            "input": first(row, *_QUESTIONS),
            "output": output,
            "sources": _passages(row),
            "tool_calls": _calls(row) or row.get("tool_calls"),
            "metadata": first(row, "metadata", "additional_metadata"),
        }
        self.add({**row, **fields})
        return None

    def _conversation(self, row: dict[str, Any], turns: Any) -> Iterator[Turn]:
        if not isinstance(turns, list):
            raise InputError("turns: not a list")
        talk = self.begin(first(row, "id"))
        talk.shared.update({name: row.get(name) for name in ("agent", "model", "tenant")})
        for turn in turns:
            self.retrieved(talk, _passages(as_object(turn)))
            for call in _calls(as_object(turn)):
                self.call(talk, None, call["name"], call["arguments"])
                talk.result(None, call["result"])
            self.message(talk, read_message(turn))
            yield from self.ready()
        self.end(talk)
        if not talk.turns:
            self.skip("a conversation without a reply")


def _passages(row: dict[str, Any]) -> Any:
    passages = next((row[name] for name in _PASSAGES if row.get(name) is not None), None)
    if not isinstance(passages, list):
        return passages
    return [
        {"id": each.get("source"), "text": each["context"]} if "context" in as_object(each) else each
        for each in passages
    ]


def _calls(row: dict[str, Any]) -> list[dict[str, Any]]:
    called = first(row, "tools_called", "toolsCalled") or []
    called = parse(called) if isinstance(called, str) else called
    if not isinstance(called, list):
        raise InputError("tools_called: not a list")
    return [
        {
            "name": call.get("name"),
            "arguments": first(call, "input_parameters", "inputParameters"),
            "result": call.get("output"),
        }
        for call in map(as_object, called)
    ]
