"""A one-partition topic that every replica writes to and reads in full. Its order settles their races."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Protocol, TypeVar

from pydantic import ValidationError

from sidecar.events.wire import Published
from sidecar.kafka.cluster import BrokerError, Cluster, describe
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.telemetry.logs import log

PublishedT = TypeVar("PublishedT", bound=Published)

_TICK_SECONDS = 0.25
_CLOSING_SECONDS = 3


class Participant(Protocol):
    """One replica's side of a shared topic. It sets `wake` when it has something to propose."""

    wake: asyncio.Event

    def propose(self, closing: bool) -> Sequence[Outgoing]:
        """What to write now. Each record is written at most once."""

    def write_off(self) -> None:
        """The last proposal may or may not have been written."""

    def read(self, record: Record) -> None: ...

    @property
    def settled(self) -> bool:
        """Whether it has read back all that it proposed."""


def parsed(record: Record, model: type[PublishedT]) -> PublishedT | None:
    """All replicas pass over the same junk. A later format is no junk: to ignore it would split them."""
    try:
        return model.model_validate_json(record.value or b"")
    except ValidationError as error:
        if any(fault["loc"] == ("schema_version",) for fault in error.errors()):
            raise BrokerError(f"{record.topic} was written by a newer sidecar. Upgrade this one.") from None
        log.warning("passed over a record that is not ours", topic=record.topic, offset=record.offset)
        return None


@contextlib.asynccontextmanager
async def taking_part(
    cluster: Cluster, partition: Partition, offset: int, participant: Participant
) -> AsyncIterator[None]:
    """Reads from `offset` and writes until the block ends, and then lets the participant have a last word."""
    closing = asyncio.Event()
    reading = asyncio.create_task(_read(cluster, partition, offset, participant))
    writing = asyncio.create_task(_write(cluster, partition.topic, participant, closing))
    try:
        yield
    finally:
        closing.set()
        participant.wake.set()
        await asyncio.wait([writing], timeout=_CLOSING_SECONDS)
        reading.cancel()
        writing.cancel()
        await asyncio.wait([reading, writing])


async def _read(cluster: Cluster, partition: Partition, offset: int, participant: Participant) -> None:
    while True:
        try:
            async with Reader(cluster, [partition.topic], {partition: offset}) as reader:
                while True:
                    for record in await reader.poll():
                        participant.read(record)
                        offset = record.offset + 1
        except Exception as error:
            log.error("cannot read a shared topic", topic=partition.topic, error=describe(error))
            await asyncio.sleep(2)


async def _write(cluster: Cluster, topic: str, participant: Participant, closing: asyncio.Event) -> None:
    while True:
        participant.wake.clear()
        try:
            if records := participant.propose(closing.is_set()):
                await cluster.publish(*records)
                continue
        except Exception as error:
            participant.write_off()
            log.error("cannot write a shared topic", topic=topic, error=describe(error))
            await asyncio.sleep(1)
        if closing.is_set() and participant.settled:
            return
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_TICK_SECONDS):
                await participant.wake.wait()
