"""The `audit` role. Its records and its offsets commit in one transaction, so the chain cannot fork."""

import time
from datetime import UTC, datetime
from typing import Any

from prometheus_client import Counter, Gauge

from sidecar.audit import entries
from sidecar.audit.hash_chain import AuditError, Entry, HashChain
from sidecar.audit.keys import Keys
from sidecar.audit.lines import MAX_LINE, Checkpoint
from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.events.requests import review_or_request
from sidecar.horizon import Horizon
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.records import Outgoing, Record
from sidecar.service.audit import config_record
from sidecar.service.audit.trail_topic import TrailTopic
from sidecar.service.decoding.verdicts import payload
from sidecar.telemetry import metrics
from sidecar.telemetry.logs import log

_LOG_SECONDS = 60
_BATCH_BYTES = 2**19

RECORDS = Gauge("sidecar_audit_records", "The trail's length; 0 on a standby.", registry=metrics.REGISTRY)
REPEATS = Counter("sidecar_audit_repeats", "Verdicts that came again.", registry=metrics.REGISTRY)
UNREADABLE = Counter(
    "sidecar_audit_unreadable", "Records that were no verdict or review.", registry=metrics.REGISTRY
)


class Auditing(Worker):
    """Extends the trail. It reads the trail's end after each rebalance, which may have left records uncommitted."""

    def __init__(self, config: Config, cluster: Cluster, keys: Keys, horizon: int) -> None:
        self._config, self._cluster, self._keys, self._horizon = config, cluster, keys, horizon
        self._trail = TrailTopic(cluster)
        self._verdicts = cluster.name(topics.VERDICTS)
        self._problem: str | None = None
        self._forget()

    def _forget(self) -> None:
        self._chain = HashChain(self._keys)
        self._recent = Horizon(self._horizon)
        """Of hashes under the process's own random key, which take less memory than the ids."""
        self._waiting: list[Entry] = []
        self._durable: Checkpoint | None = None
        self._logged: Checkpoint | None = None
        self._next_log = 0.0

    async def open(self, commit_group: CommitGroup) -> None:
        try:
            if self._cluster.limit(self._trail.name) < MAX_LINE:
                raise AuditError(f"The max.message.bytes of {self._trail.name} must be 65536 or more.")
            self._chain = HashChain(self._keys, head := await self._trail.head(self._keys))
        except AuditError as error:
            self._problem = str(error)
            raise
        self._problem, recorded = None, None
        if head:
            async for line in self._trail.since(head.checkpoint.seq - self._horizon + 1):
                if line.kind in (entries.VERDICT, entries.CONFIG) and isinstance(data := line.data(), dict):
                    if line.kind == entries.CONFIG:
                        recorded = data
                    else:
                        self._recent.add(hash(str(data.get("id"))))
        if change := config_record.change(self._config, self._keys, recorded):
            self._waiting.append(change)

    def handle(self, record: Record, in_flight: InFlight) -> None:
        if (value := record.value) is None:
            metrics.PASSED_OVER.labels(record.topic, "tombstone").inc()
            return
        key = self._keys.current
        try:
            value = payload(record)
            if record.topic == self._verdicts:
                entry = entries.verdict(fields := entries.fields_of(value), value, key)
                if not self._recent.add(hash(fields["id"])):
                    REPEATS.inc()
                    return
            else:
                entry = entries.review(review_or_request(value), key, _source(record))
        except (InputError, ValueError, LookupError, TypeError, AttributeError):
            UNREADABLE.inc()
            entry = entries.unreadable(value, key, _source(record))
        self._waiting.append(entry)

    def checkpoint(self, commit_group: CommitGroup) -> list[Outgoing]:
        """Many lines to a Kafka record, which spares the cost of publishing each."""
        waiting, self._waiting = self._waiting, []
        room = min(self._cluster.limit(self._trail.name), _BATCH_BYTES)
        batches = self._chain.extend(waiting, datetime.now(UTC), room)
        return [Outgoing(self._trail.name, None, batch) for batch in batches]

    def committed(self, commit_group: CommitGroup) -> None:
        if head := self._chain.head:
            self._durable = head.checkpoint
            RECORDS.set(head.checkpoint.seq)
            if time.monotonic() >= self._next_log:
                self._log_checkpoint()

    def problem(self) -> str | None:
        return self._problem

    def close(self, commit_group: CommitGroup) -> None:
        self._log_checkpoint()
        self._forget()
        RECORDS.set(0)

    def _log_checkpoint(self) -> None:
        """Logs are kept apart from Kafka, so they can show that the trail has been cut off."""
        if self._durable and self._durable != self._logged:
            log.info("audit checkpoint", **self._durable._asdict())
            self._logged, self._next_log = self._durable, time.monotonic() + _LOG_SECONDS


def _source(record: Record) -> dict[str, Any]:
    return {"topic": record.topic, "partition": record.partition, "offset": record.offset}
