"""Stands in for the Kafka client and the writer, so that a test decides the order in which things happen."""

import asyncio
import contextlib
from types import SimpleNamespace

from aiokafka import TopicPartition
from aiokafka.errors import CommitFailedError, OffsetOutOfRangeError

from sidecar.kafka.commit_group import Worker
from sidecar.kafka.records import Outgoing, size_of
from sidecar.kafka.window import Commit

PARTITION = TopicPartition("in", 0)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.001)


class Holding(Worker):
    """Publishes each record's value, and holds the record until the test releases it."""

    def __init__(self):
        self.held, self.seen, self.state, self.closed = {}, [], [], 0

    def handle(self, record, in_flight):
        self.seen.append(record.value)
        in_flight.publish(Outgoing("out", None, record.value))
        in_flight.hold()
        self.held[record.value] = in_flight

    def release(self, *values):
        for value in values or list(self.held):
            self.held.pop(value).release()

    def checkpoint(self, commit_group):
        state, self.state = self.state, []
        return state

    def close(self, commit_group):
        self.closed += 1


class OnePartition:
    """A broker with one partition and one member. It is that member's client, and its writer too."""

    has_coordinator = True

    def __init__(self):
        self.log, self.first, self.topic_id = [], 0, "cluster/one"
        self.stored, self.published, self.transactions = None, [], []
        self.acknowledging, self.refuses_commits, self.error = asyncio.Event(), False, None
        self.acknowledging.set()
        self.sends = self.polls = self.refused = self.position = 0
        self.paused = False

    async def start(self):
        if listener := self.__dict__.pop("_joining", None):
            listener.on_partitions_assigned({PARTITION})

    async def stop(self):
        pass

    close = stop

    async def send(self, records):
        self.sends += bool(records)
        await self.acknowledging.wait()
        if self.error and records:
            raise self.error
        self.published += [record.value for record in records]

    @contextlib.asynccontextmanager
    async def transaction(self, group, offsets):
        before = len(self.published)
        yield
        self.stored = offsets.get(PARTITION, self.stored)
        self.transactions.append((self.published[before:], self.stored.offset))

    def subscribe(self, topics, listener):
        self._joining = listener

    def partitions_for_topic(self, topic):
        return {0}

    def pause(self, *partitions):
        self.paused = True

    def hold(self, partitions):
        self.paused, self.position = True, 0

    def resume(self, *partitions):
        self.paused = self.paused and not partitions

    def seek(self, partition, offset):
        self.position = offset

    def progress(self, partition):
        return self.position, len(self.log)

    async def commits(self, partitions):
        return {PARTITION: self.stored} if self.stored else {}

    async def commit(self, offsets):
        if self.refuses_commits:
            self.refused += 1
            raise CommitFailedError
        self.stored = Commit(*offsets[PARTITION][:2])

    async def topic_ids(self, names):
        return {PARTITION.topic: self.topic_id}

    async def beginning_offsets(self, partitions):
        return {PARTITION: self.first}

    async def take(self, *partitions, seconds, most, size=0):
        await asyncio.sleep(0.001)
        self.polls += 1
        if partitions or self.paused:
            return {}
        if not self.first <= self.position <= len(self.log):
            raise OffsetOutOfRangeError({PARTITION: self.position})
        records = []
        while self.position < len(self.log) and len(records) < most and size > 0:
            # None stands for a transaction marker.
            if (value := self.log[self.position]) is not None:
                records.append(
                    SimpleNamespace(offset=self.position, timestamp=0, key=None, value=value, headers=())
                )
                size -= size_of(records[-1])
            self.position += 1
        return {PARTITION: records} if records else {}
