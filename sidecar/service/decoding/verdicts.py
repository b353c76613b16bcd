"""Reads the verdicts topic, whose records may be wrapped as CloudEvents, or come from someone else."""

from typing import TypeVar

from pydantic import BaseModel

from sidecar.errors import InputError
from sidecar.events import Verdict
from sidecar.ingest import cloudevents
from sidecar.kafka.records import Record
from sidecar.masking import mask_secrets

ModelT = TypeVar("ModelT", bound=BaseModel)


def payload(record: Record) -> bytes:
    """The JSON without its envelope, for a reader that has no time to build a model. Raises InputError."""
    value = record.value or b""
    return cloudevents.unwrap(value, record.headers) if record.headers else value


def verdict_of(record: Record) -> Verdict | None:
    """None for a record that is no verdict."""
    return verdict_as(record, Verdict)


def verdict_to_show(record: Record) -> Verdict | None:
    """For reviewers, who see no secrets. A correction keeps those of the output that it left in place."""
    if (verdict := verdict_of(record)) is not None:
        verdict.repaired_output = mask_secrets(verdict.repaired_output)
    return verdict


def verdict_as(record: Record, model: type[ModelT]) -> ModelT | None:
    """Only the fields that `model` has, which is quicker. None for a record that does not fit it."""
    try:
        return model.model_validate_json(payload(record))
    except (ValueError, InputError):
        return None
