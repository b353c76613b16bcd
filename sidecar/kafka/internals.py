"""Every use of aiokafka's internals. Read this file against its source before allowing a newer version.

The rest of the sidecar uses these subclasses and aiokafka's documented interface. Nothing here changes
aiokafka itself, so an application's own clients behave as they would without us.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from types import FunctionType
from typing import Any, Literal, NamedTuple

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, conn, errors
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.client import AIOKafkaClient
from aiokafka.conn import collect_hosts as collect_hosts
from aiokafka.consumer.fetcher import READ_UNCOMMITTED, Fetcher, FetchResult, PartitionRecords
from aiokafka.coordinator.protocol import ConsumerProtocolMemberAssignment as MemberAssignment
from aiokafka.coordinator.protocol import ConsumerProtocolMemberMetadata as MemberMetadata
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.commit import OffsetFetchRequest
from aiokafka.protocol.coordination import FindCoordinatorRequest
from aiokafka.protocol.group import HeartbeatRequest
from aiokafka.protocol.metadata import MetadataRequest
from aiokafka.protocol.transaction import EndTxnRequest
from aiokafka.protocol.types import Boolean, CompactArray, CompactString, Int16, Int32, Schema, TaggedFields
from aiokafka.record.default_records import DefaultRecordBatch, _DefaultRecordBatchPy, _DefaultRecordPy
from aiokafka.record.memory_records import MemoryRecords

from sidecar.kafka import batches
from sidecar.kafka.records import Headers, Partition, Record, TooLarge, size_of
from sidecar.kafka.window import Commit

__all__ = ["MemberAssignment", "MemberMetadata"]

_FETCH_BYTES = 8 * 2**20
_BROKER_SECONDS = 5
_OFFSETS_MS = 30_000
_COORDINATOR_TRIES, _COORDINATOR_PAUSE = 120, 0.25
_NO_COORDINATOR_YET = (
    errors.CoordinatorNotAvailableError,
    errors.CoordinatorLoadInProgressError,
    errors.NotCoordinatorError,
)


def _using(function: Any, **ours: Any) -> Any:
    """A copy of one of aiokafka's functions that finds `ours` under those names: it has no other way to be told."""
    assert ours.keys() <= set(function.__code__.co_names), f"{function.__qualname__} has changed"
    made = FunctionType(function.__code__, function.__globals__ | ours, None, function.__defaults__)
    made.__kwdefaults__ = function.__kwdefaults__
    return made


async def closed(closing: Awaitable[Any], seconds: float) -> bool:
    """False if it failed or took too long. A client may raise `CancelledError` from a future of its own."""
    task = asyncio.ensure_future(closing)
    try:
        await asyncio.wait([task], timeout=seconds)
    finally:
        task.cancel()
    return task.done() and not task.cancelled() and task.exception() is None


# Connections


class Connection(conn.AIOKafkaConnection):  # type: ignore[misc]
    """One connection to a broker, with the questions that aiokafka has no call for."""

    def send(self, request: Any, expect_response: bool = True) -> Any:
        # For a write to a dropped connection uvloop raises `RuntimeError`, which would end one of the client's
        # own tasks. Once the connection is closed, it raises the error that the client knows how to retry.
        if self._writer is not None and self._writer.is_closing():
            self.close(reason=conn.CloseReason.CONNECTION_BROKEN)
        return super().send(request, expect_response)

    async def brokers(self) -> list[tuple[str, int]]:
        reply = await self.send(MetadataRequest([]))
        return [(host, port) for _node, host, port, *_ in reply.brokers]

    async def topics(self, names: Collection[str]) -> dict[str, "TopicFacts"]:
        return await _topic_facts(self.send, names)

    async def refuses(self, action: Literal["transact", "join", "describe"], name: str) -> bool:
        """For a transactional id or a group. A broker checks its ACLs before it finds that we are no member."""
        request = {
            "transact": EndTxnRequest(name, 2**62, 0, False),
            "join": HeartbeatRequest(name, 0, "acl-check"),
            "describe": FindCoordinatorRequest(name, 0),
        }[action]
        try:
            reply = await self.send(request)
        except (NotImplementedError, errors.IncompatibleBrokerVersion):
            return False
        denials = errors.GroupAuthorizationFailedError, errors.TransactionalIdAuthorizationFailed
        return errors.for_code(reply.error_code) in denials


