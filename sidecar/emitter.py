"""Publishes events from an agent, without blocking it."""

import asyncio
import atexit
import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Self

from opentelemetry import trace

from sidecar import background
from sidecar.config import Config
from sidecar.config.file import ConfigSource, load
from sidecar.errors import ConfigError, InputError, SidecarError
from sidecar.events.given import Given, as_event
from sidecar.ingest.settings import event_topic
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.records import Outgoing
from sidecar.kafka.topics import INPUT
from sidecar.telemetry.logs import log
from sidecar.telemetry.spans import as_parent

_BATCH = 2000
_EXIT_SECONDS = 10


class EmitterFull(SidecarError):
    """Kafka has been away for so long that the buffer is full. The event was not taken."""


def topic_to_emit_to(config: Config) -> str:
    if topic := event_topic(config.topics.input):
        return topic
    raise ConfigError("topics.input has no topic of plain events to publish to.")


class Emitter:
    """Events wait in memory, up to `buffer_bytes`, until Kafka has them; sending is tried again without end.

    The broker, its login and the topic come from `config` and the environment, unless given here.
    """

    def __init__(
        self,
        bootstrap_servers: str | None = None,
        *,
        config: ConfigSource = None,
        topic: str | None = None,
        agent: str | None = None,
        buffer_bytes: int = 64 * 2**20,
    ) -> None:
        settings = load(config)
        self._kafka = settings.kafka.model_copy(
            update={"bootstrap_servers": bootstrap_servers} if bootstrap_servers else {}
        )
        self._topics = settings.topics
        self.topic = topic or topic_to_emit_to(settings)
        self._agent = agent
        self._buffer_bytes = buffer_bytes
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._cluster = Cluster(self._kafka, self._topics)
        self._changed = threading.Condition()
        self._queue: deque[Outgoing] = deque()
        self._bytes = 0
        self._dequeued = 0
        self._sender: Future[None] | None = None
        self._has_topic = False
        self._problem: SidecarError | None = None
        self._refused = 0
        atexit.register(self._at_exit)

    def emit(self, event: Given = None, /, **fields: Any) -> str:
        """Queues an event, in the current trace, and returns its id. Raises `InputError` or `EmitterFull`."""
        if self._pid != os.getpid():
            # What is queued in a forked child is its parent's to send.
            self._reset()
        checked = as_event(event, fields)
        if self._agent and checked.agent == "default":
            checked.agent = self._agent
        checked.time = checked.time or datetime.now(UTC)
        parent = as_parent(trace.get_current_span())
        key = checked.conversation or checked.id or ""
        value = checked.to_record()
        record = Outgoing(self.topic, key.encode(), value, [parent.header()] if parent else ())
        size, limit = record.size(), self._cluster.limit(self.topic)
        if size > limit:
            raise InputError(f"The event has {size:,} bytes, and {self.topic} takes at most {limit:,}.")
        with self._changed:
            if self._bytes + size > self._buffer_bytes:
                raise EmitterFull(
                    f"{len(self._queue):,} events wait for Kafka. {self._problem or ''}".strip()
                )
            self._queue.append(record)
            self._bytes += size
            self._sender = self._sender or background.submit(self._send())
        return checked.id or ""

    def connect(self) -> None:
        """Optional. Raises if Kafka cannot be used, and learns the topic's own size limit."""
        background.wait(self._connect())

    def flush(self, timeout: float | None = 30) -> None:
        """Blocks until Kafka has every event so far. Raises `SidecarError` if it does not."""
        with self._changed:
            # While other threads go on emitting, the queue may never be empty.
            so_far = self._dequeued + len(self._queue)
        self._wait(lambda: self._dequeued >= so_far, timeout)

    def _wait(self, sent: Callable[[], bool], timeout: float | None) -> None:
        with self._changed:
            if not self._changed.wait_for(sent, timeout):
                raise SidecarError(
                    f"{len(self._queue):,} events are not in Kafka yet. {self._problem or ''}".strip()
                )
            refused, self._refused = self._refused, 0
        if refused:
            raise InputError(f"{refused:,} events were too large for {self.topic}, and were not published.")

    def close(self, timeout: float | None = 30) -> None:
        atexit.unregister(self._at_exit)
        try:
            self._wait(lambda: not self._queue, timeout)
        finally:
            if self._sender:
                self._sender.cancel()
                self._sender = None
            background.wait(self._cluster.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.close)

    def _at_exit(self) -> None:
        try:
            if self._pid == os.getpid():
                self.close(_EXIT_SECONDS)
        except SidecarError as error:
            log.error("events were lost at exit", error=str(error))

    async def _connect(self) -> None:
        if not self._has_topic:
            await self._cluster.reach()
            await self._cluster.ensure({self.topic: INPUT})
            self._has_topic = True

    async def _send(self) -> None:
        while True:
            with self._changed:
                batch = list(islice(self._queue, _BATCH))
                if not batch:
                    self._sender = None
                    return
            try:
                await self._connect()
                fitting = [record for record in batch if record.size() <= self._cluster.limit(self.topic)]
                await self._cluster.publish(*fitting)
            except Exception as error:
                problem = error if isinstance(error, SidecarError) else SidecarError(type(error).__name__)
                if str(problem) != str(self._problem):
                    log.warning("events wait for Kafka", error=str(problem))
                self._problem = problem
                await asyncio.sleep(1)
                continue
            if len(fitting) < len(batch):
                log.error(
                    "events were too large for the topic", topic=self.topic, count=len(batch) - len(fitting)
                )
            with self._changed:
                self._bytes -= sum(self._queue.popleft().size() for _ in batch)
                self._dequeued += len(batch)
                self._refused += len(batch) - len(fitting)
                self._problem = None
                self._changed.notify_all()
