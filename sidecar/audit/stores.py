"""Where the library keeps a trail."""

import os
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

from sidecar.audit.hash_chain import AuditError
from sidecar.audit.lines import MAX_LINE, is_torn, parse
from sidecar.errors import InputError

_USUAL_LINE = 2048


class Store(ABC):
    """Keeps lines, byte for byte and in order. A line is bytes with no line break."""

    @abstractmethod
    def lock(self) -> AbstractContextManager[object]:
        """Keeps every other writer out. `last`, `mend` and `append` are called within it, in that order."""

    @abstractmethod
    def last(self) -> bytes | None:
        """The last whole line, or None if there is none yet."""

    @abstractmethod
    def append(self, line: bytes) -> None: ...

    @abstractmethod
    def lines(self) -> Iterable[bytes]: ...

    def mend(self) -> bytes:
        """Removes and returns what an interrupted `append` left, in a store where that can happen."""
        return b""


class MemoryStore(Store):
    """Keeps a trail for as long as the process lives."""

    def __init__(self) -> None:
        self.kept: list[bytes] = []
        self._lock = threading.Lock()

    def lock(self) -> AbstractContextManager[object]:
        return self._lock

    def last(self) -> bytes | None:
        return self.kept[-1] if self.kept else None

    def append(self, line: bytes) -> None:
        self.kept.append(line)

    def lines(self) -> Iterable[bytes]:
        return list(self.kept)


class FileStore(Store):
    """JSON Lines, which threads and processes can share. `sync` makes each append outlast a power cut."""

    def __init__(self, path: str | os.PathLike[str], *, sync: bool = False) -> None:
        self.path = Path(path).expanduser().absolute()
        self._sync = sync
        self._file = -1
        self._unended = b""

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Opens the file anew, since `flock` does not part threads or forked processes that share an opening."""
        if sys.platform == "win32":
            raise AuditError("Writing an audit file needs `flock`, which Windows lacks. Give another store.")
        import fcntl

        try:
            file = os.open(self.path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
            try:
                fcntl.flock(file, fcntl.LOCK_EX)
                self._file = file
                yield
            finally:
                # Closing would not do it, if the process has forked meanwhile.
                fcntl.flock(file, fcntl.LOCK_UN)
                os.close(file)
        except OSError as error:
            raise AuditError(f"{self.path}: {error.strerror}.") from None

    def last(self) -> bytes | None:
        size = os.lseek(self._file, 0, os.SEEK_END)
        for length in (min(size, _USUAL_LINE), min(size, 3 * MAX_LINE)):
            whole, _, rest = os.pread(self._file, length, size - length).rpartition(b"\n")
            _, found, last = whole.rstrip().rpartition(b"\n")
            if found or length == size:
                break
        self._unended = rest
        if not rest.strip():
            return last or None
        if parse(rest.strip()):
            return rest.strip()
        if not is_torn(rest) or not (found or length == size):
            raise AuditError(f"{self.path} does not end as an audit trail does.")
        return last or None

    def mend(self) -> bytes:
        if not (rest := self._unended):
            return b""
        if not rest.strip() or parse(rest.strip()):
            self.append(b"")
            return b""
        os.ftruncate(self._file, os.lseek(self._file, -len(rest), os.SEEK_END))
        return rest

    def append(self, line: bytes) -> None:
        rest = line + b"\n"
        while rest:
            rest = rest[os.write(self._file, rest) :]
        if self._sync:
            os.fsync(self._file)

    def lines(self) -> Iterator[bytes]:
        """None if the file is missing, which a check reports as a fault."""
        try:
            with self.path.open("rb") as file:
                yield from read_lines(file)
        except FileNotFoundError:
            return
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}.") from None


def read_lines(file: BinaryIO) -> Iterator[bytes]:
    """With their line breaks. One that is too long for a record comes in pieces."""
    line = file.readline(MAX_LINE + 8).removeprefix(b"\xef\xbb\xbf")
    if line.startswith((b"\xff\xfe", b"\xfe\xff", b"\x1f\x8b", b"PK", b"{\0", b"\0{")):
        raise InputError("The file is compressed or in UTF-16. An audit trail is read as written, in UTF-8.")
    while line:
        yield line
        line = file.readline(MAX_LINE + 8)
