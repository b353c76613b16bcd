"""The files behind what a user names: one file, standard input, a folder, a zip or a gzip."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from sidecar.errors import InputError

Origin = str | os.PathLike[str] | IO[bytes]
# What a damaged or encrypted archive raises, when opened or at any later read.
UNREADABLE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError)

_PLAIN = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_SUFFIXES = (*_PLAIN, *(f"{suffix}.gz" for suffix in _PLAIN), ".zip")
_MAX_DEPTH = 3
_BUFFER = 1 << 18


class Member(NamedTuple):
    """`stream` is an InputError for a file that cannot be opened. `found` is false for the one named."""

    name: str
    stream: io.BufferedReader | InputError
    found: bool


class _Counted(io.RawIOBase):
    """Reports bytes as they are read, and leaves the stream under it open."""

    def __init__(self, stream: Any, count: Callable[[int], None]) -> None:
        self._stream, self._count = stream, count
        # `read1` returns what a pipe has, so that a live log is read as it grows.
        self._read = getattr(stream, "read1", stream.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self._count(len(data))
        return len(data)

    def seekable(self) -> bool:
        return bool(self._stream.seekable())

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._stream.seek(offset, whence))


class Files:
    """`on_progress(done, total)` counts bytes on disk; the total is None for a stream."""

    def __init__(self, limit: int, on_progress: Callable[[int, int | None], None] | None) -> None:
        self._limit, self._on_progress = limit, on_progress
        self._unpacked = self._done = 0
        self._total: int | None = None

    def open(self, origin: Origin) -> Iterator[Member]:
        if origin == "-" or origin == Path("-"):
            origin = sys.stdin.buffer
        if not isinstance(origin, str | os.PathLike):
            yield from self._members(name_of(origin), origin, self._advance, False)
            return
        root = Path(origin)
        found = root.is_dir()
        paths = _within(root) if found else [root]
        self._total = sum(path.stat().st_size for path in paths if path.is_file()) or None
        for path in paths:
            self._unpacked = 0
            try:
                with path.open("rb") as stream:
                    yield from self._members(str(path), stream, self._advance, found)
            except OSError as error:
                yield Member(str(path), unreadable(error), found)

    def _members(
        self,
        name: str,
        raw: IO[bytes] | gzip.GzipFile,
        count: Callable[[int], None],
        found: bool,
        depth: int = 0,
    ) -> Iterator[Member]:
        stream: io.BufferedReader = io.BufferedReader(_Counted(raw, count), _BUFFER)
        try:
            magic = stream.peek(4)[:4]
            if not magic.startswith((b"PK\3\4", b"PK\5\6", b"\x1f\x8b")):
                yield Member(name, stream, found)
            elif depth == _MAX_DEPTH:
                raise InputError(f"archives are nested more than {_MAX_DEPTH} deep")
            elif magic.startswith(b"PK"):
                yield from self._zip(name, stream, depth)
            else:
                yield from self._members(name, gzip.GzipFile(fileobj=stream), self._unpack, found, depth + 1)
        except InputError as error:
            yield Member(name, error, found)
        except (*UNREADABLE, ValueError) as error:
            yield Member(name, unreadable(error), found)

    def _zip(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Member]:
        with ExitStack() as stack:
            if depth or not stream.seekable():
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(stream, copy)
                stream = copy
            archive = stack.enter_context(zipfile.ZipFile(stream))
            entries = [entry for entry in archive.infolist() if _wanted(PurePosixPath(entry.filename).parts)]
            # Python never unpacks more than an entry declares, so the sum is a true bound.
            self._unpack(sum(entry.file_size for entry in entries))
            for entry in sorted(entries, key=lambda entry: _natural(entry.filename)):
                if entry.flag_bits & 1:
                    raise InputError("the zip is encrypted: unpack it first")
                with archive.open(entry) as inner:
                    inner_name = "".join(char if char.isprintable() else "?" for char in entry.filename)
                    yield from self._members(f"{name}/{inner_name}", inner, lambda _: None, True, depth + 1)

    def _unpack(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > self._limit:
            raise InputError(f"unpacks to more than the {self._limit:,} bytes of ingest.max_unpacked_bytes")

    def _advance(self, size: int) -> None:
        self._done += size
        if self._on_progress:
            self._on_progress(min(self._done, self._total or self._done), self._total)


def name_of(origin: Origin) -> str:
    if isinstance(origin, str | os.PathLike):
        return "<stdin>" if str(origin) == "-" else str(origin)
    return str(getattr(origin, "name", "<stream>"))


def unreadable(error: Exception) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(error.strerror.lower())
    if isinstance(error, NotImplementedError):
        return InputError("the zip uses a compression that Python cannot read: unpack it first")
    return InputError("the archive is damaged or was not downloaded whole")


def _within(folder: Path) -> list[Path]:
    paths = [path for path in folder.rglob("*") if _wanted(path.relative_to(folder).parts) and path.is_file()]
    return sorted(paths, key=lambda path: _natural(str(path)))


def _wanted(parts: tuple[str, ...]) -> bool:
    hidden = any(part.startswith(".") or part == "__MACOSX" for part in parts)
    return bool(parts) and not hidden and parts[-1].lower().endswith(_SUFFIXES)


def _natural(name: str) -> str:
    """Puts shard 2 before shard 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
