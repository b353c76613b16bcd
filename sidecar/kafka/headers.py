"""Lets aiokafka read a record whose header name is not UTF-8.

Brokers accept such a record. aiokafka raises on it, loses the records before it in the fetch, and then
raises again at every retry, so one record would stop its partition for good.
"""

from collections.abc import Iterator
from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record.default_records import _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords, _MemoryRecordsPy


class _Forgiving(bytearray):
    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return _Forgiving(item) if isinstance(index, slice) else item

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _Fetch:
    """Stands for a fetch and for its current batch, which is all that the fetcher looks at."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._batches = MemoryRecords(data)
        self.has_next = self._batches.has_next
        self.size_in_bytes = self._batches.size_in_bytes
        self._index = -1
        self._batch: Any = None

    def next_batch(self) -> Any:
        self._index += 1
        self._batch = self._batches.next_batch()
        return self._batch if self._batch.is_control_batch else self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __iter__(self) -> Iterator[Any]:
        try:
            return iter(list(self._batch))
        except UnicodeDecodeError:
            return iter(list(self._reread()))

    def _reread(self) -> Any:
        batches = _MemoryRecordsPy(self._data)
        for _ in range(self._index):
            batches._cache_next()
        batch = _DefaultRecordBatchPy(batches._next_slice)
        batch._maybe_uncompress()
        batch._buffer = _Forgiving(batch._buffer)
        return batch


def tolerate_any_header() -> None:
    fetcher.MemoryRecords = _Fetch
