"""The `review` role. Its state, its verdicts and its offsets commit in one transaction."""

import asyncio

from sidecar.kafka import topics
from sidecar.kafka.consumer import Consumer
from sidecar.kafka.lane import Lane, Ticket, Worker
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing, Partition, Record
from sidecar.review.view import View
from sidecar.service.access import retries
from sidecar.service.review import metrics
from sidecar.service.review.reading import apply_state
from sidecar.service.review.term import Term
from sidecar.service.runtime import Runtime

_KEEP_SECONDS = 600
"""Far less than the day for which Kafka keeps the tombstones that a kept view has yet to read."""


def role(runtime: Runtime) -> Consumer:
    bus, config = runtime.bus, runtime.config
    if retries(config):
        # Built before the start, so that a repair after an unanswered retry spends from the shared budgets.
        _ = runtime.engine
    own = (topics.VERDICTS, topics.ESCALATIONS, topics.REVIEWS, topics.RETRY_WAITS)
    names = sorted({*map(bus.name, own), *config.review.topics})
    return Consumer(bus, "review", names, Reviewing(runtime), "single")


class Reviewing(Worker):
    """Every rebalance ends a term. The next one reads on in the same view, if all of that was committed."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._term: Term | None = None
        self._view: View | None = None
        self._read_to = 0
        """The view holds every state record before this offset. To read a later one again does no harm."""
        self._expiry: asyncio.TimerHandle | None = None

    async def open(self, lane: Lane) -> None:
        bus = self._runtime.bus
        if self._expiry:
            self._expiry.cancel()
        self._view = view = self._view or View()
        state = Partition(bus.name(topics.REVIEW_STATE), 0)
        async with Reader(bus, [state.topic], {state: self._read_to}) as reader:
            async for records in reader.until():
                for record in records:
                    apply_state(view, record)
                    self._read_to = record.offset + 1
                view.checkpoint()
                await asyncio.sleep(0)
        self._term = Term(self._runtime, lane, view, self._read_to)
        self._ticking = lane.spawn(self._term.tick())

    def handle(self, record: Record, ticket: Ticket) -> None:
        if self._term:
            self._term.handle(record)

    def checkpoint(self, lane: Lane) -> list[Outgoing]:
        return self._term.checkpoint() if self._term else []

    def committed(self, lane: Lane) -> None:
        if self._term:
            self._term.committed()

    def wind_down(self, lane: Lane) -> None:
        self._ticking.cancel()

    def close(self, lane: Lane) -> None:
        term, self._term = self._term, None
        metrics.clear()
        if self._expiry:
            self._expiry.cancel()
        if self._runtime.stopping.is_set() or (term and not term.all_committed):
            self._forget()
            return
        if term:
            self._read_to = term.read_to
        self._expiry = asyncio.get_running_loop().call_later(_KEEP_SECONDS, self._forget)

    def _forget(self) -> None:
        if self._view:
            self._view.close()
        self._view, self._read_to = None, 0
