"""Remembers recent results by a hash of their text, so that repeated work is done once."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Generic, TypeVar

from cachetools import LRUCache

ItemT = TypeVar("ItemT")
ValueT = TypeVar("ValueT")


def digest(*texts: str) -> bytes:
    """Cryptographic, since a collision would give one tenant's text another's result."""
    state = blake2b(digest_size=16)
    for text in texts:
        state.update(text.encode(errors="surrogatepass"))
        state.update(b"\xff")
    return state.digest()


class Recent(Generic[ValueT]):
    """A least-recently-used cache, bounded by the total weight of its values. Thread-safe."""

    def __init__(self, capacity: int, weigh: Callable[[ValueT], int] = lambda _: 1) -> None:
        self._values: LRUCache[bytes, ValueT] = LRUCache(capacity, weigh)
        self._lock = threading.Lock()

    def fill(
        self, keys: Sequence[bytes], items: Sequence[ItemT], make: Callable[[list[ItemT]], Sequence[ValueT]]
    ) -> list[ValueT]:
        """A value for each item. `make` gets those that are not remembered, each once."""
        with self._lock:
            known = {key: self._values[key] for key in keys if key in self._values}
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
        if missing:
            made = dict(zip(missing, make(list(missing.values())), strict=True))
            self._keep(made)
            known |= made
        return [known[key] for key in keys]

    def _keep(self, made: dict[bytes, ValueT]) -> None:
        with self._lock:
            for key, value in made.items():
                with suppress(ValueError):  # Heavier than the whole cache.
                    self._values[key] = value
