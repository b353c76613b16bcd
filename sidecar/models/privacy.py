"""Keeps model libraries from reporting home."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

_changing = threading.RLock()


@contextmanager
def without_telemetry() -> Iterator[None]:
    """Import the hub's client or ONNX Runtime in here: both read their variable once, as they load.

    The application's environment is as it was afterwards.
    """
    with _changing:
        before = {name: os.environ[name] for name in NO_TELEMETRY if name in os.environ}
        os.environ.update(NO_TELEMETRY)
        try:
            yield
        finally:
            for name in NO_TELEMETRY:
                del os.environ[name]
            os.environ.update(before)
