"""Whether Kafka answers this console. A reader that hears nothing cannot tell a quiet topic from a lost broker."""

import asyncio
import time

from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader

_ASK_SECONDS = 2
_SILENT_SECONDS = 8


class BrokerWatch:
    """Keeps asking for the end of the review state, and knows when the last answer came."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._answered = time.time()

    @property
    def away_since(self) -> float | None:
        return self._answered if time.time() - self._answered > _SILENT_SECONDS else None

    async def follow(self) -> None:
        """Runs until cancelled, or until a question fails."""
        async with Reader(self._cluster, [self._cluster.name(topics.REVIEW_STATE)], "latest") as reader:
            while True:
                await reader.offsets("latest")
                self._answered = time.time()
                await asyncio.sleep(_ASK_SECONDS)
