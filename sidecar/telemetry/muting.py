"""Keeps work that decides nothing, as a shadow chain's, out of traces and out of the gauges of live judges."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MUTED = ContextVar("sidecar_muted", default=False)


@contextmanager
def muted() -> Iterator[None]:
    token = MUTED.set(True)
    try:
        yield
    finally:
        MUTED.reset(token)