connect: Callable[..., Awaitable[Connection]] = _using(conn.create_conn, AIOKafkaConnection=Connection)


class _Client(AIOKafkaClient):  # type: ignore[misc]
    bootstrap = _using(AIOKafkaClient.bootstrap, create_conn=connect)
    _open_conn = _using(AIOKafkaClient._get_conn, create_conn=connect)
    _is_closed = False

    async def close(self) -> None:
        self._is_closed = True
        await super().close()

    async def _wait_on_metadata(self, topic: str) -> Any:
        # aiokafka does not follow a topic that it knows already. The next refresh could then drop it, and a batch
        # for it would wait for a leader until it expired.
        self._topics.add(topic)
        return await super()._wait_on_metadata(topic)

    async def _get_conn(self, *arguments: Any, **options: Any) -> Any:
        """A task that outlives its client would connect again, and try for ever. This ends it."""
        connection = None if self._is_closed else await self._open_conn(*arguments, **options)
        if self._is_closed:
            if connection:
                connection.close()
            raise asyncio.CancelledError
        return connection


class _ReadersClient(_Client):
    # Else a broker would make a deleted topic again, with its own defaults, before its owner can.
    _metadata_update = _using(
        AIOKafkaClient._metadata_update,
        MetadataRequest=partial(MetadataRequest, allow_auto_topic_creation=False),
    )


# aiokafka stops at version 5 of Metadata. Version 10 has each topic's id, and what we may do with it.


class TopicFacts(NamedTuple):
    """What a broker says of one topic."""

    id: str
    """`cluster/topic`, or empty if there is none. A topic that is made again under its name gets another."""
    denied: bool
    operations: int
    """Bits of Kafka's `AclOperation`."""


class _Uuid:
    encode = staticmethod(bytes)

    @staticmethod
    def decode(data: BytesIO) -> bytes:
        return data.read(16)


_TEXT, _TAGS = CompactString("utf-8"), ("tags", TaggedFields)
_PARTITION = (
    ("error_code", Int16),
    *((name, Int32) for name in ("partition", "leader", "leader_epoch")),
    *((name, CompactArray(Int32)) for name in ("replicas", "isr", "offline_replicas")),
)
_TOPIC = (
    *(("error_code", Int16), ("name", _TEXT), ("id", _Uuid), ("is_internal", Boolean)),
    *(("partitions", CompactArray(*_PARTITION, _TAGS)), ("operations", Int32)),
)


class _MetadataResponse(Response):  # type: ignore[misc]
    API_KEY, API_VERSION = 3, 10
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        ("brokers", CompactArray(("id", Int32), ("host", _TEXT), ("port", Int32), ("rack", _TEXT), _TAGS)),
        ("cluster_id", _TEXT),
        ("controller_id", Int32),
        ("topics", CompactArray(*_TOPIC, _TAGS)),
        ("cluster_operations", Int32),
        _TAGS,
    )


class _MetadataStruct(RequestStruct):  # type: ignore[misc]
    API_KEY, API_VERSION, RESPONSE_TYPE, FLEXIBLE_VERSION = 3, 10, _MetadataResponse, True
    SCHEMA = Schema(
        ("topics", CompactArray(("id", _Uuid), ("name", _TEXT), _TAGS)),
        ("allow_auto_topic_creation", Boolean),
        ("include_cluster_operations", Boolean),
        ("include_topic_operations", Boolean),
        _TAGS,
    )


