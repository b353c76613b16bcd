"""Places for a `Verifier`'s verdicts to go. Any function of `(event, verdict)`, sync or async, is one too."""

import json
import logging
import os
from pathlib import Path

from pydantic_core import to_json

from sidecar.errors import ConfigError
from sidecar.events import AgentOutput, Verdict
from sidecar.masking import mask_event

_LOGGED = {
    "id",
    "event_id",
    "agent",
    "tenant",
    "attempt",
    "chain",
    "outcome",
    "action",
    "cause",
    "decided_by",
}


class FileSink:
    """Appends a line of JSON for each verdict. `events` adds the event under `event`, with secrets masked.

    A new file is readable by its owner alone. Threads and processes can share one, and it can be rotated.
    """

    def __init__(self, path: str | os.PathLike[str], *, events: bool = False) -> None:
        self._path = Path(path).expanduser().absolute()
        self._events = events
        try:
            self._append(b"")
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}.") from None

    def __call__(self, event: AgentOutput, verdict: Verdict) -> None:
        line = to_json({**vars(verdict), "event": mask_event(event)}) if self._events else verdict.to_bytes()
        self._append(line + b"\n")

    def _append(self, line: bytes) -> None:
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(line)


class LoggerSink:
    """Logs ids, outcome and usage as JSON, and no text: INFO for a pass or a skip, and else WARNING."""

    def __init__(self, logger: logging.Logger | str = "sidecar.verdicts") -> None:
        self._logger = logging.getLogger(logger) if isinstance(logger, str) else logger

    def __call__(self, event: AgentOutput, verdict: Verdict) -> None:
        level = logging.INFO if verdict.outcome in ("pass", "skipped") else logging.WARNING
        if self._logger.isEnabledFor(level):
            summary = verdict.model_dump(mode="json", include=_LOGGED | {"usage"})
            self._logger.log(level, "verdict %s", json.dumps(summary), extra={"verdict": summary})
