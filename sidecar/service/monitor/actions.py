"""What people do about drift: read its state, accept a change, or send its examples to review."""

import contextlib
import time
import uuid
from collections.abc import Sequence
from datetime import timedelta

from sidecar.config import Config
from sidecar.drift.status import StreamStatus, status_of
from sidecar.events import Verdict
from sidecar.events.drift import DriftAlert, Example, Signals
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing
from sidecar.service.decoding.source_event import source_event
from sidecar.service.decoding.verdicts import verdict_of
from sidecar.service.publishing import Outputs

QUEUE = "drift"
# An example is stamped when its event is read, which may then wait long for a judge.
_EARLY, _LATE = timedelta(seconds=2), timedelta(hours=6)


async def statuses(cluster: Cluster) -> dict[str, StreamStatus]:
    found: dict[bytes | None, tuple[int, str, StreamStatus | None]] = {}
    async with Reader(cluster, [cluster.name(topics.MONITOR_STATE)]) as reader:
        async for records in reader.until():
            for record in records:
                if said := status_of(record.key, record.value):
                    found[record.key] = record.timestamp, *said
    # A stream that has moved to another partition has two keys.
    latest = {name: status for _, name, status in sorted(found.values(), key=lambda each: each[0])}
    return {name: status for name, status in sorted(latest.items()) if status}


async def alerts(cluster: Cluster) -> list[DriftAlert]:
    """Those that the topic still holds, oldest first."""
    found = []
    async with Reader(cluster, [cluster.name(topics.DRIFT)]) as reader:
        async for records in reader.until():
            for record in records:
                with contextlib.suppress(ValueError):
                    found.append((record.timestamp, DriftAlert.model_validate_json(record.value or b"")))
    return [alert for _, alert in sorted(found, key=lambda pair: pair[0])]


async def accept(
    cluster: Cluster, stream: str, signals: Sequence[str] = (), position: int | None = None
) -> None:
    """The stream learns the normal of these signals, or of all, from its next events. A repeat changes nothing.

    With the `position` of the latest alert that the person saw, that holds even if a later alert has come.
    """
    record = Signals(
        kind="accept",
        stream=stream,
        id=uuid.uuid4().hex,
        time=time.time(),
        accepted=list(signals),
        position=position,
    )
    await cluster.publish(Outgoing(cluster.name(topics.SIGNALS), stream.encode(), record.to_bytes()))


async def send_to_review(config: Config, cluster: Cluster, alert: DriftAlert) -> int:
    """Returns how many examples Kafka still held. Sending them again adds nothing to the queue."""
    outputs, sent = Outputs(config, cluster), 0
    change = {"action": "escalate", "queue": QUEUE, "reason": f"An example of drift: {alert.summary}"}
    for example in alert.sources:
        if found := await find_verdict(cluster, example):
            verdict, key = found
            event = await source_event(cluster, config, verdict)
            # The first record is the verdict, which is already published.
            await cluster.publish(*outputs.following(event, verdict.model_copy(update=change), key)[1:])
            sent += 1
    return sent


async def find_verdict(cluster: Cluster, example: Example) -> tuple[Verdict, bytes | None] | None:
    """With its record's key. None if Kafka does not hold it."""
    if example.verdict_time is None:
        return None
    wanted = example.verdict_id.encode()
    async with Reader(cluster, [cluster.name(topics.VERDICTS)], example.verdict_time - _EARLY) as reader:
        async for records in reader.until(example.verdict_time + _LATE):
            for record in records:
                verdict = verdict_of(record) if wanted in (record.value or b"") else None
                if verdict and verdict.id == example.verdict_id:
                    return verdict, record.key
    return None
