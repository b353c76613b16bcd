"""Completions by everything that affects them, so that identical work is paid for once."""

import asyncio
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from cachetools import TTLCache
from pydantic_core import to_json

from sidecar.judge.protocol import Call, Completion
from sidecar.judge.settings import CacheSettings

# Rough sizes in memory, in bytes.
_ENTRY, _CHARACTER, _ALTERNATIVE = 800, 2, 160


class Kept(NamedTuple):
    """A cached completion, and the judge that gave it."""

    judge: str
    completion: Completion


class Cache:
    """Recent completions, bounded in size and age. Identical calls in flight wait for the first."""

    def __init__(self, settings: CacheSettings) -> None:
        self.enabled = settings.megabytes > 0
        self._kept: TTLCache[bytes, Kept] = TTLCache(
            settings.megabytes * 2**20, settings.seconds, getsizeof=_size
        )
        self._awaited: dict[bytes, list[asyncio.Future[Kept | None]]] = {}

    @staticmethod
    def key(tenant: str | None, judge: str, call: Call) -> bytes:
        return sha256(to_json((tenant, judge, replace(call, fields={})))).digest()

    def get(self, key: bytes) -> Kept | None:
        return self._kept.get(key)

    def put(self, key: bytes, kept: Kept) -> None:
        if _size(kept) <= self._kept.maxsize:
            self._kept[key] = kept

    def follow(self, key: bytes) -> asyncio.Future[Kept | None] | None:
        """What the same call in flight will give. With None the caller leads, and must `release` the key."""
        if key not in self._awaited:
            self._awaited[key] = []
            return None
        future = asyncio.get_running_loop().create_future()
        self._awaited[key].append(future)
        return future

    def release(self, key: bytes, kept: Kept | None) -> None:
        for future in self._awaited.pop(key):
            if not future.done():
                future.set_result(kept)


def _size(kept: Kept) -> int:
    alternatives = sum(2 + len(token.alternatives) for token in kept.completion.tokens or ())
    return _ENTRY + _CHARACTER * len(kept.completion.text or "") + _ALTERNATIVE * alternatives
