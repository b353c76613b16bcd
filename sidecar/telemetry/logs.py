"""JSON logs on standard error. They hold no agent or judge text."""

import logging
import sys
import traceback
from typing import Any

import structlog
from structlog.typing import EventDict


def _where_only(_logger: Any, _level: str, entry: EventDict) -> EventDict:
    """An exception's message may quote an event, so only its type and its place are logged."""
    error = entry.pop("exc_info", None)
    if error is True:
        error = sys.exception()
    elif isinstance(error, tuple):
        error = error[1]
    if isinstance(error, BaseException):
        frames = traceback.extract_tb(error.__traceback__)[-6:]
        entry["exception"] = type(error).__name__
        entry["at"] = [f"{frame.filename.rpartition('/')[2]}:{frame.lineno} {frame.name}" for frame in frames]
    return entry


# Our logger writes through `logging` and leaves structlog's global settings to the application.
log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    logging.getLogger("sidecar"),
    wrapper_class=structlog.stdlib.BoundLogger,
    processors=[
        structlog.stdlib.filter_by_level,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        _where_only,
        structlog.processors.JSONRenderer(),
    ],
)


def configure(level: str = "info") -> None:
    """For a process of our own. Libraries log only warnings: below that, some print whole records."""
    ours, theirs = logging.StreamHandler(), logging.StreamHandler()
    theirs.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.processors.TimeStamper(fmt="iso"),
                _where_only,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.JSONRenderer(),
            ]
        )
    )
    # A connection that opens while its client closes is left to the collector, which closes it and complains.
    theirs.addFilter(lambda record: not str(record.msg).startswith("Unclosed AIOKafkaConnection"))
    logging.basicConfig(handlers=[theirs], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    # It logs every retry while a broker is away. Roles report what that means for them.
    logging.getLogger("aiokafka").setLevel(logging.WARNING if level == "debug" else logging.CRITICAL)
    sidecar = logging.getLogger("sidecar")
    sidecar.handlers, sidecar.propagate = [ours], False
    sidecar.setLevel(level.upper())
