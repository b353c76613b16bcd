"""The records that a verdict or an unreadable record causes, each made to fit its topic."""

import base64
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from sidecar import masking
from sidecar.chain.engine import Job
from sidecar.chain.policy import PolicyStep, feedback, written
from sidecar.config import Config
from sidecar.events import AgentOutput, DeadLetter, Escalation, Position, RetryRequest, RetryWait, Verdict
from sidecar.events.dead_letter import MAX_EXCERPT_BYTES
from sidecar.events.followups import RetryOrigin
from sidecar.events.ids import probable_id
from sidecar.ingest import cloudevents
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.records import Headers, Outgoing
from sidecar.masking.made_up import leaks
from sidecar.review.settings import SAMPLE_QUEUE

MAX_KEY_BYTES = 4096
_KEPT_FINDINGS = 20
_MAX_FEEDBACK = 4000
_SCANNED_BYTES = 8 * MAX_EXCERPT_BYTES


class Outputs:
    """Makes the records to publish for a verdict or a dead letter. It sends nothing itself."""

    def __init__(self, config: Config, cluster: Cluster) -> None:
        self._config = config
        self._cluster = cluster
        self._verdicts = cluster.name(topics.VERDICTS)
        self._cloudevents = config.verdicts.cloudevents

    def of(self, job: Job, verdict: Verdict, sample_probability: float | None = None) -> list[Outgoing]:
        """The verdict first, and then what its action calls for."""
        headers = [job.trace.header()] if job.trace else ()
        policy = job.run.chain.policy(verdict) if verdict.action == "retry" and job.run else ()
        return self.following(job.event, verdict, job.key, headers, sample_probability, policy)

    def following(
        self,
        event: AgentOutput | None,
        verdict: Verdict,
        key: bytes | None,
        headers: Headers = (),
        sample_probability: float | None = None,
        policy: Sequence[PolicyStep] = (),
    ) -> list[Outgoing]:
        if key and len(key) > MAX_KEY_BYTES:
            key = sha256(key).digest()
        routing = key or verdict.event_id.encode()
        record = self._verdict(verdict, routing, headers)
        if record.size() > (room := self._cluster.limit(self._verdicts)):
            for verdict in _smaller(verdict):  # noqa: B020
                if (record := self._verdict(verdict, routing, headers)).size() <= room:
                    break
        records = [record]
        if verdict.action == "retry":
            records.append(
                Outgoing(
                    self._cluster.name(topics.RETRIES), routing, retry_request(verdict).to_bytes(), headers
                )
            )
            due = verdict.time + timedelta(seconds=self._config.review.retry_timeout)
            wait = RetryWait(verdict=verdict, event=event and masking.mask_event(event), key=key, due=due)
            if policy:
                inputs = [topic.name for topic in self._config.topics.input]
                wait.origin = RetryOrigin(
                    group=self._config.kafka.group, inputs=inputs, policy=written(policy)
                )
            records.append(self._open(self._cluster.name(topics.RETRY_WAITS), wait, headers))
        if verdict.action == "escalate" or sample_probability:
            review, queue = self._config.review, verdict.queue or SAMPLE_QUEUE
            escalation = Escalation(
                verdict=verdict,
                event=event and masking.mask_event(event),
                key=key,
                queue=queue,
                due=review.due(queue, verdict.time),
                sample_probability=sample_probability,
                masked=leaks(event) if event else [],
            )
            records.append(
                self._open(
                    review.topic_of(queue) or self._cluster.name(topics.ESCALATIONS), escalation, headers
                )
            )
        return records

    def dead_letter(self, source: Position, value: bytes, reason: str) -> Outgoing:
        topic = self._cluster.name(topics.DEAD_LETTERS)
        letter = DeadLetter(
            source=source,
            time=datetime.now(UTC),
            reason=_excerpt(reason.encode(errors="replace")),
            excerpt=_excerpt(value),
            event_id=masking.scrub(probable_id(value.replace(b"\0", b"").decode(errors="replace"))),
        )
        if (
            self._config.dead_letters.whole_record
            and len(value) * 4 // 3 < self._cluster.limit(topic) - 16_384
        ):
            letter.record = base64.b64encode(value).decode()
        return Outgoing(
            topic, f"{source.topic}:{source.partition}:{source.offset}".encode(), letter.to_bytes()
        )

    def _verdict(self, verdict: Verdict, key: bytes, headers: Headers) -> Outgoing:
        value = verdict.to_bytes()
        if self._cloudevents != "off":
            value, more = cloudevents.wrap(
                value, self._cloudevents, id=verdict.id, kind="verdict", time=verdict.time
            )
            headers = [*headers, *more]
        return Outgoing(self._verdicts, key, value, headers)

    def _open(self, topic: str, item: Escalation | RetryWait, headers: Headers) -> Outgoing:
        """The event goes first, since `verdict.source` says where to find it."""
        smaller = _smaller(item.verdict)
        while True:
            record = Outgoing(topic, item.verdict.id.encode(), item.to_bytes(), headers)
            if record.size() <= self._cluster.limit(topic):
                return record
            if item.event is not None:
                item.event = None
            elif verdict := next(smaller, None):
                item.verdict = verdict
            else:
                return record


def retry_request(verdict: Verdict) -> RetryRequest:
    return RetryRequest(
        event_id=verdict.event_id,
        agent=verdict.agent,
        tenant=verdict.tenant,
        conversation=verdict.conversation,
        attempt=verdict.attempt + 1,
        feedback=feedback(verdict)[:_MAX_FEEDBACK],
    )


def _smaller(verdict: Verdict) -> Iterator[Verdict]:
    """Gives up detail step by step. The outcome and the usage always stay."""
    brief = {"details": {"truncated": True}}
    stages = [s.model_copy(update={**brief, "findings": s.findings[:_KEPT_FINDINGS]}) for s in verdict.stages]
    yield (verdict := verdict.model_copy(update={"stages": stages}))
    stages = [s.model_copy(update={"findings": [], "reason": s.reason[:100]}) for s in stages]
    yield (verdict := verdict.model_copy(update={"stages": stages, "metadata": {}}))
    if verdict.action == "repair":
        lost = {"repaired_output": None, "action": "escalate", "queue": "default"}
        reason = f"{verdict.reason} The repaired output is too large to publish."
        yield (verdict := verdict.model_copy(update={**lost, "reason": reason}))
    yield verdict.model_copy(update={"stages": [], "coverage": None, "reason": verdict.reason[:200]})


def _excerpt(value: bytes) -> str:
    """Masks before it cuts, since half a secret is no longer recognised."""
    # Without its zero bytes, UTF-16 reads as text that can be masked.
    text: str = masking.scrub(value[:_SCANNED_BYTES].replace(b"\0", b"").decode(errors="replace"))
    if len(value) > _SCANNED_BYTES:
        text = text[: max(len(text) - 256, 0)]
    return text.encode()[:MAX_EXCERPT_BYTES].decode(errors="ignore")
