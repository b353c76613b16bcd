"""Threads that a command's exit does not wait for, such as one that downloads and loads a model."""

import os
import sys
import threading
from collections.abc import Callable

_unawaited: list[threading.Thread] = []


def start_unawaited(work: Callable[[], None], name: str) -> None:
    _unawaited.append(thread := threading.Thread(target=work, name=name, daemon=True))
    thread.start()


def leave_threads_behind(ending: SystemExit) -> None:
    """Ends the process at once if such a thread still runs: inside native code, it would abort Python's own exit."""
    if any(thread.is_alive() for thread in _unawaited):
        sys.stdout.flush()
        os._exit(int(ending.code or 0))
