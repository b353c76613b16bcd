"""The `scores` role. A record's offset is committed only once the server has its scores."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from prometheus_client import Counter

from sidecar.events import Verdict
from sidecar.events.requests import Label
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.records import Record
from sidecar.scores.score import Score, of_label, of_verdict
from sidecar.scores.settings import ScoreSettings
from sidecar.service.decoding.verdicts import verdict_of
from sidecar.service.review import reading
from sidecar.service.scores.servers import server_of
from sidecar.service.shared.posting import Poster
from sidecar.service.shared.repeats import Repeats
from sidecar.telemetry.logs import log
from sidecar.telemetry.metrics import REGISTRY
from sidecar.telemetry.traceparent import TraceParent

_BATCH = 100
_GATHER_SECONDS = 0.5

SCORES = Counter(
    "sidecar_scores", "Scores, and verdicts that gave none.", ["receiver", "result"], registry=REGISTRY
)


@dataclass
class _Waiting:
    """A commit group's records whose scores have yet to be sent. The window of records in flight bounds them."""

    records: deque[tuple[InFlight, list[Score]]] = field(default_factory=deque)
    repeats: Repeats = field(default_factory=Repeats)
    leaving: asyncio.Event = field(default_factory=asyncio.Event)


class Scoring(Worker):
    """Sends to one server, one batch at a time, so that a later score never overtakes the one that it replaces."""

    publishes = False

    def __init__(self, settings: ScoreSettings, cluster: Cluster) -> None:
        self._name, self._server, self._cluster = settings.label, server_of(settings), cluster
        self._verdicts = cluster.name(topics.VERDICTS)
        self._waiting: dict[CommitGroup, _Waiting] = {}

    async def open(self, commit_group: CommitGroup) -> None:
        self._waiting[commit_group] = waiting = _Waiting()
        await waiting.repeats.restore(self._cluster, commit_group)
        commit_group.spawn(self._deliver(waiting))

    def handle(self, record: Record, in_flight: InFlight) -> None:
        waiting, scores = self._waiting[in_flight.commit_group], list[Score]()
        if record.topic == self._verdicts:
            verdict = verdict_of(record)
            if verdict and not waiting.repeats.seen(record, verdict.id) and self._has_span(verdict, record):
                scores = list(of_verdict(verdict))
        elif (label := _label(record)) and self._has_span(label.subject.verdict, record):
            scores = [of_label(label, datetime.fromtimestamp(record.timestamp / 1000, UTC))]
        if scores:
            in_flight.hold()
            waiting.records.append((in_flight, scores))

    def wind_down(self, commit_group: CommitGroup) -> None:
        self._waiting[commit_group].leaving.set()

    def close(self, commit_group: CommitGroup) -> None:
        self._waiting.pop(commit_group, None)

    def _has_span(self, verdict: Verdict, record: Record) -> bool:
        """A span that its tracer sampled out is on no server."""
        parent = TraceParent.of(record.headers)
        if verdict.trace_id and verdict.span_id and (parent is None or int(parent.flags, 16) & 1):
            return True
        SCORES.labels(self._name, "no_span").inc()
        return False

    async def _deliver(self, waiting: _Waiting) -> None:
        records = waiting.records
        async with Poster("scores", self._name, waiting.leaving) as poster:
            while not await poster.rest(0 if len(records) >= _BATCH else _GATHER_SECONDS):
                batch = [records.popleft() for _ in range(min(len(records), _BATCH))]
                latest = {score.id: score for _, scores in batch for score in scores}
                if latest and not await poster.insist(partial(self._send, poster, list(latest.values()))):
                    return
                for in_flight, _ in batch:
                    in_flight.release()

    async def _send(self, poster: Poster, scores: list[Score]) -> None:
        refused = await self._server.send(poster, scores)
        SCORES.labels(self._name, "sent").inc(len(scores) - refused)
        if refused:
            SCORES.labels(self._name, "refused").inc(refused)
            log.error("the server refused scores", receiver=self._name, count=refused)


def _label(record: Record) -> Label | None:
    try:
        request = reading.review(record)
    except reading.UNREADABLE:
        return None
    return request if isinstance(request, Label) else None
