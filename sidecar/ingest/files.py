"""Events from files of any supported format."""

import io
from collections.abc import Callable, Iterator
from itertools import chain

from sidecar.errors import InputError
from sidecar.events.output import AgentOutput
from sidecar.ingest.containers import UNREADABLE, Files, Origin, name_of, unreadable
from sidecar.ingest.formats.agent_log import AgentLog
from sidecar.ingest.formats.chatgpt import ChatGPT
from sidecar.ingest.formats.claude import ClaudeExport
from sidecar.ingest.formats.codex_exec import CodexExec
from sidecar.ingest.formats.datasets import Datasets
from sidecar.ingest.formats.envelopes import Envelopes
from sidecar.ingest.formats.events import Events
from sidecar.ingest.formats.openai import OpenAIMessages
from sidecar.ingest.formats.reader import Reader, Skipped, Turn
from sidecar.ingest.formats.spans import Spans
from sidecar.ingest.rows import TABLES, Row, UnknownShapeError, rows
from sidecar.ingest.settings import IngestSettings

__all__ = ["FORMATS", "Skipped", "Turn", "read", "read_turns"]

# In the order that they are tried, the most distinctive shape first.
FORMATS: dict[str, type[Reader]] = {
    "chatgpt": ChatGPT,
    "claude": ClaudeExport,
    "envelopes": Envelopes,
    "agent-log": AgentLog,
    "codex-exec": CodexExec,
    "otlp": Spans,
    "events": Events,
    "openai": OpenAIMessages,
    "dataset": Datasets,
}
_ROWS_TO_DETECT = 1000
_UNKNOWN = (
    "no row has a known shape: an event needs `output`, `candidates` or `tool_calls`, "
    "and a conversation `messages`, `mapping` or `chat_messages`"
)
# Exports hold other files beside the conversations, such as the account's details and what was uploaded.
_MAYBE_OTHER = (".json", *TABLES)

OnSkip = Callable[[Skipped], None]
OnProgress = Callable[[int, int | None], None]


def read(
    origin: Origin,
    format: str | None = None,
    on_skip: OnSkip | None = None,
    *,
    settings: IngestSettings | None = None,
    on_progress: OnProgress | None = None,
) -> Iterator[AgentOutput]:
    """Streams the events of a file, a folder, an archive, a binary stream or `-`.

    What is passed over goes to `on_skip`. Without `on_skip`, a faulty row raises InputError, so that nothing
    is lost unseen. `on_progress(done, total)` counts bytes.
    """
    for turn in read_turns(origin, format, on_skip, settings=settings, on_progress=on_progress):
        yield turn.event


def read_turns(
    origin: Origin,
    format: str | None = None,
    on_skip: OnSkip | None = None,
    *,
    settings: IngestSettings | None = None,
    on_progress: OnProgress | None = None,
) -> Iterator[Turn]:
    """Like `read`, with each event's row and place."""
    if format is not None and format not in FORMATS:
        raise InputError(f"unknown format {format!r}: use one of {', '.join(sorted(FORMATS))}")
    reading = _Reading(format, on_skip, settings or IngestSettings())
    problem, any_read = f"{name_of(origin)}: holds no .json, .jsonl or .csv file of a known format", False
    for name, stream, found in Files(reading.settings.max_unpacked_bytes, on_progress).open(origin):
        try:
            if isinstance(stream, InputError):
                raise stream
            yield from reading.file(name, stream, found)
            any_read = True
        except _FaultError as error:
            raise InputError(str(error)) from None
        except InputError as error:
            other = isinstance(error, UnknownShapeError) and name.lower().endswith(_MAYBE_OTHER)
            if not found or not (other or on_skip):
                raise InputError(f"{name}: {error}") from None
            if other:
                reading.skip(Skipped(name, "not a file of events or conversations", False))
            else:
                reading.skip(Skipped(name, str(error), True))
                problem = f"{name}: {error}"
    if not any_read:
        raise InputError(problem)


class _FaultError(Exception):
    """Carries a fault past the readers' own handling, when there is no one to report it to."""


class _Reading:
    def __init__(self, format: str | None, on_skip: OnSkip | None, settings: IngestSettings) -> None:
        self.settings = settings
        self._format, self._on_skip = format, on_skip
        self._position = 0

    def skip(self, skipped: Skipped) -> None:
        if self._on_skip:
            self._on_skip(skipped)
        elif skipped.fault:
            raise _FaultError(f"{skipped.place}: {skipped.reason}")

    def file(self, name: str, stream: io.BufferedReader, found: bool) -> Iterator[Turn]:
        remaining = self._rows(stream, name)
        kind, head = self._detect(remaining, found and name.lower().endswith(_MAYBE_OTHER))
        reader, array = kind(self.settings, self.skip), -1
        for row in chain(head, remaining):
            self._position = reader.position = self._position + 1
            if row.array != array:
                array, reader.first_position = row.array, self._position
            reader.place = f"{name}, {row.place}"
            try:
                if not isinstance(row.value, dict):
                    raise row.value if isinstance(row.value, InputError) else InputError("not a JSON object")
                reader.row = row.value
                yield from reader.take(row.value) or ()
            except InputError as error:
                reader.skip(str(error), fault=True)
            yield from reader.ready()
        reader.finish()
        yield from reader.ready()

    def _rows(self, stream: io.BufferedReader, name: str) -> Iterator[Row]:
        try:
            yield from rows(stream, self.settings.max_row_chars, name)
        except UNREADABLE as error:
            raise unreadable(error) from None

    def _detect(self, remaining: Iterator[Row], optional: bool) -> tuple[type[Reader], list[Row]]:
        """The format of the first row that has a known shape, and the rows up to that one."""
        kinds = [FORMATS[self._format]] if self._format else list(FORMATS.values())
        head: list[Row] = []
        for row in remaining:
            head.append(row)
            if isinstance(row.value, dict):
                for kind in kinds:
                    if (self._format and not optional) or kind.recognises(row.value):
                        return kind, head
                # No reader uses more of such a row than its type, and many large ones would fill memory.
                head[-1] = row._replace(value={"type": row.value.get("type")})
            elif isinstance(row.value, list):
                head[-1] = row._replace(value=None)
            if len(head) == _ROWS_TO_DETECT:
                break
        if not head:
            if optional:
                raise UnknownShapeError("empty")
            return Events, head
        if broken := next((row for row in head if isinstance(row.value, InputError)), None):
            raise InputError(f"{broken.place}: {broken.value}")
        raise UnknownShapeError(_UNKNOWN)
