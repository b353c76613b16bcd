"""Typed subscribers to the sidecar's topics."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Literal, TypeVar, cast

from faststream import AckPolicy
from faststream.kafka import KafkaRouter, Topic
from pydantic import BaseModel

from sidecar.config.file import ConfigSource, load
from sidecar.emitter import topic_to_emit_to
from sidecar.errors import ConfigError
from sidecar.events import AgentOutput, DriftAlert, Escalation, RetryRequest, Review, Verdict
from sidecar.events.given import as_event
from sidecar.integrations.faststream.delivery import Delivery, Message, Reply, Subscription
from sidecar.kafka import topics

Handler = TypeVar("Handler", bound=Callable[..., Any])

OWN_HEADER = "sidecar-router"
"""Marks the reviews and answers that a router publishes, which the middlewares leave alone."""


class SidecarRouter(KafkaRouter):
    """Decorates handlers of escalations, retry requests, verdicts and drift alerts.

    A handler sees committed records only, each at least once and in its partition's order. If it raises, it gets
    the record again after a pause. Each handler has a consumer group of its own, whose name starts with `group`.
    `config` gives the topics' names, and `start` is where a new group begins. `options` are `KafkaRouter`'s.
    """

    def __init__(
        self,
        group: str,
        *,
        config: ConfigSource = None,
        start: Literal["earliest", "latest"] = "earliest",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.insert_middleware(Delivery)
        self._group, self._sidecar, self._start = group, load(config), start
        self._groups: set[str] = set()

    def escalations(self, queue: str | None = None) -> Callable[[Handler], Handler]:
        """The handler takes an `Escalation`, and returns a `Review`, or None to leave the item to others.

        Without `queue`, it gets those of every queue, also of the queues that have a topic of their own.
        """
        review, shared = self._sidecar.review, self._name(topics.ESCALATIONS)
        names = [review.topic_of(queue) or shared] if queue else sorted({shared, *review.topics})
        send = self._sender(self._name(topics.REVIEWS), Review)

        async def reply(result: Any, _: Escalation, message: Message) -> None:
            decided = Review.model_validate(result)
            await send(decided.to_bytes(), decided.verdict_id, message)

        return self._subscribe(topics.ESCALATIONS, Escalation, {"queue": queue}, reply, names)

    def retries(self, agent: str | None = None, *, topic: str | None = None) -> Callable[[Handler], Handler]:
        """The handler takes a `RetryRequest`, and returns the next attempt, or None to let the request time out.

        The attempt is an `AgentOutput`, or a dict of its fields. It is given the request's id, attempt, agent,
        tenant and conversation, and goes to `topic`, which by default is the one that an `Emitter` uses.
        """
        send = self._sender(topic or topic_to_emit_to(self._sidecar), AgentOutput)

        async def reply(result: Any, request: RetryRequest, message: Message) -> None:
            names = request.model_dump(include={"agent", "tenant", "conversation", "attempt"})
            event = as_event(result, {**names, "id": request.event_id})
            event.time = event.time or datetime.now(UTC)
            await send(event.to_record(), request.conversation or request.event_id, message)

        return self._subscribe(topics.RETRIES, RetryRequest, {"agent": agent}, reply)

    def verdicts(self, agent: str | None = None) -> Callable[[Handler], Handler]:
        """The handler takes a `Verdict`, whether or not the topic wraps it as a CloudEvent."""
        return self._subscribe(topics.VERDICTS, Verdict, {"agent": agent})

    def drift(self, stream: str | None = None) -> Callable[[Handler], Handler]:
        """The handler takes a `DriftAlert`."""
        return self._subscribe(topics.DRIFT, DriftAlert, {"stream": stream})

    def _name(self, topic: topics.Topic) -> str:
        return topic.name(self._sidecar.topics)

    def _sender(self, name: str, model: type[BaseModel]) -> Callable[[bytes, str, Message], Any]:
        publisher = self.publisher(name, schema=model)

        async def send(value: bytes, key: str, cause: Message) -> None:
            headers = {OWN_HEADER: self._group, "content-type": "application/json"}
            if trace := cause.headers.get("traceparent"):
                headers["traceparent"] = trace
            await publisher.publish(value, key=key.encode(), headers=headers)

        return send

    def _subscribe(
        self,
        topic: topics.Topic,
        model: type[BaseModel],
        only: dict[str, str | None],
        reply: Reply | None = None,
        names: list[str] | None = None,
    ) -> Callable[[Handler], Handler]:
        wanted = {field: value for field, value in only.items() if value is not None}
        group = ".".join([self._group, topic.suffix, *wanted.values()])
        if group in self._groups:
            raise ConfigError(
                f"Two handlers would share the consumer group {group}, and each miss the other's records. "
                "Put the second on a router with another group."
            )
        self._groups.add(group)
        subscription = Subscription(model, wanted, reply)
        subscriber = self.subscriber(
            # The service creates its topics, with the partitions and the retention that they need.
            *(Topic(name, declare=False) for name in names or [self._name(topic)]),
            group_id=group,
            auto_offset_reset=self._start,
            isolation_level="read_committed",
            ack_policy=AckPolicy.NACK_ON_ERROR,
            # Or a record's `reply_to` header would have the result published to any topic that it names.
            no_reply=True,
            parser=subscription.parse,
            decoder=subscription.decode,
        )
        return cast(Callable[[Handler], Handler], subscriber)
