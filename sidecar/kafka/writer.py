"""The one way that anything is published."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any

from aiokafka import TopicPartition
from aiokafka.errors import MessageSizeTooLargeError

from sidecar.kafka.internals import KafkaProducer
from sidecar.kafka.records import Outgoing, Partition, partition_of
from sidecar.kafka.settings import KafkaSettings
from sidecar.kafka.window import Commit

DEFAULT_LIMIT = 1_000_000
_BATCH_BYTES = 512 * 1024
_RECORD_OVERHEAD = 32
_TRANSACTION_SECONDS = 20


class Writer:
    """An idempotent producer, handed whole batches: sending record by record costs five times the CPU."""

    def __init__(
        self,
        settings: KafkaSettings,
        arguments: Mapping[str, Any],
        limits: dict[str, int],
        transactional_id: str | None = None,
    ) -> None:
        self._limits = limits
        self._producer = KafkaProducer(
            **arguments,
            enable_idempotence=True,
            transactional_id=transactional_id,
            transaction_timeout_ms=_TRANSACTION_SECONDS * 1000,
            compression_type=None if settings.compression == "none" else settings.compression,
            max_batch_size=2 * _BATCH_BYTES,
            metadata_max_age_ms=30_000,
            retry_backoff_ms=20 if transactional_id else 100,
        )

    async def start(self) -> None:
        """With a transactional id, this fences its earlier holder and settles what that left open."""
        await self._producer.start()

    async def stop(self) -> None:
        """Waits only briefly: what is unacknowledged by now is not committed, and will be done again."""
        await self._producer.close()

    async def partitions(self, topic: str) -> int:
        """How many `send` spreads the topic's keys over."""
        return len(await self._producer.partitions_for(topic))

    async def send(self, records: Iterable[Outgoing]) -> None:
        """Returns once every in-sync replica has them all. Keeps their order within a partition."""
        counts: dict[str, int] = {}
        queues: defaultdict[tuple[str, int], list[Outgoing]] = defaultdict(list)
        for record in records:
            topic, key, _, _, partition = record
            if partition is None:
                if topic not in counts:
                    counts[topic] = await self.partitions(topic)
                partition = partition_of(key, counts[topic])
            queues[topic, partition].append(record)
        # One time for them all, or a reader that goes by time would take them partition by partition.
        now = int(time.time() * 1000)
        sends = [self._send_in_order(*place, queue, now) for place, queue in queues.items()]
        if len(sends) == 1:
            return await sends[0]
        for result in await asyncio.gather(*sends, return_exceptions=True):
            if result is not None:
                raise result
        return None

    @contextlib.asynccontextmanager
    async def transaction(self, group: str, offsets: Mapping[Partition, Commit]) -> AsyncIterator[None]:
        """What is sent inside commits together with `offsets`. After an error, start a new writer."""
        await self._producer.begin_transaction()
        yield
        if offsets:
            await self._producer.send_offsets_to_transaction(for_client(offsets), group)
        await self._producer.commit_transaction()

    async def _send_in_order(self, topic: str, partition: int, queue: list[Outgoing], now: int) -> None:
        limit = self._limits.get(topic, DEFAULT_LIMIT)
        room = min(limit, _BATCH_BYTES)
        batch, used = self._producer.create_batch(), 0
        try:
            for record in queue:
                size = record.size() + _RECORD_OVERHEAD
                if used and used + size > room:
                    await (await self._producer.send_batch(batch, topic, partition=partition))
                    batch, used = self._producer.create_batch(), 0
                _, key, value, headers, _ = record
                batch.append(timestamp=now, key=key, value=value, headers=list(headers))
                used += size
            await (await self._producer.send_batch(batch, topic, partition=partition))
        except MessageSizeTooLargeError:
            # The topic's limit is lower than we could find out. The next attempt makes smaller records.
            self._limits[topic] = min(limit, used) // 2
            raise


def for_client(offsets: Mapping[Partition, Commit]) -> dict[Any, tuple[int, str]]:
    return {
        TopicPartition(*partition): (commit.offset, commit.metadata) for partition, commit in offsets.items()
    }
