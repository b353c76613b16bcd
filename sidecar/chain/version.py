"""A chain's version: a hash of all that affects its results, and of nothing else."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel
from pydantic_core import to_json

from sidecar.chain.canonical import canonical
from sidecar.chain.stage import Stage

if TYPE_CHECKING:
    from sidecar.judge.gateway import Gateway


def version(stages: Sequence[Stage], judges: "Gateway") -> str:
    described = canonical(stages, lambda value: _describe(value, judges), sort_keys=True)
    return sha256(to_json(described, fallback=_named)).hexdigest()[:16]


def _describe(value: Any, judges: "Gateway") -> Any:
    """A stage by its options and its judges, and code by its name, never by its address."""
    if isinstance(value, Stage):
        options = {name: getattr(value, name) for name in type(value).model_fields if name != "sample"}
        asked = sorted({judges.resolve(call.judge) for call in value.plan()})
        parts = [options, value.fingerprint(), value.nested(), [judges.fingerprint(name) for name in asked]]
        return [value.kind or _named(type(value)), value.version, parts]
    if isinstance(value, BaseModel):
        return dict(value)
    return _named(value) if callable(value) else value


def _named(value: Any) -> str:
    named = value if hasattr(value, "__qualname__") else type(value)
    return f"{named.__module__}.{named.__qualname__}"
