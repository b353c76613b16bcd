"""One spell as the active member of the `review` role."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from aiokafka.errors import KafkaError
from pydantic import ValidationError
from pydantic_core import from_json

from sidecar.chain.engine import Engine
from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.events import Review, Verdict
from sidecar.events.notices import Notice
from sidecar.events.wire import explain
from sidecar.kafka import topics
from sidecar.kafka.cluster import BrokerError, Cluster, describe
from sidecar.kafka.commit_group import CommitGroup
from sidecar.kafka.records import Outgoing, Record
from sidecar.review import pulse
from sidecar.review.decisions import SWEEP, Unusable
from sidecar.review.erasures import is_forgotten
from sidecar.review.failures import Failures
from sidecar.review.lookup import Index
from sidecar.review.queue import ReviewQueue
from sidecar.review.retries import Retries
from sidecar.review.superseding import REVIEW, Superseding
from sidecar.review.tally import REPLACES, Tally
from sidecar.review.view import Changelog, View
from sidecar.service.decoding.verdicts import payload
from sidecar.service.publishing import Outputs
from sidecar.service.review import metrics, reading
from sidecar.service.review.clocks import Clocks
from sidecar.service.review.refill import Refill
from sidecar.service.review.resuming import Resuming
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import DEAD_LETTERS, PASSED_OVER

_TICK_SECONDS = 1


class Leadership:
    """Applies records and deadlines to the review state, from one rebalance to the next."""

    def __init__(
        self,
        config: Config,
        cluster: Cluster,
        engine: Callable[[], Engine],
        commit_group: CommitGroup,
        view: View,
        read_to: int,
    ) -> None:
        settings = config.review
        self.read_to = read_to
        """The view holds every record of the state topic before this offset."""
        self._settings, self._cluster = settings, cluster
        self._state = cluster.name(topics.REVIEW_STATE)
        self._outputs = Outputs(config, cluster)
        self._changelog = changelog = Changelog(view)
        self._review_queue = ReviewQueue(settings, changelog, cluster.limit(self._state))
        self._retries = Retries(settings, changelog)
        self._index = Index(settings.lookup, changelog)
        self._tally = Tally(changelog)
        self._failures = Failures(changelog, settings.retention)
        self._clocks = Clocks(cluster, {topic.name for topic in config.topics.input}, commit_group)
        self._refill = Refill(cluster, changelog, self._review_queue)
        self._resuming = Resuming(config, cluster, engine, commit_group, self._retries, self._review_queue)
        self._committing: tuple[Counter[str], int, int] = Counter(), 0, read_to
        self._puts_committed = 0
        self._handlers: dict[str, Callable[[Record], None]] = {
            **dict.fromkeys([cluster.name(topics.ESCALATIONS), *settings.topics], self._escalation),
            cluster.name(topics.REVIEWS): self._review,
            cluster.name(topics.RETRY_WAITS): self._retry_wait,
            cluster.name(topics.VERDICTS): self._verdict,
            cluster.name(topics.DEAD_LETTERS): lambda record: self._tally.dead_letter(
                record.timestamp / 1000
            ),
            cluster.name(topics.NOTICES): self._notice,
        }

    @property
    def all_committed(self) -> bool:
        return self._changelog.puts == self._puts_committed

    def handle(self, record: Record) -> None:
        if record.value is None:
            PASSED_OVER.labels(record.topic, "tombstone").inc()
            return
        try:
            self._handlers[record.topic](record)
        except reading.UNREADABLE as error:
            reason = explain(error) if isinstance(error, ValidationError) else str(error)
            self._review_queue.refuse(reading.position(record), reason, record.value)

    def checkpoint(self) -> list[Outgoing]:
        self._index.save()
        self._tally.save()
        self._failures.save()
        outbox, self._review_queue.outbox = self._review_queue.outbox, []
        happened, self._review_queue.happened = self._review_queue.happened, Counter()
        state = [Outgoing(self._state, key.encode(), value) for key, value in self._changelog.take().items()]
        # A write that commits proves that nobody had fenced us, so all before the end that we saw is ours.
        read_to = max(self.read_to, self._clocks.state_end if state else 0)
        self._committing = happened, self._changelog.puts, read_to
        return [record for result in outbox for record in self._records(result)] + state

    def committed(self) -> None:
        happened, self._puts_committed, self.read_to = self._committing
        metrics.count(happened)

    async def tick(self) -> None:
        """Does what no record causes. A broker that is away is waited for."""
        gauges = metrics.Gauges(self._changelog.view, self._settings)
        async with self._clocks as clocks:
            while True:
                try:
                    await clocks.read(retries_waiting=self._changelog.view.counts["wait"] > 0)
                    await self._refill.fill()
                except (BrokerError, KafkaError, TimeoutError) as error:
                    log.warning("the review role's clocks stand still", error=describe(error))
                now, before = time.time(), self._changelog.puts
                if clocks.lag is not None:
                    self._tally.lagging(clocks.lag, now)
                    pulse.beat(self._changelog, clocks.lag, clocks.heard.time, now)
                self._tally.prune(now)
                self._failures.prune(now)
                self._review_queue.sweep(now, clocks.heard.time)
                begun = self._resuming.begin(clocks.verified.time)
                gauges.update(now)
                more = begun + self._changelog.puts - before >= SWEEP
                await asyncio.sleep(0.05 if more else _TICK_SECONDS)

    def _records(self, result: Superseding | Unusable) -> list[Outgoing]:
        if isinstance(result, Unusable):
            DEAD_LETTERS.labels(result.source.topic).inc()
            return [self._outputs.dead_letter(result.source, result.value, result.reason)]
        headers = reading.trace_headers(result.traceparent)
        return self._outputs.following(result.event, result.verdict, result.key, headers)

    def _verdict(self, record: Record) -> None:
        try:
            value = payload(record)
            verdict = from_json(value, cache_strings="keys")
            if not self._index.add(verdict["event_id"], verdict["id"], record.partition, record.offset):
                return
            supersedes = verdict.get("supersedes")
            if supersedes and verdict.get("decided_by") == REVIEW and not verdict["usage"]["calls"]:
                return
            replaces = dict(record.headers).get(REPLACES) if supersedes else None
            self._tally.count(verdict, value, replaces)
            self._failures.count(verdict, value, replaces)
            if supersedes and _saw_as_much(verdict):
                self._review_queue.replaced(str(supersedes), verdict["id"], time.time())
            elif not supersedes and verdict["attempt"] > 1:
                self._retries.answered(Verdict.model_validate_json(value), time.time())
        except (InputError, *reading.MISSHAPEN):
            PASSED_OVER.labels(record.topic, "not_a_verdict").inc()

    def _notice(self, record: Record) -> None:
        notice, sent = Notice.model_validate_json(record.value or b""), record.timestamp / 1000
        if notice.kind != "inspection":
            pulse.hear(self._changelog, notice, sent)
        elif notice.usage:
            self._tally.inspected(notice.judge, notice.usage, sent)

    def _escalation(self, record: Record) -> None:
        escalation, value = reading.escalation(record, self._cluster.limit(self._state))
        self._review_queue.escalated(
            escalation, value, reading.position(record), reading.traceparent(record), time.time()
        )

    def _review(self, record: Record) -> None:
        given, now = reading.review(record), time.time()
        if isinstance(given, Review):
            self._review_queue.reviewed(given, reading.position(record), record.timestamp / 1000, now)
        else:
            self._review_queue.requested(given, now)

    def _retry_wait(self, record: Record) -> None:
        wait, value = reading.retry_wait(record, self._cluster.limit(self._state))
        if is_forgotten(self._changelog.view, wait.verdict):
            self._review_queue.erasures.end_wait(wait, time.time())
        else:
            self._retries.asked(wait, value, reading.traceparent(record), time.time())


def _saw_as_much(verdict: dict[str, Any]) -> bool:
    """A conversation's earlier finding stays in review, unless this verdict checked those turns again."""
    coverage = verdict.get("coverage")
    return not coverage or (verdict["outcome"] in ("pass", "fail", "uncertain") and not coverage["left_out"])
