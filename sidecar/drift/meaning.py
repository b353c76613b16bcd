"""Turns embeddings into signals: how far a text is from those seen at first, and which of their topics it is near."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sidecar.drift.arrays import Array
from sidecar.drift.catalogue import TOPICS
from sidecar.drift.detectors import Floats
from sidecar.events.drift import MAX_DIMENSIONS, Signals
from sidecar.masking import scrub

_MOST_ANCHORS = 256
# Both sides' anchors must fit in one Kafka record.
_MOST_BYTES = 256 * 1024
_NEIGHBOURS = 3
_EMBEDDED_CHARS = 500


def for_embedding(text: str) -> str:
    """The opening shows a text's subject, at a bounded cost. It is masked: embeddings can be partly inverted."""
    masked: str = scrub(text)
    return masked[:_EMBEDDED_CHARS]


def meaning_record(signals: Signals, model: str, vectors: dict[str, Floats]) -> Signals:
    """The record that follows an event's own, with its vectors by side."""
    shared = signals.model_dump(exclude={"values", "labels", "checks"})
    encoded = {side: _encode(vector) for side, vector in vectors.items()}
    return Signals.model_validate({**shared, "kind": "meaning", "basis": model, "vectors": encoded})


def _encode(vector: Floats) -> str:
    """A byte for each dimension. Cosines change by less than 0.005."""
    scaled = np.rint(vector[:MAX_DIMENSIONS] * (127 / (np.abs(vector).max() or 1)))
    return b64encode(scaled.astype(np.int8).tobytes()).decode()


def decode(text: str) -> Array:
    return np.frombuffer(b64decode(text), np.int8)


def anchors_for(reference: int) -> int:
    return min(reference // 4, _MOST_ANCHORS)


@dataclass
class Anchors:
    """The first texts of a stream, one from each conversation."""

    vectors: Array | None = None
    conversations: list[int] = field(default_factory=list)
    offered: int = 0
    topics: list[int] = field(default_factory=list)
    """Each anchor's topic, once they are all there."""

    def place(self, vector: Array, conversation: int | None, wanted: int) -> tuple[float, int] | None:
        """The distance to the nearest anchors, and the topic. None while anchors are being gathered."""
        if self.vectors is not None and self.vectors.shape[1] != len(vector):
            return None
        if not self.topics:
            self._gather(vector, conversation, wanted)
            return None
        exact, lengths, owners = self._prepared
        point = vector.astype(np.float32)
        cosines = exact @ point / (lengths * (np.sqrt(point @ point) or 1))
        if conversation is not None:
            # Else the conversations that gave the anchors would make the reference look closer than it is.
            cosines[owners == conversation] = -1
        nearest = np.sort(cosines)[-_NEIGHBOURS:]
        return max(1 - float(nearest.sum()) / _NEIGHBOURS, 0), self.topics[int(cosines.argmax())]

    @cached_property
    def _prepared(self) -> tuple[Floats, Floats, Array]:
        exact = np.asarray(self.vectors, np.float32)
        return exact, np.maximum(np.linalg.norm(exact, axis=1), 1), np.array(self.conversations)

    def _gather(self, vector: Array, conversation: int | None, wanted: int) -> None:
        self.offered += 1
        scarce = self.offered > 2 * wanted
        if conversation is None or conversation not in self.conversations or scarce:
            self.vectors = vector[None] if self.vectors is None else np.vstack([self.vectors, vector])
            self.conversations.append(-1 if conversation is None else conversation)
        if len(self.conversations) >= min(wanted, _MOST_BYTES // len(vector)):
            exact, lengths, _ = self._prepared
            self.topics = _topics(exact / lengths[:, None])


def _topics(vectors: Floats) -> list[int]:
    """Splits by the side of each leading principal axis that a vector is on. It needs no seed, unlike k-means."""
    scores = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][
        :, : TOPICS.bit_length() - 1
    ]
    scores *= np.where(scores[0] < 0, -1, 1)
    return [int(topic) for topic in (scores > 0) @ (1 << np.arange(scores.shape[1]))]
