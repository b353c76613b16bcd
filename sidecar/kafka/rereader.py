"""Reads single records again, for many tasks at once."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Sequence

from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition, Record

_WAIT_MS = 20
_IDLE_SECONDS = 30

_Wanted = defaultdict[int, list[asyncio.Future[Record | None]]]


class Rereader:
    """What is asked for during one read is sorted for the next, so that neighbours share a fetch."""

    def __init__(self, cluster: Cluster, topics: Sequence[str]) -> None:
        self._cluster, self._topics = cluster, topics
        self._wanted: dict[Partition, _Wanted] = {}
        self._asked = asyncio.Event()
        self._serving: asyncio.Task[None] | None = None

    async def read(self, partition: Partition, offset: int) -> Record | None:
        """None if Kafka has removed it. Raises `BrokerError`."""
        found: asyncio.Future[Record | None] = asyncio.get_running_loop().create_future()
        self._wanted.setdefault(partition, defaultdict(list))[offset].append(found)
        self._asked.set()
        while not found.done():
            if self._serving is None or self._serving.done():
                self._serving = asyncio.create_task(self._serve())
            ends: list[asyncio.Future[object]] = [found, serving := self._serving]  # type: ignore[list-item]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if not found.done():
                serving.result()
        return found.result()

    def close(self) -> None:
        """For when nobody waits any more. It can be used again."""
        if self._serving:
            self._serving.cancel()
        self._serving, self._wanted = None, {}

    async def _serve(self) -> None:
        """Ends when idle, and when asked for a partition that is newer than its reader."""
        async with Reader(self._cluster, self._topics, "latest", _WAIT_MS) as reader:
            while self._wanted:
                self._asked.clear()
                for partition in list(self._wanted):
                    if partition not in reader.partitions:
                        await asyncio.sleep(0.2)
                        return
                    wanted = self._wanted.pop(partition)
                    records = await reader.these(partition, wanted.keys())
                    for offset, futures in wanted.items():
                        for future in futures:
                            future.set_result(records.get(offset))
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._asked.wait(), _IDLE_SECONDS)