class _Metadata(Request[_MetadataStruct]):  # type: ignore[misc]
    API_KEY = 3

    def __init__(self, names: Collection[str], operations: bool) -> None:
        self._names, self._operations = sorted(names), operations

    def build(self, struct: Any) -> Any:
        return struct([(bytes(16), name, {}) for name in self._names], False, False, self._operations, {})


async def _topic_facts(send: Any, names: Collection[str], operations: bool = True) -> dict[str, TopicFacts]:
    """Empty for a broker from before Kafka 2.8."""
    try:
        reply = await send(_Metadata(names, operations))
    except NotImplementedError:
        return {}
    return {
        name: TopicFacts(
            f"{reply.cluster_id}/{id.hex()}" if any(id) else "",
            errors.for_code(code) is errors.TopicAuthorizationFailedError,
            0 if code else allowed,
        )
        for code, name, id, _internal, _partitions, allowed, _tags in reply.topics
    }


async def _topics_by_broker(client: Any) -> list[dict[str, list[int]]]:
    """Each topic's partitions, as each broker that answers soon knows them."""

    async def ask(node: int) -> dict[str, list[int]] | None:
        try:
            async with asyncio.timeout(_BROKER_SECONDS):
                reply = await client.send(node, MetadataRequest(None))
        except (errors.KafkaError, TimeoutError):
            return None
        return {name: sorted(each[1] for each in parts) for _, name, _, parts, *_ in reply.topics}

    answers = await asyncio.gather(*(ask(broker.nodeId) for broker in client.cluster.brokers()))
    return [answer for answer in answers if answer is not None]


# Reading what was fetched


class _Forgiving(bytearray):
    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return _Forgiving(item) if isinstance(index, slice) else item

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _Fetched:
    """Stands for a partition's fetch and for its current batch, which is all that the fetcher looks at."""

    def __init__(self, largest: int, data: bytes) -> None:
        self._largest, self._raw = largest, batches.split(data)
        self._parsed = MemoryRecords(data)
        self.has_next = self._parsed.has_next
        self.size_in_bytes = self._parsed.size_in_bytes

    def next_batch(self) -> Any:
        self._batch, self._bytes = self._parsed.next_batch(), next(self._raw)
        return self._batch if self._batch.is_control_batch else self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __iter__(self) -> Iterator[Any]:
        batch, small = self._batch, batches.is_small(self._bytes)
        for piece in [self._bytes] if small else batches.pieces(self._bytes, self._largest):
            if isinstance(piece, batches.Skipped):
                offset, kind = batch.base_offset + piece.offset_delta, batch.timestamp_type
                time = batch.max_timestamp if kind else batch.first_timestamp + piece.timestamp_delta
                yield _DefaultRecordPy(offset, time, kind, None, TooLarge.of(piece.size), [])
                continue
            try:
                yield from batch if small else DefaultRecordBatch(piece)
            except UnicodeDecodeError:
                # Brokers take a header name that is not UTF-8, and aiokafka would raise on it at every try.
                # The fetcher drops the records that it has seen already.
                again = _DefaultRecordBatchPy(piece)
                again._buffer = _Forgiving(again._buffer)
                yield from again


@dataclass(slots=True)
class _Record:
    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Headers


class _Records(PartitionRecords):  # type: ignore[misc]
    """Makes a record of only what we read, in a third of the time."""

    def _consumer_record(self, tp: Any, record: Any) -> Record:
        return _Record(
            tp[0], tp[1], record.offset, record.timestamp, record.key, record.value, record.headers
        )


