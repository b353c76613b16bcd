"""Reads a file for a command, and tells the user what was passed over."""

import sys
from collections import Counter
from collections.abc import Iterator

from sidecar.cli.terminal import printable
from sidecar.errors import InputError
from sidecar.ingest.files import Skipped, Turn, read_turns
from sidecar.ingest.settings import FileFormat, IngestSettings

_FAULTS_SHOWN = 20


class Rows:
    """A faulty row does not stop the rest. It is named on standard error, and `finish` then raises."""

    def __init__(self, file: str, format: FileFormat | None, settings: IngestSettings) -> None:
        self._file = file
        self._turns = read_turns(file, format, self._skip, settings=settings)
        self._passed_over: Counter[str] = Counter()
        self._unknown: Counter[str] = Counter()
        self._faults = 0
        self._count = 0

    def __iter__(self) -> Iterator[Turn]:
        for turn in self._turns:
            self._count += 1
            self._unknown.update(turn.event.unknown_parts.keys())
            yield turn

    def fault(self, place: str, reason: str) -> None:
        self._faults += 1
        if self._faults <= _FAULTS_SHOWN:
            print(printable(f"{place}: {reason}"), file=sys.stderr)

    def finish(self) -> None:
        for reason, count in self._passed_over.most_common():
            print(printable(f"Passed over {count:,}: {reason}"), file=sys.stderr)
        for kind, count in self._unknown.most_common():
            note = f"Events with a part of the unknown type {kind!r}, which was read as text: {count:,}"
            print(printable(note), file=sys.stderr)
        if self._faults:
            raise InputError(f"{self._faults:,} of the rows in {self._file} could not be used.")
        if not self._count:
            raise InputError(f"{self._file} holds no events.")

    def _skip(self, skipped: Skipped) -> None:
        if skipped.fault:
            self.fault(skipped.place, skipped.reason)
        else:
            self._passed_over[skipped.reason] += 1
