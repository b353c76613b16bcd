"""Word use as vectors, where there is no model. They know nothing of synonyms or meaning."""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from sidecar.drift.detectors import Floats

_DIMENSIONS = 512
_CHARS = 500
# Scripts written without spaces give pairs of characters.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|\w+")


def word_vectors(texts: Sequence[str]) -> Floats:
    """A unit row for each text: its distinct words, hashed, the longer ones weighing more as they are the rarer."""
    words = [set(_WORD.findall(text[:_CHARS].lower())) for text in texts]
    codes = {word: _code(word) for word in set().union(*words)}
    coded = np.array([codes[word] for each in words for word in each], np.int64)
    cells = (
        np.repeat(np.arange(len(texts)) * _DIMENSIONS, [len(each) for each in words]) + coded % _DIMENSIONS
    )
    rows = np.bincount(cells, coded // _DIMENSIONS, len(texts) * _DIMENSIONS).reshape(len(texts), _DIMENSIONS)
    unit: Floats = (rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)).astype(np.float32)
    return unit


def _code(word: str) -> int:
    """Its signed weight and its dimension in one number."""
    data = word.encode(errors="replace")
    hashed = crc32(data)
    return min(len(data), 6) * (1 if hashed >> 31 else -1) * _DIMENSIONS + hashed % _DIMENSIONS
