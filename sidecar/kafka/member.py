"""One spell in a consumer group: polling, admitting records, and handing partitions over."""

import asyncio
import contextlib
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import (
    CommitFailedError,
    IllegalStateError,
    KafkaError,
    NoOffsetForPartitionError,
    OffsetOutOfRangeError,
)

from sidecar.kafka import topics
from sidecar.kafka.capacity import Capacity
from sidecar.kafka.cluster import describe
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition
from sidecar.kafka.deferred import Recovery
from sidecar.kafka.internals import KafkaConsumer
from sidecar.kafka.records import Partition, Record, size_of
from sidecar.kafka.recovery import recover
from sidecar.kafka.removals import Backlog
from sidecar.kafka.single import SingleMemberAssignor
from sidecar.kafka.window import Commit
from sidecar.kafka.writer import for_client
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.kafka.consumer import Consumer

_SLICE = 256
_TURN_SECONDS = 0.02
_COMMIT_SECONDS = 5
_WATCH_SECONDS = 1
_STALLED_WRITE_SECONDS = 15
_NO_PARTITION = TopicPartition("", 0)


class Member(ConsumerRebalanceListener):  # type: ignore[misc]
    """Joins the group, feeds records to the worker while the window has room, and hands partitions over.

    It ends at the first error, so nothing is ever half recovered. The `Consumer` then makes another.
    """

    def __init__(self, consumer: "Consumer", stopping: asyncio.Event) -> None:
        self.group, self.worker = consumer.group, consumer.worker
        self.deferred_topic = consumer.cluster.name(topics.DEFERRED)
        self.joined = False
        self.turned = self._swept = time.monotonic()
        self.capacity = Capacity(consumer.cluster.settings)
        self._consumer, self._stopping = consumer, stopping
        self._settings = settings = consumer.cluster.settings
        self._commit_groups: list[CommitGroup] = []
        self._reading: dict[Partition, CommitGroup] = {}
        self._unhandled: dict[Partition, int] = {}
        """The first offset that is taken from the client, and not yet given to the worker."""
        self._topic_ids: dict[str, str] = {}
        self._past_ids: set[str] = set()
        self._new_ids = False
        self._opening: asyncio.Task[None] | None = None
        self._handing_over = asyncio.Lock()
        self._room = asyncio.Event()
        self._failed: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()
        self._client = KafkaConsumer(
            settings.largest_record,
            settings.max_in_flight_bytes,
            **consumer.cluster.arguments,
            group_id=self.group,
            # The client would move past removed records in silence.
            auto_offset_reset="none",
            partition_assignment_strategy=[
                SingleMemberAssignor if consumer.mode == "single" else RoundRobinPartitionAssignor
            ],
            metadata_max_age_ms=15_000,
            session_timeout_ms=int(settings.session_seconds * 1000),
            heartbeat_interval_ms=int(min(settings.session_seconds / 4, 1) * 1000),
            max_poll_interval_ms=int(settings.max_poll_seconds * 1000),
            rebalance_timeout_ms=int((settings.drain_seconds + 2 * _COMMIT_SECONDS) * 1000),
            request_timeout_ms=int((settings.drain_seconds + 4 * _COMMIT_SECONDS) * 1000),
        )

    async def run(self) -> None:
        polling, stopping = asyncio.create_task(self._poll()), asyncio.create_task(self._stopping.wait())
        watching = asyncio.create_task(self._watch_topics())
        try:
            ends: list[asyncio.Future[Any]] = [polling, watching, stopping, self._failed]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            for task in (polling, watching):
                if task.done():
                    task.result()
            if self._failed.done():
                raise self._failed.result()
            await self._hand_over(drain=True)
        finally:
            for each in (polling, watching, stopping):
                each.cancel()
            self.fail(RuntimeError("closed"))
            await self._hand_over(drain=False)
            await self._client.close()

    async def _poll(self) -> None:
        client = self._client
        client.subscribe(self._consumer.topics, listener=self)
        await client.start()
        while True:
            self.turned = time.monotonic()
            if self._new_ids:
                self._follow_new_topics()
            room, size = self.capacity.room, self.capacity.spare_bytes
            if room and not self._handing_over.locked():
                batches = await self._take(min(room, _SLICE), size)
                self.turned, reading = time.monotonic(), self._reading
                self._unhandled = {
                    partition: taken[0].offset for partition, taken in batches.items() if taken
                }
                for partition, records in batches.items():
                    if partition in reading and reading is self._reading:
                        await self._admit(reading[partition], partition, records)
                    self._unhandled.pop(partition, None)
                if not batches or self.turned > self._swept + 0.5:
                    self._pass_over_markers(reading)
                await asyncio.sleep(0)
                continue
            for commit_group in self._commit_groups:
                commit_group.hurry()
            self._room.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._room.wait(), 0.2)
            # This counts as polling, so the group keeps us. Unlike a pause, it keeps what is already fetched.
            await client.take(_NO_PARTITION, seconds=0, most=1)

    async def _take(self, most: int, size: int) -> dict[Partition, list[Record]]:
        try:
            return await self._client.take(seconds=0.5, most=most, size=size)
        except NoOffsetForPartitionError:
            pass  # `_open` is about to give it one.
        except OffsetOutOfRangeError as error:
            for partition, offset in error.args[0].items():
                await self._find_place(partition, offset)
        return {}

    async def _find_place(self, partition: Partition, offset: int) -> None:
        """The partition no longer has `offset`. Reading goes on from the first record that it does have."""
        await self._learn_topic_ids()
        first = (await self._client.beginning_offsets([partition]))[partition]
        self._follow_new_topics()
        commit_group, progress = self._reading.get(partition), self._client.progress(partition)
        if not (commit_group and progress and progress[0] == offset):
            return
        window = commit_group.windows[partition]
        if offset > first:
            self._consumer.removals.report(partition, "truncated", None)
            commit_group.start_again(partition, window.topic_id)
        elif count := window.unfinished_before(first):
            self._consumer.removals.report(partition, "retention", count)
        self._client.seek(partition, first)

    async def _watch_topics(self) -> None:
        """A topic that is made anew may grow past our position unseen, and a fetch names it only by name."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if self.joined:
                backlogs = self._backlogs()
                with contextlib.suppress(KafkaError):
                    ids = await self._learn_topic_ids()
                    self._consumer.removals.note(
                        {each: left for each, left in backlogs.items() if left.topic_id == ids.get(each[0])}
                    )

    async def _learn_topic_ids(self) -> dict[str, str]:
        ids = await self._client.topic_ids(self._consumer.topics)
        for topic, topic_id in ids.items():
            # A broker that lags behind the others still gives the old one.
            if topic_id not in self._past_ids:
                self._past_ids.add(topic_id)
                self._topic_ids[topic], self._new_ids = topic_id, True
        return ids

    def _follow_new_topics(self) -> None:
        self._new_ids = self._opening is not None and not self._opening.done()
        for partition, commit_group in self._reading.items():
            known, now = commit_group.windows[partition].topic_id, self._topic_ids.get(partition[0], "")
            if known != now and self._consumer.removals.check(partition, known, now, handed_over=False):
                commit_group.start_again(partition, now)
                self._client.seek(partition, 0)

    async def _admit(self, commit_group: CommitGroup, partition: Partition, records: list[Record]) -> None:
        window, handle = commit_group.windows[partition], self.worker.handle
        for record in records:
            if time.monotonic() > self.turned + _TURN_SECONDS:
                # Costly records must not keep heartbeats, acknowledgements and probes waiting.
                self._unhandled[partition] = record.offset
                await asyncio.sleep(0)
                self.turned = time.monotonic()
                if self._reading.get(partition) is not commit_group:
                    return
            if not window.admit(record.offset):
                continue
            in_flight = InFlight(commit_group, partition, record.offset, size_of(record), record.timestamp)
            try:
                handle(record, in_flight)
            except PausePartition:
                window.put_back(record.offset)
                self._client.pause(partition)
                self._client.seek(partition, record.offset)
                return
            self.capacity.take(in_flight.size)
            in_flight.release()

    def _pass_over_markers(self, reading: dict[Partition, CommitGroup]) -> None:
        """Else the committed lag of a transactional topic never reaches 0, and an autoscaler never rests."""
        self._swept = self.turned
        for partition, commit_group in reading.items() if reading is self._reading else ():
            if progress := self._client.progress(partition):
                commit_group.windows[partition].pass_over(progress[0])

    def on_partitions_assigned(self, assigned: set[Any]) -> None:
        # No heartbeat goes out while this runs, so fencing and restoring get a task of their own.
        self._client.hold(assigned)
        self.joined, self.turned = True, time.monotonic()
        total = sum(len(self._client.partitions_for_topic(topic) or ()) for topic in self._consumer.topics)
        self._consumer.share = len(assigned) / max(total, 1)
        if not self._stopping.is_set() and not self._failed.done():
            self._opening = asyncio.create_task(self._open(sorted(assigned)))

    async def on_partitions_revoked(self, revoked: set[Any]) -> None:
        self.joined = False
        await self._hand_over(drain=True)

    async def _open(self, assigned: list[Partition]) -> None:
        consumer = self._consumer
        groups = [[partition] for partition in assigned] if consumer.mode == "per_partition" else [assigned]
        try:
            for partitions in groups if assigned else []:
                name = "{}.{}.{}".format(self.group, *partitions[0])
                fence = {"at_least_once": None, "single": self.group, "per_partition": name}[consumer.mode]
                self._commit_groups.append(
                    CommitGroup(self, consumer.cluster.writer(fence), fence is not None, consumer.interval)
                )
            if self.worker.publishes:
                await asyncio.gather(*(commit_group.writer.start() for commit_group in self._commit_groups))
            places = await self._places(assigned) if assigned else {}
            for commit_group, partitions in zip(self._commit_groups, groups, strict=False):
                for partition in partitions:
                    commit_group.add(partition, *places[partition])
                await self.worker.open(commit_group)
                commit_group.start()
                self._reading.update(dict.fromkeys(partitions, commit_group))
                self.resume(partitions)
            log.info("partitions assigned", role=consumer.role, partitions=[f"{t}/{p}" for t, p in assigned])
        except Exception as error:
            self.fail(error)

    async def _places(
        self, assigned: list[Partition]
    ) -> dict[Partition, tuple[Commit | None, str, Recovery | None]]:
        """Moves to where each partition is read from, and gives its commit, its topic's id and what is deferred."""
        removals, places = self._consumer.removals, {}
        stored = self._consumer.first_commits | await self._client.commits(assigned)
        await self._learn_topic_ids()
        removals.assigned(assigned)
        for partition in assigned:
            commit = stored.get(partition)
            known = commit.topic_id if commit else ""
            topic_id = self._topic_ids.get(partition[0], known)
            stale = removals.check(partition, known, topic_id, handed_over=True)
            places[partition] = None if stale else commit, topic_id
        commits = {partition: commit for partition, (commit, _) in places.items() if commit}
        recovered = await recover(self._consumer.cluster, self.group, commits)
        offsets = {
            partition: commit.fields["next"] if partition in recovered else commit.offset
            for partition, commit in commits.items()
        }
        if unread := [partition for partition in assigned if partition not in offsets]:
            offsets |= await self._client.beginning_offsets(unread)
        for partition, offset in offsets.items():
            self._client.seek(partition, offset)
        return {partition: (*place, recovered.get(partition)) for partition, place in places.items()}

    async def _hand_over(self, drain: bool) -> None:
        async with self._handing_over:
            if self._opening:
                self._opening.cancel()
                await asyncio.wait([self._opening])
            started, self._reading = set(self._reading.values()), {}
            try:
                if drain and not self._failed.done():
                    seconds = self._settings.drain_seconds
                    async with asyncio.timeout(seconds + _COMMIT_SECONDS):
                        await asyncio.gather(*(commit_group.drain(seconds) for commit_group in started))
            except Exception as error:
                log.warning(
                    "unfinished work goes to the next owner", role=self._consumer.role, error=describe(error)
                )
            for commit_group in self._commit_groups:
                await commit_group.abandon()
                self.worker.close(commit_group)
            await asyncio.gather(*(commit_group.writer.stop() for commit_group in self._commit_groups))
            self._commit_groups, self._opening = [], None
            self.capacity.clear()

    async def commit(self, offsets: dict[Partition, Commit]) -> bool:
        try:
            await self._client.commit(for_client(offsets))
        except (CommitFailedError, IllegalStateError):
            # The group has moved on, and is about to take the partitions away.
            return False
        return True

    def freed(self, records: int, size: int) -> None:
        self.capacity.free(records, size)
        if records > 0:
            self._room.set()

    def resume(self, partitions: Iterable[Partition]) -> None:
        self._client.resume(*(partition for partition in partitions if partition in self._reading))

    def fail(self, error: BaseException) -> None:
        if not self._failed.done():
            self._failed.set_result(error)

    def problem(self) -> str | None:
        if not self.joined:
            return "joining its consumer group"
        if not self._client.has_coordinator:
            return "cannot reach the broker"
        if self._opening and not self._opening.done():
            return "restoring its state"
        late = time.monotonic() - _STALLED_WRITE_SECONDS
        if any(
            commit_group.sending_since and commit_group.sending_since < late
            for commit_group in self._commit_groups
        ):
            return "the broker does not acknowledge writes"
        return None

    def lag(self) -> dict[Partition, int]:
        return {partition: left.unread + left.in_flight for partition, left in self._backlogs().items()}

    def _backlogs(self) -> dict[Partition, Backlog]:
        backlogs = {}
        for partition, commit_group in self._reading.items():
            position, end = self._client.progress(partition) or (0, None)
            if end is not None:
                window, position = commit_group.windows[partition], self._unhandled.get(partition, position)
                backlogs[partition] = Backlog(window.topic_id, max(end - position, 0), len(window))
        return backlogs
