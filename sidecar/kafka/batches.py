"""Unpacks Kafka's record batches a piece at a time, so that memory does not depend on how well they compress.

A broker limits a batch by its compressed size, and a megabyte of zstd can hold gigabytes.
"""

import gzip
import io
import struct
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import cramjam
import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PIECE_BYTES = 2**20
HEADER_BYTES = 61

# Places in a batch's header. Its length counts the bytes after that field.
_LENGTH, _AFTER_LENGTH, _MAGIC, _CODEC, _COUNT = 8, 12, 16, 22, 57
_CODEC_BITS = 0b111
_INT32 = struct.Struct(">i")
# A record starts with its length, attributes, timestamp and offset, which take at most this much.
_RECORD_START_BYTES = 21
_XERIAL_MAGIC, _XERIAL_HEADER_BYTES = b"\x82SNAPPY\x00", 16


class Skipped(NamedTuple):
    """A record that is too large to hold. Its offset and timestamp count from those of its batch."""

    offset_delta: int
    timestamp_delta: int
    size: int


def split(fetched: bytes) -> Iterator[memoryview]:
    """The whole batches in a fetch, which may end with part of one."""
    view, start = memoryview(fetched), 0
    while start + _AFTER_LENGTH <= len(view):
        end = start + _AFTER_LENGTH + _INT32.unpack_from(view, start + _LENGTH)[0]
        if end > len(view):
            return
        yield view[start:end]
        start = end


def is_small(batch: memoryview) -> bool:
    """Whether it can be read as it is. So must the formats from before Kafka 0.11, which have another layout."""
    return batch[_MAGIC] < 2 or (len(batch) <= PIECE_BYTES and not batch[_CODEC] & _CODEC_BITS)


def pieces(batch: memoryview, largest: int) -> Iterator[bytes | Skipped]:
    """The same records as uncompressed batches of about `PIECE_BYTES`, less those of over `largest` bytes."""
    read = _READERS[batch[_CODEC] & _CODEC_BITS](batch[HEADER_BYTES:])
    left, data = _INT32.unpack_from(batch, _COUNT)[0], read(PIECE_BYTES)
    if len(data) < PIECE_BYTES:
        yield _batch_of(batch, data, left)
        return
    while left:
        data += read(max(PIECE_BYTES - len(data), 0))
        length, body = _varint(data, 0)
        if length > largest:
            timestamp_delta, after = _varint(data, body + 1)
            yield Skipped(_varint(data, after)[0], timestamp_delta, length)
            left, unread, data = left - 1, body + length - len(data), b""
            while left and unread > 0 and (dropped := read(min(unread, PIECE_BYTES))):
                unread -= len(dropped)
            continue
        data += read(max(body + length - len(data), 0))
        count, end = 1, body + length
        while count < left and end + _RECORD_START_BYTES <= len(data):
            length, body = _varint(data, end)
            if body + length > len(data):
                break
            count, end = count + 1, body + length
        piece, data, left = _batch_of(batch, data[:end], count), data[end:], left - count
        yield piece


def _batch_of(batch: memoryview, records: bytes, count: int) -> bytes:
    header = bytearray(batch[:HEADER_BYTES])
    header[_CODEC] &= ~_CODEC_BITS
    _INT32.pack_into(header, _LENGTH, HEADER_BYTES - _AFTER_LENGTH + len(records))
    _INT32.pack_into(header, _COUNT, count)
    return bytes(header) + records


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A zigzag-encoded number, and where it ends."""
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        if data[at] < 0x80:
            return (value >> 1) ^ -(value & 1), at + 1
        at, shift = at + 1, shift + 7


class _Snappy:
    """Java clients write a series of small blocks, and librdkafka one, which can grow about twentyfold at most."""

    def __init__(self, data: memoryview) -> None:
        self._blocks = self._split(data)
        self._block: Any = io.BytesIO()

    def read(self, size: int) -> bytes:
        parts = []
        while size:
            if part := self._block.read(size):
                parts.append(part)
                size -= len(part)
            elif block := next(self._blocks, None):
                self._block = io.BytesIO(cramjam.snappy.decompress_raw(block))
            else:
                break
        return b"".join(parts)

    @staticmethod
    def _split(data: memoryview) -> Iterator[memoryview]:
        if data[: len(_XERIAL_MAGIC)] != _XERIAL_MAGIC:
            yield data
            return
        end = _XERIAL_HEADER_BYTES
        while end < len(data):
            start, end = end + 4, end + 4 + _INT32.unpack_from(data, end)[0]
            yield data[start:end]


# By the codec's number in a batch's header.
_READERS: list[Callable[[memoryview], Callable[[int], bytes]]] = [
    lambda data: io.BytesIO(data).read,
    lambda data: gzip.GzipFile(fileobj=io.BytesIO(data)).read,
    lambda data: _Snappy(data).read,
    lambda data: lz4.frame.LZ4FrameFile(io.BytesIO(data)).read,
    lambda data: zstd.ZstdFile(io.BytesIO(data)).read,
]
