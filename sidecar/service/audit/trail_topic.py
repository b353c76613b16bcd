"""Reads the audit trail from Kafka, where each record holds one signed batch of lines."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from sidecar.audit.hash_chain import AuditError, Head, head_of
from sidecar.audit.keys import Keys
from sidecar.audit.lines import Line, parse
from sidecar.event_loop import TimeSlice
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import SEEKING_MS, Reader
from sidecar.kafka.records import Partition, Record
from sidecar.telemetry.logs import log

_MOST_FOREIGN = 1000
_NEAR_ENOUGH = 8


class TrailTopic:
    """Finds the trail's signed end, and reads its batches from any record on."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.name = cluster.name(topics.AUDIT)
        self._partition = Partition(self.name, 0)

    async def exists(self) -> bool:
        async with self._cluster.admin() as admin:
            return self.name in await admin.list_topics()

    async def head(self, keys: Keys) -> Head | None:
        """Passes over what others have put on the topic: that must show in a check, but not stop the trail."""
        refusals: list[AuditError] = []
        async with aclosing(self.endings()) as stretches:
            async for endings in stretches:
                # By number, in case an old batch has been put at the end again.
                for line in sorted(endings, key=lambda line: -line.seq if line else 0):
                    try:
                        head = head_of(line, keys)
                    except AuditError as refusal:
                        # A newer key that we lack has taken over, and going on under ours would fork the trail.
                        if line and line.checkpoint and keys.find(line.checkpoint.key) and line.is_signed():
                            raise (refusals or [refusal])[0] from None
                        refusals.append(refusal)
                    else:
                        if refusals or line is not endings[-1]:
                            log.error("the audit topic holds records that are not ours", topic=self.name)
                        return head
                if len(refusals) > _MOST_FOREIGN:
                    break
        if refusals:
            raise refusals[0]
        return None

    async def endings(self) -> AsyncGenerator[list[Line | None], None]:
        """The last line of each batch, a stretch of the topic at a time, going back from its end."""
        earliest, end = await self._bounds()
        step = _NEAR_ENOUGH
        while end > earliest:
            start = max(earliest, end - step)
            yield [
                parse((record.value or b"").rpartition(b"\n")[2])
                async for record in self._records(start, end)
            ]
            end, step = start, min(step * 4, 2048)

    async def batches(self, first: int = 1) -> AsyncIterator[bytes]:
        """From record `first` or shortly before it, which is found by bisection."""
        start, end = await self._bounds()
        high = end
        while first > 1 and high - start > _NEAR_ENOUGH:
            middle = (start + high) // 2
            seq = await self._first_seq(middle, high)
            start, high = (middle, high) if seq and seq <= first else (start, middle)
        time_slice = TimeSlice()
        async for record in self._records(start, end):
            yield record.value or b""
            await time_slice.give_way()

    async def since(self, first: int) -> AsyncIterator[Line]:
        async for batch in self.batches(first):
            for text in batch.split(b"\n"):
                if (line := parse(text)) and line.seq >= first:
                    yield line

    async def _first_seq(self, start: int, end: int) -> int | None:
        async with aclosing(self._records(start, end)) as records:
            async for record in records:
                if line := parse((record.value or b"").partition(b"\n")[0]):
                    return line.seq
        return None

    async def _bounds(self) -> tuple[int, int]:
        async with Reader(self._cluster, [self.name], "latest", SEEKING_MS) as reader:
            earliest, latest = await reader.offsets("earliest"), await reader.offsets("latest")
        return earliest[self._partition], latest[self._partition]

    async def _records(self, start: int, end: int) -> AsyncGenerator[Record, None]:
        async with Reader(self._cluster, [self.name], {self._partition: start}, SEEKING_MS) as reader:
            async for records in reader.until({self._partition: end}):
                for record in records:
                    yield record
