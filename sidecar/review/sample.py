"""Draws verdicts at random for review. Labels from escalations alone say nothing about what passed."""

import math
from hashlib import blake2b

from sidecar.review.settings import DAY, SampleSettings

_MEMORY_SECONDS = 3600


class Sampler:
    """A daily number becomes a probability by way of the last hour's rate of verdicts."""

    def __init__(self, settings: SampleSettings | None) -> None:
        self._settings = settings
        self._last: float | None = None
        self._verdicts = 0.0
        # Starting with a second on the clock keeps the first rate finite.
        self._seconds = 1.0

    def draw(self, verdict_id: str, now: float, share: float = 1.0) -> float | None:
        """The chance that the verdict had, if it is drawn. `share` is this replica's part of the traffic."""
        if self._settings is None:
            return None
        per_day = self._settings.per_day
        probability = min(1.0, per_day * share / DAY / self._rate(now)) if per_day else self._settings.share
        digest = blake2b(verdict_id.encode(), digest_size=6, person=b"review sample").digest()
        return probability if int.from_bytes(digest) / 2**48 < (probability or 0) else None

    def _rate(self, now: float) -> float:
        elapsed = 0.0 if self._last is None else max(0.0, now - self._last)
        self._last = now
        kept = math.exp(-elapsed / _MEMORY_SECONDS)
        self._verdicts = self._verdicts * kept + 1
        self._seconds = self._seconds * kept + elapsed
        return self._verdicts / self._seconds
