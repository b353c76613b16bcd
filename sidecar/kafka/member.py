"""One spell in a consumer group: polling, admitting records, and handing partitions over."""

import asyncio
import contextlib
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import CommitFailedError, IllegalStateError

from sidecar.kafka.cluster import check_fetcher, close_client, describe
from sidecar.kafka.commit_group import CommitGroup, InFlight, PausePartition
from sidecar.kafka.records import Partition, Record
from sidecar.kafka.single import SingleMemberAssignor
from sidecar.kafka.window import Commit
from sidecar.kafka.writer import for_client
from sidecar.telemetry.logs import log

if TYPE_CHECKING:
    from sidecar.kafka.consumer import Consumer

_SLICE = 256
_TURN_SECONDS = 0.02
_COMMIT_SECONDS = 5
_STALLED_WRITE_SECONDS = 15
_NO_PARTITION = TopicPartition("", 0)


class Member(ConsumerRebalanceListener):  # type: ignore[misc]
    """It ends at the first error, so nothing is ever half recovered."""

    def __init__(self, consumer: "Consumer", stopping: asyncio.Event) -> None:
        self.group, self.worker = consumer.group, consumer.worker
        self.joined = False
        self.turned = self._swept = time.monotonic()
        self.records = self._bytes = 0
        self._consumer, self._stopping = consumer, stopping
        self._settings = settings = consumer.cluster.settings
        self._commit_groups: list[CommitGroup] = []
        self._reading: dict[Partition, CommitGroup] = {}
        self._opening: asyncio.Task[None] | None = None
        self._handing_over = asyncio.Lock()
        self._room = asyncio.Event()
        self._failed: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()
        self._client = AIOKafkaConsumer(
            **consumer.cluster.arguments,
            group_id=self.group,
            enable_auto_commit=False,
            auto_offset_reset=settings.start if consumer.role == "verify" else "earliest",
            isolation_level="read_committed",
            partition_assignment_strategy=[
                SingleMemberAssignor if consumer.mode == "single" else RoundRobinPartitionAssignor
            ],
            fetch_max_bytes=8 * 2**20,
            metadata_max_age_ms=15_000,
            session_timeout_ms=int(settings.session_seconds * 1000),
            heartbeat_interval_ms=int(min(settings.session_seconds / 4, 1) * 1000),
            max_poll_interval_ms=int(settings.max_poll_seconds * 1000),
            rebalance_timeout_ms=int((settings.drain_seconds + 2 * _COMMIT_SECONDS) * 1000),
            request_timeout_ms=int((settings.drain_seconds + 4 * _COMMIT_SECONDS) * 1000),
        )

    async def run(self) -> None:
        polling, stopping = asyncio.create_task(self._poll()), asyncio.create_task(self._stopping.wait())
        try:
            ends: list[asyncio.Future[Any]] = [polling, stopping, self._failed]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if polling.done():
                polling.result()
            if self._failed.done():
                raise self._failed.result()
            await self._hand_over(drain=True)
        finally:
            polling.cancel()
            stopping.cancel()
            self.fail(RuntimeError("closed"))
            await self._hand_over(drain=False)
            await close_client(self._client)

    async def _poll(self) -> None:
        client, settings = self._client, self._settings
        client.subscribe(self._consumer.topics, listener=self)
        await client.start()
        while True:
            self.turned = time.monotonic()
            check_fetcher(client)
            room = settings.max_in_flight - self.records
            if room > 0 and self._bytes < settings.max_in_flight_bytes and not self._handing_over.locked():
                batches = await client.getmany(timeout_ms=500, max_records=min(room, _SLICE))
                self.turned, reading = time.monotonic(), self._reading
                for partition, records in batches.items():
                    if partition in reading and reading is self._reading:
                        await self._admit(reading[partition], partition, records)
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
            await client.getmany(_NO_PARTITION)

    async def _admit(self, commit_group: CommitGroup, partition: Partition, records: list[Record]) -> None:
        window, handle = commit_group.windows[partition], self.worker.handle
        for record in records:
            if time.monotonic() > self.turned + _TURN_SECONDS:
                # Costly records must not keep heartbeats, acknowledgements and probes waiting.
                await asyncio.sleep(0)
                self.turned = time.monotonic()
                if self._reading.get(partition) is not commit_group:
                    return
            if not window.admit(record.offset):
                continue
            in_flight = InFlight(commit_group, partition, record.offset, len(record.value or b""))
            try:
                handle(record, in_flight)
            except PausePartition:
                window.put_back(record.offset)
                self._client.pause(partition)
                self._client.seek(partition, record.offset)
                return
            self.records += 1
            self._bytes += in_flight.size
            in_flight.release()

    def _pass_over_markers(self, reading: dict[Partition, CommitGroup]) -> None:
        """Else the committed lag of a transactional topic never reaches 0, and an autoscaler never rests."""
        self._swept = self.turned
        for partition, commit_group in reading.items() if reading is self._reading else ():
            state = self._state(partition)
            if state and state.has_valid_position:
                commit_group.windows[partition].pass_over(state.position)

    def on_partitions_assigned(self, assigned: set[Any]) -> None:
        # No heartbeat goes out while this runs, so fencing and restoring get a task of their own.
        self._client.pause(*assigned)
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
            await asyncio.gather(*(commit_group.writer.start() for commit_group in self._commit_groups))
            # The client's public `committed` leaves out the metadata.
            stored = await self._client._coordinator.fetch_committed_offsets(assigned)
            for commit_group, partitions in zip(self._commit_groups, groups, strict=False):
                for partition in partitions:
                    committed = Commit(*stored[partition]) if partition in stored else None
                    commit_group.add(partition, committed)
                    if committed:
                        self._client.seek(partition, committed.offset)
                await self.worker.open(commit_group)
                commit_group.start()
                self._reading.update(dict.fromkeys(partitions, commit_group))
                self.resume(partitions)
            log.info("partitions assigned", role=consumer.role, partitions=[f"{t}/{p}" for t, p in assigned])
        except Exception as error:
            self.fail(error)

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
            self.records = self._bytes = 0

    async def commit(self, offsets: dict[Partition, Commit]) -> bool:
        try:
            await self._client.commit(for_client(offsets))
        except (CommitFailedError, IllegalStateError):
            # The group has moved on, and is about to take the partitions away.
            return False
        return True

    def freed(self, records: int, size: int) -> None:
        self.records -= records
        self._bytes -= size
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
        if self._client._coordinator.coordinator_id is None:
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
        lag = {}
        for partition, commit_group in self._reading.items():
            state = self._state(partition)
            if state and state.has_valid_position and state.highwater is not None:
                lag[partition] = max(state.highwater - state.position, 0) + len(
                    commit_group.windows[partition]
                )
        return lag

    def _state(self, partition: Partition) -> Any:
        """The client's public `position` would wait for the broker."""
        assignment = self._client._subscription.subscription.assignment
        return assignment and assignment.state_value(partition)
