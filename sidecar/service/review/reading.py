"""Records as the review logic takes them. Other teams write to these topics too, so nothing is assumed."""

from pydantic import ValidationError

from sidecar.errors import InputError
from sidecar.events import Escalation, Position, RetryWait, Review
from sidecar.events.requests import Request, review_or_request
from sidecar.events.wire import MAX_NAME
from sidecar.ingest import cloudevents
from sidecar.kafka.records import Headers, Record
from sidecar.review.plausible import plausible
from sidecar.review.view import View
from sidecar.telemetry import metrics
from sidecar.telemetry.traceparent import HEADER, TraceParent

UNREADABLE = (ValidationError, InputError)
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, OverflowError)
"""What JSON of the wrong shape raises, where it is used without a model."""


def review(record: Record) -> Review | Request:
    return review_or_request(cloudevents.unwrap(record.value or b"", record.headers))


def escalation(record: Record, limit: int) -> tuple[Escalation, bytes]:
    """With its JSON, of at most `limit` bytes."""
    found = Escalation.model_validate_json(record.value or b"")
    if len(found.queue) > MAX_NAME:
        raise InputError(f"The queue's name is longer than {MAX_NAME} characters.")
    return found, _stored(found, limit)


def retry_wait(record: Record, limit: int) -> tuple[RetryWait, bytes]:
    found = RetryWait.model_validate_json(record.value or b"")
    return found, _stored(found, limit)


def _stored(item: Escalation | RetryWait, limit: int) -> bytes:
    """A queue's own topic may take larger records than the state topic does."""
    plausible(item.verdict)
    if len(value := item.to_bytes()) > limit:
        item.event = None
        if len(value := item.to_bytes()) > limit:
            raise InputError("The verdict is too large for the review state topic.")
    return value


def apply_state(view: View, record: Record) -> None:
    """Raises InputError only for the state of a newer version."""
    try:
        view.apply((record.key or b"").decode(), record.value)
    except MISSHAPEN:
        metrics.PASSED_OVER.labels(record.topic, "not_review_state").inc()


def traceparent(record: Record) -> str | None:
    trace = TraceParent.of(record.headers)
    return trace.header()[1].decode() if trace else None


def trace_headers(traceparent: str | None) -> Headers:
    return [(HEADER, traceparent.encode())] if traceparent else ()


def position(record: Record) -> Position:
    return Position(topic=record.topic, partition=record.partition, offset=record.offset)
