"""Texts to unit vectors."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import nullcontext

import numpy as np
from tokenizers import Encoding

from sidecar.models.batching import Batcher, Queued
from sidecar.models.network import Floats, Network, parts
from sidecar.models.recent import Recent, digest

_REMEMBERED_BYTES = 16 << 20


class Embedder:
    """A text longer than the model's window is embedded in parts, and gets their weighted mean."""

    def __init__(self, network: Network, pool: Executor, workers: int) -> None:
        self.name = network.manifest.name
        self._network = network
        self._recent: Recent[Floats] = Recent(_REMEMBERED_BYTES, lambda row: row.nbytes)
        self._batcher = Batcher(self._remembered, pool, workers, 256 if network.on_gpu else 32)
        self.dimensions = len(self.compute(["size"])[0])

    async def embed(self, texts: Sequence[str], queued: Queued = nullcontext) -> Floats:
        """One float32 row of length 1 for each text, computed off the event loop with other callers' texts."""
        return self._stack(await self._batcher(texts, queued))

    def embed_now(self, texts: Sequence[str]) -> Floats:
        """The same, blocking."""
        return self._stack(self._batcher.now(texts))

    def _stack(self, rows: list[Floats]) -> Floats:
        return np.array(rows, np.float32).reshape(len(rows), self.dimensions)

    def _remembered(self, texts: list[str]) -> list[Floats]:
        return self._recent.fill([digest(text) for text in texts], texts, self.compute)

    def compute(self, texts: list[str]) -> list[Floats]:
        """On this thread, and uncached."""
        network = self._network
        split: list[list[Encoding]] = [
            parts(network.tokens(network.manifest.prompt + text), network.room(pair=False)) for text in texts
        ]
        inputs = [network.framed(part) for text in split for part in text]
        weighted = _unit(network.run(inputs)[0]) * np.array(
            [[max(1, len(item))] for item in inputs], np.float32
        )
        starts = np.cumsum([0, *map(len, split)])[:-1]
        return [row.copy() for row in _unit(np.add.reduceat(weighted, starts))]


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return unit