class _Fetcher(Fetcher):  # type: ignore[misc]
    """Bounds in bytes what aiokafka bounds only by count."""

    def __init__(self, largest: int, prefetch: float, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.room = 0
        self._prefetch = prefetch
        self._fetch = _using(
            Fetcher._proc_fetch_request, MemoryRecords=partial(_Fetched, largest), PartitionRecords=_Records
        )

    async def _proc_fetch_request(self, *arguments: Any) -> Any:
        found = await self._fetch(self, *arguments)
        for result in self._results():
            result.getall = partial(self._take, result)
        return found

    def _get_actions_per_node(self, assignment: Any) -> Any:
        fetches, *others = super()._get_actions_per_node(assignment)
        waiting = (result._partition_records for result in self._results() if result.has_more())
        full = sum(records._records.size_in_bytes() for records in waiting) > self._prefetch
        return [] if full else fetches, *others

    def _results(self) -> list[Any]:
        return [result for result in self._records.values() if type(result) is FetchResult]

    def _take(self, result: Any, most: int) -> list[Record]:
        records: list[Record] = []
        if self.room > 0 and result.check_assignment(result._topic_partition):
            finished = True
            for record in result._partition_records:
                records.append(record)
                self.room -= size_of(record)
                if self.room <= 0 or len(records) == most:
                    finished = False
                    break
            result._update_position()
            # Partitions take turns, or a quiet one would wait for a whole fetch of a busy one.
            self._records.move_to_end(result._topic_partition)
            if finished:
                result._partition_records = None
        return records


# Clients


class KafkaConsumer(AIOKafkaConsumer):  # type: ignore[misc]
    """Reads committed records, and commits only when told to.

    A record of over `largest` bytes comes with a `TooLarge` as its value. No more is fetched while over
    `prefetch` bytes wait, so set that only if every partition is read.
    """

    def __init__(self, largest: int, prefetch: float = float("inf"), **options: Any) -> None:
        fixed = {"enable_auto_commit": False, "isolation_level": "read_committed"}
        _using(AIOKafkaConsumer.__init__, AIOKafkaClient=_ReadersClient)(
            self, **options, **fixed, fetch_max_bytes=_FETCH_BYTES
        )
        self._start = _using(AIOKafkaConsumer.start, Fetcher=partial(_Fetcher, largest, prefetch))

    async def start(self) -> None:
        await self._start(self)

    async def close(self) -> None:
        """`stop` would wait without end for a coordinator that it cannot reach."""
        stopped = False
        try:
            stopped = await closed(self.stop(), 3)
        finally:
            if not stopped:
                names = "_coordination_task", "_heartbeat_task", "_commit_refresh_task"
                tasks = [getattr(self._coordinator, name, None) for name in names]
                if self._fetcher:
                    tasks += [self._fetcher._fetch_task, *self._fetcher._pending_tasks]
                for task in filter(None, tasks):
                    task.cancel()
                await closed(self._client.close(), 3)

    async def take(
        self, *partitions: Any, seconds: float, most: int, size: int = _FETCH_BYTES
    ) -> dict[Any, list[Record]]:
        """`getmany`, ending with the record that reaches `size` bytes."""
        # A consumer whose fetch task has died raises nothing, and looks as if its topics were quiet.
        if (task := self._fetcher._fetch_task).done():
            cause = None if task.cancelled() else task.exception()
            raise errors.KafkaError("the client stopped fetching") from cause
        self._fetcher.room = size
        return dict(await self.getmany(*partitions, timeout_ms=seconds * 1000, max_records=most))

    def hold(self, partitions: Collection[Any]) -> None:
        """Pauses them. Any position keeps the client from looking for one, which on a new topic logs errors."""
        self.pause(*partitions)
        for partition in partitions:
            self.seek(partition, 0)

    @property
    def has_coordinator(self) -> bool:
        return self._coordinator.coordinator_id is not None

    def progress(self, partition: Partition) -> tuple[int, int | None] | None:
        """The next offset to read and the last known end, if it has a position. `position` would wait for one."""
        assignment = self._subscription.subscription.assignment
        state = assignment and assignment.state_value(partition)
        return (state.position, state.highwater) if state and state.has_valid_position else None

    async def commits(self, partitions: Iterable[Partition]) -> dict[Partition, Commit]:
        """`committed` leaves out the metadata."""
        stored = await self._coordinator.fetch_committed_offsets(list(partitions))
        return {partition: Commit(*commit) for partition, commit in stored.items()}

    async def topic_ids(self, names: Collection[str]) -> dict[str, str]:
        send = partial(self._client.send, self._client.get_random_node())
        facts = await _topic_facts(send, names, operations=False)
        ids = {name: topic.id for name, topic in facts.items() if topic.id}
        if not ids.keys() <= self._client.cluster.topics():
            # A deleted topic is back, which the client would find out only at its next refresh.
            self._client.force_metadata_update()
        return ids

    async def existing_partitions(self, names: Iterable[str]) -> dict[str, list[int]]:
        """Asks for all topics, since asking for one by name makes some brokers create it."""
        metadata = await self._client.fetch_all_metadata()
        found = {name: sorted(metadata.partitions_for_topic(name) or ()) for name in names}
        if not all(found.values()):
            # Brokers hear of a new topic one after another.
            for known in await _topics_by_broker(self._client):
                found = {name: numbers or known.get(name, []) for name, numbers in found.items()}
        return found

    async def log_ends(self, partitions: Collection[Any]) -> dict[Partition, int]:
        """`end_offsets` would stop at the first open transaction."""
        return dict(await self._uncommitted().end_offsets(partitions, _OFFSETS_MS))

    async def first_since(self, partitions: Collection[Any], seconds: float) -> dict[Partition, int]:
        """For those with a record as late as that. `offsets_for_times` would find none past an open transaction."""
        times = dict.fromkeys(partitions, max(int(seconds * 1000), 0))
        found = await self._uncommitted().get_offsets_by_times(times, _OFFSETS_MS)
        return {partition: first.offset for partition, first in found.items() if first}

    def _uncommitted(self) -> Any:
        fetcher = copy(self._fetcher)
        fetcher._isolation_level = READ_UNCOMMITTED
        return fetcher


class KafkaProducer(AIOKafkaProducer):  # type: ignore[misc]
    """A producer that can be closed while the broker is away."""

    __init__ = _using(AIOKafkaProducer.__init__, AIOKafkaClient=_Client)

    async def close(self) -> None:
        stopped = False
        try:
            stopped = await closed(self.stop(), 1)
        finally:
            # `stop` leaves these open when it is interrupted.
            if not stopped:
                await closed(self._sender.close(), 1)
                await closed(self.client.close(), 3)


class KafkaAdmin(AIOKafkaAdminClient):  # type: ignore[misc]
    """An admin client that can say which brokers it was told of, and waits for a group's coordinator."""

    __init__ = _using(AIOKafkaAdminClient.__init__, AIOKafkaClient=_Client)

    def advertised(self) -> list[str]:
        return [f"{broker.host}:{broker.port}" for broker in self._client.cluster.brokers()]

    async def list_topics(self) -> list[str]:
        """Those that every broker has heard of, so that a client finds them whichever it asks."""
        known = await _topics_by_broker(self._client)
        return [name for name in known[0] if all(each.get(name) for each in known)] if known else []

    async def commits(self, group: str) -> dict[Partition, Commit]:
        return {
            Partition(*partition): Commit(stored.offset, stored.metadata or "")
            for partition, stored in (await self.list_consumer_group_offsets(group)).items()
            if stored.offset >= 0
        }

    async def list_consumer_group_offsets(self, group_id: str) -> Any:
        """A broker makes the offsets topic when it is first asked, and loads it again after each election."""
        for _ in range(_COORDINATOR_TRIES):
            try:
                return await super().list_consumer_group_offsets(group_id)
            except _NO_COORDINATOR_YET:
                await asyncio.sleep(_COORDINATOR_PAUSE)
        return await super().list_consumer_group_offsets(group_id)

    async def _send_request(self, request: Request, node_id: int | None = None) -> Response:
        response = await super()._send_request(request, node_id)
        # aiokafka overlooks this error, and would report a group that has committed nothing.
        if isinstance(request, OffsetFetchRequest) and response.error_code:
            raise errors.for_code(response.error_code)()
        return response
