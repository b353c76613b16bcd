"""What the trail keeps of each thing: names, numbers and keyed hashes, and no free text."""

from collections.abc import Mapping
from typing import Any, get_args

import orjson
from pydantic_core import from_json, to_json

from sidecar.audit.hash_chain import Entry
from sidecar.audit.keys import Key
from sidecar.audit.lines import HANDOVER, MAX_DATA
from sidecar.events import Review
from sidecar.events.requests import Label, Request
from sidecar.events.verdict import Outcome

VERDICT, REVIEW, CONFIG, UNREADABLE, TORN = b"verdict", b"review", b"config", b"unreadable", b"torn"
RESERVED = (VERDICT, REVIEW, CONFIG, UNREADABLE, TORN, HANDOVER)

_OUTCOMES = frozenset(get_args(Outcome))
_KEPT = (
    "id", "event_id", "agent", "tenant", "model", "attempt", "time", "trace_id", "source", "chain",
    "chain_version", "outcome", "action", "cause", "decided_by", "supersedes", "content_hash",
)  # fmt: skip


def fields_of(published: bytes) -> Any:
    try:
        return orjson.loads(published)
    except orjson.JSONDecodeError:  # It takes no integer beyond a float's range, which an output may hold.
        return from_json(published)


def verdict(fields: dict[str, Any], published: bytes, key: Key) -> Entry:
    """`fields` is `published`, parsed. Raises `ValueError`, `LookupError` or `TypeError` if it is no verdict."""
    if type(fields["id"]) is not str or fields["outcome"] not in _OUTCOMES:
        raise ValueError("not a verdict")
    get = fields.get
    data = {name: value for name in _KEPT if (value := get(name)) is not None}
    data["stages"] = [(each["stage"], each["outcome"], each.get("score")) for each in get("stages", ())]
    if (usage := get("usage")) and usage["calls"]:
        data["usage"] = usage
    data["verdict_hash"] = key.text_hash(published)
    if len(encoded := orjson.dumps(data)) > MAX_DATA:
        del data["stages"]
        if len(encoded := orjson.dumps(data)) > MAX_DATA:
            raise ValueError("not a verdict")
    return VERDICT, encoded


def review(given: Review | Request, key: Key, source: Mapping[str, Any] | None = None) -> Entry:
    names = {"id", "verdict_id", "decision", "reviewer", "override", "bulk", "replaces", "scope"}
    of_requests = {"request", "label", "event_id", "conversation", "tenant"}
    data = given.model_dump(include=names | of_requests, exclude_none=True)
    if isinstance(given, Label):
        data["verdict_id"] = given.subject.verdict.id
    if isinstance(given, Review | Label) and given.note is not None:
        data["note_hash"] = key.text_hash(given.note.encode())
    if isinstance(given, Review) and given.corrected_output is not None:
        data["corrected_output_hash"] = key.text_hash(to_json(given.corrected_output))
    return REVIEW, to_json({**data, "source": source} if source else data)


def unreadable(value: bytes, key: Key, source: Mapping[str, Any]) -> Entry:
    return UNREADABLE, to_json({"source": source, "value_hash": key.text_hash(value)})


def torn(fragment: bytes, key: Key) -> Entry:
    return TORN, to_json({"bytes": len(fragment), "text_hash": key.text_hash(fragment)})
