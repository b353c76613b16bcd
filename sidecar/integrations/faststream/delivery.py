"""Gets a record of the sidecar's topics to a handler, and again until the handler has dealt with it."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import IllegalStateError
from faststream import BaseMiddleware, StreamMessage
from faststream.exceptions import AckMessage, RejectMessage
from pydantic import BaseModel, ValidationError

from sidecar.errors import InputError
from sidecar.events.wire import explain
from sidecar.ingest import cloudevents
from sidecar.telemetry.logs import log

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 30.0

Message = StreamMessage[Any]
Reply = Callable[[Any, Any, Message], Awaitable[None]]
"""Publishes what a handler returned. It is given that, what the handler was given, and the message."""


class Subscription:
    """How one handler's records are read. `wanted` holds the values that their fields must have."""

    def __init__(self, model: type[BaseModel], wanted: dict[str, str], reply: Reply | None) -> None:
        self._model, self._wanted, self.reply = model, wanted, reply
        self._pauses: dict[TopicPartition, float] = {}

    async def parse(self, record: Any, original: Callable[[Any], Awaitable[Message]]) -> Any:
        """FastStream's parser raises on a header that is null or not UTF-8."""
        headers = [(name, (value or b"").decode(errors="replace").encode()) for name, value in record.headers]
        message: Any = await original(replace(record, headers=headers))
        # A middleware serves a whole router, and learns only from the message whose record it is.
        message.subscription = self
        return message

    async def decode(self, message: Message) -> Any:
        record = message.raw_message
        try:
            found = self._model.model_validate_json(cloudevents.unwrap(message.body, record.headers))
        except (ValidationError, InputError) as error:
            log.error(
                f"a record that is no {self._model.__name__} is passed over",
                topic=record.topic,
                partition=record.partition,
                offset=record.offset,
                error=explain(error) if isinstance(error, ValidationError) else str(error),
            )
            raise RejectMessage from None
        if any(getattr(found, name) != value for name, value in self._wanted.items()):
            raise AckMessage
        return found

    def back_off(self, message: Any) -> None:
        """Pauses the record's partition, and no other, for twice as long as after its last failure."""
        consumer, partition = message.consumer, _partition(message)
        pause = self._pauses[partition] = min(self._pauses.get(partition, FIRST_PAUSE / 2) * 2, LONGEST_PAUSE)

        def switch(action: Callable[[TopicPartition], None]) -> None:
            # A rebalance may have taken the partition, or a stop all of them.
            with contextlib.suppress(IllegalStateError, AssertionError):
                action(partition)

        # FastStream's test broker has no consumer to pause.
        if isinstance(consumer, AIOKafkaConsumer):
            switch(consumer.pause)
            asyncio.get_running_loop().call_later(pause, switch, consumer.resume)

    def recovered(self, message: Message) -> None:
        self._pauses.pop(_partition(message), None)


class Delivery(BaseMiddleware):
    """Runs inside FastStream's acknowledgement, so a reply is in Kafka before its record is committed."""

    async def consume_scope(self, call_next: Callable[[Any], Awaitable[Any]], msg: Message) -> Any:
        subscription: Subscription | None = getattr(msg, "subscription", None)
        if subscription is None:
            return await call_next(msg)
        try:
            result = await call_next(msg)
            if subscription.reply and result is not None:
                await subscription.reply(result, await msg.decode(), msg)
        except (AckMessage, RejectMessage):
            subscription.recovered(msg)
            raise
        except Exception:
            subscription.back_off(msg)
            raise
        subscription.recovered(msg)
        return result


def _partition(message: Message) -> TopicPartition:
    return TopicPartition(message.raw_message.topic, message.raw_message.partition)
