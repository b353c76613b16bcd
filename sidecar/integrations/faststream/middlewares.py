"""Middlewares that make an event of each message that an agent publishes."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any

from faststream import BaseMiddleware, ContextRepo
from pydantic_core import from_json

from sidecar.decorator import VerificationError, accepted
from sidecar.emitter import Emitter
from sidecar.errors import ConfigError
from sidecar.events import AgentOutput, Verdict
from sidecar.events.reading import as_text
from sidecar.events.wire import MAX_NAME
from sidecar.integrations.faststream.router import OWN_HEADER
from sidecar.telemetry.logs import log
from sidecar.verifier import Verifier

Fields = Callable[[Any, Any], Mapping[str, Any]]
"""Gives fields of the event. It takes what is published, and what the handler was given, or None outside one."""


class _Watcher(ABC):
    """FastStream calls it for each message, to get the middleware of that message."""

    def __init__(
        self, topics: Collection[str] | str | None, agent: str | None, fields: Fields | None
    ) -> None:
        self._topics = [topics] if isinstance(topics, str) else topics
        self._agent, self._fields = agent, fields

    def __call__(self, msg: Any, /, *, context: ContextRepo) -> BaseMiddleware:
        return _Scope(msg, context, self)

    async def publishing(self, command: Any, context: ContextRepo) -> None:
        if OWN_HEADER in command.headers or not (self._topics is None or command.destination in self._topics):
            return
        consumed = context.get_local("message")
        asked = _readable(consumed.body) if consumed else None
        bodies = [command.body, *getattr(command, "extra_bodies", ())]
        for index, body in enumerate(bodies):
            if body is not None:
                # It comes in a header, where nothing limits its length.
                id = (command.correlation_id or "")[: MAX_NAME // 2]
                event = self._event(_readable(body), asked, f"{id}-{index}" if id and index else id or None)
                bodies[index] = await self._checked(body, event)
        command.body, *others = bodies
        if others:
            command.extra_bodies = tuple(others)

    def _event(self, body: Any, asked: Any, id: str | None) -> dict[str, Any]:
        event = {"id": id, "agent": self._agent, "input": None if asked is None else as_text(asked)}
        if isinstance(body, AgentOutput):
            event |= {name: getattr(body, name) for name in body.model_fields_set}
        else:
            event["output"] = body
        return event | dict(self._fields(body, asked) if self._fields else {})

    @abstractmethod
    async def _checked(self, body: Any, event: dict[str, Any]) -> Any:
        """What to publish."""


class EmitMiddleware(_Watcher):
    """Sends what is published to `topics`, by default to any, to the sidecar as well. The message is not changed.

    The event's `output` is the message, its `input` the one being handled, and its `id` their correlation id.
    `fields` adds to those, or replaces them. A message leaves only once Kafka has its event, unless `wait` is false.
    """

    def __init__(
        self,
        emitter: Emitter,
        *,
        topics: Collection[str] | str | None = None,
        agent: str | None = None,
        fields: Fields | None = None,
        wait: bool = True,
    ) -> None:
        super().__init__(topics, agent, fields)
        self._emitter, self._wait = emitter, wait

    async def _checked(self, body: Any, event: dict[str, Any]) -> Any:
        self._emitter.emit(event)
        if self._wait:
            await asyncio.to_thread(self._emitter.flush)
        return body


class VerifyMiddleware(_Watcher):
    """Verifies what is published to `topics`, in this process, and lets only an accepted or repaired message out.

    In place of any other, it publishes what `instead` makes of the verdict, or raises `VerificationError`.
    The event is made as by `EmitMiddleware`.
    """

    def __init__(
        self,
        verifier: Verifier,
        *,
        topics: Collection[str] | str | None = None,
        agent: str | None = None,
        fields: Fields | None = None,
        instead: Callable[[Verdict], Any] | None = None,
    ) -> None:
        super().__init__(topics, agent, fields)
        policies = [policy for chain in verifier.engine.chains for policy in chain.policies.values()]
        if any(step.move == "retry" for policy in policies for step in policy):
            raise ConfigError(
                "A middleware cannot `retry`, as the handler has returned. Put @verify on the handler."
            )
        self._verifier, self._instead = verifier, instead

    async def _checked(self, body: Any, event: dict[str, Any]) -> Any:
        verdict = await self._verifier.averify(event)
        whole = body.output if isinstance(body, AgentOutput) else _readable(body)
        try:
            # The repair of a part that `fields` picked cannot stand for the message.
            if verdict.action == "repair" and event.get("output") != whole:
                raise _Withheld(verdict, body)
            return accepted(body, verdict)
        except VerificationError:
            if self._instead is None:
                raise _Withheld(verdict, body) from None
            return self._instead(verdict)


class _Withheld(VerificationError):
    """Raised by a middleware, and not by the handler's own `@verify`."""


class _Scope(BaseMiddleware):
    def __init__(self, msg: Any, context: ContextRepo, watcher: _Watcher) -> None:
        super().__init__(msg, context=context)
        self._watcher = watcher

    async def publish_scope(self, call_next: Callable[[Any], Awaitable[Any]], cmd: Any) -> Any:
        await self._watcher.publishing(cmd, self.context)
        return await call_next(cmd)

    async def after_processed(self, exc_type: Any = None, exc_val: Any = None, exc_tb: Any = None) -> bool:
        """A verdict settles the handled message, which would otherwise come again and again. An outage does not."""
        if not isinstance(exc_val, _Withheld) or exc_val.verdict.action == "none":
            return False
        verdict = exc_val.verdict
        log.warning("a message was withheld", event_id=verdict.event_id, decided_by=verdict.decided_by)
        return True


def _readable(body: Any) -> Any:
    """Bytes as the JSON or the text that they hold. A list is the batch that a handler was given."""
    if isinstance(body, list):
        return [_readable(each) for each in body]
    if not isinstance(body, bytes):
        return body
    try:
        return from_json(body, allow_inf_nan=False)
    except ValueError:
        return body.decode(errors="replace")
